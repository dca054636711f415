import os

import pytest
from hypothesis import HealthCheck, settings

from tilework.engines.dimer import height_kernels, product_kernels
from tilework.engines.search import bitboard_kernels
from tilework.engines.sweep import diagram_kernels, record_kernels, replay_kernels, table_kernels
from tilework.native import loader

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
    sweep = (diagram_kernels, record_kernels, replay_kernels, table_kernels)
    loader.load(
        *(own.__name__ for own in (*sweep, bitboard_kernels, height_kernels, product_kernels))
    )


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TILEWORK_TRACEBACK", "1")


@pytest.fixture
def no_plain_method(monkeypatch):
    """Send even tiny problems to the tuned engines."""
    monkeypatch.setattr("tilework.methods.route.PLAIN_BUDGET", 0)
