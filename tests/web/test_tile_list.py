"""The list of tiles shows what the server counts, and no edit of it is lost."""

import re

import pytest
from explorer import expect, expect_count, held_back

import tilework as tw


def add(page, notation):
    page.get_by_label("Tile notation").first.fill(notation)
    page.keyboard.press("Enter")


def test_a_marked_tile_is_one_sided_until_it_is_made_free(visit):
    page = visit("board?board=2x2&tiles=monomino@xabx&rules=border:x")
    turns = page.get_by_label("Turns of monomino@xabx")
    expect_count(page, 0)
    expect(turns).to_have_value("one-sided")
    turns.select_option("free")
    expect_count(page, 2)
    page.get_by_label("Copies of").fill("4")
    expect(page).to_have_url(re.compile("xabx:free:4"))


@pytest.mark.parametrize(
    "item, turns, copies",
    [("Tetris", "one-sided", "any"), ("L4:Fixed", "fixed", "any"), ("soma", "free", "1")],
)
def test_a_row_has_the_defaults_of_the_server(visit, item, turns, copies):
    tiles = visit(f"board?board=4x4&tiles={item}").locator("#board-tiles")
    expect(tiles.get_by_label("Turns of")).to_have_value(turns)
    expect(tiles.get_by_label("Copies of")).to_have_attribute("placeholder", copies)


def test_a_comma_in_the_copies_makes_no_other_tile(visit):
    page = visit("board?board=2x2&tiles=domino:free")
    page.get_by_label("Copies of").fill("0-1,000")
    expect(page).to_have_url(re.compile("tiles=domino:free:0-1000$"))
    page.get_by_label("Copies of").fill("2,L3")
    expect(page.locator("#count")).to_contain_text("copies")
    expect(page.locator("#board-tiles .tile")).to_have_count(1)


def test_a_piece_that_is_added_twice_is_there_twice(visit):
    page = visit("board?board=1x2&tiles=&rules=meet:a/A,meet:b/B")
    page.get_by_text("Add a tile", exact=True).first.click()
    for _ in range(2):
        add(page, "monomino@abAB:1")
    expect_count(page, 4)


def test_slow_replies_cancel_no_edit(visit):
    page = visit("board?board=4x4&tiles=monomino,domino")
    page.get_by_text("Add a tile").first.click()
    with held_back(page, "added"):
        for name in ("L3", "I3", "O4"):
            page.get_by_label(f"Add {name}", exact=True).click()
        page.get_by_label("Remove domino").click()
    expect_count(page, tw.count("4x4", "monomino,L3,I3,O4"))


def test_a_drawing_is_kept_while_the_server_is_down(visit):
    page = visit("board?board=2x3&tiles=monomino")
    page.get_by_text("Add a tile").first.click()
    for cell in ("0,0", "0,1", "0,2"):
        page.get_by_label(f"Cell {cell}").first.click()
    page.route("**/_api/*", lambda route: route.abort())
    page.get_by_role("button", name="Add my drawing").click()
    expect(page).to_have_url(re.compile("tiles=monomino,XXX"))
    page.unroute_all()
    expect_count(page, 4)


def test_an_edge_puzzle_is_entered_by_clicks(visit):
    page = visit("board?board=1x2")
    page.get_by_label("Remove domino").click()
    page.get_by_text("Enter an edge puzzle").first.click()
    for rows in (1, 2):
        page.get_by_role("button", name="Add a piece with marks").click()
        expect(page.locator(".tile.marked")).to_have_count(rows)
    first, second = page.locator(".tile.marked").all()
    first.get_by_label("Side 2").click()
    second.get_by_label("Side 1").press("B")
    tiles = "monomino@abaa:1,monomino@Baaa:1"
    expect_count(page, tw.count("1x2", tiles))
    page.get_by_label("A small letter meets its capital").check()
    expect_count(page, tw.count("1x2", tiles, rules=["meet:b/B"]))
    second.get_by_label("Side 3").click()
    expect(page).to_have_url(re.compile("BaAa:1&rules=meet:a/A,meet:b/B"))
    second.get_by_label("Side 3").press("a")
    page.locator("#border").select_option("a")
    expect_count(page, 2)


def test_a_pasted_table_becomes_the_list(visit):
    page = visit("board?board=1x2")
    page.get_by_text("Enter an edge puzzle").first.click()
    table, use = page.get_by_label("Table of pieces").first, page.get_by_text("Use these").first
    table.fill("red red blue\n")
    use.click()
    expect(page.locator("#board-tiles")).to_contain_text("line 1")
    table.fill("name,left,top,right,bottom\nA,blue,red,red,blue\nB,blue,red,blue,blue")
    use.click()
    expect_count(page, tw.count("1x2", "A=monomino@rrbb:1,B=monomino@rbbb:1"))
    expect(page.locator("#board-tiles")).to_contain_text("a is red, b is blue")
    expect(page).to_have_url(re.compile("monomino@aabb:1"))


def test_a_rule_is_a_choice(visit):
    page = visit("board?board=6x5&rules=Tatami")
    expect(page.get_by_label("Tatami:")).to_be_checked()
    page.get_by_label("Tatami:").uncheck()
    page.get_by_label("Fault-free").check()
    expect_count(page, 6)
