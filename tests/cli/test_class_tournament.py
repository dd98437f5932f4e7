"""A tournament of entries as a class hands them in."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from lamplighter.cli.app import app
from tests.arena.bots import KIT_MAIN
from tests.arena.players.test_submission import AGENT, write_submission

QUICK_AGENT = "def agent(observation):\n    assert observation.step < 2  # {}\n"


@pytest.fixture(autouse=True)
def _change_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def invoke_tournament(*arguments):
    entries = sorted(map(str, Path("class").iterdir()))
    options = "--games=2", "--size=12", "--jobs=1", "--json"
    return CliRunner().invoke(app, ["tournament", *entries, *options, *arguments])


def run_tournament(*arguments):
    result = invoke_tournament(*arguments)
    assert result.exit_code == 0, result.exception
    return json.loads(result.stdout)


def test_broken_entries_are_listed_first_and_the_others_play():
    write_submission("class/ada", {"main.py": QUICK_AGENT})
    write_submission("class/bob.zip", {"bot/main.py": QUICK_AGENT, "bot/.gitignore": ""})
    write_submission("class/cy.tar.gz", {"main.py": "def agent(:"})
    write_submission("class/dee", {"v1/main.py": "", "v2/main.py": ""})
    write_submission("class", {"eve.rar": "Rar!"})
    result = invoke_tournament("Staff=idle", "Late=absent", "--top=4")
    report = json.loads(result.stdout)
    assert [standing["bot"] for standing in report["standings"]] == [
        "Staff",
        "class/ada",
        "class/bob.zip",
    ]
    errors = {entry["bot"]: entry["error"] for entry in report["not_started"]}
    assert list(errors) == ["class/cy.tar.gz", "class/dee", "class/eve.rar", "Late"]
    assert errors["class/cy.tar.gz"].endswith("(class/cy.tar.gz/main.py, line 1)")
    assert all(error in result.stderr for error in errors.values())
    assert report["identical"] == [["class/ada", "class/bob.zip"]]
    assert (len(report["knockout"]), report["winner"]) == (1, "Staff")


def test_with_fewer_than_two_working_entries_every_problem_is_listed():
    write_submission("class", {"ada.zip": "", "bob.rar": ""})
    result = invoke_tournament("idle")
    assert "at least two bots that start" in str(result.exception)
    assert len(result.stderr.splitlines()) == 2


def test_an_entry_with_the_kits_loop_that_runs_only_on_kaggle_plays():
    agent = AGENT.replace(
        "return", "assert configuration.actTimeout and observation.step < 2; return"
    )
    write_submission("class/ada", {"main.py": KIT_MAIN, "agent.py": agent})
    assert run_tournament("idle")["not_started"] == []


def test_an_entry_that_stops_starting_loses_its_games(tmp_path):
    write_submission("class", {"ada.py": f"open({str(tmp_path / 'once')!r}, 'x').close()\n{AGENT}"})
    assert run_tournament("idle")["standings"][1]["faults"] == 2


def test_resuming_plays_only_the_games_of_an_entry_that_changed():
    write_submission("class", {f"{name}.py": QUICK_AGENT.format(name) for name in ("ada", "bob")})
    write_submission("class/cy.zip", {"main.py": "import absent"})
    assert run_tournament("idle")["reused"] == 0
    for version in "fixed", "improved":
        write_submission("class/cy.zip", {"main.py": QUICK_AGENT.format(version)})
        assert run_tournament("idle", "--resume")["reused"] == 6  # of 12
    write_submission("class", {"ada.py": QUICK_AGENT})
    assert run_tournament("idle", "--resume")["reused"] == 6
