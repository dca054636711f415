"""What Python shares with the command line."""

import pytest
from helpers import run

import tilework as tw
from tilework.questions.posing.description import options_for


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
