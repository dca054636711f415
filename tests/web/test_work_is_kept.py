"""No ordinary action loses what the user has made, or fails out of sight."""

import re

import pytest
from explorer import PHONE, centre, expect, expect_count, expect_data, needs_touch

import tilework as tw

TILES = "monomino,domino"


def count_of(name, holes, **options):
    return tw.count(tw.board(name, grid="hex", holes=holes, **options), TILES)


@pytest.mark.parametrize("wrap", [None, "both"])
def test_a_painted_board_of_hexagons_outlives_its_controls(visit, wrap):
    page = visit(f"board?board=3x3&grid=hex&tiles={TILES}&wrap={wrap or ''}")
    expect_count(page, count_of("3x3", [], wrap=wrap))
    page.locator("#board-canvas").press("Space")
    expect_count(page, count_of("3x3", [(0, 0)], wrap=wrap))
    page.locator("#rows").fill("4")
    expect_count(page, count_of("4x3", [(0, 0)], wrap=wrap))
    page.get_by_role("button", name="Fill").click()
    expect_count(page, count_of("4x3", [], wrap=wrap))


def test_the_grid_outlives_its_tile_and_a_second_choice(visit):
    page = visit("board")
    page.get_by_role("button", name="Honeycomb").click()
    expect(page.locator("#count-note")).to_contain_text("of hexagons")
    page.get_by_text("Grids, weights").click()
    page.locator("[data-key=grid]").select_option("hex")
    expect(page).to_have_url(re.compile("board=hexagon:3&tiles=trihexes.*grid=hex"))
    page.get_by_role("button", name="Honeycomb").click()
    expect_count(page, tw.count("hexagon:3", "trihexes,monomino:1"))
    page.get_by_label("Remove trihexes").click()
    expect(page.locator("#count-note")).to_contain_text("hexagons by monomino:1")


def test_a_mistyped_row_keeps_the_hole(visit):
    page = visit("chessboard?order=3&hole=6,1")
    page.locator("#hole-row").fill("6o")
    page.get_by_role("button", name="Double").click()
    expect_data(page.locator("#chess-canvas"), hole="12,2")


def test_a_reload_keeps_every_view(visit):
    page = visit("board?board=2x10")
    expect_count(page, 89)
    page.get_by_role("link", name="Strip", exact=True).click()
    page.reload()
    page.get_by_role("link", name="Board", exact=True).click()
    expect_count(page, 89)


def test_quick_zooming_stays_on_the_cell(visit):
    page = visit("chessboard?order=12&pinned=1")
    canvas = page.locator("#chess-canvas")
    expect_data(canvas, pieces=(256**2 - 1) // 3)
    point = [round(x) for x in centre(canvas, 256, 40, 200)]
    page.mouse.move(*point)
    places = []
    for steps in (5, 4):
        canvas.evaluate(
            """(canvas, [clientX, clientY, steps]) => { while (steps--) canvas.dispatchEvent(
                new WheelEvent("wheel", { clientX, clientY, deltaY: -120, cancelable: true })) }""",
            [*point, steps],
        )
        places.append([*map(int, re.findall(r"\d+", page.locator("#chess-status").inner_text()))])
    (top, bottom, left, right), (row, _, col, _) = places
    assert bottom - top == 127 and top <= row <= bottom and left <= col <= right
    assert abs(row - 40.5 * 16) <= 24 and abs(col - 200.5 * 16) <= 24


def test_numbers_are_read_as_the_command_line_reads_them(visit):
    page = visit("chessboard?order=60&hole=1e18,2^59")
    page.get_by_role("button", name="To the hole").click()
    expect_data(page.locator("#chess-canvas"), hole=f"{10**18},{2**59}")
    expect_count(visit("strip?height=2^2&length=1e1"), tw.count("4x10"), "#term")


def test_a_count_that_ends_has_no_growth(visit):
    law = visit("strip?height=2&tiles=domino:2").locator("#law")
    expect(law).to_contain_text("proved")
    expect(law).not_to_contain_text("multiplies")


@needs_touch
def test_a_tap_pins_the_hole_and_a_stray_one_leaves_it(visit):
    page = visit("chessboard?order=2", **PHONE)
    canvas = page.locator("#chess-canvas")
    expect_data(canvas, pieces=5)
    for cell in ((1, 2), (3, 0)):
        page.touchscreen.tap(*centre(canvas, 4, *cell))
    expect(page.locator("#chess-error")).to_contain_text("pinned")
    expect_data(canvas, hole="1,2")


@pytest.mark.parametrize(
    "view, field", [("chessboard", "#hole-col"), ("board", "#cols"), ("strip", "#height")]
)
def test_a_message_is_in_sight_on_a_phone(visit, view, field):
    page = visit(view, viewport=PHONE["viewport"])
    page.locator(field).evaluate("field => field.scrollIntoView()")
    page.locator(field).fill("99")
    expect(page.locator(f"#{view} :is(.notice, .failed)", has_text="from").last).to_be_in_viewport()


def take_hints(page, total, laid=0):
    canvas = page.locator("#board-canvas")
    expect_data(canvas, pieces=laid)
    for pieces in range(laid + 1, total + 1):
        page.get_by_role("button", name="Hint").click()
        expect_data(canvas, pieces=pieces)
    # The address follows a moment later, and that would cancel a Back that had just begun.
    expect(page).to_have_url(page.locator("nav [data-view=board]").evaluate("link => link.href"))


def test_the_chessboards_link_leads_back_to_its_game(visit):
    page = visit("chessboard?order=3&pinned=1")
    page.get_by_role("link", name="Lay them yourself").click()
    take_hints(page, 2)
    page.go_back()
    page.reload()
    page.get_by_role("link", name="Lay them yourself").click()
    expect(page.locator("#count-note")).to_contain_text("2 pieces laid")


def test_back_does_not_rewind_a_game(visit):
    page = visit("chessboard")
    page.evaluate("location.hash = 'board?show=play'")
    take_hints(page, 2)
    for view in ("Strip", "Board"):
        page.get_by_role("link", name=view, exact=True).click()
    expect(page.locator("#count-note")).to_contain_text("2 pieces laid")
    take_hints(page, 4, laid=2)
    for view in ("strip", "board", "chessboard"):
        page.go_back()
        expect(page.locator(f"#{view}")).to_be_visible()
    page.get_by_role("link", name="Board", exact=True).click()
    expect(page.locator("#count-note")).to_contain_text("4 pieces laid")


def test_whatever_replaces_a_game_is_undone_after_a_reload(visit):
    page = visit("board?board=4x4&given=aa../..../..../....")
    canvas, note = page.locator("#board-canvas"), page.locator("#count-note")
    expect(note).to_contain_text("1 piece laid")
    page.mouse.click(*centre(canvas, 4, 3, 3))
    expect(page.locator("#reason")).to_contain_text("choose Cells")
    expect(note).to_contain_text("1 piece laid")
    page.get_by_role("button", name="Cells").click()
    for replace, count in (
        (lambda: page.mouse.click(*centre(canvas, 4, 3, 3)), 0),
        (lambda: page.evaluate("location.hash = 'board?board=2x10'"), 89),
    ):
        replace()
        expect_count(page, count)
        page.reload()
        page.get_by_role("button", name="Bring it back").click()
        expect(note).to_contain_text("1 piece laid")


def test_a_row_may_have_grouped_digits(visit):
    page = visit("chessboard?order=12")
    page.locator("#hole-row").fill("1,000")
    page.locator("#hole-col").fill("7")
    expect(page).to_have_url(re.compile("hole=1000,7"))
    page.locator("#hole-row").fill("1,0")
    expect(page.locator("#chessboard-fault")).to_contain_text("needs a row")


def test_a_resize_keeps_just_the_holes_that_are_there(visit):
    page = visit("board?board=.XXX/XXXX/XXXX/.XXX")
    expect_count(page, tw.count(".XXX/XXXX/XXXX/.XXX"))
    for field, side in (("#rows", ""), ("#cols", ""), ("#rows", "4"), ("#cols", "5")):
        page.locator(field).fill(side)
    holed = tw.count(tw.board("4x5", holes=[(0, 0), (3, 0)]))
    expect_count(page, holed)
    page.locator("#board-canvas").press("Space")
    expect_count(page, 0)
    page.locator("#cols").focus()
    page.keyboard.press("Control+z")
    expect_count(page, holed)
    page.locator("#cols").fill("6")
    expect_count(page, tw.count(tw.board("4x6", holes=[(0, 0), (3, 0)])))
