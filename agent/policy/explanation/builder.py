"""Assembles the entries of an Explanation."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...core import constants as c
from ...core.actions import get_actionable_tiles
from ...core.game import Game
from ...explanation import (
    ACTION_NAMES,
    NO_TASK,
    TILE_ACTION_NAMES,
    ActionExplanation,
    ActionPrediction,
    Explanation,
    TileExplanation,
    UnitExplanation,
)
from ..arrays import Floats, Mask, get_destinations
from ..decision import Decision
from ..logit_trace import NETWORK, PLANNER, LogitTrace
from ..nn.evaluator import Evaluation
from ..planner.allocator import find_runner_up_tasks
from ..planner.plan import Plan
from ..planner.tasks import IDLE, TaskAssignments
from .attribution import COLLISION, SEARCH, TILE, UNIT, Attribution, attribute_actions
from .descriptions import (
    OVERRIDE_CAUSE,
    UNIT_CAP_CAUSE,
    describe_choice,
    describe_task,
    describe_tile_state,
)
from .task_adherence import ActionHistory

MIN_LISTED_PROBABILITY = 0.05


def explain_decision(
    decision: Decision, trace: LogitTrace, history: ActionHistory, is_overridden: Mask | None = None
) -> Explanation:
    """`is_overridden` marks the units with a raised planner weight."""
    plan = decision.plan
    is_following = history.get_adherence_mask(plan, decision.action).tolist()
    unit_ids, is_ready = plan.context.units.id.tolist(), plan.context.units.ready.tolist()
    preferences = _list_top_probabilities(trace[NETWORK].units) if NETWORK in trace else None
    runner_up_tasks = find_runner_up_tasks(plan.allocation)
    units = []
    for unit, attribution in enumerate(attribute_actions(decision, trace, UNIT)):
        entry = UnitExplanation(
            id=unit_ids[unit],
            job=NO_TASK,
            reason="on cooldown",
            decided_by="cooldown",
        )
        if is_ready[unit]:
            has_override = is_overridden is not None and is_overridden[unit]
            cause = OVERRIDE_CAUSE if has_override and attribution.step == PLANNER else None
            entry = {**entry, **_explain_action(attribution, ACTION_NAMES, cause)}
            if preferences:
                entry["preferences"] = preferences[unit]
        if is_following[unit]:
            _add_task(entry, plan, runner_up_tasks, unit, attribution.action)
        else:
            entry["proposal"] = describe_task(plan, plan.tasks, unit)
        units.append(entry)
    tiles = list(_explain_tiles(decision, trace))
    return Explanation(stance=plan.weights.label, units=units, tiles=tiles)


def predict_unit_actions(game: Game, team: int, prediction: Evaluation) -> list[ActionPrediction]:
    units = game.units(team)
    is_ready = units["cooldown"] < 1
    probabilities = _list_top_probabilities(prediction.unit_log_probs[is_ready])
    return [
        ActionPrediction(id=unit_id, chances=chances)
        for unit_id, chances in zip(units["id"][is_ready].tolist(), probabilities, strict=True)
    ]


def _explain_tiles(decision: Decision, trace: LogitTrace) -> Iterator[TileExplanation]:
    context = decision.plan.context
    cells = get_actionable_tiles(context.game, context.team).tolist()
    for cell, attribution in zip(cells, attribute_actions(decision, trace, TILE), strict=True):
        cause = UNIT_CAP_CAUSE if attribution.step == COLLISION else None
        entry: TileExplanation = {
            "cell": cell,
            **_explain_action(attribution, TILE_ACTION_NAMES, cause),
        }
        if state := describe_tile_state(context, attribution.action):
            entry["reason"] += f"; {state}"
        yield entry


def _explain_action(
    attribution: Attribution, names: Sequence[str], cause: str | None
) -> ActionExplanation:
    action, step, overruled, scores, search_gains = attribution
    entry = ActionExplanation(
        reason=describe_choice(attribution, names, cause),
        action=names[action],
        decided_by=step,
        scores={names[index]: score for index, score in scores.items()},
    )
    if step not in (NETWORK, PLANNER, COLLISION, SEARCH):
        entry["decided_by"], entry["filter"] = "filter", step
    if overruled is not None:
        entry["overruled"] = names[overruled]
    if search_gains:
        entry["search_gains"] = {names[i]: round(gain, 3) + 0 for i, gain in search_gains.items()}
    return entry


def _add_task(
    entry: UnitExplanation, plan: Plan, runner_up_tasks: TaskAssignments, unit: int, action: int
) -> None:
    context, target = plan.context, int(plan.tasks.target[unit])
    entry["job"] = plan.allocation.task_types[plan.tasks.type_id[unit]].name
    entry["reason"] += f"; {describe_task(plan, plan.tasks, unit)}"
    entry["target"], route = target, context.routes.path(unit, target)
    is_move = c.FIRST_MOVE <= action < c.BUILD
    destinations = get_destinations(context.size)[context.units.cell[unit]]
    if route and (not is_move or route[1:2] == [destinations[action]]):
        entry["route"] = route
    if runner_up_tasks.type_id[unit] != IDLE.id:
        entry["runner_up"] = describe_task(plan, runner_up_tasks, unit)


def _list_top_probabilities(log_probs: Floats) -> list[dict[str, float]]:
    """By unit: its likely actions' rounded probabilities, in descending order."""
    probabilities = np.exp(log_probs, dtype=float)
    units, actions = np.nonzero(probabilities >= MIN_LISTED_PROBABILITY)
    values = probabilities[units, actions]
    order = np.argsort(-values, kind="stable")
    tables: list[dict[str, float]] = [{} for _ in log_probs]
    columns = units, actions, values.round(2)
    for unit, action, value in zip(*(column[order].tolist() for column in columns), strict=True):
        tables[unit][ACTION_NAMES[action]] = value
    return tables
