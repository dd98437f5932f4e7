"""Whether a unit's action follows the task that the planner assigned to it."""

from collections import deque
from typing import NamedTuple

import numpy as np

from ...core import constants as c
from ...core.actions import JointAction
from ...core.unit_arrays import UnitArrays
from ..arrays import Floats, Ints, Mask
from ..planner.plan import Plan
from ..planner.tasks import BUILD, FETCH, SUPPLY, TaskAssignments

MAX_COOLDOWN_TURNS = 6  # a cart's, at night


class _TurnRecord(NamedTuple):
    turn: int
    units: UnitArrays
    tasks: TaskAssignments
    first_steps: Ints
    planner_logits: Floats
    actions: Ints


class ActionHistory:
    """The last turns' committed actions, by which a unit on cooldown is judged."""

    def __init__(self) -> None:
        self._records: deque[_TurnRecord] = deque(maxlen=MAX_COOLDOWN_TURNS + 1)

    def record_action(self, plan: Plan, action: JointAction) -> None:
        """A second call on the same turn replaces the first."""
        while self._records and self._records[-1].turn >= plan.context.turn:
            self._records.pop()
        self._records.append(_create_record(plan, action))

    def get_adherence_mask(self, plan: Plan, action: JointAction) -> Mask:
        """By unit: whether `action` follows its task.

        A unit on cooldown does if it is on the target, or if its last action led to that target.
        """
        followed_targets: dict[int, int] = {}
        for record in self._records:
            if record.turn < plan.context.turn:
                is_en_route = _is_following(record) & (record.tasks.target != record.units.cell)
                targets = np.where(is_en_route, record.tasks.target, c.NONE)
                ids, ready = record.units.id, record.units.ready
                followed_targets.update(zip(ids[ready].tolist(), targets[ready], strict=True))
        units, targets = plan.context.units, plan.tasks.target
        previous_targets = [followed_targets.get(i, c.NONE) for i in units.id.tolist()]
        is_continuing = (targets == units.cell) | (targets == previous_targets)
        return np.where(units.ready, _is_following(_create_record(plan, action)), is_continuing)


def _create_record(plan: Plan, action: JointAction) -> _TurnRecord:
    context, first_steps = plan.context, plan.first_moves.first_steps
    return _TurnRecord(
        context.turn, context.units, plan.tasks, first_steps, plan.logits.units, action.units
    )


def _is_following(record: _TurnRecord) -> Mask:
    """By unit: its action starts a shortest route to the target, or performs the task there."""
    _, units, tasks, first_steps, planner_logits, actions = record
    is_move = (actions >= c.FIRST_MOVE) & (actions < c.BUILD)
    is_on_route = is_move & (first_steps << c.FIRST_MOVE >> actions & 1 == 1)
    can_build = (tasks.type_id == BUILD.id) & (units.load >= c.TILE_COST)
    is_exporting = (tasks.type_id == SUPPLY.id) | (tasks.type_id == FETCH.id)
    is_performing = actions == np.where(can_build, c.BUILD, c.STAY)
    is_performing |= is_exporting & (actions == planner_logits.argmax(axis=1))
    return np.where(tasks.target == units.cell, is_performing, is_on_route)
