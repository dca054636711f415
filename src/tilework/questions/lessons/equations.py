"""The system behind a strip's recurrence, as equations with pictures or as a matrix."""

import functools
import io
import itertools
import re
import textwrap
from dataclasses import dataclass, replace

import numpy as np

from tilework.arrays import I64, Mask
from tilework.engines.reference import Profile
from tilework.engines.strip.system import Sum, System
from tilework.errors import InputError, LimitError, OverBudget
from tilework.geometry.board import Board
from tilework.geometry.orders import Order, keeps_slices, positions, strip_schedules
from tilework.geometry.outlines import OPEN
from tilework.geometry.pictures import picture_of
from tilework.geometry.problem import Problem
from tilework.geometry.symmetry import cell_images
from tilework.geometry.traits import BOX, Trait
from tilework.questions.counts.recurrence import require_strip
from tilework.render import colours, latex, scenes
from tilework.render.formulas import signed_sum
from tilework.render.scenes import Scene

MAX_EQUATIONS = 3000
MAX_MATRIX = 100_000
_NAMES = "fghpqrstuvw"

CONDITIONS = "The equations hold for m >= 1, and every function is 0 for m < 0."


@dataclass(frozen=True)
class Equation:
    name: str
    picture: str  # of the first slices: X is free, and a dot is covered already
    used: str  # the limited tiles used so far
    at_zero: int
    text: str
    bits: str


@dataclass(frozen=True)
class Coupled:
    answer: str
    equations: list[Equation]

    def __str__(self) -> str:
        blocks = [
            f"The strip's count is {self.answer}.\n"
            "Each function below counts the tilings of length m "
            "that start as drawn.\nA dot is a missing cell, and mirror images share a function.\n"
            + CONDITIONS
        ]
        for equation in self.equations:
            picture = equation.picture.replace("//", "\n\n").replace("/", "\n")
            used = f", with {equation.used} used" if equation.used else ""
            blocks.append(
                f"{equation.text};  {equation.name}(0) = {equation.at_zero}{used}\n"
                + textwrap.indent(picture, "    ")
            )
        return "\n\n".join(blocks)

    def _repr_latex_(self) -> str:
        return self.as_latex()

    def as_latex(self) -> str:
        def set_lines(formula: str) -> list[str]:
            return latex.broken(re.sub(r"\bf([0-9]+)", r"f_{\1}", formula))

        lines = set_lines(rf"\text{{count}}(N) = {self.answer}")
        for equation in self.equations:
            lines += set_lines(equation.text)
            (at_zero,) = set_lines(f"{equation.name}(0) = {equation.at_zero}")
            pictures = [
                rf"\qquad \texttt{{{part}}}" for part in textwrap.wrap(equation.picture, 40)
            ]
            lines += [rf"\qquad {at_zero} {pictures[0]}", *pictures[1:]]
        return latex.aligned(lines)


class Strip:
    """A strip's system, with a picture for each of its profiles."""

    def __init__(self, problem: Problem, most: int) -> None:
        require_strip(problem)
        hidden = {Trait.RULES, Trait.EDGES, Trait.OPTIONAL, Trait.GIVEN, Trait.FRACTIONS}
        problem.require(BOX - hidden, "showing the profiles")
        if 0 in problem.board.sides:
            raise InputError("a strip with a side of 0 has no profiles")
        self.problem, self.axis = problem, problem.board.sides.index(OPEN)
        self.depth = max(problem.tiles.reach[self.axis] - 1, 1)
        try:
            self.system = System(next(strip_schedules(problem, as_typed=True)), most)
        except OverBudget:
            raise LimitError("this strip has too many profiles to show one by one") from None

    def _block(self, length: int) -> Board:
        sides = [length if side == OPEN else side for side in self.problem.board.sides]
        return self.problem.board.unmarked().resized(sides)

    @functools.cached_property
    def _bits(self) -> I64:
        """Shaped like the next slices, the bit of a profile that stands for each cell, or -1."""
        block, walker = self._block(self.depth), self.system.walker
        along, across = positions(self.problem.lowered_on(block), Order(*walker.schedule.order))
        bits = np.full(block.shape, -1)
        bits[block.mask] = along * walker.breadth + across
        return bits

    def _free(self, profile: Profile) -> Mask:
        covered = [bit for bit in range(profile[0].bit_length()) if profile[0] >> bit & 1]
        return ~np.isin(self._bits, [-1, *covered])

    def picture(self, profile: Profile) -> str:
        return picture_of(self._free(profile), self.problem.tiles.lattice)

    def bits(self, profile: Profile) -> str:
        """Its bitmask in binary. The last digit is for the first line of the next slice."""
        return f"{profile[0]:0{self.system.walker.breadth}b}"

    def scene(self, profile: Profile) -> Scene:
        """The next slices, with the cells that are covered already in colour."""
        covered = (~self._free(profile)).astype(np.int64)
        drawn = scenes.of_cells(
            self._block(self.depth), covered, [colours.PAPER, colours.DISTINCT[2]]
        )
        return replace(drawn, caption=self.used(profile))

    def used(self, profile: Profile) -> str:
        names = self.problem.digit_names()
        return ", ".join(f"{n} {name}" for name, n in zip(names, profile[1], strict=True))

    def mirror_classes(self) -> dict[Profile, Profile]:
        """For each profile, the first of its mirror images."""
        block, tiles = self._block(self.depth), self.problem.tiles
        maps = [
            cell_images(symmetry, block, np.argwhere(block.mask))
            for symmetry in replace(self.problem, board=block).symmetries()
            if keeps_slices(symmetry, self.axis)
            and (tiles.unlimited or symmetry.tiles == tuple(range(len(tiles.tiles))))
        ]
        firsts: dict[object, Profile] = {}
        classes = {}
        for profile in self.system.steps:
            free = self._free(profile)
            key = min(free[image].tobytes() for image in maps), profile[1]
            classes[profile] = firsts.setdefault(key, profile)
        return classes


def coupled(strip: Strip) -> Coupled:
    system = strip.system.equations(strip.mirror_classes().__getitem__)
    few = len(system.right_sides) <= len(_NAMES)
    names = {profile: _NAMES[n] if few else f"f{n}" for n, profile in enumerate(system.right_sides)}
    places = {profile: n for n, profile in enumerate(names)}

    def written(total: Sum, variable: str) -> str:
        terms = sorted(total.items(), key=lambda term: (places[term[0][0]], term[0][1]))
        return signed_sum(
            (factor, f"{names[profile]}({variable}{-less or ''})")
            for (profile, less), factor in terms
        )

    equations = []
    for profile, name in names.items():
        start = strip.picture(profile), strip.used(profile), int(strip.system.is_flush(profile))
        text = f"{name}(m) = {written(system.right_sides[profile], 'm')}"
        equations.append(Equation(name, *start, text, strip.bits(profile)))
    return Coupled(written(system.answer, "N"), equations)


def matrix_market(strip: Strip) -> bytes:
    from scipy import io as matrix_io
    from scipy.sparse import coo_array

    system = strip.system
    numbers = {profile: index for index, profile in enumerate(system.steps)}
    entries = [
        (numbers[a], numbers[b], n) for a, row in system.steps.items() for b, n in row.items()
    ]
    rows, cols, values = zip(*entries, strict=True) if entries else ((), (), ())
    if max(map(abs, values), default=0) >= 2**63:
        raise LimitError(
            "the matrix has entries past 64 bits, which Matrix Market readers cannot hold"
        )
    comments = [
        f" Transfer matrix T of {strip.problem.board.description} by {strip.problem.tiles}.",
        " T[i,j] is the number of ways to fill one slice from profile i, leaving profile j.",
        f" The count for length N is start * T^(N-{system.head}) * end.",
        " In each profile's picture X is a free cell, and a dot is one that is covered already.",
        *(
            f" profile {index + 1} {strip.picture(profile)} start {system.start.get(profile, 0)} "
            f"end {int(system.is_flush(profile))} {strip.used(profile)}".rstrip()
            for profile, index in numbers.items()
        ),
    ]
    # The format allows 1,024 bytes a line, and a letter may take four.
    wrapped = (
        textwrap.wrap(line, 1000 if line.isascii() else 250, subsequent_indent="   ")
        for line in comments
    )
    comments = list(itertools.chain(*wrapped))
    matrix = coo_array((values, (rows, cols)), shape=(len(numbers),) * 2, dtype="int64")
    output = io.BytesIO()
    matrix_io.mmwrite(output, matrix, "\n".join(comments), field="integer", symmetry="general")
    return output.getvalue()
