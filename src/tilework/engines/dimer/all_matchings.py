"""Every perfect matching, with no dead ends: a whole matching is held at every step.

Another piece can replace the one on a cell exactly when an alternating cycle passes through it.
So the wait for the next tiling is polynomial, where plain search can stray for exponential time.
"""

from collections.abc import Iterator, Sequence

from tilework.cover import Cover
from tilework.engines.dimer.blossoms import ALONE, Link, Matcher
from tilework.runtime.limits import tick


def _settle(matcher: Matcher, cell: int, value: bool) -> None:
    matcher.settled[cell] = matcher.settled[matcher.partners[cell][0]] = value


def _switch(matcher: Matcher, cell: int, other: int, move: int) -> bool:
    """Use this move and settle it, if the unsettled cells can be matched round it."""
    if matcher.settled[other]:
        return False
    old = {end: matcher.partners[end] for end in (cell, other)}
    for partner, _ in old.values():
        matcher.partners[partner] = ALONE
    matcher.join(cell, other, move)
    _settle(matcher, cell, True)
    if old[other][0] == cell or not matcher.augment(old[other][0]):
        return True
    _settle(matcher, cell, False)
    for end, link in old.items():
        matcher.join(end, *link)
    return False


def matchings(cover: Cover, first: Sequence[int]) -> Iterator[list[int]]:
    """Starts from the matching `first`."""
    matcher, start = Matcher(cover, first), 0
    stack: list[tuple[int, list[Link]]] = []  # a settled cell, and the links it has yet to try
    while True:
        for cell in range(start, len(matcher.links)):
            if not matcher.settled[cell]:
                stack.append(
                    (cell, [link for link in matcher.links[cell] if link != matcher.partners[cell]])
                )
                _settle(matcher, cell, True)
        yield [matcher.partners[cell][1] for cell, _ in stack]
        while stack:
            tick("listing")
            start, untried = stack[-1]
            _settle(matcher, start, False)
            if any(_switch(matcher, start, *untried.pop()) for _ in range(len(untried))):
                break
            stack.pop()
        else:
            return
