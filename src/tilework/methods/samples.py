"""Ways to samples by weight, and to the weight of the tilings that hold each placement.

Where there is no tiling, each gives an empty list.
"""

from collections.abc import Callable
from functools import partial

from tilework.arrays import I64
from tilework.engines import reference
from tilework.engines.reference.plain_backtrace import PlainBacktrace
from tilework.engines.sweep.protocol import Backtrace
from tilework.errors import OverBudget
from tilework.geometry.tiling import Tiling, from_moves
from tilework.methods import candidate, listings
from tilework.methods.candidate import Ask
from tilework.methods.counts import plain_schedule
from tilework.runtime.limits import need_memory

Traced = tuple[I64, Backtrace | None]  # the cover's number for each move, and the ways back


def by_shuffled_search(ask: Ask) -> list[Tiling] | None:
    """Not uniform, but quick."""
    solutions = listings.few(Ask(ask.problem, most=1), *ask.generators)
    if solutions is None:
        return None
    return [from_moves(ask.problem.lowering, moves) for moves in solutions]


def _all_solutions(ask: Ask) -> list[list[int]]:
    if (batches := listings.by_quick_search(ask)) is None:
        raise OverBudget
    solutions = []
    for (moves,) in batches:
        solutions.append(moves.tolist())
        need_memory(len(solutions) * (100 + 40 * len(moves)), "holding every tiling of this puzzle")
    return solutions


def by_list(ask: Ask) -> list[Tiling]:
    solutions, lowering = _all_solutions(ask), ask.problem.lowering
    return [
        from_moves(lowering, generator.choice(solutions))
        for generator in ask.generators
        if solutions
    ]


def uses_by_list(ask: Ask) -> list[int]:
    uses, solutions = [0] * len(ask.problem.cover.moves), _all_solutions(ask)
    for moves in solutions:
        for move in moves:
            uses[move] += 1
    return [*uses, len(solutions)] if solutions else []


def _by_reference(ask: Ask) -> Traced:
    schedule = plain_schedule(ask.problem, whole=True)
    backtrace = PlainBacktrace(reference.Walker(schedule, 3 * candidate.PLAIN_BUDGET))
    return schedule.sources, backtrace if backtrace.totals else None


def _by_sweep(ask: Ask, is_quick: bool = False) -> Traced:
    from tilework.methods import sweeps

    problem, kind = ask.problem, "diagrams" if ask.problem.pipes else "any"  # lists take no signs
    sweep = listings.short_list(problem) if is_quick else sweeps.whole(problem, 20, kind=kind)
    return sweep.schedule.sources, sweep.backtrace()


def _samples(traced: Callable[[Ask], Traced], ask: Ask) -> list[Tiling]:
    sources, backtrace = traced(ask)
    chosen = backtrace.sample(list(ask.generators)) if backtrace else []
    return [from_moves(ask.problem.lowering, sources[moves]) for moves in chosen]


def _uses(traced: Callable[[Ask], Traced], ask: Ask) -> list[int]:
    sources, backtrace = traced(ask)
    if not backtrace:
        return []
    (counts, total), uses = backtrace.uses(), [0] * len(ask.problem.cover.moves)
    for source, count in zip(sources.tolist(), counts, strict=True):
        uses[source] += count
    return [*uses, total] if total else []


_by_quick_sweep = partial(_by_sweep, is_quick=True)
by_reference, uses_by_reference = partial(_samples, _by_reference), partial(_uses, _by_reference)
by_sweep, uses_by_sweep = partial(_samples, _by_sweep), partial(_uses, _by_sweep)
by_quick_sweep, uses_by_quick_sweep = (
    partial(_samples, _by_quick_sweep),
    partial(_uses, _by_quick_sweep),
)
