"""The page, in a real browser."""

import re
from urllib.parse import quote, urlsplit

from explorer import centre, needs_touch, pixel
from helpers import run
from playwright.sync_api import expect

import tilework as tw


def test_the_hole_follows_the_pointer(visit):
    page = visit("chessboard?order=3&hole=0,0")
    canvas = page.locator("#chess-canvas")
    expect(canvas).to_have_attribute("data-pieces", "21")
    old, new = centre(canvas, 8, 0, 0), centre(canvas, 8, 6, 2)
    hole_colour = pixel(canvas, old)
    assert pixel(canvas, new) != hole_colour
    page.mouse.move(*new)
    expect(canvas).to_have_attribute("data-hole", "6,2")
    assert pixel(canvas, new) == hole_colour != pixel(canvas, old)
    page.mouse.click(*new)
    page.mouse.move(*old)
    canvas.press("ArrowRight")
    expect(page).to_have_url(re.compile("hole=6,3"))
    page.get_by_role("button", name="Double").click()
    expect(canvas).to_have_attribute("data-pieces", "85")
    page.get_by_role("button", name="Halve").click()
    page.locator("#depth").fill("1")
    expect(canvas).to_have_attribute("data-pieces", "1")
    page.get_by_role("button", name="Play").click()
    expect(canvas).to_have_attribute("data-pieces", "21")


def test_a_stale_reply_is_not_drawn(visit):
    page = visit("chessboard?order=3&hole=0,0")
    canvas, held = page.locator("#chess-canvas"), []
    expect(canvas).to_have_attribute("data-hole", "0,0")
    page.route("**/_api/chessboard", lambda route: held.append(route))
    for key in ("ArrowDown", "ArrowDown", "ArrowRight"):
        canvas.press(key)
    page.wait_for_timeout(300)
    held[0].continue_()
    while len(held) < 2:
        page.wait_for_timeout(20)
    expect(canvas).to_have_attribute("data-hole", "0,0")
    held[1].continue_()
    expect(canvas).to_have_attribute("data-hole", "2,1")


def test_single_cells_of_the_largest_board(visit):
    row = 2**60 - 101
    page = visit(f"chessboard?order=60&hole={row},7")
    page.get_by_role("button", name="To the hole").click()
    canvas = page.locator("#chess-canvas")
    expect(canvas).to_have_attribute("data-hole", f"{row},7")
    canvas.press("ArrowDown")
    expect(page.locator("#hole-row")).to_have_value(str(row + 1))
    page.mouse.move(*centre(canvas, 16, 8, 8))
    page.mouse.down()
    page.mouse.move(*centre(canvas, 16, 5, 8), steps=3)
    page.mouse.up()
    expect(page.locator("#chess-status")).to_contain_text(f"Rows {row - 5} to {row + 10}")
    assert (
        run(page.locator("#chess-command").inner_text().removeprefix("tilework")).out.count(".")
        == 1
    )


def test_painting_a_board(visit):
    page = visit("board")
    canvas, count = page.locator("#board-canvas"), page.locator("#count")
    expect(count).to_have_text("12988816")
    page.mouse.move(*centre(canvas, 8, 0, 0))
    page.mouse.down()
    page.mouse.move(*centre(canvas, 8, 0, 3))
    page.mouse.up()
    expected = tw.count(tw.board("8x8", holes=[(0, col) for col in range(4)]))
    expect(count).to_have_text(f"{expected}")
    expect(canvas).to_have_attribute("data-pieces", "30")
    expect(page.locator("#board-command")).to_contain_text("--hole 0,3")
    line = page.locator("#board-command").inner_text().splitlines()[0]
    assert run(line.removeprefix("tilework")).out == f"{expected}\n"
    expect(page).to_have_url(re.compile(r"board=\.\.\.\.XXXX"))
    expect(visit(urlsplit(page.url).fragment).locator("#count")).to_have_text(f"{expected}")
    page.get_by_role("button", name="Undo").click()
    expect(count).to_have_text("12988816")
    canvas.press("Space")
    expect(page.locator("#reason")).to_contain_text("63 cells")


def test_presets_paging_and_export(visit):
    page = visit("board?board=2x2&tiles=domino")
    expect(page.locator("#count")).to_have_text("2")
    saved = set()
    for _ in range(2):
        with page.expect_download() as download:
            page.get_by_role("button", name="JSON").click()
        saved.add(tw.load(download.value.path()))
        page.get_by_label("Next tiling").click(force=True)
    assert saved == set(tw.tilings("2x2"))
    expect(page.get_by_label("Next tiling")).to_be_disabled()
    page.get_by_role("button", name="Heat map").click()
    expect(page.locator("#panel option")).to_have_count(2)
    page.get_by_role("button", name="Mutilated").click()
    expect(page.locator("#reason")).to_contain_text("chessboard")
    page.get_by_role("button", name="Pentominoes", exact=True).click()
    expect(page.locator("#count")).to_have_text("9356")
    page.get_by_role("button", name="Aztec diamond").click()
    expect(page.locator("#count")).to_have_attribute("data-count", str(2**78))
    expect(page.locator("#board-canvas")).to_have_attribute("data-pieces", "156")


def test_drawing_a_tile_and_limiting_it(visit):
    page = visit("board?board=4x4&tiles=monomino")
    tiles = page.locator("#board-tiles")
    tiles.get_by_text("Add a tile").click()
    for cell in ("1,1", "1,2", "2,1", "2,2"):
        tiles.get_by_label(f"Cell {cell}").click()
    tiles.get_by_role("button", name="Add my drawing").click()
    expect(page.locator("#count")).to_have_text("35")
    tiles.get_by_label("Copies of XX/XX").fill("2")
    page.keyboard.press("Enter")
    expect(page.locator("#count")).to_have_text("16")


def test_what_users_type_stays_text(visit):
    markup = "<b>bold</b>"
    page = visit(f"strip?height=2&tiles={quote(markup)}%3Ddomino")
    expect(page.locator("#law")).to_contain_text(markup)
    expect(page.locator("b")).to_have_count(0)


def test_the_strip(visit):
    page = visit("strip?height=3&tiles=domino&column=3")
    page.get_by_role("button", name="Next column").click()
    expect(page.locator("#profiles .flush strong")).to_have_text("11")
    expect(page.locator("#law")).to_contain_text("a(k) = 4 a(k−1) − a(k−2)")
    expect(page.locator("#equations")).to_contain_text("g(m) = f(m−1) + g(m−2)")
    expect(page.locator("#matrix tr")).to_have_count(7)
    page.locator("#height").fill("8")
    page.locator("#length").fill("10^18")
    expect(page.locator("#term")).to_contain_text("digits")
    page.locator("#mod").fill("1e9+7")
    expect(page.locator("#term")).to_have_text("923818693")


@needs_touch
def test_a_phone_in_the_dark(visit):
    phone = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "color_scheme": "dark"}
    page = visit("chessboard?order=2", **phone)
    canvas = page.locator("#chess-canvas")
    expect(canvas).to_have_attribute("data-pieces", "5")
    page.touchscreen.tap(*centre(canvas, 4, 1, 2))
    expect(canvas).to_have_attribute("data-hole", "1,2")
    expect(page.locator("body")).to_have_css("background-color", "rgb(18, 21, 28)")
    for view, ready in (("Board", "#board-command"), ("Strip", "#matrix table")):
        page.get_by_role("link", name=view, exact=True).tap()
        expect(page.locator(ready)).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
