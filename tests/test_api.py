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


def test_every_option_of_a_problem_has_a_flag_and_a_keyword():
    shown = run("count --help").out
    for name, option in options_for("weights").items():
        assert f"--{option.words[-1]} " in shown
        assert name == "tiles" or tw.count("2x2", **{name: () if option.repeats else None}) == 2
    with pytest.raises(TypeError, match="weights"):
        tw.solve("2x2", weights={"domino": 2})


def test_advice_is_possible_and_in_the_askers_words():
    assert "--memory" not in run("count 40x40 -t monomino,trominoes").err
    assert "use --mod" in run("count 8x1e18").err
    with pytest.raises(tw.LimitError, match="use mod="):
        tw.count("8x1e18")
