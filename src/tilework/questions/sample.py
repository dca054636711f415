"""Random tilings, each as likely as its weight says."""

import random

from tilework.errors import LimitError
from tilework.geometry.problem import Problem
from tilework.geometry.tiling import Tiling
from tilework.methods import choose, table
from tilework.methods.candidate import Ask
from tilework.methods.choose import Rows
from tilework.numbers import Integer, read_integer
from tilework.questions.solve import explain_absence, require_chances
from tilework.runtime.limits import need_memory

MAX_SAMPLES = 100_000


def generators_for(seed: Integer | None, number: int) -> list[random.Random]:
    master = random.Random(
        None if seed is None else hex(read_integer(seed, "the seed", least=None))
    )
    return [random.Random(master.getrandbits(128)) for _ in range(number)]


def samples(
    problem: Problem, number: int, seed: Integer | None, rows: Rows[list[Tiling]] = table.SAMPLE
) -> list[Tiling]:
    """The first of several samples is the one that the same seed gives alone."""
    if number > MAX_SAMPLES:
        raise LimitError(f"the limit is {MAX_SAMPLES:,} samples at once")
    if choose.attempt([table.AREA], Ask(problem)):
        explain_absence(problem)
    need_memory((20 * problem.board.require_listable() + 4000) * number, "the samples")
    require_chances(problem)
    generators = generators_for(seed, number)
    found = choose.answer(rows, Ask(problem, generators=generators)).value
    return found or explain_absence(problem)
