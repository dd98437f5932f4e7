"""Reports the problems of a run's bots, before its first game."""

from collections.abc import Sequence

from ..arena.entries import Entry
from ..errors import InputError
from .terminal import print_error


def format_entry_error(entry: Entry) -> str:
    """The error, preceded by the entry's name unless it contains it."""
    assert entry.error
    return (
        entry.error if entry.public_name in entry.error else f"{entry.public_name}: {entry.error}"
    )


def raise_entry_errors(entries: Sequence[Entry], consequence: str) -> None:
    """Raises InputError if any entry has an error. Several errors are printed first."""
    errors = list(dict.fromkeys(format_entry_error(entry) for entry in entries if entry.error))
    if len(errors) == 1:
        raise InputError(errors[0])
    for error in errors:
        print_error(error)
    if errors:
        raise InputError(consequence)
