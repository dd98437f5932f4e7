import os
import subprocess
import sys
import tomllib

from lamplighter.hosts.threads import SINGLE_THREAD_ENVIRONMENT
from tests.arena.bots import LAMPLIGHTER, ROOT

PROGRAM = """
from threadpoolctl import threadpool_info
from lamplighter.cli.app import app
app(["play", "idle", "idle", "--seed", "1", "--out", "game.json"], standalone_mode=False)
print({pool["num_threads"] for pool in threadpool_info()})
"""


def test_a_game_is_played_on_one_thread(tmp_path):
    environment = {
        name: value for name, value in os.environ.items() if name not in SINGLE_THREAD_ENVIRONMENT
    }
    output = subprocess.check_output([sys.executable, "-c", PROGRAM], cwd=tmp_path, env=environment)
    assert output.splitlines()[-1] == b"{1}"


def test_version():
    expected = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    output = subprocess.check_output([*LAMPLIGHTER, "--version"], text=True)
    assert output == f"lamplighter {expected}\n"


def test_help_imports_no_heavy_library():
    program = (
        "import sys; from lamplighter.cli.app import app; app(['--help'], standalone_mode=False);"
        "print({'flask', 'msgspec', 'numpy', 'scipy', 'torch'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", program]).splitlines()[-1] == b"set()"
