"""The trace, the transfer matrix, and the other figures for teaching."""

import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from helpers import run, seeds
from problems import random_problem

import tilework as tw


@pytest.mark.parametrize("seed", seeds(14))
def test_each_count_of_a_trace_is_the_sum_over_its_moves(seed):
    board, tiles = random_problem(seed, area=10)
    trace = tw.trace(board, tiles)
    assert trace.count == tw.count(board, tiles)
    assert len(trace.steps) == board.area + 1
    for before, step in zip(trace.steps, trace.steps[1:], strict=False):
        for profile in step.profiles:
            assert profile.count == sum(before.profiles[k].count for k, _ in profile.moves)
    assert str(trace).endswith(f"count: {trace.count}")


@pytest.mark.parametrize(
    "width, tiles", [(2, "domino"), (3, "trominoes"), (4, "mosaic"), (2, "monomino:2,domino")]
)
def test_powers_of_the_matrix_count(width, tiles):
    transfer = tw.transfer(f"{width}xN", tiles)
    assert len(transfer.profiles) == len(transfer.matrix)
    vector = np.array(transfer.start, object)
    for length in range(transfer.offset, 9):
        assert vector.dot(transfer.end) == tw.count(f"{width}x{length}", tiles)
        vector = vector.dot(np.array(transfer.matrix, object))


def test_everything_draws_itself_in_a_notebook():
    with pytest.raises(tw.NoTiling) as failure:
        tw.solve(tw.board("4x4", holes=[(0, 0), (3, 3)]))
    figures = (
        tw.trace("2x3"),
        tw.transfer("3xN"),
        tw.probabilities("4x4"),
        tw.sheet(tw.tilings("2x4")),
        failure.value.proof,
    )
    for figure in figures:
        assert ElementTree.fromstring(figure._repr_svg_()).findall(".//{*}path")
        figure.save("figure.png")
    assert "f(m) = f(m-2) + 2 g(m-1)" in tw.transfer("3xN").equations._repr_latex_()


def test_large_lessons_are_refused():
    assert run("trace 20x20").status == 3
    assert run("recurrence 9xN --graph graph.svg").status == 3
    assert not Path("graph.svg").exists()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")
@pytest.mark.parametrize(
    "line", ["trace 2x3 -o", "recurrence 3xN --matrix", "recurrence 3xN --graph", "solve 2x2x2 -o"]
)
def test_latex_typesets_the_figures(line):
    assert run(f"{line} figure.tex").status == 0
    Path("all.tex").write_text(
        r"\documentclass{article}\usepackage{tikz}\begin{document}\input{figure}\end{document}"
    )
    subprocess.run(["pdflatex", "-halt-on-error", "all.tex"], check=True, capture_output=True)
