import os
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from lamplighter import InputError, play, write_replay
from lamplighter.cli.app import app
from tests.arena.bots import write_bot
from tests.arena.players.test_submission import KIT_LOOP, write_submission

BOT_SOURCE = """\
global history
history = [*history, observation.step] if observation.step else [0]
print("seen", len(history), "in", os.getpid(), file=sys.stderr)
if observation.step in (2, 4): breakpoint()
if observation.step == 6: random.choice([])
return ["m u_2 n", "m u_9 n"]
"""
FORMS = pytest.mark.parametrize("bot", ["bot", "bot/agent.py"], ids=["kit", "kaggle"])


@pytest.fixture(autouse=True)
def _record_game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_replay(play("idle", write_bot(Path("bot"), BOT_SOURCE), seed=7, size=12), "game.json")


def run_debug(line, keys=""):
    return CliRunner().invoke(app, ["debug", *line.split()], input=keys, catch_exceptions=False)


@FORMS
def test_it_shows_only_the_turn_and_runs_in_this_process(bot):
    state = sys.path.copy(), sys.modules["__main__"], sys.breakpointhook, Path.cwd()
    result = run_debug(f"{bot} --from game.json --turn 3 --team 1")
    assert (result.exit_code, result.stdout.splitlines()) == (
        0,
        [
            f"turn 3, {bot} (1): seen 4 in {os.getpid()}",
            "Turn 3, commands: m u_2 n, m u_9 n",
            '  dropped "m u_2 n": leads onto an enemy city tile',
            '  dropped "m u_9 n": the team has no such unit',
        ],
    )
    assert (sys.path, sys.modules["__main__"], sys.breakpointhook, Path.cwd()) == state
    assert "agent" not in sys.modules


@FORMS
def test_a_breakpoint_gives_a_prompt_on_the_turn(bot):
    report = run_debug(f"{bot} --from game.json --turn 4", "p history\nwhere\ncontinue\n").stdout
    assert "(Pdb) [0, 1, 2, 3, 4]" in report
    assert "typer" not in report
    assert "Turn 4, commands" in report


@FORMS
def test_pdb_stops_in_the_agent_on_the_turn_of_its_fault_and_after_the_exception(bot):
    result = run_debug(f"{bot} --from game.json --pdb", "p len(history)\nc\np len(history)\nq\n")
    _, before, traceback, after, _ = result.stdout.split("(Pdb) ")
    assert (before, after, result.exit_code) == ("6\n", "7\n", 1)
    assert "IndexError" in traceback
    assert "lamplighter/" not in traceback
    assert result.stdout.endswith(f"{bot} (team 1) raised IndexError on turn 6.\n")


def test_pdb_stops_in_a_kit_bot_that_has_only_a_loop():
    write_submission("loop.zip", {"main.py": KIT_LOOP})
    report = run_debug("loop.zip --turn 2 --pdb", "next\np line\nquit\n").stdout
    assert r"(Pdb) 'D_DONE\n'" in report


def test_an_earlier_crash_is_shown_with_its_output():
    result = run_debug("bot --turn 9 --size 12")
    assert result.exit_code == 1
    assert result.stdout.startswith("turn 6, bot (0): seen 7")


def test_other_bots_are_compared_with_the_replay():
    write_submission("script", {"main.sh": "#!/bin/sh\necho hello >&2; echo D_FINISH; cat >input"})
    Path("script/main.sh").chmod(0o755)
    assert "turn 0, script (1): hello" in run_debug("script --from game.json --turn 0").stdout
    report = run_debug("idle --from game.json --turn 1 --team 1").stdout
    assert "in the replay: m u_2 n, m u_9 n" in report
    assert "first differ from the replay's on turn 0" in report


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("bot --from game.json --turn 7", "from turn 0 to 6"),
        ("bot --from game.json --seed 1", "cannot be given with --from"),
        ("idle --pdb", "requires a Python bot"),
        ("idle --turn 359 --size 12", "the game ended on turn"),
    ],
)
def test_bad_input_is_rejected(line, message):
    with pytest.raises(InputError, match=message):
        run_debug(line)
