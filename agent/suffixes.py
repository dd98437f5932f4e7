"""Rejects an output path whose extension names a format that will not be written."""

from collections.abc import Sequence
from pathlib import Path

from .errors import InputError

TABLE_SUFFIXES = (".csv", ".parquet")
IMAGE_SUFFIXES = (".png", ".gif", ".mp4")


def get_format_suffix(path: Path, suffixes: Sequence[str]) -> str:
    """Returns the one of `suffixes` in which `path` ends, in any case. Raises InputError."""
    for suffix in suffixes:
        if path.name.lower().endswith(suffix):
            return suffix
    *others, last = suffixes
    choices = f"{', '.join(others)} or {last}" if others else last
    raise InputError(f"{path}: the output file's name must end in {choices}")


def validate_directory_suffix(path: Path | None) -> None:
    """Rejects a new directory that is named like a file. A name such as `run-1.5` is valid."""
    file_suffixes = (*TABLE_SUFFIXES, *IMAGE_SUFFIXES, ".html", ".json", ".jsonl", ".npz", ".toml")
    if path is not None and path.suffix.lower() in file_suffixes and not path.is_dir():
        raise InputError(f"{path}: the output is a directory, not a {path.suffix} file")
