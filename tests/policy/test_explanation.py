"""Every explanation agrees with the command that was sent."""

import json
import re
from collections import Counter

import pytest

from lamplighter import Game
from lamplighter.core import constants as c
from lamplighter.core.actions import parse_commands
from lamplighter.explanation import ACTION_NAMES, NO_TASK, TILE_ACTION_NAMES
from lamplighter.policy.arrays import get_destinations, get_distances
from lamplighter.policy.roster import make_bot
from lamplighter.policy.strategy import load_strategy
from tests.policy.games import OPPONENT_TILES, make_game, make_resources, make_unit


def create_bot(name, team=0, **settings):
    strategy = load_strategy(name).changed({"network.cells": 1, "lookahead.think": 0} | settings)
    return make_bot(strategy, team, seed=0)


def check_action(entry, name):
    step, scores, reason = entry["decided_by"], entry["scores"], entry["reason"]
    assert entry["action"] == name
    assert reason.startswith(name)
    assert entry.get("overruled") != name
    assert ("filter" in entry) == (step == "filter")
    assert ("changed by looking ahead" in reason) == (step == "search")
    assert "insists" not in reason or (step == "planner" and "overruled" in entry)
    assert not re.search(r"\de[-+]\d", reason + entry.get("proposal", ""))
    if step in ("network", "planner", "filter"):
        assert scores[name] == 0
    if step in ("filter", "collision", "search"):
        assert f"instead of {entry['overruled']}" in reason
    if step == "collision":
        assert scores[entry["overruled"]] == 0
    if step == "search":
        assert entry["search_gains"][entry["overruled"]] == 0
        assert name in entry["search_gains"]
    if preferences := entry.get("preferences"):
        assert step != "network" or preferences[name] == max(preferences.values())
        assert step != "planner" or preferences[entry["overruled"]] == max(preferences.values())


def check_task(entry, game, unit, action, last_moves):
    if entry["job"] == NO_TASK:
        assert entry["proposal"]
        assert not entry.keys() & {"target", "route", "runner_up"}
        return
    cell, target = unit["cell"], entry["target"]
    assert "proposal" not in entry
    if "route" in entry:
        assert (entry["route"][0], entry["route"][-1]) == (cell, target)
    if unit["cooldown"] >= 1:
        assert cell == target or last_moves[unit["id"]] == target
    elif cell != target:
        assert c.FIRST_MOVE <= action < c.BUILD
        destination = get_destinations(game.size)[cell, action]
        assert entry.get("route", [cell, destination])[1] == destination
        last_moves[unit["id"]] = target
    elif entry["job"] == "build" and unit["cargo"].sum() == c.TILE_COST:
        assert action == c.BUILD
    elif entry["job"] not in ("supply", "fetch"):
        assert action == c.STAY


@pytest.mark.parametrize(
    ("names", "think", "expected_steps"),
    [
        (["planner", "planner"], 0, {"planner", "collision", "filter"}),
        (["lamplighter"] * 2, 0.1, {"network", "planner", "collision", "filter", "search"}),
    ],
)
def test_explanations_agree_with_the_commands_of_a_whole_game(names, think, expected_steps):
    game, steps, last_moves = Game(3, 12), Counter(), {}
    bots = [create_bot(names[team], team, **{"lookahead.think": think}) for team in (0, 1)]
    while not game.over:
        commands = [bot.act(game) for bot in bots]
        for team, bot in enumerate(bots):
            explanation = json.loads(json.dumps(bot.explain(), allow_nan=False))
            units, tiles = parse_commands(game, team, commands[team])
            for entry, unit, action in zip(
                explanation["units"], game.units(team), units, strict=True
            ):
                assert (entry["decided_by"] == "cooldown") == (unit["cooldown"] >= 1)
                if unit["cooldown"] < 1:
                    last_moves[unit["id"]] = None
                    check_action(entry, ACTION_NAMES[action])
                    steps[entry["decided_by"]] += 1
                check_task(entry, game, unit, action, last_moves)
            for entry, action in zip(explanation["tiles"], tiles, strict=True):
                check_action(entry, TILE_ACTION_NAMES[action])
                steps[entry["decided_by"]] += 1
        game.step(*commands)
    assert steps.keys() == expected_steps


def test_a_filter_is_named_with_the_action_that_it_excluded():
    bot = create_bot("planner")
    bot.act(make_game(tiles={(0, 0): 0} | OPPONENT_TILES, units=[make_unit(5, 5)]))
    (tile,) = bot.explain()["tiles"]
    assert (tile["decided_by"], tile["filter"]) == ("filter", "useless research")
    assert (tile["action"], tile["overruled"], tile["scores"]) == ("wait", "research", {"wait": 0})


@pytest.mark.parametrize(("commands", "is_following"), [(["m u_1 e"], True), (["m u_1 w"], False)])
def test_a_unit_on_cooldown_has_a_task_only_if_its_last_move_followed_it(commands, is_following):
    game = make_game(resources=make_resources(8, 5, 1, 1), units=[make_unit(3, 5)])
    bot = create_bot("planner")
    assert bot.act(game) == ["m u_1 e"]
    bot.commit(game, parse_commands(game, 0, commands))
    game.step(commands, [])
    bot.act(game)
    (entry,) = bot.explain()["units"]
    assert entry["decided_by"] == "cooldown"
    assert (entry["job"] != NO_TASK) == is_following
    if is_following:
        assert get_distances(12)[entry["target"], 5 * 12 + 8] == 1
