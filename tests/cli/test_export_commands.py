"""export and render."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image
from typer.testing import CliRunner

from lamplighter import InputError
from lamplighter.cli.app import app
from tests.arena.bots import ROOT
from tests.replay.samples import get_fixture_path

GAME = get_fixture_path("cli")


def run_command(*arguments):
    return CliRunner().invoke(app, [*map(str, arguments)], catch_exceptions=False)


@pytest.fixture(autouse=True)
def _change_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_export_reports_an_invalid_replay_and_writes_the_rest():
    shutil.copy(GAME, "b.json.xz")
    Path("a\x1b.json").touch()
    result = run_command("export", ".", "--table", "turns", "--out", "turns.csv")
    assert result.stderr == "lamplighter: a\\x1b.json: the file is empty\n"
    assert result.stdout == "Wrote turns.csv: 152 rows, from 1 of 2 games.\n"
    assert (result.exit_code, len(Path("turns.csv").read_bytes().splitlines())) == (2, 153)


@pytest.mark.parametrize(
    ("turns", "frame_count", "description"),
    [("7", 1, "turn 7"), ("73:", 3, "3 turns, from 73 to 75"), (":1", 2, "2 turns, from 0 to 1")],
)
def test_render_writes_the_selected_turns(turns, frame_count, description):
    result = run_command("render", GAME, "--turns", turns, "--height", 180, "--out", "a.gif")
    assert result.stdout == f"Wrote a.gif: {description}.\n"
    with Image.open("a.gif") as image:
        assert image.n_frames == frame_count


@pytest.mark.parametrize("turns", ["", "1-5", "-1", "1:2:3", "9" * 5000], ids=lambda text: text[:9])
def test_render_rejects_malformed_turns(turns):
    with pytest.raises(InputError, match="--turns must be a turn or a range"):
        run_command("render", GAME, f"--turns={turns}", "--out", "a.gif")


@pytest.mark.parametrize("name", ["a.html", "a", "a.csv.gz"])
@pytest.mark.parametrize(
    ("command", "choices"), [("export", ".csv or .parquet"), ("render", ".png, .gif or .mp4")]
)
def test_other_extension_is_rejected(tmp_path, command, choices, name):
    with pytest.raises(InputError, match=f"must end in {choices}"):
        run_command(command, GAME, "--out", name)
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize(("command", "name"), [("export", "a.csv"), ("render", "a.png")])
def test_input_is_never_replaced(command, name):
    shutil.copy(GAME, name)
    with pytest.raises(InputError, match="is an input of this command"):
        run_command(command, name, "--out", name)


@pytest.mark.parametrize(
    ("command", "name", "module"),
    [
        ("export", "a.csv", "pyarrow"),
        ("render", "a.png", "PIL"),
        ("render", "a.png", "fontconfig"),
        ("render", "a.mp4", "av"),
    ],
)
def test_missing_module_names_the_extra(tmp_path, command, name, module):
    script = f"import sys; sys.modules['{module}'] = None\n"
    script += "from lamplighter.cli.app import main; main()"
    arguments = [sys.executable, "-c", script, command, GAME, "--out", tmp_path / name]
    result = subprocess.run(arguments, cwd=ROOT, capture_output=True, text=True)
    expected = f"the module {module} is missing: install Lamplighter with its `{command}` extra"
    assert (result.returncode, result.stderr) == (2, f"lamplighter: {expected}\n")


@pytest.mark.parametrize(
    "arguments",
    [
        ["play", "idle", "idle"],
        ["convert", "game.json", "--to", "cli"],
        ["view", "game.json"],
        ["bundle"],
        ["tune", "planner"],
        ["match", "idle", "baseline"],
        ["tournament", "idle", "baseline"],
        ["train", "--self-play"],
    ],
    ids=lambda arguments: arguments[0],
)
def test_every_command_refuses_an_extension_that_it_does_not_write(arguments, tmp_path):
    with pytest.raises(InputError, match=r"slide\.png: the output"):
        run_command(*arguments, "--out", tmp_path / "slide.png")
    assert not (tmp_path / "slide.png").exists()
