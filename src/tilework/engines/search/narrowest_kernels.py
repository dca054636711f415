"""Search that branches on the item with the fewest moves left, as Knuth's Algorithm X does.

Each level keeps the list of moves that still fit, as masks of `words` words. A tile with one copy
at most is an item too. The levels' lists lie end to end.
"""

import math
from typing import NamedTuple

from tilework.arrays import F64, I32, I64
from tilework.engines.search.bitboard_kernels import FINISHED, FOUND, PAUSED
from tilework.native.kernel import Kernel, helper, inlined
from tilework.native.simd import shift_right, trailing_zeros

START, END, NEXT, ITEM, COPIES, OPEN = range(6)  # a frame; the items still needed come last
DEAD, SOLVED = -1, -2
_MULTIPLIER = 6364136223846793005  # of Knuth's random numbers


class Tree(NamedTuple):
    words: int
    room: int
    masks: I64  # [word, place]
    moves: I32  # [place]
    copies: I64  # [move] what it adds to the fields of the other limits
    guards: int  # as for the bitboard
    shortfall: int
    tracked_shift: int
    tracked_mask: int
    frames: I64
    counts: I64  # [item] scratch
    totals: I64  # by the tracked digits
    depth: I64


@inlined
def _descend(tree: Tree, frame: int, chosen: int, words: int) -> None:
    """Make the next frame, for the move at a place in this one's list."""
    frames, masks, moves, room = tree.frames, tree.masks, tree.moves, tree.room
    child, end = frame + OPEN + words, frames[frame + END]
    copies, to = frames[frame + COPIES] + tree.copies[moves[chosen]], end
    first, second = masks[chosen], masks[room + chosen]
    for place in range(frames[frame + START], end):
        low, high, move = masks[place], masks[room + place], moves[place]
        masks[to], masks[room + to], moves[to] = low, high, move
        clash = low & first | high & second
        for word in range(2, words):
            masks[word * room + to] = masks[word * room + place]
            clash |= masks[word * room + place] & masks[word * room + chosen]
        if tree.guards:
            clash |= copies + tree.copies[move] & tree.guards
        to += clash == 0
    frames[child + START], frames[child + END], frames[child + COPIES] = end, to, copies
    for word in range(words):
        frames[child + OPEN + word] = frames[frame + OPEN + word] & ~masks[word * room + chosen]


@helper
def _count_moves(tree: Tree, frame: int) -> None:
    """For each item that is still needed."""
    for word in range(tree.words):
        for item in range(64 * word, 64 * word + 64):
            tree.counts[item] = 0
        for place in range(tree.frames[frame + START], tree.frames[frame + END]):
            items = tree.masks[word * tree.room + place] & tree.frames[frame + OPEN + word]
            while items:
                tree.counts[64 * word + trailing_zeros(items)] += 1
                items &= items - 1


@helper
def _narrowest_of_many(tree: Tree, frame: int) -> int:
    _count_moves(tree, frame)
    best = -1
    for item in range(64 * tree.words):
        if tree.counts[item] and (best < 0 or tree.counts[item] < tree.counts[best]):
            best = item
    return best


@helper
def _first_open(tree: Tree, frame: int) -> int:
    for word in range(tree.words):
        if tree.frames[frame + OPEN + word]:
            return 64 * word + trailing_zeros(tree.frames[frame + OPEN + word])
    return SOLVED


@inlined
def _lower(items: int, digit: int) -> int:
    """Those of the items that have a 0 in this digit, if any has."""
    return items & ~digit if items & ~digit else items


@inlined
def _narrowest(tree: Tree, frame: int, words: int) -> int:
    """The item to branch on, or DEAD, or SOLVED."""
    start, end, needed = tree.frames[frame + START], tree.frames[frame + END], 0
    for word in range(words):
        covered = 0
        for place in range(word * tree.room + start, word * tree.room + end):
            covered |= tree.masks[place]
        if tree.frames[frame + OPEN + word] & ~covered:
            return DEAD
        needed |= tree.frames[frame + OPEN + word]
    if not needed:
        return DEAD if tree.guards & ~(tree.frames[frame + COPIES] + tree.shortfall) else SOLVED
    fewest, best = 16, 0
    for word in range(words):
        # Every item's count at once, in binary: a word for each digit. `many` is 16 or more.
        ones = twos = fours = eights = many = 0
        for place in range(word * tree.room + start, word * tree.room + end):
            carry = tree.masks[place]
            ones, carry = ones ^ carry, ones & carry
            twos, carry = twos ^ carry, twos & carry
            fours, carry = fours ^ carry, fours & carry
            eights, many = eights ^ carry, many | eights & carry
        items = tree.frames[frame + OPEN + word] & ~many
        if items:
            items = _lower(_lower(_lower(_lower(items, eights), fours), twos), ones)
            count = 8 * (items & eights != 0) + 4 * (items & fours != 0)
            count += 2 * (items & twos != 0) + (items & ones != 0)
            if count < fewest:
                fewest, best = count, 64 * word + trailing_zeros(items)
            if fewest == 1:
                break
    return best if fewest < 16 else _narrowest_of_many(tree, frame)


@inlined
def _covers(tree: Tree, place: int, item: int) -> bool:
    return bool(tree.masks[(item >> 6) * tree.room + place] >> (item & 63) & 1)


@inlined
def _explore(tree: Tree, budget: int, listing: int, words: int) -> int:
    frames, size, depth = tree.frames, OPEN + words, tree.depth[0]
    while budget > 0:
        if depth >= 0:
            frame = depth * size
            place, end = frames[frame + NEXT], frames[frame + END]
            while place < end and not _covers(tree, place, frames[frame + ITEM]):
                place += 1
            if place == end:
                if depth == 0:
                    return FINISHED
                depth -= 1
                continue
            frames[frame + NEXT] = place + 1
            _descend(tree, frame, place, words)
            budget -= 30 + end - frames[frame + START]
        child = (depth + 1) * size
        item = _narrowest(tree, child, words)
        if item == SOLVED:
            tree.totals[frames[child + COPIES] >> tree.tracked_shift & tree.tracked_mask] += 1
        if item >= 0:
            frames[child + ITEM], frames[child + NEXT] = item, frames[child + START]
            depth += 1
        elif depth < 0:
            return FINISHED
        elif item == SOLVED and listing:
            tree.depth[0] = depth
            return FOUND
    tree.depth[0] = depth
    return PAUSED


@Kernel
def explore(tree: Tree, budget: int, listing: int) -> int:
    """Go on past `budget` listed moves, or to the next solution. A new search has a depth of -1."""
    if tree.words == 2:
        return _explore(tree, budget, listing, 2)
    return _explore(tree, budget, listing, tree.words)


@Kernel
def probe(tree: Tree, probes: int, seed: int, in_order: int, sums: F64) -> int:
    """Knuth's estimate: random paths, each node weighed by the choices above it.

    Adds the nodes to sums[0], and their parents' lists to sums[1]. With `in_order` it branches on
    the first open item, as the bitboard does.
    """
    frames = tree.frames
    for _ in range(probes):
        frame, weight = 0, 1.0
        while weight < 1e280:
            item = _first_open(tree, frame) if in_order else _narrowest(tree, frame, tree.words)
            if item < 0:
                break
            frames[frame + ITEM], choices, chosen = item, 0, 0
            for place in range(frames[frame + START], frames[frame + END]):
                if _covers(tree, place, item):
                    seed, choices = seed * _MULTIPLIER + 1, choices + 1
                    chosen = place if shift_right(seed, 33) % choices == 0 else chosen
            if not choices:
                break
            weight *= choices
            sums[0] += weight
            sums[1] += weight * (frames[frame + END] - frames[frame + START])
            _descend(tree, frame, chosen, tree.words)
            frame += OPEN + tree.words
    return 0


@Kernel
def survey(tree: Tree, in_turn: int, scores: F64) -> int:
    """The first frame's narrowest item, with `counts` filled in.

    With `in_turn`, scores[place] gets how much freedom each of its moves leaves to the others.
    """
    item, child = _narrowest(tree, 0, tree.words), OPEN + tree.words
    for place in range(tree.frames[END] if in_turn and item >= 0 else 0):
        if not _covers(tree, place, item):
            continue
        _descend(tree, 0, place, tree.words)
        _count_moves(tree, child)
        scores[place] = 0
        for other in range(64 * tree.words):
            if tree.frames[child + OPEN + (other >> 6)] >> (other & 63) & 1:
                scores[place] += (
                    math.log2(float(tree.counts[other])) if tree.counts[other] else -1e9
                )
    _count_moves(tree, 0)
    return item
