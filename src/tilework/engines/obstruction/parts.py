"""The plainest reasons: a tile that fits nowhere, too few of one, or parts that are cut off."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from tilework.arrays import I64, Mask
from tilework.cover import Cover
from tilework.cover.components import components
from tilework.engines.obstruction import Obstruction, Stock, by_area

_MAX_PARTS = 200


class Shortages(NamedTuple):
    cover: Cover
    stocks: Sequence[Stock]
    owners: I64  # [move] the stock that it takes from
    tiles: Sequence[str]  # their names
    cells: Callable[[int], str]  # likewise

    def _covered(self, moves: Mask) -> Mask:
        covered = np.zeros(self.cover.item_count + 1, dtype=bool)
        covered[self.cover.moves[moves]] = True
        return covered[:-1]

    def _listed(self, marked: Mask) -> str:
        *names, last = (f"({self.cells(item)})" for item in np.flatnonzero(marked)[:5].tolist())
        if marked.sum() > 5:
            return f"{', '.join(names)}, ..."
        return f"{', '.join(names)} and {last}" if names else last

    def by_unplaced(self) -> Obstruction | None:
        for tile, placements in enumerate(np.bincount(self.owners, minlength=len(self.stocks))):
            if self.stocks[tile].least and not placements:
                return Obstruction("cell", f"{self.tiles[tile]} must be used, but fits nowhere")
        return None

    def by_too_few(self) -> Obstruction | None:
        """Some cells can be covered only by the smallest tiles, or by one tile."""
        sizes = np.array([stock.size for stock in self.stocks])
        alone = ([tile] for tile in range(min(len(sizes), 100)))
        smallest = [np.flatnonzero(sizes <= size).tolist() for size in np.unique(sizes)[:3]]
        for chosen in (*alone, *smallest):
            mosts = [self.stocks[tile].most for tile in chosen]
            if None in mosts or len(chosen) == len(sizes):
                continue
            is_chosen = np.isin(self.owners, chosen)
            needy = ~self._covered(~is_chosen)
            each = np.append(needy, False)[self.cover.moves].sum(axis=1)
            served = sum(
                (most or 0) * int(each[self.owners == tile].max(initial=0))
                for tile, most in zip(chosen, mosts, strict=True)
            )
            if needy.sum() > served:
                names = [self.tiles[tile] for tile in chosen]
                stock = " and ".join(map("{} {}".format, mosts, names))
                reason = (
                    f"the cells {self._listed(needy)} are cut off so that only {' or '.join(names)}"
                    f" can cover them, and {stock} can cover only {served} of the {needy.sum()}"
                )
                return Obstruction("cell", reason, needy.astype(np.int64))
        return None

    def by_part(self) -> Obstruction | None:
        """A part that no piece leaves has an area that the pieces which fit there cannot make."""
        moves, size = self.cover.moves, self.cover.item_count
        ends = np.broadcast_to(moves[:, :1], moves.shape)[moves >= 0], moves[moves >= 0]
        labels = components(size, *ends)
        areas, homes = np.bincount(labels), labels[moves[:, 0]]
        if len(areas) <= 1:
            return None
        for part in np.argsort(areas, kind="stable")[:_MAX_PARTS].tolist():
            owners = np.unique(self.owners[homes == part]).tolist()
            fitting = [self.stocks[tile]._replace(least=0) for tile in owners]
            if proof := by_area(int(areas[part]), fitting):
                marked = labels == part
                words = proof.reason.replace("the pieces", "the pieces that fit there")
                reason = f"the part with the cell {self.cells(int(marked.argmax()))} is cut off: "
                reason += words.replace("the board", "it")
                return Obstruction("cell", reason, marked.astype(np.int64))
        return None
