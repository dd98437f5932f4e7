"""verify, inspect, convert and view."""

import json
import os
import subprocess
import sys
import webbrowser
from pathlib import Path

import pytest
from typer.testing import CliRunner

from lamplighter import InputError, read_replay
from lamplighter.cli.app import app
from tests.arena.bots import LAMPLIGHTER
from tests.replay.samples import FIXTURES, get_fixture_path, load_fixture_document, write_sample


def run_command(*arguments):
    return CliRunner().invoke(app, [*map(str, arguments)], catch_exceptions=False)


@pytest.fixture(autouse=True)
def opened_urls(tmp_path, monkeypatch):
    """Changes to a temporary directory, and records the URLs passed to the browser."""
    monkeypatch.chdir(tmp_path)
    urls = []
    monkeypatch.setattr(webbrowser, "open", lambda url: urls.append(url) or True)
    return urls


def test_verify_passes_the_official_engines_games():
    result = run_command("verify", FIXTURES)
    assert (result.exit_code, result.stdout.count(": ok, ")) == (0, 5)


def test_verify_names_the_first_turn_and_line(tmp_path):
    episode = load_fixture_document("kaggle")
    for turn in 40, 50:
        episode["steps"][turn][0]["observation"]["updates"][1] = "rp 1 99"
    expected = list(read_replay(get_fixture_path("kaggle")).states())[40].observation()[1]
    result = run_command("verify", write_sample(tmp_path, episode))
    assert result.exit_code == 1
    assert f"turn 40, line 2: the file has 'rp 1 99', the engine '{expected}'" in result.stdout


def test_verify_finds_an_edited_command_by_the_fingerprints(tmp_path):
    file = load_fixture_document("format-1")
    file["allCommands"][0] = []
    result = run_command("verify", write_sample(tmp_path, file))
    assert result.exit_code == 1
    assert "differs on turn 1: the file has the fingerprint" in result.stdout


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda file: file["allCommands"].pop(), "turn 74: the file's game is over"),
        (lambda file: file["allCommands"].append([]), "the file goes on to turn 76"),
        (lambda file: file["results"]["ranks"][1].update(rank=1), "has a draw, the engine a win"),
    ],
)
def test_verify_checks_the_end_of_a_file_without_states(tmp_path, edit, message):
    edit(file := load_fixture_document("cli"))
    result = run_command("verify", write_sample(tmp_path, file))
    assert result.exit_code == 1
    assert message in result.stdout


def test_verify_cannot_use_older_rules(tmp_path):
    result = run_command(
        "verify", write_sample(tmp_path, load_fixture_document("kaggle") | {"version": "3.0.0"})
    )
    assert (result.exit_code, "rules '3.0.0'" in result.stderr) == (2, True)


def test_inspect_reports_one_game():
    game = json.loads(run_command("inspect", get_fixture_path("kaggle"), "--json").stdout)
    assert [game[key] for key in ("seed", "size", "turns", "winner", "tiles", "units")] == [
        *(7, 12, 75, 0, [2, 0], [4, 0])
    ]
    # These cities' lines are last seen on these turns in the episode.
    assert [(loss["city"], loss["turn"]) for loss in game["cities_lost"]] == [
        *((2, 30), (1, 32), (3, 38), (5, 70), (4, 71), (6, 72), (7, 74))
    ]
    rewards = [
        [agent["reward"] for agent in step] for step in load_fixture_document("kaggle")["steps"]
    ]
    assert game["lead_changed"] == 1 + max(t for t, (a, b) in enumerate(rewards) if a <= b)

    lines = [
        " ".join(line.split())
        for line in run_command("inspect", get_fixture_path("cli")).stdout.splitlines()
    ]
    assert lines[0] == "a/main.py (team 0) wins, 2–0 in city tiles."
    assert "night 1, from turn 30 2 (3 tiles) 1 (1 tile)" in lines
    assert "leads off the map 2 –" in lines


@pytest.mark.parametrize("copies", [2, 20], ids=["in this process", "on all cores"])
def test_an_invalid_file_does_not_stop_a_batch(copies):
    result = run_command("inspect", "missing.json", *[get_fixture_path("cli")] * copies)
    assert result.exit_code == 2
    assert result.stderr == "lamplighter: missing.json: No such file or directory\n"
    assert f"{copies} games, {75 * copies:,} turns. Winner: team 0 {copies}" in result.stdout


@pytest.mark.parametrize("copies", [1, 2])
def test_control_characters_in_names_are_escaped(tmp_path, copies):
    file = load_fixture_document("cli")
    file["teamDetails"][0]["name"] = "[/red]\x1b[2J\n"
    output = run_command("inspect", *[write_sample(tmp_path, file)] * copies).stdout
    assert "\x1b" not in output
    assert r"[/red]\x1b[2J\n" in output


def test_an_unencodable_name_is_escaped(tmp_path):
    file = load_fixture_document("cli")
    file["teamDetails"][0]["name"] = "Zoë"
    command = [*LAMPLIGHTER, "inspect", write_sample(tmp_path, file)]
    output = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert output.startswith(rb"Zo\xeb (team 0) wins")


def test_help_does_not_import_the_replay_libraries():
    code = "import sys, lamplighter.cli.inspect, lamplighter.cli.verify; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"numpy", "msgspec", "rich.table"} & set(modules) == set()


def test_convert_round_trips():
    run_command("convert", get_fixture_path("cli"), "--to", "kaggle", "--out", "episode.json")
    run_command("convert", "episode.json", "--to", "cli", "--out", "back.json")
    assert "steps" in json.loads(Path("episode.json").read_text())
    assert read_replay("back.json") == read_replay(get_fixture_path("cli"))


def test_view_opens_a_new_page_unless_told_where_to_write(opened_urls):
    run_command("view", get_fixture_path("cli"), "--out", "page.html")
    assert (Path("page.html").exists(), opened_urls) == (True, [])
    run_command("view", get_fixture_path("cli"))
    run_command("view", get_fixture_path("cli"))
    run_command("play", "idle", "idle", "--seed", 1, "--view")
    names = ["cli.html", "cli-2.html", "idle-vs-idle-1.html"]
    assert opened_urls == [Path("replays", name).absolute().as_uri() for name in names]


def test_view_does_not_write_over_its_replay(tmp_path):
    path = write_sample(tmp_path, load_fixture_document("cli"))
    with pytest.raises(InputError, match="is an input of this command"):
        run_command("view", path, "--out", path.name)
    assert json.loads(path.read_text()) == load_fixture_document("cli")
