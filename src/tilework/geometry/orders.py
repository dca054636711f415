"""Orders in which to visit the cells, and their schedules. A long box is never listed in full."""

import itertools
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from tilework.arrays import I64
from tilework.cover.schedule import Positions, Schedule, front_cost, merged_runs, schedule_of
from tilework.errors import LimitError
from tilework.geometry.board import OPEN, Board, describe
from tilework.geometry.lowering import Lowering
from tilework.geometry.problem import BOX, SYMMETRIC, Problem
from tilework.geometry.shapes import Motion
from tilework.geometry.symmetry import cell_images
from tilework.runtime.limits import tick

_SHORT_BOARD = 2500  # cells; up to here every order is considered
_MAX_FRONT = 20_000  # cells in one slice


class Order(NamedTuple):
    """Slices advance along axes[0], and each is crossed along the other axes in turn."""

    axes: tuple[int, ...]
    signs: tuple[int, ...]  # -1 runs an axis backwards
    diagonal: bool = False  # slices lie at 45 degrees
    midway: bool = False  # each slice is crossed from its middle, and its first half comes last

    def __str__(self) -> str:
        names = ("layers", "rows", "columns")[-len(self.axes) :]
        words = ["by diagonals" if self.diagonal else f"by {names[self.axes[0]]}"]
        if self.signs[0] < 0:
            words.append("backwards")
        if self.midway:
            words.append("from the middle")
        return ", ".join(words)


def positions(lowering: Lowering, order: Order) -> Positions:
    sides, cells = [lowering.board.shape[axis] for axis in order.axes], lowering.cells
    along, *others = (
        cells[:, axis] if sign > 0 else side - 1 - cells[:, axis]
        for axis, sign, side in zip(order.axes, order.signs, sides, strict=True)
    )
    across = np.ravel_multi_index(others, sides[1:]) if len(along) else along
    breadth = max(math.prod(sides[1:]), 1)
    if order.midway:
        across = (across + breadth // 2) % breadth
    if order.diagonal:
        along = along + others[0]
    elif lowering.board.wrap[order.axes[0]]:
        # A ring is swept both ways from its seam at once, so no move reaches far ahead.
        back = sides[0] - 1 - along
        along, across = np.minimum(along, back), across + breadth * (back < along)
    first = np.full(lowering.cover.item_count, np.iinfo(np.int64).max)
    np.minimum.at(first, lowering.items, along * 2 * breadth + across)
    return Positions(*np.divmod(first, 2 * breadth))


def lengthwise(problem: Problem) -> Order:
    """Along the longest side, and across the shortest."""
    sides = problem.board.shape
    return Order(tuple(sorted(range(len(sides)), key=lambda axis: -sides[axis])), (1,) * len(sides))


def schedules(
    problem: Problem, whole: bool = False, only: Order | None = None
) -> Iterator[Schedule]:
    """The promising schedules, likeliest first. With `whole`, their `sources` cover every move."""
    board = problem.board
    axis = board.shape.index(max(board.shape))
    if math.prod(board.shape) // max(board.shape[axis], 1) > _MAX_FRONT:
        raise LimitError(
            f"a sweep of {describe(board)} would need memory for profiles of more than "
            f"{_MAX_FRONT:,} cells, which is the limit",
            "try a narrower board",
        )
    cuts: dict[int, int] = {}
    may_shorten = not whole and not (only and (only.axes[0] != axis or only.diagonal))
    if problem.traits <= BOX | {"tracked"} and board.area > _SHORT_BOARD and may_shorten:
        board, cuts = _shortened(board, axis, problem.tiles.reach[axis])
    lowering = problem.lowered_on(board) if cuts else problem.lowering
    if only:
        orders = [only]
    elif cuts:
        every = _distinct_orders(replace(problem, board=board), axis)
        orders = _promising(lowering, [o for o in every if o.axes[0] == axis and not o.diagonal])
    else:
        orders = _promising(lowering, _distinct_orders(problem, None))
    for order in orders:
        backwards = order.signs[0] < 0 and not board.wrap[axis]
        extra = {board.shape[axis] - 1 - at if backwards else at: n for at, n in cuts.items()}
        yield schedule_of(lowering.cover, positions(lowering, order), order, extra)


def unlike(problem: Problem, order: Order | None) -> Iterator[Schedule]:
    """Promising schedules that make other additions than this order does."""
    if order is None:
        yield from schedules(problem)
        return
    first = next(schedules(problem, only=order))
    others = [*schedules(problem, only=order._replace(midway=True)), *schedules(problem)]
    if problem.board.area <= _SHORT_BOARD and min(problem.board.shape) <= 2:
        # Slices this thin can be crossed in one way only, so try others.
        others += schedules(problem, only=Order(order.axes[::-1], order.signs))
        if len(order.axes) == 2 and not any(problem.board.wrap):
            others[1:1] = schedules(problem, only=order._replace(diagonal=True))
    yield from (other for other in others if not other.is_image_of(first))


def strip_schedules(problem: Problem, as_typed: bool = False) -> Iterator[Schedule]:
    """Schedules for a strip with no far end: the last run is one slice, which goes on for ever."""
    board, axis = problem.board, problem.board.shape.index(OPEN)
    if -math.prod(board.shape) > _MAX_FRONT:
        raise LimitError(f"{describe(board)} is wider than the limit of {_MAX_FRONT:,} cells")
    steady = max((hole[axis] + 1 for hole in board.holes), default=0)
    shape = tuple(steady + problem.tiles.reach[axis] if n == OPEN else n for n in board.shape)
    lowering = problem.lowered_on(replace(board, shape=shape))
    orders = [
        Order(*motion)
        for motion in problem.tiles.lattice.motions
        if motion.axes[0] == axis and motion.signs[0] > 0
    ]
    for order in orders[:1] if as_typed else _promising(lowering, orders):
        full = schedule_of(lowering.cover, positions(lowering, order), order)
        runs, left = [], steady
        for slice_, repeats in full.runs:
            if left:
                runs.append((slice_, min(repeats, left)))
            if repeats > left:
                yield replace(full, runs=(*runs, (slice_, 1)))
                break
            left -= repeats


def ring_schedule(problem: Problem) -> Schedule:
    """One turn of a box whose longest side wraps. Its last moves reach into the next turn."""
    board, order = problem.board, lengthwise(problem)
    axis, length = order.axes[0], max(board.shape)
    longer = length + problem.tiles.reach[axis] - 1

    def along(cell: tuple[Any, ...], value: object) -> tuple[Any, ...]:
        return (*cell[:axis], value, *cell[axis + 1 :])

    holes = frozenset(
        along(hole, x) for hole in board.holes for x in range(hole[axis], longer, length)
    )
    unrolled = replace(
        board, shape=along(board.shape, longer), wrap=along(board.wrap, False), holes=holes
    )
    lowering = problem.lowered_on(unrolled)
    whole = schedule_of(lowering.cover, positions(lowering, order), order)
    slices = itertools.islice(whole.slices(), length)
    return replace(whole, runs=tuple(merged_runs((slice_, 1) for slice_ in slices)))


def front_symmetries(problem: Problem, order: Order) -> list[I64]:
    """For each symmetry that keeps every slice in place, where it sends each place across."""
    axis, shape = order.axes[0], problem.board.shape
    sides = [shape[other] for other in order.axes[1:]]
    front = np.zeros((math.prod(sides), len(shape)), np.int64)
    front[:, order.axes[1:]] = np.argwhere(np.ones(sides))
    images = (
        cell_images(symmetry, problem.board, front)
        for symmetry in problem.symmetries()
        if (symmetry.motion.axes[axis], symmetry.motion.signs[axis], symmetry.shift[axis])
        == (axis, 1, 0)
    )
    return [
        np.ravel_multi_index([image[other] for other in order.axes[1:]], sides) for image in images
    ]


def is_own_mirror_image(problem: Problem, order: Order) -> bool:
    """Whether turning the board end for end, and no more, takes its slices to one another."""
    axis, board = order.axes[0], problem.board
    if order.diagonal or board.wrap[axis] or not problem.traits <= SYMMETRIC:
        return False
    flip = Motion(
        tuple(range(len(order.axes))), tuple(-1 if a == axis else 1 for a in range(len(order.axes)))
    )
    shift = tuple(side - 1 if a == axis else 0 for a, side in enumerate(board.shape))
    return any(symmetry[:2] == (flip, shift) for symmetry in problem.symmetries(shifts=False))


def _distinct_orders(problem: Problem, long_axis: int | None) -> list[Order]:
    """One order from each family that the problem's symmetries make alike."""
    board, motions = problem.board, problem.tiles.lattice.motions
    group = [motions[0]]
    # A shortened board may have symmetries that the long one lacks.
    if problem.traits <= SYMMETRIC and not (long_axis is not None and board.holes):
        group = [symmetry.motion for symmetry in problem.symmetries(shifts=False)]
        group = [g for g in group if long_axis is None or g.axes[long_axis] == long_axis]
    orders = []
    seen: set[tuple[tuple[int, ...], ...]] = set()
    for motion in motions:
        if motion not in seen:
            orders.append(Order(*motion))
            seen |= {
                (tuple(g.axes[axis] for axis in motion.axes), motion.apply(g.signs)) for g in group
            }
    if len(board.shape) == 2 and not any(board.wrap):
        orders += [order._replace(diagonal=True) for order in orders]
    return orders


def _promising(lowering: Lowering, orders: list[Order]) -> list[Order]:
    """The orders with narrow fronts, one of each kind before a second of any.

    The costs are guesses, so an order along the longest side is always among them. Unless it looks
    much worse it comes first, since its slices repeat and so share their plans.
    """
    costs = {}
    for order in orders:
        tick()
        costs[order] = front_cost(lowering.cover, positions(lowering, order))
    least = min(costs.values())
    kinds: Counter[object] = Counter()
    turns = {}
    for order in sorted(orders, key=costs.__getitem__):
        kind = (True, math.prod(order.signs)) if order.diagonal else order.axes
        kinds[kind] += 1
        if kinds[kind] <= 2 and costs[order] <= 1.5 * least + 2:
            turns[order] = kinds[kind]
    chosen, sides = sorted(turns, key=turns.__getitem__)[:6], lowering.board.shape
    plain = min(orders, key=lambda order: (order.diagonal, -sides[order.axes[0]], costs[order]))
    chosen.insert(0 if costs[plain] < least + 3 else len(chosen), plain)
    return list(dict.fromkeys(chosen))


def _shortened(board: Board, axis: int, reach: int) -> tuple[Board, dict[int, int]]:
    """Cut the middle out of each long gap between holes. Returns {slice: repeats cut there}."""
    length, ring = board.shape[axis], board.wrap[axis]

    def slice_of(x: int) -> int:
        return min(x, length - 1 - x) if ring else x

    ends = 2 if ring else 1  # the places that one slice is cut from
    marks = sorted({0, *(slice_of(hole[axis]) for hole in board.holes), length // ends - 1})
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

    shape = (*board.shape[:axis], length - removed * ends, *board.shape[axis + 1 :])
    holes = frozenset((*h[:axis], shifted(h[axis]), *h[axis + 1 :]) for h in board.holes)
    return replace(board, shape=shape, holes=holes), cuts
