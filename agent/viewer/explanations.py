"""Reconciles stored explanations with the commands that were played, for display.

Release 0.5.0 stored the planner's task whether or not the unit followed it, and no deciding step.
Its entries are rewritten in today's form. The replay itself is not changed.
"""

import re
from itertools import islice
from typing import Any, cast

from ..core import constants as c
from ..core.actions import get_actionable_tiles, parse_commands
from ..core.game import Game
from ..explanation import (
    ACTION_NAMES,
    NO_TASK,
    TILE_ACTION_NAMES,
    Explanation,
    TileExplanation,
    UnitExplanation,
)
from ..policy.arrays import get_destinations
from ..replay.model import Replay
from .hints import ExplanationsByTurn

MIN_DISPLAYED_VALUE = 0.001  # in tiles a turn

_LEGACY_REASON = re.compile(
    r"(?:(?P<action>[a-z ]+), (?P<percent>\d+%) by the network; "
    r"(?P<source>the planner insists|the planner's job): )?"
    r"(?P<task>.*?)(?P<deviation>; hands its cargo on|; another action for now)?"
    r"(?P<search>; changed by looking ahead)?",
    re.DOTALL,
)
_LEGACY_TILE_ACTIONS = {
    "research ": "research",
    "a worker": "worker",
    "a cart": "cart",
    "no unit to make": "wait",
    "the network sees nothing": "wait",
}
_TASK_VALUE = re.compile(r"\b(\d(?:\.\d+)?e[-+]\d+|0\.000\d+)(?= tiles a turn)")
_TASKS_THAT_BUILD = ("build", "settle", "errand", "ordered")
_TASKS_THAT_TRANSFER = ("supply", "fetch")
_UNEXPLAINED = "the replay does not record why"


def reconcile_explanations(
    replay: Replay, explanations_by_turn: ExplanationsByTurn, start_index: int = 0
) -> ExplanationsByTurn:
    """Returns copies for the states from `start_index` on. A hint is matched to its commands."""
    if not explanations_by_turn:
        return {}
    reconciled = {}
    next_entries: dict[int, UnitExplanation] = {}  # by unit id: of the next turn on which it acts
    for game in reversed(list(islice(replay.states(), start_index, None))):
        explanations = list(explanations_by_turn.get(game.turn, (None, None)))
        played = replay.commands[game.turn] if game.turn < len(replay.commands) else ([], [])
        for team, explanation in enumerate(explanations):
            if explanation is not None:
                hint_commands = cast(dict[str, Any], explanation).get("hint_commands")
                explanations[team] = (
                    _reconcile_team(explanation, game, team, played[team], next_entries)
                    if hint_commands is None
                    else _reconcile_team(explanation, game, team, hint_commands, {})
                )
        reconciled[game.turn] = explanations[0], explanations[1]
    return reconciled


def _reconcile_team(
    explanation: Explanation,
    game: Game,
    team: int,
    commands: list[str],
    next_entries: dict[int, UnitExplanation],
) -> Explanation:
    """Updates `next_entries`. Drops the entries of actors that do not exist."""
    unit_actions, tile_actions = parse_commands(game, team, commands)
    rows = game.units(team)[["id", "cell", "cooldown"]].tolist()
    entries = {entry["id"]: entry for entry in explanation["units"]}
    units = []
    for (unit_id, cell, cooldown), action in zip(rows, unit_actions.tolist(), strict=True):
        if not (entry := entries.get(unit_id)):
            continue
        if cooldown >= 1:
            entry = _reconcile_cooldown(entry, next_entries.get(unit_id))
        elif "decided_by" not in entry:
            entry = next_entries[unit_id] = _upgrade_unit(entry, cell, action, game.size)
        elif entry.get("action") == ACTION_NAMES[action]:
            next_entries[unit_id] = entry
        else:
            entry = next_entries[unit_id] = _create_unexplained_unit(unit_id, action)
        units.append(_format_task_values(entry))
    actions_by_cell = dict(
        zip(get_actionable_tiles(game, team).tolist(), tile_actions.tolist(), strict=True)
    )
    tiles = [
        _reconcile_tile(tile, TILE_ACTION_NAMES[actions_by_cell[tile["cell"]]])
        for tile in explanation["tiles"]
        if tile["cell"] in actions_by_cell
    ]
    return {**explanation, "units": units, "tiles": tiles}


def _create_unexplained_unit(unit_id: int, action: int) -> UnitExplanation:
    name = ACTION_NAMES[action]
    return UnitExplanation(id=unit_id, job=NO_TASK, action=name, reason=f"{name}: {_UNEXPLAINED}")


def _reconcile_cooldown(
    entry: UnitExplanation, next_entry: UnitExplanation | None
) -> UnitExplanation:
    """A unit that cannot act follows its task only if its next action does."""
    if entry["job"] in (NO_TASK, "ordered") or next_entry is None:
        return entry
    target = entry.get("target")
    if (entry["job"], target) == (next_entry["job"], next_entry.get("target")):
        entry = entry.copy()
        if entry.get("route", [])[:2] != next_entry.get("route", [])[:2]:
            entry.pop("route", None)
        return entry
    proposal = entry["reason"].removeprefix("on cooldown; ")
    return UnitExplanation(id=entry["id"], job=NO_TASK, reason="on cooldown", proposal=proposal)


def _upgrade_unit(entry: UnitExplanation, cell: int, action: int, size: int) -> UnitExplanation:
    match = _LEGACY_REASON.fullmatch(entry["reason"])
    assert match is not None
    name, task, preferences = ACTION_NAMES[action], match["task"], entry.get("preferences", {})
    if match["action"] not in (None, name):  # a human's order displaced the bot's action
        return _create_unexplained_unit(entry["id"], action)
    is_transfer = c.FIRST_TRANSFER <= action < c.PILLAGE
    is_planner_choice = not match["action"] and not match["deviation"]
    is_following = _follows_task(entry, cell, action, size, is_planner_choice)
    is_likeliest = preferences.get(name, 0) >= max(preferences.values(), default=1)

    result = UnitExplanation(id=entry["id"], job=NO_TASK, action=name, reason="")
    if entry["job"] == "ordered":
        decided_by, cause = "player", task
    elif match["search"]:
        decided_by, cause = (
            "search",
            f"search changed the action; the network gave it {match['percent']}",
        )
    elif match["action"] and is_likeliest:
        decided_by, cause = "network", f"the network's likeliest action, at {match['percent']}"
    elif match["action"]:
        is_imposed = is_following and match["source"] == "the planner insists"
        decided_by = "planner" if is_imposed else ""
        step = (
            "the planner insisted"
            if is_imposed
            else "the replay does not record which step chose it"
        )
        cause = f"the network gave it {match['percent']}, and {step}"
    elif is_transfer and match["deviation"]:
        decided_by, cause = "", "hands its cargo on"
    elif is_following:
        decided_by, cause = "planner", task
    else:
        decided_by, cause = "", _UNEXPLAINED
    result["reason"] = f"{name}: {cause}" + f"; {task}" * (is_following and cause != task)
    if decided_by:
        result["decided_by"] = decided_by
    if preferences:
        result["preferences"] = preferences
    if not is_following:
        if cause != task:
            result["proposal"] = task
        return result
    result["job"] = entry["job"]
    if "target" in entry:
        result["target"] = entry["target"]
    if "runner_up" in entry:
        result["runner_up"] = entry["runner_up"]
    if _is_on_route(entry, cell, action, size):
        result["route"] = entry["route"]
    return result


def _get_destination(cell: int, action: int, size: int) -> int:
    return int(get_destinations(size)[cell, action]) if c.STAY < action < c.BUILD else cell


def _is_on_route(entry: UnitExplanation, cell: int, action: int, size: int) -> bool:
    next_cell = next((other for other in entry.get("route", ()) if other != cell), None)
    return next_cell == _get_destination(cell, action, size)


def _follows_task(
    entry: UnitExplanation, cell: int, action: int, size: int, is_planner_choice: bool
) -> bool:
    target = entry.get("target")
    if target is None or _is_on_route(entry, cell, action, size):
        return True
    if target == cell:
        if action == c.BUILD:
            return entry["job"] in _TASKS_THAT_BUILD
        is_transfer = c.FIRST_TRANSFER <= action < c.PILLAGE
        return action == c.STAY or (is_transfer and entry["job"] in _TASKS_THAT_TRANSFER)
    # The planner may take another route of equal cost.
    before, after = (
        abs(other % size - target % size) + abs(other // size - target // size)
        for other in (cell, _get_destination(cell, action, size))
    )
    return is_planner_choice and after < before


def _reconcile_tile(entry: TileExplanation, action_name: str) -> TileExplanation:
    legacy_names = (
        name for prefix, name in _LEGACY_TILE_ACTIONS.items() if entry["reason"].startswith(prefix)
    )
    if (entry.get("action") or next(legacy_names, action_name)) == action_name:
        return entry
    return TileExplanation(cell=entry["cell"], reason=f"{action_name}: {_UNEXPLAINED}")


def _format_task_values(entry: UnitExplanation) -> UnitExplanation:
    """Release 0.5.0 wrote very small and very large values in scientific notation."""

    def format_value(match: re.Match[str]) -> str:
        value = float(match[0])
        return f"under {MIN_DISPLAYED_VALUE}" if value < MIN_DISPLAYED_VALUE else f"{value:.0f}"

    entry = entry.copy()
    for key in "reason", "runner_up", "proposal":
        if key in entry:
            entry[key] = _TASK_VALUE.sub(format_value, entry[key])
    return entry
