import pytest

from lamplighter.hosts.compatibility import find_abi_mismatch, find_source_error
from lamplighter.hosts.extensions import read_installed_extensions


def check_source(source):
    files = {"bot/__init__.py": b"", "bot/core/game.abi3.so": b"", "bot/module.py": source.encode()}
    return find_source_error(files)


@pytest.mark.parametrize(
    "source",
    [
        "lazy import json",
        "type Cell = int",
        "def get_first[T](items: list[T]) -> T: ...",
        "name = f'{'nested'}'",
        "name = t'template'",
        "try: pass\nexcept KeyError, OSError: pass",
        "class Node:\n    def copy(self) -> Node: ...",
        "table = frozendict()",
        "import annotationlib",
        "import concurrent.interpreters",
        "from concurrent import interpreters",
        "from itertools import batched",
        "def act():\n    from typing import override",
        "import msgspec",
        "import lamplighter",
        "from .replay import model",
        "try: import rich\nexcept KeyError: pass",
    ],
)
def test_source_that_kaggle_cannot_load_is_rejected(source):
    assert check_source(source).startswith("bot/module.py, line ")


@pytest.mark.parametrize(
    "source",
    [
        "import os.path, tomllib, numpy.linalg",
        "from os.path import join",
        "from collections.abc import Mapping",
        "from concurrent import futures",
        "from scipy.optimize import linprog",
        "from .core.game import Game",
        "from .core import game",
        "try: import rich\nexcept ImportError: pass",
        "from typing import TYPE_CHECKING\nif TYPE_CHECKING: import rich",
    ],
)
def test_source_that_kaggle_can_load_is_accepted(source):
    assert check_source(source) is None


@pytest.mark.parametrize(
    ("suffix", "trailer", "expected"),
    [
        (".abi3-x86_64-linux-gnu.so", b"", "CPython 3.11 does not import"),
        (".cpython-315-x86_64-linux-gnu.so", b"", "CPython 3.11 does not import"),
        (".abi3t.so", b"", "CPython 3.11 does not import"),
        (".abi3.so", b"GLIBC_2.36", "needs glibc 2.36"),
        (".abi3.so", b"libc.musl", "built for musl"),
    ],
)
def test_an_extension_that_kaggle_cannot_load_is_rejected(suffix, trailer, expected):
    content = read_installed_extensions()["core/game.abi3.so"]
    assert expected in find_abi_mismatch({f"core/game{suffix}": content + trailer})


def check_attachment(source):
    files = {"bot/__init__.py": b"", "bot/core/game.abi3.so": b"", "bot/squat.py": source.encode()}
    return find_source_error(files, attachments=["squat.py"])


@pytest.mark.parametrize(
    "source",
    [
        "import lamplighter, numpy",
        "import lamplighter.core.game",
        "from lamplighter.core import game",
        "from lamplighter.core.game import Game",
    ],
)
def test_an_attachment_imports_the_submission_as_lamplighter(source):
    assert check_attachment(source) is None


@pytest.mark.parametrize(
    "source",
    [
        "from lamplighter.missing import name",
        "import lamplighter_extras",
        "from .core.game import Game",
        "import torch",
        "from itertools import batched",
        "type Cell = int",
    ],
)
def test_an_attachments_syntax_and_other_imports_are_checked(source):
    assert check_attachment(source).startswith("bot/squat.py, line 1")
