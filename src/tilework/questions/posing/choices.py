"""Options that pick some of the pieces: what to count by, rules, weights and costs."""

import functools
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from tilework.errors import InputError
from tilework.formats.notation.tiles import Context, TileLike, read_tiles
from tilework.geometry.lowering import Selection
from tilework.geometry.problem import Problem
from tilework.geometry.rules import parsed
from tilework.geometry.rules.rule import Rule
from tilework.geometry.shapes import show_cell
from tilework.geometry.tile import Tile, TileSet, find_shapes, tile_set
from tilework.geometry.tiling import Placement
from tilework.geometry.values import Values
from tilework.numbers import Number, Rational, quoted, read_fraction

Rules = str | Iterable[str]
Valuer = Callable[[Placement], Rational]
ByTile = Mapping[str, Rational] | Mapping[Tile, Rational] | Mapping[str | Tile, Rational]
Valuing = ByTile | Valuer | tuple[str, ...] | None


def selection(tiles: TileSet, choice: TileLike, purpose: str) -> Selection:
    """The orientations that a label, a tile or a set picks."""
    word = choice.strip().casefold() if isinstance(choice, str) else None
    if word and word in (tile.label for tile in (*tiles.tiles, *tiles.dropped)):
        return tuple(n for n, tile in enumerate(tiles.owners) if tiles.tiles[tile].label == word)
    try:
        context = Context(tiles.lattice, tiles.reach, colours=tiles.colour_names)
        wanted = read_tiles(choice, context, known=tiles.tiles)
    except InputError as error:
        raise InputError(f"cannot {purpose} {quoted(str(choice))}: {error.args[0]}") from None
    if isinstance(choice, str) and (copies := re.search(r":\s*[0-9][^:,]*", choice)):
        raise InputError(
            f"cannot {purpose} {quoted(choice)}: this names pieces, and not how many",
            f"move {copies[0]} to the list of tiles",
        )
    chosen = set[int]()
    for tile in wanted:
        shapes = find_shapes(tiles, tile)
        if not shapes and not (
            tiles.dropped and find_shapes(tile_set(tiles.dropped, tiles.lattice), tile)
        ):
            raise InputError(f"cannot {purpose} {tile.text}: it is not among the tiles ({tiles})")
        chosen.update(shapes)
    return tuple(sorted(chosen))


def tracking(problem: Problem, *choices: TileLike) -> Problem:
    """The problem counted by how many pieces of each choice are used."""
    tracked = tuple(selection(problem.tiles, choice, "count by") for choice in choices)
    return replace(problem, tracked=tracked)


def rule_words(rules: Rules) -> list[str]:
    return [rules] if isinstance(rules, str) or not isinstance(rules, Iterable) else list(rules)


def read_rules(tiles: TileSet, rules: Rules) -> tuple[Rule, ...]:
    return parsed(rule_words(rules), tiles, lambda word: selection(tiles, word, "keep apart"))


def weighted(problem: Problem, weights: Valuing) -> Problem:
    values = _values(problem.tiles, weights, "weight")
    return replace(
        problem, weights=values if values.function or set(values.by_shape) != {1} else None
    )


def costed(problem: Problem, costs: Valuing) -> Problem:
    return replace(problem, costs=_values(problem.tiles, costs, "cost"))


def _values(tiles: TileSet, given: Valuing, noun: str) -> Values:
    """Other pieces get 1. A choice that lies within another overrides it."""
    if callable(given):
        return Values(function=functools.partial(_checked, given, noun))
    if isinstance(given, tuple) and all(isinstance(word, str) for word in given):
        given = _pairs(given, noun)
    if not isinstance(given, Mapping | None):
        raise InputError(
            f"{noun}s must be a mapping such as {{'domino': 2}}, or a function of a Placement"
        )
    entries = []
    for choice, value in (given or {}).items():
        name = choice.name if isinstance(choice, Tile) else str(choice)
        chosen = set(selection(tiles, choice, f"give a {noun} to"))
        entries.append((chosen, name, read_fraction(value, f"the {noun} of {name}")))
    by_shape = []
    for shape in range(len(tiles.shapes)):
        picks = sorted((row for row in entries if shape in row[0]), key=lambda row: len(row[0]))
        for chosen, name, value in picks[1:]:
            if value != picks[0][2] and not picks[0][0] < chosen:
                raise InputError(
                    f"{picks[0][1]} and {name} pick the same piece, but give it two {noun}s"
                )
        by_shape.append(picks[0][2] if picks else 1)
    return Values(tuple(by_shape))


def _checked(function: Valuer, noun: str, placed: Placement) -> Number:
    if type(value := function(placed)) is int:
        return value
    return read_fraction(value, f"the {noun} of {placed.tile.name} at {show_cell(placed.cells[0])}")


def _pairs(words: Iterable[str], noun: str) -> dict[str, str]:
    """From `TILE=VALUE`."""
    pairs: dict[str, str] = {}
    for choice, equals, value in (word.rpartition("=") for word in words):
        if not choice.strip():
            raise InputError(
                f"a {noun} is written TILE=NUMBER, such as domino=2; not {quoted(equals + value)}"
            )
        if pairs.setdefault(choice, value) != value:
            raise InputError(f"{choice} is given two {noun}s, {pairs[choice]} and {value}")
    return pairs
