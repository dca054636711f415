"""The one description of a problem, which the command line, Python and the explorer all fill.

An option is a field here, and `Description.family` is where it takes effect.
"""

import functools
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple, TypedDict

from numpy.typing import ArrayLike

from tilework.errors import InputError
from tilework.formats import boards
from tilework.formats.boards import BoardLike
from tilework.formats.cells import Position
from tilework.formats.files import text
from tilework.formats.notation.boards import adjusted
from tilework.formats.notation.tiles import Context, TileLike, previewed, read_tiles
from tilework.formats.pictures import read_colours
from tilework.geometry import rules as kinds_of_rule
from tilework.geometry.board import Board
from tilework.geometry.lattice import SQUARES
from tilework.geometry.problem import Problem
from tilework.geometry.shapes import show_cell
from tilework.geometry.tile import Tile, tile_set
from tilework.numbers import Integer
from tilework.questions.posing.choices import (
    Rules,
    Valuing,
    costed,
    read_rules,
    rule_words,
    weighted,
)
from tilework.questions.posing.given import Given, read_given, with_given
from tilework.questions.posing.shares import with_shares

Tiles = TileLike | None  # None is dominoes, or the tiles of the board's own file
Numbers = str | os.PathLike[str] | ArrayLike  # shaped like the board


class TileKeywords(TypedDict, total=False):
    """Python's keywords for a question with no board. A test holds these to `Description`."""

    grid: str | None
    colors: str | None
    rules: Rules


class Keywords(TileKeywords, total=False):
    holes: Iterable[Position] | os.PathLike[str]
    optional: Iterable[Position]
    wrap: str | tuple[str, ...] | None
    cell: str | None
    problem: Integer | None
    given: Given


class Option(NamedTuple):
    words: tuple[str, ...]  # by which people name one value of it
    value: str  # what that value looks like
    help: str
    repeats: bool = False
    is_extra: bool = False  # whether only some questions take it
    is_file: bool = False  # whether it can only name a file, or a part of one


def _option(words: str, value: str, help: str, **more: bool) -> Any:
    option = Option(tuple(words.split()), value, help, **more)
    return field(default=() if option.repeats else None, metadata={"option": option})


@dataclass(frozen=True)
class Description:
    """All but the board. A field that repeats may be a tuple of words, or what Python takes."""

    tiles: TileLike | None = _option(
        "t tile tiles",
        "TILE",
        "A name, block, picture or file, or a list with commas. The default is domino. "
        "Suffixes: @abcd, :one-sided, :fixed, :2, :0-1, :3-, :40%. For gaps, add monomino.",
        repeats=True,
    )
    holes: Iterable[Position] | os.PathLike[str] = _option(
        "hole", "R,C", "Remove a cell, counting from 0.", repeats=True
    )
    hole_files: Iterable[str] = _option(
        "holes", "FILE", "Remove the cells that it lists.", repeats=True, is_file=True
    )
    optional: Iterable[Position] = _option(
        "optional", "R,C", "Let a cell stay empty.", repeats=True
    )
    wrap: str | tuple[str, ...] | None = _option(
        "wrap", "rows|cols|both|mobius|klein", "Join opposite edges.", repeats=True
    )
    cell: str | None = _option(
        "cell", "CHAR", "The mark of a picture's cells; for a PNG, black or white."
    )
    grid: str | None = _option("grid", "square|triangle|hex", "The default is that of the tiles.")
    colors: str | None = _option(
        "colors colours", "CHARS", "The characters that are colours, in the board and the tiles."
    )
    problem: Integer | None = _option(
        "problem", "K", "Of a BurrTools file, counting from 0.", is_file=True
    )
    rules: Rules = _option("rule", "RULE", f"One of {kinds_of_rule.FORMS}.", repeats=True)
    given: Given = _option(
        "given", "FILE", "Pieces already laid, as letters with . for an open cell."
    )
    weights: Valuing = _option(
        "weight", "TILE=W", "Such as monomino=1/2; others weigh 1.", repeats=True, is_extra=True
    )
    costs: Valuing = _option(
        "cost", "TILE=N", "Such as 2x3=14.50; others cost 1.", repeats=True, is_extra=True
    )
    values: Numbers | None = _option(
        "values", "FILE", "A grid of integers. Cover the greatest sum.", is_extra=True, is_file=True
    )
    gaps: bool = False  # whether the question lets any cell stay empty

    @classmethod
    def of(cls, tiles: TileLike | None, options: Mapping[str, Any], **more: Any) -> "Description":
        """From the keywords that every question takes in Python, and its own."""
        for name in options.keys() - options_for().keys():
            raise TypeError(f"this question takes no argument {name!r}")
        return cls(tiles, **options, **more)

    @property
    def _tiles(self) -> TileLike:
        return "domino" if self.tiles is None or self.tiles == () else self.tiles

    @functools.cached_property
    def _preview(self) -> list[Tile]:
        return previewed(self._tiles, read_colours(self.colors))

    @property
    def has_marks(self) -> bool:
        return any(tile.edges or tile.colors for tile in self._preview)

    @property
    def chosen_colours(self) -> str:
        """Those that are named here, or in the tiles' files."""
        named = read_colours(self.colors) + "".join(tile._colour_names for tile in self._preview)
        return "".join(dict.fromkeys(named))

    @functools.cached_property
    def chosen_grid(self) -> str | None:
        """The grid that is named, or that the tiles ask for, unless it is the usual one."""
        grids = (tile.lattice.grid for tile in self._preview)
        return self.grid or next((grid for grid in grids if grid != SQUARES.grid), None)

    def board(self, source: BoardLike) -> Board:
        wrap = ",".join(self.wrap) or None if isinstance(self.wrap, tuple) else self.wrap
        reading: dict[str, Any] = {"wrap": wrap, "cell": self.cell, "grid": self.chosen_grid}
        whole = boards.board(
            source,
            holes=self.holes,
            problem=self.problem,
            colors=self.chosen_colours or None,
            **reading,
        )
        for path in self.hole_files:
            from tilework.formats.files.board_files import read_holes

            whole = adjusted(whole, read_holes(path), None)
        return adjusted(whole, (), None, self.optional)

    def family(self, source: BoardLike, longest: int | None = None) -> Problem:
        """The problem on a board, which may have sides N. `longest` is the most that N will be."""
        with text.rereading():
            board = self.board(source)
            last = board.unmarked().at(longest) if board.is_family and longest is not None else None
            context = Context(
                board.lattice, (last or board).shape, board.is_family, board.colour_names
            )
            own = board.own_tiles if self._tiles is not self.tiles else ()
            listed = own or read_tiles(self._tiles, context)
        named = [*rule_words(self.rules), *(board.own_rules if own else ())]
        supplied = kinds_of_rule.own_tiles(named, board.lattice)
        listed = [*listed, *(tile for tile in supplied if tile not in listed)]
        tiles = tile_set(with_shares(listed, board, self.gaps), board.lattice)
        if self.colors and not (board.colours or any(any(tile.colors) for tile in listed)):
            raise InputError(
                f"no cell has any of the colours {self.colors!r}", "leave out {colors}"
            )
        rules = read_rules(tiles, named)
        words = tuple(word for rule in rules if rule.is_about_marks for word in rule.words)
        problem = Problem(board, replace(tiles, edge_rules=words), rules=rules)
        for end in (cell for cell in problem.needed_cells if not board.largest.has_cell(cell)):
            raise InputError(f"the path ends at {show_cell(end)}, which is not on the board")
        problem = weighted(problem, self.weights)
        laid = () if self.given is None else read_given(problem, self.given)
        return with_given(problem, laid)

    def finite(self, source: BoardLike) -> Problem:
        problem = self.family(source, 0)
        problem.board.require_finite()
        return problem

    def boardless(self) -> Problem:
        """For a question about the plane, for which a family of boards stands."""
        options = options_for()
        for name in ("holes", "hole_files", "optional", "wrap", "cell", "problem", "given"):
            if getattr(self, name) not in (None, (), []):
                raise InputError(
                    "this question has no board", f"leave out {{{options[name].words[0]}}}"
                )
        problem = self.family("NxN")
        for tile in (tile for tile in problem.tiles.tiles if len(tile.cells[0]) > 2):
            raise InputError(f"{tile.name} is a solid, but this question is about the plane")
        return problem

    def costed(self, source: BoardLike) -> Problem:
        return costed(self.finite(source), self.costs)


def options_for(*extras: str) -> dict[str, Option]:
    """By their fields' names."""
    options = {
        entry.name: entry.metadata["option"] for entry in fields(Description) if entry.metadata
    }
    return {name: entry for name, entry in options.items() if not entry.is_extra or name in extras}
