"""The broken-profile DP as it is taught: each cell, its profiles, their counts and moves."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from tilework.arithmetic.digits import decimal
from tilework.arrays import Cell
from tilework.engines.reference import Profile, Walker
from tilework.engines.reference.plain_backtrace import PlainBacktrace
from tilework.errors import LimitError, OverBudget
from tilework.geometry.lattice import SQUARES
from tilework.geometry.marks import marked_picture, sides_of
from tilework.geometry.orders import lengthwise, positions, schedules
from tilework.geometry.problem import Problem
from tilework.geometry.shapes import show_cell
from tilework.geometry.tiling import cells_at
from tilework.geometry.traits import LOWERED, RULES, Trait
from tilework.render import colours, scenes
from tilework.render.patches import Paints
from tilework.render.picture_files import Figure, require_letters
from tilework.render.sheets import Sheet, arrange, in_rows, note_width

MAX_CELLS, MAX_PROFILES = 200, 5000
_TRACED = LOWERED - RULES - {Trait.FRACTIONS, Trait.FUNCTION} | {Trait.EDGES}
_Move = tuple[int, str, tuple[Cell, ...]]
_Mark = tuple[Cell, int, Cell, str]  # its cell and side, the cell that it faces, and its name
_OPEN, _DONE, _AHEAD, _NEXT = range(4)
_MARKS = np.array([*".#Xo", " "])
_PALETTE = [colours.PAPER, colours.GROUND, colours.DISTINCT[2], colours.DISTINCT[3]]


@dataclass(frozen=True)
class TracedProfile:
    covered: tuple[Cell, ...]  # the cells beyond the front that are covered already
    used: str  # the limited tiles used so far, and the marks that wait to be met
    count: int
    moves: tuple[tuple[int, str], ...]  # each with the index of its profile in the step before
    pieces: tuple[tuple[Cell, ...], ...]  # for each move, the cells of the piece that it lays
    marks: tuple[_Mark, ...]  # that wait to be met
    mask: int  # `covered` as in dp[i][mask]: bit k is for the next cell of line k
    bits: str  # the same in binary


@dataclass(frozen=True)
class TracedStep:
    cell: Cell | None  # that was visited; None at the start
    profiles: tuple[TracedProfile, ...]


class Trace(Figure):
    """`steps` has the profiles at the start, and after each cell. `count` is the answer."""

    def __init__(self, problem: Problem) -> None:
        problem.require(_TRACED, "a trace")
        most = f"{MAX_CELLS} cells and {MAX_PROFILES:,} profiles"
        too_large = LimitError(f"a trace shows up to {most}", "try a smaller board")
        if problem.board.area > MAX_CELLS:
            raise too_large
        self._problem, order = problem, lengthwise(problem)
        schedule = next(schedules(problem, whole=True, only=order))
        try:
            plain = PlainBacktrace(Walker(schedule, 200 * MAX_PROFILES))
        except OverBudget:
            raise too_large from None
        along, across = positions(problem.lowering, order)
        bits, cells = (along * plain.walker.breadth + across).tolist(), problem.lowering.cells
        self._cells = dict(sorted(zip(bits, map(tuple, cells.tolist()), strict=False)))
        self._lines = sorted({bit % plain.walker.breadth for bit in self._cells})
        self._breadth = plain.walker.breadth
        # The items for marks that follow a cell belong to its step.
        ends = [
            n for n, visit in enumerate(plain.visits) if visit[1].bit_length() - 1 in self._cells
        ]
        ends.append(len(plain.visits))
        every = [*(visit[0] for visit in plain.visits), plain.last]
        if sum(len(every[end]) for end in ends) > MAX_PROFILES:
            raise too_large
        self.count = sum(plain.totals.values())
        laid: dict[Profile, list[int]] = {profile: [] for profile in every[0]}  # one way to each
        self.steps = [TracedStep(None, tuple(self._profile(0, p, [], 1, []) for p in laid))]
        for index, cell in enumerate(self._cells.values(), 1):
            ways, numbers = every[ends[index]], {profile: n for n, profile in enumerate(laid)}
            moves: dict[Profile, list[_Move]] = {profile: [] for profile in ways}
            before, laid = laid, {profile: [] for profile in ways}
            for source, move, factor, after in _edges(plain, ends[index - 1], ends[index]):
                chosen = [int(schedule.sources[move])] if move >= 0 else []
                words = self._move_text(chosen[0], factor) if chosen else "covered already"
                moves[after].append((numbers[source], words, self._cells_of(chosen)))
                laid[after] = before[source] + chosen
            profiles = (self._profile(index, p, laid[p], ways[p], moves[p]) for p in ways)
            self.steps.append(TracedStep(cell, tuple(profiles)))

    def _cells_of(self, moves: list[int]) -> tuple[Cell, ...]:
        lowering = self._problem.lowering
        items = lowering.pieces[[move for move in moves if move < len(lowering.pieces)]]
        return tuple(map(tuple, lowering.cells[items[items >= 0]].tolist()))

    def _move_text(self, move: int, factor: int) -> str:
        shapes, tiles = self._problem.lowering.shapes, self._problem.tiles
        if move >= len(shapes):
            return "left empty"
        name, shape = tiles.tiles[tiles.owners[shapes[move]]].name, tiles.shapes[shapes[move]]
        return f"{name} as {marked_picture(tiles.lattice, shape)}" + (
            f", times {decimal(factor)}" if factor != 1 else ""
        )

    def _profile(
        self, index: int, profile: Profile, laid: list[int], count: int, moves: list[_Move]
    ) -> TracedProfile:
        covered = tuple(cell for bit, cell in self._cells.items() if profile[0] >> bit & 1)
        used = [
            f"{n} {name}" for name, n in zip(self._problem.digit_names(), profile[1], strict=True)
        ]
        marks = tuple(sorted(self._waiting(laid, {*list(self._cells.values())[:index]})))
        used += [
            f"{mark} from {show_cell(cell)} to {show_cell(near)}" for cell, _, near, mark in marks
        ]
        return TracedProfile(
            covered,
            ", ".join(used),
            count,
            tuple(move[:2] for move in moves),
            tuple(move[2] for move in moves),
            marks,
            mask := self._mask(index, profile),
            f"{mask:0{len(self._lines)}b}",
        )

    def _mask(self, index: int, profile: Profile) -> int:
        """A bit for the next cell of each line, then one for the cell after that, and so on."""
        front, mask = list(self._cells)[index - 1] if index else -1, 0
        for bit in (bit for bit in self._cells if profile[0] >> bit & 1):
            rounds, line = (bit - front - 1) // self._breadth, bit % self._breadth
            mask |= 1 << rounds * len(self._lines) + self._lines.index(line)
        return mask

    def _waiting(self, moves: list[int], behind: set[Cell]) -> Iterator[_Mark]:
        """The marks of these pieces that are on a cell beyond the front, or face one."""
        board, lowering = self._problem.board, self._problem.lowering
        for move in (move for move in moves if move < len(lowering.shapes)):
            shape = lowering.tiles.shapes[lowering.shapes[move]]
            for number, own_side, mark in sides_of(shape):
                cell = tuple(lowering.cells[lowering.pieces[move, number]].tolist())
                side = board.surface.side_as_laid(own_side, shape[number], cell)
                step = board.lattice.neighbours[board.lattice.site(shape[number])][side]
                (near,) = cells_at(board, (step,), cell)
                if board.has_cell(near) and not {cell, near} <= behind:
                    yield cell, side, near, mark

    def _states(self, index: int, profile: TracedProfile | None) -> np.ndarray:
        """Shaped like the board. With no profile, it shows the front and the cell just visited."""
        states, cells = np.where(self._problem.board.mask, _OPEN, -1), list(self._cells.values())
        ahead = [(_AHEAD, profile.covered)] if profile else [(_NEXT, cells[:index][-1:])]
        for state, group in ((_DONE, cells[:index]), *ahead):
            for cell in group:
                states[cell] = state
        return states

    def __str__(self) -> str:
        problem = self._problem
        blocks = [
            f"The profile DP for {problem.board.description} by {problem.pieces_text}.\n"
            "In the pictures # is behind the front, o is the cell just visited, "
            "and X is covered beyond the front.\nUnder each profile is its bitmask, whose last "
            f"digit is for the first {_line_name(problem)}."
        ]
        for index, step in enumerate(self.steps):
            columns = [["", *self._rows(index, None), ""]]
            columns += [
                [f"[{n}]", *self._rows(index, profile), profile.bits, f"= {decimal(profile.count)}"]
                + [
                    f"{show_cell(cell)}>{show_cell(near)} {name}"
                    for cell, _, near, name in profile.marks
                ]
                for n, profile in enumerate(step.profiles, 1)
            ]
            lines = [_heading(step)]
            width = max(len(row) for column in columns for row in column) + 3
            for at in range(0, len(columns), across := max(96 // width, 1)):
                lines += [
                    "  " + "".join(part.ljust(width) for part in row).rstrip()
                    for row in itertools.zip_longest(*columns[at : at + across], fillvalue="")
                ]
            for n, profile in enumerate(step.profiles if index else (), 1):
                used = f" (used: {profile.used})" if profile.used else ""
                sources = "; ".join(f"[{before + 1}], {words}" for before, words in profile.moves)
                lines.append(f"  [{n}]{used} from {sources}")
            blocks.append("\n".join(lines))
        return "\n\n".join([*blocks, f"count: {decimal(self.count)}"])

    def __repr__(self) -> str:
        return f"<Trace of {self._problem.board.description}>"

    def _rows(self, index: int, profile: TracedProfile | None) -> list[str]:
        return [
            "".join(row) for row in _MARKS[scenes.side_by_side(self._states(index, profile), -1)]
        ]

    def _picture(self, index: int, profile: TracedProfile | None) -> Sheet:
        board, paints = self._problem.board, Paints(self._problem.tiles.tiles)
        scene = scenes.of_cells(board, self._states(index, profile), _PALETTE)
        marks = profile.marks if profile else ()
        patches = [paints.on_side(cell, side, name) for cell, side, _, name in marks]
        return arrange([replace(scene, patches=patches)])

    def _sheet(self) -> Sheet:
        """The steps in columns, so many that the whole is about as wide as a screen."""
        last, (rows, cols) = len(self.steps) - 1, self._band(range(len(self.steps))).size
        each = max(math.ceil(last / math.ceil(math.sqrt(1.5 * rows / cols))), 1)
        starts = range(0, max(last, 1), each)
        bands = [self._band(range(first, min(first + each, last) + 1)) for first in starts]
        for band in bands[:-1]:
            band.lines.append([(0, cols + 1), (band.size[0], cols + 1)])
        return in_rows(bands, across=len(bands))

    def _encoded(self, kind: str) -> bytes:
        if kind != "pdf":
            return super()._encoded(kind)
        from tilework.render import pdf

        pages = [
            pdf.Page(self._band(range(max(n - 1, 0), n + 1)), _heading(step).capitalize())
            for n, step in enumerate(self.steps)
        ]
        require_letters((word for page in pages for word in page.sheet.words), kind)
        return pdf.draw(pages, pdf.SLIDE)

    def _band(self, indices: range) -> Sheet:
        """A row for each step: the front, and then the profiles, with arrows from the row above."""
        sheet, (rows, cols) = Sheet(), self._picture(0, None).size
        notes = [_notes(profile) for index in indices for profile in self.steps[index].profiles]
        across = int(max([cols, *map(note_width, itertools.chain(*notes))])) + 2
        for top, index in zip(itertools.count(0, rows + 4), indices):
            sheet.add(self._picture(index, None), top, 0)
            sheet.notes.append(((top + rows + 0.5, cols / 2), f"i = {index}"))
            for n, profile in enumerate(self.steps[index].profiles, 1):
                sheet.add(self._picture(index, profile), top, n * across + 1)
                middle = 1 + cols / 2
                for line, note in enumerate(_notes(profile)):
                    sheet.notes.append(((top + rows + 0.5 + 0.7 * line, n * across + middle), note))
                for before in {origin + 1 for origin, _ in profile.moves if top}:
                    sheet.arrow(
                        (top - 2.3, before * across + middle), (top - 0.15, n * across + middle)
                    )
        return sheet


def _line_name(problem: Problem) -> str:
    is_plain = problem.tiles.lattice == SQUARES
    return ("column", "row")[lengthwise(problem).axes[0]] if is_plain else "cell of a slice"


def _heading(step: TracedStep) -> str:
    return f"after cell {show_cell(step.cell)}" if step.cell else "at the start"


def _notes(profile: TracedProfile) -> tuple[str, str]:
    used = f" ({profile.used})" if profile.used else ""
    return f"mask {profile.bits}", f"= {decimal(profile.count)}{used}"


def _edges(plain: PlainBacktrace, first: int, end: int) -> list[tuple[Profile, int, Any, Profile]]:
    """Those of one visit, each taken on through the next few, which leave no choice."""
    edges = list(plain.edges(first))
    for index in range(first + 1, end):
        onward = {before: after for before, _, _, after in plain.edges(index)}
        edges = [(*edge[:3], onward[edge[3]]) for edge in edges if edge[3] in onward]
    return edges


def steps_as_data(trace: Trace) -> list[dict[str, Any]]:
    """For JSON, with the counts as text."""
    return [
        {
            "cell": step.cell,
            "profiles": [asdict(p) | {"count": decimal(p.count)} for p in step.profiles],
        }
        for step in trace.steps
    ]
