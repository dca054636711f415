"""Accounting for every line of a file: it is a comment, a setting, a title or data."""

import itertools
import re
import string
from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from tilework.errors import InputError, LimitError
from tilework.formats.files.text import ZIP_MARK, decode
from tilework.formats.pictures import BLANK, Line, disguised, read_colours
from tilework.formats.readings import Ambiguous
from tilework.numbers import quoted

SETTINGS = {  # each with its values; an empty tuple leaves them to the setting's reader
    "positions": ("cells", "holes", "holes from 0", "holes from 1"),
    "tiles": ("separate", "side by side", "in parts"),
    "marks": ("pieces", "halves"),
    "optional": ("?",),
    **dict.fromkeys(("cell", "grid", "wrap", "name", "copies", "turns", "edges", "colors"), ()),
}
_SETTING = re.compile(r"([^\W\d_][\w-]*) ?[:=][\s,;\"]*(.*)")
_REMARK = re.compile(r"\W*(title|name|author|by|date|source|notes?|comment|exported|sep)\b", re.I)
_LIKE_A_SETTING = re.compile(
    r"^[a-z][\w-]* ?[:=]\W*\S+$"
    r"|(?i:^-*(cell|tile|hole|wall|wrap|cop|turn|rule|weight|cost|mod|colou?r|edge|size|count|base"
    r"|quantity|origin|given|rows|cols|columns|width|height|rotat|flip|mirror|torus)\w* ?[:=]\W*\S"
    r"|^-*(cell|grid|wrap|copies|turns|positions)[\s,;]+\S+$|\b(1|one)[- ](based|indexed)|from 1$)"
)
_NUMBERS = re.compile(  # two together, or one in a field of its own
    r'(?<![\w.:/-])-?[0-9]+[\s,;"]+-?[0-9]+(?![\w:/-])|[,;\t]"?[0-9]+(?![^,;\t"])|^[0-9]+"?[,;\t]'
)
_FLOAT = re.compile(r'(?<![^\s,;"])-?[0-9]{1,20}(?:\.0+|(?:\.[0-9]+)?[eE]\+[01]?[0-9])(?![^\s,;"])')


class Document(NamedTuple):
    source: str  # names it in messages
    settings: dict[str, str]
    titles: list[Line]  # with the empty lines among and after them
    data: list[Line]

    def at(self, line: Line) -> str:
        return f"{self.source}, line {line.number}"


def bare(line: Line) -> str:
    """A line without the padding that a spreadsheet puts round a lone field."""
    return line.text.strip(' \t,;"')


def read_lines(data: bytes, source: str) -> list[Line]:
    """The lines of a text file, or of the one sheet of a workbook that holds more than words."""
    if not data.startswith(ZIP_MARK):
        return lines_of(decode(data, source))
    from tilework.formats.files.workbooks import sheet_texts

    sheets = {title: lines_of(text) for title, text in sheet_texts(data, source).items()}
    used = [
        title
        for title, lines in sheets.items()
        if not all(_is_remark(line, set("X.01")) for line in lines if bare(line))
    ]
    if len(used) > 1:
        raise InputError(
            f"{source} has several sheets in use ({', '.join(map(quoted, used))})",
            "keep one, or start the names of the others with %",
        )
    return sheets[used[0]] if used else next(iter(sheets.values()), [])


def typed_lines(text: str) -> Iterator[tuple[int, str]]:
    """Each line's number and its text as it was typed, without comments."""
    if max(text.count("\n"), text.count("\r")) > 2 * 10**6:
        raise LimitError("the file has more lines than the limit of 2,000,000")
    for number, line in enumerate(re.split(r"\r*\n|\r", text), start=1):
        if not line.lstrip(' \t"').startswith("%"):
            yield number, line


def lines_of(text: str) -> list[Line]:
    """The typed lines, with plain numbers. Round a Markdown fence, words are comments too."""
    lines = [Line(number, _in_whole_numbers(line)) for number, line in typed_lines(text)]
    if "```" not in text:
        return lines
    kept, inside, marks = [], False, marks_in(lines)
    for line in lines:
        inside ^= (is_fence := line.text.lstrip().startswith("```"))
        if is_fence or inside or not _is_remark(line, marks):
            kept.append(Line(line.number, "") if is_fence else line)
    return kept


def _in_whole_numbers(line: str) -> str:
    """Numerical software writes 1 as 1.0 or 1.000e+00. A lone `1.0` may be three marks."""

    def whole(match: re.Match[str]) -> str:
        number = Decimal(match[0])
        return str(int(number)) if number == int(number) and match[0] != line.strip() else match[0]

    return _FLOAT.sub(whole, line) if "e+" in line.lower() or ".0" in line else line


def is_word(letters: str) -> bool:
    """Whether letters spell something. Marks repeat, or run through the alphabet."""
    distinct = "".join(dict.fromkeys(letters.lower()))
    doubled = sum(a == b for a, b in itertools.pairwise(letters.lower()))
    is_varied = len(distinct) >= 2 + letters.isascii() and distinct not in string.ascii_lowercase
    return is_varied and 4 * doubled <= len(letters) and letters.lower() not in ("true", "false")


def _has_words(text: str) -> bool:
    return any(map(is_word, re.findall(r"[^\W\d_]+", text[:1000])))


def marks_in(lines: Sequence[Line]) -> set[str]:
    """The characters that the data is written in, judged by the lines that hold no words."""
    texts = [bare(line)[:1000] for line in (*lines[:200], *lines[-200:])]
    marks = set("".join(text for text in texts if not _has_words(text) and ":" not in text))
    is_numeric = _NUMBERS.search(next(filter(None, reversed(texts)), ""))
    return marks - set(' \t,;"`') | set(string.digits if is_numeric else "")


def is_words(line: Line, marks: set[str]) -> bool:
    """Whether a line could be no row of these marks, even with a slip or a remark in it."""
    text = bare(line)[:1000]
    if not _has_words(text) or ("0" in marks and _NUMBERS.search(text)):
        return False
    first, *others = words = re.split(r'[\s,;"]+', text)
    if not others:
        shared = sum(map(marks.__contains__, first))
        is_name = first.isalpha() and first.istitle() and (first[0] not in marks or shared < 3)
        return not shared or is_name or first.endswith(":")
    # Where many letters are marks, short words are made of them by chance.
    drawn = [
        set(word) <= marks | {"."} and (len(marks) < 5 or not word.isalpha()) for word in words
    ]
    has_row = any(len(word) > 1 and not word.isdigit() for word in itertools.compress(words, drawn))
    starts_as_row = set(first) <= marks and len(first) > 1
    has_row |= any(map(all, itertools.pairwise(drawn)))
    return not starts_as_row and (text.endswith(":") or not has_row)


def _could_be_setting(line: Line) -> bool:
    return not _REMARK.match(bare(line)) and bool(_LIKE_A_SETTING.search(bare(line)[:1000]))


def _is_remark(line: Line, marks: set[str]) -> bool:
    return is_words(line, marks) and not setting_on(line) and not _could_be_setting(line)


def setting_on(line: Line) -> tuple[str, str] | None:
    """The name and value on a line such as `cell: X`."""
    if not (match := _SETTING.fullmatch(bare(line)[:1000])):
        return None
    name = {"cells": "cell", "colours": "colors"}.get(match[1].lower(), match[1].lower())
    return (name, match[2]) if name in SETTINGS and (match[2] or name == "name") else None


def take_settings(lines: list[Line], source: str, names: Collection[str]) -> Document:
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


def account(lines: list[Line], source: str, names: Collection[str]) -> Document:
    """Tell the settings of these names, the titles and the data apart. Refuse other settings."""
    document = take_settings(lines, source, names)
    lines, marks, start = document.data, marks_in(document.data), 0
    while lines and not bare(lines[-1]):
        lines.pop()
    for index, line in enumerate(lines):
        is_remark = _REMARK.match(line.text) and _SETTING.match(bare(line))
        if not is_remark and (
            setting_on(line) or is_words(line, marks) and _could_be_setting(line)
        ):
            raise InputError(
                f"{document.at(line)}: {quoted(bare(line))} could be a setting, but here those are "
                + ", ".join(f"'{name}:'" for name in names),
                "give it as an option, or start the line with % to make it a comment",
            )
        if is_remark or is_words(line, marks) or not line.text.strip(" "):
            start = index + 1
        elif bare(line):  # a spreadsheet's empty row is data, unless a title follows
            break
    return document._replace(titles=lines[:start], data=lines[start:])
