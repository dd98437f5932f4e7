"""The `turns` table: one row per team and state."""

from typing import Any

import pyarrow as pa  # type: ignore[import-untyped]

from ...core.constants import RESOURCE_NAMES
from ...core.team_totals import compute_team_totals
from ...replay.model import Replay

SCHEMA = pa.schema(
    {
        "turn": pa.int32(),
        "team": pa.int32(),
        "name": pa.string(),
        "night": pa.bool_(),
        "city_tiles": pa.int32(),
        "cities": pa.int32(),
        "workers": pa.int32(),
        "carts": pa.int32(),
        "research": pa.int32(),
        "city_fuel": pa.int64(),
        "city_upkeep": pa.int32(),
        **{f"cargo_{name}": pa.int64() for name in RESOURCE_NAMES},
        "fuel_gathered": pa.int64(),
        "fuel_wasted": pa.int64(),
        **{f"map_{name}": pa.int64() for name in RESOURCE_NAMES},
    }
)


def compute_columns(replay: Replay) -> dict[str, Any]:
    totals = compute_team_totals(replay.simulate() if replay.simulated else replay.states())
    columns: dict[str, Any] = {name: totals[name] for name in totals.dtype.names or ()}
    columns["name"] = pa.array(replay.teams).take(totals["team"])
    columns["night"] = totals["night"].astype(bool)
    if not replay.simulated:
        columns["fuel_gathered"] = columns["fuel_wasted"] = pa.nulls(len(totals), pa.int64())
    return columns
