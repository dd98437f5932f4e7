"""Renders a view model as HTML: a self-contained page, or a page of a static site."""

import gzip
import html
from base64 import b64encode
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

import msgspec

from ..files import write_atomically
from ..replay.model import Replay
from .view_model import build_view_model

STATIC_DIRECTORY = files(__package__) / "static"
SCRIPT_NAME = "viewer.js"

_PAGE_START = (
    '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n<title>Lamplighter</title>\n'
)


def render_html(view_model: dict[str, Any]) -> str:
    return _PAGE_START + _render_application() + _render_data(view_model)


def write_viewer_script(directory: Path) -> None:
    """Writes the viewer's code as `directory/viewer.js`, for the pages of `write_game_page`."""
    # A classic script, since browsers refuse to load a module from a file: URL.
    script = b"document.write(%s);\n" % msgspec.json.encode(_render_application())
    write_atomically(directory / SCRIPT_NAME, script)


def write_game_page(replay: Replay, path: Path) -> None:
    """Writes a page that holds only the game, and loads `viewer.js` from its own directory.

    It works from a file: URL and from any static web server. Calls are independent of each other
    and of `write_viewer_script`, so worker processes can make them.
    """
    script = f'<script src="{SCRIPT_NAME}"></script>\n'
    write_atomically(path, (_PAGE_START + script + _render_data(build_view_model(replay))).encode())


def render_notebook_frame(replay: Replay) -> str:
    page = html.escape(render_html(build_view_model(replay)))
    return (
        '<iframe title="Lamplighter replay" sandbox="allow-scripts allow-forms"'
        f' style="width: 100%; height: 640px; border: 0" srcdoc="{page}"></iframe>'
    )


def _render_application() -> str:
    # A module inside a data URL has no base URL, so an import map resolves the imports.
    modules = {
        file.name: "data:text/javascript;base64,"
        + b64encode(file.read_bytes().replace(b'from "./', b'from "')).decode()
        for file in sorted(STATIC_DIRECTORY.iterdir(), key=str)
        if file.name.endswith(".js")
    }
    return Template((STATIC_DIRECTORY / "index.html").read_text("utf-8")).substitute(
        style=(STATIC_DIRECTORY / "style.css").read_text("utf-8"),
        modules=msgspec.json.encode({"imports": modules}).decode(),
    )


def _render_data(view_model: dict[str, Any]) -> str:
    data = b64encode(gzip.compress(msgspec.json.encode(view_model), 6, mtime=0)).decode()
    return f'<script id="view-model" type="application/octet-stream">{data}</script>\n'
