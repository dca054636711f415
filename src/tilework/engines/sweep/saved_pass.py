"""A pass saved part way: its cell order, slice, moduli, profiles and counts, but never a plan."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from tilework.arrays import I32
from tilework.engines.sweep.choosing import Sweep
from tilework.engines.sweep.diagram import Diagram
from tilework.engines.sweep.list_sweep import ListSweep
from tilework.engines.sweep.profile_list import ProfileList
from tilework.engines.sweep.vector import Vector
from tilework.runtime.checkpoint import Remote, Saved, Store

if TYPE_CHECKING:
    from tilework.engines.sweep.shards import Pattern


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
        same_order = self.order == sweep.schedule.order[: len(self.order)]
        same_kind = self.is_listed == isinstance(sweep, ListSweep)
        is_own = self._data and same_order and same_kind and self.moduli == moduli
        return int(self._data["slice"]) if is_own else 0

    def claim(self, sweep: Sweep, moduli: list[int]) -> tuple[int, dict["Pattern", I32]]:
        """That position, and the flat counts of each shard. A whole vector is one shard."""
        if not (position := self.position(sweep, moduli)):
            return 0, {}
        data, arrays = self._data, self._arrays
        self._data, self._arrays, self._in_use = {}, {}, True
        if not sweep.restore(position, arrays):
            return 0, {}
        if "shards" not in data:
            return position, {(): arrays["counts"]}
        patterns = (tuple((key, bit) for key, bit in pattern) for pattern in data["shards"])
        return position, {own: arrays[f"shard {at}"] for at, own in enumerate(patterns)}

    def resume(self, sweep: Sweep, vector: Vector) -> int:
        """Load the saved counts if they belong to this pass, and say how many slices are done."""
        position, counts = self.claim(sweep, vector.moduli)
        if () in counts:
            vector.load(counts[()])
        elif position and not isinstance(sweep, ListSweep):
            from tilework.engines.sweep.shards import Shard, fill

            profiles = next(sweep.transitions(position)).entry
            vector.turn(int(profiles.size))
            pieces = ((own, flat.reshape(vector.planes, -1)) for own, flat in counts.items())
            fill(Shard(profiles, vector.counts), pieces)
        return position

    def save(
        self, sweep: Sweep, position: int, profiles: Diagram | ProfileList, vector: Vector
    ) -> None:
        self._save(
            sweep, position, vector.moduli, {}, profiles.arrays() | {"counts": vector.counts}
        )

    def save_shards(
        self,
        sweep: Sweep,
        position: int,
        profiles: Diagram,
        moduli: list[int],
        counts: Mapping["Pattern", Remote],
    ) -> None:
        arrays = {f"shard {at}": own for at, own in enumerate(counts.values())}
        self._save(
            sweep, position, moduli, {"shards": list(counts)}, {**profiles.arrays(), **arrays}
        )

    def _save(
        self, sweep: Sweep, position: int, moduli: list[int], more: dict[str, Any], arrays: Saved
    ) -> None:
        data = {"order": sweep.schedule.order, "slice": position, "moduli": list(map(hex, moduli))}
        self._in_use |= self.store.save(self._name, data | more, arrays)

    def finish(self) -> None:
        if self._in_use:
            self.store.discard(self._name)
        self._in_use = False
