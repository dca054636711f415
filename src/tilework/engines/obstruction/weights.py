"""Weightings of the cells that no choice of pieces can add up to: colouring arguments."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from tilework.arrays import I32, I64
from tilework.cover import Cover
from tilework.engines.obstruction import Obstruction, Stock
from tilework.runtime.child import killable
from tilework.runtime.limits import tick

_MAX_PROGRAM = 60_000  # entries of the linear program
_MAX_MATRIX = 5 * 10**6  # entries of the dense matrix for modular weights


class Weigher:
    def __init__(self, cover: Cover, stocks: Sequence[Stock], owners: I64) -> None:
        """`owners` has the stock that each move takes from."""
        self.cover, self.stocks, self.owners = cover, stocks, owners
        self._by_owner = np.argsort(owners, kind="stable")
        self._ends = np.searchsorted(owners[self._by_owner], np.arange(1, len(stocks)))

    def _placed(self, weights: I64) -> list[I64]:
        """For each tile, the weights of its placements."""
        sums = np.append(weights, 0)[self.cover.moves].sum(axis=1)
        return np.split(sums[self._by_owner], self._ends)

    def outweighs(self, weights: I64, told: str) -> Obstruction | None:
        """The proof, if the board weighs more than any allowed choice of pieces."""
        most = 0
        for (size, low, high), sums in zip(self.stocks, self._placed(weights), strict=True):
            heaviest, room = int(sums.max()) if len(sums) else 0, self.cover.item_count // size
            most += heaviest * (low if heaviest <= 0 else room if high is None else min(high, room))
        if (total := int(weights.sum())) <= most:
            return None
        reason = f"{told}: the board weighs {total}, but the pieces together weigh at most {most}"
        return Obstruction("weights", reason, weights)

    def misses(self, weights: I64, modulus: int) -> Obstruction | None:
        """The proof, if every allowed choice of pieces has another remainder than the board."""
        weights, reached, each = weights % modulus, 0, "every piece weighs"
        for tile, sums in zip(self.stocks, self._placed(weights), strict=True):
            remainders = set((sums % modulus).tolist()) or {0}
            if len(remainders) > 1 or (remainders != {0} and tile.least != tile.most):
                return None
            if remainders != {0}:
                reached += min(remainders) * tile.least
                each = "the pieces together weigh"
        if (total := int(weights.sum())) % modulus == reached % modulus:
            return None
        reason = (
            f"there is a weighting of the cells under which {each} {reached % modulus} modulo "
            f"{modulus} however placed, but the board weighs {total % modulus}"
        )
        return Obstruction("weights", reason, weights, modulus)

    def by_colouring(self, colourings: Iterable[tuple[I64, str]]) -> Obstruction | None:
        for weights, told in colourings:
            tick("looking for a colouring")
            if proof := self.outweighs(weights, told):
                return proof
        return None

    def by_parity(self, colourings: Iterable[tuple[I64, str]]) -> Obstruction | None:
        """For colourings that weigh 1 on the black cells, and 0 on the others."""
        for black, told in colourings:
            if proof := self.misses(black, 2):
                total = int(black.sum())
                reason = (
                    f"{told}: however they are placed, the pieces together cover an "
                    f"{'even' if total % 2 else 'odd'} number of black cells, but the board has "
                    f"{total}; the two differ modulo 2"
                )
                return replace(proof, reason=reason)
        return None

    def by_program(self) -> Obstruction | None:
        """Farkas' lemma: if even fractions of pieces cannot cover the board, weights show it."""
        if self.cover.moves.size > _MAX_PROGRAM:
            return None
        tick("looking for a weighting")
        real = killable(self._solve_program, slow=self.cover.moves.size > 5000)
        if real is None:
            return None
        fractions = [Fraction(weight).limit_denominator(1000) for weight in real]
        scale = math.lcm(*(fraction.denominator for fraction in fractions))
        # Rounding down can only make the pieces lighter, so a fine enough scale always works.
        tries = [[int(f * scale) for f in fractions]] if scale < 10**6 else []
        tries += [[math.floor(w * 10**power) - 1 for w in real] for power in (3, 5, 7, 9)]
        told = "there is a weighting of the cells that no tiling can match"
        return next(filter(None, (self.outweighs(np.array(whole), told) for whole in tries)), None)

    def _solve_program(self) -> list[float] | None:
        """Variables: cell weights, then the plus and minus parts of each tile's greatest weight."""
        from scipy import optimize, sparse

        moves, cells, kinds = self.cover.moves, self.cover.item_count, len(self.stocks)
        places = np.nonzero(moves >= 0)[0], moves[moves >= 0]
        covers = sparse.csr_array((np.ones(len(places[0])), places), (len(moves), cells))
        owned = sparse.eye_array(kinds, format="csr")[self.owners]
        _, lows, highs = zip(*self.stocks, strict=True)
        costs = [-1] * cells + [min(high or 0, cells) for high in highs] + [-low for low in lows]
        bounds = [(-1, 1)] * cells + [(0, 0 if high is None else None) for high in highs]
        bounds += [(0, cells)] * kinds
        matrix = sparse.hstack([covers, -owned, owned])
        program = optimize.linprog(costs, matrix, np.zeros(len(moves)), bounds=bounds)
        return program.x[:cells].tolist() if program.status == 0 and program.fun < -1e-7 else None

    def by_remainders(self) -> Obstruction | None:
        """If even negative numbers of pieces cannot cover the board, modular weights show it."""
        exact = [index for index, tile in enumerate(self.stocks) if tile.least == tile.most]
        moves, cells = self.cover.moves, self.cover.item_count
        if len(moves) * (cells + len(exact)) > _MAX_MATRIX:
            return None
        matrix = np.zeros((len(moves) + 1, cells + len(exact) + 1), np.int32)
        np.put_along_axis(matrix[:-1], moves, 1, axis=1)
        matrix[:-1, cells:-1] = self.owners[:, None] == exact
        matrix[-1, :-1] = [1] * cells + [self.stocks[index].least for index in exact]
        sizes = math.prod({tile.size for tile in self.stocks})
        for prime in (2, 3, 5, 7, 11, 13):
            apart = _separate(matrix[:, :-1], prime) if prime < 5 or sizes % prime == 0 else None
            if apart and (proof := self.misses(apart[0][:cells], apart[1])):
                return proof
        return None


def _separate(matrix: I32, prime: int) -> tuple[I64, int] | None:
    """Weights and a power of `prime` modulo which every row but the last weighs 0.

    This is Smith's elimination modulo a power of the prime, with the least divisible pivots first.
    """
    ceiling = prime ** int(math.log(1000, prime))
    rows, pivots, unit = np.asfortranarray(matrix % ceiling), [], 1
    while unit < ceiling:
        for column in range(rows.shape[1]):
            tick("looking for a weighting")
            touched = np.flatnonzero(rows[:, column])
            usable = touched[
                (rows[touched, column] // unit % prime > 0) & (touched < len(rows) - 1)
            ]
            if len(usable):
                pivot = rows[usable[0]] // unit
                pivot = pivot * pow(int(pivot[column]), -1, ceiling) % ceiling
                block = np.ix_(touched, np.flatnonzero(pivot))  # which is small, as pieces are
                rows[block] = (rows[block] - rows[block[0], column] * pivot[block[1]]) % ceiling
                pivots.append((column, pivot))
        unit *= prime  # which now divides every row but perhaps the last
        if (stuck := np.flatnonzero(rows[-1] % unit)).size:
            weights = np.zeros(rows.shape[1], np.int64)
            weights[stuck[0]] = 1
            for column, pivot in reversed(pivots):
                weights[column] = -(pivot @ weights) % ceiling
            return weights, unit
    return None
