import tarfile
from pathlib import Path

import pytest

from lamplighter import InputError, play
from lamplighter.arena.bot_spec import compute_bot_hash, load_bot_spec
from tests.arena.bots import write_bot


def test_settings_can_be_overridden():
    planner = load_bot_spec("planner")
    name = next(name for name, value in planner.settings.values().items() if type(value) is float)
    value = planner.settings.values()[name] * 0.999 or 0.001
    changed = load_bot_spec("planner", settings={name: value})
    assert changed.settings.values()[name] == value
    assert compute_bot_hash(changed) != compute_bot_hash(planner)
    with pytest.raises(InputError, match="idle has no setting"):
        load_bot_spec("idle", settings={name: value})


@pytest.mark.parametrize(
    ("bot", "message"),
    [
        ("planer", "did you mean planner"),
        ("", "no file, directory or built-in"),
        ("empty", "has no main.py"),
        ("kaggle:empty", "has no main.py.* it is empty"),
        ("kaggle:absent.py", "absent.py does not exist"),
        ("notes.txt", "neither executable"),
        ("broken.tar.gz", "corrupt"),
        ("traversal.tar.gz", "outside the archive"),
        ("~nobodyx", "no file, directory or built-in"),
        ("kaggle:~nobodyx", "~nobodyx does not exist"),
        ("cmd:", "followed by a command"),
        ("cmd:java 'x", "No closing quotation"),
    ],
)
def test_an_invalid_bot_argument_is_rejected(tmp_path, monkeypatch, bot, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty").mkdir()
    (tmp_path / "notes.txt").touch()
    (tmp_path / "broken.tar.gz").write_bytes(b"\x1f\x8b\x08 no")
    with tarfile.open("traversal.tar.gz", "w:gz") as archive:
        archive.addfile(tarfile.TarInfo("../main.py"))
    with pytest.raises(InputError, match=message):
        load_bot_spec(bot)


def test_a_bot_directory_with_a_built_ins_name_is_not_played_as_the_built_in(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_bot(Path("baseline"), "return ['dst mine']")
    write_bot(Path("lamplighter"))
    Path("idle").mkdir()  # holds no bot, so the name is not ambiguous
    with pytest.raises(InputError, match=r"write \./baseline or builtin:baseline"):
        play("baseline", "idle")
    for form in Path("./baseline"), "./baseline", "baseline/":
        assert play(form, "idle", size=12).commands[0][0] == ["dst mine"]
    assert load_bot_spec("builtin:baseline").base == "baseline"
    with pytest.raises(InputError, match="no file"):
        load_bot_spec(Path("planner"))
