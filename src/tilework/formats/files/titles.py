"""Which lines round the data are no rows, and which of those can carry no meaning."""

import itertools
import re
import string
from collections.abc import Sequence

from tilework.formats.pictures import SOLID, Line, bare, words_of
from tilework.formats.readings import Ambiguous

_YEAR, _MONTH = r"(19|20)\d\d", r"(jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)[a-z]*"
_DATE = (
    rf"({_YEAR}[-./]\d\d?[-./]\d\d?|(\d\d?[-./]\d\d?[-./]|(\d\d? )?{_MONTH}[ ,\d]+){_YEAR})"
    r"([ T]\d\d?:[\d:]+)?"
)
# A size, or one number or letter at the end.
_FIGURES = re.compile(r"\b\d+( ?(x|×|by) ?\d+)+\b|(?<![x×*,\d]) #?(\d+|\w):?$|:$", re.I)
_REMARK = re.compile(r"\W*(title|name|author|by|date|source|exported|created) ?:[^=]*|sep=.?", re.I)
_MEANING = re.compile(
    r"\b(layers?|number(ing|ed)|index\w*|based|from|start\w* (at|with)|origin|wrap\w*|tor(us|oidal)"
    r"|periodic|cylind\w*|m.?.bius|klein|cop(y|ies)|qty|quantity|each|once|twice|times|pair|only"
    r"|rota\w*|flip\w*|mirror\w*|fixed|one-sided|turn\w*|are|means?|marked|zero\w*|ones|dots?"
    r"|except|without|x ?\d+|(one|two|three|four|five|six|seven|eight|nine|ten) \w+s)\b"
    r"|^\W*(is |for |(cells?|grid|positions)\W+\S+$)|#(\w+[!?]|N/A|DIV)",
    re.I,
)
GAPS = r"(holes?|walls?|obstacles?|blocked|removed|missing)"
_NUMBERS = re.compile(  # two together, or one in a field of its own
    r'(?<![\w.:/-])-?[0-9]+[\s,;"]+-?[0-9]+(?![\w:/-])|[,;\t]"?[0-9]+(?![^,;\t"])|^[0-9]+"?[,;\t]'
)
SHORT, _RULE = re.compile(r"[A-Za-z][0-9]{0,3}"), re.compile(r"([-=~_*])\1{2,}")
TRUTH = dict.fromkeys(("true", "wahr", "vrai", "verdadero"), "1")
TRUTH |= dict.fromkeys(("false", "falsch", "faux", "falso"), "0")


def is_word(letters: str) -> bool:
    """Whether letters spell something. Marks repeat, or run through the alphabet."""
    small = [letter.lower() for letter in letters]  # one by one, since a last sigma would differ
    distinct, doubled = "".join(dict.fromkeys(small)), sum(map(str.__eq__, small, small[1:]))
    is_varied = len(set(small)) >= 2 + letters.isascii() and distinct not in string.ascii_lowercase
    return is_varied and 4 * doubled <= len(letters) and letters.lower() not in TRUTH


def _has_words(text: str) -> bool:
    return any(map(is_word, re.findall(r"[^\W\d_]+", text)))


def _undated(line: Line) -> str:
    text = bare(line)[:1000]
    may_have_date = re.search("[-./a-zA-Z]", text)  # `_DATE` is slow on long rows of numbers
    return re.sub(_DATE, "Date", text, flags=re.I) if may_have_date else text


def marks_in(lines: Sequence[Line]) -> set[str]:
    """The characters that the data is written in, judged by the lines that are plainly data."""
    texts = [_undated(line) for line in (*lines[:200], *lines[-200:])]
    rows = [text for text in texts if text and not (_has_words(text) or ":" in text)]
    plain = [text for text in rows if not (SHORT.fullmatch(text) or _RULE.fullmatch(text))]
    marks = set("".join(plain or rows))
    is_numeric = any(map(_NUMBERS.search, [text for text in texts if text][-3:]))
    return marks - set(' \t,;"`') | set(string.digits if is_numeric else "")


def is_words(line: Line, marks: set[str]) -> bool:
    """Whether a line could be no row of these marks, even with a slip or a remark in it."""
    text = _undated(line)
    is_data = text.startswith(("[", "{")) or ("0" in marks and _NUMBERS.search(text))
    if _REMARK.fullmatch(text) or is_data or not _has_words(text):
        return bool(_REMARK.fullmatch(text))
    first, *others = words = words_of(text)
    if not others:
        shared, is_name = sum(map(marks.__contains__, first)), first.isalpha() and first.istitle()
        is_name &= first[0] not in marks or shared < 3 < len(first)
        return not shared or is_name or first.endswith(":")
    # Where many letters are marks, short words are made of them by chance.
    drawn = [{*one} <= {*marks, "."} and (len(marks) < 5 or not one.isalpha()) for one in words]
    has_row = any(len(word) > 1 and not word.isdigit() for word in itertools.compress(words, drawn))
    starts_as_row = set(first) <= marks and len(first) > 1
    has_row |= any(map(all, itertools.pairwise(drawn)))
    return not starts_as_row and (text.endswith(":") or not has_row)


def is_short_heading(line: Line, below: Line, marks: set[str]) -> bool:
    """Whether it is a name such as L or A1, straight above a picture in one of the usual marks."""
    has_picture = (SOLID | {"X", "x"}) & marks and bare(below)
    is_name = SHORT.fullmatch(text := bare(line)) and not re.match(r"x\d", text, re.I)
    return bool(has_picture and is_name and not {text[0].lower(), text[0].upper()} & marks)


def is_title(lines: list[Line], index: int, marks: set[str]) -> bool:
    """Whether a line at an end of the data is words or a name, or a rule that is no row."""
    near = range(index - 1, index + 2)
    above, line, below = (lines[n] if 0 <= n < len(lines) else Line(0, "") for n in near)
    if not _RULE.fullmatch(rule := bare(line)):
        return is_words(line, marks) or is_short_heading(line, below, marks)
    is_under = is_words(above, marks) and rule[0] in "-_"
    if is_under and rule[0] in marks and len(rule) == len(bare(below)):
        raise Ambiguous(f"line {line.number}", {"a row": "use dots", "an underline": "drop it"})
    is_longer = len(rule) > len(bare(below if index < len(lines) / 2 else above)) > 0
    return is_under or (rule[0] not in marks and (rule[0] in "=~" or is_longer))


def is_remark(line: Line) -> bool:
    """Whether a line is empty, or harmless words."""
    return not bare(line) or (is_words(line, set("X.01")) and not could_carry_meaning(line, set()))


def could_carry_meaning(line: Line, marks: set[str], is_of_holes: bool = False) -> bool:
    """Whether a line is more than a remark, a date, or words with one figure at their end."""
    if _REMARK.fullmatch(text := _undated(line)) or _RULE.fullmatch(text):
        return False
    is_legend = re.fullmatch(rf"\W*({GAPS}|free|empty|open)\W*\w?", text, re.I) and not is_of_holes
    words = re.split(r"[\s,;\"()!?*&/]+", _FIGURES.sub("", text).lstrip("#"))
    are_words = all(re.fullmatch(r"[^\W\d_][\w'’.-]*|[-–—.]*", word) for word in words)
    has_mark = bool(words[1:]) and not {*marks, "X"}.isdisjoint(words)
    return bool(is_legend or _MEANING.search(text)) or has_mark or not are_words
