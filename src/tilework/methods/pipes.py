"""Ways to build and list loops and paths, mostly by a SAT solver."""

import itertools
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from tilework.arrays import I64
from tilework.engines import reference, sat
from tilework.engines.obstruction import Obstruction
from tilework.engines.reference.plain_backtrace import PlainBacktrace
from tilework.geometry.given import Laid, moves_of
from tilework.geometry.lattice import HEXAGONS
from tilework.geometry.problem import Problem
from tilework.geometry.rules.pipes import pipe_sides
from tilework.geometry.shapes import connected
from tilework.geometry.tiling import Tiling, from_moves
from tilework.methods import candidate, listings, samples
from tilework.methods.candidate import Ask
from tilework.methods.conditions import wrong_area
from tilework.methods.joints import Joints, followed
from tilework.methods.tilings import EXHAUSTED


class _Solver(sat.Asker):
    """It asks for pipes that meet, and then forbids each stray loop as it appears."""

    def __init__(self, problem: Problem, generator: random.Random | None = None) -> None:
        super().__init__(problem.cover, generator)
        self._pipes = pipes = Joints(problem)
        self._piped = np.flatnonzero(pipes.joints[:, 0])
        self._touched = np.hstack([problem.lowering.pieces[self._piped], pipes.beyond[self._piped]])
        at_joint: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        for move in self._piped.tolist():
            for joint, cell in zip(pipes.joints[move], pipes.cells[move], strict=True):
                at_joint[joint][cell].append(move)
        for end in pipes.ends:
            self.require(itertools.chain(*at_joint.pop(end, {}).values()))
        for one, *other in (list(sides.values()) for sides in at_joint.values()):
            for ours, theirs in itertools.permutations((one, other[0] if other else [])):
                for move in ours:
                    self.require(theirs, [move])
        self.require(self._piped.tolist())
        self._pieces = problem.lowering.pieces

    def solution(self, using: Iterable[int] = (), avoiding: Iterable[int] = ()) -> list[int] | None:
        using, avoiding = list(using), list(avoiding)
        while (moves := super().solution(using, avoiding)) is not None:
            if len(strands := self._strands(moves)) == 1:
                return moves
            for strand, other in itertools.pairwise([*strands, strands[0]]):
                self._join(strand, other)
        return None

    def _strands(self, moves: list[int]) -> list[list[int]]:
        joints, meeting = self._pipes.joints.tolist(), defaultdict(list)
        piped = [(move,) for move in moves if joints[move][0]]
        for (move,), port in itertools.product(piped, (0, 1)):
            meeting[joints[move][port]].append((move,))
        parts = connected(piped, lambda one: [m for at in joints[one[0]] for m in meeting[at]])
        return [[move for (move,) in part] for part in parts]

    def _join(self, strand: list[int], other: list[int]) -> None:
        """Some pipe must leave this strand's cells, if there are pipes both in and beyond them."""
        cells = self._pieces[strand]
        is_within = np.isin(self._touched, cells[cells >= 0])
        crosses = is_within.any(axis=1) & (~is_within & (self._touched >= 0)).any(axis=1)
        firsts = (self._pieces[part[0], 0] for part in (strand, other))
        both = [self.any_of(self._piped[self._touched[:, 0] == cell].tolist()) for cell in firsts]
        self.require(self._piped[crosses].tolist(), both)

    def start_near(self, other: "_Solver") -> None:
        """Lay the other's pipes, stray loops and all. A solver leans to its last answer."""
        super().solution(sat.Asker.solution(other) or ())

    def solutions(self) -> Iterator[list[int]]:
        while (moves := self.solution()) is not None:
            yield moves
            self.require((), moves)


def by_proof(ask: Ask) -> Obstruction | None:
    """Pipes that pass through every cell of a chessboard take its colours in turn."""
    problem, board, shapes = ask.problem, ask.problem.board, ask.problem.tiles.shapes
    assert problem.pipes
    fills = not board.optional and all(len(shape) == 1 and pipe_sides(shape) for shape in shapes)
    if fills and board.lattice != HEXAGONS:
        odd = int((np.argwhere(board.mask).sum(axis=1) % 2).sum())
        wanted = sum(1 if sum(end) % 2 else -1 for end in problem.pipes.ends(board)) // 2
        if 2 * odd - board.area != wanted:
            reason = f"colour the board like a chessboard: the {problem.pipes.kind} takes the "
            reason += f"colours in turn, but has {board.area - odd} and {odd} cells to pass"
            return Obstruction("marks", reason)
    return wrong_area(problem)


def _solutions(problem: Problem, generator: random.Random | None = None) -> Iterator[list[int]]:
    if not by_proof(Ask(problem)):
        solver = _Solver(problem)
        if generator:
            solver.start_near(_Solver(problem, generator))
        yield from solver.solutions()


def one_by_sat(ask: Ask) -> Tiling | Obstruction:
    moves = next(_solutions(ask.problem), None)
    return EXHAUSTED if moves is None else from_moves(ask.problem.lowering, moves)


def one_by_sweep(ask: Ask) -> Tiling | Obstruction:
    drawn = samples.by_sweep(Ask(replace(ask.problem, weights=None), generators=[random.Random(0)]))
    return drawn[0] if drawn else EXHAUSTED


def any_by_sat(ask: Ask) -> list[Tiling]:
    """One that only looks random, for each generator."""
    chosen = (itertools.islice(_solutions(ask.problem, one), 1) for one in ask.generators)
    return [from_moves(ask.problem.lowering, moves) for moves in itertools.chain(*chosen)]


def few_by_sat(ask: Ask) -> list[list[int]]:
    return list(itertools.islice(_solutions(ask.problem), ask.most))


def avoiding_by_sat(ask: Ask) -> listings.Avoiding:
    return listings.avoiding_by_sat(ask, _Solver(ask.problem))


def all_by_sat(ask: Ask) -> Iterator[I64]:
    return listings.singly(ask, _solutions(ask.problem))


def all_by_reference(ask: Ask) -> Iterator[I64]:
    schedule = followed(ask.problem)
    backtrace = PlainBacktrace(reference.Walker(schedule, 10 * candidate.PLAIN_BUDGET))
    solutions = (schedule.sources[moves].tolist() for moves in backtrace.solutions())
    return listings.singly(ask, solutions)


def keeping_most(problem: Problem, pieces: tuple[Laid, ...]) -> Tiling:
    """A tiling with as many of these pieces as any has. There must be some tiling."""
    solver, wanted = _Solver(problem), np.flatnonzero(moves_of(problem.lowering, pieces)).tolist()
    best = solver.solution() or []
    while better := solver.solution([solver.at_least(len({*wanted} & {*best}) + 1, wanted)]):
        best = better
    return from_moves(problem.lowering, best)
