"""`lamplighter debug`."""

from pathlib import Path
from typing import Annotated
lazy import sys

from typer import Argument, Exit, Option

from ..errors import InputError
from . import options
from .log_output import LiveLog
from .terminal import escape_control_characters, print_escaped
lazy from ..arena.bot_spec import BotSpec, get_public_name, load_bot_spec
lazy from ..arena.debugging.runner import run_debug_session
lazy from ..arena.debugging.session import DebugSession, TurnReport
lazy from ..arena.game_runner import compute_bot_seeds
lazy from ..arena.players.factory import create_player
lazy from ..arena.replay_prefix import create_empty_replay, read_simulated_replay, validate_turn
lazy from ..arena.time_control import KAGGLE_CLOCK
lazy from ..core.constants import GAME_TURNS
lazy from ..replay.model import Replay

OPPONENT = "builtin:baseline"


def debug(
    bot: Annotated[str, Argument(help=options.BOT_HELP)],
    source: Annotated[
        Path | None,
        Option("--from", help="Show the bot this game.", show_default="a new one against baseline"),
    ] = None,
    turn: Annotated[
        int | None,
        Option(min=0, help="The turn to show.", show_default="that of its fault, or else all"),
    ] = None,
    team: Annotated[
        int | None,
        Option(min=0, max=1, help="The bot's team.", show_default="its own in the replay, or 0"),
    ] = None,
    use_pdb: Annotated[
        bool, Option("--pdb", help="Open the debugger at that turn, and after an exception.")
    ] = False,
    seed: Annotated[int | None, Option(help="The new game's map seed.", show_default="0")] = None,
    size: options.Size = None,
) -> None:
    """Run a bot up to a turn in this process, and show its commands and output."""
    if source and (seed is not None or size is not None):
        raise InputError("--seed and --size cannot be given with --from, whose replay sets the map")
    bot_spec = load_bot_spec(bot)
    replay = read_simulated_replay(source) if source else create_empty_replay(seed or 0, size)
    team = _find_team(bot_spec, replay) if team is None else team
    if turn is None:
        turn = next((fault.turn for fault in replay.faults if fault.team == team), None)
    elif source:
        validate_turn(replay, turn, source)
    elif turn >= GAME_TURNS:
        raise InputError(f"--turn must be from 0 to {GAME_TURNS - 1}, not {turn}")
    bot_seeds = compute_bot_seeds(replay.seed or 0)
    opponent = (
        None
        if source
        else create_player(load_bot_spec(OPPONENT), 1 - team, 0, KAGGLE_CLOCK, explain=False)
    )
    name = get_public_name(bot_spec)
    terminal = sys.stdout  # the bot's output replaces sys.stdout while it runs
    live_log = LiveLog([name, name], terminal)

    def print_turn(report: TurnReport) -> None:
        live_log.flush()
        for line in _format_turn(report):
            print(escape_control_characters(line), file=terminal)

    session = DebugSession(
        replay,
        team,
        turn,
        opponent,
        lambda turn, text: live_log.write(team, turn, text),
        print_turn,
    )
    recorded_seed = replay.bot_seeds[team]
    bot_seed = bot_seeds[team] if recorded_seed is None else recorded_seed
    failure = run_debug_session(bot_spec, session, bot_seed, use_pdb)
    live_log.flush()
    if session.first_divergent_turn is not None:
        print(
            f"Its commands first differ from the replay's on turn {session.first_divergent_turn}."
        )
    if failure:
        print_escaped(f"{name} (team {team}) {failure} on turn {session.game.turn}.")
        raise Exit(1)
    if turn is not None and session.game.over and session.game.turn <= turn:
        raise InputError(f"the game ended on turn {session.game.turn}, so it has no turn {turn}")


def _find_team(bot: BotSpec, replay: Replay) -> int:
    """The team with the bot's name, preferring one with a fault."""
    name = Path(get_public_name(bot))
    faulted_teams = {fault.team for fault in replay.faults}
    return max((0, 1), key=lambda team: (Path(replay.teams[team]) == name, team in faulted_teams))


def _format_turn(report: TurnReport) -> list[str]:
    lines = [f"Turn {report.turn}, commands: {', '.join(report.commands) or 'none'}"]
    lines += [f'  dropped "{command}": {reason}' for command, reason in report.rejected]
    if report.recorded is not None:
        lines.append(f"  in the replay: {', '.join(report.recorded) or 'none'}")
    return lines
