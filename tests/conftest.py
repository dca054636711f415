import importlib
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import tilework
from tilework.native.kernel import prepare

pytest_plugins = ["explorer"]

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=int(os.environ.get("EXAMPLES", 300)),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_sessionstart():
    """Compile once, up front, so that no test's timeout or messages depend on the cache."""
    package = Path(tilework.__file__).parent
    files = (path.relative_to(package.parent) for path in package.rglob("*_kernels.py"))
    prepare(*(importlib.import_module(".".join(path.with_suffix("").parts)) for path in files))


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TILEWORK_TRACEBACK", "1")


@pytest.fixture
def no_plain_method(monkeypatch):
    """Send even tiny problems to the tuned engines."""
    monkeypatch.setattr("tilework.methods.route.PLAIN_BUDGET", 0)


@pytest.fixture
def diagrams_only(monkeypatch):
    monkeypatch.setattr("tilework.engines.sweep.choosing._is_irregular", lambda _: False)


@pytest.fixture
def lists_only(monkeypatch, no_plain_method):
    """With windows, piles, threads and trimming, which small problems would not get."""
    sweep = "tilework.engines.sweep."
    monkeypatch.setattr(sweep + "choosing._is_irregular", lambda _: True)
    monkeypatch.setattr(sweep + "lists.slice_graph.window_size", lambda size, _: 6 + size % 7)
    monkeypatch.setattr(sweep + "lists.stores.THREAD_WORK", 30)
    monkeypatch.setattr(sweep + "lists.stores.CACHED_WORK", 20)
    monkeypatch.setattr(sweep + "lists.stores.EDGE_BLOCK", 100)
    monkeypatch.setattr(sweep + "lists.graphs.FORK_EDGES", 50)
    monkeypatch.setattr(sweep + "lists.sweep.PILE_SIZE", 8)
    monkeypatch.setattr(sweep + "lists.sweep.TRIM_ROUNDS", 1)


@pytest.fixture
def never_swept(monkeypatch):
    monkeypatch.setattr("tilework.methods.conditions._NARROW", -1)
    monkeypatch.setattr("tilework.engines.dimer.inverse._SMALL", 4)
