"""Every perfect matching, with no dead ends: a whole matching is held at every step.

Another domino can replace the one on a cell exactly when an alternating cycle passes through it.
So the wait for the next tiling is polynomial, where plain search can stray for exponential time.
"""

from collections.abc import Iterator, Sequence

from tilework.cover import Cover
from tilework.runtime.limits import tick

Link = tuple[int, int]  # the other cell, and the move


class _Matcher:
    def __init__(self, cover: Cover, first: Sequence[int]) -> None:
        pairs = cover.moves.tolist()
        self.links: list[list[Link]] = [[] for _ in range(cover.item_count)]
        for move, (one, other) in enumerate(pairs):
            self.links[one].append((other, move))
            self.links[other].append((one, move))
        self.partners: list[Link] = [(0, 0)] * len(self.links)
        for move in first:
            self.join(pairs[move][0], pairs[move][1], move)
        self.settled = [False] * len(self.links)

    def join(self, one: int, other: int, move: int) -> None:
        self.partners[one], self.partners[other] = (other, move), (one, move)

    def settle(self, cell: int, value: bool) -> None:
        self.settled[cell] = self.settled[self.partners[cell][0]] = value

    def switch(self, cell: int, other: int, move: int) -> bool:
        """Use this move, if the unsettled cells can be matched round it."""
        start = self.partners[other][0]
        reached: dict[int, tuple[int, int, int]] = {start: (cell, other, move)}
        queue = [] if self.settled[other] else [start]
        for here in queue:
            if here == cell:
                while here != start:
                    self.join(*reached[here])
                    here = reached[here][0]
                self.join(cell, other, move)
                return True
            for near, link in self.links[here]:
                onward = self.partners[near][0]
                if not self.settled[near] and onward not in reached:
                    reached[onward] = here, near, link
                    queue.append(onward)
        return False


def matchings(cover: Cover, first: Sequence[int]) -> Iterator[list[int]]:
    """Starts from the matching `first`."""
    matcher, start = _Matcher(cover, first), 0
    stack: list[tuple[int, list[Link]]] = []  # a settled cell, and the links it has yet to try
    while True:
        for cell in range(start, len(matcher.links)):
            if not matcher.settled[cell]:
                stack.append(
                    (cell, [link for link in matcher.links[cell] if link != matcher.partners[cell]])
                )
                matcher.settle(cell, True)
        yield [matcher.partners[cell][1] for cell, _ in stack]
        while stack:
            tick("listing")
            start, untried = stack[-1]
            matcher.settle(start, False)
            if any(matcher.switch(start, *untried.pop()) for _ in range(len(untried))):
                matcher.settle(start, True)
                break
            stack.pop()
        else:
            return
