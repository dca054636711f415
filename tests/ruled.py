"""Random mixtures of rules, gaps, weights and costs, answered from their definitions."""

import cmath
import itertools
import math
import random
from fractions import Fraction
from typing import NamedTuple

import numpy as np
import slanted
from helpers import problem_of
from problems import random_problem, turned

import tilework as tw


class Piece(NamedTuple):
    tile: int
    cells: tuple
    lines: tuple  # for each direction, the lines of cells that it lies in, before any wrapping


class World(NamedTuple):
    board: tw.Board
    tiles: list
    pieces: list
    corners: list  # the cells round each
    sides: list  # the two cells at each
    lines: list  # for each direction: the inner lines, and after how many they come round


def boxlike(seed, area):
    board, tiles = random_problem(seed, area)
    cells, size = set(map(tuple, np.argwhere(board.mask).tolist())), len(board.shape)

    def on_board(points):
        points = np.array(points)
        joined = np.where(board.wrap, points % board.shape, points).tolist()
        return [cell for cell in map(tuple, joined) if cell in cells]

    pieces = [
        Piece(
            index, tuple(sorted(covered)), tuple(map(set, np.add(list(shape), offset).T.tolist()))
        )
        for index, tile in enumerate(tiles)
        for shape in turned(tile, size)
        for offset in np.ndindex(*board.shape)
        if len(covered := set(on_board(np.add(list(shape), offset)))) == len(shape)
    ]
    block = np.array(list(itertools.product((0, -1), repeat=size)))
    corners = [on_board(block + at) for at in np.ndindex(*np.add(board.shape, 1))]
    sides = [
        on_board([cell, np.add(cell, step)]) for cell in cells for step in np.eye(size, dtype=int)
    ]
    periods = [side if wraps else 0 for side, wraps in zip(board.shape, board.wrap, strict=True)]
    lines = [inner([cell[axis] for cell in cells], periods[axis]) for axis in range(size)]
    return World(board, tiles, pieces, corners, sides, lines)


def inner(used, period):
    return set(
        range(period)
        if period and used
        else range(min(used, default=0) + 1, max(used, default=0) + 1)
    ), period


def askew(seed, area):
    case = slanted.random_case(seed, area)
    find, cells = case.finder(), slanted.centres(case.picture)
    turn = [cmath.exp(1j * math.pi * sixths / 3) for sixths in range(6)]
    origin = next(
        (
            z - 1j * slanted.HEIGHT * {"A": 2 / 3, "V": 1 / 3, "X": 0}[m] + (m == "V") / 2
            for z, m in cells.values()
        ),
        0,
    )

    def line(point, direction):
        across = ((point - origin) / turn[(0, 1, 2)[direction]]).imag / slanted.HEIGHT
        return math.floor(across + 0.01)

    pieces = [
        Piece(
            index,
            tuple(sorted(map(find, points))),
            tuple({line(z, d) for z in points} for d in range(3)),
        )
        for index, points in case.placements()
    ]
    corners, sides, radius = [], [], 3**-0.5
    for centre, mark in cells.values():
        up = -1j if mark == "A" else 1j
        steps = turn if mark == "X" else [-up * radius * t for t in turn[::2]]
        sides += [[find(centre), find(centre + step)] for step in steps if find(centre + step)]
        for corner in (centre + up * radius * t for t in turn[::2] if mark != "X"):
            corners.append([cell for t in turn if (cell := find(corner + 1j * radius * t))])
    rows, cols = (
        n if case.wrap in (own, "both") else 0
        for n, own in zip(case.size or (0, 0), ("rows", "cols"), strict=True)
    )
    periods = rows, cols, math.gcd(rows, cols)
    lines = [inner([line(z, d) for z, _ in cells.values()], periods[d]) for d in range(3)]
    return World(case.board(), case.tile_list(), pieces, corners, sides, lines)


class Mixture:
    def __init__(self, seed, area=11):
        chance = random.Random(-seed - 1)
        self.world = world = (askew if seed % 3 == 0 else boxlike)(seed, area)
        self.tiles, names = world.tiles, [tile.name for tile in world.tiles]
        self.cells = list(map(tuple, np.argwhere(world.board.mask).tolist()))
        optional = [cell for cell in self.cells if chance.random() < (0, 0.3, 0.3)[seed // 3 % 3]]
        self.board = tw.board(world.board, optional=optional)
        choices = ["tatami", "tatami", *(f"apart:{name}" for name in names)]
        if all(max(own) - min(own) < len(own) for piece in world.pieces for own in piece.lines):
            choices += ["fault-free", "fault-free:rows", "fault-free:cols"]
        self.rules = chance.sample(choices, chance.choice((0, 1, 1, 1, 2)))
        self.weights = {
            name: chance.choice((2, 3, 1, Fraction(1, 2), Fraction(4, 3), 0, 2**40))
            for name in names
        }
        self.costs = {name: chance.randint(-3, 6) for name in names}
        self.by_place = seed % 4 == 0

    def valuing(self, values):
        if not self.by_place:
            return values
        return lambda placed: self.value(values, placed.tile.name, placed.cells)

    def value(self, values, name, cells):
        return values[name] + (sum(cells[0]) % 3 if self.by_place else 0)

    def weight(self, tiling):
        return math.prod(
            self.value(self.weights, f"t{piece.tile}", piece.cells) for piece in tiling
        )

    def cost(self, tiling):
        return sum(self.value(self.costs, f"t{piece.tile}", piece.cells) for piece in tiling)

    def tilings(self, gaps=False):
        """Those that keep to the copies; then those of them that keep to the rules."""
        optional = set(self.cells) if gaps else self.board.optional

        def extend(left, chosen):
            if not left:
                yield chosen
                return
            if min(left) in optional:
                yield from extend(left - {min(left)}, chosen)
            for piece in self.world.pieces:
                if piece.cells[0] == min(left) and left.issuperset(piece.cells):
                    yield from extend(left.difference(piece.cells), [*chosen, piece])

        def has_copies(tiling):
            used = [piece.tile for piece in tiling]
            return all(
                t.copies[0] <= used.count(n) <= (t.copies[1] or 99)
                for n, t in enumerate(self.tiles)
            )

        every = list(filter(has_copies, extend(set(self.cells), [])))
        return every, [own for own in every if all(self.keeps(own, rule) for rule in self.rules)]

    def keeps(self, tiling, rule):
        owners = {cell: n for n, piece in enumerate(tiling) for cell in piece.cells}
        kind, _, choice = rule.partition(":")
        if kind == "tatami":
            return all(
                len({owners.get(cell) for cell in own} - {None}) < 4 for own in self.world.corners
            )
        if kind == "apart":
            chosen = {n for n, piece in enumerate(tiling) if f"t{piece.tile}" == choice}
            return all(len(chosen & set(map(owners.get, side))) < 2 for side in self.world.sides)
        axes = ("layers", "rows", "cols")[-len(self.board.shape) :]
        for direction in [axes.index(choice)] if choice else range(len(self.world.lines)):
            lines, period = self.world.lines[direction]
            cut = {
                n
                for piece in tiling
                for n in piece.lines[direction]
                if n > min(piece.lines[direction])
            }
            if lines - {n % period if period else n for n in cut}:
                return False
        return True


def as_cells(tiling):
    if isinstance(tiling, tw.Tiling):
        return sorted((placed.tile.name, placed.cells) for placed in tiling.placements)
    return sorted((f"t{piece.tile}", piece.cells) for piece in tiling)


def mixture(seed, area=11):
    mix = Mixture(seed, area)
    try:
        problem_of(mix.board, mix.tiles, rules=mix.rules)
    except tw.InputError as error:  # a tile with a line of gaps, which fits nowhere
        assert "whole line of gaps" in str(error)
        mix.rules = [rule for rule in mix.rules if "fault" not in rule]
    return mix
