"""A compiled kernel does what its plain form does, or else it is refused by its line."""

import importlib
import itertools
import random
import sys
import textwrap
from pathlib import Path

import numpy as np
import pytest
from helpers import seeds

import tilework as tw
from tilework.native import compiler, crew, kernel, loader

HEAD = """import numpy as np
from numpy.typing import NDArray
from tilework.arrays import F64, I32, I64
from tilework.native.kernel import Kernel, helper
"""
NUMBERS = itertools.count()


@pytest.fixture
def module_of(monkeypatch):
    monkeypatch.syspath_prepend(Path.cwd())
    monkeypatch.setenv("TILEWORK_CACHE", str(Path("cache").resolve()))

    def imported(source):
        name = f"written_{next(NUMBERS)}"
        Path(f"{name}.py").write_text(HEAD + textwrap.dedent(source))
        importlib.invalidate_caches()
        return importlib.import_module(name)

    return imported


def in_both_modes(function, *arguments):
    outcomes = []
    for plain in (False, True):
        copies = [np.copy(one) for one in arguments]
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(kernel, "PLAIN", plain)
            outcomes.append(repr([function(*copies), *(one.tolist() for one in copies)]))
    return outcomes


@pytest.mark.parametrize(
    "kind, body, line, words",
    [
        ("I64", "return a[0] << 64", 7, "0 to 63"),
        ("I64", "return a[0] // -2", 7, "positive"),
        ("I64", "for x in range(0, 5, 0):\n        a[0] = x", 7, "step 0"),
        ("I64", "if a[0]:\n        x = 1\n    return x", 9, "x may have no value"),
        ("I64", "for x in range(a[0]):\n        a[1] = 1\n    return x", 9, "x may have no value"),
        ("NDArray[np.uint8]", "return a[0]", 6, "signed"),
    ],
)
def test_a_form_that_would_differ_is_refused(module_of, kind, body, line, words):
    module = module_of(f"@Kernel\ndef probe(a: {kind}) -> int:\n    {body}\n")
    with pytest.raises(SyntaxError, match=f"line {line} of probe.*{words}"):
        compiler.object_code(module.__name__)


def test_the_plain_mode_raises_on_what_only_a_run_can_tell(module_of, monkeypatch):
    module = module_of("@Kernel\ndef probe(a: I32, b: I64) -> int:\n    return b[0] // a[0]\n")
    monkeypatch.setattr(kernel, "PLAIN", True)
    with pytest.raises(ValueError, match="overlap"):
        module.probe((words := np.ones(2, np.int64)).view(np.int32), words)
    with pytest.raises(FloatingPointError):
        module.probe(np.zeros(1, np.int32), words)


def test_the_cache_knows_the_constants_of_other_modules(module_of):
    constants = module_of("LIMIT = 3")
    source = f"import {constants.__name__} as other\n@Kernel\ndef probe() -> int:\n"
    module = module_of(source + "    return other.LIMIT")
    before, constants.LIMIT = loader.file_name(module.__name__), 4
    assert loader.file_name(module.__name__) != before


def expression(chance, depth):
    """One whose value is a word in both modes, since each starts from an element or a variable."""
    if not depth:
        return chance.choice(["x", "y", "a[3]", "small[x & 3]", "a[bump(a)]"])
    one, other, third = (expression(chance, chance.randrange(depth)) for _ in range(3))
    sign, number = chance.choice(["<", "<=", "==", "!=", ">", ">="]), chance.randint(1, 63)
    return chance.choice(
        [
            f"({one} {chance.choice('+-*&|^')} {other})",
            f"({one} {chance.choice(['<<', '>>', '//', '%'])} {number})",
            f"({one} {chance.choice(['<<', '>>'])} ({other} & 127))",
            f"({one} >> 1) {chance.choice(['//', '%'])} ({other} | 1)".join("()"),
            f"({chance.choice('-~')}{one})",
            f"({one} if {other} {sign} {third} else {third})",
            f"({one} + int(reals[{other} & 3] {sign} reals[{third} & 3]))",
            f"({one} {chance.choice(['and', 'or'])} {other})",
            f"{chance.choice(['min', 'max'])}({one}, {other})",
        ]
    )


def statements(chance, depth):
    for _ in range(chance.randint(1, 3)):
        value, other = expression(chance, 3), expression(chance, 2)
        target = chance.choice(["x", "y", "a[bump(a)]", "small[y & 3]"])
        heads = [f"if {value}:", f"for i in range({value} & 7, {other} & 7, (x | 1) % 6 - 2):"]
        if not depth or chance.random() < 0.5:
            yield f"{target} {chance.choice(['=', '+=', '^='])} {value}"
            continue
        yield (head := chance.choice(heads))
        lines = [*statements(chance, depth - 1)]
        leaving = f"if y & 2: {chance.choice(['break', 'continue'])}"
        lines = ["x += i", leaving, *lines] if head.startswith("for") else lines
        yield from ("    " + line for line in lines)


@pytest.mark.parametrize("seed", seeds(2))
def test_random_kernels_mean_the_same_in_both_modes(module_of, seed):
    chance, numbers = random.Random(seed), np.random.default_rng(seed)
    source = "@helper\ndef bump(a: I64) -> int:\n    a[4] += 1\n    return a[4] & 3\n"
    for at in range(25):
        lines = ["x, y = a[0], a[1]", *statements(chance, 2), "return x ^ y"]
        source += f"@Kernel\ndef probe_{at}(a: I64, small: I32, reals: F64) -> int:\n"
        source += "".join(f"    {line}\n" for line in lines)
    module = module_of(source)
    for at, reach in itertools.product(range(25), (3, 200, 2**62) * 3):
        arrays = numbers.integers(-reach, reach, 5), numbers.integers(-99, 99, 4, np.int32)
        reals = numbers.choice([np.nan, np.inf, 0.0, -0.0, 1.5], 4)
        compiled, plain = in_both_modes(getattr(module, f"probe_{at}"), *arrays, reals)
        assert compiled == plain, f"probe_{at} of {sys.modules[module.__name__].__file__}"


def test_a_crew_ends_each_call_before_the_next(module_of, eager_threads):
    module = module_of("""
        from typing import NamedTuple
        class Nothing(NamedTuple):
            unused: int
        @Kernel
        def mix(source: I64, target: I64, own: Nothing, share: int) -> int:
            target[share] = source[share + 1 & 15] * 3 + source[share + 7 & 15] & 0xFFFFFF
            return 0
    """)

    def mixed(threads):
        one, other = np.arange(16), np.zeros(16, np.int64)
        pairs, nothing = ((one, other), (other, one)), lambda *_: module.Nothing(0)
        with tw.settings(threads=threads):
            crew.Crew([crew.Call(module.mix, two, 16, 9e3, nothing, (0, 0)) for two in pairs]).run(
                999
            )
        return one.tolist()

    expected = np.arange(16)
    for _ in range(2 * 999):
        expected = np.roll(expected, -1) * 3 + np.roll(expected, -7) & 0xFFFFFF
    assert mixed(1) == mixed(3) == expected.tolist()
