"""Search that branches on the item with the fewest moves left, as Knuth's Algorithm X does.

A *table* says which moves cover which items, as bits. Each level of the search has the set of its
moves that still fit, so that the moves of many items are counted at once. When few are left, it
makes a smaller table of just those, for the levels below. An item's place in a table is its *slot*.
"""

from typing import NamedTuple

from tilework.arrays import F64, I64
from tilework.engines.search.bitboard_kernels import FINISHED, FOUND, PAUSED
from tilework.native import simd
from tilework.native.kernel import Kernel, helper, inlined
from tilework.native.simd import KEY_BITS, LANES, count_bits, shift_right, trailing_zeros

# A frame. Its open slots follow, and then its live moves.
TABLE, WORDS, SLOTS, SLOT, WORD, UNTRIED, COPIES, MOVE, OPEN = range(9)
DEAD, SOLVED = -1, -2
_MULTIPLIER = 6364136223846793005  # of Knuth's random numbers
_NO_KEY = 1 << 62
_FEW_WORDS = 4  # a smaller table than this saves less than it costs


class Tree(NamedTuple):
    """The arrays of the tables give each as much room as the first has."""

    move_words: int
    slots: int
    slot_words: int
    columns: I64  # [table, word, slot] the moves that cover it
    rows: I64  # [table, move, word] the slots that it covers
    names: I64  # [table, move] its number in the cover
    optional: I64  # [table, word] the slots that need no move
    copies: I64  # [name] what it adds to the fields of the limits
    guards: int  # as for the bitboard; the first slots have the moves of these fields
    ones: int  # a 1 in each field
    shortfall: int
    tracked_shift: int
    tracked_mask: int
    frames: I64
    kept: I64  # [word] scratch
    totals: I64  # by the tracked digits
    depth: I64


@inlined
def _live(tree: Tree, frame: int) -> int:
    return frame + OPEN + tree.slot_words


@inlined
def _next_frame(tree: Tree, frame: int) -> int:
    return _live(tree, frame) + tree.move_words


@inlined
def _columns(tree: Tree, frame: int) -> int:
    return int(tree.frames[frame + TABLE] * tree.move_words * tree.slots)


@inlined
def _squeeze(
    bits: I64, at: int, step: int, to: int, to_step: int, keep: I64, first: int, words: int
) -> None:
    """Write at `to`, side by side, those bits from `at` that the words of `keep` choose."""
    held = filled = 0
    for word in range(words):
        mask = keep[first + word]
        part, total = simd.extract_bits(bits[at + word * step], mask), filled + count_bits(mask)
        held = bits[to] = held | part << filled
        held = shift_right(shift_right(part, 1), 63 - filled) if total >= 64 else held
        to, filled = to + to_step * (total >> 6), total & 63
    if filled:
        bits[to] = held


@helper
def _shrink(tree: Tree, frame: int, count: int) -> None:
    """Give a frame a table of its own, of its `count` live moves and the slots that are left."""
    frames, live, columns = tree.frames, _live(tree, frame), _columns(tree, frame)
    table, words, slots = frames[frame + TABLE], frames[frame + WORDS], frames[frame + SLOTS]
    width, optional, kept = slots + 63 >> 6, table * tree.slot_words, 0
    for word in range(width):
        tree.kept[word] = frames[frame + OPEN + word] | tree.optional[optional + word]
        kept += count_bits(tree.kept[word])
    fewer, to = kept + LANES - 1 & -LANES, columns + tree.move_words * tree.slots
    for word in range(width):
        left = tree.kept[word]
        while left:
            at, left = columns + 64 * word + trailing_zeros(left), left & left - 1
            _squeeze(tree.columns, at, slots, to, fewer, frames, live, words)
            to += 1
    first, to = table * 64 * tree.move_words, (table + 1) * 64 * tree.move_words
    row = to * tree.slot_words
    for word in range(words):
        left = frames[live + word]
        while left:
            move, left = 64 * word + trailing_zeros(left), left & left - 1
            at = first * tree.slot_words + move * width
            _squeeze(tree.rows, at, 1, row, 1, tree.kept, 0, width)
            tree.names[to], to, row = tree.names[first + move], to + 1, row + (fewer + 63 >> 6)
    _squeeze(tree.optional, optional, 1, optional + tree.slot_words, 1, tree.kept, 0, width)
    for word in range(fewer + 63 >> 6):
        every = shift_right(-1, max(64 * word + 64 - kept, 0))
        frames[frame + OPEN + word] = every & ~tree.optional[optional + tree.slot_words + word]
    for word in range(count + 63 >> 6):
        frames[live + word] = shift_right(-1, max(64 * word + 64 - count, 0))
    frames[frame + TABLE], frames[frame + WORDS] = table + 1, count + 63 >> 6
    frames[frame + SLOTS] = fewer


@helper
def _shrink_if_sparse(tree: Tree, frame: int) -> None:
    count = 0
    for word in range(tree.frames[frame + WORDS]):
        count += count_bits(tree.frames[_live(tree, frame) + word])
    if count and count <= 16 * tree.frames[frame + WORDS]:
        _shrink(tree, frame, count)


@inlined
def _descend(tree: Tree, frame: int, move: int) -> bool:
    """Make the next frame, for a move of this one. Returns False if it uses too many copies."""
    frames, child, columns = tree.frames, _next_frame(tree, frame), _columns(tree, frame)
    table, words, slots = frames[frame + TABLE], frames[frame + WORDS], frames[frame + SLOTS]
    width, first = slots + 63 >> 6, table * 64 * tree.move_words
    name, row = tree.names[first + move], first * tree.slot_words + move * width
    copies = frames[frame + COPIES] + tree.copies[name]
    frames[frame + MOVE], frames[child + COPIES] = name, copies
    frames[child + TABLE], frames[child + WORDS], frames[child + SLOTS] = table, words, slots
    for word in range(width):
        frames[child + OPEN + word] = frames[frame + OPEN + word] & ~tree.rows[row + word]
    used_up = (copies + tree.ones) & ~(frames[frame + COPIES] + tree.ones) & tree.guards
    spent = simd.extract_bits(used_up, tree.guards)
    for word in range(words):
        clashes, covered, at, part = 0, tree.rows[row] | spent, columns + word * slots, 0
        while True:
            while covered:
                clashes |= tree.columns[at + trailing_zeros(covered)]
                covered &= covered - 1
            part += 1
            if part == width:
                break
            covered, at = tree.rows[row + part], at + 64
        frames[_live(tree, child) + word] = frames[_live(tree, frame) + word] & ~clashes
    return not copies & tree.guards


@inlined
def _narrowest(tree: Tree, frame: int) -> int:
    """The slot to branch on, or DEAD, or SOLVED."""
    frames, columns, slots = tree.frames, _columns(tree, frame), tree.frames[frame + SLOTS]
    keys = simd.in_every_lane(_NO_KEY)
    for first in range(0, slots, LANES):
        counts = simd.in_every_lane(0)
        for word in range(frames[frame + WORDS]):
            at, live = columns + word * slots + first, frames[_live(tree, frame) + word]
            counts = simd.add_shared_bits(counts, tree.columns, at, live)
        is_open = frames[frame + OPEN + (first >> 6)] >> (first & 63)
        keys = simd.lower_keys(keys, counts, first, is_open)
    key = simd.least_lane(keys)
    if key == _NO_KEY:
        return DEAD if tree.guards & ~(frames[frame + COPIES] + tree.shortfall) else SOLVED
    return key & (1 << KEY_BITS) - 1 if key >> KEY_BITS else DEAD


@inlined
def _moves_on(tree: Tree, frame: int, slot: int, word: int) -> int:
    at = _columns(tree, frame) + word * tree.frames[frame + SLOTS] + slot
    return int(tree.columns[at] & tree.frames[_live(tree, frame) + word])


@inlined
def _begin(tree: Tree, frame: int, slot: int) -> None:
    frames = tree.frames
    frames[frame + SLOT], frames[frame + WORD] = slot, 0
    frames[frame + UNTRIED] = _moves_on(tree, frame, slot, 0)


@inlined
def _next_move(tree: Tree, frame: int) -> int:
    """The next move on the frame's slot, or -1."""
    frames = tree.frames
    word, untried = frames[frame + WORD], frames[frame + UNTRIED]
    while not untried:
        word += 1
        if word == frames[frame + WORDS]:
            return -1
        untried = _moves_on(tree, frame, frames[frame + SLOT], word)
    frames[frame + WORD], frames[frame + UNTRIED] = word, untried & untried - 1
    return int(64 * word + trailing_zeros(untried))


@helper
def _prepared(tree: Tree, frame: int) -> int:
    """As `_narrowest`, in a smaller table if that pays."""
    if tree.frames[frame + WORDS] >= _FEW_WORDS:
        _shrink_if_sparse(tree, frame)
    return _narrowest(tree, frame)


@Kernel
def explore(tree: Tree, budget: int, listing: int) -> int:
    """Go on past `budget` steps, or to the next solution. A new search has a depth of -1."""
    frames, size, depth = tree.frames, _next_frame(tree, 0), tree.depth[0]
    if depth < 0:
        slot, depth = _prepared(tree, 0), 0
        if slot < 0:
            tree.totals[frames[COPIES] >> tree.tracked_shift & tree.tracked_mask] += slot == SOLVED
            return FINISHED
        _begin(tree, 0, slot)
    while budget > 0:
        frame, child = depth * size, (depth + 1) * size
        move = _next_move(tree, frame)
        if move < 0:
            if depth == 0:
                return FINISHED
            depth -= 1
            continue
        budget -= 10 + (frames[frame + WORDS] * frames[frame + SLOTS] >> 5)
        slot = _narrowest(tree, child) if _descend(tree, frame, move) else DEAD
        if slot >= 0:
            _begin(
                tree, child, _prepared(tree, child) if frames[child + WORDS] >= _FEW_WORDS else slot
            )
            depth += 1
        elif slot == SOLVED:
            tree.totals[frames[child + COPIES] >> tree.tracked_shift & tree.tracked_mask] += 1
            if listing:
                tree.depth[0] = depth
                return FOUND
    tree.depth[0] = depth
    return PAUSED


@helper
def _count_moves(tree: Tree, frame: int, slot: int) -> int:
    count = 0
    for word in range(tree.frames[frame + WORDS]):
        count += count_bits(_moves_on(tree, frame, slot, word))
    return count


@helper
def _first_open(tree: Tree, frame: int) -> int:
    for word in range(tree.frames[frame + SLOTS] + 63 >> 6):
        if tree.frames[frame + OPEN + word]:
            return 64 * word + trailing_zeros(tree.frames[frame + OPEN + word])
    return SOLVED


@Kernel
def probe(tree: Tree, probes: int, seed: int, in_order: int, sums: F64) -> int:
    """Knuth's estimate: random paths, each node weighed by the choices above it.

    Adds the nodes to sums[0], and the words of their tables to sums[1]. With `in_order` it
    branches on the first open item, as the bitboard does.
    """
    for _ in range(probes):
        frame, weight = 0, 1.0
        while weight < 1e280:
            slot = _prepared(tree, frame)
            slot = _first_open(tree, frame) if in_order else slot
            choices = _count_moves(tree, frame, slot) if slot >= 0 else 0
            if not choices:
                break
            seed, weight, move = seed * _MULTIPLIER + 1, weight * choices, 0
            sums[0] += weight
            sums[1] += weight * tree.frames[frame + WORDS] * tree.frames[frame + SLOTS]
            _begin(tree, frame, slot)
            for _ in range(shift_right(seed, 33) % choices + 1):
                move = _next_move(tree, frame)
            if not _descend(tree, frame, move):
                break
            frame = _next_frame(tree, frame)
    return 0
