"""Focus, keys, scrolling and loading, which differ between browsers."""

import json

import pytest

from lamplighter import play
from lamplighter.viewer.page import write_game_page, write_viewer_script
from tests.arena.bots import wait_until
from tests.viewer.browser import open_page, press_keys, wait_for_text

TURN = 22
REPLAY = play("planner", "planner", seed=7, size=16, explain=True).until(TURN + 8)
GAME = REPLAY.until(TURN).last_state()
CHIP = "#team-explanations .chip[data-unit]"


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    directory = tmp_path_factory.mktemp("site")
    write_viewer_script(directory)
    write_game_page(REPLAY, directory / "game.html")
    return f"{(directory / 'game.html').as_uri()}#turn={TURN}"


def open_at_size(page, url, width, height):
    page.set_viewport_size({"width": width, "height": height})
    open_page(page, url)


def get_center(page, selector):
    box = page.evaluate(
        f"document.querySelector({json.dumps(selector)}).getBoundingClientRect().toJSON()"
    )
    return round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2)


def is_on_screen(page, selector):
    x, y = get_center(page, selector)
    return page.evaluate(f"!!document.elementFromPoint({x}, {y})?.closest({json.dumps(selector)})")


def move_cursor(page, start, end):
    for offset, keys in zip(
        (end[0] - start[0], end[1] - start[1]), ("Right Left", "Down Up"), strict=True
    ):
        key = f"Arrow{keys.split()[offset < 0]}"
        press_keys(page, *[f"Shift+{key}"] * (abs(offset) // 4), *[key] * (abs(offset) % 4))


@pytest.mark.parametrize("viewport", [(420, 800), (1366, 768)], ids=str)
def test_the_cursor_selects_and_the_card_and_the_unit_come_into_view(any_page, url, viewport):
    page, position = any_page, (8, 8)
    open_at_size(page, url, *viewport)
    press_keys(page, "Tab", "+", "+", "+")
    for team in 0, 1:
        page.evaluate("document.querySelector('#messages').scrollIntoView({block: 'end'})")
        unit_id, x, y = GAME.units(team)[["id", "x", "y"]][0].tolist()
        move_cursor(page, position, position := (x, y))
        press_keys(page, "Enter")
        wait_for_text(page, "#details h3", f"Worker u_{unit_id}")
        assert is_on_screen(page, "#details h3")
    move_cursor(page, position, (0, 15))
    press_keys(page, "Enter", "PageDown", "Escape", "ArrowRight")
    wait_for_text(page, "#details h3", "Cell 0, 15")
    wait_for_text(page, "#turn", str(TURN + 2))

    # The board has panned to the corner: the nearest cell to its center is not the map's center.
    page.mouse.click(*get_center(page, "#board"))
    hover_text = wait_until(lambda: page.evaluate("document.querySelector('#hover-info').value"))
    x, y = map(int, hover_text.partition(" ·")[0].split(", "))
    assert x <= 3
    assert y >= 12


def test_a_tasks_chip_keeps_the_focus_and_its_position(any_page, url):
    page = any_page
    open_at_size(page, url, 1366, 768)
    point = get_center(page, CHIP)
    chip_script = f"document.elementFromPoint{point}"
    label = page.evaluate(f"{chip_script}.closest('.chip').firstChild.data")
    page.mouse.click(*point)
    for key in "Enter", "Enter", "ArrowRight", "Shift+ArrowLeft":
        press_keys(page, key)
        assert page.evaluate(f"{chip_script}.closest('.chip') === document.activeElement")
        assert page.evaluate("document.activeElement.firstChild.data") == label
        assert is_on_screen(page, "#details h3")


def test_space_belongs_to_the_speed_menu_while_it_has_the_focus(any_page, url):
    page = any_page
    open_at_size(page, url, 1366, 768)
    page.evaluate("document.querySelector('#speed').focus()")
    press_keys(page, "Space")
    page.wait_for_selector("#speed:open")
    assert page.evaluate("document.querySelector('#play').ariaLabel") == "Play"


def test_the_board_is_drawn_and_playback_reaches_the_end(any_page, url):
    page = any_page
    open_at_size(page, url, 1366, 768)
    capture_script = "document.querySelector('#board').toDataURL()"
    wait_until(lambda: len(page.evaluate(capture_script)) > 50_000)
    first_image = page.evaluate(capture_script)
    press_keys(page, "2", "3", "4", "ArrowUp", "ArrowUp", "Space")
    wait_for_text(page, "#turn", str(len(REPLAY.commands)))
    wait_until(lambda: page.evaluate(capture_script) != first_image)
