"""Which cell orders are worth trying, and their schedules. A long box is never listed in full."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from tilework.errors import LimitError
from tilework.model.board import OPEN, Board, describe, is_box
from tilework.model.cover import Cover, cover_of
from tilework.model.problem import Problem
from tilework.model.schedule import Order, Schedule, front_cost, schedule_of
from tilework.model.shapes import motions
from tilework.model.symmetry import symmetries
from tilework.runtime.limits import tick

_SHORT_BOARD = 2500  # cells; up to here every order is considered
_MAX_FRONT = 20_000  # cells in one slice


def schedules(
    problem: Problem, whole: bool = False, avoid: Order | None = None, only: Order | None = None
) -> Iterator[Schedule]:
    """The promising schedules, likeliest first. With `whole`, their `sources` cover every move.

    `avoid` leaves out one order, and `only` all but one.
    """
    board = problem.board
    axis = board.shape.index(max(board.shape))
    breadth = math.prod(board.shape) // max(board.shape[axis], 1)
    if breadth > _MAX_FRONT:
        raise LimitError(
            f"a sweep of {describe(board)} would need memory for profiles of more than "
            f"{_MAX_FRONT:,} cells, which is the limit; try a narrower board"
        )
    cuts: dict[int, int] = {}
    if is_box(board) and board.area > _SHORT_BOARD and not problem.fixed_by and not whole:
        board, cuts = _shortened(board, axis, problem.tiles.reach[axis])
    cover = cover_of(board, problem.tiles, problem.counters) if cuts else problem.cover
    orders = [
        order
        for order in _distinct_orders(replace(problem, board=board), axis if cuts else None)
        if not cuts or (order.axes[0] == axis and not order.diagonal)
    ]
    orders = [only] if only else _promising(cover, orders)
    if avoid and not only:
        mirrored = avoid._replace(signs=tuple(-sign for sign in avoid.signs))
        orders = [order for order in orders if order != avoid] + [mirrored]
    for order in orders:
        backwards = order.signs[0] < 0 and not board.wrap[axis]
        extra = {board.shape[axis] - 1 - at if backwards else at: n for at, n in cuts.items()}
        yield schedule_of(cover, order, extra)


def strip_schedules(problem: Problem, as_typed: bool = False) -> Iterator[Schedule]:
    """Schedules for a strip with no far end: the last run is one slice, which goes on for ever."""
    board, axis = problem.board, problem.board.shape.index(OPEN)
    if -math.prod(board.shape) > _MAX_FRONT:
        raise LimitError(f"{describe(board)} is wider than the limit of {_MAX_FRONT:,} cells")
    reach = problem.tiles.reach[axis]
    steady = max((hole[axis] + 1 for hole in board.holes), default=0)
    length = steady + reach
    sample = replace(board, shape=tuple(length if n == OPEN else n for n in board.shape))
    cover = cover_of(sample, problem.tiles, problem.counters)
    orders = [
        Order(*motion)
        for motion in motions(len(board.shape))
        if motion.axes[0] == axis and motion.signs[0] > 0
    ]
    for order in orders[:1] if as_typed else _promising(cover, orders):
        full = schedule_of(cover, order)
        runs, left = [], steady
        for piece, repeats in full.runs:
            runs += [(piece, min(repeats, left))] * (left > 0)
            if repeats > left:
                yield replace(full, runs=(*runs, (piece, 1)))
                break
            left -= repeats


def _distinct_orders(problem: Problem, long_axis: int | None) -> list[Order]:
    """One order from each family that the problem's symmetries make alike."""
    board = problem.board
    group = [motions(len(board.shape))[0]]
    # A shortened board may have symmetries that the long one lacks.
    if not problem.fixed_by and not (long_axis is not None and board.holes):
        found = symmetries(board, problem.tiles, problem.tracked, shifts=False)
        group = [
            s.motion for s in found if long_axis is None or s.motion.axes[long_axis] == long_axis
        ]
    chosen = []
    seen: set[tuple[tuple[int, ...], ...]] = set()
    for motion in motions(len(board.shape)):
        if motion not in seen:
            chosen.append(motion)
            seen |= {
                (tuple(g.axes[axis] for axis in motion.axes), motion.apply(g.signs)) for g in group
            }
    slanted = len(board.shape) == 2 and not any(board.wrap)
    return [
        Order(*motion, diagonal) for diagonal in (False, True)[: 1 + slanted] for motion in chosen
    ]


def _promising(cover: Cover, orders: list[Order]) -> list[Order]:
    """The orders with narrow fronts, one of each kind before a second of any.

    The costs are guesses, so an order along the longest side is always among them. Unless it looks
    much worse it comes first, since its slices repeat and so share their plans.
    """
    costs = {}
    for order in orders:
        tick()
        costs[order] = front_cost(cover, order)
    least = min(costs.values())
    kinds: Counter[object] = Counter()
    turns = {}
    for order in sorted(orders, key=costs.__getitem__):
        kind = (True, math.prod(order.signs)) if order.diagonal else order.axes
        kinds[kind] += 1
        if kinds[kind] <= 2 and costs[order] <= 1.5 * least + 2:
            turns[order] = kinds[kind]
    chosen, sides = sorted(turns, key=turns.__getitem__)[:6], cover.board.shape
    plain = min(orders, key=lambda own: (own.diagonal, -sides[own.axes[0]], costs[own]))
    return list(dict.fromkeys([plain] * (costs[plain] < least + 3) + chosen + [plain]))


def _shortened(board: Board, axis: int, reach: int) -> tuple[Board, dict[int, int]]:
    """Cut the middle out of each long gap between holes. Returns {slice: repeats cut there}."""
    length, ring = board.shape[axis], board.wrap[axis]

    def slice_of(x: int) -> int:
        return min(x, length - 1 - x) if ring else x

    marks = sorted({0, *(slice_of(hole[axis]) for hole in board.holes), length // (1 + ring) - 1})
    cuts, removed, removed_before = {}, 0, {0: 0}
    for start, end in zip(marks, marks[1:], strict=False):
        spare = end - start - 2 * reach - 4
        if spare > 0:
            cuts[start - removed + reach + 2] = spare
            removed += spare
        removed_before[end] = removed

    def shifted(x: int) -> int:
        gone = removed_before[slice_of(x)]
        return x - gone if x == slice_of(x) else x - 2 * removed + gone

    shape = (*board.shape[:axis], length - removed * (1 + ring), *board.shape[axis + 1 :])
    holes = frozenset((*h[:axis], shifted(h[axis]), *h[axis + 1 :]) for h in board.holes)
    return replace(board, shape=shape, holes=holes), cuts
