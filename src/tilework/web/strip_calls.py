"""What the Strip view asks."""

from dataclasses import asdict

from tilework.arithmetic.digits import decimal
from tilework.errors import LimitError
from tilework.geometry.board import box
from tilework.geometry.outlines import OPEN
from tilework.geometry.problem import Problem
from tilework.numbers import read_integer, read_modulus
from tilework.questions.counts import count as counting
from tilework.questions.counts import recurrence as recurrences
from tilework.questions.lessons import equations
from tilework.questions.posing.description import Description
from tilework.render import formulas
from tilework.web.requests import MAX_SIDE, Data, number, text, tiles_of
from tilework.web.tile_calls import figures

_MAX_PROFILES, _MAX_COLUMN, _MAX_DIGITS = 400, 500, 200_000


def _strip(request: Data, length: int = OPEN) -> Problem:
    board = box(number(request, "height", MAX_SIDE, least=1), length)
    return Description(tiles_of(request), grid="square").family(board)


def system(request: Data) -> Data:
    strip = equations.Strip(_strip(request), _MAX_PROFILES)
    matrix = strip.system
    numbers = {profile: index for index, profile in enumerate(matrix.steps)}
    profiles = [
        {"picture": strip.picture(p), "used": strip.used(p), "flush": matrix.is_flush(p)}
        | {"bits": strip.bits(p)}
        for p in numbers
    ]
    rows = matrix.steps.items()
    entries = [[numbers[a], numbers[b], decimal(n)] for a, row in rows for b, n in row.items()]
    coupled = asdict(equations.coupled(strip)) | {"conditions": equations.CONDITIONS}
    return {
        "profiles": profiles,
        "entries": entries,
        "figures": figures(strip.problem.tiles),
    } | coupled


def column(request: Data) -> Data:
    """The count of each profile after some columns, and after one fewer."""
    matrix = equations.Strip(_strip(request), _MAX_PROFILES).system
    vectors = matrix.vectors(number(request, "column", _MAX_COLUMN) + 1)
    return {"counts": [[decimal(ways.get(p, 0)) for p in matrix.steps] for ways in vectors[-2:]]}


def recurrence(request: Data) -> Data:
    law = recurrences.recurrence(_strip(request))
    return formulas.as_data(law) | {
        "scope": formulas.scope(law),
        "rule": formulas.rule(law),
        "condition": formulas.condition(law),
        "terms": formulas.first_terms(law),
        "above": formulas.polynomial(law.numerator),
        "below": formulas.polynomial(law.denominator),
    }


def term(request: Data) -> Data:
    problem = _strip(request, read_integer(text(request, "length"), "the length"))
    modulus = read_modulus(text(request, "mod", "").strip() or None)
    total = int(counting.count(counting.Question(problem, modulus)).total)
    if total.bit_length() > _MAX_DIGITS * 3.33:
        raise LimitError(f"the count has more than {_MAX_DIGITS:,} digits", "use {mod}")
    return {"count": decimal(total)}
