"""Reads configuration files, and the files that they name, within a size limit."""

import json
import tomllib
from pathlib import Path
from typing import Any

from ...errors import InputError

MAX_FILE_BYTES = 1 << 20


def read_toml(path: Path) -> dict[str, Any]:
    """Raises ValueError or RecursionError for a file that is too large or is not TOML."""
    content = read_limited_bytes(path)
    return tomllib.loads(content.decode(json.detect_encoding(content)))


def read_limited_bytes(path: Path, max_bytes: int = MAX_FILE_BYTES) -> bytes:
    with path.open("rb") as file:
        content = file.read(max_bytes + 1)
    if len(content) > max_bytes:
        raise InputError(f"{path.name} is larger than the limit of {max_bytes >> 20} MiB")
    return content
