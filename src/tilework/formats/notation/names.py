"""The spellings of the catalogue's names."""

import re

from tilework.errors import InputError, LimitError
from tilework.geometry.catalogue import GENERATED, NAMED, NUMBERED, PICTURES, SETS
from tilework.geometry.tile import MAX_TILES
from tilework.numbers import quoted

_BY_LOWER = {name.lower(): name for name in (*NAMED, *SETS)}
_ALIASES = {"monomer": "monomino", "dimer": "domino", "i1": "monomino", "i2": "domino", "v3": "l3"}
_ALIASES |= {"pipe": "pipes", "blank": "blank"}
_STEMS = {"trio": "tro", "tri": "tro", "tria": "tro", "tetra": "tetro", "tetri": "tetro"}
_STEMS |= {"penta": "pento", "hexa": "hexo", "hepta": "hepto", "septo": "hepto"}


def canonical(word: str) -> str | None:
    """The catalogue's spelling of a name, if it is one."""
    word = word.strip().lower()
    if match := re.fullmatch(r"([1-9][0-9]{0,5})[- ]?(omino|iamond|hex)(?:e?s)?", word):
        name = f"{match[1]}-{match[2]}{'s' if match[2] == 'iamond' else 'es'}"
        if name not in NUMBERED:
            raise LimitError(f"the {name} are more than the limit of {MAX_TILES:,} tiles")
        return name
    word = _ALIASES.get(word.removesuffix("s"), word)
    if match := re.fullmatch(r"(?:([a-z])[-_ ])?([a-z]+)mino(?:e?s)?", word):
        letter, stem = match[1], _STEMS.get(match[2], match[2])
        _, size = GENERATED.get(stem + "minoes", (None, None))
        word = f"{letter}{size}" if letter else stem + ("minoes" if size else "mino")
    forms = word, word.removesuffix("s"), word.removesuffix("es"), word + "s", word + "es"
    has_plurals = re.search("iamond|hex(es)?$|lozenge|sphinx|cube", word)
    return next(filter(None, map(_BY_LOWER.get, forms if has_plurals else forms[:1])), None)


def refuse_bare_letter(word: str) -> None:
    if options := [name for name in PICTURES if name[:-1] == word.strip().upper()]:
        one_cell = " (a single cell is 'monomino')" if options == ["X5"] else ""
        raise InputError(f"tile {word!r}: which one? Say {' or '.join(options)}{one_cell}")


def unknown(word: str) -> InputError:
    import difflib

    close = difflib.get_close_matches(word.lower()[:40], [*_BY_LOWER, *_ALIASES], n=1, cutoff=0.5)
    if re.search(r"\.[a-z]{2,4}$", word):
        return InputError(f"unknown tile {quoted(word)}, and no such file")
    if re.fullmatch("[A^Vv./]+", word):
        return InputError(f"unknown tile {quoted(word)}", "for a triangle, use {grid} triangle")
    hint = f"did you mean {canonical(close[0])}?" if close else "{catalogue} lists the names"
    return InputError(f"unknown tile {quoted(word)}", hint)
