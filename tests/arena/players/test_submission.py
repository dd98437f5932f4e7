import shutil
import tarfile
import zipfile
from io import BytesIO
from pathlib import Path

import pytest

from lamplighter import InputError, play
from lamplighter.arena.bot_spec import compute_bot_hash, load_bot_spec, split_display_name
from lamplighter.arena.players import snapshot
from lamplighter.arena.players.python_form import detect_python_forms
from tests.arena.bots import KIT_MAIN

AGENT = "def agent(observation, configuration):\n    return ['dst ok']\n"
KIT_LOOP = """\
import sys
def main():
    for line in sys.stdin:
        if line == "D_DONE\\n":
            print("dst ok", "D_FINISH", sep="\\n", flush=True)
if __name__ == "__main__":
    main()
"""
MAC_FILES = {"__MACOSX/bot/._main.py": "\0", "__MACOSX/bot/main.py": "", "._main.py": "\0"}


@pytest.fixture(autouse=True)
def _change_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_submission(name, files):
    """Writes `files` as a directory, a zip or a tarball, according to `name`."""
    contents = {
        path: text.encode() if isinstance(text, str) else text for path, text in files.items()
    }
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    if name.lower().endswith(".zip"):
        with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
            for path, content in contents.items():
                archive.writestr(path, content)
    elif ".tar" in name:
        with tarfile.open(name, "w:gz") as archive:
            for path, content in contents.items():
                member = tarfile.TarInfo(path)
                member.size = len(content)
                archive.addfile(member, BytesIO(content))
    else:
        for path, content in contents.items():
            Path(name, path).parent.mkdir(parents=True, exist_ok=True)
            Path(name, path).write_bytes(content)
    return name


@pytest.mark.parametrize("name", ["a", "a.ZIP", "a.tar.gz", "a.tar (1).gz"])
@pytest.mark.parametrize("prefix", ["", "bot/", "week 3/bot/"])
@pytest.mark.parametrize("source", [AGENT, KIT_LOOP], ids=["agent", "kit"])
def test_every_packing_loads_as_the_same_bot(name, prefix, source):
    expected = load_bot_spec(write_submission("plain", {"main.py": source}))
    bot = load_bot_spec(write_submission(name, {f"{prefix}main.py": source} | MAC_FILES))
    assert bot.is_kaggle_agent == (source == AGENT)
    assert (bot.command, bot.source_hash) == (expected.command, expected.source_hash)
    assert Path(bot.source_directory) == Path(name, prefix)


@pytest.mark.parametrize(
    "files",
    [
        {"bot\\main.py": "from lib.agent import *", "bot\\lib\\agent.py": AGENT},
        {
            "report.pdf": "",
            "my_solution.py": b"\xef\xbb\xbf" + AGENT.replace("\n", "\r\n").encode(),
        },
        {"bot/agent.py": AGENT, "bot/train.py": ""},
        {"main.py": "from loop import main\nmain()", "loop.py": KIT_LOOP},
    ],
    ids=["windows", "single-file", "agent-file", "loop-in-module"],
)
def test_a_zip_plays_without_a_prefix(files):
    assert play(write_submission("a.zip", files), "idle", size=12).commands[1][0] == ["dst ok"]


def test_an_archive_inside_a_download_is_found():
    inner = Path(write_submission("inner.tar.gz", {"main.py": AGENT})).read_bytes()
    bot = load_bot_spec(write_submission("a.zip", {"alice/submission.tar.gz": inner}))
    assert (bot.source_directory, bot.input_files) == ("a.zip/alice/submission.tar.gz", ("a.zip",))


def test_a_tarball_of_a_kit_runs_its_kaggle_wrapper_only_if_that_can_start_it():
    files = {"main.py": AGENT, "main.c": "int main() {}"}
    assert load_bot_spec(write_submission("source.tar.gz", files)).command == ("./main.out",)
    assert load_bot_spec(write_submission("built.tar.gz", files | {"main.out": ""})).is_kaggle_agent


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (KIT_MAIN, (True, True)),
        ("def f(a, b): ...", (True, False)),
        (AGENT + "if __name__ == '__main__':\n    run_locally(agent)", (True, False)),
        ("import os\nos.execv('./bot', ['bot'])", (False, True)),
        ("def parse(line): ...\nwhile True:\n    parse(input())", (False, True)),
    ],
)
def test_the_forms_of_a_python_file(source, expected):
    assert detect_python_forms("main.py", {"main.py": source.encode()}) == expected


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"v1/main.py": "", "v2/main.js": ""}, "a.zip holds several bots: v1/main.py, v2/main.js"),
        ({"x/one.py": "", "x/two.py": ""}, "other entry point: it holds x/one.py, x/two.py"),
        ({"report.docx": ""}, "it holds report.docx"),
        ({}, "it is empty"),
        ({"main.py": "", "../outside.py": ""}, "'../outside.py', which .* points outside"),
        ({"main.py": "", "..\\outside.py": ""}, "points outside"),
        ({"main.py": "", "main.py/x": ""}, "corrupt"),
        ({"main.py": bytes(2 << 20)}, "exceeds the limit of 1 MiB"),
    ],
)
def test_an_unusable_zip_is_rejected_with_what_it_holds(monkeypatch, files, message):
    monkeypatch.setattr(snapshot, "MAX_BYTES", 1 << 20)
    Path("temporary").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(Path("temporary").absolute()))
    with pytest.raises(InputError, match=message):
        load_bot_spec(write_submission("a.zip", files))
    assert list(Path("temporary").iterdir()) == []


@pytest.mark.parametrize("name", ["a.zip", "a.tar.gz"])
def test_a_truncated_archive_is_rejected(name):
    path = Path(write_submission(name, {"main.py": AGENT}))
    path.write_bytes(path.read_bytes()[:60])
    with pytest.raises(InputError, match="corrupt"):
        load_bot_spec(name)


def test_a_single_file_includes_only_the_other_entries_that_it_refers_to():
    write_submission("class", {"a.py": f"import b\nc = 1\n{AGENT}", "b.py": "", "c/main.py": ""})
    siblings = list(Path("class").iterdir())
    before = load_bot_spec("class/a.py", siblings=siblings)
    shutil.rmtree("class/c")
    assert before.snapshot.keys() == {"a.py", "b.py"}
    assert compute_bot_hash(load_bot_spec("class/a.py")) == compute_bot_hash(before)


@pytest.mark.parametrize(
    ("argument", "expected"),
    [
        ("Ada L.=x=1", ("Ada L.", "x=1")),
        ("x=1", (None, "x=1")),
        ("=1+1=idle", ("=1+1", "idle")),
        ("cmd:bot --depth=idle", (None, "cmd:bot --depth=idle")),
        ("deep=cmd:bot --depth=3", ("deep", "cmd:bot --depth=3")),
        ("ada=missing", ("ada", "missing")),
    ],
)
def test_display_names(argument, expected):
    Path("x=1").mkdir()
    assert split_display_name(argument) == expected


def test_only_a_python_kit_bot_gets_the_hint_to_use_the_kaggle_prefix():
    files = {"main.py": f"{AGENT}raise SystemExit\ninput()"}
    with pytest.raises(InputError, match=r"specify it as kaggle:a$"):
        play(f"Ada={write_submission('a', files)}", "idle")
    with pytest.raises(InputError, match=r"exited with status 0$"):
        play(write_submission("a.tar.gz", files), "idle")
