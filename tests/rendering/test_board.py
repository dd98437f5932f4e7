import re
from base64 import b64decode
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from lamplighter import Game, InputError, Replay
from lamplighter.rendering import palette
from lamplighter.rendering.board import MAX_CELL_PIXELS, MIN_CELL_PIXELS, render_board
from lamplighter.viewer.page import render_html
from lamplighter.viewer.view_model import build_view_model
from tests.rendering.samples import create_sample_game
from tests.viewer.browser import evaluate_in_page, launch_chromium, open_page

STATIC_DIRECTORY = Path(__file__).parents[2] / "agent/viewer/static"
TURNS = {"sunrise": 40, "day": 50, "dusk": 69, "night": 73}
# Of a cell's mean color channels, from 0 to 255. A missing or misplaced sprite exceeds it.
MAX_CELL_DIFFERENCE = 8

CAPTURE_BOARD = """
state.enabledOverlays.clear();
board.draw();
const {left, top, cellSize} = board.camera.getViewport();
return [left, top, cellSize, document.getElementById("board").toDataURL()];
"""


@pytest.fixture(scope="module")
def page():
    with launch_chromium() as browser:
        yield browser.new_page(viewport={"width": 1280, "height": 760}, reduced_motion="reduce")


def open_game(page, game, path):
    observations = {game.turn: game.observation()}
    replay = Replay(None, game.size, ("a", "b"), observations=observations, simulated=False)
    replay.commands = [([], [])] * game.turn
    path.write_text(render_html(build_view_model(replay)), encoding="utf-8")
    open_page(page, path.as_uri())


@pytest.mark.parametrize("turn", TURNS.values(), ids=TURNS)
def test_every_cell_matches_the_viewer(page, tmp_path, turn):
    game = create_sample_game(turn)
    open_game(page, game, tmp_path / "page.html")
    left, top, cell_pixels, url = evaluate_in_page(page, CAPTURE_BOARD)
    actual = render_board(game, cell_pixels)
    canvas = Image.open(BytesIO(b64decode(url.partition(",")[2])))
    canvas = canvas.crop((left, top, left + actual.width, top + actual.height))
    expected = actual.copy()
    expected.paste(canvas, canvas)  # the viewer's corners are transparent

    differences = np.abs(np.asarray(actual, int) - np.asarray(expected, int))
    shape = game.size, cell_pixels, game.size, cell_pixels, 3
    assert differences.reshape(shape).mean(axis=(1, 3, 4)).max() < MAX_CELL_DIFFERENCE
    assert 0 < differences.mean() < 1.5


def test_colors_equal_those_of_the_viewer():
    sources = "".join((STATIC_DIRECTORY / name).read_text() for name in ("palette.js", "style.css"))
    colors = set(re.findall(r"#[0-9a-f]{6}\b", Path(palette.__file__).read_text()))
    assert len(colors) > 25
    assert {color for color in colors if color not in sources} == set()


@pytest.mark.parametrize("cell_pixels", [*range(MIN_CELL_PIXELS, 12), 33])
def test_image_is_rgb_and_sized_by_cell_pixels(cell_pixels):
    image = render_board(create_sample_game(TURNS["night"]), cell_pixels)
    assert (image.mode, image.size) == ("RGB", (12 * cell_pixels, 12 * cell_pixels))


def test_modifying_an_image_does_not_change_the_cache():
    game = Game(1, 12)
    first = render_board(game)
    expected = first.tobytes()
    first.paste("red", (0, 0, *first.size))
    assert render_board(game).tobytes() == expected


@pytest.mark.parametrize("cell_pixels", [0, MAX_CELL_PIXELS + 1])
def test_cell_pixels_out_of_range_is_rejected(cell_pixels):
    with pytest.raises(InputError, match=f"cell_pixels must be from 4 to 256, not {cell_pixels}"):
        render_board(Game(1, 12), cell_pixels)
