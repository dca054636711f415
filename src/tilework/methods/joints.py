"""Where the pipes of a problem meet, and the schedule by which the reference follows them."""

import itertools
from dataclasses import replace

import numpy as np

from tilework.cover.schedule import Schedule, schedule_of
from tilework.engines.reference.strands import Strands
from tilework.geometry.lowering import cell_numbers
from tilework.geometry.orders import lengthwise, positions
from tilework.geometry.problem import Problem
from tilework.geometry.rules.edges import Sides
from tilework.geometry.rules.pipes import pipe_sides

_JOINTS = 7  # for each cell: one on each side, and the last for the end of a path


class Joints:
    """[move, 2] each pipe's `joints`, or 0; and the `cells` before and `beyond` them, or -1."""

    def __init__(self, problem: Problem) -> None:
        assert problem.pipes
        lowering, board = problem.lowering, problem.board
        self.order, table = positions(lowering, lengthwise(problem)), Sides.of(lowering)
        self.times = np.lexsort(self.order[::-1]).argsort()
        self.cells, sides = np.full((2, len(problem.cover.moves), 2), -1)
        for index, shape in enumerate(problem.tiles.shapes):
            moves = np.flatnonzero(lowering.shapes == index)
            for port, (cell, side) in enumerate(pipe_sides(shape) if len(moves) else ()):
                self.cells[moves, port:] = lowering.pieces[moves, cell, None]
                sides[moves, port] = side
        self.beyond = np.where(sides < 0, -1, table.beyond[self.cells, sides])
        here = self.times[self.cells] * _JOINTS + sides % _JOINTS
        there = self.times[self.beyond] * _JOINTS + table.opposite[self.cells, sides]
        self.joints = (np.maximum(here, there * (self.beyond >= 0)) + 1) * (self.cells >= 0)
        ends = {
            cell_numbers(board)[end] for end in problem.pipes.ends(board) if board.has_cell(end)
        }
        self.ends = [_JOINTS * (int(self.times[cell]) + 1) for cell in ends]
        if problem.pipes.kind == "path" and len(ends) < 2:
            self.ends = [-1, -2]  # which no pipe has


def followed(problem: Problem) -> Schedule:
    """A whole schedule for the reference. It shares nothing with `stray_loops.py`."""
    joints, cover = Joints(problem), problem.cover
    starts = np.append(joints.times, len(joints.times))[cover.moves].min(axis=1)
    uses = np.column_stack([joints.joints, _JOINTS * (starts + 1), cover.uses]).astype(np.int32)
    opened = tuple(sorted(itertools.permutations(joints.ends, 2)))
    strands = Strands(cover.counters.limits, cover.counters.tracked, opened)
    followed = replace(cover, uses=uses, counters=strands)
    return schedule_of(followed, joints.order, lengthwise(problem))
