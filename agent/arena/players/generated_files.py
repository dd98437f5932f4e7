"""Detects Lamplighter's own output in a bot's directory.

The bot's snapshot includes these files, but its hash and its `input_files` exclude them.
"""

import hashlib
import re
import tarfile
from io import BytesIO
from pathlib import Path, PurePosixPath

from ...hosts.agent_bundle import MARKER_FILE
from ...replay.compression import read_text
from .snapshot import DirectorySnapshot, get_file_contents

MAX_SOURCE_BYTES = 1 << 20  # larger files are not searched for file names

_SUBMISSION_MEMBER = re.compile(r"lamplighter_[0-9a-f]{12}/|" + re.escape(MARKER_FILE))


def remove_generated_files(snapshot: DirectorySnapshot, root: Path) -> DirectorySnapshot:
    contents = get_file_contents(snapshot)
    generated = {name for name, content in contents.items() if _is_report(root / name, content)}
    # A bot may load a strategy, so these count as sources if a source file refers to them.
    strategy_outputs = {
        name for name, content in contents.items() if _is_strategy_output(root / name, content)
    }
    sources = contents.keys() - generated - strategy_outputs
    while sources and strategy_outputs:
        texts = [contents[name] for name in sources if len(contents[name]) <= MAX_SOURCE_BYTES]
        sources = {
            name for name in strategy_outputs if any(_get_basename(name) in text for text in texts)
        }
        strategy_outputs -= sources
    generated |= strategy_outputs
    return {name: entry for name, entry in snapshot.items() if name not in generated}


def _is_report(path: Path, content: bytes) -> bool:
    """A replay, a viewer page or a submission."""
    try:
        if path.name.endswith((".tar.gz", ".tgz")):
            with tarfile.open(fileobj=BytesIO(content)) as archive:
                members = archive.next(), archive.next()
            return any(member and _SUBMISSION_MEMBER.match(member.name) for member in members)
        if path.suffix in (".gz", ".xz", ".zip", ".luxr"):
            content = read_text(path).encode()
    except ValueError, EOFError, tarfile.TarError:
        return False
    if content.startswith(b"<!doctype html>"):
        return b"<title>Lamplighter</title>" in content
    return content.startswith(b"{") and b'"lamplighter":{"version":' in content


def _is_strategy_output(path: Path, content: bytes) -> bool:
    """A strategy, an attachment of one or a checkpoint, as `tune` and `train` write them."""
    return (
        path.name == "trained.toml"
        or (path.name == "checkpoint.pt" and path.with_name("trained.toml").exists())
        or (path.suffix == ".npz" and b"context2.npy" in content)
        or _is_controller_attachment(path, content)
        or re.match(rb'version = \d+\nextends = "', content) is not None
    )


def _is_controller_attachment(path: Path, content: bytes) -> bool:
    """NAME-HASH.py. A user's own file with such a name, or an edited one, has another hash."""
    match = re.fullmatch(r".+-([0-9a-f]{12})\.py", path.name)
    return match is not None and hashlib.sha256(content).hexdigest().startswith(match[1])


def _get_basename(name: str) -> bytes:
    return bytes(PurePosixPath(PurePosixPath(name).name))
