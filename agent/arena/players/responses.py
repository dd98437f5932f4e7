"""The kit protocol's text: a turn's input, and the commands and stray output of a response."""

import re
from collections.abc import Collection

from ...core.game import Game

# Replay bytes per bot and turn. They keep a replay within the reader's size limit.
MAX_REJECTED_BYTES = 4_000
MAX_ANNOTATION_BYTES = 100_000
COMMAND_OVERHEAD_BYTES = 27  # the JSON around one command

_ANNOTATION_PREFIX = "d"
_COMMAND_LINE = re.compile(r"([mtp] u_|bcity u_|(r|bw|bc|dc|dx|dl|dt) -?\d|dst |D_FINISH$)")


def format_kit_input(game: Game, team: int, extra_lines: str = "") -> str:
    headers = f"{team}\n{game.size} {game.size}\n" if game.turn == 0 else ""
    return headers + extra_lines + game.observation_text()


def extract_printed_text(output: str) -> str:
    """The lines of a kit bot's standard output that are neither empty nor commands."""
    lines = output.splitlines()
    return "".join(f"{line}\n" for line in lines if line and not _COMMAND_LINE.match(line))


def parse_response(response: str, game: Game, team: int) -> tuple[list[str], str]:
    """Returns the commands to record and the stray output, whose removal does not affect play."""
    commands = list(filter(None, response.replace("\r\n", ",").replace("\n", ",").split(",")))
    if _compute_size(commands) <= MAX_REJECTED_BYTES:
        return commands, ""
    unique_commands = list(dict.fromkeys(commands))  # the engine accepts a command once at most
    next_state = game.copy()
    next_state.step(*(([], unique_commands) if team else (unique_commands, [])))
    rejected = {dropped.command for dropped in next_state.dropped}
    accepted = [command for command in unique_commands if command not in rejected]
    annotations = {command for command in accepted if command.startswith(_ANNOTATION_PREFIX)}
    if _compute_size(annotations) > MAX_ANNOTATION_BYTES:
        rejected |= annotations
        accepted = [command for command in accepted if command not in annotations]
    if _compute_size(commands) - _compute_size(accepted) <= MAX_REJECTED_BYTES:
        return commands, ""
    return accepted, ",".join(command for command in commands if command in rejected)


def _compute_size(commands: Collection[str]) -> int:
    return sum(map(len, commands)) + COMMAND_OVERHEAD_BYTES * len(commands)
