"""Selects the results directory of `match`, `tournament` and `tune`, and opens an arena on it."""

import shlex
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..arena.bot_spec import BotSpec, get_public_name, has_external_bot
from ..arena.match_runner import Arena
from ..arena.result_store import ResultStore
from ..suffixes import validate_directory_suffix
from .interrupts import interrupt_once
from .options import format_file_stem
from .terminal import print_error

RESULTS_ROOT = Path("matches")


@contextmanager
def open_arena(
    bots: Sequence[BotSpec],
    directory: Path | None,
    *,
    resume: bool,
    default_name: str | None = None,
    directory_flag: str = "--out",
    **arena_options: Any,
) -> Iterator[tuple[Arena, Path]]:
    """Yields the arena and its directory. If interrupted, prints the command to resume."""
    validate_directory_suffix(directory)
    flags = [] if resume else ["--resume"]
    if directory is None:
        name = default_name or format_file_stem(*map(get_public_name, bots))
        directory = (
            _select_directory(name, resume) if has_external_bot(bots) else RESULTS_ROOT / name
        )
        flags += [directory_flag, str(directory)]
    arena = None
    with interrupt_once():
        try:
            with Arena(out=directory, resume=resume, **arena_options) as arena:
                arena.check_resume(bots)
                yield arena, directory
        except KeyboardInterrupt, OSError:
            if arena:
                command = shlex.join(["lamplighter", *sys.argv[1:2], *flags, *sys.argv[2:]])
                print_error(f"to continue this run: {command}")
            raise


def _select_directory(name: str, resume: bool) -> Path:
    """Runs use NAME, NAME.2, NAME.3 and so on. Returns the latest if usable, else the next."""
    suffixes = (path.suffix[1:] for path in RESULTS_ROOT.glob(f"{name}.*"))
    run_number = max((int(suffix) for suffix in suffixes if suffix.isdecimal()), default=1)
    latest = RESULTS_ROOT / (f"{name}.{run_number}" if run_number > 1 else name)
    if resume or not ResultStore(latest).had_external_games:
        return latest
    return RESULTS_ROOT / f"{name}.{run_number + 1}"
