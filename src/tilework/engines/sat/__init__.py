"""One solution from the CaDiCaL SAT solver."""

from tilework.cover import Cover
from tilework.engines.sat.cnf import clauses_of
from tilework.runtime.child import killable
from tilework.runtime.limits import tick


def solution(cover: Cover) -> list[int] | None:
    """Its moves, or None once the solver has shown that there is no solution."""

    def solve() -> list[int] | None:
        from pysat.solvers import Cadical195

        with Cadical195(bootstrap_with=clauses_of(cover).clauses) as solver:
            if not solver.solve():
                return None
            return [
                literal - 1 for literal in solver.get_model() if 0 < literal <= len(cover.moves)
            ]

    tick("asking the SAT solver")
    return killable(solve)
