"""A message or a panel that appears shifts no control."""

import contextlib

import pytest
from explorer import PHONE, centre, expect, expect_count, expect_data, held_back, needs_touch

SCREENS = pytest.mark.parametrize("screen", [{}, {"viewport": PHONE["viewport"]}])
WATCH = """selector => {
    const place = (own) => [own.getBoundingClientRect()].map(({x, y}) => [x, y + scrollY]).join();
    const places = () => [...document.querySelectorAll(selector)].filter((own) => own.offsetParent);
    const [before, moved] = [places().map(place), (window.moved = new Set())];
    const look = () => places().forEach((own, at) =>
        place(own) === before[at] || moved.add(own.id || own.outerHTML));
    const everything = { subtree: true, childList: true, attributes: true, characterData: true };
    new MutationObserver(look).observe(document.body, everything);
    return before.length;
}"""
CONTROLS = "main :is(button:not(.slot *), input, select, canvas, summary)"


@contextlib.contextmanager
def still(page, selector=CONTROLS):
    """Nothing that the selector picks moves inside this block, even for a moment."""
    assert page.evaluate(WATCH, selector)
    yield
    assert page.evaluate("[...moved]") == []


@SCREENS
def test_hints_and_challenges(visit, screen):
    page = visit("board?board=4x4&tiles=L4:4&show=play", **screen)
    expect(page.get_by_label("Pick up L4")).to_be_visible()
    with still(page):
        page.locator("#hint").click(click_count=3)
        expect_data(page.locator("#board-canvas"), pieces=3)
        page.locator("#hint").click()
        expect(page.locator("#solved")).to_be_visible()
        page.locator("#restart").click()
        page.locator("#challenge").click()
        expect(page.locator("#standing")).to_contain_text("challenge")


@SCREENS
def test_a_message_for_the_rows(visit, screen):
    page = visit("board", **screen)
    expect_count(page, 12988816)
    with still(page):
        page.locator("#rows").fill("99")
        message = page.locator("#board :is(.notice, .failed)", has_text="from 1 to 64").last
        expect(message).to_be_in_viewport()
        assert message.bounding_box()["width"] > 250
        page.locator("#rows").fill("7")
        page.locator("#cols").fill("7")
        expect(page.locator("#reason")).to_contain_text("No tiling")


@SCREENS
def test_the_strips_cards(visit, screen):
    page = visit("strip?column=1", **screen)
    expect(page.locator("#column-text")).to_contain_text("3 × 1")
    with still(page, f"{CONTROLS}, #profiles li"):
        with held_back(page, "column"):
            page.locator("#column-next").click(click_count=3)
        expect(page.locator("#profiles .flush strong")).to_have_text("11")
        page.locator("#length").fill("x")
        expect(page.locator("#term")).to_have_class("big failed")


@needs_touch
def test_the_pinned_chessboard(visit):
    page = visit("chessboard?order=2&pinned=1&hole=0,0", **PHONE)
    canvas = page.locator("#chess-canvas")
    expect_data(canvas, pieces=5)
    with still(page):
        page.touchscreen.tap(*centre(canvas, 4, 3, 3))
        expect(page.locator("#chess-error")).to_contain_text("pinned")
        page.locator("#order").fill("60")
        expect(page.locator("#chess-status")).to_contain_text("block")


@needs_touch
def test_a_tap_chooses_the_card_under_the_finger(visit):
    page = visit("board?board=4x4&tiles=domino,L3&show=trace&step=9", **PHONE)
    cards = page.locator("#step-profiles button")
    expect(cards.first).to_have_attribute("aria-pressed", "true")
    with still(page, "#step-profiles button, #step-next, #rows"):
        for card in (cards.nth(1), cards.nth(2)):
            card.tap()
            expect(card).to_have_attribute("aria-pressed", "true")
