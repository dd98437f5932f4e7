"""The stages of one game's analysis. Each spends more evaluations on fewer positions."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import batched, chain
from typing import Any

from ...core.game import Game
from ...policy.search.candidates import ActionOverride
from ...replay.model import Replay
from ..turning_points import find_turning_points
from .descriptions import classify_change, describe_changes
from .model import Analysis, Change, Mistake, RuleMistake
from .position import Position, get_task
from .rules import CITY_LOST, UNIT_LOST, find_rule_mistakes
from .search import Alternative, PositionSearch, evaluate_state, load_evaluator

TURNS_PER_TASK = 10
SEARCHED_POSITION_COUNT = 16  # per team
MAX_MISTAKE_COUNT = 8  # per team
MIN_LOSS = 0.02
MIN_Z_SCORE = 2  # of a reported loss, in standard errors
HINDSIGHT_TURNS = 4
HINDSIGHT_WEIGHT = 0.5  # of the real decrease in win probability, in a position's priority
REPEAT_TURNS = 3  # within these, a second mistake of the same actor counts as the same one

# Like `map`, over tuples of arguments. It may run the tasks in other processes.
type TaskMapper = Callable[[Callable[..., Any], list[tuple[Any, ...]]], Iterable[Any]]
type ProgressCallback = Callable[[float], None]  # receives the completed fraction
type SearchInput = tuple[Position, list[ActionOverride]]


def run_analysis(
    replay: Replay, teams: Sequence[int], map_tasks: TaskMapper, on_progress: ProgressCallback
) -> Analysis:
    def run_stage(
        task: Callable[..., Any], arguments: list[tuple[Any, ...]], start: float, end: float
    ) -> Iterator[Any]:
        for count, result in enumerate(map_tasks(task, arguments), 1):
            on_progress(start + (end - start) * count / len(arguments))
            yield result

    states = list(replay.states())
    inputs: list[list[SearchInput]] = [[] for _ in states]  # by turn
    rule_mistakes = []
    for team in teams:
        positions = _create_positions(replay, states, team)
        suggestions = defaultdict(list)
        for mistake, override in find_rule_mistakes(positions, states):
            rule_mistakes.append(mistake)
            if override and mistake.kind in (CITY_LOST, UNIT_LOST):
                suggestions[mistake.turn].append(override)
        for turn, position in enumerate(positions):
            inputs[turn].append((position, suggestions[turn]))
    rule_mistakes.sort(key=lambda mistake: mistake.turn)

    # 1. Evaluate every turn, with a one-ply search.
    batches = batched(zip(states, inputs, strict=True), TURNS_PER_TASK, strict=False)
    screened = list(chain(*run_stage(_screen_turns, [(batch,) for batch in batches], 0, 0.3)))
    probabilities = [round(probability, 4) for probability, _ in screened]

    # 2. Search the positions with the largest one-ply gain or real decrease.
    priorities = [
        (gain + HINDSIGHT_WEIGHT * _compute_decrease(probabilities, search_input[0]), search_input)
        for turn_inputs, (_, gains) in zip(inputs, screened, strict=True)
        for search_input, gain in zip(turn_inputs, gains, strict=True)
    ]
    searched = _select_largest(priorities, SEARCHED_POSITION_COUNT)
    selections = run_stage(_select_alternative, searched, 0.3, 0.65)

    # 3. Estimate the largest gains again, on new samples.
    gains = [
        (alternative.gain, (position, alternative.overrides))
        for (position, _), alternative in zip(searched, selections, strict=True)
        if alternative
    ]
    finalists = _select_largest(gains, MAX_MISTAKE_COUNT)
    estimates = run_stage(_estimate_alternative, finalists, 0.65, 1)
    mistakes = [
        _create_mistake(position, estimate, rule_mistakes)
        for (position, _), estimate in zip(finalists, estimates, strict=True)
        if estimate.gain >= max(MIN_LOSS, MIN_Z_SCORE * estimate.standard_error)
    ]
    on_progress(1)

    for finding in (*mistakes, *rule_mistakes):
        explanation = replay.explanations.get(finding.turn, (None, None))[finding.team]
        for change in finding.changes:
            change.task = get_task(explanation, change.unit)
    turning_points = find_turning_points(dict(enumerate(probabilities)))
    return Analysis(
        teams=replay.teams,
        analyzed_teams=list(teams),
        size=replay.size,
        winner=replay.result(states[-1]).winner,
        simulated=replay.simulated,
        win_probabilities=probabilities,
        turning_points=sorted(turning_points, key=lambda point: point.turn),
        mistakes=_rank_mistakes(mistakes),
        rule_mistakes=rule_mistakes,
    )


def _create_positions(replay: Replay, states: list[Game], team: int) -> list[Position]:
    """Returns the turns that `team` played, which end at its fault."""
    fault_turns = [fault.turn for fault in replay.faults if fault.team == team]
    end_turns = [game.turn for game in states if game.over]
    turn_count = min(len(states) - 1, len(replay.commands), *fault_turns, *end_turns)
    return [Position(states[turn], team, replay.commands[turn]) for turn in range(turn_count)]


def _compute_decrease(probabilities: list[float], position: Position) -> float:
    turn = position.game.turn
    decrease = probabilities[turn] - probabilities[turn : turn + HINDSIGHT_TURNS + 1][-1]
    return max(-decrease if position.team else decrease, 0)


def _select_largest(scored: list[tuple[float, SearchInput]], count: int) -> list[SearchInput]:
    """Selects `count` per team, so that a team's result is the same with or without the other."""
    ranked = [item for score, item in sorted(scored, key=lambda x: -x[0]) if score >= MIN_LOSS / 2]
    return [
        item
        for team in (0, 1)
        for item in [item for item in ranked if item[0].team == team][:count]
    ]


def _screen_turns(
    turns: Iterable[tuple[Game, list[SearchInput]]],
) -> list[tuple[float, list[float]]]:
    """Returns for each turn team 0's win probability, and each input's one-ply gain."""
    results: list[tuple[float, list[float]]] = []
    for game, inputs in turns:
        if game.over:
            results.append((0.5 if game.winner is None else 1.0 - game.winner, []))
            continue
        evaluations = evaluate_state(game)
        gains = [
            PositionSearch(position, evaluations, suggestions).screen_position()
            for position, suggestions in inputs
        ]
        results.append((load_evaluator().compute_win_probability(*evaluations), gains))
    return results


def _select_alternative(
    position: Position, suggestions: list[ActionOverride]
) -> Alternative | None:
    return PositionSearch(position, evaluate_state(position.game), suggestions).select_alternative()


def _estimate_alternative(position: Position, overrides: list[ActionOverride]) -> Alternative:
    return PositionSearch(position, evaluate_state(position.game)).estimate_alternative(overrides)


def _create_mistake(
    position: Position, estimate: Alternative, rule_mistakes: list[RuleMistake]
) -> Mistake:
    turn, team = position.game.turn, position.team
    changes = [position.create_change(override) for override in estimate.overrides]
    corrected_kinds = (
        mistake.kind
        for mistake in rule_mistakes
        if (mistake.turn, mistake.team) == (turn, team)
        and _share_actor(mistake.changes, changes[:1])
    )
    return Mistake(
        turn=turn,
        team=team,
        kind=next(corrected_kinds, classify_change(changes[0])),
        description=describe_changes(changes),
        changes=changes,
        played=list(position.commands[team]),
        better=position.format_action(position.apply_overrides(estimate.overrides)),
        win_probability_loss=round(estimate.gain, 4),
        standard_error=round(estimate.standard_error, 4),
    )


def _share_actor(first: list[Change], second: list[Change]) -> bool:
    actors = [{change.unit or (change.x, change.y) for change in side} for side in (first, second)]
    return bool(actors[0] & actors[1])


def _rank_mistakes(mistakes: list[Mistake]) -> list[Mistake]:
    """Sorts by descending loss, and keeps only the costliest turn of a repeated mistake."""
    ranked: list[Mistake] = []
    for mistake in sorted(mistakes, key=lambda mistake: -mistake.win_probability_loss):
        if not any(
            abs(other.turn - mistake.turn) <= REPEAT_TURNS
            and _share_actor(other.changes[:1], mistake.changes[:1])
            for other in ranked
        ):
            ranked.append(mistake)
    return ranked
