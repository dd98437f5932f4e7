"""A minimal rule-based bot: mine until full, then build by day or return at dawn and night."""

from math import inf

import numpy as np
from numpy.typing import NDArray

from ..core import constants as c
from ..core.actions import (
    JointAction,
    count_free_unit_slots,
    format_commands,
    get_actionable_tiles,
    get_tile_action_mask,
    get_unit_action_mask,
)
from ..core.game import Game
from ..core.paths import direction
from ..core.phase import Phase, get_phase
from ..explanation import Explanation, TileExplanation, UnitExplanation
from .arrays import Ints, count_researched_resources, get_distances

TASK_DESCRIPTIONS = {
    "mine": "not full, so to the nearest resource",
    "build": "full by day, so to the nearest empty cell",
    "return": "full at dawn or night, so to the nearest city",
}


class Baseline:
    def __init__(self, team: int) -> None:
        self._team = team
        self._explanation: Explanation | None = None
        self._last_action: JointAction | None = None

    @property
    def last_action(self) -> JointAction | None:
        return self._last_action

    def act(self, game: Game, deadline: float = inf) -> list[str]:
        is_day = get_phase(game.turn) is Phase.DAY
        unit_actions, units = _select_unit_actions(game, self._team, is_day)
        tile_actions, tiles = _select_tile_actions(game, self._team)
        action = JointAction(unit_actions, tile_actions)
        self._explanation = Explanation(
            stance="day" if is_day else "dawn or night", units=units, tiles=tiles
        )
        self.commit(game, action)
        return format_commands(game, self._team, action)

    def commit(self, game: Game, action: JointAction) -> None:
        self._last_action = action

    def explain(self) -> Explanation | None:
        return self._explanation


def _select_unit_actions(game: Game, team: int, is_day: bool) -> tuple[Ints, list[UnitExplanation]]:
    units, targets = game.units(team), _find_targets(game, team)
    full_cargo_task = "build" if is_day or not len(targets["return"]) else "return"
    action_mask = get_unit_action_mask(game, team)
    actions, explanations = np.full(len(units), c.STAY), []
    loads = units["cargo"].sum(axis=1).tolist()
    for i, (unit_id, x, y) in enumerate(units[["id", "x", "y"]].tolist()):
        task = "mine" if loads[i] < c.CAPACITY[c.WORKER] else full_cargo_task
        explanations.append(UnitExplanation(id=unit_id, job=task, reason=TASK_DESCRIPTIONS[task]))
        cells = targets[task]
        if not len(cells):
            continue
        target = int(cells[get_distances(game.size)[y * game.size + x, cells].argmin()])
        explanations[-1]["target"] = target
        target_y, target_x = divmod(target, game.size)
        move = direction((x, y), (target_x, target_y))
        arrival_action = c.BUILD if task == "build" else c.STAY
        action = arrival_action if move == c.CENTER else c.FIRST_MOVE + move
        actions[i] = action if action_mask[i, action] else c.STAY
    return actions, explanations


def _select_tile_actions(game: Game, team: int) -> tuple[Ints, list[TileExplanation]]:
    builds_worker = get_tile_action_mask(game, team)[:, c.TILE_WORKER]
    builds_worker[count_free_unit_slots(game, team) :] = False
    cells = get_actionable_tiles(game, team).tolist()
    explanations = [
        TileExplanation(cell=cell, reason="fewer workers than tiles" if builds else "research")
        for cell, builds in zip(cells, builds_worker.tolist(), strict=True)
    ]
    return np.where(builds_worker, c.TILE_WORKER, c.TILE_RESEARCH), explanations


def _find_targets(game: Game, team: int) -> dict[str, NDArray[np.intp]]:
    """By task: every cell where it can be performed."""
    resource, owner = game.cells["resource"], game.cells["owner"]
    is_minable = (resource != c.NONE) & (resource < count_researched_resources(game, team))
    return {
        "mine": np.flatnonzero(is_minable),
        "build": np.flatnonzero((resource == c.NONE) & (owner == c.NONE)),
        "return": np.flatnonzero(owner == team),
    }
