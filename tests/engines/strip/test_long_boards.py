"""Far holes, symmetry at huge lengths, and families of boards."""

import json
import random
from pathlib import Path

import pytest
from flint import fmpz_poly
from helpers import run, seeds

import tilework as tw
from tilework.arithmetic import series
from tilework.errors import CheckFailed

TILES = ("domino", "monomino,domino", "mosaic", "trominoes", "domino,L3", "monomino:0-2,domino")


def holed(seed):
    chance = random.Random(seed)
    width, length = chance.randint(2, 4), chance.randint(3000, 5000)
    holes = set()
    for col in chance.sample(range(length - 1), 4):
        row = chance.randrange(width)
        holes |= {(row, col), (row, col + 1)}
    board = tw.board(f"{width}x{length}", holes=holes, wrap=chance.choice((None, None, "rows")))
    return board, TILES[seed % len(TILES)], chance.choice((10**9 + 7, 10**6, 2**61 - 1, 7))


@pytest.mark.parametrize("seed", seeds(8))
def test_jumps_between_holes_match_the_sweep(seed, monkeypatch):
    monkeypatch.setattr("tilework.methods.recurrences._WALKED_SLICES", 0)
    board, tiles, mod = holed(seed)
    walked = tw.count(board, tiles, mod=mod, method="sweep")
    assert tw.count(board, tiles, mod=mod, method="recurrence") == walked


def test_a_wrong_polynomial_is_not_used_for_a_jump(monkeypatch):
    monkeypatch.setattr("tilework.engines.strip.jumps.Jumps._guess", lambda *_: [-1, -2, 1])
    with pytest.raises(CheckFailed):
        tw.count(tw.board("4x1e18", holes=[(0, 10**17), (1, 10**17)]), mod=10**9 + 7)


def test_walls_of_holes_multiply_the_counts_between_them():
    walls, mod = [k * k * 10**14 + k for k in range(1, 26)], 10**9 + 7
    Path("holes.txt").write_text("".join(f"{row} {col}\n" for col in walls for row in range(4)))
    law, product = tw.recurrence("4xN"), 1
    for before, after in zip([-1, *walls], [*walls, 10**18], strict=True):
        product = product * law.term(after - before - 1, mod) % mod
    assert run("count 4x1e18 --holes holes.txt --mod 1e9+7").out == f"{product}\n"
    assert "use --mod" in run("count 4x1e18 --holes holes.txt").err


@pytest.mark.parametrize(
    "strip, tiles, options",
    [
        ("3xN", "domino", {"up_to_symmetry": True}),
        ("2xN", "domino,L3", {"up_to_symmetry": "rotation"}),
        ("Nx3", "trominoes", {"up_to_symmetry": True}),
        ("1x2xN", "domino", {"up_to_symmetry": True}),
        ("3xN", "monomino,domino", {"up_to_symmetry": True, "rules": ["tatami"]}),
        (tw.board("3xN", wrap="rows"), "domino", {"up_to_symmetry": True}),
        (tw.board("3xN", wrap="cols"), "domino", {}),
        (tw.board("2xN", wrap="both"), "domino,L3", {}),
        (tw.board("2xN", wrap="cols"), "monomino,I3", {"weights": {"I3": 3}}),
    ],
    ids=range(9),
)
def test_recurrences_up_to_symmetry_and_on_rings(strip, tiles, options):
    law = tw.recurrence(strip, tiles, **options)
    lengths = range(law.step * law.start + 7)
    assert list(map(law.term, lengths)) == tw.sequence(strip, tiles, terms=len(lengths), **options)


def marked_strip(seed):
    """A board for each length, tiles, and options; marks lie near one end, or near both."""
    chance = random.Random(seed)
    form, tiles = chance.choice(
        [
            *((form, own) for form in ("2xN", "3xN", "Nx2", "Nx3") for own in TILES),
            *(("2x2xN", "domino"), ("2xN", "dihex"), ("1xN", "monomino,triamond")),
            *(("2xN", "lozenge,triamond"), ("2xN", "monomino,L4:one-sided"), ("1xN", "domino,I3")),
        ]
    )
    is_plain = form in ("2xN", "3xN") and tiles in TILES
    wrap = "rows" if form == "2xN" and chance.random() < 0.2 else None
    mark = chance.choice((None, "holes", "optional", "given")) if is_plain else None
    options = chance.choice(({}, {}, {"rules": ["tatami"]}, {"rules": ["fault-free:rows"]}))
    if mark == "holes" and options.get("rules") == ["fault-free:rows"]:
        options = {}  # which is refused
    if tiles.startswith("monomino,") and chance.random() < 0.4:
        options = {"weights": {"monomino": chance.choice((2, "1/2"))}}
    if mark == "given":
        options, mark = options | ({"given": ".a/.a"} if "domino" in tiles else {}), None
    col = chance.randrange(4)

    def board(length, far=False):
        cells = [(row, own) for row in (0, 1) for own in [col, length - 1 - col][: 1 + far]]
        size = form if length < 0 else form.replace("N", str(length))
        return tw.board(size, wrap=wrap, **({mark: cells} if mark else {}))

    return board, tiles, options | {"up_to_symmetry": chance.choice((True, True, "rotation"))}


@pytest.mark.parametrize("seed", seeds(8))
def test_shortened_symmetric_boards_match_whole_ones(seed, monkeypatch):
    board, tiles, options = marked_strip(seed)
    lengths, law = range(44 + seed % 6, 46 + seed % 6), tw.recurrence(board(-1), tiles, **options)
    boards = [board(length, far) for far in (False, True) for length in lengths]
    counts = []
    for short in (10**9, 0):
        monkeypatch.setattr("tilework.geometry.orders._SHORT_BOARD", short)
        counts.append([tw.count(own, tiles, method="reference", **options) for own in boards])
    assert counts[0] == counts[1]
    assert list(map(law.term, lengths)) == counts[0][:2]
    assert list(map(law.term, range(9))) == tw.sequence(board(-1), tiles, terms=9, **options)


@pytest.mark.parametrize("strip", ["2x(3N+1)", "2x(2N-3)", "(N+2)x3"])
def test_linear_sides_with_fractions_and_holes(strip):
    options = {"weights": {"monomino": "2/3"}}
    board, tiles = tw.board(strip, holes=[(1, 1)]), "monomino,domino"
    law = tw.recurrence(board, tiles, **options)
    assert list(map(law.term, range(9))) == tw.sequence(board, tiles, terms=9, **options)


@pytest.mark.parametrize("length", [10**18, 10**18 - 1, 10**18 - 2, 10**30 + 1, 10**30])
def test_symmetry_at_huge_lengths(length):
    """For 2xN the classes are (F(N+1) + the palindromes) / 2."""
    mod = 10**9 + 7

    def fibonacci(n):
        return series.far_term([1, 1], [1, -1, -1], n, mod)

    mirrored = fibonacci(length // 2) if length % 2 else fibonacci(length // 2 + 1)
    expected = (fibonacci(length) + mirrored) * pow(2, -1, mod) % mod
    assert tw.count(f"2x{length}", mod=mod, up_to_symmetry=True) == expected
    tube = tw.recurrence(tw.board("3xN", wrap="rows"), up_to_symmetry=True)
    board = tw.board(f"3x{length}", wrap="rows")
    assert tw.count(board, mod=mod, up_to_symmetry=True) == tube.term(length, mod)
    law = tw.recurrence("3xN", "mosaic", up_to_symmetry=True)
    assert tw.count(f"3x{length}", "mosaic", mod=1000, up_to_symmetry=True) == law.term(
        length, 1000
    )


@pytest.mark.parametrize(
    "width, tiles, tile", [(2, "domino", "1x2:fixed"), (3, "mosaic", "O4"), (3, "domino,L3", "L3")]
)
def test_two_variables_expand_to_the_counts_by_a_tile(width, tiles, tile):
    law = json.loads(run(f"recurrence {width}xN -t {tiles} --by {tile} --json").out)
    above, below = (
        [fmpz_poly(list(map(int, row))) for row in law[key]] for key in ("numerator", "denominator")
    )
    terms = []
    for k in range(9):
        term = above[k] if k < len(above) else fmpz_poly([])
        terms.append(term - sum(b * a for b, a in zip(below[1:], terms[::-1], strict=False)))
        assert terms[-1] == fmpz_poly(tw.count_by(f"{width}x{k * law['step']}", tiles, tile))


def test_linear_sides_tables_and_triangles():
    assert tw.sequence("Nx2N", terms=5) == [tw.count(f"{n}x{2 * n}") for n in range(5)]
    assert tw.sequence("3x2N", terms=4) == [1, 3, 11, 41]
    assert tw.sequence("Nx(N+1)", "mosaic", terms=6) == [
        tw.count(f"{n}x{n + 1}", "mosaic") for n in range(6)
    ]
    assert tw.recurrence("3x(2N+2)").initial == (3, 11)
    sizes = ["1x1", "1x2", "2x1", "1x3", "2x2", "3x1", "1x4", "2x3", "3x2", "4x1"]
    for tiles in ("monomino,domino", "monomino,1x2:fixed"):
        counts = [tw.count(size, tiles) for size in sizes]
        assert tw.sequence("MxN", tiles, terms=10, start=1) == counts
    flattened = run("sequence 2xN -t monomino,domino --by monomino --terms 3 --bfile").out
    assert flattened.split()[1::2] == list("110120401")
    assert flattened.split()[::2] == list("012345678")
