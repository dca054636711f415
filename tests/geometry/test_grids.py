"""Triangles and hexagons, against an enumerator that works with points of the plane."""

import json
import re
import xml.etree.ElementTree as ET
from collections import Counter
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from helpers import assert_valid, run, seeds
from PIL import Image
from slanted import Case, centres, mask_of, parallelogram, random_case

import tilework as tw
from tilework.render import colours, terminal, views


def as_cells(tiling):
    return sorted((placed.tile.name, placed.cells) for placed in tiling.placements)


@pytest.mark.parametrize("seed", seeds(36))
def test_every_question_matches_the_enumerator(seed, request):
    case = random_case(seed, area=12)
    board, tiles, expected = case.board(), case.tile_list(), case.tilings()
    assert np.array_equal(board.mask, mask_of(case.picture))
    request.getfixturevalue(("no_plain_method", "lists_only")[seed % 2])
    for method in ("auto", "reference", "sweep", "search"):
        assert tw.count(board, tiles, method=method) == len(expected)
    if not expected:
        with pytest.raises(tw.NoTiling):
            tw.solve(board, tiles)
    elif len(expected) < 500:
        known = sorted(map(case.as_cells, expected))
        assert sorted(map(as_cells, tw.tilings(board, tiles))) == known
        for tiling in (tw.solve(board, tiles), tw.sample(board, tiles, seed=seed)):
            assert_valid(tiling, board)
            assert as_cells(tiling) in known
        shares = Counter()
        for placed, share in tw.probabilities(board, tiles).items():
            shares[placed.tile.name, placed.cells] += share * len(known)
        assert +shares == Counter(piece for tiling in known for piece in tiling)


@pytest.mark.parametrize("seed", seeds(40))
def test_symmetry_matches_the_enumerator(seed):
    case = random_case(seed, area=9, plain=True)
    board, tiles, expected = case.board(), case.tile_list(), case.tilings()
    for how, turns in ((True, "free"), ("rotation", "one-sided")):
        if board.area and len(expected) < 200:
            classes = case.classes(expected, turns)
            assert tw.count(board, tiles, up_to_symmetry=how) == classes
            assert len(list(tw.tilings(board, tiles, up_to_symmetry=how))) == classes
        else:
            assert tw.count(board, tiles, up_to_symmetry=how) <= len(expected)


@pytest.mark.parametrize("seed", seeds(10))
def test_strips_and_long_boards_match_their_members(seed, monkeypatch):
    case, width = random_case(seed), 1 + seed % 3
    tiles, grid = case.tile_list()[:2], case.grid
    wrap = (None, "rows" if seed % 2 else "cols")[seed % 4 // 2]
    family = tw.board(
        f"{width}xN" if seed % 2 else f"Nx{width}", grid=grid, wrap=wrap, holes=[(0, 0)][: seed % 5]
    )

    def member(n):
        size = f"{width}x{n}" if seed % 2 else f"{n}x{width}"
        return tw.board(size, grid=grid, wrap=wrap, holes=family.holes)

    terms = [tw.count(member(n), tiles, method="reference") for n in range(1, 13)]
    assert tw.sequence(family, tiles, terms=12, start=1) == terms
    recurrence = tw.recurrence(family, tiles)
    assert [recurrence.term(n) for n in range(1, 13)] == terms
    assert tw.count(member(10**18), tiles, mod=10**9 + 7) == recurrence.term(10**18, 10**9 + 7)
    far = (0, 2 * 25) if seed % 2 else (25, 25)
    holed = tw.board(member(40), holes=[far], wrap="both" if seed % 7 == 0 and width < 3 else None)
    whole = tw.count(holed, tiles, method="reference")
    monkeypatch.setattr("tilework.geometry.orders._SHORT_BOARD", 10)
    assert (
        tw.count(holed, tiles, method="sweep")
        == tw.count(holed, tiles, method="recurrence")
        == whole
    )


@pytest.mark.parametrize(
    ("word", "grid", "picture"),
    [
        ("triangle:3", "triangle", "..A../.AVA./AVAVA"),
        ("triangle:3", "hex", "..X../.X.X./X.X.X"),
        ("hexagon:1", "triangle", "AVA/VAV"),
        ("hexagon:2,1,2", "triangle", ".AVAVA/AVAVAV/VAVAV."),
        ("hexagon:1,2,1", "triangle", "AVA./VAVA/.VAV"),
        ("hexagon:2", "hex", ".X.X./X.X.X/.X.X."),
        ("hexagon:1,2,3", "hex", "..X./.X.X/X.X./.X.."),
        ("2x3", "triangle", "VAVAVA./.VAVAVA"),
        ("2x3", "hex", "X.X.X./.X.X.X"),
    ],
)
def test_named_boards_are_these_pictures(word, grid, picture):
    board = tw.board(word, grid=grid)
    assert np.array_equal(board.mask, mask_of(picture))
    assert board.area == len(centres(picture))
    tiles = [("A" if grid == "triangle" else "X", "fixed", (0, None))]
    tiles.append(("AV" if grid == "triangle" else "X.X", "free", (0, None)))
    case = Case(grid, picture, tiles)
    assert tw.count(board, case.tile_list()) == len(case.tilings())


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("count hexagon:3", 980),
        ("count hexagon:4 --up-to-symmetry", 20174),
        ("count 6x6 -t hexiamonds:1 --up-to-symmetry", 156),
        ("count triangle:4 -t dihex", 6),
        ("count triangle:4 --grid hex", 6),
        ("count triangle:4 -t lozenge,A:fixed", 187),
        ("count triangle:9 --grid hex -t X.X/.X.", 2),
        ("count .X.X./X.X.X/.X.X. -t monomino,dihex", 66),
        ("count ^v^/v^v", 2),
        ("count .X./X.X -t monomino", 1),
        ("count 2x2 --grid triangle -t 1x1:fixed", 1),
        ("count 5x5 -t squares", 472),
        ("count 3x3 -t rectangles", 322),
        ("count 2x4x4 -t tetracubes:1 --up-to-rotation", 1390),
    ],
)
def test_known_counts(line, answer):
    assert run(line)[:2] == (0, f"{answer}\n")


def test_families():
    assert tw.sequence("hexagon:N", terms=4) == [1, 2, 20, 980]
    assert tw.sequence("triangle:N", "dihex", terms=5) == [1, 0, 0, 2, 6]
    assert tw.sequence("NxN", "squares", terms=6) == [1, 1, 2, 6, 40, 472]
    assert tw.sequence("2xN", "rectangles", terms=5) == [1, 2, 8, 34, 148]
    assert run("count --batch -t dihex", b"2 2\n4 4\n3 2\n2 3\n").out.split() == [
        "2",
        "56",
        "3",
        "3",
    ]
    assert "    X.\n    .X" in run("recurrence 2xN -t dihex --coupled").out


@pytest.mark.parametrize(
    ("name", "free", "one_sided", "fixed"),
    [
        ("tetriamonds", 3, 4, 14),
        ("pentiamonds", 4, 6, 36),
        ("hexiamonds", 12, 19, 94),
        ("heptiamonds", 24, 43, 250),
        ("trihexes", 3, 3, 11),
        ("tetrahexes", 7, 10, 44),
        ("pentahexes", 22, 33, 186),
        ("octominoes", 369, 704, 2725),
        ("tetracubes", 7, 8, 86),
        ("pentacubes", 23, 29, 534),
    ],
)
def test_the_sets_have_their_known_sizes(name, free, one_sided, fixed):
    def size(suffix):
        return len(json.loads(run(f"tiles {name}{suffix} --json").out)["tiles"])

    assert [size(":free"), size(":one-sided"), size(":fixed")] == [free, one_sided, fixed]
    assert size("") == (one_sided if "cubes" in name else free)


@pytest.mark.parametrize(("name", "board"), [("pentiamonds", "2x5"), ("trihexes", "3x3")])
def test_printed_tiles_read_back_from_a_file_or_a_pipe(name, board):
    Path("set.txt").write_text(text := run(f"tiles {name}").out)
    grid = "hex" if "hex" in name else "triangle"
    expected = run(f"count {board} -t {name}").out
    assert run(f"count {board} -t set.txt --grid {grid}")[:3] == (0, expected, "")
    if grid == "triangle":
        assert run(f"count {board} -t -", text.encode()).out == expected


@pytest.mark.parametrize(
    ("text", "grid", "picture"),
    [
        ("AVA AVA\nV     V\n", None, "AVA.AVA/V.....V"),
        (" A\nAVA\n", None, ".A./AVA"),
        ("A V A\nV A V\n", "triangle", "AVA/VAV"),
        ("^,v,^\nv,^,v\n", None, "AVA/VAV"),
        ("X X X\n", "hex", "X.X.X"),
        (" X X\nX X X\n", "hex", ".X.X./X.X.X"),
        ("A A\n", "triangle", "A.A"),
    ],
)
def test_files(text, grid, picture):
    Path("board.txt").write_text(text)
    assert tw.board("board.txt", grid=grid) == tw.board(picture, grid=grid)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("count AVA/AAV", "at 0,0 and 1,0"),
        ("count AAV", "at 0,0 and 0,1"),
        ("count X.X/X.X -t dihex", "at 0,0 and 1,0 .* staggered"),
        ("count 3x3 --grid hex -t XX", "at 0,0 and 0,1"),
        ("count hexagon:2 --grid hex --hole 0,2", "hole 0,2 is not a cell .* 0,1 and 0,3"),
        ("count 3xN -t lozenge --hole 2,1", "hole 2,1 is not a cell .* 2,2 and 2,3"),
        ("count hexagon:2 -t L3", "L3 is made of squares"),
        ("count 4x4 -t lozenge,dihex", "cannot be mixed"),
        ("count 4x4 --grid square -t lozenge", "cannot be mixed"),
        ("count AVA/VAV -t dihex", "cannot be mixed"),
        ("count aztec:3 -t lozenge", "cannot be mixed"),
        ("count 2x2x2 -t dihex", "cannot be mixed"),
        ("count XX/XX -t lozenge", "which way its triangles point"),
        ("count hexagon:2 --wrap both", "only a parallelogram"),
        ("count hexagon:1,2", "give one, three"),
        ("count 4x4 --grid penrose", "square, triangle or hex"),
        ("count 4x4 -t A", "unknown tile"),
        ("recurrence 3xN -t rectangles", "no end to the sizes"),
        ("sequence NxN -t squares:1", "no least number"),
    ],
)
def test_what_does_not_fit_is_named(line, words):
    outcome = run(line)
    assert outcome.status == 2
    assert re.search(words, outcome.err)


def test_a_board_made_before_its_tiles_takes_their_grid():
    assert tw.count(tw.board("4x4", wrap="both"), "lozenge") == 417
    assert tw.count(tw.board("X.X"), "dihex") == 1
    assert tw.count("hexagon:2", tw.tile("domino", name="red")) == 20
    with pytest.raises(tw.InputError, match="cannot be mixed"):
        tw.count(tw.board("4x4", grid="square"), "lozenge")


@pytest.mark.parametrize(
    "problem",
    ["hexagon:3 -t lozenge", "4x4 -t sphinx,monomino --wrap both", "triangle:8 -t trihexes"],
)
def test_tilings_save_load_and_check(problem):
    board, tiles = problem.split(" ", 1)
    assert run(f"sample {problem} --seed 1 -o a.json").status == 0
    letters = run(f"sample {problem} --seed 1").out
    assert str(tw.load("a.json")) + "\n" == letters
    assert run(f"check - {problem}", letters.encode()).status == 0
    assert "wrap" in tiles or run(f"check - {tiles}", letters.encode()).status == 0
    assert run(f"check - {problem}", letters.replace("A", "B", 1).encode()).status == 1


def test_a_saved_triangle_cannot_be_slid_onto_its_opposite():
    tw.solve("AV", "monomino").save("a.json")
    data = json.loads(Path("a.json").read_text())
    up, down = data["placements"]
    down["orientation"], down["offset"] = up["orientation"], [0, up["offset"][1] + 1]
    Path("a.json").write_text(json.dumps(data))
    assert run("check a.json").status == 1


@pytest.mark.parametrize("grid", ["triangle", "hex"])
def test_pictures_have_true_cells(grid):
    picture = parallelogram(grid, 3, 4)
    tiling = tw.solve(tw.board("." + picture.replace("/", "/."), grid=grid), "monomino")
    for name in ("a.svg", "a.png", "a.tex"):
        tiling.save(name, color_by="contrast")
    loops = re.findall(r"\] (\(.*) -- cycle;", Path("a.tex").read_text())
    corners = [np.array(re.findall(r"([-0-9.e]+),([-0-9.e]+)", loop), float) for loop in loops]
    sides = np.array([np.hypot(*(own - np.roll(own, 1, axis=0)).T) for own in corners])
    assert sides.shape == ((24, 3) if grid == "triangle" else (12, 6))
    assert np.allclose(sides, 1 if grid == "triangle" else 3**-0.5)
    assert sum(
        path.get("d").count("z") for path in ET.parse("a.svg").iterfind(".//{*}path")
    ) == len(loops)
    scene, image = views.scene(tiling, "contrast"), Image.open("a.png")
    for own, cell in zip(corners, np.argwhere(tiling.labels >= 0).tolist(), strict=True):
        for corner in own:  # well inside the cell, towards each corner
            x, y = 12 + 48 * (0.6 * corner + 0.4 * own.mean(axis=0))
            assert image.getpixel((int(x), int(y))) == colours.rgb_of(scene.colour_at(tuple(cell)))
    assert ("◢" in terminal.draw(scene, True)) == (grid == "triangle")


def test_a_lozenge_has_its_known_chance():
    shares = tw.probabilities("hexagon:1")
    assert list(shares.values()) == [Fraction(1, 2)] * 6
