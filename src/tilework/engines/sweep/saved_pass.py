"""A pass saved part way: its cell order, slice, moduli, diagram and counts, but never a plan."""

from typing import Any

import numpy as np

from tilework.engines.sweep.diagram import Diagram
from tilework.engines.sweep.plan import Vector
from tilework.engines.sweep.sweep import Sweep
from tilework.runtime.checkpoint import Arrays, Store


class SavedPass:
    def __init__(self, store: Store, name: str) -> None:
        self.store, self._name = store, name
        self._data, self._arrays = store.load(name) or ({}, {})
        self.moduli = [int(modulus, 16) for modulus in self._data.get("moduli", ())]
        parts = self._data.get("order", ())
        self.order: tuple[Any, ...] = tuple(
            tuple(part) if isinstance(part, list) else part for part in parts
        )
        self._in_use = False

    def resume(self, sweep: Sweep, vector: Vector) -> int:
        """Load the saved counts if they belong to this pass, and say how many slices are done."""
        data, arrays = self._data, self._arrays
        if (
            not data
            or self.order != sweep.schedule.order[: len(self.order)]
            or self.moduli != vector.moduli
        ):
            return 0
        self._data, self._arrays, self._in_use = {}, {}, True
        entry = next(sweep.transitions(data["slice"])).entry
        if not all(
            np.array_equal(arrays[name], array) for name, array in _as_arrays(entry).items()
        ):
            return 0
        vector.load(arrays["counts"])
        return int(data["slice"])

    def save(self, sweep: Sweep, position: int, entry: Diagram, vector: Vector) -> None:
        data = {
            "order": sweep.schedule.order,
            "slice": position,
            "moduli": list(map(hex, vector.moduli)),
        }
        self._in_use |= self.store.save(
            self._name, data, _as_arrays(entry) | {"counts": vector.counts}
        )

    def finish(self) -> None:
        if self._in_use:
            self.store.discard(self._name)
        self._in_use = False


def _as_arrays(diagram: Diagram) -> Arrays:
    keys, low, high, _ = diagram.nodes
    tallies = np.array(diagram.tallies, np.int64).ravel()
    return {"keys": keys, "low": low, "high": high, "roots": diagram.roots, "tallies": tallies}
