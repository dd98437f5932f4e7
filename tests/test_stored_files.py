"""Files that release 0.5.0 wrote. `bot.py` is the outside bot in its replay and its results."""

import json
import lzma
import shutil
import tomllib
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from lamplighter import Arena, Game, read_replay, write_replay
from lamplighter.cli.app import app
from lamplighter.policy.roster import make_bot
from lamplighter.policy.strategy import load_strategy

DATA_DIRECTORY = Path(__file__).parent / "data/release-0.5.0"


def assert_contains(actual, expected):
    """Equality, except that a dict in `actual` may have more keys."""
    if isinstance(expected, dict):
        for key in expected:
            assert_contains(actual[key], expected[key])
    elif isinstance(expected, list):
        for pair in zip(actual, expected, strict=True):
            assert_contains(*pair)
    else:
        assert actual == expected


@pytest.mark.parametrize(("name", "shape"), [("replay", "cli"), ("episode", "kaggle")])
def test_a_replay_opens_whole(tmp_path, name, shape):
    path = DATA_DIRECTORY / f"{name}.json.xz"
    write_replay(read_replay(path), tmp_path / "copy.json", shape=shape)
    stored = json.loads(lzma.decompress(path.read_bytes()))
    assert {"explanations", "faults", "logs"} <= stored["lamplighter"].keys()
    assert_contains(json.loads((tmp_path / "copy.json").read_text()), stored)


def test_inspect_gives_the_same_json(monkeypatch):
    monkeypatch.chdir(DATA_DIRECTORY)
    output = CliRunner().invoke(app, ["inspect", "replay.json.xz", "--json"]).stdout
    assert_contains(json.loads(output), json.loads(Path("summary.json").read_text()))


def test_match_results_resume(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for target, source in (
        ("a/main.py", "bot.py"),
        ("b/main.py", "bot.py"),
        ("results/games.jsonl", "games.jsonl"),
    ):
        Path(target).parent.mkdir()
        shutil.copy(DATA_DIRECTORY / source, target)
    with Arena(1, out="results", resume=True) as arena:
        match = arena.match("a", "b", 2, size=12)
    assert (match.reused, match.draws) == (2, 2)


def test_a_tuned_strategy_keeps_every_value():
    path = DATA_DIRECTORY / "planner-tuned.toml"
    stored = tomllib.loads(path.read_text())
    del stored["version"]
    assert_contains(tomllib.loads(load_strategy(path).to_toml()), stored)


def test_weights_of_the_stored_layout_play(tmp_path):
    shapes = json.loads((DATA_DIRECTORY / "weight-shapes.json").read_text())
    rng = np.random.default_rng(0)
    matrices = {name: rng.normal(0, 0.02, shape).astype("f2") for name, shape in shapes.items()}
    np.savez(tmp_path / "weights.npz", version=1, **matrices)
    (tmp_path / "trained.toml").write_text('weights = "weights.npz"\nlookahead.think = 0')
    bot = make_bot(load_strategy(tmp_path / "trained.toml"), team=0, seed=0)
    bot.act(Game(7, 12))
    assert 0 < bot.explain()["win_chance"] < 1
