"""A cover whose weights cancel every tiling that has a loop besides the wanted loop or path.

Each loop but the wanted one may be *flagged*, and then weighs -1. So a tiling with k stray loops
weighs (1 - 1)^k in all. The wanted loop is the one through the first cell that has a pipe. A path
cannot be flagged, since its ends never are.

The -1 is made of local signs. Take the cells line by line. A loop has a *cup* where both its
neighbours come later, and a *cap* where both came earlier. It turns through one circle, so its cups
that are met from outside and its caps that are met from inside are odd in number. Inside and
outside change along a line with each flagged pipe that goes on to the next. Within another loop
they are exchanged, which keeps the sign, since cups and caps are as many. All this needs a plane.

Neighbours agree through *wires*. A wire is an item that its earlier cell takes if it is on, and its
later cell if it is off. So each piece becomes a few moves, one for each way to set its wires.

Two sides by which pipes enter a cell are *partners*: a plain pipe on one turns on the other's wire
for a flag. Then a plain pipe and a flagged one clash at once, and two alike leave one profile,
which saves a third of them. That profile must have one sign. So a flagged pipe that runs along a
line, inside, has a further -1 at both its cells, of which one cancels the cap's.
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from tilework.arrays import I32, I64, Cell, Mask
from tilework.cover import Cover, Weight
from tilework.cover.conditions import stacked
from tilework.errors import LimitError
from tilework.geometry.lattice import Lattice
from tilework.geometry.lowering import Lowering, cell_numbers
from tilework.geometry.rules.edges import Sides
from tilework.geometry.rules.pipes import Loop, Pipes, route
from tilework.geometry.shapes import Shape
from tilework.runtime.limits import need_memory, tick

# A cell's wires. Then each side has three: for a pipe, a flagged one and a plain one.
_END, _UNMET, _UNMET_ON, _INSIDE, _INSIDE_ON, _SIDES = range(6)
_OFF, _ON, _EITHER = -1, -2, -3  # what a wire must be that leads nowhere, in place of its item
_MOST_SETTINGS = 20_000


class _Setting(NamedTuple):
    """Of a piece's wires, so far."""

    is_flagged: bool
    sign: int = 1
    is_unmet: bool = True  # whether no cell so far has a pipe
    is_inside: bool = False  # of an odd number of flagged loops
    rows: tuple[list[bool], ...] = ()  # [cell, wire]


def _turn(address: Sequence[Any], axis: int) -> tuple[Any, ...]:
    """A cell's line, and its place in that line."""
    return address[axis], address[1 - axis] - sum(address[2:])


def _near(lattice: Lattice, cell: Cell, axis: int) -> list[tuple[int, ...]]:
    """[side] the turn of the cell beyond it, less this cell's own."""
    line, place = _turn(lattice.address(cell), axis)
    turns = (_turn(lattice.address(other), axis) for other in lattice.around(cell))
    return [(its_line - line, its_place - place) for its_line, its_place in turns]


def _partners(near: list[tuple[int, ...]]) -> list[int]:
    """[side] its partner, or -1."""
    pair = sorted((n for n, turn in enumerate(near) if turn < (0, 0)), key=near.__getitem__)[-2:]
    return [sum(pair) - side if side in pair and pair[1:] else -1 for side in range(len(near))]


def _settings(lattice: Lattice, shape: Shape, axis: int) -> tuple[Mask, I64]:
    """[setting, cell, wire] whether it is on; and the sign of each setting."""
    bends = dict(route(lattice, shape))
    turns = [_turn(lattice.address(cell), axis) for cell in shape]
    order = sorted(range(len(shape)), key=turns.__getitem__)
    may_flag = any(len(sides) == 2 for sides in bends.values())
    for cell, (one, *other) in bends.items() if len(bends) == 1 else ():
        may_flag &= other != [_partners(_near(lattice, shape[cell], axis))[one]]  # one move is both
    settings = [_Setting(is_flagged) for is_flagged in (False, True)[: 1 + may_flag]]
    for previous, cell in itertools.pairwise([order[0], *order]):
        near = _near(lattice, shape[cell], axis)
        is_next = shape[previous] in lattice.around(shape[cell])
        if not is_next or turns[previous][0] != turns[cell][0]:  # other cells may lie between
            settings = [
                setting._replace(is_unmet=is_unmet, is_inside=is_inside)
                for setting in settings
                for is_unmet, is_inside in ((False, False), (False, True), (True, False))
                if setting.is_unmet or not is_unmet
            ]
        settings = [after for one in settings for after in _through(one, bends.get(cell, ()), near)]
        if len(settings) > _MOST_SETTINGS:
            raise LimitError("in a loop or a path, a tile may span about 12 lines at most")
    values = np.array([setting.rows for setting in settings])[:, np.argsort(order)]
    return values, np.array([setting.sign for setting in settings])


def _through(
    before: _Setting, sides: tuple[int, ...], near: list[tuple[int, ...]]
) -> Iterator[_Setting]:
    """The setting after one more cell, unless that would flag the wanted loop."""
    is_flagged, sign, is_unmet, is_inside, rows = before
    if is_flagged and sides:
        if is_unmet:
            return
        later = [near[side] > (0, 0) for side in sides]
        sign *= -1 if sum(later) == (0 if is_inside else 2) else 1
        is_inside ^= sum(near[side][0] > 0 for side in sides) == 1
        for side, is_later in zip(sides, later, strict=True):
            if not near[side][0] and (is_inside if is_later else before.is_inside):
                sign = -sign
    is_unmet = is_unmet and not sides
    row = [len(sides) == 1, before.is_unmet, is_unmet, before.is_inside, is_inside]
    for side, partner in enumerate(_partners(near)):
        is_on = side in sides
        row += [is_on, is_on if is_flagged else partner in sides, is_on and not is_flagged]
    yield _Setting(is_flagged, sign, is_unmet, is_inside, (*rows, row))


class _Wires:
    """`items` has one for each [cell, wire], and `is_earlier` says which end the cell is."""

    def __init__(self, lowering: Lowering, rule: Pipes, axis: int, is_endless: bool) -> None:
        table, board = Sides.of(lowering), lowering.board
        lines, places = _turn(list(lowering.addresses), axis)
        order = np.lexsort((places, lines))
        turns, goes_on = order.argsort(), lines[order[:-1]] == lines[order[1:]]
        is_earlier = (table.beyond >= 0) & (turns[table.beyond] > turns[:, None])
        self._senders, self._is_endless = np.where(is_earlier, -1, table.beyond), is_endless
        self.count, self.homes = lowering.cover.item_count, list[I32]()
        self.items = np.full((len(lines), _SIDES + 3 * table.beyond.shape[1]), _EITHER, np.int32)
        self.items[:, :_SIDES] = self.items[:, _SIDES::3] = _OFF
        self.is_earlier = np.zeros(self.items.shape, bool)
        self._join(order[:-1][goes_on], _INSIDE_ON, order[1:][goes_on], _INSIDE)
        ends = rule.ends(board)
        if isinstance(rule, Loop):
            self.items[order[:1], _UNMET] = _ON
            shapes = lowering.tiles.shapes
            if board.optional or any(len(route(board.lattice, s)) < len(s) for s in shapes):
                self._join(order[:-1], _UNMET_ON, order[1:], _UNMET)
        elif is_endless and not rule.chosen:
            # The path may end with any line. Only going on leaves the next line's item covered.
            passes = ~goes_on & (order[:-1] > 0)
            self.items[order[:-1][passes], _END] = self._add(order[:-1][passes], order[1:][passes])
            self.items[0, _END] = _ON
        elif len(set(filter(board.has_cell, ends))) == 2:
            self.items[cell_numbers(board)[tuple(np.transpose(ends))], _END] = _ON
        else:
            self.items[:, _END] = self.items[:, _UNMET_ON] = _ON  # which no piece has at once
        # In this order, the wires that a few cells touch are neighbours in a profile.
        for step, wire in ((0, _SIDES), (0, _SIDES + 1), (1, _SIDES + 1), (1, _SIDES)):
            cells, sides = np.nonzero(is_earlier & (lines[table.beyond] == lines[:, None] + step))
            back = wire + 3 * table.opposite[cells, sides]
            self._join(cells, wire + 3 * sides, table.beyond[cells, sides], back)
        lattice, (cells, sides) = board.lattice, np.nonzero(is_earlier)
        partners = np.array([_partners(_near(lattice, (0, n), axis)) for n in range(lattice.sites)])
        later = table.beyond[cells, sides]
        sites = lattice.site(board.on_lattice(tuple(lowering.cells[later].T)))
        partner = partners[sites, table.opposite[cells, sides]]
        flags = np.where(partner < 0, _EITHER, self.items[later, _SIDES + 1 + 3 * partner])
        self.items[cells, _SIDES + 2 + 3 * sides], self.is_earlier[:, _SIDES + 2 :: 3] = flags, True

    def _add(self, earlier: I64, later: I64) -> I64:
        """Items that come after every cell that may take them; or in a strip, after the later.

        One that is on then sticks out of the earlier line, so that the strip cannot end there.
        """
        homes = [later] if self._is_endless else [later, earlier, self._senders[later]]
        self.homes.append(np.column_stack(homes))
        self.count += len(later)
        return np.arange(self.count - len(later), self.count)

    def _join(self, earlier: I64, wire: Any, later: I64, its_wire: Any) -> None:
        self.items[earlier, wire] = self.items[later, its_wire] = self._add(earlier, later)
        self.is_earlier[earlier, wire] = True

    def taken(self, cells: I32, values: Mask) -> tuple[I64, I64, I32]:
        """Each piece on these cells and each setting that fits it, with the items that it takes."""
        items, is_earlier = self.items[cells][:, None], self.is_earlier[cells][:, None]
        need_memory(20 * len(cells) * values.size, "the pipes")
        fits = (items != np.where(values, _OFF, _ON)).all(axis=(2, 3))
        taken = np.where((values == is_earlier) & (items >= 0), items, -1)
        taken = np.sort(taken.reshape(*fits.shape, values[0].size))
        fits &= ((np.diff(taken) > 0) | (taken[..., 1:] < 0)).all(axis=2)
        return *fits.nonzero(), taken[fits]


def cancelling(lowering: Lowering, rule: Pipes, axis: int, is_endless: bool) -> Lowering:
    """The same cells and pieces under that cover, whose lines advance along `axis`."""
    cover, lattice, pieces = lowering.cover, lowering.tiles.lattice, len(lowering.pieces)
    wires = _Wires(lowering, rule, axis, is_endless)
    slack = np.arange(pieces, len(cover.moves))
    is_gap = cover.moves[slack, 0] < len(lowering.cells)
    kinds = [(s, np.flatnonzero(lowering.shapes == n)) for n, s in enumerate(lowering.tiles.shapes)]
    origins, signs = [slack[~is_gap]], [np.ones((~is_gap).sum(), np.int64)]
    blocks = [cover.moves[origins[0]]]
    for shape, moves in (*kinds, (((0, 0),), slack[is_gap])):
        tick()
        if len(moves):
            values, its_signs = _settings(lattice, shape, axis)
            rows, settings, taken = wires.taken(cover.moves[moves, : len(shape)], values)
            origins.append(moves[rows])
            signs.append(its_signs[settings])
            blocks.append(np.hstack([cover.moves[moves[rows]], taken]))
    items = -np.sort(-stacked(blocks))
    items = items[:, : (items >= 0).sum(axis=1).max(initial=1)]
    wired = replace(cover, item_count=wires.count, moves=items, has_conditions=True)
    homes = stacked([*([] if lowering.homes is None else [lowering.homes]), *wires.homes])
    signed = _signed(wired, np.concatenate(origins), np.concatenate(signs))
    return replace(lowering, cover=signed, homes=homes)


def _signed(cover: Cover, origins: I64, signs: I64) -> Cover:
    """Its moves take the copies and the weights of their origins, times these signs."""
    plain = np.full(len(origins), -1) if cover.weight_of is None else cover.weight_of[origins]
    negated = [Weight(-factor, power) for factor, power in (Weight(), *cover.weights)]
    weight_of = np.where(signs > 0, plain, len(cover.weights) + 1 + plain).astype(np.int32)
    weights = (*cover.weights, *negated)
    uses = cover.uses[origins]
    return replace(cover, uses=uses, weights=weights, weight_of=weight_of, origins=origins)
