"""A pass saved part way: its cell order, slice, moduli, profiles and counts, but never a plan."""

from typing import Any

from tilework.arrays import I32
from tilework.engines.sweep.protocol import Pattern, Sweep
from tilework.engines.sweep.vector import Vector
from tilework.runtime.checkpoint import Saved, Store
from tilework.stored import order_name


class SavedPass:
    """Counts that were saved whole can go on in shards, and the other way round."""

    def __init__(self, store: Store, name: str) -> None:
        self.store, self._name, self._in_use = store, name, False
        self.reload()

    def reload(self) -> None:
        self._data, self._arrays = self.store.load(self._name) or ({}, {})
        self.moduli = [int(modulus, 16) for modulus in self._data.get("moduli", ())]
        parts = self._data.get("order", ())
        self.order: tuple[Any, ...] = tuple(tuple(p) if isinstance(p, list) else p for p in parts)
        self.is_listed = "profiles" in self._arrays

    def position(self, sweep: Sweep, moduli: list[int]) -> int:
        """How many slices are done, if the saved counts belong to this pass."""
        same_order = order_name(self.order) == order_name(sweep.schedule.order)
        position = int(self._data["slice"]) if self._data and same_order else 0
        is_own = position and self.moduli == moduli and sweep.can_resume(position, self._arrays)
        return position if is_own else 0

    def claim(self, sweep: Sweep, moduli: list[int]) -> tuple[int, dict[Pattern, I32]]:
        """That position, and the flat counts of each shard. A whole vector is one shard."""
        if not (position := self.position(sweep, moduli)):
            return 0, {}
        data, arrays = self._data, self._arrays
        self._data, self._arrays, self._in_use = {}, {}, True
        if "shards" not in data:
            return position, {(): arrays["counts"]}
        patterns = (tuple((key, bit) for key, bit in pattern) for pattern in data["shards"])
        return position, {pattern: arrays[f"shard {at}"] for at, pattern in enumerate(patterns)}

    def resume(self, sweep: Sweep, vector: Vector) -> int:
        """Load the saved counts if they belong to this pass, and say how many slices are done."""
        arrays = self._arrays
        position, counts = self.claim(sweep, vector.moduli)
        if position:
            sweep.resume(position, arrays, counts, vector)
        return position

    def save(
        self, sweep: Sweep, position: int, moduli: list[int], arrays: Saved, **more: object
    ) -> None:
        data = {"order": sweep.schedule.order, "slice": position, "moduli": list(map(hex, moduli))}
        self._in_use |= self.store.save(self._name, data | more, arrays)

    def finish(self) -> None:
        if self._in_use:
            self.store.discard(self._name)
        self._in_use = False
