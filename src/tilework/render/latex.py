"""Text and long formulas that LaTeX can set, within the width of a page."""

import re
import textwrap
import unicodedata
from collections.abc import Iterable

_WIDTH = 62  # characters of a formula on one line
_SPECIAL = {mark: "\\" + mark for mark in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
}
_COMBINING = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"
_ACCENTS = dict(zip(_COMBINING, "`'^~=u.\"rHvc", strict=True))
_BUILT_IN = "ßæÆøØœŒłŁ"


def escape(words: str) -> str:
    return "".join(map(_letter, unicodedata.normalize("NFC", words)))


def _letter(mark: str) -> str:
    """pdfLaTeX stops at a letter that its fonts lack, so such a one is written by its number."""
    if mark.isascii() or mark in _BUILT_IN:
        return _SPECIAL.get(mark, mark)
    base, *accents = list(unicodedata.normalize("NFD", mark))
    if base.isascii() and base.isalpha() and len(accents) == 1 and accents[0] in _ACCENTS:
        return f"\\{_ACCENTS[accents[0]]}{{{base}}}"
    if mark in "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ":
        name = unicodedata.name(mark).split()[-1].replace("LAMDA", "LAMBDA")
        return f"$\\{name.title() if mark.isupper() else name.lower()}$"
    return f"[U+{ord(mark):04X}]"


def prose(words: str) -> list[str]:
    numbered = "".join(_letter(mark) if "[U+" in _letter(mark) else mark for mark in words)
    return [rf"\text{{{escape(line)}}}" for line in textwrap.wrap(numbered, _WIDTH - 8)]


def fits(formula: str) -> bool:
    return len(formula) <= _WIDTH


def broken(formula: str) -> list[str]:
    """Lines that break before a sign or after a comma, or inside a number too long for one."""
    terms = re.split(r" (?=[-+] )|(?<=,) ", formula)
    lines = [""]
    broken = (re.sub(r"([0-9]{50})(?=[0-9])", "\\1\n", term) for term in terms)
    for part in (part for term in broken for part in re.split(r"(?<=\n)", term)):
        if lines[-1] and (lines[-1].endswith("\n") or not fits(lines[-1] + part)):
            lines.append("")
        lines[-1] += " " + part
    first, *others = (line.strip() for line in lines)
    return [first, *(rf"\quad {{}} {line}" for line in others)]


def aligned(lines: Iterable[str]) -> str:
    rows = [f"& {line}" for line in lines]
    block = "\n".join([r"\begin{align*}", " \\\\\n".join(rows), r"\end{align*}"])
    return block if len(rows) <= 25 else f"{{\\allowdisplaybreaks\n{block}\n}}"
