"""The hash that identifies bots and games. Stored game keys depend on it."""

import hashlib
from collections.abc import Mapping


def compute_hash(*values: object, files: Mapping[str, bytes] | None = None) -> str:
    """The SHA-256 of `repr(values)`, and of the names and contents in `files`."""
    digest = hashlib.sha256(repr(values).encode())
    for name, content in sorted((files or {}).items()):
        digest.update(repr((name, len(content))).encode())
        digest.update(content)
    return digest.hexdigest()
