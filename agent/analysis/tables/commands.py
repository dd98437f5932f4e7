"""The `commands` table: one row per command sent, with its validation result."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import pyarrow as pa  # type: ignore[import-untyped]

from ...core.game import Game
from ...replay.model import Replay

SCHEMA = pa.schema(
    {
        "turn": pa.int32(),
        "team": pa.int32(),
        "name": pa.string(),
        "command": pa.string(),
        "action": pa.string(),
        "unit_id": pa.int32(),
        "x": pa.int32(),
        "y": pa.int32(),
        "direction": pa.string(),
        "status": pa.string(),
        "rejection_reason": pa.string(),
    }
)
UNIT_ACTIONS = {"m": "move", "bcity": "build_city", "t": "transfer", "p": "pillage"}
TILE_ACTIONS = {"r": "research", "bw": "build_worker", "bc": "build_cart"}
ANNOTATION_OPCODES = ("dc", "dx", "dl", "dt", "dst")
DIRECTIONS = {name[0]: name for name in ("north", "east", "south", "west", "center")}


class ParsedCommand(NamedTuple):
    action: str | None = None
    unit_id: int | None = None
    position: tuple[int, int] | tuple[None, None] = (None, None)  # of a city tile
    direction: str | None = None


def compute_columns(replay: Replay) -> dict[str, Any]:
    rows: list[tuple[Any, ...]] = []
    for game, next_game in pairwise(replay.states()):
        turn, blocked_unit_ids = game.turn, next_game.blocked
        for team, commands in enumerate(replay.commands[turn]):
            units = game.units(team)
            positions = zip(units["x"].tolist(), units["y"].tolist(), strict=True)
            unit_positions = dict(zip(units["id"].tolist(), positions, strict=True))
            reasons = _match_rejection_reasons(commands, next_game, team)
            name = replay.teams[team]
            for command, reason in zip(commands, reasons, strict=True):
                action, unit_id, position, direction = _parse_command(command)
                x, y = unit_positions.get(unit_id, position)
                if not replay.simulated:
                    status = None
                elif reason:
                    status = "rejected"
                else:
                    status = "blocked" if unit_id in blocked_unit_ids else "accepted"
                rows.append(
                    (turn, team, name, command, action, unit_id, x, y, direction, status, reason)
                )
    columns = zip(*rows, strict=True) if rows else [()] * len(SCHEMA)
    return dict(zip(SCHEMA.names, columns, strict=True))


def _match_rejection_reasons(commands: list[str], next_game: Game, team: int) -> list[str | None]:
    """Matches from the end, since of two equal commands the engine can accept only the first."""
    rejections = [rejection for rejection in next_game.dropped if rejection.team == team]
    reasons: list[str | None] = [None] * len(commands)
    index = len(commands)
    for rejection in reversed(rejections):
        index -= 1
        while commands[index] != rejection.command:
            index -= 1
        reasons[index] = rejection.reason
    return reasons


@lru_cache(2**14)
def _parse_command(command: str) -> ParsedCommand:
    """Extracts the fields that are readable. Only the engine validates a command."""
    opcode, _, operands = command.partition(" ")
    if opcode in UNIT_ACTIONS:
        unit, _, argument = operands.partition(" ")
        match = re.fullmatch(r"u_([1-9][0-9]{0,8})", unit)
        direction = DIRECTIONS.get(argument) if opcode == "m" else None
        unit_id = int(match[1]) if match else None
        return ParsedCommand(UNIT_ACTIONS[opcode], unit_id, direction=direction)
    if opcode in TILE_ACTIONS:
        if match := re.fullmatch(r"([0-9]{1,9})(?:\.0*)? ([0-9]{1,9})(?:\.0*)?\s*", operands):
            return ParsedCommand(TILE_ACTIONS[opcode], position=(int(match[1]), int(match[2])))
        return ParsedCommand(TILE_ACTIONS[opcode])
    return ParsedCommand("annotation" if opcode in ANNOTATION_OPCODES else None)
