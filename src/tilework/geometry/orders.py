"""Orders in which to visit the cells, and their schedules. A long box is never listed in full."""

import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from tilework.arrays import I64, Cell
from tilework.cover.schedule import Positions, Schedule, front_cost, merged_runs, schedule_of
from tilework.errors import LimitError
from tilework.geometry.board import Board
from tilework.geometry.lattice import SQUARES
from tilework.geometry.lowering import Lowering
from tilework.geometry.outlines import OPEN
from tilework.geometry.problem import Problem
from tilework.geometry.rules.stray_loops import cancelling
from tilework.geometry.shapes import Motion
from tilework.geometry.symmetry import Symmetry, cell_images
from tilework.geometry.traits import BOX, RULES, SLANTED, SYMMETRIC, Trait
from tilework.runtime.limits import tick

_SHORT_BOARD = 2500  # cells; up to here every order is considered
_MAX_FRONT = 20_000  # cells in one slice
Moved = Callable[[Cell], list[Cell]]  # where a marked cell is on a shortened board


class Order(NamedTuple):
    """Slices advance along axes[0], and each is crossed along the other axes in turn.

    On a slanted lattice these are any two of the three directions of an address.
    """

    axes: tuple[int, ...]
    signs: tuple[int, ...]  # -1 runs an axis backwards
    diagonal: bool = False  # slices lie at 45 degrees
    from_middle: bool = False  # each slice is crossed from its middle round to there

    def runs_along(self, axis: int) -> bool:
        """Whether the slices of a box that is long on this axis come out alike."""
        return self.axes[0] == axis and not self.diagonal and max(self.axes) < len(self.axes)

    def __str__(self) -> str:
        names = ("layers", "rows", "columns")[-len(self.axes) :]
        askew = self.diagonal or self.axes[0] >= len(names)
        words = ["by diagonals" if askew else f"by {names[self.axes[0]]}"]
        if self.signs[0] < 0:
            words.append("backwards")
        if self.from_middle:
            words.append("from the middle")
        return ", ".join(words)


def _lines(lowering: Lowering, axis: int, sign: int) -> tuple[I64, int]:
    """The line that each cell lies in, counted from one end; and how many lines there are."""
    board, lines = lowering.board, lowering.addresses[axis]
    if not (lowering.tiles.lattice.fills_boxes or (board.is_box and axis < len(board.shape))):
        lines = lines - (lines.min() if len(lines) else 0)
        side = int(lines.max(initial=0)) + 1
    else:
        side = board.sides[axis]
    return lines if sign > 0 else side - 1 - lines, side


def positions(lowering: Lowering, order: Order, early: bool = False) -> Positions:
    """Each item of a rule comes just after the last of its cells.

    If `early`, only the cells in its first slice count. A strip can then end after any slice.
    """
    lines = [_lines(lowering, *way) for way in zip(order.axes, order.signs, strict=True)]
    if (sites := lowering.tiles.lattice.sites) > 1:
        site = -lowering.addresses.sum(axis=0)
        lines.append((site if order.signs[1] > 0 else sites - 1 - site, sites))
    (along, *others), sides = zip(*lines, strict=True)
    across = np.ravel_multi_index(others, sides[1:]) if len(along) else along
    breadth = max(math.prod(sides[1:]), 1)
    if order.from_middle:
        across = (across + breadth // 2) % breadth
    if order.diagonal:
        along = along + others[0]
    elif wraps_along(lowering.board, order):
        # A ring is swept both ways from its seam at once, so no move reaches far ahead.
        back = sides[0] - 1 - along
        along, across = np.minimum(along, back), across + breadth * (back < along)
    first = np.full(int(lowering.items.max(initial=-1)) + 1, np.iinfo(np.int64).max)
    np.minimum.at(first, lowering.items, along * 2 * breadth + across)
    if lowering.homes is None:
        return Positions(*np.divmod(first, 2 * breadth))
    times = first[
        lowering.items[np.where(lowering.homes < 0, lowering.homes.max(1)[:, None], lowering.homes)]
    ]
    if early:
        slices = times // (2 * breadth)
        times = np.where(slices == slices.min(axis=1, keepdims=True), times, -1)
    times = np.append(first, times.max(axis=1))
    turns = np.argsort(times, kind="stable")
    places = np.empty_like(turns)
    places[turns] = np.arange(len(turns)) - times[turns].searchsorted(times[turns])
    along, across = np.divmod(times, 2 * breadth)
    return Positions(along, across * (places.max(initial=0) + 1) + places)


def wraps_along(board: Board, order: Order) -> bool:
    return order.axes[0] < len(board.wrap) and board.wrap[order.axes[0]]


def _orders(board: Board) -> list[Order]:
    """Every order whose slices are lines of cells. Those of a third direction cross no seam."""
    lattice = board.lattice
    directions = len(board.shape if any(board.wrap) else lattice.motions[0].axes)
    ways = itertools.product((1, -1), repeat=len(board.shape))
    axes = itertools.permutations(range(directions), len(board.shape))
    return list(itertools.starmap(Order, itertools.product(axes, ways)))


def lengthwise(problem: Problem) -> Order:
    """Along the longest side, and across the shortest."""
    sides = problem.board.sides
    return Order(tuple(sorted(range(len(sides)), key=lambda axis: -sides[axis])), (1,) * len(sides))


def schedules(
    problem: Problem, whole: bool = False, only: Order | None = None
) -> Iterator[Schedule]:
    """The promising schedules, likeliest first. With `whole`, their `sources` cover every move."""
    board, sides = problem.board, problem.board.sides
    axis = sides.index(max(sides))
    if math.prod(sides) // max(sides[axis], 1) > _MAX_FRONT:
        raise LimitError(
            f"a sweep of {board.description} would need memory for profiles of more than "
            f"{_MAX_FRONT:,} cells, which is the limit",
            "try a narrower board",
        )
    cuts, moved = dict[int, int](), None
    may_shorten = not whole and (not only or only.runs_along(axis)) and board.area > _SHORT_BOARD
    if may_shorten and has_even_slices(problem, axis):
        board, cuts, moved = _shortened(problem, axis)
    lowering = _summed(problem, problem.lowered_on(board) if cuts else problem.lowering, moved)
    if only:
        orders = [only]
    elif problem.pipes and board.is_box:
        orders = [lengthwise(problem)]  # as the wires of its cover run
    elif cuts:
        every = [
            o for o in _distinct_orders(replace(problem, board=board), axis) if o.runs_along(axis)
        ]
        orders = _promising(lowering, every)
    else:
        orders = _promising(lowering, _distinct_orders(problem, None))
    for order in orders:
        backwards = order.signs[0] < 0 and not is_folded(problem, axis)
        extra = {board.sides[axis] - 1 - at if backwards else at: n for at, n in cuts.items()}
        yield schedule_of(lowering.cover, positions(lowering, order), order, extra)


def _summed(problem: Problem, lowering: Lowering, moved: Moved | None = None) -> Lowering:
    """With the cover whose sum is the count. Where there are pipes, some of its terms cancel."""
    if not problem.pipes:
        return lowering
    rule = problem.pipes.moved(moved) if moved else problem.pipes
    return cancelling(lowering, rule, problem.board.long_axis, problem.board.is_family)


def has_even_slices(problem: Problem, axis: int) -> bool:
    """Whether the slices along an axis repeat, far from its ends and marked cells."""
    if not problem.traits <= BOX | {Trait.PIPES, Trait.TRACKED, Trait.COSTS, Trait.SYMMETRY}:
        return False
    if not (symmetry := problem.fixed_by):
        return not (problem.given and problem.board.wrap[axis])
    shift, forwards = symmetry.shift[axis], symmetry.motion.signs[axis] > 0
    is_straight = symmetry.motion.axes[axis] == axis and not _shears(symmetry)
    end = 0 if forwards else problem.board.sides[axis] - 1
    is_open = not problem.board.wrap[axis]
    return is_straight and shift == end and is_open and (forwards or not problem.given)


def is_folded(problem: Problem, axis: int) -> bool:
    """Whether each slice takes a line of cells from either end."""
    return problem.board.wrap[axis] or bool(
        problem.fixed_by and problem.fixed_by.motion.signs[axis] < 0
    )


def _shears(symmetry: Symmetry) -> bool:
    return max(symmetry.motion.axes[: len(symmetry.shift)]) >= len(symmetry.shift)


def _reach(problem: Problem, axis: int) -> int:
    """How many slices an end or a marked cell can have an effect on."""
    reach = problem.tiles.reach[axis]
    return 2 * reach + 2 if problem.rules else reach


def unlike(problem: Problem, order: Order | None) -> Iterator[Schedule]:
    """Promising schedules that make other additions than this order does."""
    if order is None:
        yield from schedules(problem)
        return
    first = next(schedules(problem, only=order))
    others = [*schedules(problem, only=order._replace(from_middle=True)), *schedules(problem)]
    if problem.board.area <= _SHORT_BOARD and min(problem.board.sides) <= 2:
        # Slices this thin can be crossed in one way only, so try others.
        others += schedules(problem, only=Order(order.axes[::-1], order.signs))
        if problem.tiles.lattice == SQUARES and not any(problem.board.wrap):
            others[1:1] = schedules(problem, only=order._replace(diagonal=True))
    # On a slanted lattice two directions can cross a slice alike, and give it other keys.
    is_alike = first.is_image_of if problem.tiles.lattice.fills_boxes else first.branches_like
    yield from (other for other in others if not is_alike(other))


def strip_schedules(problem: Problem, as_typed: bool = False) -> Iterator[Schedule]:
    """Schedules for a strip with no far end: the last run is one slice, which goes on for ever."""
    board, sides = problem.board, problem.board.sides
    axis = sides.index(OPEN)
    if -math.prod(sides) > _MAX_FRONT:
        raise LimitError(f"{board.description} is wider than the limit of {_MAX_FRONT:,} cells")
    steady = problem.shortest_length + (problem.tiles.reach[axis] + 1 if problem.rules else 0)
    stand_in = board.resized(_along(sides, axis, steady + _reach(problem, axis)))
    lowering = _summed(problem, problem.lowered_on(stand_in))
    orders = [order for order in _orders(board) if order.runs_along(axis) and order.signs[0] > 0]
    for order in orders[:1] if as_typed or problem.pipes else _promising(lowering, orders):
        full = schedule_of(lowering.cover, positions(lowering, order, early=True), order)
        runs, left = [], steady
        for slice_, repeats in full.runs:
            if left:
                runs.append((slice_, min(repeats, left)))
            if repeats > left:
                yield replace(full, runs=(*runs, (slice_, 1)))
                break
            left -= repeats


def _along(values: tuple[Any, ...], axis: int, value: object) -> tuple[Any, ...]:
    return (*values[:axis], value, *values[axis + 1 :])


def ring_schedule(problem: Problem) -> Schedule:
    """One turn of a box whose longest side wraps. Its last moves reach into the next turn."""
    board, order = problem.board, lengthwise(problem)
    axis, length = order.axes[0], max(board.sides)
    longer = length + problem.tiles.reach[axis] - 1

    def repeated(cell: Cell) -> list[Cell]:
        turns = range(0, longer - board.address(cell)[axis], length)
        return [problem.tiles.lattice.slid(cell, axis, turn) for turn in turns]

    unrolled = board.resized(_along(board.sides, axis, longer), repeated)
    unrolled = replace(unrolled, wrap=_along(board.wrap, axis, False))
    lowering = problem.lowered_on(unrolled)
    whole = schedule_of(lowering.cover, positions(lowering, order), order)
    slices = itertools.islice(whole.slices(), length)
    return replace(whole, runs=tuple(merged_runs((slice_, 1) for slice_ in slices)))


def keeps_slices(symmetry: Symmetry, axis: int) -> bool:
    """Whether it takes the slices along an axis to slices, in their order and with no shear."""
    axes, signs = symmetry.motion
    return (axes[axis], signs[axis]) == (axis, 1) and not _shears(symmetry)


def front_symmetries(problem: Problem, order: Order) -> list[I64]:
    """For each symmetry that moves every slice alike within itself, where it sends each place."""
    axis = order.axes[0]
    one_slice = problem.board.unmarked().resized(_along(problem.board.sides, axis, 1))
    front = problem.lowered_on(one_slice)
    across, places = positions(front, order).across, np.zeros(one_slice.shape, np.int64)
    places[one_slice.mask], cells = across, front.cells[across.argsort()]
    return [
        one_slice.values_at(places, cell_images(symmetry, one_slice, cells))
        for symmetry in problem.symmetries()
        if keeps_slices(symmetry, axis) and symmetry.shift[axis] == 0
    ]


def is_own_mirror_image(problem: Problem, order: Order) -> bool:
    """Whether turning the board end for end, and no more, takes its slices to one another."""
    axis, board = order.axes[0], problem.board
    is_plain = problem.traits <= SYMMETRIC - SLANTED - RULES
    if order.diagonal or wraps_along(board, order) or not is_plain:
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
    if problem.traits <= SYMMETRIC and not (
        long_axis is not None and problem.marked_lines(long_axis)
    ):
        group = [symmetry.motion for symmetry in problem.symmetries(shifts=False)]
        group = [g for g in group if long_axis is None or g.axes[long_axis] == long_axis]
    orders = []
    seen: set[tuple[tuple[int, ...], ...]] = set()
    # Orders along the board's own axes come first, so that none is passed over for its image.
    for order in sorted(_orders(board), key=lambda order: max(order.axes)):
        if (order.axes, order.signs) not in seen:
            orders.append(order)
            turn = Motion(order.axes, order.signs)
            seen |= {(tuple(g.axes[a] for a in order.axes), turn.apply(g.signs)) for g in group}
    if problem.tiles.lattice == SQUARES and not any(board.wrap):
        orders += [order._replace(diagonal=True) for order in orders]
    if problem.pipes:  # against the way that their wires run, a sweep would have to guess them
        orders = [o for o in orders if o.signs[0] > 0 and (o.diagonal or o.signs[1] > 0)]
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
    chosen, sides = sorted(turns, key=turns.__getitem__)[:6], lowering.board.sides
    straight = [order for order in orders if order.runs_along(order.axes[0])]
    plain = min(straight, key=lambda order: (-sides[order.axes[0]], costs[order]))
    chosen.insert(0 if costs[plain] < least + 3 else len(chosen), plain)
    return list(dict.fromkeys(chosen))


def _shortened(problem: Problem, axis: int) -> tuple[Board, dict[int, int], Moved]:
    """Cut the middle out of each long gap between holes. The dict is {slice: repeats cut there}."""
    board, places, reach = problem.board, problem.marked_lines(axis), _reach(problem, axis)
    length, ring = board.sides[axis], is_folded(problem, axis)
    last_given = max((places[cell] for cell in problem.given_cells), default=0)  # which cannot move

    def slice_of(x: int) -> int:
        return min(x, length - 1 - x) if ring else x

    ends = 2 if ring else 1  # the places that one slice is cut from
    marks = sorted({0, *map(slice_of, places.values()), length // ends - 1})
    cuts, removed, removed_before = {}, 0, {0: 0}
    for start, end in zip(marks, marks[1:], strict=False):
        spare = end - start - 2 * reach - 4
        if spare > 0 and start >= last_given:
            cuts[start - removed + reach + 2] = spare
            removed += spare
        removed_before[end] = removed

    def shifted(x: int) -> int:
        gone = removed_before[slice_of(x)]
        return x - gone if x == slice_of(x) else x - 2 * removed + gone

    def moved(cell: Cell) -> list[Cell]:
        return [board.lattice.slid(cell, axis, shifted(places[cell]) - places[cell])]

    return board.resized(_along(board.sides, axis, length - removed * ends), moved), cuts, moved
