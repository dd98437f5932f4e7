from copy import deepcopy
from dataclasses import replace

import pytest

from lamplighter import play, read_replay
from lamplighter.core.actions import parse_commands
from lamplighter.explanation import ACTION_NAMES, NO_TASK
from lamplighter.policy.arrays import get_destinations
from lamplighter.viewer.explanations import reconcile_explanations
from tests.viewer.samples import OLD_SHOWCASE_PATH

START = play("idle", "idle", seed=7, size=12).until(0)
CELL = int(START.last_state().units(0)[0]["cell"])
TASK = "build at (1, 1), for 0.5 tiles a turn"


def reconcile_entry(command, reason, **fields):
    """Reconciles an entry of release 0.5.0 whose route leads two cells north."""
    route = [CELL, CELL - 12, CELL - 24]
    entry = {"id": 1, "job": "build", "reason": reason, "target": route[-1], "route": route}
    explanations = {0: ({"stance": "", "units": [entry | fields], "tiles": []}, None)}
    replay = replace(START, commands=[([command], [])])
    return reconcile_explanations(replay, explanations)[0][0]["units"][0]


@pytest.mark.parametrize(
    "load_replay",
    [
        lambda: read_replay(OLD_SHOWCASE_PATH),
        lambda: play("planner", "planner", seed=7, size=12, explain=True).until(120),
    ],
    ids=["release 0.5.0", "planner"],
)
def test_every_displayed_entry_agrees_with_the_command(load_replay):
    replay = load_replay()
    stored = deepcopy(replay.explanations)
    reconciled, route_count = reconcile_explanations(replay, replay.explanations), 0
    assert replay.explanations == stored
    for game, commands in zip(replay.states(), replay.commands, strict=False):
        for team, explanation in enumerate(reconciled[game.turn]):
            actions = parse_commands(game, team, commands[team]).units
            entries = explanation["units"] if explanation else []
            for unit, action, entry in zip(game.units(team), actions, entries, strict=False):
                assert "e-0" not in str(entry)
                if unit["cooldown"] >= 1:
                    continue
                assert entry["action"] == ACTION_NAMES[action]
                assert "hands its cargo" not in entry["reason"] or "give" in entry["action"]
                assert entry["job"] != NO_TASK or not {"target", "route"} & entry.keys()
                if len(entry.get("route", ())) > 1 and entry["action"] != "stay":
                    assert entry["route"][1] == get_destinations(game.size)[unit["cell"], action]
                    route_count += 1
    assert route_count


def test_a_task_that_the_unit_ignores_becomes_a_proposal():
    reason = f"west, 90% by the network; the planner insists: {TASK}; hands its cargo on"
    assert reconcile_entry("m u_1 w", reason, preferences={"west": 0.9}) == {
        "id": 1,
        "job": NO_TASK,
        "action": "west",
        "decided_by": "network",
        "reason": "west: the network's likeliest action, at 90%",
        "proposal": TASK,
        "preferences": {"west": 0.9},
    }


@pytest.mark.parametrize(
    ("source", "suffix", "decided_by"),
    [
        ("the planner insists", "", "planner"),
        ("the planner's job", "; changed by looking ahead", "search"),
        ("the planner's job", "", None),
    ],
)
def test_an_unlikely_action_names_its_step_only_if_that_was_recorded(source, suffix, decided_by):
    reason = f"north, 2% by the network; {source}: {TASK}{suffix}"
    entry = reconcile_entry("m u_1 n", reason, preferences={"west": 0.9})
    assert (entry.get("decided_by"), entry["job"], len(entry["route"])) == (decided_by, "build", 3)
    assert ("does not record" in entry["reason"]) == (decided_by is None)


@pytest.mark.parametrize("fields", [{}, {"action": "north", "decided_by": "network"}])
def test_an_entry_for_another_action_is_not_displayed(fields):
    entry = reconcile_entry(
        "m u_1 w", f"north, 99% by the network; the planner's job: {TASK}", **fields
    )
    assert (entry["job"], entry["reason"]) == (NO_TASK, "west: the replay does not record why")


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("2.2e-05", "under 0.001"),
        ("0.00031", "under 0.001"),
        ("0.002", "0.002"),
        ("1.2e+02", "120"),
    ],
)
def test_values_are_not_in_scientific_notation(value, expected):
    entry = reconcile_entry("m u_1 n", f"build, for {value} tiles a turn")
    assert entry["reason"] == f"north: build, for {expected} tiles a turn"
