"""Writes a replay file in the official CLI's format or in Kaggle's."""

from pathlib import Path
from typing import Literal

import msgspec

from ..errors import InputError
from ..files import write_atomically
from .cli_format import encode_cli_replay
from .compression import compress_for_path
from .kaggle_format import encode_kaggle_episode
from .metadata import extract_metadata
from .model import Replay
from .verify import find_mismatch

ReplayFormat = Literal["cli", "kaggle"]


def write_replay(replay: Replay, path: Path | str, shape: ReplayFormat = "cli") -> None:
    """Replaces `path` in the format `shape`, compressed if it ends .gz, .xz, .zip or .luxr."""
    if not replay.simulated:
        raise InputError(f"the official tools would show a different game: {find_mismatch(replay)}")
    metadata = extract_metadata(replay)
    # A format's own metadata goes in its official keys, and the other format's in `lamplighter`.
    if shape == "kaggle":
        document, metadata.kaggle_metadata = encode_kaggle_episode(replay), None
    else:
        document, metadata.cli_metadata = encode_cli_replay(replay), None
    content = msgspec.json.encode(document | {"lamplighter": metadata})
    write_atomically(Path(path), compress_for_path(content, Path(path)))
