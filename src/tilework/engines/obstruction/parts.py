"""The plainest reasons: a tile that fits nowhere, too few of one, or parts that are cut off."""

from collections.abc import Callable, Sequence

import numpy as np

from tilework.arrays import I64, Mask
from tilework.cover import Cover
from tilework.engines.obstruction import Obstruction, Stock, by_area

_MAX_PARTS = 200


class Shortages:
    """`owners` has the stock that each move takes from. `tiles` and `cells` give names."""

    def __init__(
        self,
        cover: Cover,
        stocks: Sequence[Stock],
        owners: I64,
        tiles: Sequence[str],
        cells: Callable[[int], str],
    ) -> None:
        self.cover = cover
        self.stocks = stocks
        self.owners = owners
        self.tiles = tiles
        self.cells = cells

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
        for tile in np.flatnonzero(
            np.bincount(self.owners, minlength=len(self.stocks)) == 0
        ).tolist():
            if self.stocks[tile].least:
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
                stock = " and ".join(
                    f"{most} {self.tiles[tile]}" for tile, most in zip(chosen, mosts, strict=True)
                )
                reason = (
                    f"the cells {self._listed(needy)} are cut off so that only "
                    f"{' or '.join(self.tiles[tile] for tile in chosen)} "
                    f"can cover them, and {stock} can cover only {served} of the {needy.sum()}"
                )
                return Obstruction("cell", reason, needy.astype(np.int64))
        return None

    def by_part(self) -> Obstruction | None:
        """A part that no piece leaves has an area that the pieces which fit there cannot make."""
        from scipy.sparse import coo_array, csgraph

        moves, size = self.cover.moves, self.cover.item_count
        ends = np.broadcast_to(moves[:, :1], moves.shape)[moves >= 0], moves[moves >= 0]
        links = coo_array((np.ones(len(ends[0]), bool), ends), (size, size))
        count, labels = csgraph.connected_components(links, directed=False)
        areas, homes = np.bincount(labels), labels[moves[:, 0]]
        for part in np.argsort(areas, kind="stable")[: _MAX_PARTS if count > 1 else 0].tolist():
            owners = np.unique(self.owners[homes == part]).tolist()
            fitting = [self.stocks[tile]._replace(least=0) for tile in owners]
            if proof := by_area(int(areas[part]), fitting):
                marked = labels == part
                words = proof.reason.replace("the board", "it").replace(
                    "the pieces", "the pieces that fit there"
                )
                reason = (
                    f"the part with the cell {self.cells(int(marked.argmax()))} is cut off: {words}"
                )
                return Obstruction("cell", reason, marked.astype(np.int64))
        return None
