from collections import Counter

import numpy as np
import pytest

from lamplighter import Game
from lamplighter.policy.config.settings import Settings
from lamplighter.policy.planner.opening_classifier import OpeningClassifier
from lamplighter.policy.planner.openings import draw_opening
from lamplighter.policy.roster import make_bot
from lamplighter.policy.strategy import load_strategy
from tests.policy.games import make_game, make_resources, make_unit


def test_openings_are_sampled_by_the_weights_for_the_map_size():
    weights = {"steady.weight_12": 0, "rush.weight_12": 3, "raid.weight_12": 1}
    settings, rng = Settings().with_overrides(weights), np.random.default_rng(0)
    small, large = (
        Counter(draw_opening(Game(1, size), 0, settings, rng).name for _ in range(400))
        for size in (12, 32)
    )
    assert small.keys() == {"rush", "raid"}
    assert small["rush"] / 400 == pytest.approx(0.75, abs=0.06)
    assert large == {"steady": 400}
    assert draw_opening(
        Game(1, 12), 0, Settings().with_overrides({"steady.weight_12": 0}), rng
    ).name


def make_three_forest_game():
    resources = (
        make_resources(1, 1, 3, 2) + make_resources(1, 10, 3, 2) + make_resources(12, 1, 3, 2)
    )
    resources += make_resources(14, 14, name="coal")
    tiles = {(4, 2): 0, (11, 2): 1}
    return make_game(
        size=16, resources=resources, tiles=tiles, units=[make_unit(4, 2), make_unit(11, 2, team=1)]
    )


@pytest.mark.parametrize("name", ["planner", "lamplighter"])
@pytest.mark.parametrize("opening", ["rush", "race", "raid"])
def test_each_opening_is_executed_and_classified(name, opening):
    weights = {"steady.weight_16": 0, f"{opening}.weight_16": 1, "rush.crew": 3}
    strategy = load_strategy(name).changed(weights | {"lookahead.think": 0, "network.cells": 1})
    game, bot, classifier = make_three_forest_game(), make_bot(strategy, 0, 0), OpeningClassifier()
    visited, max_unit_count = set(), 0
    while game.turn < 30:
        classifier.update(game, 0)
        game.step(bot.act(game), [])
        visited.update(game.units(0)[["x", "y"]].tolist())
        max_unit_count = max(max_unit_count, game.unit_counts[0])
    assert {
        "rush": max_unit_count < game.tile_counts[0] < game.research[0],
        "race": any(y >= 9 for _, y in visited),
        "raid": any(x >= 11 for x, _ in visited),
    }[opening]
    # The network researches early enough that it can be classified as a rush.
    assert classifier.opening_name in ({opening} if name == "planner" else {opening, "rush"})


def test_a_stationary_opponent_is_classified_as_steady():
    game, classifier = make_three_forest_game(), OpeningClassifier()
    while game.turn < 25:
        classifier.update(game, 1)
        game.step([], ["r 11 2"])
    assert classifier.opening_name == "steady"
