"""Locates the bot in a file, a directory or an archive, as its author handed it in."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from ...errors import InputError
from .archive import extract_archive, is_archive, is_zip
from .languages import SOURCE_SUFFIXES, find_entry_point
from .snapshot import MAX_FILES, is_ignored_name, is_tool_directory

MAX_SEARCH_DEPTH = 5  # of wrapping directories
MAX_ARCHIVE_DEPTH = 2  # a download from a course's site may wrap the author's own archive
MAX_LISTED_NAMES = 8


class BotLocation(NamedTuple):
    root: Path  # temporary, for an archive
    entry_point: str  # relative to `root`
    label: Path  # `root` as the user would name it, such as alice.zip/bot
    is_in_tar: bool = False


@contextmanager
def locate_bot(path: Path) -> Iterator[BotLocation]:
    """Raises InputError, with what it found, unless `path` holds exactly one bot."""
    label, is_in_tar = path, False
    with ExitStack() as stack:
        for archive_depth in range(MAX_ARCHIVE_DEPTH + 1):
            if path.is_dir():
                found = _search_directory(path, label)
                path, label = found, label / found.relative_to(path)
            if not is_archive(path) or archive_depth == MAX_ARCHIVE_DEPTH:
                break
            directory = Path(stack.enter_context(TemporaryDirectory(prefix="lamplighter-")))
            extract_archive(path, directory, str(label))
            path, is_in_tar = directory, not is_zip(path)
        if path.is_dir():
            entry_point = find_entry_point(path)
            assert entry_point
            yield BotLocation(path, entry_point, label, is_in_tar)
        else:
            yield BotLocation(path.parent, path.name, label.parent, is_in_tar)


def _search_directory(root: Path, label: Path) -> Path:
    """The shallowest directory with an entry point, or else the only source file or archive."""
    level, files = [root], list[Path]()
    for _ in range(MAX_SEARCH_DEPTH + 1):
        entry_points = {path: name for path in level if (name := find_entry_point(path))}
        if len(entry_points) == 1:
            return next(iter(entry_points))
        if entry_points:
            names = _format_names([path / name for path, name in entry_points.items()], root)
            raise InputError(f"{label} holds several bots: {names}. Specify one of them")
        children = list(islice(_list_children(level), MAX_FILES))
        files += (path for path in children if path.is_file())
        level = [path for path in children if path.is_dir() and not is_tool_directory(path)]
    candidates = [path for path in files if path.suffix in SOURCE_SUFFIXES or is_archive(path)]
    candidates = [path for path in candidates if path.name == "agent.py"] or candidates
    if len(candidates) == 1:
        return candidates[0]
    contents = f"holds {_format_names(candidates or files, root)}" if files else "is empty"
    raise InputError(
        f"{label} has no main.py, main.js, main.cpp or other entry point: it {contents}"
    )


def _list_children(directories: Sequence[Path]) -> Iterator[Path]:
    for directory in directories:
        for path in sorted(directory.iterdir()):
            if not (is_ignored_name(path.name) or path.name.startswith(".")):
                yield path


def _format_names(paths: Sequence[Path], root: Path) -> str:
    names = ", ".join(path.relative_to(root).as_posix() for path in paths[:MAX_LISTED_NAMES])
    omitted_count = len(paths) - MAX_LISTED_NAMES
    return f"{names} and {omitted_count} more" if omitted_count > 0 else names
