"""Task types, the bids for them, and their assignment to units."""

import zlib
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...core.routes import Stops
from ..arrays import Floats, Ints, Mask


@dataclass(frozen=True)
class TaskType:
    name: str  # identifies the type; explanations store it as `job`
    description: str  # precedes the target's coordinates in an explanation
    overrides_network: bool = False  # the unit follows the planner, whatever the network prefers

    @cached_property
    def id(self) -> int:
        """The type's value in arrays: a hash of `name`, so that types need no registry."""
        if self.name == "idle":
            return 0  # `AssignmentHistory` reports task 0 for a new unit
        return zlib.crc32(self.name.encode()) >> 1


IDLE = TaskType("idle", "nothing useful is within reach")
MINE = TaskType("mine", "fill up at")
BUILD = TaskType("build", "build at")
DELIVER = TaskType("deliver", "bring fuel to")
MINE_FROM_CITY = TaskType("tend", "mine for the city from")
EXPAND = TaskType("settle", "settle the cluster at")
SHELTER = TaskType("shelter", "wait in safety at")
SUPPLY = TaskType("supply", "hand wood out of the forest from")
FETCH = TaskType("fetch", "carry wood out through the wall at")
RESCUE = TaskType("rescue", "save the city from going dark at", overrides_network=True)
OPENING = TaskType("errand", "open the game by taking the forest at", overrides_network=True)


class Bids(NamedTuple):
    """One bid per row of `arrivals`: that row's unit performs the task on that row's cell.

    Bids compete by value per turn. One without a positive value and a finite duration is ignored.
    """

    task_type: TaskType
    arrivals: Stops
    value: Floats  # in city tiles
    duration: Floats  # in turns, including the travel
    # At most one unit gets each slot (0 to 2047; -1 for no limit). Slots below size ** 2 are the
    # cells, so a task that occupies its cell passes `arrivals.cell`.
    slots: Ints | None = None


class TaskAssignments(NamedTuple):
    """By unit, in the order of `Game.units`."""

    type_id: Ints  # a `TaskType.id`
    target: Ints  # a cell; for an idle unit, its own
    value: Floats  # in city tiles
    value_per_turn: Floats

    def take_rows(self, indices: Ints) -> "TaskAssignments":
        type_id, target, value, value_per_turn = self
        return TaskAssignments(
            type_id[indices], target[indices], value[indices], value_per_turn[indices]
        )


def is_idle_task(type_ids: Ints) -> Mask:
    """Whether each task consists of waiting."""
    return np.asarray((type_ids == IDLE.id) | (type_ids == SHELTER.id) | (type_ids == SUPPLY.id))
