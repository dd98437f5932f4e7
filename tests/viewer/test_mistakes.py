"""The page of an analyzed game."""

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from lamplighter.analysis.mistakes.model import RuleMistake
from lamplighter.viewer.page import render_html
from lamplighter.viewer.view_model import build_view_model
from tests.analysis.samples import analyze_blunder_replay, create_blunder_replay
from tests.viewer.browser import evaluate_in_page, open_page

MARKUP = "<img src=x onerror=alert(1)>"
# The board's pixels in BETTER_COLOR.
COUNT_GREEN_PIXELS = """
    board.draw();
    const canvas = document.getElementById('board');
    const {data} = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    return new Uint32Array(data.buffer).filter((pixel) => pixel === 0xff5e8000).length;
"""


@pytest.fixture(autouse=True)
def _open_analysis(page, tmp_path):
    analysis = analyze_blunder_replay()
    worst = analysis.mistakes[0]
    analysis = replace(
        analysis,
        mistakes=[replace(worst, turn=5), worst],
        rule_mistakes=[RuleMistake(2, 0, "illegal-command", MARKUP, [])],
    )
    path = tmp_path / "page.html"
    view_model = build_view_model(create_blunder_replay(), analysis=analysis)
    path.write_text(render_html(view_model), "utf-8")
    open_page(page, path.as_uri())


def test_keys_buttons_and_markers_step_through_the_mistakes(page):
    turn = page.locator("#turn")
    for key, expected in ("n", "2"), ("n", "5"), ("n", "5"), ("p", "2"):
        page.keyboard.press(key)
        expect(turn).to_have_text(expected)
    page.locator("#mistakes").get_by_text("Next").click()
    expect(turn).to_have_text("5")
    page.locator("#timeline .mistake").first.click()
    expect(turn).to_have_text("2")
    page.keyboard.press("Home")
    page.locator("#mistakes .event").first.click()
    expect(turn).to_have_text("5")
    expect(page.locator("[data-chart=win-probability]")).to_be_visible()


@pytest.mark.parametrize("size", [(1366, 768), (420, 800)])
def test_the_better_move_is_drawn_and_described(page, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})
    assert not evaluate_in_page(page, COUNT_GREEN_PIXELS)
    page.keyboard.press("n")
    assert evaluate_in_page(page, COUNT_GREEN_PIXELS)
    expect(page.locator("#mistakes .played")).to_have_text("move north")
    expect(page.locator("#mistakes .better")).to_be_in_viewport(ratio=1)


def test_a_chip_adds_its_kind_to_the_markers_and_the_steps(page):
    page.locator("[data-mistake-group=illegal-command]").click()
    expect(page.locator("#timeline .mistake")).to_have_count(3)
    page.keyboard.press("n")
    page.keyboard.press("n")
    expect(page.locator("#turn")).to_have_text("2")
    expect(page.locator("#mistakes")).to_contain_text(MARKUP)
