"""Play: laying pieces by hand, and challenges."""

import math
import re
from urllib.parse import urlsplit

import pytest
from explorer import (
    PHONE,
    centre,
    drag,
    expect,
    expect_count,
    expect_data,
    needs_touch,
    pixel,
    touch,
)


def test_dragging_moves_a_piece_or_is_refused(visit):
    page = visit("board?board=4x4&show=play&given=aa../..../..../bb..")
    canvas = page.locator("#board-canvas")
    expect_data(canvas, pieces=2)
    drag(page, centre(canvas, 4, 0, 0), centre(canvas, 4, 3, 0))
    expect_data(canvas, fits="false")
    page.mouse.up()
    expect(page.locator("#play-message")).to_contain_text("does not fit")
    expect(page).to_have_url(re.compile("given=aa../..../..../bb.."))
    drag(page, centre(canvas, 4, 0, 0), centre(canvas, 4, 1, 2))
    expect_data(canvas, fits="true")
    page.mouse.up()
    expect(page).to_have_url(re.compile(r"given=\.{4}/\.\.\w\w/\.{4}/bb\.\."))


def test_a_drop_on_a_slow_link_keeps_its_turn(visit):
    page = visit("board?board=4x4&tiles=I4&show=play")
    canvas, held = page.locator("#board-canvas"), []
    page.get_by_label("Pick up I4").click()
    page.route("**/_api/move", lambda route: held.append(route))
    for row in (0, 1):
        page.mouse.click(*centre(canvas, 4, row, 1))
    page.keyboard.press("r")
    for move in range(2):
        while len(held) <= move:
            page.wait_for_timeout(20)
        held[move].continue_()
    expect(page).to_have_url(re.compile(r"given=(\w)\1{3}/(\w)\2{3}/\.{4}/\.{4}"))


@pytest.mark.parametrize(
    "address, fault",
    [
        ("board=2x4&rules=tatami&given=aabb/ccdd", "four"),
        ("board=2x4&rules=tatami&given=abcd/abcd", None),
        ("board=2x2&weights=1x2:fixed%3D2&given=aa/bb", None),
    ],
)
def test_a_full_board_gets_a_verdict(visit, address, fault):
    page = visit(f"board?{address}&show=play")
    expect(page.locator("#play-message" if fault else "#solved")).to_contain_text(fault or "Solved")
    expect(page.locator("#solved")).to_be_visible(visible=not fault)


def test_a_hint_blames_the_player_and_never_the_challenge(visit):
    page = visit("board?board=4x4&show=play&start=.a../.a../..../....&given=.a../.a../b.../b...")
    canvas = page.locator("#board-canvas")
    expect_data(canvas, pieces=2, fixed=1)
    page.mouse.click(*centre(canvas, 4, 0, 1))
    expect(page.locator("#play-message")).to_contain_text("part of the challenge")
    page = visit("board?board=4x4&show=play&start=.a../.a../..../....&given=.a../ba../b.../....")
    page.get_by_role("button", name="Hint").click()
    expect_data(page.locator("#board-canvas"), marked="1,0 2,0")
    expect(page.locator("#play-message")).to_contain_text("your pieces have no completion")


@pytest.mark.parametrize("puzzle", ["board=4x5&tiles=tetrominoes", "board=hexagon:2"])
def test_the_link_of_a_challenge_restarts_it(visit, puzzle):
    page = visit(f"board?{puzzle}&show=play")
    canvas = page.locator("#board-canvas")
    page.evaluate("void (navigator.clipboard.writeText = async (text) => (window.copied = text))")
    page.locator("#level").select_option("hard")
    page.get_by_role("button", name="Challenge", exact=True).click()
    expect(page).to_have_url(re.compile("start="))
    fixed = int(canvas.get_attribute("data-fixed"))
    page.get_by_role("button", name="Hint").click()
    expect_data(canvas, pieces=fixed + 1, fixed=fixed)
    page.get_by_role("button", name="Copy link").click()
    expect(page.locator("#play-message")).to_contain_text("copied")
    friend = visit(urlsplit(page.evaluate("copied")).fragment)
    expect_count(friend, 1)
    expect_data(friend.locator("#board-canvas"), pieces=fixed, fixed=fixed)


def test_an_easy_challenge_leaves_fewer_pieces(visit):
    page, laid = visit("board?show=play"), {}
    page.evaluate("void (Math.random = () => 0.5)")  # so that both levels have one seed
    for level in ("hard", "easy"):
        page.locator("#level").select_option(level)
        page.get_by_role("button", name="Challenge", exact=True).click()
        expect(page.locator("#play-message")).to_contain_text("just one way")
        laid[level] = int(page.locator("#board-canvas").get_attribute("data-fixed"))
        page.get_by_role("button", name="Undo").click()
    assert 32 - laid["easy"] == math.ceil(0.4 * (32 - laid["hard"]))


def test_the_preview_knows_which_marks_may_meet(visit):
    page = visit("board?board=2x2&tiles=monomino@aaaa,monomino@bbbb&show=play")
    canvas, tray = page.locator("#board-canvas"), page.locator("#tray button")
    tray.first.click()
    page.mouse.click(*centre(canvas, 2, 0, 0))
    expect_data(canvas, pieces=1)
    tray.last.click()
    for cell, fits in (((0, 1), "false"), ((1, 1), "true")):
        page.mouse.move(*centre(canvas, 2, *cell))
        expect_data(canvas, fits=fits)


def test_the_edge_puzzle_can_be_solved(visit):
    page = visit("board")
    page.get_by_text("Grids, weights").click()
    page.get_by_role("button", name="Edge puzzle").click()
    for laid in range(1, 10):
        page.get_by_role("button", name="Hint").click()
        expect_data(page.locator("#board-canvas"), pieces=laid)
    expect(page.locator("#solved")).to_be_visible()


@pytest.mark.parametrize("show", ["tiling", "play"])
@needs_touch
def test_a_swipe_to_scroll_changes_nothing(visit, show):
    page = visit(f"board?board=4x4&show={show}&given=..../..../..../..aa", **PHONE)
    canvas = page.locator("#board-canvas")
    expect(page.locator("#count-note")).to_contain_text("1 piece laid")
    touch(page, *([centre(canvas, 4, row, 1)] for row in (3, 2, 1)))
    page.wait_for_function("scrollY > 0")
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()
    expect(page.locator("#count-note")).to_contain_text("1 piece laid")


def test_a_phone_shows_the_board_the_tray_and_the_hint_together(visit):
    page = visit("board?board=4x4&tiles=L4&show=play", viewport=PHONE["viewport"])
    page.get_by_role("button", name="Hint").press("Enter")
    expect(page.locator("#play-message")).to_contain_text("marked piece")
    for part in ("#board-canvas", "#play-message", "#tray", "#turn", "#flip", "#hint"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    assert page.locator("#board-canvas").bounding_box()["height"] > 720 / 2


@needs_touch
def test_a_finger_drags_a_piece_upwards_and_to_the_tray(visit):
    page = visit("board?board=4x4&show=play&given=..../..../..../aa..", **PHONE)
    canvas = page.locator("#board-canvas")
    expect_data(canvas, pieces=1)
    touch(page, *([centre(canvas, 4, row, 0)] for row in (3, 2, 1)))
    expect(page).to_have_url(re.compile(r"given=\.{4}/\w\w\.\./"))
    assert page.evaluate("scrollY") == 0
    tray = page.locator("#tray").bounding_box()
    touch(
        page, [centre(canvas, 4, 1, 0)], [centre(canvas, 4, 3, 1)], [(tray["x"] + 9, tray["y"] + 9)]
    )
    expect_data(canvas, pieces=0)


@pytest.mark.parametrize("col", [0, 3])
def test_a_piece_lies_across_a_twisted_seam_as_it_is_previewed(visit, col):
    page = visit("board?board=4x4&tiles=T4&wrap=mobius&show=play")
    canvas = page.locator("#board-canvas")
    page.get_by_label("Pick up T4").click()
    for _ in range(4):
        page.mouse.move(*centre(canvas, 4, 1, col))
        expect_data(canvas, fits="true")
        previewed = canvas.get_attribute("data-previewed").split()
        page.mouse.click(*centre(canvas, 4, 1, col))
        expect(page).to_have_url(re.compile("given="))
        rows = page.url.partition("given=")[2].split("/")
        assert {f"{r},{c}" for r in range(4) for c in range(4) if rows[r][c] != "."} == {*previewed}
        page.keyboard.press("Control+z")
        expect(page).not_to_have_url(re.compile("given="))
        expect(page.locator("#count-note")).not_to_be_empty()
        page.keyboard.press("r")


def test_a_challenge_says_where_it_stands_and_can_be_left(visit):
    page = visit("board?board=4x4&show=play")
    canvas = page.locator("#board-canvas")
    page.get_by_role("button", name="Challenge", exact=True).click()
    expect(canvas).to_be_focused()
    left = 8 - int(canvas.get_attribute("data-fixed"))
    for remaining in range(left, 0, -1):
        expect(page.locator("#standing")).to_contain_text(f"Medium challenge: {remaining} piece")
        page.keyboard.press("h")
    solved, board = page.locator("#solved"), canvas.bounding_box()
    expect(solved).to_be_visible()
    assert solved.bounding_box()["y"] >= board["y"] + board["height"]
    page.get_by_role("button", name="Leave the challenge").click()
    expect_count(page, 36)


def test_stripes_show_on_a_dark_piece(visit):
    canvas = visit("board?board=2x2&show=play&start=aa/..").locator("#board-canvas")
    expect_data(canvas, fixed=1)
    x, y = centre(canvas, 2, 0, 0)
    reds = [pixel(canvas, (x + step, y))[0] for step in range(0, 60, 2)]
    assert min(reds) < 40 and max(reds) > 140


def test_a_loop_is_laid_by_hand(visit):
    page = visit("board")
    page.get_by_text("Grids, weights").click()
    page.get_by_role("button", name="One loop", exact=True).click()
    expect_count(page, 1072)
    page = visit("board?board=2x2&tiles=pipes&rules=loop&show=play")
    canvas = page.locator("#board-canvas")
    page.get_by_label("Pick up monomino@pp00").click()
    for laid, cell in enumerate([(1, 0), (0, 0), (0, 1), (1, 1)], 1):
        page.mouse.click(*centre(canvas, 2, *cell))
        expect_data(canvas, pieces=laid)
        page.keyboard.press("r")
    expect(page.locator("#solved")).to_be_visible()


def test_two_loops_are_no_solution_and_a_path_may_name_its_ends(visit):
    page = visit("board?board=2x4&tiles=pipes&rules=loop&show=play&given=┌┐┌┐/└┘└┘")
    expect(page.locator("#play-message")).to_contain_text("a loop by themselves")
    expect_count(visit("board?board=4x10&tiles=pipes&rules=path:0,0/3,0"), 2329)
