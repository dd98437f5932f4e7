"""Renders turns of a replay to a PNG, GIF or MP4 file."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from ..errors import InputError
from ..extras import require_extra
from ..files import check_writable, write_atomically
from ..replay.model import Replay
from ..suffixes import IMAGE_SUFFIXES, get_format_suffix
from .encoders import encode_gif, encode_mp4, encode_png
lazy from .frame import FrameRenderer

MIN_HEIGHT, MAX_HEIGHT = 180, 2160
MAX_FPS = 50  # browsers slow down a GIF with a shorter delay
MAX_PNG_FRAME_COUNT = 4

type Turns = int | tuple[int | None, int | None] | None


def render_replay(
    replay: Replay,
    output_path: Path | str,
    turns: Turns = None,
    *,
    height: int = 720,
    fps: int = 10,
    on_progress: Callable[[int], None] = lambda frame_count: None,
) -> None:
    """Writes `turns`: one turn, or the first and the last. The extension selects the format."""
    output_path = Path(output_path)
    suffix = get_format_suffix(output_path, IMAGE_SUFFIXES)
    selected_turns = select_turns(replay, turns, output_path)
    if height % 2 or not MIN_HEIGHT <= height <= MAX_HEIGHT:
        raise InputError(f"height must be even, from {MIN_HEIGHT} to {MAX_HEIGHT}, not {height}")
    if not 1 <= fps <= MAX_FPS:
        raise InputError(f"fps must be from 1 to {MAX_FPS}, not {fps}")
    require_extra("render", "fontconfig")
    check_writable(output_path)
    games = list(replay.states())
    renderer = FrameRenderer(replay, games, height)

    def render_frames() -> Iterator[Image.Image]:
        for frame_count, turn in enumerate(selected_turns, 1):
            yield renderer.render_frame(games[turn - games[0].turn])
            on_progress(frame_count)

    if suffix == ".png":
        content = encode_png(render_frames())
    else:
        content = (encode_gif if suffix == ".gif" else encode_mp4)(render_frames(), fps)
    write_atomically(output_path, content)


def select_turns(replay: Replay, turns: Turns, output_path: Path) -> list[int]:
    """A PNG shows the last turn by default, and evenly spaced turns of a range."""
    is_png = get_format_suffix(output_path, IMAGE_SUFFIXES) == ".png"
    min_turn, max_turn = next(replay.states()).turn, replay.last_state().turn
    if turns is None:
        turns = max_turn if is_png else (None, None)
    first, last = (turns, turns) if isinstance(turns, int | np.integer) else turns
    first, last = min_turn if first is None else first, max_turn if last is None else last
    for turn in first, last:
        if not min_turn <= turn <= max_turn:
            raise InputError(f"the replay has turns {min_turn} to {max_turn}, and no turn {turn}")
    if first > last:
        raise InputError(f"the first turn, {first}, is after the last turn, {last}")
    if not is_png:
        return list(range(first, last + 1))
    return sorted({round(turn) for turn in np.linspace(first, last, MAX_PNG_FRAME_COUNT).tolist()})
