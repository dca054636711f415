"""Saved tilings."""

import json

import pytest
from helpers import SAMPLES, assert_valid, run, written
from hypothesis import given
from hypothesis import strategies as st

import tilework as tw

values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-2, 9)
    | st.just(10**30)
    | st.sampled_from(["", "X", "8xN", "rows"]),
    lambda inner: st.lists(inner, max_size=3),
    max_leaves=5,
)


@given(st.lists(st.integers(0, 20), min_size=1, max_size=6), values)
def test_fuzzed_saved_tilings_raise_only_our_errors(path, value):
    whole = holder = json.loads((SAMPLES / "tiling-1.json").read_text())
    for step in path:
        if isinstance(holder, dict | list) and holder:
            keys = list(holder) if isinstance(holder, dict) else range(len(holder))
            parent, key = holder, keys[step % len(keys)]
            holder = holder[key]
    parent[key] = value
    try:
        assert_valid(tw.load(written(json.dumps(whole))))
    except (tw.InputError, tw.LimitError) as error:
        assert "input.txt" in str(error) or isinstance(error, tw.LimitError)


@pytest.mark.parametrize(
    ("board", "tiles"),
    [
        (tw.board("2x2", wrap="both"), "domino"),
        ("3x3x3", "soma"),
        ("aztec:3", "domino"),
        ("0x0", "L3"),
    ],
)
def test_saved_tilings_come_back(board, tiles):
    tiling = tw.solve(board, tiles)
    tiling.save("tiling.json")
    assert tw.load("tiling.json") == tiling
    assert tw.load("tiling.json").board == tiling.board
    assert run("check tiling.json").out.startswith("valid")


@pytest.mark.parametrize(
    ("change", "status", "words"),
    [
        (lambda data: data["placements"].pop(), 1, "no piece covers"),
        (lambda data: data["placements"].append(data["placements"][0]), 1, "both cover"),
        (lambda data: data["placements"][0].update(offset=[2, 2]), 1, "other cells"),
        (lambda data: data["tiles"][1].update(copies=[0, 1]), 1, "at most 1"),
        (lambda data: data["tiles"][0].update(cells=[[0, 0], [0, 1], [0, 2]]), 1, "orientation"),
        (lambda data: data["board"]["holes"].append([0, 0]), 1, "not on the board"),
        (lambda data: data.update(version=99), 2, "upgrade"),
        (lambda data: data.pop("tiles"), 2, "lacks 'tiles'"),
    ],
)
def test_the_checker_finds_each_fault(change, status, words):
    data = json.loads((SAMPLES / "tiling-1.json").read_text())
    change(data)
    outcome = run(f"check {written(json.dumps(data))}")
    assert outcome.status == status
    assert words in outcome.err
    with pytest.raises(tw.InputError, match=words):
        tw.load("input.txt")
