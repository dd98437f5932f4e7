import json
import re
import shutil
import subprocess
import sys
import tarfile
import tomllib
from importlib.metadata import version
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest
from ruff import find_ruff_bin
from typer.testing import CliRunner

from lamplighter import InputError
from lamplighter.cli import bundle as bundle_command
from lamplighter.cli.app import app
from lamplighter.cli.bundle import KAGGLE_SEARCH_BUDGET
from lamplighter.hosts import bundle
from lamplighter.hosts.bundle import build_submission
from lamplighter.hosts.extensions import read_installed_extensions, read_stubs
from lamplighter.hosts.imports import PACKAGE_DIRECTORY
from lamplighter.policy.strategy import Strategy, load_strategy
from tests.arena.bots import ROOT

MACH_O = b"\xcf\xfa\xed\xfe" + bytes(40)


def run_bundle(*arguments):
    return CliRunner().invoke(app, ["bundle", *arguments], catch_exceptions=False)


@pytest.fixture(autouse=True)
def _change_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_wheel(path, extensions, release=None):
    with ZipFile(path, "w") as wheel:
        wheel.writestr(f"lamplighter-{release or version('lamplighter')}.dist-info/METADATA", "")
        for name, content in (read_stubs() | extensions).items():
            wheel.writestr(f"lamplighter/{name}", content)


def append_to_idle_module(monkeypatch, addition):
    def create_files(*arguments):
        files = build_submission(*arguments)
        return {name: files[name] + addition * name.endswith("/idle.py") for name in files}

    monkeypatch.setattr(bundle_command, "build_submission", create_files)


def test_the_default_bot_is_bundled_and_the_default_name_replaces_nothing(tmp_path):
    (tmp_path / "submission.tar.gz").write_text("older")
    report = run_bundle().stdout
    assert "Wrote submission-2.tar.gz" in report
    assert re.search(
        r"kaggle/bin/python \(CPython 3\.11\.\d+, NumPy 2\.0\.\d+, SciPy 1\.15", report
    )
    assert "Kaggle has" not in report
    assert (tmp_path / "submission.tar.gz").read_text() == "older"
    with tarfile.open("submission-2.tar.gz") as archive:
        top_level_names = {name.split("/")[0][:12] for name in archive.getnames()}
        strategy = next(member for member in archive if member.name.endswith("/strategy.toml"))
        assert (
            tomllib.load(archive.extractfile(strategy))["lookahead"]["think"]
            == KAGGLE_SEARCH_BUDGET
        )
    assert top_level_names == {"main.py", "lamplighter_"}


def test_weights_are_bundled_and_included_in_the_package_hash():
    first, again, other = (
        build_submission(Strategy("", "planner", weights=weights), read_installed_extensions())
        for weights in (b"1", b"1", b"2")
    )
    assert bundle.create_archive(first) == bundle.create_archive(again)
    assert first.keys() & other.keys() == {"main.py"}
    assert [first[name] for name in first if name.endswith(".npz")] == [b"1"]


@pytest.mark.parametrize(
    ("addition", "expected_error"),
    [
        (b"\n__import__('lamplighter')", "on turn 0, it exited with status 1: ModuleNotFoundError"),
        (
            b"\nimport itertools\nitertools.batched",
            "on turn 0, it exited with status 1: AttributeError",
        ),
        (b"\nIdle.act = lambda *_: 1 / 0", "on turn 0, it exited with status 1: ZeroDivisionError"),
        (b"\nIdle.act = lambda _, game, __: [][: 1 // (game.turn - 5)]", "failed on turn 5"),
    ],
)
def test_a_submission_that_does_not_play_is_not_written(
    tmp_path, monkeypatch, addition, expected_error
):
    append_to_idle_module(monkeypatch, addition)
    result = run_bundle("idle")
    assert (result.exit_code, list(tmp_path.iterdir())) == (1, [])
    assert expected_error in result.stderr


def test_newer_syntax_is_rejected_even_if_the_smoke_test_python_accepts_it(tmp_path, monkeypatch):
    append_to_idle_module(monkeypatch, b"\nlazy import json")
    with pytest.raises(InputError, match=r"Kaggle could not load .*/idle\.py, line"):
        run_bundle("idle", f"--python={sys.executable}")
    assert list(tmp_path.iterdir()) == []


def test_the_report_says_when_the_smoke_test_python_differs_from_kaggles(monkeypatch):
    named = run_bundle("idle", f"--python={sys.executable}").stdout
    monkeypatch.setattr(sys, "prefix", "/nonexistent")
    monkeypatch.setattr("shutil.which", lambda name: None)
    for report in named, run_bundle("idle").stdout:
        assert f"on {sys.executable} (CPython 3.15" in report
        assert "Kaggle has CPython 3.11, NumPy 2.0, SciPy 1.15" in report


@pytest.mark.parametrize("python", ["./missing", "false", "true"])
def test_an_unusable_smoke_test_python_is_rejected(python):
    with pytest.raises(InputError, match="does not run Python with NumPy and SciPy"):
        run_bundle("idle", f"--python={python}")


def test_a_mac_requires_a_linux_wheel(monkeypatch):
    extensions = read_installed_extensions()
    with monkeypatch.context() as mac:
        mac.setattr(
            bundle_command, "read_installed_extensions", lambda: {"core/game.abi3.so": MACH_O}
        )
        with pytest.raises(InputError, match=r"not built for Linux on x86-64: pass .* --wheel"):
            run_bundle("idle")
    tagged = {name.replace(".so", "-x86_64-linux-gnu.so"): extensions[name] for name in extensions}
    write_wheel("linux.whl", {name: tagged[name] + b"from the wheel" for name in tagged})
    monkeypatch.setattr("platform.machine", lambda: "arm64")
    assert (
        "the wheel's cannot run here"
        in run_bundle("idle", "--wheel=linux.whl", "--out=s.tgz").stdout
    )
    with tarfile.open("s.tgz") as archive:
        extension = next(member for member in archive if member.name.endswith(".abi3.so"))
        assert archive.extractfile(extension).read().endswith(b"from the wheel")


def test_incompatible_wheels_are_rejected(tmp_path):
    write_wheel("old.whl", read_installed_extensions(), release="0.0.1")
    write_wheel("mac.whl", {"core/game.abi3.so": MACH_O})
    (tmp_path / "text.whl").write_text("no")
    for name, message in (
        ("old", "not built from this"),
        ("mac", "for Linux"),
        ("text", "not a wheel"),
    ):
        with pytest.raises(InputError, match=message):
            run_bundle("idle", f"--wheel={name}.whl")


def test_ruff_targets_python_3_11_for_all_bundled_sources():
    files = build_submission(load_strategy("idle"), read_installed_extensions())
    bundled = {name.partition("/")[2] for name in files if "/" in name and name.endswith(".py")}
    sources = [path.relative_to(PACKAGE_DIRECTORY) for path in PACKAGE_DIRECTORY.rglob("*.py")]
    for source in sources:
        Path("agent", source).parent.mkdir(parents=True, exist_ok=True)
        Path("agent", source).write_text("type Cell = int\n")  # a syntax error before 3.12
    shutil.copy(ROOT / "pyproject.toml", ".")
    command = [find_ruff_bin(), "check", "--exit-zero", "--output-format=json", "agent"]
    targeted = {
        Path(finding["filename"]).relative_to(Path.cwd() / "agent").as_posix()
        for finding in json.loads(subprocess.check_output(command))
        if finding["code"] == "invalid-syntax"
    }
    assert bundled <= targeted


def attach_source(monkeypatch, source):
    monkeypatch.setattr(Strategy, "get_attachments", lambda _: {"squat.py": source})


def test_the_modules_that_an_attachment_imports_are_bundled(monkeypatch):
    attach_source(monkeypatch, b"from lamplighter.files import write_atomically")
    assert run_bundle("idle").exit_code == 0
    with tarfile.open("submission.tar.gz") as archive:
        assert {"files.py", "squat.py"} <= {name.partition("/")[2] for name in archive.getnames()}


@pytest.mark.parametrize("source", [b"import torch", b"def broken(", b"import lamplighter.missing"])
def test_an_attachment_that_kaggle_cannot_load_is_rejected(monkeypatch, source):
    attach_source(monkeypatch, source)
    with pytest.raises(InputError, match=r"Kaggle could not load .*/squat\.py, line 1"):
        run_bundle("idle")


def test_the_submissions_package_exports_game():
    files = build_submission(load_strategy("idle"), read_installed_extensions())
    with tarfile.open(fileobj=BytesIO(bundle.create_archive(files))) as archive:
        archive.extractall(filter="data")
    (package,) = Path().glob("lamplighter_*")
    subprocess.run([sys.executable, "-c", f"from {package} import Game, InputError"], check=True)
