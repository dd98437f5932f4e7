"""Step 5: assigns one task to each unit, in a single matching over all bids."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ...core import constants as c
from ...core.assignment import filter_bids, solve_matching
from ...core.routes import Stops
from ..arrays import Ints
from .context import TurnContext
from .coordinator import ValueWeights
from .tasks import IDLE, Bids, TaskAssignments, TaskType

IDLE_VALUE = 1e-9  # positive, so that every unit has a valid bid


class Allocation(NamedTuple):
    tasks: TaskAssignments
    task_types: Mapping[int, TaskType]  # by id, for every type with bids on this turn
    options: TaskAssignments  # a row per valid bid
    option_units: Ints


def allocate_tasks(context: TurnContext, weights: ValueWeights, bids: Sequence[Bids]) -> Allocation:
    """Maximizes the sum over all units of value / (duration + `weights.duration_offset`)."""
    bids = [_create_idle_bids(context), *bids]
    type_id, unit, cell, slot, value, duration, is_stranded = filter_bids(
        [
            (
                task_type.id,
                arrivals,
                np.ascontiguousarray(values, np.float32),
                np.ascontiguousarray(durations, np.float32),
                None if slots is None else np.ascontiguousarray(slots, np.int64),
            )
            for task_type, arrivals, values, durations, slots in bids
        ]
    )
    value -= weights.unit_loss * is_stranded
    value_per_turn = value / (duration + weights.duration_offset) * context.tie_break_noise[cell]
    hysteresis = context.settings.assignment.loyalty
    value_per_turn[context.previous.target[unit] == cell] *= hysteresis

    options = TaskAssignments(type_id, cell, value, value_per_turn)
    tasks = options.take_rows(solve_matching(context.unit_count, unit, slot, value_per_turn))
    return Allocation(tasks, {bid.task_type.id: bid.task_type for bid in bids}, options, unit)


def find_runner_up_tasks(allocation: Allocation) -> TaskAssignments:
    """By unit: its best option of another type than its task, or IDLE."""
    tasks, _, options, units = allocation
    is_eligible = (options.type_id != tasks.type_id[units]) | (options.type_id == IDLE.id)
    values, no_slots = np.where(is_eligible, options.value_per_turn, 0), np.full_like(units, c.NONE)
    return options.take_rows(solve_matching(len(tasks.type_id), units, no_slots, values))


def _create_idle_bids(context: TurnContext) -> Bids:
    zeros = np.zeros(context.unit_count, np.float32)
    arrivals = Stops(np.arange(context.unit_count), context.units.cell, *[zeros] * 5)
    return Bids(IDLE, arrivals, zeros + IDLE_VALUE, zeros)
