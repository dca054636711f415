"""Solutions from SAT solvers."""

import random
import sys
from collections.abc import Iterable

from tilework.cover import Cover
from tilework.engines.sat.cnf import clauses_of
from tilework.runtime.limits import tick
from tilework.runtime.threads import off_the_main_thread

_CONFLICTS = 5000  # between two looks at the clock


class Asker:
    """Answers many questions about one cover, each with the help of what the others taught it.

    A *fact* is a move's number, for the fact that it is used, or a number that a call has given.
    """

    def __init__(self, cover: Cover, generator: random.Random | None = None) -> None:
        """With a generator, it leans to moves at random."""
        from pysat.solvers import Cadical195

        self._moves, self._formula = len(cover.moves), clauses_of(cover)
        self._solver = Cadical195(bootstrap_with=self._formula.clauses)
        self._formula.clauses = []
        if generator:
            moves = range(1, self._moves + 1)
            self._solver.set_phases([generator.choice((move, -move)) for move in moves])

    def require(self, some: Iterable[int], given: Iterable[int] = ()) -> None:
        """From now on one of some facts must hold, if all the given ones do."""
        self._formula.add(*(fact + 1 for fact in some), *(-fact - 1 for fact in given))

    def _fact(self) -> int:
        self._formula.variables += 1
        return self._formula.variables - 1

    def any_of(self, facts: Iterable[int]) -> int:
        """A fact that follows from each of these."""
        either = self._fact()
        for fact in facts:
            self.require([either], [fact])
        return either

    def at_least(self, least: int, facts: list[int]) -> int:
        """A fact from which it follows that so many of these hold."""
        self._formula.between([fact + 1 for fact in facts], least, None)
        enough = self._fact()
        self._formula.clauses[-1].append(-enough - 1)
        return enough

    def solution(self, using: Iterable[int] = (), avoiding: Iterable[int] = ()) -> list[int] | None:
        """The moves of one in which some facts hold and others do not, or None."""
        self._solver.append_formula(self._formula.clauses)
        self._formula.clauses, answers = [], None
        assumed = [*(fact + 1 for fact in using), *(-fact - 1 for fact in avoiding)]
        while answers is None:
            tick()
            self._solver.conf_budget(_CONFLICTS)
            answers = off_the_main_thread(lambda: self._solver.solve_limited(assumed))
        if not answers:
            return None
        return [literal - 1 for literal in self._solver.get_model()[: self._moves] if literal > 0]


def solution(cover: Cover) -> list[int] | None:
    """Its moves, or None if there is no solution. This hears neither Ctrl-C nor a timeout."""
    from pysat.solvers import Cadical195, Kissat404

    kind = Cadical195 if sys.platform == "win32" else Kissat404  # whose Windows build crashes
    with kind(bootstrap_with=clauses_of(cover).clauses) as solver:
        if not off_the_main_thread(solver.solve):
            return None
        return [literal - 1 for literal in solver.get_model() if 0 < literal <= len(cover.moves)]
