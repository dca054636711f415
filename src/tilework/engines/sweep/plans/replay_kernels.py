"""The kernel that does the counting: gather rows, replay additions over SIMD lanes, scatter rows.

A lane is one (plane, prefix, suffix). A plane is a whole vector, with its own modulus.
"""

import math
from typing import NamedTuple

from tilework.arrays import F64, I32, I64
from tilework.engines.sweep.sums import CHEAPEST, COSTS, LIMBS, LOGS, RESIDUES, Vectors
from tilework.native import simd
from tilework.native.kernel import Kernel, helper, inlined
from tilework.native.simd import FACTOR_LANES, LOG_CEILING, SQUARE

WIDE_SLOTS = 3000  # up to here, 64 lanes of every slot stay in the second-level cache
# The columns of Tables.groups.
PREFIX, PREFIXES, SUFFIX, SUFFIXES, BLOCK, BLOCKS_IN, BLOCKS_OUT = range(7)
ADDITION, ADDITIONS, RESULT, SLOTS, COLUMNS = range(7, 12)
_CHUNK = 32  # rows moved together, so that lanes far apart still fill whole cache lines


class Tables(NamedTuple):
    group_count: int
    groups: I64
    costs: F64  # [group] the share of the work before it
    group_blocks: I32
    blocks: I64  # [block] first row, end row, place among a prefix's offsets, end node
    row_offsets: I64
    prefix_starts: I64  # [prefix] in prefix_offsets
    prefix_offsets: I64
    suffixes: I32  # those of each group in turn
    suffix_starts: I64  # [suffix] in suffix_offsets
    suffix_offsets: I64
    suffix_rows: I32  # [suffix] where its class starts in suffix_places
    suffix_places: I32  # [class, end node] the place among a suffix's offsets
    additions: I32
    results: I32


class Scratch(NamedTuple):
    rows: I32  # [limb, slot, lane]
    moduli: I32  # [lane]
    carries: I32  # 32 in use, then 32 zeros to clear them with
    planes: I64  # [lane]
    prefix_starts: I64
    suffix_starts: I64
    suffix_rows: I64
    addresses: I64
    runs: I64  # the first lane of each run of neighbouring addresses
    square: I64  # where its lines start, in the target and in the source
    factors: I32  # [weight] as in Vectors, but for each lane; and then Shoup's forms
    planes_held: I64  # [weight] which planes those lanes are for


class Batch(NamedTuple):
    group: int  # where its row of Tables.groups starts
    lanes: int
    width: int
    base: int  # of the limb, in Scratch.rows


class Side(NamedTuple):
    """One limb of the vector that rows are gathered from, or else scattered to."""

    vector: I32
    size: int
    limb: int
    gathering: bool


@helper
def _name_lanes(
    tables: Tables, vectors: Vectors, scratch: Scratch, batch: Batch, first: int
) -> None:
    groups, group = tables.groups, batch.group
    prefixes, suffixes = groups[group + PREFIXES], groups[group + SUFFIXES]
    suffix, prefix = first % suffixes, first // suffixes % prefixes
    plane = first // suffixes // prefixes
    for lane in range(batch.lanes):
        scratch.planes[lane], scratch.moduli[lane] = plane, vectors.moduli[plane]
        scratch.prefix_starts[lane] = tables.prefix_starts[groups[group + PREFIX] + prefix]
        number = tables.suffixes[groups[group + SUFFIX] + suffix]
        scratch.suffix_starts[lane] = tables.suffix_starts[number]
        scratch.suffix_rows[lane] = tables.suffix_rows[number]
        suffix += 1
        if suffix == suffixes:
            suffix, prefix = 0, prefix + 1
            if prefix == prefixes:
                prefix, plane = 0, plane + 1


@inlined
def _find_runs(tables: Tables, scratch: Scratch, lanes: int, block: int, side: Side) -> int:
    place, end = tables.blocks[block + 2], tables.blocks[block + 3]
    runs, expected = 0, -1
    for lane in range(lanes):
        address = (side.limb + scratch.planes[lane]) * side.size
        address += tables.prefix_offsets[scratch.prefix_starts[lane] + place]
        suffix = scratch.suffix_starts[lane] + tables.suffix_places[scratch.suffix_rows[lane] + end]
        address += tables.suffix_offsets[suffix]
        scratch.addresses[lane], scratch.runs[runs] = address, lane
        runs += address != expected
        expected = address + 1
    scratch.runs[runs] = lanes
    return runs


@inlined
def _copy_run(target: I32, to: int, source: I32, start: int, length: int) -> None:
    """The last step overlaps the one before, so no run needs a scalar tail."""
    if length >= 16:
        lane = 0
        while lane < length - 16:
            simd.copy_lanes(target, to + lane, source, start + lane, 16)
            lane += 16
        simd.copy_lanes(target, to + length - 16, source, start + length - 16, 16)
    elif length >= 8:
        simd.copy_lanes(target, to, source, start, 8)
        simd.copy_lanes(target, to + length - 8, source, start + length - 8, 8)
    elif length >= 4:
        simd.copy_lanes(target, to, source, start, 4)
        simd.copy_lanes(target, to + length - 4, source, start + length - 4, 4)
    else:
        simd.copy_lanes(target, to, source, start, 2)
        simd.copy_lanes(target, to + length - 2, source, start + length - 2, 2)


@inlined
def _are_neighbours(tables: Tables, first_row: int, count: int) -> bool:
    offsets, row = tables.row_offsets, 1
    while row < count and offsets[first_row + row] == offsets[first_row] + row:
        row += 1
    return row == count


@inlined
def _move_squares(
    tables: Tables, scratch: Scratch, batch: Batch, side: Side, offset: int, first: int, count: int
) -> None:
    """For `count` rows that are neighbours in the vector. The last square overlaps another."""
    vector, gathering = side.vector, side.gathering
    near, far = (0, SQUARE) if gathering else (SQUARE, 0)
    for next_lane in range(0, batch.lanes, SQUARE):
        lane = min(next_lane, batch.lanes - SQUARE)
        for next_row in range(0, count, SQUARE):
            row = min(next_row, count - SQUARE)
            for line in range(SQUARE):
                slot = first + row + line if gathering else tables.results[first + row + line]
                scratch.square[near + line] = batch.base + slot * batch.width + lane
                scratch.square[far + line] = scratch.addresses[lane + line] + offset + row
                simd.prefetch(vector, scratch.square[far + line] + _CHUNK)
            if gathering:
                simd.transpose_lanes(scratch.rows, vector, scratch.square)
            else:
                simd.transpose_lanes(vector, scratch.rows, scratch.square)


@inlined
def _move(tables: Tables, scratch: Scratch, batch: Batch, side: Side) -> None:
    """Gather a batch's rows from the vector, or scatter its results there."""
    groups, group, width, rows = tables.groups, batch.group, batch.width, scratch.rows
    vector, gathering, offsets = side.vector, side.gathering, tables.row_offsets
    first_block = groups[group + BLOCK] + (0 if gathering else groups[group + BLOCKS_IN])
    blocks = groups[group + (BLOCKS_IN if gathering else BLOCKS_OUT)]
    done = 0 if gathering else groups[group + RESULT]
    for index in range(first_block, first_block + blocks):
        block = 4 * tables.group_blocks[index]
        runs = _find_runs(tables, scratch, batch.lanes, block, side)
        first_row, end_row = tables.blocks[block], tables.blocks[block + 1]
        shift = done - first_row
        for chunk in range(first_row, end_row, _CHUNK):
            count, offset = min(_CHUNK, end_row - chunk), tables.row_offsets[chunk]
            if min(count, batch.lanes) >= SQUARE and _are_neighbours(tables, chunk, count):
                _move_squares(tables, scratch, batch, side, offset, shift + chunk, count)
                continue
            for run in range(runs):
                lane = scratch.runs[run]
                length, address = scratch.runs[run + 1] - lane, scratch.addresses[lane]
                lane += batch.base
                row, end = chunk, min(chunk + _CHUNK, end_row)
                if length == 1 and end < end_row:
                    # The processor cannot follow so many streams, so ask for the next chunk.
                    simd.prefetch(vector, address + tables.row_offsets[end + _CHUNK // 2 - 1])
                    simd.prefetch(vector, address + tables.row_offsets[end + _CHUNK - 1])
                while length == 1 and row < end:
                    if gathering:
                        rows[(shift + row) * width + lane] = vector[address + offsets[row]]
                    else:
                        slot = tables.results[shift + row]
                        vector[address + offsets[row]] = rows[slot * width + lane]
                    row += 1
                while row < end:
                    at, ahead = address + offsets[row], address + offsets[row + 16]
                    for line in range(0, length + 15, 16):
                        simd.prefetch(vector, ahead + line)
                    if gathering:
                        _copy_run(rows, (shift + row) * width + lane, vector, at, length)
                    else:
                        slot = tables.results[shift + row]
                        _copy_run(vector, at, rows, slot * width + lane, length)
                    row += 1
        done += end_row - first_row


@inlined
def _add(tables: Tables, scratch: Scratch, group: int, width: int, logs: bool) -> None:
    first, rows, tape = tables.groups[group + ADDITION], scratch.rows, tables.additions
    for at in range(first, first + tables.groups[group + ADDITIONS], 3):
        to, a, b = tape[at] * width, tape[at + 1] * width, tape[at + 2] * width
        if width == 4 and logs:
            simd.add_logs(rows, to, a, b, 4)
        elif width == 4:
            simd.add_residues(rows, to, a, b, scratch.moduli, 0, 4)
        else:
            for lane in range(0, width, 16):
                if logs:
                    simd.add_logs(rows, to + lane, a + lane, b + lane, 16)
                else:
                    simd.add_residues(rows, to + lane, a + lane, b + lane, scratch.moduli, lane, 16)


@inlined
def _lane_factors(vectors: Vectors, scratch: Scratch, lanes: int, weight: int) -> int:
    """Where a weight's factors for this batch stand. Those of one plane stay for later batches."""
    at, first = 2 * FACTOR_LANES * weight, scratch.planes[0]
    wanted = first if first == scratch.planes[lanes - 1] else -scratch.planes_held[vectors.weights]
    if scratch.planes_held[weight] != wanted:
        scratch.planes_held[weight] = wanted
        for lane in range(FACTOR_LANES if wanted >= 0 else lanes):
            place = 2 * (weight * vectors.planes + scratch.planes[min(lane, lanes - 1)])
            scratch.factors[at + lane] = vectors.factors[place]
            scratch.factors[at + FACTOR_LANES + lane] = vectors.factors[place + 1]
    return at


@inlined
def _add_weighted(
    tables: Tables, vectors: Vectors, scratch: Scratch, batch: Batch, width: int, kind: int
) -> None:
    """A negative third entry of the tape names a weight, and the second is to be scaled by it."""
    first, rows, tape = tables.groups[batch.group + ADDITION], scratch.rows, tables.additions
    ways = tables.groups[batch.group + SLOTS] * width
    for at in range(first, first + tables.groups[batch.group + ADDITIONS], 3):
        to, a, b = tape[at] * width, tape[at + 1] * width, tape[at + 2] * width
        if b < 0 and kind == RESIDUES:
            place = _lane_factors(vectors, scratch, batch.lanes, ~tape[at + 2])
            factors, moduli = scratch.factors, scratch.moduli
            for k in range(0, width, 16):
                simd.scale_residues(rows, to + k, a + k, factors, place + k, moduli, k, 16)
        elif b < 0:
            amount = vectors.factors[2 * vectors.planes * ~tape[at + 2]]
            for lane in range(0, width, 16):
                simd.shift_lanes(rows, to + lane, a + lane, amount, LOG_CEILING, 16)
                if kind == CHEAPEST:
                    simd.copy_lanes(rows, ways + to + lane, rows, ways + a + lane, 16)
        else:
            for lane in range(0, width, 16):
                if kind == RESIDUES:
                    simd.add_residues(rows, to + lane, a + lane, b + lane, scratch.moduli, lane, 16)
                elif kind == LOGS:
                    simd.add_logs(rows, to + lane, a + lane, b + lane, 16)
                elif kind == COSTS:
                    simd.least_lanes(rows, to + lane, a + lane, b + lane, 16)
                else:
                    modulus = vectors.moduli[1]
                    simd.add_cheapest(rows, to + lane, a + lane, b + lane, ways, modulus, 16)


@helper
def _run_weighted(tables: Tables, vectors: Vectors, scratch: Scratch, batch: Batch) -> None:
    scratch.planes_held[vectors.weights] += 1  # which numbers the batches
    if vectors.kind == RESIDUES and batch.width == 16:
        _add_weighted(tables, vectors, scratch, batch, 16, RESIDUES)
    elif vectors.kind == RESIDUES:
        _add_weighted(tables, vectors, scratch, batch, 64, RESIDUES)
    elif vectors.kind == COSTS:
        _add_weighted(tables, vectors, scratch, batch, batch.width, COSTS)
    else:
        _add_weighted(tables, vectors, scratch, batch, batch.width, vectors.kind)


@helper
def _add_limbs(tables: Tables, vectors: Vectors, scratch: Scratch, batch: Batch) -> None:
    """Add and subtract the modulus, then add it back in the lanes that went below zero."""
    first, rows, tape = tables.groups[batch.group + ADDITION], scratch.rows, tables.additions
    width, carries = batch.width, scratch.carries
    stride = tables.groups[batch.group + SLOTS] * width
    has_modulus = vectors.moduli[vectors.limbs - 1] != 0
    for at in range(first, first + tables.groups[batch.group + ADDITIONS], 3):
        for lane in range(0, width, 16):
            to = tape[at] * width + lane
            a = tape[at + 1] * width + lane
            b = tape[at + 2] * width + lane
            simd.copy_lanes(carries, 0, carries, 32, 32)
            for limb in range(vectors.limbs):
                base, less = limb * stride, vectors.moduli[limb]
                simd.add_limb(rows, base + to, base + a, base + b, less, carries, 16)
            for limb in range(vectors.limbs if has_modulus else 0):
                simd.restore_limb(rows, limb * stride + to, vectors.moduli[limb], carries, 16)


@helper
def _run_batch(
    tables: Tables, vectors: Vectors, scratch: Scratch, group: int, lanes: int, width: int
) -> None:
    stride = tables.groups[group + SLOTS] * width
    for limb in range(vectors.limbs):
        batch = Batch(group, lanes, width, limb * stride)
        _move(tables, scratch, batch, Side(vectors.source, vectors.source_size, limb, True))
    if vectors.kind == LIMBS:
        _add_limbs(tables, vectors, scratch, Batch(group, lanes, width, 0))
    elif vectors.weights or vectors.kind > LIMBS:
        _run_weighted(tables, vectors, scratch, Batch(group, lanes, width, 0))
    elif vectors.kind == LOGS:
        _add(tables, scratch, group, width, True)
    elif width == 4:
        _add(tables, scratch, group, 4, False)
    elif width == 16:
        _add(tables, scratch, group, 16, False)
    else:
        _add(tables, scratch, group, 64, False)
    for limb in range(vectors.limbs):
        batch = Batch(group, lanes, width, limb * stride)
        _move(tables, scratch, batch, Side(vectors.target, vectors.target_size, limb, False))


@Kernel
def replay(tables: Tables, vectors: Vectors, shares: int, scratch: Scratch, share: int) -> int:
    """Do one of some equal shares of a plan's work. Shares write to different places."""
    low, high, start, end = share / shares, (share + 1) / shares, 0, tables.group_count
    while start + 1 < end:
        middle = start + end >> 1
        start, end = (middle, end) if tables.costs[middle] <= low else (start, middle)
    for weight in range(vectors.weights + 1):
        scratch.planes_held[weight] = vectors.planes
    narrow = 0 if vectors.weights or vectors.kind >= LIMBS else 4
    for index in range(start, tables.group_count):
        before, after, group = tables.costs[index], tables.costs[index + 1], index * COLUMNS
        if before >= high:
            break
        lanes = tables.groups[group + PREFIXES] * tables.groups[group + SUFFIXES]
        lanes *= vectors.planes // vectors.limbs
        roomy = tables.groups[group + SLOTS] * vectors.limbs <= WIDE_SLOTS
        width = 4 if lanes <= narrow else 64 if lanes > 32 and roomy else 16
        batches = (lanes + width - 1) // width
        first = math.ceil(batches * max((low - before) / (after - before), 0.0))
        last = math.ceil(batches * min((high - before) / (after - before), 1.0))
        for lane in range(first * width, last * width, width):
            filled = min(width, lanes - lane)
            _name_lanes(tables, vectors, scratch, Batch(group, filled, width, 0), lane)
            _run_batch(tables, vectors, scratch, group, filled, width)
    return 0
