"""Bitboard search. The moves that fit are found all at once, as the AND of a few table rows."""

from typing import NamedTuple

from tilework.arrays import I64
from tilework.native.kernel import Kernel, inlined
from tilework.native.simd import trailing_zeros

WINDOW = 63  # items from the first empty one that a move may reach
PAUSED, FINISHED, FOUND = range(3)
FRAME = 4  # a stack frame is (item, window, singles, copies), then the moves left to try


class Puzzle(NamedTuple):
    items: int
    words: int  # of a set of one item's moves
    window_bytes: int
    single_bytes: int
    fits: I64  # [item, byte of the window or of the singles, its value, word] the moves it allows
    moves: I64  # [item, move] its cells, its singles, its copies
    needed: int  # the singles that must be used; a single is a tile with one copy at most
    guards: int  # copies are fields of one word, which count up to their guard bit
    shortfall: int  # added at the end, this sets the guard of each field that has enough
    tracked_shift: int
    tracked_mask: int


class Search(NamedTuple):
    ahead: I64  # [item] the window of items filled before the search began
    stack: I64
    chosen: I64  # [depth] the move taken there
    depth: I64
    counts: I64  # by the tracked digit


@inlined
def _enter(
    puzzle: Puzzle, stack: I64, at: int, item: int, window: int, singles: int, words: int
) -> int:
    """Write the moves that fit into the frame at `at`. Returns 0 if there are none."""
    table, any_fit = item * (puzzle.window_bytes + puzzle.single_bytes) * 256, 0
    for word in range(words):
        fit, row = -1, table
        for byte in range(puzzle.window_bytes):
            fit &= puzzle.fits[(row + (window >> 8 * byte & 255)) * words + word]
            row += 256
        for byte in range(puzzle.single_bytes):
            fit &= puzzle.fits[(row + (singles >> 8 * byte & 255)) * words + word]
            row += 256
        stack[at + FRAME + word] = fit
        any_fit |= fit
    return any_fit


@inlined
def _explore(puzzle: Puzzle, search: Search, budget: int, listing: int, words: int) -> int:
    stack, size, depth = search.stack, FRAME + words, search.depth[0]
    if depth < 0:
        depth = 0
        _enter(puzzle, stack, 0, stack[0], stack[1], stack[2], words)
    while budget > 0:
        at, word = depth * size, 0
        while word < words and stack[at + FRAME + word] == 0:
            word += 1
        if word == words:
            if depth == 0:
                return FINISHED
            depth -= 1
            continue
        left, item, budget = stack[at + FRAME + word], stack[at], budget - 1
        stack[at + FRAME + word] = left & (left - 1)
        move = search.chosen[depth] = (item * words + word) * 64 + trailing_zeros(left)
        window = stack[at + 1] | puzzle.moves[3 * move]
        singles = stack[at + 2] | puzzle.moves[3 * move + 1]
        copies = stack[at + 3] + puzzle.moves[3 * move + 2]
        if copies & puzzle.guards:
            continue
        while window & 1:
            skip = trailing_zeros(~window)
            item += skip
            window = window >> skip | search.ahead[item]
        if item < puzzle.items:
            at += size
            stack[at], stack[at + 1], stack[at + 2], stack[at + 3] = item, window, singles, copies
            depth += _enter(puzzle, stack, at, item, window, singles, words) != 0
        elif not puzzle.needed & ~singles and not puzzle.guards & ~(copies + puzzle.shortfall):
            search.counts[copies >> puzzle.tracked_shift & puzzle.tracked_mask] += 1
            if listing:
                search.depth[0] = depth
                return FOUND
    search.depth[0] = depth
    return PAUSED


@Kernel
def explore(puzzle: Puzzle, search: Search, budget: int, listing: int) -> int:
    """Go on for `budget` moves, or to the next solution. A new search has a depth of -1."""
    if puzzle.words == 1:
        return _explore(puzzle, search, budget, listing, 1)
    return _explore(puzzle, search, budget, listing, puzzle.words)
