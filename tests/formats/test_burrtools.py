"""BurrTools files."""

import gzip
from pathlib import Path

import pytest
from helpers import run

import tilework as tw
from tilework.formats.files import burrtools


def puzzle(result="####+_", pieces='<shape id="1" count="2"/>', grid=0, problems=1, piece="##"):
    problem = f'<problem><shapes>{pieces}</shapes><result id="0"/></problem>'
    return f"""<?xml version="1.0"?><puzzle version="2"><gridType type="{grid}"/><shapes>
        <voxel x="2" y="3" z="1" type="0">{result}</voxel>
        <voxel x="1" y="1" z="2" type="0" name="bar">{piece}</voxel>
        <voxel x="1" y="1" z="1" type="0">#</voxel>
        </shapes><problems>{problem * problems}</problems></puzzle>""".encode()


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_burrtools_files_hold_board_and_tiles(pack):
    path = Path("burr.xmpuzzle")
    path.write_bytes(pack(puzzle()))
    assert run(f"count {path}").out == "2\n"
    assert tw.count(path, up_to_symmetry=True) == 2
    ranges = '<shape id="1" min="1" max="2"/><shape id="2" min="0" max="3"/>'
    path.write_bytes(pack(puzzle(pieces=ranges, problems=2)))
    same = tw.count("XX/XX/?.", "domino:1-2,monomino:0-3")
    assert run(f"count {path} --problem 1").out == f"{same}\n"


@pytest.mark.parametrize(
    "content, status, words",
    [
        (puzzle(grid=2), 2, "spheres"),
        (puzzle(problems=2), 2, "--problem"),
        (puzzle(result="###"), 2, "do not match"),
        (puzzle(pieces='<shape id="7" count="1"/>'), 2, "missing"),
        (puzzle()[:-9], 2, "not a readable"),
        (gzip.compress(puzzle())[:-20], 2, "not a readable"),
        (gzip.compress(puzzle() + b" " * 10**6), 3, "unpacks past"),
    ],
    ids=range(7),
)
def test_burrtools_refusals(content, status, words, monkeypatch):
    monkeypatch.setattr(burrtools, "MAX_FILE_BYTES", 10**6)
    Path("burr.xmpuzzle").write_bytes(content)
    outcome = run("count burr.xmpuzzle")
    assert outcome.status == status and words in outcome.err
