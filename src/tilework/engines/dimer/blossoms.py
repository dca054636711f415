"""Matchings in any graph, by Edmonds' augmenting paths, which shrink the odd cycles they meet."""

from collections.abc import Iterable

from tilework.cover import Cover

Link = tuple[int, int]  # the other cell, and the move
ALONE = (-1, -1)


class Matcher:
    """Every move covers two items. Paths keep clear of the `settled` ones."""

    def __init__(self, cover: Cover, first: Iterable[int]) -> None:
        """It starts with as many of the `first` moves as fit, in turn."""
        pairs = cover.moves.tolist()
        self.links: list[list[Link]] = [[] for _ in range(cover.item_count)]
        for move, (one, other) in enumerate(pairs):
            self.links[one].append((other, move))
            self.links[other].append((one, move))
        self.partners, self.settled = [ALONE] * len(self.links), [False] * len(self.links)
        for move in first:
            if all(self.partners[end] == ALONE for end in pairs[move]):
                self.join(pairs[move][0], pairs[move][1], move)

    @property
    def moves(self) -> list[int]:
        return [move for cell, (other, move) in enumerate(self.partners) if cell < other]

    def join(self, one: int, other: int, move: int) -> None:
        self.partners[one], self.partners[other] = (other, move), (one, move)

    def augment(self, root: int) -> "Tree | None":
        """Give a lone cell a partner, or else return what stands in the way."""
        tree = Tree(self.partners, root)
        for here in tree.queue:
            for near, move in self.links[here]:
                if self.settled[near] or (near in tree.parents and near not in tree.outer):
                    continue
                if near in tree.outer:
                    tree.shrink(here, near, move)
                    continue
                tree.parents[near] = here, move
                if self.partners[near] == ALONE:
                    while near >= 0:
                        here, move = tree.parents[near]
                        freed = self.partners[here][0]
                        self.join(here, near, move)
                        near = freed
                    return None
                tree.add_outer(self.partners[near][0])
        return tree


class Tree:
    """Alternating paths from a lone cell. The *outer* cells are an even number of steps away."""

    def __init__(self, partners: list[Link], root: int) -> None:
        self._partners, self.queue, self.outer = partners, [root], {root}
        self.parents: dict[int, Link] = {}
        self._bases: dict[int, int] = {}

    def add_outer(self, cell: int) -> None:
        if cell not in self.outer:
            self.outer.add(cell)
            self.queue.append(cell)

    def _base(self, cell: int) -> int:
        """Of the shrunken cycle that holds it."""
        while cell in self._bases:
            self._bases[cell] = cell = self._bases.get(self._bases[cell], self._bases[cell])
        return cell

    def _meeting(self, one: int, other: int) -> int:
        passed = set()
        while True:
            if one >= 0:
                if (one := self._base(one)) in passed:
                    return one
                passed.add(one)
                one = self.parents.get(self._partners[one][0], ALONE)[0]
            one, other = other, one

    def shrink(self, one: int, other: int, move: int) -> None:
        """A move between two outer cells closes an odd cycle, all of which is then outer."""
        if self._base(one) == self._base(other):
            return
        base, joined = self._meeting(one, other), []
        for here, link in ((one, (other, move)), (other, (one, move))):
            while self._base(here) != base:
                self.parents[here], partner = link, self._partners[here][0]
                self.add_outer(partner)
                joined += [here, partner]
                here, link = self.parents[partner][0], (partner, self.parents[partner][1])
        self._bases |= dict.fromkeys(set(map(self._base, joined)), base)
