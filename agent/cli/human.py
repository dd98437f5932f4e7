"""`lamplighter play human`."""

import sys
from collections.abc import Callable, Sequence
from contextlib import suppress

from ..arena.bot_spec import BUILT_IN_PREFIX, check_unambiguous
from ..arena.game_runner import GameRunner
from ..errors import InputError
from ..policy.strategy import BUILT_INS
from ..replay.model import Replay
from ..viewer import HUMAN
from .view import open_in_browser
lazy from ..viewer.server import Server
lazy from ..viewer.session import Session


def find_human_team(bots: Sequence[str]) -> int | None:
    if HUMAN in bots:
        check_unambiguous(HUMAN)
    teams = [team for team, bot in enumerate(bots) if bot.removeprefix(BUILT_IN_PREFIX) == HUMAN]
    if len(teams) > 1:
        raise InputError("only one of BOT and RIVAL can be human")
    return teams[0] if teams else None


def get_recorded_players(replay: Replay) -> list[str]:
    """The BOT arguments that continue a human's game. Only built-ins: a replay is untrusted."""
    for name in replay.teams:
        if name not in (HUMAN, *BUILT_INS):
            arguments = f"{HUMAN} RIVAL" if replay.teams[0] == HUMAN else f"RIVAL {HUMAN}"
            raise InputError(
                f"that game was against {name}: to continue it, name both sides, "
                f"as in `lamplighter play {arguments} --from ...`"
            )
    return [f"{BUILT_IN_PREFIX}{name}" for name in replay.teams]


def play_in_browser(
    runner: GameRunner,
    team: int,
    save_replay: Callable[[], None],
    ignore_interrupts: Callable[[], None],
) -> None:
    """Returns when the player quits or interrupts."""
    runner.check_startup()
    session = Session(runner, team)
    save_replay()  # fails before the game starts if the path is not writable
    try:
        with Server(session, save_replay) as server, suppress(KeyboardInterrupt):
            open_in_browser(server.url)
            print("Every turn is saved. Press Ctrl-C to quit.", file=sys.stderr)
            server.quit.wait()
            ignore_interrupts()
    finally:
        save_replay()
