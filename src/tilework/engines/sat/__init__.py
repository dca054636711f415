"""Solutions from SAT solvers."""

from collections.abc import Iterable

from tilework.cover import Cover
from tilework.engines.sat.cnf import clauses_of
from tilework.runtime.limits import tick
from tilework.runtime.threads import off_the_main_thread

_CONFLICTS = 5000  # between two looks at the clock


class Asker:
    """Answers many questions about one cover, each with the help of what the others taught it."""

    def __init__(self, cover: Cover) -> None:
        from pysat.solvers import Cadical195

        self._solver = Cadical195(bootstrap_with=clauses_of(cover).clauses)

    def has_solution(self, using: Iterable[int], avoiding: int) -> bool:
        assumed, answers = [*(move + 1 for move in using), -avoiding - 1], None
        while answers is None:
            tick()
            self._solver.conf_budget(_CONFLICTS)
            answers = off_the_main_thread(lambda: self._solver.solve_limited(assumed))
        return bool(answers)


def solution(cover: Cover) -> list[int] | None:
    """Its moves, or None if there is no solution. This hears neither Ctrl-C nor a timeout."""
    from pysat.solvers import Kissat404

    with Kissat404(bootstrap_with=clauses_of(cover).clauses) as solver:
        if not off_the_main_thread(solver.solve):
            return None
        return [literal - 1 for literal in solver.get_model() if 0 < literal <= len(cover.moves)]
