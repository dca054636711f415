"""The kernel loader, and the compiled kernels against their plain forms."""

import hashlib
import itertools
import math
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import probe_kernels
import pytest
from helpers import COMMAND, problem_of, seeds
from problems import random_problem

import tilework as tw
from tilework.engines.dimer import product
from tilework.engines.search.narrowest import Narrowest
from tilework.methods.candidate import Ask
from tilework.methods.searches import in_search_order
from tilework.native import crew_kernels, kernel, simd
from tilework.runtime.checkpoint import Ledger


def both_ways(function, *arguments):
    outcomes = []
    for plain in (False, True):
        copies = [np.copy(one) if isinstance(one, np.ndarray) else one for one in arguments]
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(kernel, "PLAIN", plain)
            outcomes.append([function(*copies), *(np.asarray(one).tolist() for one in copies)])
    assert outcomes[0] == outcomes[1]
    return outcomes[0]


@pytest.mark.parametrize("seed", seeds(10))
def test_each_simd_operation_matches_its_plain_form(seed):
    chance = np.random.default_rng(seed)

    def below(limit):
        edges = chance.choice([0, 1, limit - 1], 64)
        return np.where(chance.integers(4, size=64), chance.integers(limit, size=64), edges).astype(
            np.int32
        )

    modulus, limb = chance.choice([2, 10**6, 2**31 - 1]), int(below(2**simd.LIMB_BITS)[0])
    both_ways(probe_kernels.copy_lanes, below(2**31), below(2**31), 10**6)
    starts = np.concatenate([8 * chance.permutation(8), chance.integers(0, 57, 8)])
    both_ways(probe_kernels.transpose_lanes, below(2**31), below(2**31), starts)
    both_ways(probe_kernels.add_residues, below(modulus), np.full(64, modulus, np.int32), 0)
    for limit in (300, 5000, simd.LOG_CEILING + 1):
        both_ways(probe_kernels.add_logs, below(limit), below(2), 0)
    both_ways(probe_kernels.add_limb, below(2**simd.LIMB_BITS), below(3) - 1, limb)
    carries = np.concatenate([-below(2)[:16], below(2)[:16]])
    both_ways(probe_kernels.restore_limb, below(2**simd.LIMB_BITS), carries, limb)
    reals = np.append(chance.integers(-(2**50), 2**50, 3), chance.integers(-99, 99) / 4)
    words = [
        chance.integers(-2, 2) << seed * 2 % 63,
        *chance.integers(-(2**63), 2**63, 2),
        2 * seed % 64,
    ]
    both_ways(probe_kernels.scalars, reals, np.array(words))


@pytest.mark.parametrize("seed", seeds(20))
def test_the_translator_keeps_the_meaning_of_python(seed):
    chance = np.random.default_rng(seed)
    words, number = chance.integers(-999, 999, 8), int(chance.integers(-300, 300))
    both_ways(probe_kernels.language, words, chance.normal(0, 50, 3), number)
    words = chance.integers(-(2**63), 2**63, 19)
    both_ways(probe_kernels.least_key, words, int(words[0]), int(words[1]) % 2**16)


def test_compiled_logarithms_only_round_up():
    for gap in range(5000):
        rows = np.array([7000] * 32 + [7000 - gap] * 32, np.int32)
        probe_kernels.add_logs(rows, rows, 0)
        rise = simd.LOG_UNIT * math.log2(1 + 2 ** (-gap / simd.LOG_UNIT))
        assert 0 <= rows[0] - 7000 - rise < 8


@pytest.fixture
def checked(monkeypatch):
    monkeypatch.setattr(kernel, "PLAIN", True)
    monkeypatch.setattr("tilework.engines.search.subtrees._PROBES", 2)


def test_the_plain_mode_catches_an_index_out_of_bounds(checked):
    with pytest.raises(IndexError):
        probe_kernels.copy_lanes(np.zeros(31, np.int32), np.zeros(64, np.int32), 0)


@pytest.mark.parametrize("seed", seeds(8))
def test_counting_kernels_stay_in_bounds(seed, checked, monkeypatch):
    monkeypatch.setattr("tilework.engines.sweep.plans.stretches.SMALL_WORK", seed % 2 * 10**4)
    board, tiles = random_problem(seed, area=12)
    exact = tw.count(board, tiles, method="reference")
    assert tw.count(board, tiles, method="sweep") == exact
    assert tw.count(board, tiles, method="sweep", mod=2**64) == exact % 2**64
    assert exact > 2000 or tw.count(board, tiles, method="search") == exact


@pytest.mark.parametrize("seed", seeds(6))
def test_listing_kernels_stay_in_bounds(seed, checked, lists_only):
    board, tiles = random_problem(seed, area=14)
    modulus = (None, 97, 2**64)[seed % 3]
    exact = tw.count(board, tiles, method="reference", mod=modulus)
    assert tw.count(board, tiles, method="sweep", mod=modulus) == exact


def test_the_kernels_for_halves_and_puzzles_stay_in_bounds(checked, monkeypatch):
    monkeypatch.setattr("tilework.engines.sweep.costs.MODEL.halved_work", 0)
    assert tw.count("4x4", method="sweep") == 36
    search = Narrowest(in_search_order(Ask(problem_of("3x5", "F5:1,P5:1,U5:1"))))
    assert len(list(search.solutions())) == 4


def test_bits_are_extracted_without_the_instruction_for_it():
    code = """if 1:
        import numpy as np, probe_kernels
        words = np.array([1, 0x123456789ABCDEF0 - 2**63, 0x0F0F00FF3355AA01 - 2**63, 0])
        probe_kernels.scalars(np.ones(4), words)
        print(words[2])
    """
    Path("sitecustomize.py").write_text(
        "from tilework.native import loader\n"
        "name, features = loader.processor()\n"
        "loader.processor = lambda: (name, features.replace('+bmi2', '-bmi2'))"
    )
    expected = simd.extract_bits(0x123456789ABCDEF0 - 2**63, 0x0F0F00FF3355AA01 - 2**63)
    assert (
        python(code, PYTHONPATH=f".{os.pathsep}{Path(__file__).parents[1]}").stdout
        == f"{expected}\n"
    )


def test_other_kernels_stay_in_bounds(checked, no_plain_method, monkeypatch):
    monkeypatch.setattr(product, "_CANDIDATES", 256)
    monkeypatch.setattr("tilework.methods.conditions._NARROW", 0)
    assert product.by_primes(4, 5, Ledger()) == 95
    assert product.by_primes(4, 4, Ledger()) == 36
    assert tw.sample("4x4", seed=1) in set(tw.tilings("4x4"))
    assert tw.sample("hexagon:2", seed=1) in set(tw.tilings("hexagon:2"))
    assert tw.recurrence("2xN").signature == (1, 1)


def test_calls_are_checked_like_any_other():
    reals, words = np.ones(4), np.array([8, 0, 0, 0])
    assert probe_kernels.scalars(words=words, reals=reals) == 3
    for given in ([reals], [reals, words, 1], [words, reals], [reals, [8]], [reals[::2], words]):
        with pytest.raises(TypeError):
            probe_kernels.scalars(*given)
    with pytest.raises(TypeError):
        probe_kernels.scalars(reals, words, other=1)


KERNEL = """
from tilework.native.kernel import Kernel
ANSWER = {}
@Kernel
def answer(number: int) -> int:
    return number + ANSWER
"""


def python(code, **environment):
    environment = (
        os.environ | {"TILEWORK_CACHE": "cache", "PYTHONDONTWRITEBYTECODE": "1"} | environment
    )
    return subprocess.run(
        [sys.executable, "-c", code], env=environment, capture_output=True, text=True
    )


def test_compiling_survives_its_surroundings():
    Path("site").mkdir()
    Path("site/sitecustomize.py").write_text("print('hello')")
    Path("site/mine.py").write_text(KERNEL.format(1))
    code = (
        "import sys, pathlib; sys.path.append(pathlib.Path()); import mine; print(mine.answer(1))"
    )
    for _ in ("cold", "warm"):
        assert python(code, PYTHONPATH="site").stdout == "hello\n2\n"


def test_a_kernel_outside_the_language_is_refused_by_its_line():
    Path("mine.py").write_text(KERNEL.format(1).replace("number + ANSWER", "len([number])"))
    assert "line 6 of answer" in python("import mine; mine.answer(0)", PYTHONPATH=".").stderr


def test_a_run_that_times_out_keeps_what_it_has_compiled():
    command = [*COMMAND, "count", "40x40", "-t", "mosaic", "--timeout", "0.7", "--memory", "900GB"]
    subprocess.run(command, env=os.environ | {"TILEWORK_CACHE": "cache"}, capture_output=True)
    assert list(Path("cache").glob("*diagram_kernels*.o"))


def test_the_cache_follows_the_code_that_was_imported():
    Path("mine.py").write_text(KERNEL.format(1))
    edit = f"import mine; open('mine.py', 'w').write({KERNEL.format(2)!r}); print(mine.answer(0))"
    assert "has changed since it was imported" in python(edit, PYTHONPATH=".").stderr
    assert python("import mine; print(mine.answer(0))", PYTHONPATH=".").stdout == "2\n"
    assert python(edit.replace("= 2", "= 3"), PYTHONPATH=".").stdout == "2\n"
    assert python("import mine; print(mine.answer(0))", PYTHONPATH=".").stdout == "3\n"


ANSWER_AND_LOADER = "import mine, sys; print(mine.answer(1), 'llvmlite.binding' in sys.modules)"


can_link = pytest.mark.skipif(
    (sys.platform, platform.machine()) != ("linux", "x86_64") or not shutil.which("cc"),
    reason="needs a C compiler on x86-64 Linux",
)


@can_link
def test_a_cached_library_needs_no_llvm_and_a_bad_one_does_no_harm():
    Path("mine.py").write_text(KERNEL.format(1))
    for expected in ("2 True\n", "2 False\n"):
        assert python(ANSWER_AND_LOADER, PYTHONPATH=".").stdout == expected
    (library,) = Path("cache").glob("*.so")
    for content in (library.read_bytes()[:5000], b"no" + hashlib.sha256(b"no").digest()):
        library.write_bytes(content)
        assert python(ANSWER_AND_LOADER, PYTHONPATH=".").stdout == "2 True\n"


@pytest.mark.parametrize("compiler", [None, '#!/bin/sh\necho half > "$5"\nexit 1\n'])
def test_kernels_need_no_c_compiler(compiler):
    Path("mine.py").write_text(KERNEL.format(1))
    if compiler:
        Path("cc").write_text(compiler)
        Path("cc").chmod(0o755)
    for _ in ("cold", "warm"):
        assert python(ANSWER_AND_LOADER, PYTHONPATH=".", PATH=os.getcwd()).stdout == "2 True\n"
    assert [path.suffix for path in Path("cache").iterdir()] == [".o"]


def test_the_environment_turns_the_plain_mode_on():
    environment = os.environ | {"TILEWORK_KERNELS": "plain", "TILEWORK_CACHE": "cache"}
    command = [*COMMAND, "count", "3x4", "--method", "sweep"]
    assert subprocess.check_output(command, env=environment, text=True) == "11\n"
    assert not Path("cache").exists()


def test_each_share_is_done_once_and_neighbours_are_not_begun_together():
    for shares, threads in itertools.product(range(1, 40), range(1, 18)):
        order = [crew_kernels._share(turn, shares, threads) for turn in range(shares)]
        assert sorted(order) == list(range(shares))
    assert [crew_kernels._share(turn, 16, 2) for turn in range(4)] == [0, 8, 1, 9]
