"""play, match and tournament."""

import json
import os
import signal
from pathlib import Path

import pytest
from typer.testing import CliRunner

from lamplighter import InputError
from lamplighter.arena.bot_spec import apply_search_budget, load_bot_spec
from lamplighter.cli.app import app
from lamplighter.cli.options import format_file_stem
from lamplighter.cli.tables import create_console, create_table
from lamplighter.policy.idle import Idle
from lamplighter.replay.reader import read_replay
from tests.arena.bots import write_bot


def run_command(line, *extra_arguments):
    result = CliRunner().invoke(app, [*line.split(), *extra_arguments], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.fixture(autouse=True)
def _change_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_play_reports_and_never_overwrites_a_default_path():
    text = run_command("play baseline idle --seed 3 --size 12")
    result = json.loads(run_command("play baseline idle --seed 3 --size 12 --json"))
    assert "Replay: replays/baseline-vs-idle-3.json" in text
    assert result["replay"] == "replays/baseline-vs-idle-3-2.json"
    game = read_replay(result["replay"]).last_state()
    assert [result[name] for name in ("seed", "size", "turns", "winner", "tiles", "units")] == [
        *(3, 12, game.turn, game.winner, list(game.tile_counts), list(game.unit_counts))
    ]


def test_an_interrupted_game_is_saved_but_not_over_a_named_file(monkeypatch):
    def interrupt(_, game, deadline):
        if game.turn == 7:
            raise KeyboardInterrupt
        return []

    monkeypatch.setattr(Idle, "act", interrupt)
    Path("kept.json").write_text("a whole game")
    for options, expected in (
        ([], "replays/idle-vs-idle-1.json"),
        (["--out=kept.json"], "kept-2.json"),
        (["--out=new.json"], "new.json"),
    ):
        result = CliRunner().invoke(app, ["play", "idle", "idle", "--seed=1", *options])
        assert (result.exit_code, result.stderr.split()[-1]) == (130, expected)
        assert len(read_replay(expected).commands) == 7
    assert Path("kept.json").read_text() == "a whole game"


def test_a_second_interrupt_does_not_stop_the_save(monkeypatch):
    def send_interrupt(*_):
        signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(Idle, "act", lambda _, game, __: send_interrupt() if game.turn == 7 else [])
    monkeypatch.setattr(os, "fsync", send_interrupt)
    result = CliRunner().invoke(app, ["play", "idle", "idle", "--seed=1"])
    assert len(read_replay(result.stderr.split()[-1]).commands) == 7


def test_play_and_match_from_a_replay_prefix():
    run_command("play baseline baseline --seed 3 --size 12 --out first.json")
    run_command("play idle baseline --from first.json --turn 50 --out second.json")
    run_command("verify second.json")
    first, second = read_replay("first.json"), read_replay("second.json")
    assert second.commands[:50] == first.commands[:50]
    assert not any(turn[0] for turn in second.commands[50:])
    assert (second.branch.turn, second.teams) == (50, ("idle", "baseline"))

    write_bot(Path("coin"), "if observation.step == 55 and hash('toss') % 2: sys.exit(1)")
    line = "match coin idle --from first.json --turn 50 --games 7"
    results = json.loads(run_command(line, "--json"))["results"]
    assert [(game["seed"], game["seat"]) for game in results] == [(seed, 0) for seed in range(7)]
    assert {bool(game["faults"]) for game in results} == {False, True}
    assert "From turn 50 of first.json, coin (team 0) wins" in run_command(line)


def test_a_gauntlet_prints_one_line_of_json_for_each_opponent():
    lines = run_command("match baseline idle baseline --games 4 --seed 7 --json").splitlines()
    versus_idle, mirror = map(json.loads, lines)
    assert (versus_idle["rival"], mirror["score"]) == ("idle", 0.5)
    assert [game["seed"] for game in versus_idle["results"]] == [7, 7, 8, 8]
    won = [game["winner"] == game["seat"] for game in versus_idle["results"]]
    assert (versus_idle["games"], versus_idle["wins"]) == (4, sum(won))


@pytest.mark.parametrize(
    ("bots", "budgets"),
    [
        ("lamplighter lamplighter", [7, 1]),
        ("planner lamplighter idle lamplighter", [1, 7, 1, 7]),
    ],
)
def test_think_is_for_the_first_bot_or_else_for_its_opponents(bots, budgets):
    specs = apply_search_budget([load_bot_spec(bot) for bot in bots.split()], 7)
    assert [bot.settings.lookahead.think for bot in specs] == budgets


def test_a_copy_with_another_search_budget_gets_a_distinct_name():
    copies = [load_bot_spec("lamplighter")] * 2
    assert [bot.name for bot in apply_search_budget(copies, 10)] == [
        "lamplighter --think 10",
        "lamplighter",
    ]
    assert [bot.name for bot in apply_search_budget(copies, None)] == ["lamplighter"] * 2


def test_a_match_counts_illegal_commands():
    write_bot(Path("illegal"), "return ['dst fine', 'm u_9 n'] if observation.step < 3 else []")
    report = run_command("match illegal idle --games 2 --size 12")
    assert report.count("Illegal commands") == 1
    assert "Illegal commands: 6." in report


def test_bot_names_are_escaped():
    name = "[bold]:smile:\x1b[2J"
    write_bot(Path(name), "if observation.step: sys.exit(3)")
    match = run_command("match --games 2 --size 12", name, "idle")
    tournament = run_command("tournament --games 2 --size 12 --knockout idle baseline", name)
    for text in match, tournament:
        assert r"[bold]:smile:\x1b[2J" in text
        assert "\x1b" not in text
    assert "seed 0, seat 1, exited with status 3 on turn 1  matches/" in match
    assert "Final" in tournament


def test_a_wide_table_is_not_truncated(capsys):
    table = create_table("bot", *["points"] * 30)
    table.add_row("champion", *["123.5"] * 30)
    create_console().print(table, soft_wrap=False)
    assert capsys.readouterr().out.split()[-31:] == ["champion", *["123.5"] * 30]


def test_a_tournament_as_json():
    result = json.loads(
        run_command("tournament idle baseline --games 4 --size 12 --knockout --json")
    )
    assert sum(standing["points"] for standing in result["standings"]) == 4
    assert result["winner"] == result["knockout"][0][0]["winner"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("play --size 13", "not 13"),
        ("play --turn 3", "must be given together"),
        ("play --from a.json --turn 3 --seed 1", "--bot-seed"),
        ("play idle idle --turn-time 0", "more than 0 seconds"),
        ("match idle idle --games 3", "both teams"),
        ("match idle idle --games 0", "at least one game"),
        ("match idle idle --size 13", "not 13"),
        ("match idle idle --jobs 0", "at least one job"),
        ("play --think -1", "from 0 to 1000"),
        ("match planner idle --think 2", "requires a bot with a network"),
        ("bundle planner --think 2", "requires a bot with a network"),
        ("tune planner --openings --only cargo", "does not run"),
        ("tournament idle", "at least two"),
        ("tournament idle idle", "listed twice"),
    ],
)
def test_bad_input_is_rejected_and_writes_nothing(line, message):
    with pytest.raises(InputError, match=message):
        run_command(line)
    assert list(Path().iterdir()) == []


def test_default_names():
    assert format_file_stem("../my.bot/v2/main.py", "kaggle:old.tar.gz", "rush.toml", ".") == (
        "v2-vs-old-vs-rush-vs-bot"
    )


def test_the_bot_help_mentions_the_built_in_prefix():
    assert "builtin:NAME" in run_command("play --help")
