"""Problems are written in every form, with harmless changes, and must read back as they were."""

import json
import random
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from helpers import problem_of, seeds
from problems import random_shape

import tilework as tw

TITLES = ("My puzzle", "Case #1:", "Échiquier", "Title: level three", "# Exported: 2020-10-25")


def drawn(chance, rows, blank):
    """Rows of marks, with None for a gap, in some layout."""
    layout = chance.choice(("", " ", ",", ";", "\t", ", ", "quoted"))
    gap = "" if layout.strip(" ") and blank == "." and chance.random() < 0.5 else blank
    fields = [[gap if mark is None else mark for mark in row] for row in rows]
    if layout == "quoted":
        return [",".join(f'"{field}"' for field in row) for row in fields]
    indent = chance.choice(("", "", "   ")) if layout in ("", " ") else ""
    return [indent + layout.join(row) for row in fields]


def listed(chance, cells):
    cells = chance.sample(cells, len(cells))
    return chance.choice(
        [
            ["positions: cells", *(f"{row} {col}" for row, col in cells)],
            ["row,col", *(f"{row},{col}" for row, col in cells)],
            ["note;x;y", *(f"seen;{col};{row}" for row, col in cells)],
            ["Row\tColumn", *(f"{row}.0\t{col:e}" for row, col in cells)],
            [str(list(map(tuple, cells)))],
            json.dumps(cells, indent=1).splitlines(),
        ]
    )


def saved(chance, lines, titles=TITLES, name="input"):
    """The lines under harmless changes, as a file."""
    if chance.random() < 0.4:
        lines = [chance.choice(titles), *[""] * chance.randrange(2), *lines]
    lines = [*lines]
    if chance.random() < 0.3:
        lines.insert(chance.randint(0, len(lines)), "% XX 1,2 wrap: both")
    if chance.random() < 0.15:
        lines = ["Here it is:", "```", *lines, "```", "Many thanks"]
    if all("\t" in line for line in lines) and chance.random() < 0.7:
        book = openpyxl.Workbook()
        for line in lines:
            book.active.append([field or None for field in line.split("\t")])
        book.save(f"{name}.xlsx")
        return Path(f"{name}.xlsx")
    ending = chance.choice(("", "", " ")) + chance.choice(("\n", "\r\n", "\r"))
    text = ending.join(lines) + ending * chance.randrange(3)
    encodings = ["utf-8", "utf-8-sig", "utf-16"] + ["cp1252"] * ("█" not in text and "\n" in text)
    Path(name).write_bytes(text.encode(chance.choice(encodings)))
    return Path(name)


def figure(chance, size):
    """A mask with a cell in each row and column, in which the cells are no minority."""
    while True:
        mask = tw.board(tw.tile(random_shape(chance, 2, size)).cells).mask
        is_tight = mask.any(axis=0).all() and mask.any(axis=1).all()
        if is_tight and 2 * mask.sum() >= mask.size and min(mask.shape) > 1 and mask.shape[1] > 3:
            return mask


def picture(chance, mask):
    mark, blank = chance.choice(("X.", "x.", "o-", "#_", "█□", "10"))
    return drawn(chance, np.where(mask, mark, None).tolist(), blank)


def board_lines(chance, mask):
    (rows, cols), holes = mask.shape, np.argwhere(~mask).tolist()
    walled = drawn(chance, np.where(mask, ".", "#").tolist(), "#")
    return chance.choice(
        [
            picture(chance, mask),
            picture(chance, mask),
            [f"{rows} {cols}", *picture(chance, mask)],
            ["cell: .", *walled],
            listed(chance, np.argwhere(mask).tolist()),
            ["positions: holes", f"{rows} {cols}", *(f"{r} {c}" for r, c in holes)],
            ["positions: holes from 1", f"{rows} {cols} {len(holes)}"]
            + [f"{r + 1} {c + 1}" for r, c in holes],
        ]
    )


def with_a_slip(chance, lines, marks):
    """The same lines with one of these marks changed."""
    places = [(n, at) for n, line in enumerate(lines) for at, c in enumerate(line) if c in marks]
    number, at = chance.choice(places)
    line = lines[number]
    slip = chance.choice([mark for mark in "XO.q7" if mark.upper() != line[at].upper()])
    return [*lines[:number], line[:at] + slip + line[at + 1 :], *lines[number + 1 :]]


def differs(read, expected):
    try:
        return read() != expected
    except tw.InputError:
        return True


@pytest.mark.parametrize("batch", seeds(5))
def test_boards(batch):
    for chance in map(random.Random, range(100 * batch, 100 * batch + 100)):
        mask = figure(chance, chance.randint(6, 14))
        path, board = saved(chance, lines := board_lines(chance, mask)), tw.board(mask)
        assert np.array_equal(tw.board(path).mask, mask), lines
        slipped = with_a_slip(chance, picture(chance, mask), "Xxo#█1")
        assert differs(lambda: tw.board(saved(chance, slipped)), board), slipped  # noqa: B023


@pytest.mark.parametrize("batch", seeds(3))
def test_holes(batch):
    for chance in map(random.Random, range(100 * batch, 100 * batch + 100)):
        holes = chance.sample([[row, col] for row in range(5) for col in range(12)], 4)
        path = saved(chance, lines := listed(chance, holes))
        assert tw.board("5x12", holes=path) == tw.board("5x12", holes=holes), lines


@pytest.mark.parametrize("batch", seeds(3))
def test_tiles(batch):
    for chance in map(random.Random, range(50 * batch, 50 * batch + 50)):
        lines, tiles = ["tiles: in parts"], []
        for name in "ABC":
            mask, copies = figure(chance, chance.randint(5, 7)), chance.choice(("1", "0-2", "3-"))
            headings = (
                [f"name: {name}:fixed:{copies}"],
                [f"{name}:", f"copies: {copies}", "Turns = fixed"],
            )
            lines += chance.choice(headings)
            lines += [*picture(chance, mask), *[""] * chance.randint(0, 2)]
            tiles.append(tw.tile(mask, name=name, turns="fixed", copies=copies))
        assert list(problem_of("9x9", saved(chance, lines)).tiles.tiles) == tiles, lines


@pytest.mark.parametrize("batch", seeds(3))
def test_given_pieces(batch):
    tiles = "monomino,domino,trominoes"
    for chance in map(random.Random, range(50 * batch, 50 * batch + 50)):
        tiling = tw.sample("3x5", tiles, seed=chance.randrange(1000))
        kept = [n for n in range(len(tiling.placements)) if n == 0 or chance.random() < 0.6]
        names = chance.sample("abcdefghijkmnopqstwxyz", len(tiling.placements))
        rows = [[names[n] if n in kept else None for n in row] for row in tiling.labels.tolist()]
        expected = problem_of("3x5", tiles, given=[tiling.placements[n] for n in kept]).given
        path = saved(chance, lines := drawn(chance, rows, "."), TITLES[1::2])
        assert problem_of("3x5", tiles, given=path).given == expected, path.read_bytes()
        inline = "/".join("".join(mark or "." for mark in row) for row in rows)
        assert problem_of("3x5", tiles, given=inline).given == expected, inline
        path = saved(chance, slipped := [line.replace(names[0], ".", 1) for line in lines])
        assert differs(lambda: problem_of("3x5", tiles, given=path).given, expected), slipped  # noqa: B023
