"""Hashes of the installed package, which identify the code that plays a strategy."""

import hashlib
import os
from functools import cache
from pathlib import Path

from ..hosts.imports import PACKAGE_DIRECTORY


@cache
def compute_package_hash() -> str:
    """Covers every file, including the compiled core."""
    return _hash_files(suffixes=("",))


@cache
def compute_source_hash() -> str:
    """Covers the Python sources and stubs, which are the same on every platform."""
    return _hash_files(suffixes=(".py", ".pyi"))


def _hash_files(suffixes: tuple[str, ...]) -> str:
    digest = hashlib.sha256()
    root = str(PACKAGE_DIRECTORY)
    for directory, subdirectories, names in os.walk(root):
        subdirectories[:] = sorted(filter(_is_package_entry, subdirectories))
        for name in sorted(filter(_is_package_entry, names)):
            if name.endswith(suffixes):
                content = Path(directory, name).read_bytes()
                digest.update(repr((directory.removeprefix(root), name, len(content))).encode())
                digest.update(content)
    return digest.hexdigest()


def _is_package_entry(name: str) -> bool:
    """False for bytecode, and for the hidden files of editors and tools."""
    return name != "__pycache__" and not name.startswith(".")
