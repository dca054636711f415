"""Random tilings, each as likely as its weight says."""

import contextlib
import logging
import random
from collections.abc import Iterator

from tilework.errors import LimitError, OutOfTime, Unanswerable
from tilework.geometry.problem import Problem
from tilework.geometry.tiling import Tiling
from tilework.methods import choose, solving, table
from tilework.methods.candidate import Ask
from tilework.methods.choose import Outcome, Rows
from tilework.numbers import Integer, read_integer
from tilework.questions.tilings.solve import explain_absence, require_chances, solve
from tilework.runtime.limits import need_memory

MAX_SAMPLES = 100_000


def generators_for(seed: Integer | None, number: int) -> list[random.Random]:
    master = random.Random(
        None if seed is None else hex(read_integer(seed, "the seed", least=None))
    )
    return [random.Random(master.getrandbits(128)) for _ in range(number)]


def samples(
    problem: Problem, number: int, seed: Integer | None, approx: bool = False
) -> list[Tiling]:
    """The first of several samples is the one that the same seed gives alone."""
    with advising(approx):
        outcome = drawn(problem, number, seed, table.APPROX_SAMPLE if approx else table.SAMPLE)
    if outcome.estimate.method == "chain":
        say_approximate(
            "this is close to uniform, from a random walk that passed its test of mixing"
        )
    return outcome.value


def drawn(
    problem: Problem, number: int, seed: Integer | None, rows: Rows[list[Tiling]]
) -> Outcome[list[Tiling]]:
    if number > MAX_SAMPLES:
        raise Unanswerable(f"the limit is {MAX_SAMPLES:,} samples at once")
    if choose.attempt([table.AREA], Ask(problem)):
        explain_absence(problem)
    need_memory((20 * problem.board.require_listable() + 4000) * number, "the samples")
    require_chances(problem)
    outcome = solving.answer(rows, Ask(problem, generators=generators_for(seed, number)))
    return outcome if outcome.value else explain_absence(problem)


def say_approximate(words: str) -> None:
    logging.getLogger("tilework").warning("approximate: %s", words)


@contextlib.contextmanager
def advising(approx: bool) -> Iterator[None]:
    """Add to a refusal what asks for less."""
    try:
        yield
    except LimitError as error:
        if isinstance(error, OutOfTime) or not isinstance(error, Unanswerable):
            lesser = "`solve` with {seed} gives a tiling that only looks random"
            error.advise(lesser if approx else "{approx} may give a nearly exact answer")
        raise


def shuffled(problem: Problem, seed: Integer | None) -> Tiling:
    """The tiling that `solve` finds; with a seed, after a walk that claims no distribution."""
    if seed is None:
        return solve(problem)
    if problem.pipes:  # which the walk would take apart
        return drawn(problem, 1, seed, table.ANY_SAMPLE).value[0]
    from tilework.methods import chains

    (generator,) = generators_for(seed, 1)
    return chains.shuffled(problem, solve(problem), generator)
