"""Why a bot did what it did in one turn: plain data, which a replay stores as it is.

Cells are numbers, y * size + x.
"""

from typing import NotRequired, TypedDict

_DIRECTIONS = ("north", "east", "south", "west")
ACTION_NAMES = ("stay", *_DIRECTIONS, "build", *(f"give {way}" for way in _DIRECTIONS), "pillage")
TILE_ACTION_NAMES = ("wait", "research", "worker", "cart")
NO_TASK = "none"  # the `job` of a unit that does not follow the planner's task


class ActionExplanation(TypedDict):
    """Which step selected one unit's or city tile's action.

    Release 0.5.0 stored only `reason`. Actions have the names in ACTION_NAMES or TILE_ACTION_NAMES.

    `decided_by` is the step that made `action` the best one, where no later step changed that:

    - "cooldown": the unit cannot act, and has no further key of this class
    - "network": the network's likeliest action
    - "planner": the planner's best action or, with a network, the best of the blend
    - "filter": the action filter or penalty that `filter` names
    - "collision": the best action conflicts with another own unit's, or with the unit cap
    - "search": rollouts preferred it to the action that was selected without them
    - "player": a human's order
    """

    reason: str  # one sentence, which includes the deciding step
    action: NotRequired[str]
    decided_by: NotRequired[str]
    # "unsafe move", "unsafe build", "depleted city", "useless research", "research rush",
    # "stay penalty" or "collision risk"
    filter: NotRequired[str]
    overruled: NotRequired[str]  # the best action before the deciding step, if another
    # The final logits of `action`, `overruled` and the best others, less the highest. An action
    # that a filter excluded has none.
    scores: NotRequired[dict[str, float]]
    # By action that the search rolled out: the mean utility (-1 to 1) by which it beat the action
    # selected without search, which has 0.
    search_gains: NotRequired[dict[str, float]]


class UnitExplanation(ActionExplanation):
    """`job`, `target`, `route` and `runner_up` describe the planner's task.

    With `decided_by`, they are present only while the unit follows that task: otherwise `job` is
    NO_TASK, and `proposal` describes it. Without `decided_by`, the unit may not have followed it.
    """

    id: int
    job: str
    target: NotRequired[int]
    # From the unit's cell to `target`. Absent if the unit takes another route of equal cost.
    route: NotRequired[list[int]]
    runner_up: NotRequired[str]
    proposal: NotRequired[str]
    preferences: NotRequired[dict[str, float]]  # the network's likeliest actions, by name


class TileExplanation(ActionExplanation):
    cell: int


class ActionPrediction(TypedDict):
    """What an enemy unit is expected to do next."""

    id: int
    chances: dict[str, float]


class Explanation(TypedDict):
    stance: str
    units: list[UnitExplanation]
    tiles: list[TileExplanation]
    win_chance: NotRequired[float]  # for the team that explains
    expectations: NotRequired[list[ActionPrediction]]
