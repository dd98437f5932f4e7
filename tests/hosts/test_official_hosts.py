import json
import subprocess
import sys
import tarfile
import time

import pytest

from lamplighter import Clock, Game, play
from lamplighter.arena.bot_spec import load_bot_spec
from lamplighter.arena.game_runner import GameRunner
from lamplighter.arena.replay_prefix import create_empty_replay
from lamplighter.hosts import kaggle
from lamplighter.hosts.bundle import build_submission, create_archive
from lamplighter.hosts.extensions import read_installed_extensions
from lamplighter.hosts.interpreter import probe_interpreter
from lamplighter.policy.baseline import Baseline
from lamplighter.policy.strategy import load_strategy
from lamplighter.replay.reader import read_replay
from tests.arena.bots import RANDOM_BOT_SOURCE, ROOT, run_official_cli, write_bot

KAGGLE_PYTHON = ROOT / ".venv/kaggle/bin/python"  # from `make kaggle`

# Runs in a subprocess, since agents leave their modules in sys.modules.
KAGGLE_SCRIPT = """
import json, sys
from kaggle_environments import make

episodes = []
for agents, seed, turns in json.loads(sys.argv[1]):
    options = {"seed": seed, "episodeSteps": turns + 1, "annotations": True, "actTimeout": 60}
    env = make("lux_ai_2021", options)
    steps = env.run(agents)
    episodes.append({
        "commands": [[state.action for state in step] for step in steps[1:]],
        "statuses": [state.status for state in steps[-1]],
        "rewards": [state.reward for state in steps[-1]],
        "errors": [log["stderr"] for step in env.logs for log in step if log.get("stderr")],
        "installed": [name for name in sys.modules if name.split(".")[0] == "lamplighter"],
    })
json.dump(episodes, open(sys.argv[2], "w"))
"""

# Returns its observation's fields as an annotation.
ECHO_BOT_SOURCE = """
names = "player step width height reward globalUnitIDCount globalCityIDCount".split()
shown = [observation[name] for name in names] + [observation.updates[0], configuration.seed]
return ["dst " + " ".join(map(str, shown))]
"""


def extract_submission(directory, bot):
    directory.mkdir()
    (directory / "s.tar.gz").write_bytes(
        create_archive(build_submission(load_strategy(bot), read_installed_extensions()))
    )
    with tarfile.open(directory / "s.tar.gz") as archive:
        archive.extractall(directory, filter="data")
    return directory / "main.py"


def to_lists(commands):
    return [list(turn) for turn in commands]


def run_episodes(python, plan, directory):
    output = directory / "episodes.json"
    command = [python, "-c", KAGGLE_SCRIPT, json.dumps(plan, default=str), output]
    subprocess.run(command, cwd=directory, check=True, capture_output=True)
    return json.loads(output.read_text())


@pytest.fixture(scope="module")
def kaggle_episodes(tmp_path_factory):
    directory = tmp_path_factory.mktemp("with spaces")
    bots = {name: extract_submission(directory / name, name) for name in ("baseline", "idle")}
    bots["random"] = write_bot(directory / "random", RANDOM_BOT_SOURCE) / "agent.py"
    bots["echo"] = write_bot(directory / "echo", ECHO_BOT_SOURCE) / "agent.py"
    bots["main"] = ROOT / "main.py"
    games = {
        "bundles": (["idle", "baseline"], 3, 45),
        "external": (["random", "echo"], 2, 360),
        "self-play": (["main", "main"], 3, 30),
    }
    plan = [([bots[name] for name in names], *rest) for names, *rest in games.values()]
    return bots, dict(zip(games, run_episodes(sys.executable, plan, directory), strict=True))


def check_active_and_legal(commands, seed):
    game = Game(seed, 12)
    for turn in commands:
        game.step(*turn)
        assert not game.dropped
    assert all(any(turn[team] for turn in commands) for team in (0, 1))


def test_kaggle_environments(kaggle_episodes):
    bots, episodes = kaggle_episodes
    assert [episode["errors"] for episode in episodes.values()] == [[], [], []]

    two_bundles = episodes["bundles"]
    assert two_bundles["commands"] == to_lists(
        play("idle", "baseline", seed=3, size=12).commands[:45]
    )
    assert two_bundles["installed"] == []

    local_replay = play(f"kaggle:{bots['random']}", f"kaggle:{bots['echo']}", seed=2, size=12)
    assert episodes["external"]["commands"] == to_lists(local_replay.commands)

    check_active_and_legal(episodes["self-play"]["commands"], seed=3)


def test_a_submission_wins_on_kaggles_python(tmp_path):
    assert probe_interpreter(str(KAGGLE_PYTHON)).matches_kaggle
    (tmp_path / "fast.toml").write_text("lookahead.think = 0.1")
    bots = [
        extract_submission(tmp_path / "submission", tmp_path / "fast.toml"),
        extract_submission(tmp_path / "opponent", "baseline"),
    ]
    (episode,) = run_episodes(KAGGLE_PYTHON, [(bots, 3, 360)], tmp_path)
    assert (episode["errors"], episode["statuses"]) == ([], ["DONE", "DONE"])
    assert episode["rewards"][0] > episode["rewards"][1]
    check_active_and_legal(episode["commands"], seed=3)


@pytest.mark.parametrize(
    ("pattern", "error"),
    [("core/routes.abi3.so", "ImportError"), ("weights-*.npz", "cannot use these weights")],
)
def test_a_submission_that_cannot_load_fails_on_turn_0(tmp_path, pattern, error):
    main = extract_submission(tmp_path / "submission", "lamplighter")
    next(main.parent.glob(f"*/{pattern}")).write_bytes(b"truncated")
    opponent = write_bot(tmp_path / "opponent") / "agent.py"
    (episode,) = run_episodes(KAGGLE_PYTHON, [([main, opponent], 3, 2)], tmp_path)
    assert episode["statuses"][0] == "ERROR"
    (log,) = episode["errors"]
    assert "Traceback" in log
    assert error in log


def test_main_plays_itself_on_the_official_cli(tmp_path):
    run_official_cli(ROOT / "main.py", ROOT / "main.py", 3, tmp_path / "game.json")
    replay = read_replay(tmp_path / "game.json")
    assert replay.last_state().over
    check_active_and_legal(replay.commands, seed=3)
    assert not any("Traceback" in log.read_text() for log in tmp_path.glob("errorlogs/*/*"))


def test_a_kit_bot_plays_here_the_game_it_plays_on_the_official_cli(tmp_path):
    bots = (
        write_bot(tmp_path / "bot", RANDOM_BOT_SOURCE) / "main.py",
        extract_submission(tmp_path / "b", "baseline"),
    )
    run_official_cli(*bots, 2, tmp_path / "game.json")
    official = read_replay(tmp_path / "game.json")
    assert len(official.commands) > 100
    assert official.commands == play(bots[0], "baseline", seed=2, size=12).commands


def create_observation(game, team):
    headers = ["0", f"{game.size} {game.size}"] if game.turn == 0 else []
    updates = headers + game.observation()
    return {"player": team, "step": game.turn, "width": game.size, "updates": updates}


@pytest.fixture
def make_agent(monkeypatch):
    monkeypatch.setattr(kaggle, "limit_thread_count", lambda: None)
    return kaggle.Agent


@pytest.mark.parametrize("text", ['extends = "planner"', "lookahead.think = 0.1"])
def test_a_strategy_plays_on_a_host_as_it_does_in_process(make_agent, tmp_path, text):
    bot = tmp_path / "bot.toml"
    bot.write_text(text)
    bots = load_bot_spec("baseline"), load_bot_spec(bot)
    with GameRunner(bots, create_empty_replay(5, 12), clock=Clock(600)) as runner:
        agent = make_agent(bot, seed=runner.replay.bot_seeds[1])
        while not runner.is_finished and runner.game.turn < 130:
            hosted = agent(create_observation(runner.game, 1), {"actTimeout": 600})
            runner.step()
            assert hosted == runner.replay.commands[-1][1], runner.game.turn


def test_on_a_host_an_error_costs_one_turn_and_is_logged(make_agent, monkeypatch, capsys):
    monkeypatch.setattr(Baseline, "act", lambda _, game, deadline: [f"dst {1 // (game.turn - 1)}"])
    agent, game, responses = make_agent("baseline"), Game(0, 12), []
    for _ in range(3):
        responses.append(agent(create_observation(game, 0)))
        game.step([], [])
    assert responses == [["dst -1"], [], ["dst 1"]]
    assert "ZeroDivisionError" in capsys.readouterr().err


@pytest.mark.parametrize(("first_failure", "raised_on"), [(0, 0), (1, 2), (5, 10)])
def test_an_agent_that_fails_on_most_turns_raises(
    make_agent, monkeypatch, first_failure, raised_on
):
    monkeypatch.setattr(Baseline, "act", lambda _, game, __: [][: 1 // (game.turn < first_failure)])
    agent, game = make_agent("baseline"), Game(0, 12)
    while game.turn < raised_on:
        assert agent(create_observation(game, 0)) == []
        game.step([], [])
    with pytest.raises(ZeroDivisionError):
        agent(create_observation(game, 0))


@pytest.mark.parametrize(
    ("opponent_seconds", "min_search_seconds"), [(0.01, 700), (2.5, 100), (2.9, 0), (3, 0)]
)
def test_an_episode_ends_within_run_timeout(
    make_agent, monkeypatch, opponent_seconds, min_search_seconds
):
    """On a simulated clock, with a bot that always searches until its deadline."""
    now = search_seconds = 0.0

    def search_until(_, game, deadline):
        nonlocal now, search_seconds
        now += 0.1  # a turn without search, on a slow host
        search_seconds += max(deadline - now, 0)
        now = max(now, deadline)
        return []

    monkeypatch.setattr(kaggle, "monotonic", lambda: now)
    monkeypatch.setattr(Baseline, "act", search_until)
    agent, lines = make_agent("baseline"), Game(0, 12).observation()
    now += 55  # most of the opponent's overage, spent before the agent's first call
    for turn in range(360):
        updates = lines if turn else ["0", "12 12", *lines]
        agent(
            {"player": 1, "step": turn, "width": 12, "updates": updates},
            {"actTimeout": 3, "runTimeout": 1200, "episodeSteps": 361},
        )
        now += opponent_seconds + 0.05  # and the engine's step
    assert now < 1200
    assert search_seconds >= min_search_seconds


def test_the_search_deadline_is_within_the_hosts_time_limit(make_agent, monkeypatch):
    monkeypatch.setattr(Baseline, "act", lambda _, game, deadline: deadline - time.monotonic())
    agent, game = make_agent("baseline"), Game(0, 12)
    assert agent(create_observation(game, 0)) < 1
    game.step([], [])
    observation = create_observation(game, 0)
    assert agent(observation) < 3
    assert agent(observation, {"actTimeout": 1}) < 1
    assert 3 < agent(observation, {"actTimeout": 600}) < 600


def test_an_agent_limits_numpy_to_one_thread_even_if_it_is_already_loaded():
    script = (
        "import numpy, main, threadpoolctl;"
        "print({pool['num_threads'] for pool in threadpoolctl.threadpool_info()} - {1})"
    )
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True) == "set()\n"
