"""The sentences of an explanation."""

from collections.abc import Sequence

from ...core import constants as c
from ..logit_trace import PLANNER
from ..planner.context import TurnContext
from ..planner.plan import Plan
from ..planner.tasks import IDLE, TaskAssignments
from .attribution import COLLISION, SEARCH, Attribution

MIN_SHOWN_VALUE = 0.001  # in city tiles per turn

_CAUSES = {
    PLANNER: "the planner tips the balance",
    SEARCH: "changed by looking ahead",
    COLLISION: "that conflicts with another of our units",
    "unsafe move": "that is blocked or fatal",
    "unsafe build": "a tile here would leave its city short of fuel tonight",
    "depleted city": "that ends in a city that goes dark this turn",
    "useless research": "nothing is left to research on this map",
    "research rush": "the opening rushes to coal",
    "stay penalty": "staying has a small penalty",
    "collision risk": "an enemy unit is likely to block that",
}
OVERRIDE_CAUSE = "the planner insists"
UNIT_CAP_CAUSE = "other tiles take the free unit slots"


def describe_choice(attribution: Attribution, names: Sequence[str], cause: str | None) -> str:
    """`cause` replaces the usual one for the attribution's step."""
    action, step, overruled = attribution[:3]
    if overruled is not None:
        return f"{names[action]} instead of {names[overruled]}: {cause or _CAUSES[step]}"
    return f"{names[action]}, the {step}'s choice"


def describe_task(plan: Plan, tasks: TaskAssignments, unit: int) -> str:
    if (type_id := tasks.type_id.item(unit)) == IDLE.id:
        return IDLE.description
    task_type = plan.allocation.task_types[type_id]
    y, x = divmod(tasks.target.item(unit), plan.context.size)
    description = f"{task_type.description} ({x}, {y})"
    if task_type.overrides_network:  # its value is only a priority
        return description
    value = tasks.value_per_turn.item(unit)
    amount = f"under {MIN_SHOWN_VALUE}" if value < MIN_SHOWN_VALUE else f"{float(f'{value:.2g}'):g}"
    return f"{description}, for {amount} tiles a turn"


def describe_tile_state(context: TurnContext, action: int) -> str | None:
    """The counts that `action` changes."""
    game, team = context.game, context.team
    if action == c.TILE_WAIT:
        return None
    if action != c.TILE_RESEARCH:
        return f"{game.unit_counts[team]} units for {game.tile_counts[team]} tiles"
    points = game.research[team]
    resource = c.COAL if points < c.RESEARCH_NEEDED[c.COAL] else c.URANIUM
    return f"{points} of {c.RESEARCH_NEEDED[resource]} points for {c.RESOURCE_NAMES[resource]}"
