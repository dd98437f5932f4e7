"""Failures that must not count as a bot's loss: suspensions, a full disk, startup errors."""

import itertools
import json
import os
import signal
import subprocess
import time
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from lamplighter import Arena, InputError, play
from lamplighter.arena.bot_spec import load_bot_spec
from lamplighter.arena.fault_filter import FaultFilter
from lamplighter.arena.game_runner import MAX_RESTARTS, GameRunner
from lamplighter.arena.replay_prefix import create_empty_replay
from lamplighter.arena.suspension import MAX_GAP_SECONDS, SuspensionMonitor
from lamplighter.cli.app import app
from tests.arena.bots import LAMPLIGHTER, count_lines, wait_until, write_bot


@pytest.mark.parametrize("arguments", ["match --games=2 --jobs=1", "play"])
def test_a_game_that_spans_a_suspension_is_played_again(tmp_path, arguments):
    started, stopped = tmp_path / "started", tmp_path / "stopped"
    write_bot(
        tmp_path / "bot",
        f"""
        if observation.step == 5 and not os.path.exists({str(stopped)!r}):
            open({str(started)!r}, "w").close()
            time.sleep(99)
        """,
    )
    options = ["bot", "idle", "--size=12", "--json", "--turn-time=2", "--overage=0"]
    command = [*LAMPLIGHTER, *arguments.split(), *options]
    with subprocess.Popen(
        command, cwd=tmp_path, stdout=subprocess.PIPE, process_group=0
    ) as process:
        wait_until(started.exists)
        os.killpg(process.pid, signal.SIGSTOP)
        stopped.touch()
        time.sleep(MAX_GAP_SECONDS + 1.5)
        os.killpg(process.pid, signal.SIGCONT)
        report = json.loads(process.communicate(timeout=60)[0])
    assert {len(game["faults"]) for game in report.get("results", [report])} == {0}


def test_a_suspension_keeps_overridden_turns(monkeypatch):
    with GameRunner(
        (load_bot_spec("idle"), load_bot_spec("idle")), create_empty_replay(7, 12)
    ) as runner:
        runner.step({0: ["m u_1 n"]})
        counts = iter([1, 2, 2, 2])  # one before the turn, and one during it
        monkeypatch.setattr(SuspensionMonitor, "count_suspensions", lambda _: next(counts))
        runner.step({0: ["dst second"]})
    assert [commands for commands, _ in runner.replay.commands] == [["m u_1 n"], ["dst second"]]


def test_repeated_suspensions_stop_the_run(monkeypatch):
    counts = itertools.count()
    monkeypatch.setattr(SuspensionMonitor, "count_suspensions", lambda _: next(counts))
    with pytest.raises(OSError, match=f"stalled {MAX_RESTARTS} times"):
        play("idle", "idle")


def test_a_crash_on_a_full_disk_is_not_stored(tmp_path):
    bot = write_bot(
        tmp_path / "bot", "if observation.step == 3: raise OSError(28, os.strerror(28))"
    )
    with Arena(1, out=tmp_path) as arena, pytest.raises(OSError, match="failed on a full disk"):
        arena.match(bot, "idle", 2, size=12)
    assert count_lines(tmp_path / "games.jsonl") == 0


@pytest.mark.parametrize("exhausted", ["f_bavail", "f_favail"])
def test_a_silent_crash_counts_only_with_free_disk_space(tmp_path, monkeypatch, exhausted):
    write_bot(tmp_path, "if observation.step == 3: sys.exit(1)")
    usage = dict.fromkeys(["f_blocks", "f_bavail", "f_frsize", "f_files", "f_favail"], 4096)
    monkeypatch.setattr(os, "statvfs", lambda _: SimpleNamespace(**usage))
    assert play(tmp_path, "idle", size=12).result().winner == 1
    usage[exhausted] = 0
    with pytest.raises(OSError, match="failed on a full disk"):
        play(tmp_path, "idle", size=12)


def test_a_bot_that_cannot_start_stops_a_resumed_run(tmp_path):
    dependency = tmp_path / "dependency"
    bot = write_bot(tmp_path / "bot", f"open({str(dependency)!r}).close()")
    dependency.touch()
    with Arena(1, out=tmp_path / "results", resume=True) as arena:
        arena.match("idle", bot, 2, size=12)
        dependency.unlink()
        with pytest.raises(InputError, match=r"failed on its first turn.*FileNotFoundError"):
            arena.match("idle", bot, 100, size=12)
    assert count_lines(tmp_path / "results/games.jsonl") == 2


@pytest.mark.parametrize("options", [["--generations=1", "--population=4"], ["--openings"]])
def test_nothing_is_tuned_against_an_opponent_that_crashes(tmp_path, monkeypatch, options):
    monkeypatch.chdir(tmp_path)
    write_bot(tmp_path / "bot", "if observation.step == 5: raise KeyError('u_9')")
    arguments = ["tune", "planner", "--against=bot", "--size=12", "--games=2", *options]
    with pytest.raises(InputError, match=r"nothing was tuned.*KeyError: 'u_9'"):
        CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert not list(tmp_path.glob("*.toml"))


def test_tuning_excludes_the_seed_of_an_occasional_crash(tmp_path):
    write_bot(tmp_path, "assert (configuration.seed, observation.step) != (1, 5)")
    pairing = load_bot_spec("idle"), load_bot_spec(f"kaggle:{tmp_path}/agent.py")
    with Arena(1) as arena:
        fault_filter = FaultFilter(arena)
        (match,) = fault_filter.run_matches([pairing], 6, seed=0, size=12)
    assert ([result.seed for result in match.results], match.score) == ([0, 0, 2, 2], 0.5)
    assert len(fault_filter.fault_descriptions) == 2
