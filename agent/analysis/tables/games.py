"""The `games` table: one row per game."""

from typing import Any

import pyarrow as pa  # type: ignore[import-untyped]

from ...replay.model import Replay
from ..summary import summarize_replay

GAME_FIELDS = {
    "seed": pa.int64(),
    "size": pa.int32(),
    "rules": pa.string(),
    "turns": pa.int32(),
    "finished": pa.bool_(),
    "winner": pa.int32(),
    "winner_name": pa.string(),
    "lead_changed_turn": pa.int32(),
}
TEAM_FIELDS = {
    "name": pa.string(),
    "city_tiles": pa.int32(),
    "units": pa.int32(),
    "coal_turn": pa.int32(),
    "uranium_turn": pa.int32(),
    "city_tiles_lost": pa.int32(),
    "fuel_gathered": pa.int64(),
    "fuel_wasted": pa.int64(),
    "rejected_commands": pa.int32(),
    "fault": pa.string(),
    "fault_turn": pa.int32(),
}
SCHEMA = pa.schema(
    GAME_FIELDS
    | {f"{name}_{team}": data_type for name, data_type in TEAM_FIELDS.items() for team in (0, 1)}
)


def compute_columns(replay: Replay) -> dict[str, list[Any]]:
    summary = summarize_replay(replay)
    row: dict[str, Any] = {
        "seed": summary.seed if -(2**63) <= (summary.seed or 0) < 2**63 else None,
        "size": summary.size,
        "rules": summary.rules,
        "turns": summary.turns,
        "finished": summary.finished,
        "winner": summary.winner,
        "winner_name": None if summary.winner is None else summary.teams[summary.winner],
        "lead_changed_turn": summary.lead_changed,
    }
    for team in 0, 1:
        fault = next((fault for fault in summary.faults if fault.team == team), None)
        team_values = {
            "name": summary.teams[team],
            "city_tiles": summary.tiles[team],
            "units": summary.units[team],
            "coal_turn": summary.coal[team],
            "uranium_turn": summary.uranium[team],
            "city_tiles_lost": sum(loss.tiles for loss in summary.cities_lost if loss.team == team),
            "fuel_gathered": summary.fuel_gathered and summary.fuel_gathered[team],
            "fuel_wasted": summary.fuel_wasted and summary.fuel_wasted[team],
            "rejected_commands": summary.dropped and sum(summary.dropped[team].values()),
            "fault": fault and fault.kind,
            "fault_turn": fault and fault.turn,
        }
        row |= {f"{name}_{team}": value for name, value in team_values.items()}
    return {name: [value] for name, value in row.items()}
