import tarfile
from io import BytesIO

import pytest

from lamplighter import InputError, play
from lamplighter.arena.bot_spec import compute_bot_hash, load_bot_spec
from lamplighter.arena.players import snapshot
from tests.arena.bots import write_bot


def test_the_hash_covers_sources_and_ignores_tool_output(tmp_path):
    write_bot(tmp_path)
    before = compute_bot_hash(load_bot_spec(tmp_path))
    for tool_output in "replays/a.json", "run/games.jsonl", "env/pyvenv.cfg", "node_modules/a/b.js":
        (tmp_path / tool_output).parent.mkdir(parents=True)
        (tmp_path / tool_output).touch()
    (tmp_path / "loop").symlink_to(tmp_path)
    assert compute_bot_hash(load_bot_spec(tmp_path)) == before
    (tmp_path / "weights.bin").write_bytes(b"1")
    assert compute_bot_hash(load_bot_spec(tmp_path)) != before


def test_an_oversized_directory_is_rejected(tmp_path):
    write_bot(tmp_path)
    with (tmp_path / "data").open("wb") as file:
        file.truncate(snapshot.MAX_BYTES + 1)
    with pytest.raises(InputError, match="its own directory"):
        load_bot_spec(tmp_path)


def create_link_member(name, target, link_type):
    member = tarfile.TarInfo(name)
    member.type, member.linkname = link_type, target
    return member


def test_links_in_an_archive_count_towards_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(snapshot, "MAX_BYTES", 1 << 20)
    with tarfile.open(tmp_path / "bot.tar.gz", "w:gz") as archive:
        member = tarfile.TarInfo("main.py")
        member.size = 300_000
        archive.addfile(member, BytesIO(bytes(member.size)))
        for index in range(3):
            archive.addfile(create_link_member(f"copy{index}", "main.py", tarfile.LNKTYPE))
    with pytest.raises(InputError, match=r"bot\.tar\.gz exceeds the limit of 1 MiB"):
        load_bot_spec(tmp_path / "bot.tar.gz")


def test_symlinked_directories_are_copied(tmp_path):
    paths = "data/move", "linked/move", "itself/data/move", "data/up/linked/move"
    bot = write_bot(tmp_path / "project/bot", f"return [open(path).read() for path in {paths}]")
    (bot / "data").mkdir()
    (bot / "data/move").write_text("m u_1 n")
    for name, target in ("linked", "data"), ("itself", "."), ("data/up", ".."):
        (bot / name).symlink_to(target)
    with tarfile.open(tmp_path / "bot.tar.gz", "w:gz") as archive:
        archive.add(bot, ".")
    for form in bot, tmp_path / "bot.tar.gz":
        assert play(form, "idle", size=12).commands[0][0] == ["m u_1 n"] * 4

    (bot / "parent").symlink_to("..")
    (bot.parent / "shared.txt").write_text("shared")
    assert load_bot_spec(bot).snapshot["parent/shared.txt"].content == b"shared"
