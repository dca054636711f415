"""No file is lost, and nothing is claimed that is not so."""

import itertools
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import COMMAND, IS_POSIX, run

import tilework as tw


@pytest.mark.parametrize(
    "line, content",
    [
        ("solve b.txt -o b.txt", "XX\n"),
        ("solve b.txt -o link.txt", "XX\n"),
        ("solve 2x2 -t b.txt:2 -o ./b.txt", "XX\n"),
        ("export b.txt -o b.txt", "XX\n"),
        ("solve 3x3 --holes b.txt -o b.txt", "1,1\n"),
        ("hint 2x2 --given b.txt -o b.txt", "aa\n"),
        ("challenge b.txt --answer b.txt", "XX\n"),
        ("check b.txt -o b.txt", "aa\n"),
        ("recurrence 2xN -t b.txt --matrix b.txt", "XX\n"),
    ],
)
def test_an_input_is_never_written_over(line, content):
    Path("b.txt").write_text(content)
    (os.symlink if IS_POSIX else os.link)("b.txt", "link.txt")
    outcome = run(line)
    assert outcome.status == 2 and "is an input" in outcome.err
    assert Path("b.txt").read_text() == content


def test_nor_is_standard_input():
    Path("b.txt").write_text("XX\n")
    with open("b.txt") as file:
        assert subprocess.run([*COMMAND, "solve", "-", "-o", "b.txt"], stdin=file).returncode == 2
    assert Path("b.txt").read_text() == "XX\n"


@pytest.mark.parametrize(
    "line",
    ["challenge 2x4 -o a.svg --answer ./a.svg", "recurrence 2xN --graph a.svg --matrix a.svg"],
)
def test_two_outputs_need_two_names(line):
    outcome = run(line)
    assert outcome.status == 2 and "two outputs" in outcome.err
    assert not os.listdir()


def test_an_answer_replaces_only_a_file_that_is_named():
    Path("card-answer.svg").write_text("mine")
    assert run("challenge 2x4 -o card.svg").status == 2
    assert os.listdir() == ["card-answer.svg"] and Path("card-answer.svg").read_text() == "mine"
    assert run("challenge 2x4 -o card.svg --answer card-answer.svg").status == 0


def test_mirror_images_are_offered_only_where_they_help():
    for line in (
        "3x4 -t S4:one-sided,L4:one-sided --given a.../aa../.a..",
        "2x4 -t L4:one-sided,O4 --given .aaa/.a..",
    ):
        outcome = run(f"solve {line}")
        assert outcome.status == 1 and "mirror" not in outcome.err
    assert "mirror images" in run("solve XX..X/XX..X/...XX -t O4,L4:one-sided --given aa/aa").err


def test_large_weights():
    line = "count 2x1e18 -t monomino --weight monomino=2^31 --hole 0,5e17 --mod 1e6"
    assert run(line) == (0, "299712\n", "")
    assert tw.recurrence("1xN", "monomino", weights={"monomino": 2**31}).signature == (2**31,)
    assert run("recurrence 1xN -t monomino --weight monomino=-1e19 --matrix m.mtx").status == 3
    for power in ("1e400", "1/1e400"):
        law = f"recurrence 1xN -t monomino --weight monomino={power}"
        assert ("e+400" if power == "1e400" else "e-400") in run(law).out
        assert json.loads(run(law + " --json").out, parse_constant=pytest.fail)["order"] == 1


def test_rare_differs_from_never():
    cells = run("heatmap 2x2 -t monomino,domino,O4:0-1 --weight monomino=1/99 --weight O4=999").out
    assert {"<1", ">99"} <= set(cells.split())
    assert "0" in run("heatmap 1x3 -t monomino:1,domino").out.split()


def test_a_seed_repeats_in_another_process():
    line = [*COMMAND, "challenge", "???/???/???", "--seed", "5"]
    environments = (os.environ | {"PYTHONHASHSEED": str(seed)} for seed in range(4))
    assert len({subprocess.check_output(line, env=own) for own in environments}) == 1


def test_the_default_memory_limit_is_held(monkeypatch):
    sizes = itertools.count(0, 10**9)
    monkeypatch.setattr("tilework.runtime.limits._usual_memory", lambda: 10**6)
    monkeypatch.setattr("tilework.runtime.machine.private_bytes", lambda *_: next(sizes))
    monkeypatch.setattr("tilework.runtime.limits._measured_at", 0.0)
    with pytest.raises(tw.LimitError, match="outgrew"):
        tw.count("4x4", "mosaic")


@pytest.mark.skipif(sys.platform != "linux", reason="needs ulimit -v")
def test_lists_give_their_addresses_back():
    script = """if True:
        import gc, resource, tilework as tw
        resource.setrlimit(resource.RLIMIT_AS, (4 * 10**9, 4 * 10**9))
        gc.disable()
        print(*{tw.count("13x60", "I4", mod=10**9 + 7) for _ in range(12)})"""
    counts = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert counts == [str(tw.count("13x60", "I4", mod=10**9 + 7))]


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
def test_finished_lists_do_not_keep_a_program_from_forking():
    """With no advice on huge pages, their reservations merge into one that is too large to copy."""
    script = """if True:
        import gc, os, tilework as tw
        gc.disable()
        counts = [tw.count("13x24", "I4", mod=10**9 + 7) for _ in range(4)]
        print("forked" if os.fork() else "", end="")"""
    environment = os.environ | {"NUMPY_MADVISE_HUGEPAGE": "0"}
    assert subprocess.check_output([sys.executable, "-c", script], env=environment) == b"forked"


def test_warnings_go_to_the_logger(caplog, monkeypatch):
    monkeypatch.setattr("tilework.render.tikz._MAX_PIECES", 1)
    tw.solve("2x2").save("a.tex")
    assert [record.name for record in caplog.records] == ["tilework"]
