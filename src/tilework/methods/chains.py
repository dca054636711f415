"""Ways by the Markov chain: samples and frequencies that are nearly right, and one tiling."""

import contextlib
import itertools
import math
import random
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from tilework.arrays import I64
from tilework.cover.counters import Counters
from tilework.engines.chain import mixing
from tilework.engines.chain.mixing import Runs, Stretch
from tilework.engines.chain.walker import Layout, Terrain, Window
from tilework.engines.search import plain
from tilework.engines.search.ordering import OrderedCover
from tilework.errors import OverBudget
from tilework.geometry.lowering import Lowering, cell_numbers
from tilework.geometry.orders import Order, lengthwise, positions
from tilework.geometry.problem import Problem
from tilework.geometry.symmetry import permutation
from tilework.geometry.tiling import Tiling, from_moves, to_moves
from tilework.geometry.traits import SYMMETRIC
from tilework.methods.candidate import Ask
from tilework.methods.one_class import require_one_class
from tilework.methods.searches import in_search_order
from tilework.methods.tilings import QUICK_STEPS
from tilework.runtime.limits import need_memory

_MORE_SIDES = 10  # of windows, beyond the one that just holds a tile
_BLOCKS, _KINDS = 3, 24  # along a side; and of moves
_SEARCHED_AREA, _TURNED_AREA = 40_000, 300_000  # up to which a second start is made in each way
_STRETCHES, _STRETCH_WORK = 32, 4e9
_SOLVING_SWEEPS = 300


def _layout(lowering: Lowering) -> Layout:
    """Windows are boxes in the board's picture."""
    board, lattice = lowering.board, lowering.tiles.lattice
    is_wrapped = [wraps or (any(board.wrap) and not lattice.fills_boxes) for wraps in board.wrap]
    rooms = [
        math.inf if wraps else 2 * side for wraps, side in zip(is_wrapped, board.shape, strict=True)
    ]
    reach, boxes = max(lowering.tiles.reach), dict[tuple[int, ...], int]()
    for side in range(max(reach, 2), reach + _MORE_SIDES + 1):
        sides = *(side,) * (len(board.shape) - 1), side * lattice.stride
        boxes.setdefault(tuple(int(min(pair)) for pair in zip(sides, rooms, strict=True)), side)
    margins = np.max(list(boxes), axis=0) // 2 + 1
    lines = [
        np.arange(-more, side + more, dtype=np.int32)
        for side, more in zip(board.shape, margins, strict=True)
    ]
    spread = np.meshgrid(*lines, indexing="ij")
    grid = board.values_at(cell_numbers(board), spread).astype(np.int32)
    strides = np.array(grid.strides) // grid.itemsize
    windows = [
        Window(
            side,
            ((np.argwhere(np.ones(box)) - np.array(box) // 2) @ strides).astype(np.int32),
            max(math.prod(map(min, box, board.shape)) * lattice.sites // lattice.stride, 1),
        )
        for box, side in boxes.items()
    ]
    blocks = np.zeros(len(lowering.cells), np.int32)
    for line, side in zip(lowering.cells.T, board.shape, strict=True):
        blocks = blocks * _BLOCKS + (line * _BLOCKS // side).astype(np.int32)
    slack = len(lowering.cover.moves) - len(lowering.shapes)
    kinds = np.pad(lowering.shapes % _KINDS + 1, (0, slack))
    homes = np.empty((0, 1), np.int32) if lowering.homes is None else lowering.homes
    places = ((lowering.cells + margins) @ strides).astype(np.int32)
    return Layout(grid, places, homes, windows, blocks, kinds)


def _terrain(problem: Problem) -> Terrain:
    need_memory(40 * len(problem.cover.moves) + 100 * problem.board.area, "the random walk")
    return Terrain(problem.cover, _layout(problem.lowering))


def _moves_of(problem: Problem, tiling: Tiling) -> I64 | None:
    """With the slack moves, whatever the limits. None if it has a piece that weighs 0."""
    lowering, cover = problem.lowering, problem.cover
    moves = np.array(to_moves(lowering, tiling), np.int64).clip(max=len(lowering.pieces) - 1)
    shapes, firsts = lowering.shapes[moves], lowering.cells[lowering.pieces[moves, 0]]
    if (shapes != tiling.pieces.shapes).any() or (firsts != tiling.pieces.firsts).any():
        return None
    if len(cover.moves) == len(lowering.pieces):
        return moves
    kept = np.append(moves, np.arange(len(lowering.pieces), len(cover.moves)))
    rest = replace(cover, moves=cover.moves[kept], uses=cover.uses[kept, :0], counters=Counters(()))
    ordered = OrderedCover(rest, positions(lowering, lengthwise(problem)))
    return kept[next(plain.solutions(ordered, first=range(len(moves))))]


def _other_starts(problem: Problem, tiling: Tiling) -> Iterator[Tiling]:
    """Its images, and what a search from another corner finds."""
    lowering, area = problem.lowering, problem.board.area
    if area <= _TURNED_AREA and problem.traits <= SYMMETRIC:
        moves, group = to_moves(lowering, tiling), problem.symmetries(shifts=False)
        yield from (from_moves(lowering, permutation(lowering, g).moves[moves]) for g in group[1:8])
    if area <= _SEARCHED_AREA:
        free, (axes, signs, *_) = problem.without_limits(), lengthwise(problem)
        order = Order(axes[::-1], tuple(-sign for sign in signs))
        ordered = OrderedCover(free.cover, positions(free.lowering, order))
        last_first = range(len(free.lowering.pieces) // 2, len(free.lowering.pieces))
        with contextlib.suppress(OverBudget):
            solutions = plain.solutions(ordered, QUICK_STEPS + ordered.size, last_first)
            yield from (
                from_moves(free.lowering, moves) for moves in itertools.islice(solutions, 1)
            )


def _starts(problem: Problem, tiling: Tiling | None) -> list[I64]:
    """Some that are as unlike as can be had quickly. There are none if there is no tiling."""
    if not tiling:
        return []
    if (first := _moves_of(problem, tiling)) is None:
        searched = next(plain.solutions(in_search_order(Ask(problem))), None)
        if searched is None:
            return []
        first, tiling = np.array(searched), from_moves(problem.lowering, searched)
    others = (_moves_of(problem, other) for other in _other_starts(problem, tiling))
    usable = [moves for moves in others if moves is not None]
    return [first, *sorted(usable, key=lambda moves: np.isin(moves, first).sum())]


def _mixed(ask: Ask) -> Runs | None:
    has_filler = require_one_class(problem := ask.problem)
    if not (starts := _starts(problem, ask.known)):
        return None
    runs, owners = Runs.mixed(_terrain(problem), starts, ask.generators[0]), problem.lowering.owners
    for tile in () if has_filler else np.setdiff1d(owners, owners[runs.seen[: len(owners)]]):
        raise mixing.unmixed(f"it never lays {problem.tiles.tiles[tile].name}")
    return runs


def samples(ask: Ask) -> list[Tiling]:
    moves = itertools.islice(runs.samples() if (runs := _mixed(ask)) else (), len(ask.generators))
    return [from_moves(ask.problem.lowering, chosen.astype(np.int64)) for chosen in moves]


def stretches(ask: Ask) -> Iterator[Stretch]:
    """How often each move was seen, in some stretches of the runs."""
    return runs.stretches(_STRETCHES, _STRETCH_WORK) if (runs := _mixed(ask)) else iter(())


def any_samples(ask: Ask) -> list[Tiling]:
    """Tilings that only look random, by a short walk."""
    return [shuffled(ask.problem, ask.known, one) for one in ask.generators] if ask.known else []


def shuffled(problem: Problem, tiling: Tiling, generator: random.Random) -> Tiling:
    if not len(problem.lowering.pieces) or (start := _moves_of(problem, tiling)) is None:
        return tiling
    moves = mixing.shuffled(_terrain(problem), start, generator)
    return from_moves(problem.lowering, moves.astype(np.int64))


def one_tiling(ask: Ask) -> Tiling | None:
    """From a tiling with any numbers of copies, it walks to one with the right numbers."""
    if not ask.known or (start := _moves_of(problem := ask.problem, ask.known)) is None:
        return None
    moves = mixing.within_limits(_terrain(problem), start, _SOLVING_SWEEPS)
    return None if moves is None else from_moves(problem.lowering, moves.astype(np.int64))
