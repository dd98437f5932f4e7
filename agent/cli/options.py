"""Arguments and options shared by the commands that play games."""

import re
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from ..errors import InputError
lazy from ..arena.replay_prefix import load_replay_prefix
lazy from ..replay.model import Replay

DEFAULT_BOT = "builtin:lamplighter"
BOT_HELP = (
    "A built-in (lamplighter, planner, baseline, idle) as NAME or builtin:NAME, a strategy.toml, "
    "a kit bot or a Kaggle agent as a file, a directory, a zip or a tarball, or 'cmd:COMMAND'."
)

Size = Annotated[int | None, Option(help="12, 16, 24 or 32.", show_default="chosen by the seed")]
AsJson = Annotated[bool, Option("--json", help="Print only JSON.")]
Python = Annotated[
    str | None,
    Option(help="The Python interpreter for external bots.", show_default="Lamplighter's own"),
]
SearchBudget = Annotated[
    float | None,
    Option(
        help="The search budget of BOT or, if BOT has no network, of its opponents. 0 for none.",
        show_default="the strategy's, usually 1",
    ),
]
TurnTime = Annotated[float, Option(help="The time limit per turn, in seconds.")]
Overage = Annotated[float, Option(help="Extra seconds per bot and game, beyond --turn-time.")]
SourceReplay = Annotated[Path | None, Option("--from", help="Continue this replay from --turn.")]
Turn = Annotated[int | None, Option(help="With --from, the first turn to play.")]

FirstSeed = Annotated[int, Option(help="The first seed.")]
Jobs = Annotated[
    int | None, Option(help="The number of concurrent games.", show_default="one per core")
]
Scheduler = Annotated[str | None, Option(help="Play on the Dask cluster at this address.")]
ResultsDirectory = Annotated[
    Path | None, Option(help="The directory for results and replays.", show_default="in matches/")
]
Resume = Annotated[
    bool,
    Option(
        "--resume", help="Reuse the stored games of external bots, assuming they are unchanged."
    ),
]
ReplayRetentionChoice = Literal["all", "losses", "faults"]
ReplayRetention = Annotated[ReplayRetentionChoice, Option(help="The games whose replays are kept.")]


def load_prefix_option(source: Path | None, turn: int | None, size: int | None) -> Replay | None:
    """The replay prefix that --from and --turn select, if they are given."""
    if source is None and turn is None:
        return None
    if source is None or turn is None:
        raise InputError("--from and --turn must be given together")
    if size is not None:
        raise InputError("--size cannot be given with --from, whose replay sets the map")
    return load_replay_prefix(source, turn)


def format_file_stem(*bot_names: str) -> str:
    """A short, portable stem: "planner-vs-mybot" for planner and ../mybot/main.py."""
    names = []
    for bot in bot_names[:4]:
        words = re.findall(r"[\w-]+", re.sub(r"/main\.\w+$|\.\w+(\.gz)?$", "", bot), re.ASCII)
        names.append(words[-1].strip("-")[:24] if words else "bot")
    return "-vs-".join(names)
