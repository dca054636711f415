"""Kernels that cut a slice into stretches, form groups, and record each group's additions."""

import math
from typing import NamedTuple

from tilework.arrays import F64, I8, I32, I64
from tilework.native.kernel import Kernel, helper, inlined


class Survey(NamedTuple):
    """A slice's diagrams, before each cell and after the last."""

    cells: int
    levels: int
    touched: I8  # [cell, level]
    bits: F64  # [cell, level and one more] entropy
    widths: F64  # likewise, the nodes that paths arrive at
    spans: F64  # and their sizes added up
    sizes: F64  # [cell] profiles
    additions: F64  # [cell] a guess at the additions for each profile
    passes: float  # how many vectors will go through the plans


class Split(NamedTuple):
    """How a stretch divides the levels. `prefix` and `suffix` are entropies in bits."""

    window_start: int
    suffix_start: int
    prefix: float
    suffix: float


@helper
def _cost(survey: Survey, first: int, last: int, split: Split) -> float:
    """Estimated nanoseconds for one stretch. The constants are fitted to profiles of real plans."""
    row, passive = first * (survey.levels + 1), math.exp2(split.prefix + split.suffix)
    above = min(max(survey.widths[row + split.window_start], 1.0), 4 * math.exp2(split.prefix))
    below = max(survey.widths[row + split.suffix_start], 1.0)
    # Between the suffixes of a typical profile, and those of all nodes if none were shared.
    span = max(survey.spans[row + split.suffix_start], 1.0)
    suffixes = math.sqrt(math.exp2(split.suffix) * span)
    groups = min(above * min(below, suffixes), 4 * passive)
    profiles, additions, peak = 0.0, 0.0, survey.sizes[first]
    for cell in range(first, last):
        profiles += survey.sizes[cell + 1]
        additions += survey.sizes[cell + 1] * survey.additions[cell]
        peak = max(peak, survey.sizes[cell + 1])
    rows, ends = peak / passive, survey.sizes[first] + survey.sizes[last]
    adding = (1.0 + min(rows / 4000, 6.0)) / min(max(passive / groups, 1.0), 16.0)
    moving = (0.15 if split.suffix > 5 else 0.45) + min(rows / 4e4, 1.0) + 0.25 * (peak > 2e6)
    planning = (profiles + additions) / passive * (4 * groups + 40) + 120 * above * rows
    planning += 30 * (2 * span + suffixes * above + math.exp2(split.prefix)) + 6e5
    return float(planning + survey.passes * (additions * adding + ends * moving + 1e4))


@helper
def _best_split(survey: Survey, first: int, last: int, active: I8, cuts: I64, at: int) -> float:
    """A stretch's cost. Writes the levels where its prefix, window and suffix start."""
    row, suffix_start, gap, prefix = first * (survey.levels + 1), 0, 0.0, -1.0
    for level in range(survey.levels):
        if active[level]:
            if gap > prefix:
                prefix, cuts[at], cuts[at + 1] = gap, suffix_start, level
            gap, suffix_start = 0.0, level + 1
        else:
            gap += survey.bits[row + level]
    # A window wider than the moves need has more rows, but a smaller table of suffixes.
    least, cuts[at + 2] = math.inf, suffix_start
    for level in range(suffix_start, min(suffix_start + 24, survey.levels + 1)):
        cost = _cost(survey, first, last, Split(cuts[at + 1], level, prefix, max(gap, 0.0)))
        if cost < least:
            least, cuts[at + 2] = cost, level
        gap -= survey.bits[row + level]
    return least


@Kernel
def choose_stretches(survey: Survey, active: I8, totals: F64, choices: I64) -> int:
    """The cheapest cut of a slice. choices[4 * end] is that stretch's first cell, then its cuts."""
    spare = 4 * (survey.cells + 1)
    totals[0] = 0
    for last in range(1, survey.cells + 1):
        totals[last] = math.inf
        for level in range(survey.levels):
            active[level] = 0
        for first in range(last - 1, max(last - 65, -1), -1):
            for level in range(survey.levels):
                active[level] |= survey.touched[first * survey.levels + level]
            total = totals[first] + _best_split(survey, first, last, active, choices, spare)
            if total < totals[last] or first == last - 1:
                totals[last], choices[4 * last] = total, first
                for index in range(3):
                    choices[4 * last + 1 + index] = choices[spare + index]
    return 0


class Blocks(NamedTuple):
    """A block is the rows of one prefix class and side that share their first and last nodes."""

    by_class: I64  # [class, side] its first block
    rows: I64  # [block] its first row
    ends: I32  # [block] the node where its suffix starts
    end_count: int
    holds: I8  # [suffix class, end]


@Kernel
def group_suffixes(blocks: Blocks, classes: int, suffixes: int, renumber: I32, groups: I32) -> int:
    """groups[class, suffix class]: equal where the same blocks are open, and 0 where none is."""
    total = 0
    for class_ in range(classes):
        row, count = class_ * suffixes, 1
        for block in range(blocks.by_class[2 * class_], blocks.by_class[2 * class_ + 1]):
            for index in range(2 * count):
                renumber[index] = -1
            renumber[0], count = 0, 1
            for suffix in range(suffixes):
                pair = 2 * groups[row + suffix]
                pair += blocks.holds[suffix * blocks.end_count + blocks.ends[block]]
                if renumber[pair] < 0:
                    renumber[pair] = count
                    count += 1
                groups[row + suffix] = renumber[pair]
        for suffix in range(suffixes):
            if groups[row + suffix]:
                groups[row + suffix] += total
        total += count - 1
    return total


class Graph(NamedTuple):
    """Active patterns, numbered cell by cell through a stretch, and which lead to which."""

    finals: int  # patterns from this number on come after the last cell
    starts: I64
    targets: I32  # -1 where the target dies within the stretch
    scales: I32  # [edge] as in Step
    of_row: I32  # the pattern of each block's rows


@Kernel
def prune(graph: Graph, alive: I8) -> int:
    for pattern in range(graph.finals - 1, -1, -1):
        alive[pattern] = 0
        for edge in range(graph.starts[pattern], graph.starts[pattern + 1]):
            target = graph.targets[edge]
            if target >= graph.finals or alive[target]:
                alive[pattern] = 1
            else:
                graph.targets[edge] = -1
    return 0


class Slots(NamedTuple):
    """Where each pattern's counts lie. Patterns with equal counts share a slot, with no copying."""

    of_pattern: I32  # -1 between groups
    users: I32
    free: I32
    queue: I32
    numbers: I64


class Tape(NamedTuple):
    """Recorded groups. `used` says how much of each array is full."""

    blocks: I32
    additions: I32  # (sum, one, other) slots; or (product, slot, ~weight)
    results: I32  # the slot of each outgoing row
    used: I64


class Groups(NamedTuple):
    number: int
    members: I64  # [group] its class and its suffix class
    sizes: I64  # [group] gets its incoming blocks, outgoing blocks, additions, results and slots
    room: I64  # of each of the tape's arrays


@inlined
def _new_slot(slots: Slots) -> int:
    """With no user yet. `slots.numbers` holds how many slots there are, and how many are free."""
    if slots.numbers[1]:
        slots.numbers[1] -= 1
        return int(slots.free[slots.numbers[1]])
    slots.users[slots.numbers[0]] = 0
    slots.numbers[0] += 1
    return int(slots.numbers[0] - 1)


@inlined
def _release(slots: Slots, slot: int) -> None:
    slots.users[slot] -= 1
    if slots.users[slot] == 0:
        slots.free[slots.numbers[1]] = slot
        slots.numbers[1] += 1


@inlined
def _write(tape: Tape, to: int, one: int, other: int) -> None:
    at = tape.used[1]
    tape.additions[at], tape.additions[at + 1], tape.additions[at + 2] = to, one, other
    tape.used[1] = at + 3


@helper
def _record_additions(graph: Graph, slots: Slots, tape: Tape, queued: int) -> int:
    """Run the DP on slots instead of counts. Returns the number of slots."""
    slots.numbers[0], slots.numbers[1], head = queued, 0, 0
    while head < queued and slots.queue[head] < graph.finals:
        pattern = slots.queue[head]
        plain, head = int(slots.of_pattern[pattern]), head + 1
        slots.of_pattern[pattern], scaled, scale = -1, -1, -1
        for edge in range(graph.starts[pattern], graph.starts[pattern + 1]):
            target = graph.targets[edge]
            if target < 0:
                continue
            if graph.scales[edge] >= 0 and graph.scales[edge] != scale:
                if scaled >= 0:
                    _release(slots, scaled)
                scaled, scale = _new_slot(slots), int(graph.scales[edge])
                slots.users[scaled] = 1
                _write(tape, scaled, plain, ~scale)
            source = scaled if graph.scales[edge] >= 0 else plain
            old = total = int(slots.of_pattern[target])
            if old < 0:
                slots.of_pattern[target], slots.queue[queued] = source, target
                slots.users[source] += 1
                queued += 1
                continue
            if slots.users[old] > 1:
                slots.users[old] -= 1
                total = _new_slot(slots)
                slots.users[total], slots.of_pattern[target] = 1, total
            _write(tape, total, old, source)
        _release(slots, plain)
        if scaled >= 0:
            _release(slots, scaled)
    return int(slots.numbers[0])


@Kernel
def record(blocks: Blocks, graph: Graph, slots: Slots, tape: Tape, groups: Groups) -> int:
    """Record groups until the tape passes its room. Returns how many."""
    count, members, sizes, room = groups
    for group in range(count):
        if tape.used[0] > room[0] or tape.used[1] > room[1] or tape.used[2] > room[2]:
            return group
        class_, holds = members[2 * group], members[2 * group + 1] * blocks.end_count
        additions, results, queued = tape.used[1], tape.used[2], 0
        for side in range(2):
            first, at = tape.used[0], 2 * class_ + side
            for block in range(blocks.by_class[at], blocks.by_class[at + 1]):
                if not blocks.holds[holds + blocks.ends[block]]:
                    continue
                tape.blocks[tape.used[0]] = block
                tape.used[0] += 1
                for row in range(blocks.rows[block], blocks.rows[block + 1]):
                    pattern = graph.of_row[row]
                    if side == 0:
                        slots.of_pattern[pattern], slots.users[queued] = queued, 1
                        slots.queue[queued] = pattern
                        queued += 1
                    else:
                        tape.results[tape.used[2]] = slots.of_pattern[pattern]
                        tape.used[2] += 1
                        slots.of_pattern[pattern] = -1
            sizes[5 * group + side] = tape.used[0] - first
            if side == 0:
                sizes[5 * group + 4] = _record_additions(graph, slots, tape, queued)
        sizes[5 * group + 2] = tape.used[1] - additions
        sizes[5 * group + 3] = tape.used[2] - results
    return count
