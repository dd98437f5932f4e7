import shutil
import subprocess
import tarfile
from pathlib import Path

import pytest

from lamplighter import InputError
from tests.arena.bots import ROOT
from tests.arena.players.test_submission import AGENT, KIT_LOOP, write_submission
from tests.hosts.test_bundle import run_bundle

KAGGLE_SCRIPT = """
import os
from kaggle_environments import make
env = make("lux_ai_2021", {"episodeSteps": 4, "seed": 7})
steps = env.run([os.path.abspath("unpacked/main.py")] * 2)
print([seat.status for seat in steps[-1]], steps[1][0].action)
"""


@pytest.fixture(autouse=True)
def _change_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def list_archive(name):
    with tarfile.open(name) as archive:
        return archive.getnames()


def test_the_starter_bot_is_bundled_with_the_core_and_without_the_policy():
    shutil.copytree(ROOT / "examples/starter", "bot")
    assert "CPython 3.11" in run_bundle("bot").stdout
    names = list_archive("submission.tar.gz")
    assert {"main.py", "lamplighter/core/routes.abi3.so"} <= set(names)
    assert not any(name.startswith("lamplighter/policy") for name in names)


def test_a_late_import_of_lamplighter_works_on_kaggle(monkeypatch):
    source = """\
from __future__ import annotations
def agent(observation, configuration):
    from lamplighter.core.commands import format_move
    return [format_move(1, 0)]
"""
    write_submission("bot.zip", {"bot/agent.py": source, "bot/table.xz": ""})
    assert run_bundle("bot.zip").exit_code == 0
    shutil.unpack_archive("submission.tar.gz", "unpacked", filter="data")
    command = [ROOT / ".venv/kaggle/bin/python", "-I", "-c", KAGGLE_SCRIPT]
    assert subprocess.check_output(command, text=True).endswith("['DONE', 'DONE'] ['m u_1 n']\n")


def test_only_imported_sources_are_checked_and_no_secret_or_earlier_bundle_is_packed():
    optional = "try:\n    import numba\nexcept Exception:\n    pass\n"
    script = "if __name__ == '__main__':\n    import matplotlib\n"
    files = {"main.py": optional + AGENT + script, "train.py": "import torch", ".env": "TOKEN=1"}
    write_submission("bot", files)
    for name in "first", "second":
        assert run_bundle("bot", f"--out=bot/{name}.tar.gz").exit_code == 0
    assert list_archive("bot/second.tar.gz")[1:] == ["main.py", "train.py"]


@pytest.mark.parametrize(
    ("helper", "message"),
    [
        ("import pandas\nimport torch.nn", r"lib/helper.py, line 1: pandas .* line 2: torch.nn "),
        ("from lamplighter import play", "lamplighter.play is not part of a submission"),
        ("import lamplighter.arena", "lamplighter.arena is not part of a submission"),
        ("from itertools import batched", "itertools.batched is neither"),
        ("type Cell = int", "lib/helper.py, line 1"),
    ],
)
def test_what_kaggle_lacks_is_named(helper, message):
    write_submission(
        "bot", {"main.py": f"from lib import helper\n{AGENT}", "lib/helper.py": helper}
    )
    with pytest.raises(InputError, match=message):
        run_bundle("bot")
    assert not Path("submission.tar.gz").exists()


def test_an_assumed_library_must_be_in_the_smoke_tests_python():
    write_submission("bot", {"main.py": f"import requests\nimport absent\n{AGENT}"})
    result = run_bundle("bot", "--assume-installed=requests", "--assume-installed=absent")
    assert result.exit_code == 1
    assert "No module named 'absent' (bot/main.py, line 2)" in result.stderr


def test_a_kit_bot_without_an_agent_is_rejected():
    with pytest.raises(InputError, match="only a kit bot"):
        run_bundle(write_submission("bot", {"main.py": KIT_LOOP}))
