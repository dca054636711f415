"""The one chooser. It alone decides which method runs, and it alone resumes, falls back and races.

1. The rows that support the problem are asked in turn, starting with any that has saved work.
2. The first offer leads. If it is slow and no formula, a quicker one from a later row replaces it.
3. If the leader's time is in doubt, the rows of other names race it once its head start is over.
4. If the leader declines or passes a limit, the choice is made again among the other rows.
5. If none is left, the refusal is that of the method which came nearest to fitting.
"""

import contextlib
import copy
import functools
import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Generic, NamedTuple

from tilework.errors import InputError, LimitError, OverBudget, Refusal, TooLarge
from tilework.geometry.problem import Problem
from tilework.geometry.traits import Traits, unsupported
from tilework.methods.candidate import Answer, Ask, Candidate, Estimate
from tilework.runtime.checkpoint import Store
from tilework.runtime.limits import show_seconds, working_clock
from tilework.runtime.rivals import race, within
from tilework.runtime.settings import current

AUTO = "auto"
_ASKING_SHARE, _LEAST_ASKING, _MOST_ASKING = 0.05, 0.75, 5.0  # of the leader's time; seconds
_WORTH_MEASURING, _HOPELESS = 60, 3600  # seconds, past which a method of unknown time is tried
_MOST_FALLBACK, _MOST_SECONDS = 86_400, 10 * 365 * 86_400
_ROUGHNESS = 30  # how many times too low a rough estimate is taken to be


@dataclass(frozen=True, eq=False)
class Row(Generic[Answer]):
    name: str
    offer: Callable[[Ask], Candidate[Answer] | None]
    traits: Traits
    needs: Callable[[Problem], bool] = lambda _: True  # without this it would be wrong
    suits: Callable[[Ask], bool] = lambda _: True  # without this it is tried only by name
    saves: tuple[str, ...] = ()  # the roles of its checkpoint files
    head_start: Callable[[Problem], float] | None = None  # in seconds; without one it is not raced
    asked_above: float = 5.0  # seconds of the leader's, from which it is asked too
    challenges: str = ""  # a leader of this name is always compared with it
    walks: bool = False  # it starts from a known tiling, which `solving.py` finds for it
    is_formula: bool = False  # nothing is quicker, so while it leads no other row is asked

    def supports(self, problem: Problem) -> bool:
        return problem.traits <= self.traits and self.needs(problem)


Rows = Sequence[Row[Answer]]


class Outcome(NamedTuple, Generic[Answer]):
    value: Answer
    estimate: Estimate  # of the method that gave it


def answer(rows: Rows[Answer], ask: Ask, name: str = AUTO) -> Outcome[Answer]:
    """By the best row, or by the best of one name."""
    if outcome := attempt(rows, ask, name):
        return outcome
    raise refusal(rows, ask.problem, name)


def attempt(rows: Rows[Answer], ask: Ask, name: str = AUTO) -> Outcome[Answer] | None:
    """None if every row declines."""
    return _Choice(rows, ask, name).run()


def estimate(rows: Rows[Answer], ask: Ask, name: str = AUTO) -> Estimate:
    """The leader's figures. The time to choose counts too, as a real run spends it."""
    began, choice = working_clock(), _Choice(rows, ask, name)
    if not (leader := choice.take_best()):
        raise refusal(rows, ask.problem, name)
    choosing, (row, best) = working_clock() - began, leader
    figures = best.measured()
    if figures.at_least and (rival := within(_MOST_ASKING, choice.rivals_of(row).take_best)):
        is_quicker = (rival[1].estimate.seconds or math.inf) < _ROUGHNESS * (figures.seconds or 0)
        figures = rival[1].estimate if is_quicker else figures
    return replace(figures, seconds=None if figures.seconds is None else figures.seconds + choosing)


def offers(rows: Rows[Answer], ask: Ask) -> Iterator[Candidate[Answer]]:
    """Each row's offer, in the order of the table."""
    choice = _Choice(rows, ask, AUTO)
    return filter(None, map(choice.offer_of, list(choice.rows)))


def has_rows(rows: Rows[Answer], ask: Ask, name: str) -> bool:
    return bool(_Choice(rows, ask, name).rows)


def require_support(rows: Rows[Answer], problem: Problem, name: str = AUTO) -> None:
    if not any(row.supports(problem) and name in (AUTO, row.name) for row in rows):
        raise refusal(rows, problem, name)


def refusal(rows: Rows[Answer], problem: Problem, name: str) -> InputError:
    subject = "this question" if name == AUTO else f"the method {name}"
    lacking = (problem.traits - row.traits for row in rows if name in (AUTO, row.name))
    if others := min(lacking, key=len):
        return unsupported(subject, others)
    return InputError(f"{subject} is not for the tiles {problem.tiles}")


class _Choice(Generic[Answer]):
    """The rows that are still in the running."""

    def __init__(self, rows: Rows[Answer], ask: Ask, name: str) -> None:
        self.ask, self.name, self.refused = ask, name, list[LimitError]()
        self._offers: Callable[[object], Candidate[Answer] | None] = functools.cache(
            lambda offer: offer(ask)
        )
        able = [row for row in rows if name in (AUTO, row.name) and row.supports(ask.problem)]
        self.begun = [row for row in able if self._has_saved(row)]
        others = (row for row in able if row not in self.begun)
        self.rows = self.begun + [row for row in others if name != AUTO or row.suits(ask)]

    def _has_saved(self, row: Row[Answer]) -> bool:
        if not row.saves or not current().checkpoint:
            return False
        return any(map(Store(self.ask.problem.identity()).has, row.saves))

    def rivals_of(self, leader: Row[Answer]) -> "_Choice[Answer]":
        return _Choice([row for row in self.rows if row.name != leader.name], self.ask, self.name)

    def run(self, began: float = -math.inf) -> Outcome[Answer] | None:
        """As a rival since `began`, a method waits until an eighth of its own time has passed."""
        while leader := self.take_best():
            row, candidate = leader
            seconds = candidate.estimate.seconds or 0
            if seconds > (_MOST_FALLBACK if self.refused else _MOST_SECONDS):
                self.refused.append(self._too_slow(candidate.estimate))
                continue
            if (wait := began + seconds / 8 - working_clock()) > 0:
                time.sleep(wait)
            work, rivals = functools.partial(_outcome, candidate), self.rivals_of(row)
            if row.head_start and rivals.rows and (candidate.estimate.is_rough or not seconds):
                rival = functools.partial(_rival, rivals.rows, self.ask, self.name, working_clock())
                head_start = row.head_start(self.ask.problem) + 3 * seconds
                work = functools.partial(race, work, rival, head_start)
            if self.refused and candidate.estimate.is_rough and not seconds:
                work = functools.partial(within, _LEAST_ASKING, work)  # it may never end
            with Refusal() as refused, contextlib.suppress(OverBudget):
                if outcome := work():
                    return outcome
            self.refused += [refused.error] if refused.error else []
        return None

    def _too_slow(self, figures: Estimate) -> LimitError:
        advice = "try a smaller board" + ("" if self.name == AUTO else ", or leave out {method}")
        wait = show_seconds(seconds := figures.seconds or 0)
        return TooLarge(f"the {figures.method} would take about {wait}", advice).by(
            seconds / _MOST_FALLBACK
        )

    def take_best(self) -> tuple[Row[Answer], Candidate[Answer]] | None:
        best, began = None, 0.0
        for row in list(self.rows):
            offer = self._quicker(row, *best, began) if best else self.offer_of(row)
            if offer:
                best, began = (row, offer), began or working_clock()
        if best:
            others = [row for row in self.rows if row.offer != best[0].offer]
            more = best[1].otherwise
            self.rows = [replace(best[0], offer=more), *others] if more else others
        elif self.refused:
            # A copy, since its traceback will hold this choice, with all that was offered.
            raise copy.copy(min(self.refused, key=lambda error: error._excess))
        return best

    def offer_of(self, row: Row[Answer]) -> Candidate[Answer] | None:
        """A row that declines, or is past a limit, is out of the running."""
        with Refusal() as refused, contextlib.suppress(OverBudget):
            if offer := self._offers(row.offer):
                return offer
        self.refused += [refused.error] if refused.error else []
        self.rows.remove(row)
        return None

    def _quicker(
        self, row: Row[Answer], leading: Row[Answer], lead: Candidate[Answer], began: float
    ) -> Candidate[Answer] | None:
        leader, seconds = lead.estimate, lead.estimate.seconds or 0
        patience = min(max(_ASKING_SHARE * seconds, _LEAST_ASKING), _MOST_ASKING)
        patience += math.inf if row.challenges == leading.name else began - working_clock()
        is_settled = leading.is_formula or leading in self.begun
        if is_settled or (seconds <= row.asked_above and patience < math.inf):
            return None
        if patience < 0 or not (offer := within(patience, lambda: self._offers(row.offer))):
            return None
        figures = offer.estimate
        if figures.seconds is None and offer.measure and seconds > _WORTH_MEASURING:
            figures = within(math.inf, offer.measure) or replace(figures, seconds=math.inf)
        if figures.seconds is None or figures.at_least:
            return offer if seconds > _HOPELESS else None
        doubt = _ROUGHNESS if figures.is_rough and not leader.is_rough else 1
        return offer if figures.seconds * doubt < seconds else None


def _rival(rows: Rows[Answer], ask: Ask, name: str, began: float) -> Outcome[Answer] | None:
    return _Choice(rows, ask, name).run(began)


def _outcome(candidate: Candidate[Answer]) -> Outcome[Answer] | None:
    if (value := candidate.run()) is None:
        return None
    return Outcome(value, candidate.measured())
