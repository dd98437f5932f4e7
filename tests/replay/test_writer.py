import json
import subprocess
import sys
from dataclasses import replace

import pytest

from lamplighter import Game, InputError, play, read_replay, write_replay
from lamplighter.viewer.view_model import build_view_model
from tests.arena.bots import OFFICIAL_COMMAND
from tests.replay.samples import (
    create_short_episode,
    get_fixture_path,
    get_observations,
    load_fixture_document,
    write_sample,
)

# Loads an episode and renders it, then re-executes its actions.
KAGGLE_REPLAY_SCRIPT = """
import json, pathlib
from kaggle_environments import make

episode = json.loads(pathlib.Path("episode.json").read_text())
loaded = make(episode["name"], episode["configuration"], episode["info"], episode["steps"])
assert loaded.done and len(loaded.steps) == len(episode["steps"])
pathlib.Path("page.html").write_text(loaded.render(mode="html"))
env = make(episode["name"], episode["configuration"])
for step in episode["steps"][1:]:
    env.step([agent["action"] for agent in step])
pathlib.Path("replayed.json").write_text(json.dumps(env.steps))
"""


@pytest.mark.parametrize("replay_format", ["cli", "kaggle"])
@pytest.mark.parametrize("suffix", [".json", ".gz", ".xz", ".luxr"])
def test_a_round_trip_preserves_the_replay(tmp_path, replay_format, suffix):
    replay, path = read_replay(get_fixture_path("format-1")), tmp_path / f"game{suffix}"
    write_replay(replay, path, replay_format)
    assert replace(read_replay(path), observations={}, ranks=None) == replace(replay, ranks=None)
    assert path.read_bytes().startswith(b"{") == (suffix == ".json")


def convert_file(path, *replay_formats):
    """Converts the file in place to each format in order, and returns its official keys."""
    for replay_format in replay_formats:
        write_replay(read_replay(path), path, replay_format)
    document = json.loads(path.read_text())
    del document["lamplighter"]
    return document


@pytest.mark.parametrize(
    "replay_formats", [["kaggle"], ["cli", "kaggle"], ["cli", "cli", "kaggle"]]
)
@pytest.mark.parametrize("name", ["kaggle", "kaggle-crash"])
def test_an_episode_survives_conversion_unchanged(tmp_path, name, replay_formats):
    episode = load_fixture_document(name) | {"unknown": {"key": [1]}}
    episode["info"] = {"EpisodeId": 123, "LiveVideoPath": None, "TeamNames": ["Zoë", "b"]}
    episode["configuration"] |= {"agentTimeout": 60, "width": -1, "height": -1}
    for turn, step in enumerate(episode["steps"]):
        step[0]["observation"]["remainingOverageTime"] = 60 - turn / 7
        step[1]["observation"]["remainingOverageTime"] = 60 - turn / 3
    agent = episode["steps"][1][0]
    agent["action"] = {"submission": agent["action"], "thoughts": "go north"}
    agent["info"] = {"tokens": 5}
    assert convert_file(write_sample(tmp_path, episode), *replay_formats) == episode


@pytest.mark.parametrize("status", ["TIMEOUT", "INVALID"])
def test_each_failure_status_survives_conversion(tmp_path, status):
    episode = json.loads(
        json.dumps(load_fixture_document("kaggle-crash")).replace('"ERROR"', f'"{status}"')
    )
    assert convert_file(write_sample(tmp_path, episode), "cli", "kaggle") == episode


@pytest.mark.parametrize("replay_formats", [["cli"], ["kaggle", "cli"]])
def test_a_cli_replay_survives_conversion_unchanged(tmp_path, replay_formats):
    document = load_fixture_document("cli") | {"unknown": 1}
    document["teamDetails"][1] |= {"tournamentID": "t1", "country": "NZ"}
    for commands in document["allCommands"]:
        commands.sort(key=lambda command: command["agentID"])
    assert convert_file(write_sample(tmp_path, document), *replay_formats) == document


def test_renamed_teams_take_precedence_over_the_metadata(tmp_path):
    episode = load_fixture_document("kaggle") | {
        "info": {"EpisodeId": 123, "TeamNames": ["a", "b"]}
    }
    path = write_sample(tmp_path, episode)
    write_replay(replace(read_replay(path), teams=("c", "d")), path, "kaggle")
    assert json.loads(path.read_text())["info"] == {"EpisodeId": 123, "TeamNames": ["c", "d"]}


@pytest.mark.parametrize("replay_formats", [["cli"], ["kaggle"], ["cli", "kaggle"]])
def test_a_short_episode_keeps_its_result(tmp_path, replay_formats):
    path = write_sample(tmp_path, create_short_episode())
    convert_file(path, *replay_formats)
    assert (
        build_view_model(read_replay(path))["resultText"]
        == "Team 0 (team 0) wins, 3–1 in city tiles."
    )


def test_a_prefix_of_an_episode_is_written_as_a_new_unfinished_episode(tmp_path):
    episode = create_short_episode() | {"info": {"EpisodeId": 123}}
    path = write_sample(tmp_path, episode)
    write_replay(read_replay(path).until(20), path, "kaggle")
    prefix = json.loads(path.read_text())
    assert prefix["id"] != episode["id"]
    assert "EpisodeId" not in prefix["info"]
    assert (prefix["configuration"]["episodeSteps"], prefix["statuses"]) == (361, ["ACTIVE"] * 2)


def test_the_official_engine_reproduces_a_written_replay(tmp_path):
    seed = next(seed for seed in range(99) if Game(seed).size == 12)  # it ignores a forced size
    replay = play("baseline", "planner", seed=seed, explain=True)
    write_replay(replay, tmp_path / "game.json")
    command = [OFFICIAL_COMMAND, "--convertToStateful", "game.json"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    official = read_replay(tmp_path / "game_stateful.json")
    assert list(official.observations.values()) == get_observations(replay)


def test_kaggle_loads_and_reproduces_a_written_episode(tmp_path):
    replay = read_replay(get_fixture_path("cli"))
    write_replay(replay, tmp_path / "episode.json", "kaggle")
    subprocess.run([sys.executable, "-c", KAGGLE_REPLAY_SCRIPT], cwd=tmp_path, check=True)
    actual = json.loads((tmp_path / "episode.json").read_text())["steps"]
    assert actual == json.loads((tmp_path / "replayed.json").read_text())
    assert read_replay(tmp_path / "page.html").commands == replay.commands


def test_a_replay_with_older_rules_cannot_be_written(tmp_path):
    replay = read_replay(
        write_sample(tmp_path, load_fixture_document("kaggle") | {"version": "2.1.0"})
    )
    with pytest.raises(InputError, match=r"rules '2\.1\.0'"):
        write_replay(replay, tmp_path / "out.json")
    assert not (tmp_path / "out.json").exists()
