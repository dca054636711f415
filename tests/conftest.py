import os
import signal

import pytest
from helpers import Stopped
from hypothesis import HealthCheck, settings

from tilework.engines.sweep import passes
from tilework.engines.sweep.vector import MemoryVector
from tilework.native.kernel import prepare_all
from tilework.runtime import checkpoint

pytest_plugins = ["explorer"]


settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=int(os.environ.get("EXAMPLES", 100)),
    suppress_health_check=list(HealthCheck),
)


settings.load_profile("seeded")


def pytest_sessionstart():
    """Compile once, up front, so that no test's timeout or messages depend on the cache."""
    # A shell starts a background job with Ctrl-C ignored, and our children would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    prepare_all()


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TILEWORK_TRACEBACK", "1")


@pytest.fixture
def no_plain_method(monkeypatch):
    """Send even tiny problems to the tuned engines."""
    monkeypatch.setattr("tilework.methods.candidate.PLAIN_BUDGET", 0)


@pytest.fixture
def diagrams_only(monkeypatch):
    monkeypatch.setattr("tilework.engines.sweep.choosing._is_irregular", lambda *_: False)


@pytest.fixture
def eager_threads(monkeypatch):
    """Even the least work is shared, among more threads than there may be cores."""
    for name, cost in (("SHARE_COST", 20), ("WAKING_COST", 500), ("_HANDOVER_COST", 1)):
        monkeypatch.setattr(f"tilework.native.crew.{name}", cost)
    monkeypatch.setattr("tilework.runtime.machine.cores", lambda: 3)


@pytest.fixture
def lists_only(monkeypatch, no_plain_method, eager_threads):
    """With windows, piles, threads and trimming, which small problems would not get."""
    sweep = "tilework.engines.sweep."
    monkeypatch.setattr(sweep + "choosing._is_irregular", lambda *_: True)
    monkeypatch.setattr(sweep + "plans.rounding.MOST_RATIOS", (0,))
    monkeypatch.setattr(sweep + "lists.slice_graph.window_size", lambda size, _: 6 + size % 7)
    monkeypatch.setattr(sweep + "lists.stores.THREAD_WORK", 30)
    monkeypatch.setattr(sweep + "lists.stores.CACHED_WORK", 20)
    monkeypatch.setattr(sweep + "lists.stores.EDGE_BLOCK", 100)
    monkeypatch.setattr(sweep + "lists.graphs.SHARED_EDGES", 50)
    monkeypatch.setattr(sweep + "lists.sweep.PILE_SIZE", 8)
    monkeypatch.setattr(sweep + "lists.sweep.TRIM_ROUNDS", 1)


@pytest.fixture
def always_rounded(monkeypatch):
    monkeypatch.setattr("tilework.engines.sweep.plans.rounding.LEAST_NODES", 0)
    monkeypatch.setattr("tilework.engines.sweep.plans.rounding.MOST_RATIOS", (10**6,) * 2)


@pytest.fixture
def never_swept(monkeypatch):
    monkeypatch.setattr("tilework.methods.conditions._NARROW", -1)
    monkeypatch.setattr("tilework.engines.dimer.inverse._SMALL", 4)


@pytest.fixture
def transitions(monkeypatch):
    """Counts the slices that are swept, saves after each, and stops when `stop_at` is reached."""

    class Crossings:
        made, stop_at = 0, None

    def counted(vector, crossings, rounds=1, cross=MemoryVector.cross):
        for crossing in [*crossings] * rounds:
            if hasattr(crossing, "exit"):
                if Crossings.made == Crossings.stop_at:
                    raise Stopped
                Crossings.made += 1
            cross(vector, [crossing])

    monkeypatch.setattr(MemoryVector, "cross", counted)
    monkeypatch.setattr(checkpoint.Store, "due", property(lambda store: bool(store.folder)))
    monkeypatch.setattr(passes, "_BATCH_BYTES", 1)
    return Crossings
