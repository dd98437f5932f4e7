"""Rich tables for the reports of `match`, `tournament` and `tune`."""

from rich.box import SIMPLE_HEAD
from rich.console import Console
from rich.table import Column, Table

NAME_WIDTH = 36


def create_console() -> Console:
    """Interprets no markup in bot names, and never drops a column to fit the terminal."""
    return Console(markup=False, emoji=False, highlight=False, soft_wrap=True, width=10_000)


def create_table(name_header: str, *number_headers: str) -> Table:
    columns = (Column(name, justify="right", no_wrap=True) for name in number_headers)
    names = Column(name_header, overflow="fold", max_width=NAME_WIDTH)
    return Table(names, *columns, box=SIMPLE_HEAD, pad_edge=False)
