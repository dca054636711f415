"""What it takes to open the files that earlier releases stored. `tests/samples/` has some."""

from typing import Any

from tilework.arithmetic.exact import ModularWork, joined


def upgraded_tiling(data: dict[str, Any]) -> dict[str, Any]:
    """A saved tiling with every key of the latest version."""
    return {"grid": "square", "optional": [], "rules": [], "colors": [], "color_pairs": None} | data


def order_name(order: tuple[Any, ...]) -> list[Any]:
    """An order of cells as checkpoints name it. The first release had no fourth part."""
    return list(order if any(order[3:]) else order[:3])


def take_over_unsigned(work: ModularWork, name: str, primes: list[int]) -> None:
    """The first release kept residues of a determinant, or of its negative. One tells which."""
    results, key = work.ledger.results, name.partition(" ")[0] + " {:#x}"
    old = {prime: results[key.format(prime)][0] for prime in primes if key.format(prime) in results}
    if len(old) == len(primes):
        sign = -1 if joined(primes, [[old[prime]] for prime in primes])[0] < 0 else 1
    elif old:
        sign = 1 if work.modulo([min(old)]) == [[old[min(old)]]] else -1
    results.update({work.key.format(prime): [sign * old[prime] % prime] for prime in old})
