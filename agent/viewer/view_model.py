"""All the data that the page displays. static/view-model.js documents the fields."""

from typing import Any

import msgspec

from ..analysis.mistakes.model import Analysis
from ..analysis.summary import summarize_replay
from ..analysis.win_probability import compute_win_probability
from ..core import constants
from ..core.phase import (
    count_turns_until_next_day,
    get_cycle_index,
    get_cycle_turn,
    get_night_start,
)
from ..replay.model import Replay
from ..replay.verify import find_mismatch
from .events import find_events, get_display_names
from .explanations import reconcile_explanations
from .frames import build_frames
from .hints import ExplanationsByTurn

RULES = {
    "gameTurns": constants.GAME_TURNS,
    "resourceNames": constants.RESOURCE_NAMES,
    "researchNeeded": constants.RESEARCH_NEEDED,
    "cargoCapacities": constants.CAPACITY,
    "maxRoadLevel": constants.MAX_ROAD,
}
# Includes the cycle that starts on turn GAME_TURNS, so that every frame's index is valid.
CYCLES = [
    {
        "start": turn,
        "nightStart": get_night_start(get_cycle_index(turn)),
        "end": turn + count_turns_until_next_day(turn),
    }
    for turn in range(constants.GAME_TURNS + 1)
    if get_cycle_turn(turn) == 0
]


def build_view_model(
    replay: Replay,
    explanations_by_turn: ExplanationsByTurn | None = None,
    start_index: int = 0,
    analysis: Analysis | None = None,
) -> dict[str, Any]:
    """Omits the frames before `start_index`. The explanations default to the replay's own."""
    explanations_by_turn = explanations_by_turn or replay.explanations
    summary = summarize_replay(replay)
    # The result and the events have room for one line. The faults' panel shows the whole cause.
    summary.faults = [
        msgspec.structs.replace(fault, cause=fault.cause.partition("\n")[0].rstrip(".: "))
        for fault in replay.faults
    ]
    win_probabilities = {
        turn: probability
        for turn, explanations in explanations_by_turn.items()
        if (probability := compute_win_probability(explanations)) is not None
    }
    if analysis:
        win_probabilities = dict(enumerate(analysis.win_probabilities))
    explanations_by_turn = reconcile_explanations(replay, explanations_by_turn, start_index)
    warning = None if replay.simulated else f"Shown as recorded: {find_mismatch(replay)}."
    return {
        "teams": get_display_names(replay.teams),
        "previousPlayers": [
            {"endTurn": players.end_turn, "teams": get_display_names(players.teams)}
            for players in replay.previous_players
        ],
        "seed": None if replay.seed is None else str(replay.seed),  # may exceed 2**53
        "size": replay.size,
        "resultText": summary.verdict(),
        "mismatchWarning": warning,
        "faults": replay.faults,
        "events": find_events(replay, summary, win_probabilities),
        "mistakes": analysis and [*analysis.mistakes, *analysis.rule_mistakes],
        "rules": RULES,
        "cycles": CYCLES,
        "frames": list(build_frames(replay, explanations_by_turn, win_probabilities, start_index)),
    }
