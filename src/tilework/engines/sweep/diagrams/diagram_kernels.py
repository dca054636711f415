"""Kernels on zero-suppressed decision diagrams.

Node 0 is the empty set and node 1 holds the empty profile alone. Any other node splits its set by
one key: `low` without it, `high` with it. Keys rise downwards, and children have lower numbers.
"""

import math
from typing import NamedTuple

from tilework.arrays import F64, I32, I64
from tilework.native.kernel import Kernel, helper

LAST_KEY = 2**63 - 1  # the key of nodes 0 and 1
MIX = 0x2545F4914F6CDD1D
NODE_MASK = 0xFFFFFFFF


class Nodes(NamedTuple):
    keys: I64
    low: I32
    high: I32
    sizes: F64  # profiles in each node's set; exact wherever a vector could be that long


class Moves(NamedTuple):
    cell: int
    keys: I64  # [move, k]
    number: int
    width: int
    kinds: I32  # moves that use the same copies are of one kind; kind 0 uses none


class Workspace(NamedTuple):
    """Scratch space for `size` states. A state is a sorted list of cursors."""

    size: int
    cursors: I64  # two levels of `4 * size`, then the opened cursors of one state
    starts: I32  # two levels of `size`
    children: I32  # [state, bit]; -1 is the empty set
    levels: I64  # pairs of (key, first state)
    table: I32
    nodes: I32  # the node that each state reduces to


# A cursor follows one move down the old diagram: it is `pointer << 32 | node`. Pointer 0 has
# nothing left to cover, 1 + i is to cover keys[i] next, the next one skips a covered cell, and
# those after it stand for all moves of one kind, before any of them has begun.


@helper
def _next_key(moves: Moves, pointer: int, first_key: int) -> int:
    skip = moves.number * moves.width + 1
    if pointer == 0:
        return LAST_KEY
    if pointer < skip:
        return int(moves.keys[pointer - 1])
    return moves.cell if pointer == skip else first_key


@helper
def _open(moves: Moves, space: Workspace, start: int, end: int, to: int) -> int:
    """Turn each cursor for a kind into one for each move. Returns their end, or -1."""
    skip = moves.number * moves.width + 1
    for index in range(start, end):
        if to + moves.number + 1 >= 12 * space.size:
            return -1
        node, kind = space.cursors[index] & NODE_MASK, (space.cursors[index] >> 32) - skip - 1
        for move in range(moves.number):
            if moves.kinds[move] == kind:
                space.cursors[to] = (1 + move * moves.width) << 32 | node
                to += 1
        if kind == 0:
            space.cursors[to] = skip << 32 | node
            to += 1
    return to


@helper
def _follow(old: Nodes, moves: Moves, cursor: int, key: int, bit: int) -> int:
    """The cursor after the new profile shows `bit` at `key`, or 0 if it ends there."""
    pointer, node = cursor >> 32, cursor & NODE_MASK
    had = bit
    if pointer and _next_key(moves, pointer, LAST_KEY) == key:
        if bit != (key != moves.cell):
            return 0
        had = 1 if pointer > moves.number * moves.width else 0
        more = not had and pointer % moves.width != 0 and moves.keys[pointer] >= 0
        pointer = pointer + 1 if more else 0
    if old.keys[node] == key:
        node = old.high[node] if had else old.low[node]
    elif had:
        return 0
    return pointer << 32 | node if node else 0


@helper
def _insert(cursors: I64, start: int, end: int, cursor: int) -> int:
    """Add to a sorted list without repeats, and return its new end."""
    at = end
    while at > start and cursors[at - 1] > cursor:
        at -= 1
    if at > start and cursors[at - 1] == cursor:
        return end
    for index in range(end, at, -1):
        cursors[index] = cursors[index - 1]
    cursors[at] = cursor
    return end + 1


@helper
def _clear_table(table: I32, entries: int) -> int:
    size = 4
    while size < 2 * entries:
        size *= 2
    for slot in range(size):
        table[slot] = -1
    return size - 1


@helper
def _state_number(space: Workspace, base: int, count: int, end: int, mask: int) -> int:
    """The number in its level of the state that ends at `end`; `count` if it is new."""
    start = space.starts[base + count]
    code = 0
    for index in range(start, end):
        code = (code ^ space.cursors[index] ^ code >> 29) * MIX
    slot = code >> 32 & mask
    while space.table[slot] >= 0:
        other = space.starts[base + space.table[slot]]
        same = space.starts[base + space.table[slot] + 1] - other == end - start
        index = 0
        while same and index < end - start:
            same = space.cursors[other + index] == space.cursors[start + index]
            index += 1
        if same:
            return int(space.table[slot])
        slot = (slot + 1) & mask
    space.table[slot] = count
    return count


@helper
def _split_level(
    old: Nodes, moves: Moves, space: Workspace, level: int, count: int, opening: bool
) -> int:
    """Make the children of one level's states. Returns how many there are, or -1."""
    key, first = space.levels[2 * level], space.levels[2 * level + 1]
    here, there = level % 2 * space.size, (level + 1) % 2 * space.size
    mask, made = _clear_table(space.table, 2 * count), 0
    space.starts[there] = 4 * there
    for state in range(count):
        start, end = int(space.starts[here + state]), int(space.starts[here + state + 1])
        if opening:
            start, end = 8 * space.size, _open(moves, space, start, end, 8 * space.size)
        for bit in range(2):
            to = stop = int(space.starts[there + made])
            if end < 0 or to + end - start >= 4 * (there + space.size):
                return -1
            for index in range(start, end):
                cursor = _follow(old, moves, space.cursors[index], key, bit)
                if cursor:
                    stop = _insert(space.cursors, to, stop, cursor)
            child = -1
            if stop > to:
                child = _state_number(space, there, made, stop, mask)
                if child == made:
                    made += 1
                    space.starts[there + made] = stop
                child += first + count
            space.children[2 * (first + state) + bit] = child
    return made


@helper
def _reduce(space: Workspace, levels: int, new: Nodes) -> int:
    """Merge equal states from the bottom up. Equal sets come out as equal arrays."""
    for node in range(2):
        new.keys[node], new.low[node], new.high[node], new.sizes[node] = LAST_KEY, 0, 0, node
    made = 2
    for level in range(levels - 1, -1, -1):
        first, last = space.levels[2 * level + 1], space.levels[2 * level + 3]
        mask = _clear_table(space.table, last - first)
        for state in range(first, last):
            without, within = space.children[2 * state], space.children[2 * state + 1]
            low = space.nodes[without] if without >= 0 else 0
            high = space.nodes[within] if within >= 0 else 0
            node = low
            if high:
                slot = (low << 32 | high) * MIX >> 32 & mask
                node = space.table[slot]
                while node >= 0 and (new.low[node] != low or new.high[node] != high):
                    slot = (slot + 1) & mask
                    node = space.table[slot]
                if node < 0:
                    node = space.table[slot] = made
                    new.keys[node] = space.levels[2 * level]
                    new.low[node] = low
                    new.high[node] = high
                    new.sizes[node] = min(new.sizes[low] + new.sizes[high], 1e290)
                    made += 1
            space.nodes[state] = node
    return made


@Kernel
def visit(old: Nodes, moves: Moves, space: Workspace, roots: int, new: Nodes) -> int:
    """The diagram after one cell, by the subset construction. Returns its nodes, or -1 if full.

    The first `roots` states are in `space` at the start, and their nodes at the end.
    """
    first_key = moves.cell
    for move in range(moves.number):
        first_key = min(first_key, moves.keys[move * moves.width])
    level, first, count = 0, 0, roots
    while True:
        key, here = LAST_KEY, level % 2 * space.size
        for index in range(space.starts[here], space.starts[here + count]):
            cursor = space.cursors[index]
            key = min(key, old.keys[cursor & NODE_MASK], _next_key(moves, cursor >> 32, first_key))
        space.levels[2 * level], space.levels[2 * level + 1] = key, first
        if key == LAST_KEY:
            break
        if first + 3 * count + 2 >= space.size:
            return -1
        first = first + count
        count = _split_level(old, moves, space, level, count, key == first_key)
        if count < 0:
            return -1
        level += 1
    for state in range(first, first + count):
        space.nodes[state] = 1
    return _reduce(space, level, new)


class Levels(NamedTuple):
    """What a diagram is like at each key."""

    keys: I64
    bits: F64  # the entropy of its bit, when all profiles are equally likely
    widths: F64  # the nodes that paths arrive at, as a change from the level before
    spans: F64  # their sizes added up, likewise


@Kernel
def survey(nodes: Nodes, count: int, reaching: F64, born: I32, levels: Levels) -> int:
    """`reaching` starts with each root's chance, and `born` with 0 at roots and -1 elsewhere."""
    level = 0
    for node in range(count - 1, 1, -1):
        while levels.keys[level] < nodes.keys[node]:
            level += 1
        low, high, size = nodes.low[node], nodes.high[node], nodes.sizes[node]
        share = nodes.sizes[high] / size
        reaching[high] += reaching[node] * share
        reaching[low] += reaching[node] * (1 - share)
        born[low] = level + 1 if born[low] < 0 else born[low]
        born[high] = level + 1 if born[high] < 0 else born[high]
        levels.widths[born[node]] += 1
        levels.widths[level + 1] -= 1
        levels.spans[born[node]] += size
        levels.spans[level + 1] -= size
        if share < 1:
            entropy = share * math.log2(share) + (1 - share) * math.log2(1 - share)
            levels.bits[level] -= reaching[node] * entropy
    return 0
