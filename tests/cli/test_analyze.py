import json
from dataclasses import replace
from pathlib import Path

import pytest
from typer.testing import CliRunner

from lamplighter import write_replay
from lamplighter.cli.app import app
from tests.analysis.samples import BLUNDER, BLUNDER_TURN, create_blunder_replay


def run_analyze(*arguments):
    return CliRunner().invoke(app, ["analyze", "--jobs=1", *arguments], catch_exceptions=False)


@pytest.fixture(autouse=True)
def _write_replay(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_replay(replace(create_blunder_replay().until(4), teams=("ada", "b\x1bb")), "a.json")


def test_json_is_one_line_with_the_worst_mistake_first():
    [line] = run_analyze("a.json", "--team=1", "--json").stdout.splitlines()
    worst = json.loads(line)["mistakes"][0]
    assert (worst["turn"], worst["team"], worst["played"]) == (BLUNDER_TURN, 1, BLUNDER)
    assert worst["better"] != worst["played"]
    assert worst["win_probability_loss"] > 0.1


def test_the_report_shows_the_commands_and_escapes_names():
    output = run_analyze("a.json").stdout
    assert "1. turn 2, b\\x1bb loses" in output
    assert "played: m u_2 n" in output


def test_many_games_are_totalled_without_the_invalid_ones():
    Path("b.json").touch()
    result = run_analyze(".", "--team=1")
    assert (result.exit_code, result.stderr) == (2, "lamplighter: b.json: the file is empty\n")
    assert result.stdout.startswith("1 game.")
    totals = json.loads(run_analyze("a.json", "a.json", "--team=1", "--totals", "--json").stdout)
    assert totals["game_counts_by_size"] == {"12": 2}
    assert totals["by_phase"]["day"]["mistake_count"] >= 2
