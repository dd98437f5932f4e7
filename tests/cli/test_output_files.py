"""The output files of every command: a full disk, an interrupt, and existing paths."""

import os
import re
import stat
import subprocess
from pathlib import Path

import pytest
from typer.testing import CliRunner

from lamplighter import InputError, play, read_replay, write_replay
from lamplighter.cli.app import app
from lamplighter.policy.strategy import load_strategy
from tests.arena.bots import LAMPLIGHTER, write_bot

WRITING_COMMANDS = [
    "play baseline idle --size 12 --seed 1 --out kept",
    "play baseline idle --size 12 --seed 1",
    "view game.json --out kept",
    "convert game.json --to kaggle --out kept",
    "bundle idle --out kept",
    "bundle idle",
]


@pytest.fixture(autouse=True)
def _create_existing_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_replay(play("baseline", "idle", seed=1, size=12), "game.json")
    Path("kept").write_text("as it was")


def read_all_files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def run_with_file_size_limit(size, line):
    limit = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({size}, {size}));"
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    command = [*LAMPLIGHTER[:-1], limit + LAMPLIGHTER[-1], *line.split()]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


@pytest.mark.parametrize("line", WRITING_COMMANDS)
def test_a_full_disk_gives_one_line_and_changes_nothing(line):
    before, completed = read_all_files(), run_with_file_size_limit(500, line)
    assert (completed.returncode, read_all_files()) == (2, before)
    assert completed.stderr.count("\n") == 1
    assert "File too large" in completed.stderr


@pytest.mark.parametrize("line", WRITING_COMMANDS)
def test_an_interrupt_in_mid_write_changes_nothing(line, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "fsync", interrupt)
    before = read_all_files()
    assert CliRunner().invoke(app, line.split()).exit_code == 130
    assert read_all_files() == before


@pytest.mark.parametrize("command", ["match", "tournament"])
def test_results_truncated_by_a_full_disk_resume_to_the_same_score(command):
    line = f"{command} baseline idle --games 8 --size 12 --replays faults --out results"
    truncated_run = run_with_file_size_limit(1000, line)
    assert truncated_run.returncode == 2
    assert "File too large" in truncated_run.stderr
    assert "games.jsonl" in truncated_run.stderr

    def get_report_lines(line):
        lines = CliRunner().invoke(app, line.split()).stdout.splitlines()
        return [line for line in lines if not re.search("ms a turn|Results|Reused", line)]

    assert get_report_lines(line) == get_report_lines(f"{line}-whole") != []


def run_command(line):
    result = CliRunner().invoke(app, line.split(), catch_exceptions=False)
    assert result.exit_code == 0, result.output


@pytest.mark.parametrize(
    "line",
    [
        "play bot idle --out bot/main.py",
        "play idle kaggle:bot/main.py --out bot/agent.py",
        "play cmd:bot/main.py idle --out bot/main.py",
        "play rush.toml idle --out rush.toml",
        "play rush.toml idle --out rush.npz",
        "play idle idle --from game.json --turn 10 --out link.json",
        "play human --from game.json --turn 10 --out game.json",
        "tune rush.toml --out rush.toml",
        "tune planner --against rush.toml --openings --out rush.toml",
        "bundle rush.toml --out rush.npz",
        "bundle idle --wheel kept --out kept",
        "convert game.json --to kaggle --out link.json",
        "view link.json --out link.html",
    ],
)
def test_no_output_replaces_an_input(line):
    write_bot(Path("bot"))
    for link in "link.json", "link.html":
        Path(link).symlink_to("game.json")
    Path("rush.toml").write_text('weights = "rush.npz"')
    Path("rush.npz").write_bytes(load_strategy("lamplighter").weights)
    before = read_all_files()
    with pytest.raises(InputError, match="is an input of this command"):
        run_command(line)
    assert read_all_files() == before


def test_an_earlier_output_beside_a_bot_is_replaced():
    write_bot(Path())
    run_command("play main.py idle --size 12 --seed 2 --out game.json")
    assert read_replay("game.json").seed == 2


@pytest.mark.parametrize("out", [".", "kept/game.json"])
def test_an_unwritable_output_is_rejected_before_the_game(out, monkeypatch):
    monkeypatch.delattr("lamplighter.arena.game_runner.GameRunner.step")
    with pytest.raises(OSError, match="a directory"):
        run_command(f"play idle idle --out {out}")


def test_a_link_is_written_through_and_the_mode_is_kept():
    Path("kept").chmod(0o600)
    Path("link").symlink_to("kept")
    Path("dangling").symlink_to("new")
    for out, target in ("link", "kept"), ("dangling", "new"):
        run_command(f"convert game.json --to cli --out {out}")
        assert Path(out).is_symlink()
        assert Path(target).read_bytes() == Path("game.json").read_bytes()
    assert stat.S_IMODE(Path("kept").stat().st_mode) == 0o600


def test_a_fifo_is_written_to():
    os.mkfifo("fifo")
    with subprocess.Popen(["cat", "fifo"], stdout=subprocess.PIPE) as reader:
        run_command("convert game.json --to cli --out fifo")
        assert reader.communicate(timeout=60)[0] == Path("game.json").read_bytes()
    assert Path("fifo").is_fifo()
