"""Accounting for every line of a file: it is a comment, a setting, a title or data."""

import ast
import contextlib
import csv
import json
import re
from collections.abc import Callable, Collection, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from tilework.errors import InputError, LimitError
from tilework.formats.files import titles
from tilework.formats.files.text import ZIP_MARK, decode
from tilework.formats.pictures import BLANK, Line, bare, disguised, read_colours
from tilework.formats.readings import Ambiguous
from tilework.numbers import quoted

SETTINGS = {  # each with its values; an empty tuple leaves them to the setting's reader
    "positions": ("cells", "holes", "holes from 0", "holes from 1"),
    "tiles": ("separate", "side by side", "in parts"),
    "marks": ("pieces", "halves"),
    "optional": ("?",),
} | dict.fromkeys("cell grid wrap name copies turns edges sides colors".split(), ())  # noqa: SIM905
_SETTING = re.compile(r"([^\W\d_][\w-]*) ?[:=][\s,;\"]*(.*)")
_FLOAT = re.compile(r'(?<![^\s,;"])-?[0-9]{1,20}(?:\.0+|(?:\.[0-9]+)?[eE]\+[01]?[0-9])(?![^\s,;"])')
_Names = Collection[str]
_Test = Callable[[Line], bool] | None


class Document(NamedTuple):
    source: str  # names it in messages
    settings: dict[str, str]
    titles: list[Line]  # with the empty lines among and after them
    data: list[Line]

    def at(self, line: Line) -> str:
        return f"{self.source}, line {line.number}"

    def value(self) -> Any:
        """The list or object that its data spells in JSON or Python, or else None."""
        is_bracketed = self.data and bare(self.data[0]).startswith(("[", "{"))
        for parse in (json.loads, ast.literal_eval) if is_bracketed else ():
            with contextlib.suppress(ValueError, SyntaxError, TypeError, RecursionError):
                return parse("\n".join(line.text for line in self.data).strip())
        return None

    def fields(self, lines: Sequence[Line]) -> list[list[str]] | None:
        """The fields of each line of a table, or None if these lines are not one."""
        texts = [line.text for line in lines]
        separator = max(";,\t", key=lambda mark: sum(mark in text for text in texts))
        if separator not in "".join(texts) and {text[:1] for text in texts} != {'"'}:
            return None
        try:
            rows = [next(csv.reader([text], delimiter=separator), []) for text in texts]
        except csv.Error as error:
            raise InputError(f"{self.source} is not a readable table: {error}") from None
        return [[field.strip(' \t"') for field in row] for row in rows]

    def entries(self, lines: Sequence[Line]) -> list[list[str]]:
        """The fields of each line, or its words if the lines have one column."""
        rows = self.fields(lines) or []
        is_table = any(sum(map(bool, row)) > 1 or row[:1] == [""] for row in rows)
        return rows if is_table else [bare(line).split() for line in lines]


def read_lines(data: bytes, source: str) -> list[Line]:
    """The lines of a text file, or of the one sheet of a workbook that holds more than words."""
    if not data.startswith(ZIP_MARK):
        return lines_of(decode(data, source), source)
    from tilework.formats.files.workbooks import sheet_texts

    sheets = {title: lines_of(text, source) for title, text in sheet_texts(data, source).items()}
    used = [name for name, lines in sheets.items() if not all(map(titles.is_remark, lines))]
    if len(used) > 1:
        cause = f"{source} has several sheets in use ({', '.join(map(quoted, used))})"
        raise InputError(cause, "keep one, or start the names of the others with %")
    return sheets[used[0]] if used else next(iter(sheets.values()), [])


def lines_of(text: str, source: str) -> list[Line]:
    """The lines, with plain numbers and no comments. A Markdown fence is an empty line."""
    if max(text.count("\n"), text.count("\r")) > 2 * 10**6:
        raise LimitError("the file has more lines than the limit of 2,000,000")
    lines, comments = list[Line](), list[Line]()
    for number, typed in enumerate(re.sub("\r(\r*\n)?", "\n", text).split("\n"), start=1):
        line = Line(number, "" if typed.lstrip().startswith("```") else _in_whole_numbers(typed))
        (comments if typed.lstrip(' \t"').startswith("%") else lines).append(line)
    marks, widths = titles.marks_in(lines), {len(bare(line)) for line in lines if comments} - {1}
    for line in comments:
        if len(bare(line)) in widths and set(line.text) <= {*marks, *'% \t,;"'}:
            choices = {"a row": "draw % as another mark", "a comment": "put a word in it"}
            raise Ambiguous(f"{source}, line {line.number}", choices)
    return lines


def _in_whole_numbers(line: str) -> str:
    """Numerical software writes 1 as 1.0 or 1.000e+00. A lone `1.0` may be three marks."""

    def whole(match: re.Match[str]) -> str:
        number = Decimal(match[0])
        return str(int(number)) if number == int(number) and match[0] != line.strip() else match[0]

    return _FLOAT.sub(whole, line) if "e+" in line.lower() or ".0" in line else line


def setting_on(line: Line) -> tuple[str, str] | None:
    """The name and value on a line such as `cell: X`."""
    if not (match := _SETTING.fullmatch(bare(line)[:1000])):
        return None
    name = {"cells": "cell", "colours": "colors"}.get(match[1].lower(), match[1].lower())
    return (name, match[2]) if name in SETTINGS and (match[2] or name == "name") else None


def take_settings(lines: list[Line], source: str, names: _Names) -> Document:
    """The settings of these names, with all other lines as the data."""
    document = Document(source, {}, [], [])
    for line in lines:
        name, value = setting_on(line) or ("", "")
        if name not in names:
            document.data.append(line)
            continue
        value = " ".join(value.lower().split()) if SETTINGS[name] else value
        value = value.strip("'") if name == "cell" else value
        if (SETTINGS[name] and value not in SETTINGS[name]) or (name == "cell" and len(value) != 1):
            wanted = " or ".join(map(repr, SETTINGS[name])) or "one character"
            raise InputError(f"{document.at(line)}: '{name}:' takes {wanted}, not {quoted(value)}")
        if document.settings.setdefault(name, value) != value:
            raise InputError(f"{document.at(line)}: '{name}:' is given twice")
    return document


def with_colours(lines: list[Line], source: str, named: str) -> tuple[list[Line], str]:
    """The lines without the setting for colours, and the colours. Their rows are `disguised`."""
    document = take_settings(lines, source, ("colors",))
    own = read_colours(document.settings.get("colors"))
    colours, kept = "".join(dict.fromkeys(named + own)), list[Line]()
    for line in document.data if colours else ():
        marks = [mark for mark in line.text if mark not in BLANK and mark not in ',;"\t']
        drawn = sum(mark in colours + "XxAV^v#?" for mark in marks)
        is_row = 2 * drawn > len(marks) and not setting_on(line) and not line.text.endswith(":")
        if is_row and re.fullmatch(r"[0-9]+[ x]+[0-9]+", bare(line)) and not any(map(bare, kept)):
            choices = {"a size": "drop it", "a row of colours": "write it without spaces"}
            raise Ambiguous(document.at(line), choices)
        kept.append(Line(line.number, disguised(line.text, colours)) if is_row else line)
    return kept if colours else lines, colours


def account(lines: list[Line], source: str, names: _Names, is_row: _Test = None) -> Document:
    """Tell the settings of these names, the titles and the data apart. Refuse any other line.

    A line of words is a title, unless `is_row` says otherwise. Titles may also follow the data.
    """
    document = take_settings(lines, source, names)
    lines, marks = document.data, titles.marks_in(document.data)
    start, end = 0, max((index + 1 for index, line in enumerate(lines) if bare(line)), default=0)
    for index, line in enumerate(lines):
        is_title = titles.is_title(lines, index, marks) and not (is_row and is_row(line))
        if is_title or not line.text.strip(" "):
            start = index + 1
        elif bare(line):  # a spreadsheet's empty row is data, unless a title follows
            break
    for index in range(end - 1, start, -1):
        if bare(lines[index]) and not titles.is_title(lines, index, marks):
            break
        if not (bare(lines[index]) and (is_row or "9" in marks)):  # else words may be an entry
            end = index
    marks, is_of_holes = titles.marks_in(lines[start:end]), list(names) == ["positions"]
    for index, line in enumerate(lines):
        is_dropped = not start <= index < end and bare(line)
        is_doubtful = titles.could_carry_meaning(line, marks, is_of_holes) if is_dropped else False
        if is_doubtful or (not is_dropped and _SETTING.fullmatch(bare(line)[:1000])):
            cause = f"{document.at(line)}: {quoted(bare(line))} could be a setting"
            known = ", ".join(f"'{name}:'" for name in names) or "none"
            raise InputError(cause, f"here there are {known}; use an option, or start it with %")
    return document._replace(titles=lines[:start], data=lines[start:end])
