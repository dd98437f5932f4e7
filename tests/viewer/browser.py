"""Browser helpers for the viewer's tests, its benchmark and the screenshot in the docs."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from tests.arena.bots import wait_until


@contextmanager
def launch_chromium():
    """Launches the Chromium on PATH, or else Playwright's own."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield browser
        browser.close()


def open_page(page, url):
    page.goto(url)
    page.wait_for_selector("#turn:not(:empty)")


def press_keys(page, *keys):
    """In a human player's game, waits for the server's response to each key."""
    for key in keys:
        page.keyboard.press(key)
        wait_until(lambda: page.evaluate("!document.querySelector('[aria-busy=true]')"))


def wait_for_text(page, selector, text):
    script = f"document.querySelector({selector!r})?.textContent ?? ''"
    wait_until(lambda: text in page.evaluate(script))


def evaluate_in_page(page, code, argument=None):
    """Evaluates `code` as a function body, with `state`, `board` and `argument` in scope."""
    return page.evaluate(
        f"async (argument) => {{ const {{state, board}} = await import('main.js'); {code} }}",
        argument,
    )


def click_cell(page, x, y):
    left, top, cell_size = evaluate_in_page(
        page, "board.draw(); return Object.values(board.camera.getViewport())"
    )
    page.locator("#board").click(
        position={"x": left + (x + 0.5) * cell_size, "y": top + (y + 0.5) * cell_size}
    )
