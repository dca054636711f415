"""One problem, described once for every method."""

import functools
import itertools
import json
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tilework.arrays import Cell
from tilework.cover import Cover
from tilework.cover.conditions import Conditions, with_slack
from tilework.cover.counters import ANY_NUMBER, Counters
from tilework.errors import InputError
from tilework.geometry.board import Board, box, notation
from tilework.geometry.given import Laid, around, cells_under, is_kept
from tilework.geometry.lattice import CUBES, SQUARES
from tilework.geometry.lowering import Digit, Lowering, Selection, digits_for, lower, optional_cells
from tilework.geometry.outlines import OPEN
from tilework.geometry.rules.pipes import Pipes
from tilework.geometry.rules.rule import Rule, Site
from tilework.geometry.surface import UPSIDE_DOWN
from tilework.geometry.symmetry import Symmetry, fixed_part, permutation, shortened, symmetries
from tilework.geometry.tile import TileSet
from tilework.geometry.traits import (
    COSTED,
    PIPES,
    SYMMETRIC,
    Trait,
    Traits,
    unknown_fields,
    unsupported,
)
from tilework.geometry.values import Scales, Values, digest, unit_for, without_weightless


@dataclass(frozen=True)
class Problem:
    board: Board
    tiles: TileSet
    tracked: tuple[Selection, ...] = ()  # count by how many pieces of each are used
    fixed_by: Symmetry | None = None  # count only the tilings that this leaves as they are
    rules: tuple[Rule, ...] = ()
    weights: Values | None = None
    costs: Values | None = None
    gaps: bool = False  # any cell may stay empty; with `costs`, each that does costs 1
    given: tuple[Laid, ...] = ()  # in order

    def __post_init__(self) -> None:
        if self.pipes and (any(self.board.wrap) or self.tiles.lattice == CUBES):
            surface = Trait.WRAP if any(self.board.wrap) else Trait.CUBES
            raise unsupported(f"the rule {self.pipes.kind}", Traits({surface}))
        if self.board.twist:
            self._require_own_mirror_image()

    @property
    def pipes(self) -> Pipes | None:
        """Its rule `loop` or `path`."""
        return next((rule for rule in self.rules if isinstance(rule, Pipes)), None)

    def _require_own_mirror_image(self) -> None:
        """A piece that crosses a twisted seam comes back upside down, and must be as before."""
        if any(rule.kind == "fault-free" for rule in self.rules):
            raise unsupported("the rule fault-free", Traits({Trait.TWIST}))
        group = symmetries(box(1, 1), self.tiles, self._selections)
        flips = (symmetry for symmetry in group if symmetry.motion == UPSIDE_DOWN)
        if flip := next(flips, None):
            swapped = (self.tiles.tiles[n] for n, image in enumerate(flip.tiles) if n != image)
            is_limited = any(tile.copies != ANY_NUMBER for tile in swapped)
            if not is_limited and {rule.image(flip) for rule in self.rules} == set(self.rules):
                return
        raise InputError(
            "on a twisted board a piece comes back upside down, so the tiles must be their own "
            f"mirror image, with their limits, weights and rules; {self.pieces_text} are not"
        )

    @property
    def _selections(self) -> list[Selection]:
        """The sets of orientations that a symmetry must keep."""
        valued = (values.selections() for values in (self.weights, self.costs) if values)
        return [*self.tracked, *itertools.chain(*valued)]

    @functools.cached_property
    def traits(self) -> Traits:
        board, tiles = self.board, self.tiles.tiles
        present = {
            Trait.HOLES: board.holes,
            Trait.DIAMOND: board.is_diamond,
            Trait.PICTURE: not board.is_box and not board.is_diamond,
            Trait.WRAP: any(board.wrap),
            Trait.TWIST: board.twist,
            Trait.TWIST_ACROSS: board.twist and board.long_axis == 0,
            self.tiles.lattice.name: self.tiles.lattice != SQUARES,
            Trait.COPIES: len(self.digits) > len(self.tracked) or tiles[0].copies[1] == 0,
            Trait.TRACKED: self.tracked,
            Trait.SYMMETRY: self.fixed_by,
            Trait.OPTIONAL: board.optional,
            Trait.GAPS: self.gaps,
            Trait.GIVEN: self.given,
            Trait.RULES: any(not rule.is_about_marks for rule in self.rules),
            Trait.EDGES: self.tiles.edge_marks,
            Trait.TILE_COLOURS: any(any(tile.colors) for tile in tiles),
            Trait.BOARD_COLOURS: board.colours,
            Trait.UNEVEN_LINES: any(
                rule.is_uneven(board, lambda: self.shortest_length) for rule in self.rules
            ),
            Trait.PIPES: self.pipes,
            Trait.LOOSE_ENDS: self.pipes and self.pipes.has_loose_ends(board),
            Trait.WEIGHTS: self.weights,
            Trait.FRACTIONS: self.weights and unit_for(self.weights.by_shape) > 1,
            Trait.COSTS: self.costs,
            Trait.FUNCTION: any(
                values and values.function for values in (self.weights, self.costs)
            ),
            Trait.LINEAR_SIDE: board.has_linear_sides,
        }
        return Traits(name for name, value in present.items() if value).union(self._other_fields())

    def _other_fields(self) -> dict[str, Any]:
        unknown = unknown_fields(self) | unknown_fields(self.board) | unknown_fields(self.tiles)
        of_tiles = list(map(unknown_fields, self.tiles.tiles))
        names = dict.fromkeys(name for fields in of_tiles for name in fields)
        return unknown | {name: [fields.get(name) for fields in of_tiles] for name in names}

    @functools.cached_property
    def digits(self) -> list[Digit]:
        area = None if self.board.is_family else self.board.area
        return digits_for(self.tiles, area, self.tracked, self.gaps or bool(self.board.optional))

    def tracked_indices(self) -> tuple[int, ...]:
        """For each orientation, what one piece adds to the index of the tracked digits."""
        kinds = list(zip(self.tracked, self.counters.strides, strict=True))
        shapes = range(len(self.tiles.shapes))
        return tuple(sum(stride for chosen, stride in kinds if shape in chosen) for shape in shapes)

    def digit_names(self) -> list[str]:
        """The tile that each digit of the tally counts."""
        return [self.tiles.tiles[self.tiles.owners[digit.shapes[0]]].name for digit in self.digits]

    @functools.cached_property
    def counters(self) -> Counters:
        return Counters(tuple(digit.limits for digit in self.digits), len(self.tracked))

    @functools.cached_property
    def placements(self) -> Lowering:
        """The pieces alone, with no gaps, symmetry, rules or weights."""
        return self._placements_on(self.board)

    def _placements_on(self, board: Board) -> Lowering:
        self.require(COSTED | PIPES, "a list of placements")
        placements = lower(board, self.tiles, self.digits, self.counters)
        return around(placements, self.given) if self.given else placements

    @functools.cached_property
    def given_cells(self) -> list[Cell]:
        return cells_under(self.board, self.tiles, self.given)

    @property
    def needed_cells(self) -> list[Cell]:
        """Those of the given pieces, and the ends that a path names."""
        return [*self.given_cells, *(self.pipes.chosen if self.pipes else ())]

    def marked_lines(self, axis: int) -> dict[Cell, int]:
        """How far along each hole, optional cell and needed cell is."""
        cells = (*self.board.holes, *self.board.optional, *self.needed_cells)
        return {cell: self.board.address(cell)[axis] for cell in cells}

    @property
    def shortest_length(self) -> int:
        """Of a strip, that has room for those, and for a pipe if there must be one."""
        length = max(self.marked_lines(self.board.sides.index(OPEN)).values(), default=-1) + 1
        shortest = self.board.with_lengths(()).at(length) if self.pipes else None
        return length + bool(shortest and not shortest.area)

    @property
    def may_be_empty(self) -> bool:
        """Whether no pieces at all are a tiling of a board with no cells."""
        return self.counters.accepts(self.counters.start) and not self.pipes

    @functools.cached_property
    def lowering(self) -> Lowering:
        return self._completed(self.placements)

    @property
    def cover(self) -> Cover:
        return self.lowering.cover

    def lowered_on(self, board: Board) -> Lowering:
        """The cover of a stand-in for the board, such as a short piece of a strip."""
        return self._completed(self._placements_on(board))

    @functools.cached_property
    def scales(self) -> Scales:
        return Scales(self.tiles, self.weights, self.costs, lambda: self.placements)

    def _completed(self, placements: Lowering) -> Lowering:
        lowering, of_piece = placements, np.arange(len(placements.shapes))
        if self.fixed_by:
            lowering, of_piece = fixed_part(
                placements, shortened(self.fixed_by, self.board, placements.board)
            )
        optional = optional_cells(placements.board, self.gaps, self.given_cells)
        if len(gaps := np.flatnonzero(np.bincount(lowering.items[optional])).astype(np.int32)):
            lowering = replace(lowering, cover=with_slack(lowering.cover, gaps[:, None]))
        if self.weights or self.costs:
            gap_sizes = np.bincount(lowering.items)[gaps]
            gap_cost = int(self.gaps and bool(self.costs))
            cover = self.scales.applied(lowering.cover, placements, of_piece, gap_sizes, gap_cost)
            lowering = replace(lowering, cover=cover)
        if self.rules:
            conditions = Conditions(lowering.cover)
            axis, is_family = self.board.long_axis, self.board.is_family
            site = Site(placements, conditions, of_piece, optional, axis, is_family)
            for rule in self.rules:
                rule.impose(site)
            cover, clashing = conditions.cover()
            lowering = replace(lowering, cover=cover, homes=conditions.homes).without(clashing)
        return without_weightless(lowering)

    def symmetries(self, shifts: bool = True) -> list[Symmetry]:
        return self._symmetries(True) if shifts else list(self._symmetry_for_each_motion)

    @functools.cached_property
    def _symmetry_for_each_motion(self) -> list[Symmetry]:
        return self._symmetries(False)

    def _symmetries(self, shifts: bool) -> list[Symmetry]:
        self.require(SYMMETRIC, "symmetry")
        motions = symmetries(self.board, self.tiles, self._selections, shifts)
        return list(filter(self._keeps_the_rest, motions))

    def _keeps_the_rest(self, symmetry: Symmetry) -> bool:
        if {rule.image(symmetry) for rule in self.rules} != set(self.rules):
            return False
        if not is_kept(symmetry, self.board, self.tiles, self.given):
            return False
        if Trait.FUNCTION not in self.traits:
            return True
        moves = permutation(self.placements, symmetry).moves.tolist()
        tables = self.scales.weights, self.scales.costs
        return all(table == tuple(table[move] for move in moves) for table in tables)

    @property
    def pieces_text(self) -> str:
        """The tiles, with the rules and whether they have weights."""
        notes = [rule.text for rule in self.rules] + (["weighted"] if self.weights else [])
        return f"{self.tiles} ({'; '.join(notes)})" if notes else str(self.tiles)

    def without_limits(self) -> "Problem":
        """With no weights, and no limits on copies but those that the given pieces use up."""
        used = Counter(self.tiles.owners[laid.shape] for laid in self.given)
        free = tuple(
            tile if used[index] == tile.copies[1] else replace(tile, copies=ANY_NUMBER)
            for index, tile in enumerate(self.tiles.tiles)
        )
        if free == self.tiles.tiles and not self.weights:
            return self
        return replace(self, tiles=replace(self.tiles, tiles=free), weights=None)

    def without_gaps(self) -> "Problem":
        return replace(self, costs=None, gaps=False)

    def require(self, supported: Traits, what: str) -> None:
        if others := self.traits - supported:
            raise unsupported(what, others)

    def __getstate__(self) -> dict[str, object]:
        large = "lowering", "placements", "scales"
        return {name: value for name, value in vars(self).items() if name not in large}

    def identity(self) -> str:
        """Equal for equal problems alone. Checkpoints store it, so its form is fixed for good."""
        board, tiles, symmetry = self.board, self.tiles, self.fixed_by
        described: dict[str, Any] = {
            "board": notation(board),
            "shape": [hex(side) for side in board.shape],
            "holes": [[hex(x) for x in hole] for hole in sorted(board.holes)],
            "wrap": board.wrap,
            "tiles": [
                {"shapes": sorted(shapes), "copies": tile.copies}
                for tile, shapes in zip(tiles.tiles, tiles.orientations, strict=True)
            ],
            "by": self._tracked_identity(),
            "fixed_by": symmetry and [*symmetry.motion, symmetry.shift],
        }
        added = {
            "grid": tiles.lattice.grid != SQUARES.grid and tiles.lattice.grid,
            "optional": [[hex(x) for x in cell] for cell in sorted(board.optional)],
            "twist": board.twist,
            "gaps": self.gaps,
            "given": [[tiles.owners[n], tiles.shapes[n], first] for n, first in self.given],
            "rules": [
                rule.words if rule.is_about_marks else [rule.kind, digest(rule.chosen, tiles)]
                for rule in self.rules
            ],
            "marks": tiles.is_marked and repr((tiles.shapes, self.given, self.tracked)),
            "colours": board.colours and [board.colours, board.colour_pairs],
            "weights": self.weights and digest(self.scales.weights, tiles),
            "costs": self.costs and digest(self.scales.costs, tiles),
        }
        lengths = {"_lengths": board.length_forms} if board.has_linear_sides else {}
        described |= {name: value for name, value in added.items() if value}
        return json.dumps(
            described | lengths | self._other_fields(), separators=(",", ":"), default=repr
        )

    def _tracked_identity(self) -> list[Any]:
        """One selection of whole tiles is written as those tiles, and any other by its shapes."""
        tiles = self.tiles
        owners = sorted({tiles.owners[index] for chosen in self.tracked for index in chosen})
        if self.tracked == (tuple(index for tile in owners for index in tiles.ranges[tile]),):
            return owners
        return [[(tiles.owners[n], tiles.shapes[n]) for n in chosen] for chosen in self.tracked]
