"""`lamplighter convert`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from ..errors import InputError
from ..replay.directory import REPLAY_SUFFIXES
from .output_paths import validate_output_path
lazy from ..replay.reader import read_replay
lazy from ..replay.writer import write_replay


def convert(
    file: Annotated[Path, typer.Argument(help="A replay of any format.")],
    to: Annotated[
        Literal["kaggle", "cli"],
        typer.Option(help="A Kaggle episode, or the format of the lux-ai-2021 command."),
    ],
    out: Annotated[Path, typer.Option(help="The file to write; .gz, .xz or .zip compresses it.")],
) -> None:
    """Convert a replay to a format that the official tools accept."""
    validate_output_path(out, [file], REPLAY_SUFFIXES)
    replay = read_replay(file)
    try:
        write_replay(replay, out, to)
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
