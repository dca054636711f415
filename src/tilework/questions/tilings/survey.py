"""Which rectangles some tiles can cover, and which single cells a board may lack."""

import contextlib
import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from tilework.arrays import Cell
from tilework.errors import InputError, LimitError, OutOfTime
from tilework.formats.boards import BoardLike
from tilework.formats.notation.boards import is_table
from tilework.geometry.board import Board, box
from tilework.geometry.outlines import OPEN
from tilework.geometry.problem import Problem
from tilework.geometry.shapes import show_cell
from tilework.geometry.symmetry import image_of
from tilework.geometry.tiling import Tiling
from tilework.geometry.traits import SLANTED, SYMMETRIC, Trait
from tilework.methods.conditions import wrong_area
from tilework.methods.solving import solution
from tilework.numbers import Integer, read_integer
from tilework.questions.counts.count import Question
from tilework.questions.counts.sequence import sequence
from tilework.questions.posing.description import Description
from tilework.render import colours, scenes
from tilework.render.picture_files import Figure
from tilework.render.sheets import Sheet, arrange
from tilework.runtime.limits import tick
from tilework.runtime.rivals import within
from tilework.runtime.settings import current, using

USUAL_SIDE, MAX_SIDE, MAX_HOLES = 12, 200, 100_000
_FIRST_PATIENCE, _PATIENCE_GROWTH = 0.5, 4  # seconds for one try; and from round to round
_PRIME, _YES, _NO, _UNKNOWN = "PX.?"
_PALETTE = {_PRIME: colours.DISTINCT[1], _YES: colours.DISTINCT[2], _NO: colours.PAPER}
_PALETTE[_UNKNOWN] = colours.FAINT
Verdicts = dict[Cell, bool | None]


class Survey(Figure):
    """`tileable` and `unknown` list holes or sizes. Any other is proved to have no tiling."""

    def __init__(self, problem: Problem, verdicts: Verdicts) -> None:
        self._problem, self._verdicts = problem, verdicts
        self.tileable = sorted(key for key, verdict in verdicts.items() if verdict)
        self.unknown = sorted(key for key, verdict in verdicts.items() if verdict is None)

    def _signs(self) -> np.ndarray:
        signs = np.full(self._problem.board.shape, " ")
        for cell, verdict in self._verdicts.items():
            signs[cell] = _sign(verdict)
        return signs

    def _scene(self, signs: np.ndarray, board: Board) -> scenes.Scene:
        classes = np.vectorize("".join(_PALETTE).find, otypes=[np.int64])(signs)
        return scenes.of_cells(board, classes, list(_PALETTE.values()), signs)

    def _sheet(self) -> Sheet:
        return arrange([self._scene(self._signs(), self._problem.board)])

    def __str__(self) -> str:
        rows = ("".join(row).rstrip() for row in scenes.side_by_side(self._signs(), " "))
        cells = " ".join(map(show_cell, self.tileable)) or "none"
        key = "X may be the hole, . may not" + ", ? is not known" * bool(self.unknown)
        return "\n".join([*rows, key, f"tileable without: {cells}"])

    def __repr__(self) -> str:
        return f"<Survey: {len(self.tileable)} tileable, {len(self.unknown)} unknown>"


class RectangleSurvey(Survey):
    """A *prime* is tileable, and no straight cut makes two tileable rectangles of it."""

    def __init__(self, rectangles: "_Rectangles") -> None:
        super().__init__(rectangles.problem, rectangles.verdicts)
        self._rectangles = rectangles
        self.primes = [
            size for size in self.tileable if all(False in cut for cut in rectangles.cuts(size))
        ]
        self.smallest = min(self.tileable, key=lambda size: size[0] * size[1], default=None)

    def _signs(self) -> np.ndarray:
        sides, primes = range(1, self._rectangles.most + 1), set(self.primes)
        key = self._rectangles.key
        keys = ([key((rows, cols)) for cols in sides] for rows in sides)
        return np.array(
            [[_PRIME if k in primes else _sign(self._verdicts[k]) for k in row] for row in keys]
        )

    def _sheet(self) -> Sheet:
        signs, sheet = self._signs(), Sheet()
        scene = self._scene(signs, box(*signs.shape))
        sheet.add(arrange([replace(scene, caption="P prime, X tileable, ? not known")]), 1, 1)
        for side in range(1, len(signs) + 1):
            sheet.notes += [((0.5, side + 0.5), str(side)), ((side + 0.5, 0.4), str(side))]
        return sheet

    def __str__(self) -> str:
        signs = self._signs().tolist()
        rows = [["", *range(1, len(signs) + 1)], *([n, *row] for n, row in enumerate(signs, 1))]
        width = len(str(len(signs)))
        lines = [" ".join(str(entry).rjust(width) for entry in row) for row in rows]
        lines.append(
            "P is prime, X is tileable, . is not" + ", ? is not known" * bool(self.unknown)
        )
        lines.append(f"primes: {_sizes(self.primes)}")
        return "\n".join([*lines, f"smallest: {_sizes(filter(None, [self.smallest]))}"])


def _sign(verdict: bool | None) -> str:
    return _UNKNOWN if verdict is None else _YES if verdict else _NO


def _sizes(sizes: Iterable[Cell]) -> str:
    return ", ".join(f"{rows}x{cols}" for rows, cols in sizes) or "none"


def _patiences(verdicts: Verdicts) -> Iterator[float]:
    """Ever longer, so that one hard case does not keep the easy ones waiting."""
    for round_ in itertools.takewhile(lambda _: None in verdicts.values(), itertools.count()):
        yield _FIRST_PATIENCE * _PATIENCE_GROWTH**round_


def _solved(problem: Problem, patience: float, verdicts: Verdicts, name: str) -> bool | None:
    decided = sum(verdict is not None for verdict in verdicts.values())
    tick(f"trying {name}", decided / len(verdicts))
    with using(replace(current(), progress=None)):
        outcome = within(patience, lambda: solution(problem))
    return None if outcome is None else isinstance(outcome, Tiling)


class _Rectangles:
    def __init__(self, problem: Problem, most: int) -> None:
        self.problem, self.most, board = problem, most, problem.board
        self._can_join = problem.traits <= SLANTED | {Trait.TILE_COLOURS}
        is_bare = problem.traits <= SYMMETRIC and not problem.marked_lines(0)
        square = replace(problem, board=board.resized((2, 2)))
        motions = (g.motion for g in square.symmetries(shifts=False)) if is_bare else ()
        self._turns = any(motion.axes[:2] == (1, 0) for motion in motions)
        sizes = itertools.product(range(1, most + 1), repeat=2)
        self.verdicts: Verdicts = {size: None for size in sizes if self.key(size) == size}
        for size in self.verdicts:
            whole = board.unmarked().resized(size)
            has_room = all(map(whole.has_cell, problem.marked_lines(0)))
            if not has_room or wrong_area(self._of(size)):
                self.verdicts[size] = False

    def key(self, size: Cell) -> Cell:
        return tuple(sorted(size)) if self._turns else size

    def _of(self, size: Cell) -> Problem:
        return replace(self.problem, board=self.problem.board.resized(size))

    def cuts(self, size: Cell) -> Iterator[list[bool | None]]:
        """The verdicts on the two parts, for each straight cut."""
        rows, cols = size
        parts = [[(at, cols), (rows - at, cols)] for at in range(1, rows // 2 + 1)]
        parts += [[(rows, at), (rows, cols - at)] for at in range(1, cols // 2 + 1)]
        return ([self.verdicts[self.key(part)] for part in pair] for pair in parts)

    def _is_open(self, size: Cell) -> bool:
        if self.verdicts[size] is None and self._can_join and any(map(all, self.cuts(size))):
            self.verdicts[size] = True
        return self.verdicts[size] is None

    def decide(self) -> None:
        """Narrow strips first. One sweep settles all lengths of a width, as far as sweeps reach."""
        strips: dict[tuple[int, int], list[Cell]] = {}
        for size in self.verdicts:
            strips.setdefault((min(size), size.index(min(size))), []).append(size)
        for patience in _patiences(self.verdicts):
            may_sweep = True
            for (_, axis), sizes in sorted(strips.items()):
                if may_sweep and (left := list(filter(self._is_open, sizes))):
                    may_sweep = self._sweep(left, axis, 4 * patience)
                for size in filter(self._is_open, sizes):
                    self.verdicts[size] = _solved(
                        self._of(size), patience, self.verdicts, _sizes([size])
                    )

    def _sweep(self, sizes: Sequence[Cell], axis: int, patience: float) -> bool:
        strip = self._of((sizes[0][0], OPEN) if axis == 0 else (OPEN, sizes[0][1]))
        answers = sequence(Question(strip), [size[1 - axis] for size in sizes])

        def take_all() -> bool:
            for size, answer in zip(sizes, answers, strict=True):
                self.verdicts[size] = answer.total > 0
            return True

        return bool(within(patience, take_all))


def rectangles(problem: Problem, most: int) -> RectangleSurvey:
    """`problem` is on the family NxN. What is not known by the timeout stays unknown."""
    if most > MAX_SIDE:
        raise LimitError(f"a survey reaches sides of {MAX_SIDE} at most")
    rectangles = _Rectangles(problem, most)
    with contextlib.suppress(OutOfTime):
        rectangles.decide()
    return RectangleSurvey(rectangles)


def holes(problem: Problem) -> Survey:
    board = problem.board
    if board.area > MAX_HOLES:
        raise LimitError(f"a survey of holes takes boards of {MAX_HOLES:,} cells at most")
    verdicts: Verdicts = dict.fromkeys(map(tuple, np.argwhere(board.mask).tolist()))
    verdicts |= dict.fromkeys(problem.given_cells, False)
    group = problem.symmetries() if problem.traits <= SYMMETRIC else []
    with contextlib.suppress(OutOfTime):
        for patience in _patiences(verdicts):
            for cell in (cell for cell in verdicts if verdicts[cell] is None):
                holed = replace(problem, board=board.with_holes([cell]))
                verdict = _solved(holed, patience, verdicts, show_cell(cell))
                images = (image_of(symmetry, board, cell) for symmetry in group)
                verdicts.update(dict.fromkeys([cell, *images], verdict))
    return Survey(problem, verdicts)


def survey(
    described: Description, boards: BoardLike, to: Integer | None, each: str | None
) -> Survey:
    if each is not None:
        if each not in ("hole", "holes"):
            raise InputError(f"a survey can try each hole, and not each {each!r}")
        if to is not None:
            raise InputError("a survey of holes has just one board", "leave out {to}")
        return holes(described.finite(boards))
    if not is_table(boards):
        raise InputError("a survey of sizes takes the board MxN", "for one board, add {each} hole")
    most = read_integer(USUAL_SIDE if to is None else to, "the longest side", least=1)
    return rectangles(described.family("NxN", min(most, MAX_SIDE)), most)
