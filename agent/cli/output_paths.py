"""Validates and chooses the path of a command's output file."""

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from ..errors import InputError
from ..files import check_writable, reserve_path
from ..suffixes import get_format_suffix


def validate_output_path(
    output_path: Path | None,
    input_files: Iterable[Path | str | None],
    suffixes: Sequence[str] = (),
) -> None:
    """Raises an error if --out is not writable, is an input, or has none of the `suffixes`.

    A path without an extension, such as /dev/stdout, gets the command's default format.
    """
    if output_path is None:
        return
    check_writable(output_path)
    if output_path.is_file() and output_path.stat().st_size:
        for path in map(Path, filter(None, input_files)):
            if path.exists() and output_path.samefile(path):
                raise InputError(f"--out would replace {path}, which is an input of this command")
    if suffixes and output_path.suffix:
        get_format_suffix(output_path, suffixes)


def reserve_output_path(output_path: Path | None, default: Path) -> AbstractContextManager[Path]:
    """Uses --out if given, else `default`, with a numeric suffix if that exists."""
    return reserve_path(default) if output_path is None else nullcontext(output_path)
