"""`lamplighter render`."""

import re
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import InputError
from .output_paths import validate_output_path
from .progress import show_progress
from .terminal import print_escaped
lazy from ..rendering.replay import render_replay, select_turns
lazy from ..replay.reader import read_replay


def render(
    file: Annotated[Path, Argument(help="A replay of any format.")],
    out: Annotated[Path, Option(help="The .png, .gif or .mp4 file to write.")],
    turns: Annotated[
        str | None,
        Option(
            help="One turn, or FIRST:LAST, inclusive; either may be omitted.",
            show_default="all, or the last for a PNG",
        ),
    ] = None,
    height: Annotated[int, Option(help="The height of a 16:9 frame, in pixels.")] = 720,
    fps: Annotated[int, Option(help="Turns per second, in a GIF or an MP4.")] = 10,
) -> None:
    """Draw a game as an image or a video, without a browser."""
    turn_range = None if turns is None else _parse_turns(turns)
    validate_output_path(out, [file])
    replay = read_replay(file)
    selected_turns = select_turns(replay, turn_range, out)
    with show_progress(len(selected_turns), "turns") as update_progress:
        render_replay(
            replay,
            out,
            turn_range,
            height=height,
            fps=fps,
            on_progress=lambda frame_count: update_progress(frame_count, "rendering"),
        )
    first, last = selected_turns[0], selected_turns[-1]
    description = (
        f"turn {first}" if first == last else f"{len(selected_turns)} turns, from {first} to {last}"
    )
    print_escaped(f"Wrote {out}: {description}.")


def _parse_turns(text: str) -> int | tuple[int | None, int | None]:
    if not re.fullmatch(r"\d{1,9}|\d{0,9}:\d{0,9}", text):
        raise InputError(f"--turns must be a turn or a range, such as 120 or 100:140, not {text!r}")
    first, separator, last = text.partition(":")
    if not separator:
        return int(first)
    return int(first) if first else None, int(last) if last else None
