from random import Random

import numpy as np
import pytest

from lamplighter import Game
from lamplighter.core import constants as c
from lamplighter.core.actions import (
    format_commands,
    get_actionable_tiles,
)
from lamplighter.policy.arrays import ActionLogits
from lamplighter.policy.config.settings import Lookahead
from lamplighter.policy.nn.evaluator import EvaluationRequest, NetworkEvaluator
from lamplighter.policy.roster import make_bot
from lamplighter.policy.search.budget import compute_evaluation_budget
from lamplighter.policy.search.candidates import CandidateGenerator
from lamplighter.policy.search.rollouts import Rollouts
from lamplighter.policy.search.sequential_halving import run_sequential_halving
from lamplighter.policy.strategy import load_strategy
from tests.policy.games import (
    OPPONENT_TILES,
    make_game,
    make_random_game,
    make_resources,
    make_unit,
)
from tests.policy.search.fake_evaluator import FakeEvaluator

pytestmark = pytest.mark.filterwarnings("error")
LAMPLIGHTER = load_strategy("lamplighter")


def create_bot(think, team=0, seed=0):
    return make_bot(LAMPLIGHTER.changed({"lookahead.think": think, "network.cells": 1}), team, seed)


def make_logits(game, **actions):
    units = np.full((game.unit_counts[0], c.UNIT_ACTIONS), -20.0)
    for name, logit in actions.items():
        units[:, c.STAY if name == "stay" else c.FIRST_MOVE + getattr(c, name.upper())] = logit
    tiles = np.tile([0.0, -20, -20, -20], (len(get_actionable_tiles(game, 0)), 1))
    return ActionLogits(units, tiles)


def run_search(game, logits, budget=100):
    evaluator = FakeEvaluator()
    (prediction,) = evaluator.evaluate([EvaluationRequest(game, 1)])
    generator, rollouts = CandidateGenerator(game, 0, logits), Rollouts(evaluator, game, 0)
    return run_sequential_halving(generator, prediction, rollouts, budget, Lookahead(), Random(0))


def test_candidates_are_the_best_single_overrides_within_the_logit_gap():
    game = make_game(units=[make_unit(5, 5)])
    generator = CandidateGenerator(game, 0, make_logits(game, east=0, south=-1, stay=-2, west=-9))
    commands = [
        format_commands(game, 0, candidate.action)
        for candidate in generator.get_top_candidates(10, max_logit_gap=5)
    ]
    assert commands == [["m u_1 e"], ["m u_1 s"], []]
    assert len(generator.get_top_candidates(2, max_logit_gap=5)) == 2


def test_search_overrides_logits_that_lose_the_game():
    tiles = {(0, 0): 0, (1, 0): 0} | OPPONENT_TILES
    game = make_game(turn=359, tiles=tiles, fuel=(0, 5000), units=[make_unit(2, 0, (50, 0, 0))])
    result = run_search(game, make_logits(game, east=0, south=-1, west=-5))
    assert format_commands(game, 0, result.greedy.action) == ["m u_1 e"]
    assert format_commands(game, 0, result.best.action) == ["m u_1 w"]


def test_search_finds_a_gain_that_only_a_rollout_shows():
    """Only the cell to the west can be built on, two turns after the move."""
    resources = make_resources(5, 4, 3, 3)
    game = make_game(resources=resources, units=[make_unit(5, 5, (100, 0, 0))])
    result = run_search(game, make_logits(game, east=0, south=-1, west=-2))
    assert format_commands(game, 0, result.best.action) == ["m u_1 w"]


def test_search_combines_the_gains_of_several_units():
    units = [make_unit(2, 2, (100, 0, 0)), make_unit(8, 2, (100, 0, 0))]
    game = make_game(units=units)
    logits = make_logits(game, stay=0)
    logits.units[:, c.BUILD] = -1
    result = run_search(game, logits)
    assert format_commands(game, 0, result.best.action) == ["bcity u_1", "bcity u_2"]


def test_the_budget_is_highest_in_the_opening_of_an_even_game():
    def get_budget(turn, win_logit=0, think=1):
        return compute_evaluation_budget(make_game(turn=turn), win_logit, Lookahead(think=think))

    assert get_budget(10) == get_budget(350) > get_budget(105) == get_budget(300) > 0
    assert get_budget(10, think=10) == 10 * get_budget(10)
    assert (
        get_budget(10, think=0)
        == get_budget(10, win_logit=9)
        == get_budget(10, win_logit=-1e9)
        == 0
    )


def play_commands(bot, turns=12, deadline=np.inf):
    game, command_history = Game(5, 12), []
    for _ in range(turns):
        command_history.append(bot.act(game, deadline))
        game.step(command_history[-1], [])
    return command_history


def test_the_evaluation_count_is_deterministic_and_bounded(monkeypatch):
    request_counts, evaluate_views = [], NetworkEvaluator.evaluate_views
    monkeypatch.setattr(
        NetworkEvaluator,
        "evaluate_views",
        lambda self, views: request_counts.append(len(views[0])) or evaluate_views(self, views),
    )
    first, work = play_commands(create_bot(0.3)), sum(request_counts)
    assert play_commands(create_bot(0.3)) == first
    assert sum(request_counts) == 2 * work
    assert (
        4 * 12 < work < 1.5 * 12 * compute_evaluation_budget(Game(5, 12), 0, Lookahead(think=0.3))
    )


def test_an_expired_deadline_gives_the_greedy_action():
    game = list(iterate_states())[-1]
    assert create_bot(1000).act(game, deadline=0) == create_bot(0).act(game) != []


def iterate_states():
    game, bot = Game(5, 12), create_bot(0)
    for _ in range(20):
        game.step(bot.act(game), [])
        yield game


@pytest.mark.parametrize("seed", range(25))
def test_random_states_get_legal_commands_and_explanations(seed, monkeypatch):
    monkeypatch.setattr("lamplighter.policy.hybrid_bot.compute_evaluation_budget", lambda *_: 14)
    game, bot = make_random_game(seed), create_bot(1, seed % 2)
    for _ in range(2):
        before, commands = game.observation(), bot.act(game)
        assert len(bot.explain()["units"]) == game.unit_counts[seed % 2]
        assert game.observation() == before
        if not game.over:
            game.step(*([commands, []][:: -1 if seed % 2 else 1]))
            assert not game.dropped
