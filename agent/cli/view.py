"""`lamplighter view`."""

from pathlib import Path
from typing import Annotated
lazy import sys
lazy import webbrowser

from typer import Argument, Option

from .analyze import analyze_with_progress
from .output_paths import reserve_output_path, validate_output_path
from .progress import show_progress
lazy from ..analyzer import Analysis
lazy from ..files import write_atomically
lazy from ..replay.model import Replay
lazy from ..replay.reader import read_replay
lazy from ..viewer.hints import ExplanationsByTurn, generate_hints
lazy from ..viewer.page import render_html
lazy from ..viewer.view_model import build_view_model


def view(
    file: Annotated[Path, Argument(help="A replay of any format.")],
    why: Annotated[
        bool, Option("--why", help="Add what Lamplighter would have played on each turn.")
    ] = False,
    analyze: Annotated[
        bool, Option("--analyze", help="Mark the mistakes, and draw the better moves.")
    ] = False,
    out: Annotated[Path | None, Option(help="Write the page here, and do not open it.")] = None,
) -> None:
    """Watch a game in the browser."""
    validate_output_path(out, [file], [".html", ".htm"])
    replay = read_replay(file)
    explanations = None
    if why:
        with show_progress(len(replay.commands), "turns") as update_progress:
            explanations = generate_hints(
                replay, lambda turn: update_progress(turn, "generating hints")
            )
    show_page(replay, file, explanations, out, analyze_with_progress(replay) if analyze else None)


def show_page(
    replay: Replay,
    file: Path,
    explanations: ExplanationsByTurn | None = None,
    out: Path | None = None,
    analysis: Analysis | None = None,
) -> None:
    """Writes the viewer page. Without `out`, names it after `file` and opens it."""
    name = file.name.partition(".")[0] or "replay"
    with reserve_output_path(out, Path("replays", f"{name}.html")) as path:
        view_model = build_view_model(replay, explanations, analysis=analysis)
        write_atomically(path, render_html(view_model).encode())
    if out is None:
        open_in_browser(path.absolute().as_uri())


def open_in_browser(url: str) -> None:
    print(f"Opening {url}", file=sys.stderr, flush=True)
    if not webbrowser.open(url):
        print("No browser was found: open that address yourself.", file=sys.stderr, flush=True)
