"""Runs every `lamplighter` command and Python example in the manual, and checks its links.

Commands get options that shorten them. Those with a PLACEHOLDER or a wildcard file cannot run.
"""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from lamplighter import Replay, play, write_replay
from lamplighter.cli.app import app
from tests.arena.bots import ROOT, write_bot

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
CODE_BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
FILE_NAME_COMMENT = re.compile(r"# (\w+\.(?:py|toml))\b")

NO_SEARCH = "--turn-time=0.001"  # the overage covers the turns
SHORTENING_OPTIONS = {
    "play": [NO_SEARCH],
    "match": [NO_SEARCH, "--games=2", "--jobs=1"],
    "tournament": [NO_SEARCH, "--games=2", "--jobs=1"],
    "tune": ["--generations=1", "--population=4", "--games=2", "--check-games=2", "--jobs=1"],
    "train": ["--minutes=0.001", "--games=4"],
}
PYTHON_PRELUDE = """\
from lamplighter import Arena
for name in "match", "matches":
    def play_two_games(self, *bots, method=getattr(Arena, name), **options):
        return method(self, *bots, **options | {"games": 2, "size": 12})
    setattr(Arena, name, play_two_games)
"""


def find_code_blocks(page):
    return CODE_BLOCK.findall(page.read_text())


def find_commands(page):
    lines = [line for _, code in find_code_blocks(page) for line in code.splitlines()]
    commands = [
        shlex.split(line, comments=True) for line in lines if line.startswith("lamplighter ")
    ]
    return [words[1:] for words in commands if not re.search(r"[A-Z]{4}|\*\.", " ".join(words))]


def find_scripts(page):
    blocks = find_code_blocks(page)
    return [code for kind, code in blocks if kind == "python" and not FILE_NAME_COMMENT.match(code)]


@pytest.fixture(scope="module")
def sample_replay():
    return play("planner", "planner", seed=9, size=12)


@pytest.fixture
def page(request, tmp_path, monkeypatch, sample_replay):
    """A page, in a directory that holds the files which the manual assumes or shows."""
    monkeypatch.chdir(tmp_path)
    for directory in ".", "mybot", "new", "old", "a", "b", "c":
        write_bot(Path(directory), "return [f'm u_{observation.player + 1} n']")
    write_bot(Path("submissions/ada"), "assert observation.step < 5")
    shutil.make_archive("submissions/bob", "zip", ".", "a")
    shutil.copytree(
        ROOT / "replays", "replays", ignore=lambda _, names: set(names) - {"showcase.json.xz"}
    )
    for name in "game.json", "episode.json", "episode.json.gz", "lost.json", "replays/lost.json":
        write_replay(sample_replay, name)
    teams = "Toad Brigade", "planner"
    write_replay(Replay(9, 12, teams, sample_replay.commands), "games/1.json")
    Path("kaggle").symlink_to(ROOT / ".venv/kaggle")
    for _, code in (
        block for source in (*PAGES, request.param) for block in find_code_blocks(source)
    ):
        if file_name := FILE_NAME_COMMENT.match(code):
            Path(file_name[1]).write_text(code)
    return request.param


def parametrize_pages(find_examples):
    pages = [page for page in PAGES if find_examples(page)]
    return pytest.mark.parametrize("page", pages, indirect=True, ids=lambda page: page.name)


@parametrize_pages(find_commands)
def test_commands(page, monkeypatch):
    def open_browser(address):
        if address.startswith("http"):  # a human's game, which Ctrl-C ends
            raise KeyboardInterrupt
        return True

    monkeypatch.setattr("webbrowser.open", open_browser)
    monkeypatch.setattr("lamplighter.cli.bundle.SMOKE_TEST_SEARCH_BUDGET", 0)
    for words in find_commands(page):
        options = SHORTENING_OPTIONS.get(words[0], [])
        if "--jobs=1" in options or words[0] == "play":
            options = options if "--from" in words else [*options, "--size=12"]
        arguments = [
            str(path) for word in words for path in (Path().glob(word) if "/*" in word else [word])
        ]
        result = CliRunner().invoke(
            app, [*arguments, *options], "continue\n", catch_exceptions=False
        )
        assert result.exit_code == 0, (words, result.output)


@parametrize_pages(find_scripts)
def test_python_examples(page):
    for script in find_scripts(page):
        result = subprocess.run(
            [sys.executable, "-c", PYTHON_PRELUDE + script], capture_output=True, text=True
        )
        assert result.returncode == 0, script + result.stderr


@pytest.mark.parametrize("path", [*PAGES, *ROOT.glob("C*.md")], ids=lambda path: path.name)
def test_links(path):
    for file_name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", path.read_text()):
        target = path.parent / (file_name or path.name)
        assert target.exists(), file_name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            anchors = [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]
            assert anchor in anchors, f"{file_name}#{anchor}"
