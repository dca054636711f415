"""A pass saved part way: its cell order, slice, moduli, profiles and counts, but never a plan."""

from typing import Any

from tilework.engines.sweep.choosing import Sweep
from tilework.engines.sweep.diagram import Diagram
from tilework.engines.sweep.list_sweep import ListSweep
from tilework.engines.sweep.profile_list import ProfileList
from tilework.engines.sweep.vector import Vector
from tilework.runtime.checkpoint import Store


class SavedPass:
    def __init__(self, store: Store, name: str) -> None:
        self.store, self._name = store, name
        self._data, self._arrays = store.load(name) or ({}, {})
        self.moduli = [int(modulus, 16) for modulus in self._data.get("moduli", ())]
        parts = self._data.get("order", ())
        self.order: tuple[Any, ...] = tuple(tuple(p) if isinstance(p, list) else p for p in parts)
        self.is_listed = "profiles" in self._arrays
        self._in_use = False

    def resume(self, sweep: Sweep, vector: Vector) -> int:
        """Load the saved counts if they belong to this pass, and say how many slices are done."""
        data, arrays = self._data, self._arrays
        same_order = self.order == sweep.schedule.order[: len(self.order)]
        same_kind = self.is_listed == isinstance(sweep, ListSweep)
        if not (data and same_order and same_kind and self.moduli == vector.moduli):
            return 0
        self._data, self._arrays, self._in_use = {}, {}, True
        if not sweep.restore(data["slice"], arrays):
            return 0
        vector.load(arrays["counts"])
        return int(data["slice"])

    def save(
        self, sweep: Sweep, position: int, profiles: Diagram | ProfileList, vector: Vector
    ) -> None:
        moduli = list(map(hex, vector.moduli))
        data = {"order": sweep.schedule.order, "slice": position, "moduli": moduli}
        arrays = profiles.arrays() | {"counts": vector.counts}
        self._in_use |= self.store.save(self._name, data, arrays)

    def finish(self) -> None:
        if self._in_use:
            self.store.discard(self._name)
        self._in_use = False
