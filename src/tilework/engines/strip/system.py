"""The transfer matrix of a strip, and its coupled equations, from the plain DP."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from tilework.cover.schedule import Schedule
from tilework.engines.reference import Profile, Walker, Ways, strip_ways
from tilework.errors import LimitError

Sum = Counter[tuple[Profile, int]]  # (profile, how much shorter) -> factor


@dataclass(frozen=True)
class Equations:
    """p(m) counts the tilings of m slices whose first are partly covered, as profile p shows."""

    answer: Sum  # the strip's own count
    right_sides: dict[Profile, Sum]


class System:
    """The profiles that lie on the way to some tiling, and one slice's step between them."""

    def __init__(self, schedule: Schedule, most: int) -> None:
        self.walker, self.head = Walker(schedule, 3000 * most), schedule.length - 1
        start = next(itertools.islice(strip_ways(self.walker, None), self.head, None))
        steps: dict[Profile, Ways] = {}
        queue, seen = list(start), set(start)
        for profile in queue:
            steps[profile] = self.walker.cross({profile: 1}, schedule.runs[-1][0])
            queue += sorted(steps[profile].keys() - seen)
            seen |= steps[profile].keys()
            if len(queue) > most:
                raise LimitError(f"this strip has more than {most:,} profiles, too many to show")
        live = self._live(steps)
        self.start = {p: ways for p, ways in start.items() if p in live}
        self.steps = {
            p: {q: n for q, n in steps[p].items() if q in live} for p in queue if p in live
        }

    def is_flush(self, profile: Profile) -> bool:
        return not profile[0] and self.walker.schedule.counters.accepts(profile[1])

    def _live(self, steps: dict[Profile, Ways]) -> set[Profile]:
        earlier = defaultdict(list)
        for profile, following in steps.items():
            for other in following:
                earlier[other].append(profile)
        queue = list(filter(self.is_flush, steps))
        live = set(queue)
        for profile in queue:
            queue += [other for other in earlier[profile] if other not in live]
            live.update(earlier[profile])
        return live

    def vectors(self, count: int) -> list[Ways]:
        """The start vector, and what each further slice makes of it."""
        vectors = [self.start]
        while len(vectors) < count:
            vectors.append(defaultdict(int))
            for profile, ways in vectors[-2].items():
                for following, factor in self.steps[profile].items():
                    vectors[-1][following] += ways * factor
        return vectors

    def equations(self, merged: Callable[[Profile], Profile]) -> Equations:
        """`merged` sends each profile to the first of those with the same counts."""

        def as_sum(ways: Ways, shorter: int) -> Sum:
            total: Sum = Counter()
            for profile, factor in ways.items():
                total[merged(profile), shorter] += factor
            return total

        answer = as_sum(self.start, self.head)
        sides = {p: as_sum(ways, 1) for p, ways in self.steps.items() if merged(p) == p}
        for profile in reversed(list(sides)):
            if len(sides[profile]) == 1 and not self.is_flush(profile):
                (((onward, delay), factor),) = sides.pop(profile).items()
                for total in (answer, *sides.values()):
                    for _, shorter in [term for term in total if term[0] == profile]:
                        total[onward, shorter + delay] += factor * total.pop((profile, shorter))
        return Equations(answer, sides)
