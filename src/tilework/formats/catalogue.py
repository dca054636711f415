"""The tiles and sets that have names."""

import difflib
import functools
import re

from tilework.errors import InputError
from tilework.formats import marks
from tilework.geometry.lattice import SQUARES, orientations, polyforms
from tilework.geometry.shapes import Shape, shape_of
from tilework.geometry.tile import Tile
from tilework.numbers import quoted

PICTURES = {
    "monomino": "X",
    "domino": "XX",
    "I3": "XXX",
    "L3": "X./XX",
    "I4": "XXXX",
    "O4": "XX/XX",
    "T4": "XXX/.X.",
    "L4": "X./X./XX",
    "J4": ".X/.X/XX",
    "S4": ".XX/XX.",
    "Z4": "XX./.XX",
    "F5": ".XX/XX./.X.",
    "I5": "XXXXX",
    "L5": "X./X./X./XX",
    "N5": ".X/.X/XX/X.",
    "P5": "XX/XX/X.",
    "T5": "XXX/.X./.X.",
    "U5": "X.X/XXX",
    "V5": "X../X../XXX",
    "W5": "X../XX./.XX",
    "X5": ".X./XXX/.X.",
    "Y5": ".X/XX/.X/.X",
    "Z5": "XX./.X./.XX",
}
_SOMA = {
    "V": "X./XX",
    "L": "X./X./XX",
    "T": "XXX/.X.",
    "Z": "XX./.XX",
    "A": "XX/X.//.X/..",
    "B": "XX/X.//../X.",
    "P": "XX/X.//X./..",
}
_GENERATED = {"trominoes": 3, "tetrominoes": 4, "pentominoes": 5, "hexominoes": 6, "heptominoes": 7}
SETS = (*_GENERATED, "tetris", "mosaic", "soma")
_BY_LOWER = {name.lower(): name for name in (*PICTURES, *SETS)}
_ALIASES = {"monomer": "monomino", "dimer": "domino", "i1": "monomino", "i2": "domino", "v3": "l3"}
_STEMS = {"trio": "tro", "tri": "tro", "tria": "tro", "tetra": "tetro", "tetri": "tetro"}
_STEMS |= {"penta": "pento", "hexa": "hexo", "hepta": "hepto", "septo": "hepto"}


def canonical(word: str) -> str | None:
    """The catalogue's spelling of a name, if it is one."""
    word = word.strip().lower()
    word = _ALIASES.get(word.removesuffix("s"), word)
    if match := re.fullmatch(r"(?:([a-z])[-_ ])?([a-z]+)mino(?:e?s)?", word):
        letter, stem = match[1], _STEMS.get(match[2], match[2])
        size = _GENERATED.get(stem + "minoes")
        word = f"{letter}{size}" if letter else stem + ("minoes" if size else "mino")
    return _BY_LOWER.get(word)


def named(name: str, turns: str | None) -> list[Tile]:
    """The tiles behind a canonical name. A generated set lists what `turns` keeps apart."""
    if name in PICTURES:
        return [Tile(name, _shape(PICTURES[name]))]
    if name == "soma":
        return [Tile(key, _shape(drawn), copies=(1, 1)) for key, drawn in _SOMA.items()]
    if name == "mosaic":
        return named("O4", None) + named("L3", None)
    if name == "tetris":
        return [Tile(key, _shape(PICTURES[key]), "one-sided") for key in PICTURES if "4" in key]
    tiles = []
    for key, shape in _free_shapes(_GENERATED[name]).items():
        distinct: dict[Shape, Shape] = {}
        for oriented in orientations(SQUARES, shape, "free"):
            distinct.setdefault(min(orientations(SQUARES, oriented, turns or "free")), oriented)
        for index, oriented in enumerate(distinct.values()):
            member = f"{key}.{index}" if turns == "fixed" else key + "'" * index
            tiles.append(Tile({"L4'": "J4", "S4'": "Z4"}.get(member, member), oriented))
    return tiles


@functools.cache
def _shape(picture: str) -> Shape:
    return shape_of(marks.tile_mask(marks.inline(picture)))


def _free_shapes(size: int) -> dict[str, Shape]:
    letters: dict[Shape, tuple[str, Shape]] = {}
    for name, picture in PICTURES.items():
        if picture.count("X") == size:
            letters.setdefault(
                min(orientations(SQUARES, _shape(picture), "free")), (name, _shape(picture))
            )
    shapes = enumerate(polyforms(SQUARES, size), start=1)
    return dict(sorted(letters.get(shape, (f"{size}-{n:03}", shape)) for n, shape in shapes))


def refuse_bare_letter(word: str) -> None:
    if options := [name for name in PICTURES if name[:-1] == word.strip().upper()]:
        one_cell = " (a single cell is 'monomino')" if options == ["X5"] else ""
        raise InputError(f"tile {word!r}: which one? Say {' or '.join(options)}{one_cell}")


def unknown(word: str) -> InputError:
    close = difflib.get_close_matches(word.lower()[:40], [*_BY_LOWER, *_ALIASES], n=1, cutoff=0.5)
    if re.search(r"\.[a-z]{2,4}$", word):
        return InputError(f"unknown tile {quoted(word)}, and no such file")
    hint = f"did you mean {canonical(close[0])}?" if close else "`tilework tiles` lists the names"
    return InputError(f"unknown tile {quoted(word)}; {hint}")
