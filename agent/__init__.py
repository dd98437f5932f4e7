"""Lamplighter: an agent, an exact engine and tools for Lux AI Season 1."""

from importlib import import_module
from typing import TYPE_CHECKING

from .display import html_formatters

if TYPE_CHECKING:
    from .arena.match_runner import Arena as Arena
    from .arena.single_game import play as play
    from .arena.statistics.sprt import Sprt as Sprt
    from .arena.time_control import Clock as Clock
    from .core.game import Game as Game
    from .errors import InputError as InputError
    from .replay.model import Replay as Replay
    from .replay.reader import read_replay as read_replay
    from .replay.writer import write_replay as write_replay

# Imported on first use, so that the command starts fast and a submission can omit modules.
_EXPORT_MODULES = {
    "Arena": ".arena.match_runner",
    "Clock": ".arena.time_control",
    "Sprt": ".arena.statistics.sprt",
    "play": ".arena.single_game",
    "Game": ".core.game",
    "InputError": ".errors",
    "Replay": ".replay.model",
    "read_replay": ".replay.reader",
    "write_replay": ".replay.writer",
}
__all__ = list(_EXPORT_MODULES)


def __getattr__(name: str) -> object:
    if name not in _EXPORT_MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_EXPORT_MODULES[name], __name__), name)


def _format_replay(replay: object) -> str:
    return str(import_module(".viewer.page", __name__).render_notebook_frame(replay))


html_formatters["Replay"] = _format_replay
