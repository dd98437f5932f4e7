import pytest

from lamplighter.arena import package_hash


def compute_hashes():
    return (
        package_hash.compute_package_hash.__wrapped__(),
        package_hash.compute_source_hash.__wrapped__(),
    )


@pytest.mark.parametrize(
    ("name", "expected_changes"),
    [
        ("scoring.py", [True, True]),
        ("new_package/nested/module.py", [True, True]),
        ("core/game.pyi", [True, True]),
        ("core/game.abi3.so", [True, False]),
        ("policy/weights.npz", [True, False]),
        ("policy/__pycache__/bot.pyc", [False, False]),
        ("policy/.bot.py.swp", [False, False]),
    ],
)
def test_the_files_that_each_hash_covers(tmp_path, monkeypatch, name, expected_changes):
    monkeypatch.setattr(package_hash, "PACKAGE_DIRECTORY", tmp_path)
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).write_text("1")
    before = compute_hashes()
    (tmp_path / name).write_text("2")
    changes = [old != new for old, new in zip(before, compute_hashes(), strict=True)]
    assert changes == expected_changes


def test_the_hashes_do_not_depend_on_the_installation_directory(tmp_path, monkeypatch):
    hashes = set()
    for directory in tmp_path / "first", tmp_path / "second":
        (directory / "policy").mkdir(parents=True)
        (directory / "policy/bot.py").write_text("1")
        monkeypatch.setattr(package_hash, "PACKAGE_DIRECTORY", directory)
        hashes.add(compute_hashes())
    assert len(hashes) == 1
