"""An in-memory snapshot of a bot's directory, to hash, serialize and copy for each game."""

import os
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ...errors import InputError
from ...files import TEMPORARY_PREFIX, add_path_to_errors

MAX_BYTES = 500 << 20
MAX_FILES = 30_000
RESULTS_FILE = "games.jsonl"
SITE_MARKER = ".tournament-site"  # in a directory that `tournament --site` writes

# Tool output, which would change the bot's hash on every run.
_IGNORED_NAMES = {"__pycache__", ".git", ".hypothesis", ".DS_Store", "__MACOSX", RESULTS_FILE}
_IGNORED_PREFIXES = (TEMPORARY_PREFIX, "._")  # the second is macOS's metadata for a file
_IGNORED_DIRECTORY_MARKERS = ("pyvenv.cfg", "conda-meta", "CACHEDIR.TAG", SITE_MARKER)
_OUTPUT_DIRECTORIES = {"errorlogs", "replays"}
_OUTPUT_SUFFIXES = {".json", ".gz", ".xz", ".zip", ".luxr", ".html", ".log"}


class FileEntry(NamedTuple):
    content: bytes
    is_executable: bool


class LinkEntry(NamedTuple):
    """A symbolic link to an ancestor directory. Following it would recurse without end."""

    target: str


DirectorySnapshot = dict[str, FileEntry | LinkEntry | None]  # by relative path; None is a directory


def read_directory(root: Path, excluded: Collection[Path] = ()) -> DirectorySnapshot:
    """Follows symbolic links. Skips caches, the output of tools and the paths in `excluded`."""
    return _read_entries(root, _walk_directory(root, True, excluded=excluded), source=root)


def read_unfiltered_directory(root: Path, source: Path) -> DirectorySnapshot:
    """Includes the output of tools. Error messages name `source`, of which `root` is a copy."""
    return _read_entries(root, _walk_directory(root, is_filtered=False), source)


def write_snapshot(snapshot: DirectorySnapshot, root: Path) -> None:
    directories = set()
    for name, entry in snapshot.items():
        path = root / name
        directory = path.parent if entry else path
        if directory not in directories:
            directory.mkdir(parents=True, exist_ok=True)
            directories.add(directory)
        match entry:
            case FileEntry(content, is_executable):
                with add_path_to_errors(path):
                    path.write_bytes(content)
                if is_executable:
                    path.chmod(0o755)
            case LinkEntry(target):
                path.symlink_to(target)


def get_file_contents(snapshot: DirectorySnapshot) -> dict[str, bytes]:
    return {name: entry.content for name, entry in snapshot.items() if isinstance(entry, FileEntry)}


def _read_entries(
    root: Path, entries: Iterable[tuple[Path, LinkEntry | None]], source: Path
) -> DirectorySnapshot:
    sized_entries = (((path, link), path.stat().st_size) for path, link in entries)
    return {
        path.relative_to(root).as_posix(): (
            FileEntry(path.read_bytes(), os.access(path, os.X_OK)) if path.is_file() else link
        )
        for path, link in collect_within_limits(source, sized_entries)
    }


def _walk_directory(
    directory: Path,
    is_filtered: bool,
    ancestors: tuple[Path, ...] = (),
    is_output: bool = False,
    excluded: Collection[Path] = (),
) -> Iterator[tuple[Path, LinkEntry | None]]:
    """`is_output` is true inside a directory of replays or logs."""
    ancestors = (*ancestors, directory.resolve())
    for path in sorted(directory.iterdir()):
        if is_ignored_name(path.name) or path in excluded:
            continue
        if path.is_file():
            if not (is_output and path.suffix in _OUTPUT_SUFFIXES):
                yield path, None
        elif path.is_dir() and path.resolve() in ancestors:
            yield path, LinkEntry("../" * ancestors[::-1].index(path.resolve()) or ".")
        elif path.is_dir():
            yield path, None
            if not is_filtered:
                yield from _walk_directory(path, False, ancestors)
            elif not is_tool_directory(path):
                starts_output = path.name in _OUTPUT_DIRECTORIES and (
                    len(ancestors) == 1 or (directory / RESULTS_FILE).exists()
                )
                is_in_output = is_output or starts_output
                yield from _walk_directory(path, True, ancestors, is_in_output, excluded)


def is_hidden(relative_path: str) -> bool:
    return "/." in f"/{relative_path}"


def is_ignored_name(name: str) -> bool:
    return name in _IGNORED_NAMES or name.startswith(_IGNORED_PREFIXES)


def is_tool_directory(directory: Path) -> bool:
    # With no script beside it, node_modules only holds the official CLI.
    return (directory.name == "node_modules" and not any(directory.parent.glob("*.[jt]s"))) or any(
        (directory / marker).exists() for marker in _IGNORED_DIRECTORY_MARKERS
    )


def collect_within_limits[T](source: Path | str, sized_entries: Iterable[tuple[T, int]]) -> list[T]:
    entries, total_bytes = [], 0
    for entry, size in sized_entries:
        entries.append(entry)
        total_bytes += size
        if total_bytes > MAX_BYTES or len(entries) > MAX_FILES:
            raise InputError(
                f"{source} exceeds the limit of {MAX_BYTES >> 20} MiB or {MAX_FILES:,} files that "
                "are copied for each game: move the bot to its own directory"
            )
    return entries
