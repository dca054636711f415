"""The system behind a strip's recurrence, as equations with pictures or as a matrix."""

import io
import re
import textwrap
from dataclasses import dataclass

from tilework.engines.reference import OverBudget, Profile
from tilework.engines.strip.system import Sum, System
from tilework.errors import InputError, LimitError
from tilework.model.board import describe
from tilework.model.problem import Problem
from tilework.model.shapes import inline_picture
from tilework.questions.laws import require_strip
from tilework.render.formulas import signed_sum

MAX_EQUATIONS = 3000
MAX_MATRIX = 100_000
_NAMES = "fghpqrstuvw"


@dataclass(frozen=True)
class Equation:
    name: str
    picture: str  # of the first slices: X is free, and a dot is covered already
    used: str  # the limited tiles used so far
    at_zero: int
    text: str


@dataclass(frozen=True)
class Coupled:
    answer: str
    equations: list[Equation]

    def __str__(self) -> str:
        blocks = [
            f"The strip's count is {self.answer}.\n"
            "Each function below counts the tilings of length m "
            "that start as drawn.\nA dot is a missing cell, and mirror images share a function.\n"
            "The equations hold for m >= 1, and every function is 0 for m < 0."
        ]
        for own in self.equations:
            picture = own.picture.replace("//", "\n\n").replace("/", "\n")
            used = f", with {own.used} used" * bool(own.used)
            blocks.append(
                f"{own.text};  {own.name}(0) = {own.at_zero}{used}\n"
                + textwrap.indent(picture, "    ")
            )
        return "\n\n".join(blocks)

    def as_latex(self) -> str:
        rows = [rf"& \text{{count}}(N) = {self.answer}"] + [
            rf"& {own.text} && {own.name}(0) = {own.at_zero} && \texttt{{{own.picture}}}"
            for own in self.equations
        ]
        body = re.sub(r"\bf([0-9]+)", r"f_{\1}", " \\\\\n".join(rows))
        return f"\\begin{{align*}}\n{body}\n\\end{{align*}}"


def system_of(problem: Problem, most: int) -> System:
    require_strip(problem)
    if 0 in problem.board.shape:
        raise InputError("a strip with a side of 0 has no profiles")
    try:
        return System(problem, most)
    except OverBudget:
        raise LimitError("this strip has too many profiles to show one by one") from None


def picture_of(system: System, profile: Profile) -> str:
    return inline_picture(~system.picture(profile))


def used_by(system: System, profile: Profile) -> str:
    tiles, uses = system.problem.tiles.tiles, system.problem.counters.uses
    names = [tile.name for tile, use in zip(tiles, uses, strict=True) if any(use)]
    return ", ".join(f"{number} {name}" for name, number in zip(names, profile[1], strict=True))


def coupled(system: System) -> Coupled:
    found = system.equations()
    few = len(found.right_sides) <= len(_NAMES)
    names = {own: _NAMES[n] if few else f"f{n}" for n, own in enumerate(found.right_sides)}
    places = {own: n for n, own in enumerate(names)}

    def written(total: Sum, variable: str) -> str:
        terms = sorted(total.items(), key=lambda term: (places[term[0][0]], term[0][1]))
        return signed_sum(
            (factor, f"{names[own]}({variable}{f'-{less}' * bool(less)})")
            for (own, less), factor in terms
        )

    equations = [
        Equation(
            *(name, picture_of(system, own), used_by(system, own), int(system.is_flush(own))),
            text=f"{name}(m) = {written(found.right_sides[own], 'm')}",
        )
        for own, name in names.items()
    ]
    return Coupled(written(found.answer, "N"), equations)


def matrix_market(system: System) -> bytes:
    from scipy import io as matrix_io
    from scipy.sparse import coo_array

    numbers = {profile: index for index, profile in enumerate(system.steps)}
    entries = [
        (numbers[a], numbers[b], n) for a, row in system.steps.items() for b, n in row.items()
    ]
    rows, cols, values = zip(*entries, strict=True) if entries else ((), (), ())
    if max(values, default=0) >= 2**63:
        raise LimitError(
            "the matrix has entries past 64 bits, which Matrix Market readers cannot hold"
        )
    comments = [
        f" Transfer matrix T of {describe(system.problem.board)} by {system.problem.tiles}.",
        " T[i,j] is the number of ways to fill one slice from profile i, leaving profile j.",
        f" The count for length N is start * T^(N-{system.head}) * end.",
        " In each profile's picture X is a free cell, and a dot is one that is covered already.",
        *(
            f" profile {index + 1} {picture_of(system, own)} start {system.start.get(own, 0)} "
            f"end {int(system.is_flush(own))} {used_by(system, own)}".rstrip()
            for own, index in numbers.items()
        ),
    ]
    matrix = coo_array((values, (rows, cols)), shape=(len(numbers),) * 2, dtype="int64")
    output = io.BytesIO()
    matrix_io.mmwrite(output, matrix, "\n".join(comments), field="integer", symmetry="general")
    return output.getvalue()
