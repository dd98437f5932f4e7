"""Replay fixtures. cli, cli-stateful and kaggle are one game, which team 0 wins 2–0 on turn 75."""

import json
import lzma
from pathlib import Path

FIXTURES = Path(__file__).parent / "fixtures"


def get_fixture_path(name):
    return FIXTURES / f"{name}.json.xz"


def read_fixture_text(name):
    return lzma.decompress(get_fixture_path(name).read_bytes()).decode()


def load_fixture_document(name):
    return json.loads(read_fixture_text(name))


def create_short_episode():
    """The fixture game as Kaggle records it with `episodeSteps` 21."""
    episode = load_fixture_document("kaggle")
    episode["configuration"]["episodeSteps"] = 21
    del episode["steps"][21:]
    for agent in episode["steps"][-1]:
        agent["status"] = "DONE"
    return episode | {"rewards": [agent["reward"] for agent in episode["steps"][-1]]}


def write_sample(directory, content, name="game.json"):
    """Writes bytes and text unchanged, and anything else as JSON."""
    if not isinstance(content, bytes | str):
        content = json.dumps(content)
    path = directory / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def load_recorded_observations():
    """The fixture game's observations, as Kaggle recorded them, without the initial header."""
    steps = load_fixture_document("kaggle")["steps"]
    first, *rest = (step[0]["observation"]["updates"] for step in steps)
    return [first[2:], *rest]


def get_observations(replay):
    return [game.observation() for game in replay.states()]
