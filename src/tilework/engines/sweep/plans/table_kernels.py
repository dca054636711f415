"""Kernels that turn diagrams into tables of patterns and offsets, and find successors.

A *pattern* is some `words` of bits, one for each active key. With limits on copies, the low half
of its first word numbers its tally.
"""

from typing import NamedTuple

from tilework.arrays import F64, I32, I64
from tilework.engines.sweep.diagrams.diagram_kernels import LAST_KEY, MIX, NODE_MASK
from tilework.native.kernel import Kernel, inlined


class Forest(NamedTuple):
    """The nodes of two diagrams, numbered together."""

    keys: I64
    low: I32
    high: I32
    sizes: I64
    bits: I32  # the bit of a pattern that stands for each node's key


class Paths(NamedTuple):
    words: int
    patterns: I64
    offsets: I64  # how much of a profile's rank the path accounts for
    ends: I32


class Choices(NamedTuple):
    """The moves at one cell, on patterns."""

    words: int
    cell: int  # its bit
    number: int
    masks: I64  # [move, word]
    tally_mask: int
    kinds: I32  # [move] where its row of `tallies` starts
    tallies: I32  # [kind, tally] the tally after the move; -1 past a limit


@Kernel
def count_paths(forest: Forest, nodes: int, stop: int, counts: F64) -> int:
    """For each node, its paths down to the first key that is `stop` or later."""
    counts[0] = 0
    for node in range(1, nodes):
        ended = forest.keys[node] >= stop
        counts[node] = 1.0 if ended else counts[forest.low[node]] + counts[forest.high[node]]
    return 0


@Kernel
def extend_paths(forest: Forest, old: Paths, count: int, stop: int, stack: I64, new: Paths) -> int:
    """Continue each path in every way down to `stop`, in order of rank."""
    words, made = old.words, 0
    frame = words + 2
    for path in range(count):
        stack[0], stack[1], top = old.ends[path], old.offsets[path], 0
        for word in range(words):
            stack[2 + word] = old.patterns[path * words + word]
        while top >= 0:
            node = stack[top]
            if node == 0:
                top -= frame
            elif forest.keys[node] >= stop:
                new.ends[made], new.offsets[made] = node, stack[top + 1]
                for word in range(words):
                    new.patterns[made * words + word] = stack[top + 2 + word]
                made, top = made + 1, top - frame
            else:
                # The high branch takes this frame, and the low one goes on top to be first.
                for index in range(1, frame):
                    stack[top + frame + index] = stack[top + index]
                stack[top], stack[top + frame] = forest.high[node], forest.low[node]
                stack[top + 1] += forest.sizes[forest.low[node]]
                stack[top + 2 + (forest.bits[node] >> 6)] |= 1 << (forest.bits[node] & 63)
                top += frame
    return made


class Lists(NamedTuple):
    """Lists laid end to end. An entry is `cursor << 32 | node`, with its offset."""

    starts: I64
    entries: I64
    offsets: I64


@Kernel
def list_passive(forest: Forest, count: int, stop: int, stack: Lists, listed: Lists) -> int:
    """Follow the `count` cursors on `stack` together, through every pattern down to `stop`.

    Each pattern gets a list of the cursors that survive it. Returns how many patterns there are.
    """
    stack.starts[0], stack.starts[1], top, made, filled = 0, count, 0, 0, 0
    while top >= 0:
        first, last, key = stack.starts[top], stack.starts[top + 1], LAST_KEY
        for index in range(first, last):
            key = min(key, forest.keys[stack.entries[index] & NODE_MASK])
        if key >= stop:
            listed.starts[made] = filled
            for index in range(first, last):
                listed.entries[filled] = stack.entries[index]
                listed.offsets[filled] = stack.offsets[index]
                filled += 1
            made, top = made + (last > first), top - 2
            continue
        # The high branch shrinks in place, and the low one goes on top to be first.
        high, low = first, last
        for index in range(first, last):
            entry, offset = stack.entries[index], stack.offsets[index]
            node = below = entry & NODE_MASK
            if forest.keys[node] == key:
                below = forest.low[node]
                stack.entries[high] = entry - node + forest.high[node]
                stack.offsets[high], high = offset + forest.sizes[below], high + 1
            stack.entries[low], stack.offsets[low] = entry - node + below, offset
            low += below != 0
        stack.starts[top + 1], stack.starts[top + 2], stack.starts[top + 3] = high, last, low
        top += 2
    listed.starts[made] = filled
    return made


class Rows(NamedTuple):
    """Rows of `words` each; or, if that is 0, of the lengths that `starts` gives."""

    values: I64
    words: int
    starts: I64


@inlined
def _row_start(rows: Rows, row: int) -> int:
    return row * rows.words if rows.words else rows.starts[row]


@inlined
def _is_row(rows: Rows, row: int, start: int, end: int) -> bool:
    at = _row_start(rows, row)
    if _row_start(rows, row + 1) - at != end - start:
        return False
    while start < end and rows.values[at] == rows.values[start]:
        at, start = at + 1, start + 1
    return start == end


@Kernel
def number_rows(rows: Rows, count: int, table: I32, mask: int, numbers: I32, firsts: I32) -> int:
    """Give equal rows equal numbers, in order of appearance. `table` starts as all -1."""
    made = 0
    for row in range(count):
        code, start, end = 0, _row_start(rows, row), _row_start(rows, row + 1)
        for index in range(start, end):
            code = (code ^ code >> 29 ^ rows.values[index]) * MIX
        slot = ((code ^ code >> 32) * MIX) >> 32 & mask
        while table[slot] >= 0 and not _is_row(rows, table[slot], start, end):
            slot = (slot + 1) & mask
        if table[slot] < 0:
            table[slot], numbers[row], firsts[made] = row, made, row
            made += 1
        else:
            numbers[row] = numbers[table[slot]]
    return made


@Kernel
def bucket(numbers: I32, count: int, next_free: I64, order: I32) -> int:
    """A stable counting sort, given where each number's bucket starts."""
    for index in range(count):
        order[next_free[numbers[index]]] = index
        next_free[numbers[index]] += 1
    return 0


@Kernel
def branch(
    patterns: I64, count: int, choices: Choices, room: int, starts: I64, made: I64, moves: I32
) -> int:
    """The successors of each pattern, and the move behind each: -1 where the cell was covered.

    Returns how many there are. Only the first `room` are written.
    """
    words, edges = choices.words, 0
    cell_word, cell_bit = choices.cell >> 6, 1 << (choices.cell & 63)
    for index in range(count):
        at, starts[index] = index * words, edges
        covered = patterns[at + cell_word] & cell_bit != 0
        for move in range(-1 if covered else 0, 0 if covered else choices.number):
            tally, clash = patterns[at] & choices.tally_mask, 0
            if move >= 0:
                for word in range(words):
                    clash |= patterns[at + word] & choices.masks[move * words + word]
                if clash:
                    continue
                tally = choices.tallies[choices.kinds[move] + tally]
            if tally >= 0 and edges < room:
                for word in range(words):
                    added = choices.masks[move * words + word] if move >= 0 else 0
                    made[edges * words + word] = patterns[at + word] | added
                made[edges * words + cell_word] &= ~cell_bit
                made[edges * words] = made[edges * words] & ~choices.tally_mask | tally
                moves[edges] = move
            edges += tally >= 0
    starts[count] = edges
    return edges
