"""What the commands show of a bot's prints, crashes and illegal commands."""

import json
import subprocess
from pathlib import Path

import pytest
from typer.testing import CliRunner

from lamplighter import InputError, play
from lamplighter.cli.app import app
from tests.arena.bots import LAMPLIGHTER, write_bot
from tests.cli.test_game_commands import run_command


@pytest.fixture(autouse=True)
def _change_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("bot", ["bot", "bot/agent.py"])
def test_show_logs_prints_both_streams_by_turn(bot):
    body = """
        if observation.step == 1: print("a, b\\x1b")
        if observation.step == 2: print("unterminated", end="", file=sys.stderr, flush=True)
        if observation.step == 3: breakpoint(); print("last words"); 1 / 0
        return ["m u_2 n"]
    """
    write_bot(Path("bot"), body)
    result = CliRunner().invoke(app, ["play", "idle", bot, "--show-logs", "--json"])
    lines = result.stderr.splitlines()
    assert lines[:2] == [rf"turn 1, {bot} (1): a, b\x1b", f"turn 2, {bot} (1): unterminated"]
    assert f"turn 3, {bot} (1): last words" in lines
    assert f"turn 3, {bot} (1): ZeroDivisionError: division by zero" in lines
    assert json.loads(result.stdout)["turns"] == 3


def test_show_logs_prints_before_the_turn_ends():
    write_bot(Path("bot"), "print('stuck', file=sys.stderr); time.sleep(99)")
    command = [*LAMPLIGHTER, "play", "bot", "idle", "--show-logs"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr.readline() == "turn 0, bot (0): stuck\n"
        assert process.poll() is None
        process.terminate()


def test_a_traceback_begins_in_the_bots_own_file():
    write_bot(Path("bot"), "if observation.step == 5: {}['u_9']")
    for line in "play bot/agent.py idle --out game.json", "inspect game.json":
        report = run_command(line)
        assert "KeyError: 'u_9' (bot/agent.py, line 2)" in report
        assert 'last):\n    File "bot/agent.py", line 2, in agent\n      if observation' in report


@pytest.mark.parametrize(
    ("name", "source", "expected"),
    [
        ("main.py", "\ndef agent(:", r"SyntaxError: .* \(bot/main.py, line 2\)"),
        ("main.js", "\n\nlet = = 1", r"SyntaxError: .* \(bot/main.js, line 3\)"),
        ("main.js", "const f = () => null.x;\nf()", r"TypeError: .* \(bot/main.js, line 1\)"),
    ],
)
def test_a_startup_error_names_the_file_and_the_line(name, source, expected):
    Path("bot").mkdir()
    Path("bot", name).write_text(source)
    with pytest.raises(InputError, match=expected):
        play("bot", "idle")


def test_inspect_gives_the_first_dropped_command_of_each_kind():
    write_bot(Path("bot"), "return [f'm u_9{observation.step} n', 'x'][: observation.step // 2]")
    run_command("play idle bot --out game.json")
    assert json.loads(run_command("inspect game.json --json"))["first_dropped"] == [
        {},
        {
            "the team has no such unit": {"turn": 2, "command": "m u_92 n"},
            "not a valid command": {"turn": 4, "command": "x"},
        },
    ]
    assert 'turn 2: "m u_92 n": the team has no such unit' in run_command("inspect game.json")


def test_refused_weights_are_named():
    Path("broken.npz").write_text("no")
    Path("mine.toml").write_text('weights = "broken.npz"')
    with pytest.raises(InputError, match=r"^broken\.npz: cannot use these weights"):
        run_command("play mine.toml idle")


def test_a_match_lists_every_problem_before_its_first_game():
    write_bot(Path("late"), "import no_such_module")
    result = CliRunner().invoke(app, ["match", "idle", "baseline", "absent", "late", "--jobs=1"])
    assert str(result.exception) == "no game was played"
    assert "'absent'" in result.stderr
    assert "No module named 'no_such_module' (late/agent.py, line 2)" in result.stderr
    assert not Path("matches").exists()
