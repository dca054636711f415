"""Domino tilings of any flat region, as a determinant that row elimination has made small.

A vertical edge has the sign (-1)^(cells to its left in the upper row), which is right around holes
too. Each black cell's equation fixes the white cell below it. What is left has an unknown for
each white cell with nothing above, and an equation for each black cell with nothing below.
"""

import functools
import itertools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from tilework.arithmetic.exact import ModularWork, Rows
from tilework.arithmetic.moduli import is_prime
from tilework.arrays import Mask
from tilework.runtime.checkpoint import Ledger
from tilework.runtime.child import killable
from tilework.runtime.limits import need_memory, tick

_SPLIT_ABOVE = 200  # column runs; from here it pays to load SciPy and look for separate parts
_PRIMES_A_JOB = 16


def _runs(mask: Mask) -> int:
    """The vertical runs of cells. About half of them become unknowns."""
    return int(np.count_nonzero(mask[:1]) + np.count_nonzero(mask[1:] & ~mask[:-1]))


def _bits(mask: Mask) -> float:
    """Bregman's bound: each black cell has at most 4 neighbours, so gives a factor of 4!^(1/4)."""
    return int(np.count_nonzero(mask)) / 2 * math.log2(24) / 4


def _parts(mask: Mask) -> Iterator[Mask]:
    parts = [mask]
    if min(_runs(mask), _runs(mask.T)) > _SPLIT_ABOVE:
        from scipy import ndimage

        labels, _ = ndimage.label(mask)
        parts = [labels[box] == n for n, box in enumerate(ndimage.find_objects(labels), start=1)]
    return (min(part, part.T, key=_runs) for part in parts)


def cost(mask: Mask) -> tuple[float, float]:
    """Estimated seconds and bytes."""
    seconds = size = 0.0
    for part in _parts(mask):
        unknowns = _runs(part) / 2
        seconds += _bits(part) / 61 * (1e-4 + 6e-8 * unknowns**2 + 3e-10 * unknowns**3)
        seconds += part.size * (3e-7 + 4e-11 * unknowns * len(part))
        size = max(size, unknowns * (unknowns + part.shape[1]) * (100 + len(part)))
    need_memory(size, "Kasteleyn's determinant")
    return seconds, size


def count(mask: Mask, ledger: Ledger) -> int:
    total = 1
    for index, part in enumerate(_parts(mask)):
        black = np.count_nonzero(part[::2, ::2]) + np.count_nonzero(part[1::2, 1::2])
        if 2 * black != np.count_nonzero(part):
            return 0
        run = functools.partial(_determinants, part.tobytes(), part.shape)
        work = ModularWork(run, _PRIMES_A_JOB, "taking the determinant", ledger, f"{index} {{:#x}}")
        total *= abs(work.exactly(_primes(int(_bits(part) / 61) + 2))[0])
    _matrix.cache_clear()
    return total


def _primes(count: int) -> list[int]:
    return list(itertools.islice(filter(is_prime, range(2**62 - 1, 0, -2)), count))


def _determinants(cells: bytes, shape: tuple[int, ...], primes: list[int]) -> Rows:
    from flint import nmod_mat

    matrix, rows = _matrix(cells, shape), []

    def determinant(prime: int) -> int:
        return int(nmod_mat(matrix, prime).det())

    for prime in primes:
        tick()
        rows.append([killable(functools.partial(determinant, prime), slow=matrix.nrows() > 1000)])
    return rows


@functools.lru_cache(maxsize=1)
def _matrix(cells: bytes, shape: tuple[int, ...]) -> Any:
    from flint import fmpz_mat

    # A combination of the unknowns is one integer, with a field of bytes for each coefficient.
    # Coefficients grow by at most 1 + sqrt(2) a row.
    field = int((shape[0] + 1) * math.log2(1 + math.sqrt(2)) + 2) // 8 + 1
    equations = _eliminate(np.frombuffer(cells, bool).reshape(shape), 8 * field)
    size, half = len(equations), 1 << 8 * field - 1
    bias = int.from_bytes(half.to_bytes(field, "little") * size, "little")
    entries = []
    for equation in equations:
        tick()
        data = (equation + bias).to_bytes(field * size, "little")
        entries += [
            int.from_bytes(data[at : at + field], "little") - half
            for at in range(0, len(data), field)
        ]
    return fmpz_mat(size, size, entries)


def _eliminate(mask: Mask, field_bits: int) -> list[int]:
    rows = np.pad(mask, 1).tolist()
    width, unknowns, equations = len(rows[0]), 0, []
    above, here = [0] * width, [0] * width  # above: the upper row's values times their edge's sign
    for index in range(1, len(rows) - 1):
        tick("eliminating rows", index / len(rows))
        upper, row, lower = rows[index - 1 : index + 2]
        for col in range(1 + index % 2, width - 1, 2):
            if row[col] and not upper[col]:
                here[col], unknowns = 1 << field_bits * unknowns, unknowns + 1
        below, signed, sign = [0] * width, [0] * width, 1
        for col in range(1, width - 1):
            if not row[col]:
                continue
            if (index + col) % 2:
                signed[col] = here[col] if sign > 0 else -here[col]
            else:
                total = here[col - 1] + here[col + 1] + above[col]
                if lower[col]:
                    below[col] = -total if sign > 0 else total
                else:
                    equations.append(total)
            sign = -sign
        above, here = signed, below
    return equations
