"""The Board view's grids, goals, game and DP, in the browser."""

import re
from pathlib import Path

import pytest
from explorer import PHONE, centre, expect, expect_count, needs_touch, pixel, touch
from helpers import run

import tilework as tw


def commands_agree(page):
    count = page.locator("#count").get_attribute("data-count")
    first, *others = page.locator("#board-command").inner_text().strip().splitlines()
    assert re.search(rf"(^|\D){count}(\D|$)", "".join(run(first.removeprefix("tilework"))[1:]))
    assert all(run(line.removeprefix("tilework")).status == (count == "0") for line in others)


def test_presets_lead_to_grids_rules_weights_and_optima(visit):
    page = visit("board")
    page.get_by_text("Grids, weights").click()
    presets = {
        "Lozenges": tw.count("hexagon:6"),
        "Honeycomb": tw.count("hexagon:3", "trihexes,monomino:1"),
        "Tatami": tw.count("6x7", "monomino:2,domino", rules=["tatami"]),
        "Weighted": tw.count("aztec:12", weights={"1x2:fixed": 2}),
        "Packing": 90,
        "Fewest squares": 6,
    }
    for name, count in presets.items():
        page.get_by_role("button", name=name, exact=True).click()
        expect_count(page, count)
        expect(page.locator("#board-canvas")).to_have_attribute("data-pieces", re.compile("^[1-9]"))
        expect(page.locator("#board-command")).to_contain_text("tilework")
        commands_agree(page)


@pytest.mark.parametrize(
    "board, grid, hole",
    [("hexagon:2", "triangle", (0, 1)), ("hexagon:3", "hex", (0, 2)), ("3x3", "hex", (0, 0))],
)
def test_painting_on_other_grids(visit, board, grid, hole):
    page = visit(f"board?board={board}&grid={grid}&tiles=monomino,domino")
    whole = tw.count(tw.board(board, grid=grid), "monomino,domino")
    expect_count(page, whole)
    canvas = page.locator("#board-canvas")
    for _ in range(hole[1] // (2 if grid == "hex" else 1)):
        canvas.press("ArrowRight")
    canvas.press("Space")
    expect_count(page, tw.count(tw.board(board, grid=grid, holes=[hole]), "monomino,domino"))
    expect(page.locator("#board-command")).to_contain_text("tilework")
    commands_agree(page)
    page.get_by_role("button", name="Clear").click()
    expect_count(page, 1)
    box = canvas.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2 + 3, box["y"] + box["height"] / 2 + 3)
    expect(canvas).to_have_attribute("data-pieces", "1")


def test_a_jump_to_a_tiling_by_its_number(visit):
    page = visit("board?board=4x4")
    page.locator("#page").fill("30")
    expect(page).to_have_url(re.compile("index=29"))
    with page.expect_download() as download:
        page.get_by_role("button", name="JSON").click()
    assert tw.load(download.value.path()) == list(tw.tilings("4x4"))[29]
    page.locator("#page").fill("37")
    expect(page.locator("#reason")).to_contain_text("fewer than 37")
    page.locator("#page").fill("0")
    expect(page.locator("#board-fault")).to_contain_text("from 1 to")


def test_laying_trominoes_on_the_chessboard(visit):
    page = visit("chessboard?order=2&hole=0,0&pinned=1")
    page.get_by_role("link", name="Lay them yourself").click()
    canvas = page.locator("#board-canvas")
    expect_count(page, 1)
    page.get_by_label("Pick up L3").click()
    page.mouse.click(*centre(canvas, 4, 2, 1))
    expect(canvas).to_have_attribute("data-pieces", "1")
    expect_count(page, 0)
    page.get_by_role("button", name="Hint").click()
    expect(page.locator("#play-message")).to_contain_text("take back 1 piece")
    page.mouse.click(*centre(canvas, 4, 2, 1))
    expect(canvas).to_have_attribute("data-pieces", "0")
    page.mouse.click(*centre(canvas, 4, 3, 0))
    for laid in range(1, 5):
        expect(canvas).to_have_attribute("data-pieces", str(laid))
        page.keyboard.press("h")
    expect(page.locator("#solved")).to_be_visible()


@needs_touch
def test_playing_by_keys_and_by_touch(visit):
    page = visit("board?board=4x4&tiles=L4:4&show=play", **PHONE)
    canvas = page.locator("#board-canvas")
    expect_count(page, tw.count("4x4", "L4"))
    drawings = set()
    for key in "nrrrfrrr":
        canvas.press(key)
        drawings.add(page.locator("#tray svg").inner_html())
    assert len(drawings) == 8
    for key in ("ArrowDown", "ArrowRight", "Space"):
        canvas.press(key)
    expect(canvas).to_have_attribute("data-pieces", "1")
    expect(page.locator("#count-note")).to_contain_text("1 piece laid")
    commands_agree(page)
    page.keyboard.press("Control+z")
    expect(canvas).to_have_attribute("data-pieces", "0")
    box = page.get_by_label("Pick up L4").bounding_box()
    start, end = (box["x"] + 20, box["y"] + 20), centre(canvas, 4, 2, 2)
    touch(page, [start], [(start[0], end[1] + 40)], [end])
    expect(canvas).to_have_attribute("data-pieces", "1")


def test_the_dp_cell_by_cell(visit):
    page = visit("board?board=2x3&show=trace&step=2", color_scheme="dark")
    canvas, profiles = page.locator("#board-canvas"), page.locator("#step-profiles strong")
    expect(profiles).to_have_count(2)
    page.keyboard.press("ArrowRight")
    expect(profiles).to_have_text(["2", "1"])
    expect(page.locator("#step-sources .source svg")).to_have_count(2)
    expect(canvas).to_have_attribute("data-marked", "0,1 1,1")
    for cell, kind in (((0, 0), "done"), ((1, 1), "new")):
        box = canvas.bounding_box()
        side = min(box["width"] / 3, box["height"] / 2)
        x = box["x"] + box["width"] / 2 + (cell[1] - 1) * side
        colour = pixel(canvas, (x, box["y"] + box["height"] / 2 + (cell[0] - 0.5) * side))
        expect(page.locator(f".key.{kind}")).to_have_css("background-color", f"rgb{(*colour[:3],)}")
    canvas.click()
    expect_count(page, 3)
    expect(page).to_have_url(re.compile("board=2x3.*step=[34]"))
    expect(page.locator("#step-answer")).to_be_empty()
    page.keyboard.press("End")
    expect(page.locator("#step-answer")).to_contain_text("3, is the answer")


def test_numbered_tiles_are_shown_as_pictures(visit):
    page = visit("board?board=2x3&grid=hex&tiles=trihexes")
    expect(page.locator("#count-note svg")).to_have_count(3)
    expect(page.locator("#count-note")).not_to_contain_text("3-00")


@pytest.mark.parametrize(
    "grid, cells, tile", [("hex", "0,0 0,2 1,3", "X.X./...X"), ("triangle", "0,0 0,1 0,2", "AVA")]
)
def test_drawing_a_tile_on_other_grids(visit, grid, cells, tile):
    page = visit(f"board?board=2x3&grid={grid}&tiles=monomino")
    tiles = page.locator("#board-tiles")
    expect_count(page, 1)
    tiles.get_by_text("Add a tile").click()
    for cell in cells.split():
        tiles.get_by_label(f"Cell {cell}", exact=True).click()
    expect(tiles).to_contain_text("It tiles the plane.")
    tiles.get_by_role("button", name="Add my drawing").click()
    expect_count(page, tw.count(tw.board("2x3", grid=grid), ["monomino", tile]))
    expect(tiles.locator(".tile svg")).to_have_count(2)


def test_downloads_hold_what_is_shown(visit):
    def saved(address):
        page = visit(f"board?{address}")
        expect(page.locator("#board-command")).to_contain_text("tilework")
        with page.expect_download() as download:
            page.get_by_role("button", name="SVG").click()
        return download.value.path().read_text()

    assert saved("board=2x4&weights=1x2:fixed%3D2") == saved("board=2x4")
    assert saved("board=2x4&show=cells") == saved("board=2x4&tiles=I3&show=cells")
    assert saved("board=2x4&show=cells") != saved("board=2x4")


def test_a_floor_too_large_to_count_is_filled_at_random(visit):
    page = visit("board")
    page.get_by_text("Grids, weights").click()
    page.get_by_role("button", name="Random floor").click()
    expect(page.locator("#approx")).to_be_visible()
    expect(page.locator("#board-canvas")).to_have_attribute("data-pieces", re.compile(r"\d{3}"))


def test_the_dp_does_not_call_its_count_the_answer_up_to_symmetry(visit):
    page = visit("board?board=3x4&alike=1&show=trace&step=12")
    expect_count(page, 5)
    expect(page.locator("#step-answer")).to_contain_text("11, counts the tilings before symmetric")


def test_the_keys_reach_the_moves_of_every_profile(visit):
    page = visit("board?board=4x4&tiles=domino,L3&show=trace&step=9")
    cards = page.locator("#step-profiles button")
    cards.first.focus()
    page.keyboard.press("ArrowDown")
    for _ in range(cards.count() - 1):
        page.keyboard.press("Tab")
    expect(page.locator("#step-sources button").first).to_be_focused()
    expect(cards.nth(1)).to_have_attribute("aria-pressed", "true")


def test_a_board_too_large_to_count_offers_what_works(visit):
    page = visit("board?board=40x40&tiles=monomino,trominoes&show=cells")
    expect(page.locator("#count")).to_have_text("This board is too large to count here.")
    page.get_by_role("button", name="See a random tiling").click()
    expect(page.locator("#count-note")).to_contain_text("Too many to count here")
    expect(page.locator("#board-canvas")).to_have_attribute("data-pieces", re.compile(r"\d{3}"))


def test_a_stopped_count_is_not_called_too_large(visit):
    page = visit("board?board=4x4&show=cells")
    expect_count(page, 36)
    page.route("**/_api/count", lambda route: None)
    page.get_by_role("button", name="Aztec diamond").click()
    expect(page.locator("#board-canvas")).to_have_attribute("data-pieces", "156")
    page.get_by_role("button", name="Stop").click()
    expect(page.locator("#count")).to_have_text("The work was stopped.")


@pytest.mark.parametrize(
    "tile, verdict, legend, core",
    [
        ("F5", "tiles cover", "patch of 2 pieces", 10),
        ("..XX/XXX./X.X./..XX", "cannot cover", "At most 1 ring", 9),
    ],
)
def test_the_plane_is_a_view(visit, tile, verdict, legend, core):
    page = visit(f"board?tiles={tile}&show=plane")
    expect(page.locator("#verdict")).to_contain_text(verdict)
    expect(page.locator("#legend")).to_contain_text(legend)
    assert len(page.locator("#board-canvas").get_attribute("data-marked").split()) == core
    with page.expect_download() as download:
        page.get_by_role("button", name="SVG").click()
    run(page.locator("#board-command").inner_text().removeprefix("tilework") + " -o plane.svg")
    assert download.value.path().read_text() == Path("plane.svg").read_text()
