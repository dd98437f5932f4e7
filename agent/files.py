"""File output that a full disk or an interrupt never leaves partially written."""

import errno
import os
import re
import secrets
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import BinaryIO

TEMPORARY_PREFIX = ".lamplighter-"

# A spreadsheet that splits on semicolons or tabs also starts a cell after one, or on a new line.
_FORMULA_START = r'(^|[;\t\r\n])([\s"]*[-=+@\uff0d\uff1d\uff0b\uff20]|^[\t\r])'
_CONTROL_CHARACTER = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]"


def write_atomically(path: Path, content: bytes) -> None:
    with open_atomically(path) as file:
        file.write(content)


@contextmanager
def open_atomically(path: Path) -> Iterator[BinaryIO]:
    """Yields a file that replaces `path` unless the block raises. Creates parent directories.

    Like `open`, it follows a symbolic link, keeps the file's mode, and writes to a FIFO or a
    device directly.
    """
    with add_path_to_errors(path):
        if is_stream(path):
            with path.open("wb") as file:
                yield file
            return
        check_writable(path)
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        temporary_path = target.with_name(f"{TEMPORARY_PREFIX}{secrets.token_hex(6)}.tmp")
        file = temporary_path.open("xb")
        try:
            with file:
                if target.exists():
                    temporary_path.chmod(stat.S_IMODE(target.stat().st_mode))
                yield file
                file.flush()
                os.fsync(file.fileno())
            temporary_path.replace(target)
        finally:
            temporary_path.unlink(missing_ok=True)


def is_stream(path: Path) -> bool:
    return path.is_fifo() or path.is_char_device() or path.is_block_device()


def check_writable(path: Path) -> None:
    """Raises the OSError that writing `path` would raise, where that is predictable."""
    target = path if is_stream(path) else path.resolve()
    existing = next(candidate for candidate in (target, *target.parents) if candidate.exists())
    if existing.is_dir() == (existing == target):
        error_code = errno.EISDIR if existing == target else errno.ENOTDIR
    elif not os.access(existing, os.W_OK):
        error_code = errno.EACCES
    else:
        return
    raise OSError(error_code, os.strerror(error_code), str(path))


@contextmanager
def reserve_path(preferred: Path) -> Iterator[Path]:
    """Creates `preferred`, with a numeric suffix if it exists. An exception removes the file."""
    preferred.parent.mkdir(parents=True, exist_ok=True)
    stem, dot, suffixes = preferred.name.partition(".")
    for number in count(1):
        path = preferred.with_name(f"{stem}-{number}{dot}{suffixes}") if number > 1 else preferred
        try:
            path.touch(exist_ok=False)  # so that concurrent commands cannot take the same name
        except FileExistsError:
            continue
        break
    try:
        yield path
    except BaseException:
        path.unlink()
        raise


def expand_user(path: str) -> Path:
    """Like a shell, leaves `~name` unchanged if the user does not exist."""
    return Path(os.path.expanduser(path))


def escape_surrogates(name: str) -> str:
    """Converts a file name to valid Unicode, escaping the bytes that are not UTF-8."""
    return os.fsencode(name).decode(errors="backslashreplace")


def escape_formula(text: str) -> str:
    """Prefixes an apostrophe to a CSV field that a spreadsheet would evaluate.

    Replaces control characters first, since one could hide a formula's start.
    """
    return re.sub(_FORMULA_START, r"\1'\2", re.sub(_CONTROL_CHARACTER, "\ufffd", text))


@contextmanager
def add_path_to_errors(path: Path) -> Iterator[None]:
    """Adds `path` to an OSError, since one from a failed write has no file name."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
