"""Which games a run reuses, and which it counts."""

import json
import os
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from lamplighter import Arena, InputError, read_replay
from lamplighter.arena.bot_spec import compute_bot_hash, load_bot_spec
from lamplighter.cli.app import app
from tests.arena.bots import count_lines, write_bot

TUNE = "tune planner --only cargo --generations 1 --population 4 --check-games 2 --against"


@pytest.fixture(autouse=True)
def _change_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run_command(line):
    result = CliRunner().invoke(app, shlex.split(line), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def run_json(line):
    return json.loads(run_command(f"{line} --size 12 --jobs 1 --json"))


@pytest.fixture
def dependency(tmp_path):
    """A file outside `bot/`, without which that bot crashes on turn 1."""
    path = tmp_path / "dependency"
    write_bot(Path("bot"), f"if observation.step: open({str(path)!r}).close()")
    return path


def test_a_new_run_of_an_external_bot_uses_a_new_directory(dependency):
    line = "match bot idle --games 2"
    assert run_json(line)["losses"] == 2
    dependency.touch()
    fixed = run_json(line)
    assert (fixed["draws"], fixed["reused"]) == (2, 0)
    resumed = run_json("match bot idle --games 4 --resume")
    assert (resumed["draws"], resumed["reused"]) == (4, 2)
    assert count_lines(Path("matches/bot-vs-idle/games.jsonl")) == 2
    assert count_lines(Path("matches/bot-vs-idle.2/games.jsonl")) == 4


@pytest.mark.parametrize(
    "line",
    [
        "match idle baseline bot --games 2 --out results",
        "tournament bot idle --games 2 --out results",
        f"{TUNE} bot --games 2 --results results",
    ],
)
def test_a_named_directory_with_an_external_bots_games_needs_the_flag(line):
    write_bot(Path("bot"))
    line += " --size 12"
    assert "Reused 0 of" in run_command(line)
    stored = Path("results/games.jsonl").read_bytes()
    with pytest.raises(InputError, match=r"results contains games of an external bot.*--resume"):
        run_command(line)
    assert "Reused 0 of" not in run_command(f"{line} --resume")
    assert Path("results/games.jsonl").read_bytes() == stored


def test_games_between_built_ins_are_reused_without_the_flag():
    assert [run_json("match baseline idle --games 2")["reused"] for _ in range(2)] == [0, 2]


def test_the_api_reuses_an_external_bots_games_only_on_request(dependency):
    with Arena(1, out="results") as arena:
        assert arena.match("bot", "idle", 2, size=12).losses == 2
        dependency.touch()
        assert arena.match("bot", "idle", 2, size=12).losses == 0
    with Arena(1, out="results") as arena, pytest.raises(InputError, match="resume=True"):
        arena.match("bot", "idle", 2, size=12)
    with Arena(1, out="results", resume=True) as arena:
        match = arena.match("bot", "idle", 2, size=12)
    assert (match.reused, match.losses) == (2, 0)


def test_copies_of_a_bot_play_their_own_games():
    for name in "abc":
        write_bot(Path(name), "return [f'm u_{observation.player + 1} ' + random.choice('nsew')]")
    line = "tournament a b c idle --games 2 --replays all --out results"
    first, second = run_json(line), run_json(f"{line} --resume")
    assert (first["standings"], second["reused"]) == (second["standings"], 12)
    results = list(map(json.loads, Path("results/games.jsonl").read_text().splitlines()))
    assert len({tuple(record["bots"]) for record in results}) == len(results) == 12
    for record in results:
        assert list(read_replay(Path("results", record["replay"])).teams) == record["bots"]


def test_a_pairing_that_is_listed_twice_has_games_of_its_own():
    for expected_reused in 0, 2:
        with Arena(1, out="results") as arena:
            matches = arena.matches([("idle", "idle")] * 2, 2, size=12)
        assert [match.reused for match in matches] == [expected_reused] * 2
        assert count_lines(Path("results/games.jsonl")) == 4


def test_identical_games_count_once():
    run_command("play baseline idle --seed 3 --size 12 --out game.json")
    line = "match baseline idle --from game.json --turn 10 --sprt --json"
    repeated, single = (json.loads(run_command(f"{line} --games {n}")) for n in (2000, 1))
    assert (repeated["distinct_games"], repeated["sprt"]) == (1, single["sprt"])
    assert repeated["sprt"]["verdict"] is None
    assert repeated["interval"] == repeated["by_size"]["12"]["interval"] == single["interval"]
    assert 1 < repeated["games"] < 100


def test_results_inside_a_bots_directory_exclude_none_of_its_sources():
    write_bot(Path("bot"), "import lib.helper, replays.helper")
    for package in "lib", "replays":
        Path("bot", package).mkdir()
        Path("bot", package, "helper.py").touch()
    line = "match bot idle --out bot/lib --replays all --resume"
    run_json(f"{line} --games 2")
    result = run_json(f"{line} --games 4")
    assert (result["draws"], result["reused"]) == (4, 2)


def test_our_own_output_does_not_change_a_bots_hash():
    write_bot(Path())
    expected = compute_bot_hash(load_bot_spec("main.py"))
    for line in (
        "play main.py idle --size 12 --out game.json",
        "convert game.json --to kaggle --out episode.json.gz",
        "view game.json --out page.html",
        "bundle idle",
        f"{TUNE} idle --games 2 --size 12",
    ):
        run_command(line)
        assert compute_bot_hash(load_bot_spec("main.py")) == expected, line

    # Once the bot names a tuned strategy, that and the weights which it names are the bot's.
    with Path("planner-tuned.toml").open("a") as file:
        file.write("# weights.npz")
    Path("config.py").write_text("STRATEGY = 'planner-tuned.toml'")
    expected = compute_bot_hash(load_bot_spec("main.py"))
    shutil.copy(load_bot_spec("lamplighter").input_files[-1], "weights.npz")
    assert compute_bot_hash(load_bot_spec("main.py")) != expected


def test_command_arguments_are_not_stored():
    write_bot(Path("bot"), "if observation.step == 2: sys.exit(1)")
    bot = shlex.quote(
        f"cmd:env TOKEN=SECRET {shlex.quote(sys.executable)} bot/main.py --key=SECRET"
    )
    path = json.loads(run_command(f"play {bot} idle --size 12 --json"))["replay"]
    assert read_replay(path).teams[0] == f"cmd:env {Path(sys.executable).name} main.py"
    run_json(f"match {bot} idle --games 2")
    outputs = [path for path in Path().rglob("*") if path.is_file() and path.parts[0] != "bot"]
    assert len(outputs) == 4
    assert not any(b"SECRET" in bytes(path) + path.read_bytes() for path in outputs)


def test_paths_need_not_be_utf_8():
    name = os.fsdecode(b"caf\xe9")
    write_bot(Path(name), "if observation.step == 20: 1 / 0")
    Path(f"{name}.toml").write_text('extends = "idle"')
    run_command(f"play {name} {name}.toml --size 12 --out {name}.json")
    assert read_replay(f"{name}.json").teams == (r"caf\xe9", r"caf\xe9.toml")
    run_command(f"view {name}.json --out {name}.html")
    report = run_command(
        f"match {name} idle --from {name}.json --turn 5 --games 1 --out {name}-out"
    )
    assert "ZeroDivisionError" in report
