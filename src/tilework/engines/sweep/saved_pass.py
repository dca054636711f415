"""A pass saved part way: its cell order, slice, moduli, profiles and counts, but never a plan."""

from typing import Any

from tilework.arrays import I32
from tilework.engines.sweep.protocol import Pattern, Profiles, Sweep, Vector
from tilework.engines.sweep.sums import modulo
from tilework.runtime.checkpoint import Arrays, Store
from tilework.stored import order_name


class SavedPass:
    """Counts that were saved whole can go on in shards, and the other way round."""

    def __init__(self, store: Store, name: str) -> None:
        self.store, self._name, self._in_use = store, name, False
        self.reload()

    def reload(self) -> None:
        self._take(*self.store.load(self._name) or ({}, {}))
        if self._data and not all(map(modulo(self.moduli).holds, self._counts().values())):
            self.store.report_damage(self._name, "a count is out of range")
            self._take({}, {})

    def _take(self, data: dict[str, Any], arrays: Arrays) -> None:
        self._data, self._arrays = data, arrays
        self.moduli = [int(modulus, 16) for modulus in data.get("moduli", ())]
        parts = data.get("order", ())
        self.order: tuple[Any, ...] = tuple(tuple(p) if isinstance(p, list) else p for p in parts)
        self.is_listed = "profiles" in arrays

    def position(self, sweep: Sweep, moduli: list[int]) -> int:
        """How many slices are done, if the saved counts belong to this pass and fit it."""
        if not self._is_of(sweep, moduli):
            return 0
        position, planes = int(self._data["slice"]), len(modulo(moduli).words)
        sizes = {pattern: flat.size / planes for pattern, flat in self._counts().items()}
        is_inside = 0 < position < sweep.schedule.length
        return position if is_inside and sweep.take_up(position, self._arrays, sizes) else 0

    def _is_of(self, sweep: Sweep, moduli: list[int]) -> bool:
        is_in_order = order_name(self.order) == order_name(sweep.schedule.order)
        return bool(self._data) and is_in_order and self.moduli == moduli

    def _counts(self) -> dict[Pattern, I32]:
        """Flat, for each shard. A whole vector is one shard."""
        if "shards" not in self._data:
            return {(): self._arrays["counts"]}
        patterns = (tuple((key, bit) for key, bit in pattern) for pattern in self._data["shards"])
        return {pattern: self._arrays[f"shard {at}"] for at, pattern in enumerate(patterns)}

    def claim(self, sweep: Sweep, moduli: list[int]) -> tuple[int, dict[Pattern, I32]]:
        """That position, and the counts there. They are given only once."""
        if not (position := self.position(sweep, moduli)):
            if self._is_of(sweep, moduli):
                self.store.report_damage(self._name, "it does not fit its sweep")
                self._take({}, {})
            return 0, {}
        counts, self._in_use = self._counts(), True
        self._data, self._arrays = {}, {}
        return position, counts

    def save(self, sweep: Sweep, position: int, profiles: Profiles, vector: Vector) -> None:
        (counts, more), moduli = vector.saved(), list(map(hex, vector.summed.moduli))
        data = {"order": sweep.schedule.order, "slice": position, "moduli": moduli}
        self._data, self._arrays = {}, {}  # which lets go of the file that is replaced
        self._in_use |= self.store.save(self._name, data | more, {**profiles.arrays(), **counts})

    def finish(self) -> None:
        if self._in_use:
            self.store.discard(self._name)
        self._in_use = False
