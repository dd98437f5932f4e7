"""Finds a local Python interpreter with the same versions as Kaggle's."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from .compatibility import PYTHON_VERSION

KAGGLE_VERSIONS = {"CPython": "{}.{}".format(*PYTHON_VERSION), "NumPy": "2.0", "SciPy": "1.15"}
PROBE_TIMEOUT = 60

_PROBE_SCRIPT = """\
import json, platform, numpy, scipy
print(json.dumps({platform.python_implementation(): platform.python_version(),
                  "NumPy": numpy.__version__, "SciPy": scipy.__version__}))
"""


class Interpreter(NamedTuple):
    path: str
    versions: dict[str, str]  # of Python and of each library, by name

    @property
    def matches_kaggle(self) -> bool:
        return all(
            self.versions.get(name, "").startswith(f"{version}.")
            for name, version in KAGGLE_VERSIONS.items()
        )


def format_versions(versions: dict[str, str]) -> str:
    return ", ".join(f"{name} {version}" for name, version in versions.items())


def probe_interpreter(path: str) -> Interpreter:
    """Raises InputError unless `path` runs Python with NumPy and SciPy."""
    try:
        probe = subprocess.run(
            [path, "-P", "-c", _PROBE_SCRIPT],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=True,
            text=True,
            errors="replace",
            timeout=PROBE_TIMEOUT,
        )
        return Interpreter(path, json.loads(probe.stdout))
    except subprocess.CalledProcessError as error:
        cause = error.stderr.strip().rpartition("\n")[2]
    except (OSError, ValueError, subprocess.TimeoutExpired) as error:
        cause = str(error)
    raise InputError(f"{path} does not run Python with NumPy and SciPy: {cause}")


def find_kaggle_interpreter() -> Interpreter:
    """The one from `make kaggle` or on PATH that matches Kaggle's, or else the current one."""
    candidates = Path(sys.prefix, "kaggle/bin/python"), f"python{KAGGLE_VERSIONS['CPython']}"
    for path in filter(None, map(shutil.which, map(str, candidates))):
        try:
            interpreter = probe_interpreter(str(Path(path).absolute()))
        except InputError:
            continue
        if interpreter.matches_kaggle:
            return interpreter
    return probe_interpreter(sys.executable)
