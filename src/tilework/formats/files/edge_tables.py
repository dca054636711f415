"""A table of square pieces with marks on their edges, one on each line."""

import re
from collections.abc import Iterator

from tilework.errors import InputError
from tilework.formats.files.lines import account, setting_on, take_settings
from tilework.formats.pictures import Line, bare, words_of
from tilework.numbers import quoted

ADVICE = "for a table of edge pieces, add a first line such as 'sides: top right bottom left'"
_SIDES, _OTHERS = ("top", "right", "bottom", "left"), ("name", "copies", "turns")
_SPELLINGS = {"up": "top", "down": "bottom", "id": "name", "piece": "name", "quantity": "copies"}
_SPELLINGS |= dict.fromkeys(("note", "notes", "remarks", "comment"), "")
_SPELLINGS |= zip(("north", "east", "south", "west", *"nesw"), _SIDES * 2, strict=True)


def _columns(words: list[str]) -> list[str]:
    return [_SPELLINGS.get(word.lower(), word.lower()) for word in words]


def is_like_table(lines: list[Line]) -> bool:
    """Whether each line could be four marks, perhaps after a name."""
    rows = [words_of(line.text) for line in lines if bare(line)]
    counts = {len(row if row[1:] else row[0]) - (len(row) == 5 and row[0] > "9") for row in rows}
    has_note = any(re.search(r"\w \w", one.text) and set(one.text) & set(",;") for one in lines)
    return counts == {4} and not has_note and not any("." in line.text for line in lines)


def pieces(lines: list[Line], source: str) -> Iterator[tuple[str, dict[str, str], list[str]]]:
    """For each piece its place, its name, turns and copies, and its marks from the top, clockwise.

    There are none unless a heading or a line `sides:` names the columns.
    """
    for start, heading in enumerate(lines[:100]):  # noqa: B007
        setting = setting_on(heading)
        if setting[0] == "sides" if setting else {*_columns(words_of(heading.text))} >= {*_SIDES}:
            break
    else:
        return
    document = take_settings([*lines[:start], *lines[start + 1 :]], source, _OTHERS[1:])
    titles = [line for line in document.data if line.number < heading.number]
    if account(titles, source, ("sides", *_OTHERS[1:])).data:
        raise InputError(f"{document.at(heading)} names the sides, and must stand above the pieces")
    rows = [line for line in document.data[len(titles) :] if bare(line)]
    table = document.entries(rows if setting else [heading, *rows])
    columns = _columns(words_of(setting[1]) if setting else table.pop(0))
    if sorted(filter(None, columns)) != sorted({*_SIDES, *columns} & {*_SIDES, *_OTHERS}):
        raise InputError(
            f"{document.at(heading)}: {quoted(bare(heading))} must name top, right, bottom and "
            "left once each, and may name only name, copies, turns and note besides"
        )
    if not rows:
        raise InputError(f"{source} lists no pieces")
    for line, fields in zip(rows, table, strict=True):
        if len(fields) + 3 == len(columns):  # its four marks stand together
            first = min(map(columns.index, _SIDES))
            fields[first : first + 1] = fields[first]
        row = dict(zip(columns, fields, strict=False))
        is_short = len(fields) < len(columns) and not document.fields([line])
        if is_short or any(fields[len(columns) :]) or not all(map(row.get, _SIDES)):
            raise InputError(f"{document.at(line)} should have one mark for each of the four sides")
        own = {name: row[name] for name in _OTHERS if row.get(name)}
        yield document.at(line), document.settings | own, [row[side] for side in _SIDES]
