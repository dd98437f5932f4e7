from dataclasses import replace
from io import BytesIO

import av
import numpy as np
import pytest
from PIL import Image, ImageSequence

from lamplighter import InputError, Replay, read_replay
from lamplighter.rendering import frame
from lamplighter.rendering.encoders import encode_gif
from lamplighter.rendering.frame import FrameRenderer
from lamplighter.rendering.replay import render_replay
from tests.replay.samples import get_fixture_path

HEIGHT = 180


@pytest.fixture(scope="module")
def replay():
    return read_replay(get_fixture_path("kaggle"))


def render_frames(replay, turns):
    games = list(replay.states())
    renderer = FrameRenderer(replay, games, HEIGHT)
    return np.array([renderer.render_frame(games[turn]) for turn in turns], int)


def decode_gif(file):
    with Image.open(file) as image:
        return np.array([frame.convert("RGB") for frame in ImageSequence.Iterator(image)])


def decode_mp4(path):
    with av.open(path) as container:
        return np.array([frame.to_ndarray(format="rgb24") for frame in container.decode(video=0)])


@pytest.mark.parametrize(("name", "decode"), [("a.gif", decode_gif), ("a.mp4", decode_mp4)])
def test_animation_has_a_frame_for_each_turn(replay, tmp_path, name, decode):
    render_replay(replay, tmp_path / name, (27, 42), height=HEIGHT)
    actual, expected = decode(tmp_path / name), render_frames(replay, range(27, 43))
    assert actual.shape == expected.shape == (16, 180, 320, 3)
    assert np.abs(actual - expected).mean(axis=(1, 2, 3)).max() < 4


@pytest.mark.parametrize("name", ["a.gif", "a.mp4"])
def test_fps_sets_the_frame_times(replay, tmp_path, name):
    render_replay(replay, tmp_path / name, (0, 6), height=HEIGHT, fps=3)
    with av.open(tmp_path / name) as container:
        times = [frame.time for frame in container.decode(video=0)]
    assert times == pytest.approx(np.arange(7) / 3, abs=0.005)


def test_gif_loops_and_keeps_identical_frames():
    content = encode_gif([Image.new("RGB", (4, 4), "red")] * 3, 10)
    assert Image.open(BytesIO(content)).info["loop"] == 0
    assert decode_gif(BytesIO(content)).reshape(-1, 3).tolist() == [[255, 0, 0]] * 48


@pytest.mark.parametrize(
    ("turns", "expected_turns"),
    [(None, [75]), (0, [0]), ((74, None), [74, 75]), ((None, 30), [0, 10, 20, 30])],
)
def test_png_is_a_grid_of_the_selected_turns(replay, tmp_path, turns, expected_turns):
    render_replay(replay, tmp_path / "a.png", turns, height=HEIGHT)
    with Image.open(tmp_path / "a.png", formats=["PNG"]) as image:
        cells = np.asarray(image).reshape(-1, HEIGHT, image.width // 320, 320, 3).swapaxes(1, 2)
    assert np.array_equal(cells.reshape(-1, HEIGHT, 320, 3), render_frames(replay, expected_turns))


def test_frame_has_the_names_the_turn_the_score_and_the_result(replay, monkeypatch):
    texts, render_text = [], frame.render_text
    monkeypatch.setattr(
        frame, "render_text", lambda text, *style: texts.append(text) or render_text(text, *style)
    )
    render_frames(replace(replay, teams=("Ada", "Bob")), [32, 75])
    expected = {"Ada", "Bob", "Turn 32", "Night 1 · day in 8", "Turn 75", "2", "Orange wins: Ada"}
    assert expected <= set(texts)


@pytest.mark.parametrize(
    "name",
    ["W" * 10**5, "a\n" * 99, "e" + "\u0301" * 999, "عبدالله 神😭\0"],
    ids=["long", "lines", "marks", "scripts"],
)
def test_name_changes_only_its_own_card(replay, name):
    (expected,), (actual,) = (
        render_frames(replace(replay, teams=(team_name, "b")), [5]) for team_name in ("", name)
    )
    ys, xs, _ = np.multiply(np.nonzero(actual != expected), frame.HEIGHT / HEIGHT)
    assert frame.CARD_TOPS[0] < ys.min() <= ys.max() < frame.CARD_TOPS[0] + 70
    assert xs.max() < frame.PANEL_RIGHT - 130  # left of the score


def test_game_without_turns_is_rendered(tmp_path):
    render_replay(Replay(10**30, 32, ("", "")), tmp_path / "a.mp4", height=HEIGHT + 2)
    assert decode_mp4(tmp_path / "a.mp4").shape == (1, 182, 324, 3)


def test_recorded_states_may_start_after_turn_0(replay, tmp_path):
    observations = {turn: lines for turn, lines in replay.observations.items() if turn >= 73}
    partial_replay = replace(replay, simulated=False, observations=observations)
    render_replay(partial_replay, tmp_path / "a.gif", height=HEIGHT)
    assert len(decode_gif(tmp_path / "a.gif")) == 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"turns": 76}, "turns 0 to 75, and no turn 76"),
        ({"turns": (-1, 5)}, "no turn -1"),
        ({"turns": (9, 8)}, "the first turn, 9, is after the last turn, 8"),
        ({"height": 721}, "height must be even"),
        ({"height": 10**6}, "to 2160, not 1000000"),
        ({"fps": 0}, "fps must be from 1 to 50"),
    ],
)
def test_invalid_option_is_rejected(replay, tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        render_replay(replay, tmp_path / "a.gif", **options)
    assert not any(tmp_path.iterdir())
