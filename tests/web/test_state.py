"""The page answers the question that it shows, and no other."""

import re

import pytest
from explorer import PHONE, centre, expect, expect_count, needs_touch, touch
from helpers import run

import tilework as tw

SLOW = "board?board=25x25&tiles=Y5"


def test_a_bad_height_gets_a_message_and_no_answer(visit):
    page = visit("strip?height=3")
    for typed in ("0", "-1", "abc", "100", ""):
        expect_count(page, tw.count("3x30"), "#term")
        page.locator("#height").fill(typed)
        expect(page.locator("#strip-fault")).to_contain_text("from 1 to 24")
        expect(page.locator("#height")).to_have_value(typed)
        assert not page.locator("#term").inner_text() + page.locator("#law").inner_text()
        page.locator("#height").fill("3")
        expect(page.locator("#strip-fault")).to_be_hidden()


def test_a_new_address_is_not_overwritten_before_it_is_read(visit):
    page = visit("board?board=4x4")
    page.evaluate("""async () => {
        const main = document.querySelector("script[src]").src;
        const { view } = await import(new URL("board.js", main));
        location.hash = "board?board=2x10";
        view.remember();
    }""")
    expect_count(page, 89)


def test_addresses_are_read_as_the_notation_reads_them(visit):
    page = visit("board")
    answers = {
        "board?board=6X10": tw.count("6x10"),
        "board?board=xxx/x.x/xxx": 2,
        "board?board=4x4&alike=0": 36,
        "board?board=4x4&alike=1&tiles=domino": 9,
        "board?board=XX%3F/XX.&tiles=domino,L3": tw.count("XX?/XX.", "domino,L3"),
        "board?board=4x4&tiles=my+tile%3Ddomino&wrap=both&show=heat&panel=1": 272,
        "strip?height=8&length=10^18&mod=1e9+7": 923818693,
        "strip?height=4&tiles=mosaic&column=2&length=50&mod=1e6%2B0": 574777,
        "strip?height=2&length=10&mod=none": 89,
    }
    for address, count in answers.items():
        page.evaluate("address => { location.hash = address }", address)
        expect_count(page, count, "#term" if address.startswith("strip") else "#count")
    messages = {
        "board?board=2x100": "sides from 1 to 64",
        "board?board=..%23/...": "draw each cell as X",
        "board?alike=maybe": "0 or 1",
        "board?colour=red": "no setting",
        "board?tiles=": "Add a tile to begin.",
        "board?tiles=dominno": "did you mean domino?",
        "board?goal=pack&show=heat": "is for counting",
        "board?board=40x40&tiles=monomino,trominoes": "too large to count",
        "chessboard?hole=99,3": "from 0 to 15",
        "chessboard?order=61": "from 0 to 60",
    }
    for address, words in messages.items():
        page.evaluate("address => { location.hash = address }", address)
        shown = page.locator("main:not([hidden]) .stage")
        expect(shown).to_contain_text(words)
        assert not re.search(r"--|\?\.|None", shown.inner_text())
        assert "board?" not in address[:6] or not page.locator("#count").get_attribute("data-count")
    expect(page.locator("#chess-canvas")).to_have_attribute("data-pieces", "0")


def test_no_reply_rewrites_what_is_typed(visit):
    page = visit("board?board=.XXX/XXXX/XXXX/.XXX")
    expect_count(page, tw.count(".XXX/XXXX/XXXX/.XXX"))
    page.locator("#rows").select_text()
    page.keyboard.type("20", delay=100)
    page.keyboard.press("Tab")
    page.keyboard.type("20", delay=100)
    expect_count(page, tw.count(tw.board("20x20", holes=[(0, 0), (3, 0)])))
    page.locator("#cols").fill("99")
    expect(page.locator("#count")).to_contain_text("sides from 1 to 64")
    expect(page.locator("#cols")).to_have_value("99")
    page.keyboard.press("Control+z")
    expect(page.locator("#cols")).to_have_value("4")


def test_back_returns_to_the_last_change(visit):
    page = visit("strip")
    page.locator("#height").fill("8")
    page.get_by_role("link", name="Board", exact=True).click()
    expect_count(page, 12988816)
    page.go_back()
    expect(page.locator("#height")).to_have_value("8")


def draw_tile(tiles, *cells):
    for cell in cells:
        tiles.get_by_label(f"Cell {cell}").click()
    tiles.get_by_role("button", name="Add my drawing").click()


def test_tiles_through_undo_and_drawn_twice(visit):
    page = visit("board?board=4x4")
    tiles = page.locator("#board-tiles")
    tiles.get_by_label("Remove domino").click()
    tiles.get_by_text("Add a tile").click()
    draw_tile(tiles, "0,0", "0,1", "0,2", "1,1")
    expect_count(page, 2)
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#count")).to_have_text("Add a tile to begin.")
    page.get_by_role("button", name="Redo").click()
    expect_count(page, 2)
    tiles.get_by_label("Copies of").fill("3")
    expect_count(page, 0)
    draw_tile(tiles, "0,0", "1,0", "2,0", "1,1")
    expect(tiles).to_contain_text("in the list already")
    expect(tiles.get_by_label("Copies of")).to_have_value("3")
    tiles.get_by_label("Copies of").fill("any")
    expect_count(page, 2)


@pytest.mark.parametrize("order, pieces", [(8, (4**8 - 1) // 3), (30, (4**8 - 1) // 3)])
def test_the_chessboards_command_gives_its_view(visit, order, pieces):
    page = visit(f"chessboard?order={order}&hole=5,10")
    expect(page.locator("#chess-canvas")).to_have_attribute("data-pieces", str(pieces))
    line = page.locator("#chess-command").inner_text().partition("#")[0]
    run(f"{line.removeprefix('tilework')} -o view.json")
    labels = tw.load("view.json").labels
    row, col = map(int, page.locator("#chess-canvas").get_attribute("data-hole").split(","))
    assert labels.shape == (256, 256) and labels[row, col] == -1


def test_play_shows_every_level(visit):
    page = visit("chessboard?order=8&depth=6")
    page.get_by_role("button", name="Play").click()
    for level in (7, 8):
        expect(page.locator("#depth-text")).to_contain_text(f"Level {level} of 8")


def test_an_answer_goes_with_its_question(visit):
    page = visit("board?board=3x3")
    expect(page.locator("#reason")).to_contain_text("No tiling")
    expect(page.locator("#count-note")).to_have_text("tilings of 3x3 by domino")
    page.route("**/_api/*", lambda route: None)
    page.locator("#rows").fill("4")
    for stale in ("#reason", "#count", "#count-note", "#board-command"):
        assert not page.locator(stale).text_content()
    page.unroute_all(behavior="ignoreErrors")


@pytest.mark.parametrize(
    "view, canvas, change, pieces",
    [("board", "#board-canvas", "Pentominoes", 12), ("chessboard", "#chess-canvas", "Halve", 21)],
)
def test_the_page_recovers_with_its_server(visit, view, canvas, change, pieces):
    page = visit(view)
    expect(page.locator(canvas)).to_have_attribute("data-pieces", re.compile("32|85"))
    page.route("**/_api/*", lambda route: route.abort())
    page.get_by_role("button", name=change, exact=True).click()
    expect(page.locator(f"#{view}")).to_contain_text("does not answer")
    expect(page.locator(canvas)).to_have_attribute("data-pieces", "0")
    page.unroute_all()
    expect(page.locator(canvas)).to_have_attribute("data-pieces", str(pieces))
    expect(page.locator(f"#{view}")).not_to_contain_text("does not answer")


def test_slow_work_shows_progress_and_can_be_stopped(visit):
    page = visit(f"{SLOW}&show=cells")
    expect(page.locator("#doing")).to_contain_text(re.compile(r"Counting: \w"))
    for _ in range(5):
        page.get_by_role("button", name="SVG").click()
    page.get_by_role("button", name="Stop").click()
    expect(page.locator("#count")).to_have_text("The work was stopped.")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#doing")).to_contain_text("Counting")
    page.get_by_role("button", name="PNG").click()
    page.get_by_role("button", name="8×8").click()
    expect_count(page, 12988816)


def test_the_strip_states_its_conditions(visit):
    page = visit("strip?height=8")
    law = tw.recurrence("8xN")
    expect(page.locator("#law")).to_contain_text(f"k ≥ {law.start} (N ≥ {law.start})")
    expect(page.locator("#law")).to_contain_text(", ".join(map(str, law.initial)))
    expect(page.locator("#equations")).to_contain_text("hold for m ≥ 1")


def test_nothing_is_cut_on_a_phone(visit):
    page = visit("board?board=aztec:12&show=heat", **PHONE)
    expect_count(page, 2**78)
    expect(page.locator("#legend")).to_contain_text("share of the tilings")
    copied = """node => {
        getSelection().selectAllChildren(node);
        return getSelection().toString().trim();
    }"""
    assert page.locator("#count").evaluate(copied) == str(2**78)
    cut = """() => [...document.querySelectorAll("main:not([hidden]) *:not(svg *, .scroll)")]
        .filter((own) => own.clientWidth && getComputedStyle(own).overflow !== "visible")
        .filter((own) => own.scrollWidth > own.clientWidth + 1 ||
            own.scrollHeight > own.clientHeight + 1)
        .map((own) => own.id || own.outerHTML)"""
    assert page.evaluate(cut) == []
    for address, ready in (
        (f"chessboard?order=60&hole={2**60 - 1},7", "#chess-canvas[data-pieces]"),
        (f"strip?height=6&length={10**18}&mod=1e9+7", "#matrix table"),
    ):
        page.evaluate("address => { location.hash = address }", address)
        page.wait_for_selector(ready)
        assert page.evaluate(cut) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= 390


@needs_touch
def test_touch_and_keys_on_the_chessboard(visit):
    page = visit("chessboard?order=5&hole=3,3&pinned=1", **PHONE)
    canvas = page.locator("#chess-canvas")
    expect(canvas).to_have_attribute("data-pieces", "341")
    for part in (canvas, page.locator("#play"), page.locator("#zoom-fit")):
        expect(part).to_be_in_viewport(ratio=1)
    assert page.locator("#depth").bounding_box()["height"] >= 40
    touch(page, *([centre(canvas, 32, 10, col)] for col in (5, 12, 20)))
    page.mouse.click(*centre(canvas, 32, 20, 20), button="right")
    page.mouse.down()
    page.mouse.move(*centre(canvas, 32, 9, 9), steps=3)
    page.mouse.up()
    x, y = canvas.bounding_box()["x"] + 178, canvas.bounding_box()["y"] + 178
    touch(page, *([(x - gap, y), (x + gap, y)] for gap in (80, 100, 120)))
    expect(page.locator("#chess-status")).to_contain_text(re.compile("Rows 8 .* columns [789] "))
    canvas.press("Alt+ArrowDown")
    assert page.locator("#hole-row").input_value() == page.locator("#hole-col").input_value() == "3"
