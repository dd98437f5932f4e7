"""Lets the planner override the network for a unit that has stayed idle too long.

The override lasts until the unit reaches its target, since the network would abandon a distant
target after one move.
"""

import numpy as np

from ..core import constants as c
from .arrays import Ints, Mask
from .planner.context import TurnContext
from .planner.plan import Plan
from .planner.tasks import BUILD, EXPAND, MINE

NEARLY_FULL_LOAD = 96  # a night turn consumes 4 wood
BLOCKING_DISTANCE = 2  # this near the opponent, a stationary unit is blocking, not idle


class IdleUnitTracker:
    def __init__(self, idle_timeout_turns: int) -> None:
        self._idle_timeout_turns = idle_timeout_turns
        self._idle_turns: dict[tuple[int, int], int] = {}  # by (unit id, cell); night not counted
        self._overridden_ids: set[int] = set()

    def get_override_mask(self, plan: Plan) -> Mask:
        """By unit: whether the planner overrides the network on the turn of `plan`."""
        return self._compute_override_mask(plan, self._count_idle_turns(plan.context))

    def record_plan(self, plan: Plan) -> None:
        """Advances past the turn of `plan`. Call it once per turn."""
        units, idle_turns = plan.context.units, self._count_idle_turns(plan.context)
        self._overridden_ids = set(units.id[self._compute_override_mask(plan, idle_turns)].tolist())
        self._idle_turns = dict(zip(_get_keys(plan.context), idle_turns.tolist(), strict=True))

    def _count_idle_turns(self, context: TurnContext) -> Ints:
        cells, loads = context.units.cell, context.units.load
        can_store = context.own_tiles[cells] | (loads < NEARLY_FULL_LOAD)
        is_mining = (context.harvest.fuel[cells] > 0) & can_store
        previous = np.array([self._idle_turns.get(key, -1) for key in _get_keys(context)], np.int64)
        return np.where(is_mining, 0, np.maximum(previous + (not context.game.night), 0))

    def _compute_override_mask(self, plan: Plan, idle_turns: Ints) -> Mask:
        context, tasks, units = plan.context, plan.tasks, plan.context.units
        is_timed_out = idle_turns >= self._idle_timeout_turns
        is_timed_out &= context.opponent_distance[units.cell] > BLOCKING_DISTANCE
        was_overridden = np.array([i in self._overridden_ids for i in units.id.tolist()], bool)
        is_building = tasks.type_id == BUILD.id
        is_unfinished = (tasks.target != units.cell) | (is_building & (units.load >= c.TILE_COST))
        is_eligible = tasks.type_id == EXPAND.id
        if context.research_progress < 1:  # later, the network conserves wood on purpose
            is_eligible |= is_building | (tasks.type_id == MINE.id)
        return np.asarray((is_timed_out | was_overridden) & is_eligible & is_unfinished)


def _get_keys(context: TurnContext) -> list[tuple[int, int]]:
    return list(zip(context.units.id.tolist(), context.units.cell.tolist(), strict=True))
