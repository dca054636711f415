"""What Python shares with the command line."""

import inspect
import io
import json
import math
import os
import pickle
import random
import re
import time
import typing
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from helpers import SAMPLES, Stopped, run, seeds, written

import tilework as tw
from tilework.questions.posing.description import Description, Keywords, options_for


def test_check_gives_the_tiling_or_the_fault():
    assert len(tw.check("aab/ccb", "2x3").placements) == 3
    assert tw.check(tiling := tw.solve("4x4", "L4")) == tiling
    with pytest.raises(tw.CheckFailed, match="tatami"):
        tw.check("aabb/ccdd", "2x4", rules="tatami")


@pytest.mark.parametrize("form", ["dlx", "cnf"])
def test_export_is_the_commands(form):
    text = tw.export("3x3", "L3,monomino:0-2", holes=[(0, 0)], format=form)
    assert text == run(f"export 3x3 -t L3,monomino:0-2 --hole 0,0 --format {form}").out


@pytest.mark.parametrize(
    "flag, keyword, count",
    [
        ("--hole 0,0 --hole 0,1", {"holes": [(0, 0), (0, 1)]}, 2),
        ("--optional 0,0 --optional 0,1", {"optional": [(0, 0), (0, 1)]}, 7),
        ("--wrap cols", {"wrap": "cols"}, 9),
        ("--grid triangle", {"grid": "triangle"}, 1),
        ("--rule tatami", {"rules": ["tatami"]}, 4),
        ("--given a.../a...", {"given": "a.../a..."}, 3),
        ("--weight domino=2", {"weights": {"domino": 2}}, 80),
    ],
)
def test_a_flag_and_its_keyword_change_the_count_alike(flag, keyword, count):
    assert tw.count("2x4", **keyword) == int(run(f"count 2x4 {flag}").out) == count


def test_every_option_has_a_flag_and_no_other_keyword_is_taken():
    shown = run("count --help").out
    assert all(f"--{option.words[-1]} " in shown for option in options_for("weights").values())
    with pytest.raises(TypeError, match="weights"):
        tw.solve("2x2", weights={"domino": 2})


def test_advice_is_possible_and_in_the_askers_words():
    assert "--memory" not in run("count 40x40 -t monomino,trominoes").err
    assert "use --mod" in run("count 8x1e18").err
    with pytest.raises(tw.LimitError, match="use mod="):
        tw.count("8x1e18")


def test_the_typed_keywords_are_the_descriptions_fields():
    fields = typing.get_type_hints(Description)
    shared = {name: fields[name] for name in options_for() if name not in ("tiles", "hole_files")}
    assert typing.get_type_hints(Keywords) == shared


def test_no_public_call_takes_or_returns_any():
    for call in (getattr(tw, name) for name in tw.__all__ if name.islower()):
        written = str(inspect.signature(call)).replace("dtype[Any]", "")  # NumPy's own ArrayLike
        assert "Any" not in written, call


def test_mypy_checks_keywords_and_knows_answers():
    mypy = pytest.importorskip("mypy.api")
    lines = [
        "import tilework as tw",
        "whole: int = tw.count('8x8', rules=['tatami'], holes=[(0, 0)], mod=7)",
        "step: int = tw.recurrence('3xN').step + tw.count_by('2x2', 'domino', 'domino')[0]",
        "tw.cheapest('2x2', costs={'domino': 1.5}).tiling.save(open('a', 'wb'), format='png')",
        "tw.count('8x8', rule=['tatami'])",
        "tw.solve('8x8', wrap=2)",
        "tw.solve('8x8', weights={'domino': 2})",
        "whole = tw.count('8x8', weights={'domino': '1/2'})",
    ]
    program, cache = written("\n".join(lines), "program.py"), SAMPLES.parents[1] / ".mypy_cache"
    options = ["--follow-imports=silent", "--no-site-packages", f"--cache-dir={cache}/users"]
    with mock.patch.dict(os.environ, MYPYPATH=str(Path(tw.__file__).parents[1])):
        report = mypy.run([*options, str(program)])[0]
    assert set(re.findall(r"program.py:(\d): error", report)) == set("5678"), report


def test_verify_raises_on_a_difference_and_where_it_cannot_check(monkeypatch):
    assert tw.count("6x6", verify=True) == tw.sequence("6xN", terms=7, verify=True)[6] == 6728
    with monkeypatch.context() as patch:
        patch.setattr("tilework.engines.dimer.product.count", lambda *_: 6727)
        with pytest.raises(tw.CheckFailed):
            tw.count("6x6", method="kasteleyn", verify=True)
    monkeypatch.setattr("tilework.methods.table.VERIFY", ())
    with pytest.raises(tw.LimitError, match="not verified"):
        tw.count("12x12", "mosaic", verify=True)


def test_an_estimate_is_the_dry_run():
    figures = tw.estimate("20x20", "mosaic", mod=7)
    shown = json.loads(run("count 20x20 -t mosaic --mod 7 --dry-run --json").out)
    assert (figures.method, figures.bytes) == (shown["method"], shown["bytes"])
    assert figures.seconds > 0


def test_samples_are_the_commands():
    drawn = tw.samples("4x4", "tetrominoes", n=3, seed=5)
    assert "\n\n".join(map(str, drawn)) == run("sample 4x4 -t tetrominoes -n 3 --seed 5").out[:-1]
    assert next(tw.samples("6x6", n=2, seed=1)) == tw.sample("6x6", seed=1)


RESULTS = {
    "tiling": lambda: tw.solve("2x4"),
    "transfer": lambda: tw.transfer("3xN"),
    "trace": lambda: tw.trace("2x3"),
    "chances": lambda: tw.probabilities("2x3"),
    "sheet": lambda: tw.sheet(tw.tilings("2x3")),
    "plane": lambda: tw.plane("L3"),
    "survey": lambda: tw.survey("MxN", "L3", to=4),
}


@pytest.mark.parametrize("name", RESULTS)
@pytest.mark.parametrize("kind", ["png", "svg", "pdf"])
def test_results_are_pickled_and_saved_to_open_files(name, kind):
    RESULTS[name]().save(f"a.{kind}")
    pickle.loads(pickle.dumps(RESULTS[name]())).save(file := io.BytesIO(), format=kind)
    assert file.getvalue() == Path(f"a.{kind}").read_bytes()


def test_a_format_is_told_or_refused():
    tiling = tw.solve("1x2")
    with open("a.txt", "wb") as file:
        tiling.save(file)
    tiling.save("bare", format="csv")
    assert (Path("a.txt").read_text(), Path("bare").read_text()) == ("AA\n", "0,0\n")
    tw.transfer("2xN").save_matrix(matrix := io.BytesIO(), format="mtx")
    assert matrix.getvalue().startswith(b"%%MatrixMarket")
    for place, kind in ((io.BytesIO(), None), (io.StringIO(), "svg"), ("a.png", "svg"), (7, "svg")):
        with pytest.raises(tw.InputError):
            tiling.save(place, format=kind)
    with pytest.raises(tw.InputError, match="gif"):
        tiling.save(io.BytesIO(), format="gif")


@pytest.mark.parametrize(
    "call",
    [
        lambda name: tw.count(name),
        lambda name: tw.count(name, problem=0),
        lambda name: tw.count("2x2", name),
        lambda name: tw.count("2x2", f"domino,{name}:1"),
        lambda name: tw.count("2x2", given=name),
        lambda name: tw.count("2x2", weights={name: 2}),
        lambda name: tw.count("2x2", rules=f"apart:{name}"),
        lambda name: tw.count("2x2", hole_files=[name]),
        lambda name: tw.count_by("2x2", "domino", name),
        lambda name: tw.pack("2x2", values=name),
        tw.board,
        tw.tile,
        tw.check,
        tw.load,
    ],
)
def test_a_service_reads_no_file_that_text_names(call):
    written("XX\nXX\n", "secret.txt")
    with tw.settings(files=False):
        assert tw.count(Path("secret.txt")) == 2
        with mock.patch("builtins.open", wraps=open) as opened, pytest.raises(tw.TileworkError):
            call("secret.txt")
    assert "secret" not in str(opened.call_args_list)


@pytest.mark.parametrize(
    "call", [lambda: tw.pack("30x30", "W5"), lambda: tw.count("8x1e18", mod="1e99999")]
)
def test_progress_goes_on_during_a_deaf_call_and_can_cancel_it(call):
    began, late = time.monotonic(), []

    def progress(*report):
        late.extend([report] * (time.monotonic() > began + 0.8))
        if len(late) == 2:
            raise Stopped

    with pytest.raises(Stopped), tw.settings(progress=progress, timeout=60):
        call()


@pytest.mark.parametrize(
    "value, exact",
    [
        ("1e-3", "1/1000"),
        ("14.50", "29/2"),
        (0.3, "3/10"),
        (1e-7, "1/10000000"),
        (np.float32(0.1), "1/10"),
        (Decimal("2.5E+1"), "25"),
        ("1e9+7", "1000000007"),
    ],
)
def test_a_decimal_is_its_exact_fraction(value, exact):
    assert tw.count("1x1", "monomino", weights={"monomino": value}) == Fraction(exact)
    assert tw.cheapest("1x2", "monomino", costs={"monomino": value}).value == 2 * Fraction(exact)


@pytest.mark.parametrize("value", [math.nan, math.inf, 1j, "1e", ".", "1,5", True, None])
def test_what_is_no_number_is_refused(value):
    with pytest.raises(tw.InputError):
        tw.count("1x2", weights={"domino": value})


@pytest.mark.parametrize("seed", seeds(8))
def test_decimal_costs_give_the_least_of_all_tilings(seed):
    generator = random.Random(seed)
    costs = {name: generator.randint(-300, 2000) / 100 for name in ("monomino", "domino", "L3")}
    totals = [
        sum(Fraction(str(costs[name])) * n for name, n in tiling.parts.items())
        for tiling in tw.tilings("2x4", list(costs))
    ]
    best = tw.cheapest("2x4", list(costs), costs=costs)
    assert (best.value, best.count()) == (min(totals), totals.count(min(totals)))
