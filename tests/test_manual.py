"""Every example in the README, the manual and --help."""

import contextlib
import doctest
import io
import re
import shlex
import subprocess
from pathlib import Path

import pytest
from helpers import COMMAND, on_posix, run

from tilework import cli

ROOT = Path(__file__).parent.parent
PAGES = sorted([ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("results/*.md")])


def blocks(page, language):
    return "".join(re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S))


def with_examples(language):
    return pytest.mark.parametrize(
        "page", [own for own in PAGES if blocks(own, language)], ids=lambda own: own.name
    )


def output_of(line):
    """Both streams. Only a line that needs a shell, or sets a limit, gets a process."""
    if line.startswith("tilework ") and not re.search(r"[|<>;&$#]|--(cl|sp|me|ti)", line):
        with contextlib.redirect_stdout(io.StringIO()) as both, contextlib.redirect_stderr(both):
            cli.run(shlex.split(line)[1:])
        return both.getvalue()
    script = f'tilework() {{ {shlex.join(COMMAND)} "$@"; }}; {line} 2>&1'
    return subprocess.run(["bash", "-c", script], stdout=subprocess.PIPE, text=True).stdout


@on_posix
@with_examples("console")
def test_shell_examples(page):
    for example in re.split(r"^\$ ", blocks(page, "console"), flags=re.M)[1:]:
        line, _, expected = example.partition("\n")
        shown = output_of(line)
        assert doctest.OutputChecker().check_output(expected, shown, doctest.ELLIPSIS), (
            line,
            shown,
        )


@with_examples("pycon")
def test_python_examples(page):
    examples = doctest.DocTestParser().get_doctest(blocks(page, "pycon"), {}, page.name, None, 0)
    assert not doctest.DocTestRunner().run(examples).failed


@pytest.mark.parametrize("name", [own for own in cli._COMMANDS if own != "serve"])
def test_help_examples(name):
    for output in ("tiling.json", "letters.txt"):
        run(f"solve 6x10 -t pentominoes:1 -o {output}")
    Path("values.txt").write_text("1 2 3 4 5 6 7 8\n" * 8)
    for line in re.findall(r"^ +tilework (.*)", run(f"{name} --help").out, re.M):
        outcome = run(line)
        assert outcome.status == outcome.err.startswith("no tiling"), line


def test_links_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"(?:\]\(|src=\")([\w./-]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), (page.name, target)
