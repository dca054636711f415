"""One solution from the Kissat SAT solver."""

from tilework.cover import Cover
from tilework.engines.sat.cnf import clauses_of


def solution(cover: Cover) -> list[int] | None:
    """Its moves, or None if there is no solution. This hears neither Ctrl-C nor a timeout."""
    from pysat.solvers import Kissat404

    with Kissat404(bootstrap_with=clauses_of(cover).clauses) as solver:
        if not solver.solve():
            return None
        return [literal - 1 for literal in solver.get_model() if 0 < literal <= len(cover.moves)]
