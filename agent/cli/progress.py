"""The progress bar, on standard error."""

__lazy_modules__ = ["rich.console", "rich.progress"]  # `lazy import` is not in Python 3.12

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from .terminal import escape_control_characters


@contextmanager
def show_progress(total: int, unit: str) -> Iterator[Callable[[int, str], None]]:
    """Yields `update(completed, description)`. Shows a bar only if stderr is a terminal."""
    if not sys.stderr.isatty():
        yield lambda completed, description: None
        return

    with Progress(
        BarColumn(20),
        TextColumn(f"{{task.completed}}/{{task.total}} {unit}"),
        TimeElapsedColumn(),
        TextColumn("{task.description}", markup=False),
        console=Console(stderr=True),
        transient=True,
        refresh_per_second=4,
        redirect_stdout=False,
    ) as progress:
        task = progress.add_task("", total=total)
        yield lambda completed, description: progress.update(
            task, completed=completed, description=escape_control_characters(description)
        )
