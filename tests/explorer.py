"""Fixtures for the explorer: its server, and its page in a real browser."""

import contextlib
import os
import shutil
import signal
import subprocess

import psutil
import pytest
from helpers import COMMAND, IS_POSIX, started
from playwright.sync_api import Error, expect, sync_playwright

expect.set_options(timeout=30_000)

FIREFOX = os.environ.get("TILEWORK_FIREFOX")
needs_touch = pytest.mark.skipif(bool(FIREFOX), reason="Firefox's driver sends no touches")
# What no page needs would double the time that each takes to open.
LEAN = [
    "--disable-background-networking",
    "--disable-gpu",
    "--disable-software-rasterizer",
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess",
]


@pytest.fixture(scope="session")
def server():
    command = [*COMMAND, "serve", "--port", "0", "--no-browser"]
    with started(command, stdout=subprocess.PIPE, text=True) as child:
        child.address = child.stdout.readline().strip()
        yield child
        workers = psutil.Process(child.pid).children()
        child.send_signal(signal.SIGINT if IS_POSIX else signal.SIGTERM)
        assert child.wait(20) == (130 if IS_POSIX else 1)
        assert not psutil.wait_procs(workers, timeout=5)[1]


def launch_chromium(playwright):
    names = "chromium-headless-shell", "chromium", "chromium-browser"
    path = os.environ.get("TILEWORK_CHROMIUM") or next(filter(None, map(shutil.which, names)), None)
    try:
        return playwright.chromium.launch(executable_path=path, args=LEAN)
    except Error:
        if os.environ.get("TILEWORK_NEED_CHROMIUM"):
            raise
        pytest.skip("Chromium is not installed; put it on the PATH, or set TILEWORK_CHROMIUM")


@pytest.fixture(scope="session")
def browser():
    if os.environ.get("TILEWORK_NO_BROWSER"):
        pytest.skip("TILEWORK_NO_BROWSER is set")
    with sync_playwright() as playwright:
        if FIREFOX:
            yield playwright.firefox.launch(channel="moz-firefox", executable_path=FIREFOX)
        else:
            yield launch_chromium(playwright)


@pytest.fixture(scope="session")
def window(browser):
    """A window that stays open, since a tab opens faster than a window. Tabs share no state."""
    context = browser.new_context()
    context.new_page()
    return context


@pytest.fixture
def visit(browser, window, server):
    pages, faults = [], []

    def open_page(state, **options):
        pages.append(page := browser.new_page(**options) if options else window.new_page())
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda own: server.address[:-1] in own.url or faults.append(own.url))
        page.goto(f"{server.address}#{state}")
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not faults


def centre(canvas, side, row, col):
    """Where a cell of a square board is on the screen."""
    box = canvas.bounding_box()
    fit = (min(box["width"], box["height"]) - 6) / side
    cell = int(fit) if fit >= 12 else fit
    x = box["x"] + box["width"] / 2 + (col + 0.5 - side / 2) * cell
    y = box["y"] + box["height"] / 2 + (row + 0.5 - side / 2) * cell
    return x, y


def pixel(canvas, point):
    script = """(canvas, [x, y]) => {
        const box = canvas.getBoundingClientRect();
        return [...canvas.getContext("2d").getImageData(x - box.x, y - box.y, 1, 1).data];
    }"""
    return canvas.evaluate(script, point)


def expect_count(page, count, output="#count"):
    expect(page.locator(output)).to_have_attribute("data-count", str(count))


PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True}


def touch(page, *strokes):
    """Each stroke lists where the fingers are."""
    session = page.context.new_cdp_session(page)
    kinds = ["touchStart", *["touchMove"] * (len(strokes) - 1), "touchEnd"]
    for kind, fingers in zip(kinds, [*strokes, []], strict=True):
        points = [{"x": x, "y": y} for x, y in fingers]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def expect_data(canvas, **values):
    for name, value in values.items():
        expect(canvas).to_have_attribute(f"data-{name}", str(value))


def drag(page, start, end):
    """The button is still down at the end."""
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=4)


@contextlib.contextmanager
def held_back(page, call):
    """The server is sent no such call until the block ends."""
    held = []
    page.route(
        f"**/_api/{call}", lambda route: route.fallback() if held is None else held.append(route)
    )
    yield
    while not held:
        page.wait_for_timeout(20)
    routes, held = held, None
    for route in routes:
        route.fallback()
