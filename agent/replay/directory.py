"""Finds the replay files in a directory."""

from pathlib import Path

from ..errors import InputError

REPLAY_SUFFIXES = (".json", ".gz", ".xz", ".zip", ".luxr")


def list_replay_files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = sorted(file for file in path.iterdir() if file.suffix.lower() in REPLAY_SUFFIXES)
    if not files:
        raise InputError(f"{path}: the directory contains no replays")
    return files
