"""When a sweep is run in shards, and the figures of its route then."""

from dataclasses import replace
from typing import TYPE_CHECKING

from tilework.engines.sweep.choosing import Sweep
from tilework.engines.sweep.diagram_sweep import DiagramSweep
from tilework.engines.sweep.room import whole_room
from tilework.methods.route import Route, Sharing
from tilework.runtime.settings import current

if TYPE_CHECKING:
    from tilework.engines.sweep.sharded_sweep import ShardedSweep


def if_needed(sweep: Sweep, limbs: int, halved: bool = False) -> "ShardedSweep | None":
    if not isinstance(sweep, DiagramSweep) or sweep.peak <= whole_room(limbs):
        return None
    from tilework.engines.sweep.sharded_sweep import ShardedSweep

    return ShardedSweep(sweep, limbs, halved)


def described(route: Route, sharded: "ShardedSweep") -> Route:
    on_cluster = bool(current().client)
    workers = sharded.worker_count if on_cluster else 0
    words = [route.detail, "in halves" if sharded.halved else "", f"in {sharded.shards} shards"]
    return replace(
        route,
        seconds=sharded.seconds,
        bytes=sharded.client_bytes if on_cluster else sharded.worker_bytes,
        detail=", ".join(filter(None, words)),
        sharing=Sharing(workers, sharded.worker_bytes, sharded.disk_bytes, sharded.slice_bytes),
    )
