"""Generates replays/showcase.json.xz and docs/viewer.png: python -m tests.viewer.showcase

It plays `lamplighter` against itself on each of SEEDS, and captures the highest-scoring night.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

from lamplighter import play, write_replay
from lamplighter.core.constants import NONE
from lamplighter.core.phase import get_cycle_index, get_night_start
from lamplighter.viewer.page import render_html
from lamplighter.viewer.view_model import build_view_model
from tests.arena.bots import ROOT
from tests.viewer.browser import evaluate_in_page, launch_chromium, open_page

SEEDS = range(5, 11)
SIZE = 16
VIEWPORT = {"width": 1440, "height": 860}


def score_state(game):
    """Highest early in a night, with many city tiles on both teams and many resource cells."""
    is_early_night = game.turn == get_night_start(get_cycle_index(game.turn)) + 2
    return is_early_night * min(game.tile_counts) * int((game.cells["resource"] != NONE).sum())


def score_unit_explanation(explanation):
    """Highest for a unit that has a long route and is likely to move."""
    preferences = explanation.get("preferences", {"stay": 1})
    return (
        "preferences" in explanation,
        len(explanation.get("route", [])),
        -preferences.get("stay", 0),
    )


def capture_screenshot(replay):
    turn = max(replay.states(), key=score_state).turn
    view_model = build_view_model(replay)
    unit = max(
        (
            unit
            for explanation in view_model["frames"][turn]["explanations"]
            for unit in explanation["units"]
        ),
        key=score_unit_explanation,
    )
    with TemporaryDirectory() as directory, launch_chromium() as browser:
        page_path = Path(directory, "page.html")
        page_path.write_text(render_html(view_model), "utf-8")
        page = browser.new_page(viewport=VIEWPORT, device_scale_factor=1.5)
        open_page(page, f"{page_path.as_uri()}#turn={turn}")
        evaluate_in_page(page, "state.setSelection({unitId: argument}); board.draw()", unit["id"])
        page.screenshot(path=ROOT / "docs/viewer.png")


if __name__ == "__main__":
    replays = (play(seed=seed, size=SIZE, explain=True) for seed in SEEDS)
    showcase = max(replays, key=lambda replay: max(map(score_state, replay.states())))
    write_replay(showcase, ROOT / "replays/showcase.json.xz")
    capture_screenshot(showcase)
