import numpy as np
import pytest

from lamplighter import Game
from lamplighter.core import constants as c
from lamplighter.core.actions import create_idle_action, parse_commands, step_game
from lamplighter.core.selection import select_joint_action
from lamplighter.policy.nn.evaluator import EvaluationRequest, NetworkEvaluator
from lamplighter.policy.roster import make_bot
from lamplighter.policy.search import rollouts as rollouts_module
from lamplighter.policy.search.rollouts import REPEAT_TEMPERATURE, Rollouts, sample_action
from lamplighter.policy.strategy import load_strategy
from tests.policy.games import make_game, make_random_game, make_unit
from tests.policy.search.fake_evaluator import FakeEvaluator

NETWORK = NetworkEvaluator(load_strategy("lamplighter").weights)


def make_middle_game(seed):
    game, bots = Game(seed, 12), [make_bot(load_strategy("planner"), team, 0) for team in (0, 1)]
    for _ in range(26):
        game.step(*(bot.act(game) for bot in bots))
    return game


def sample_network_action(game, team, seed):
    return sample_action(game, team, NETWORK.evaluate([EvaluationRequest(game, team)])[0], seed)


@pytest.mark.parametrize("seed", range(12))
def test_a_rollout_equals_stepping_the_game_with_the_network(seed):
    game, team = (make_middle_game if seed < 4 else make_random_game)(seed), seed % 2
    if game.over:
        game = make_middle_game(seed)
    actions = [sample_network_action(game, side, seed) for side in (0, 1)]
    rollouts = Rollouts(NETWORK, game, team, stay_penalty=0.5)
    sample, temperature = (8, REPEAT_TEMPERATURE) if seed % 3 else (0, 0)
    values = rollouts.simulate([actions[team]], actions[1 - team], 6, seed, sample)
    for win_logit in values[:, 0, 1]:
        step_game(game, *actions)
        if game.over:
            assert win_logit == {team: np.inf, None: 0, 1 - team: -np.inf}[game.winner]
            break
        evaluations = NETWORK.evaluate([EvaluationRequest(game, side, seed % 8) for side in (0, 1)])
        assert win_logit == evaluations[team].win_logit
        for side, (units, tiles, *_) in enumerate(evaluations):
            units[:, c.STAY] -= 0.5
            actions[side] = select_joint_action(
                game, side, (units, tiles), temperature=temperature, seed=seed + sample
            )


def test_a_candidate_has_the_same_values_alone_and_in_a_batch(monkeypatch):
    monkeypatch.setattr(rollouts_module, "OPPONENT_VIEW_RADIUS", 24)
    game = make_middle_game(1)
    actions = [sample_network_action(game, 0, seed) for seed in range(3)] * 2
    reply, rollouts = sample_network_action(game, 1, 0), Rollouts(NETWORK, game, 0)
    values = rollouts.simulate(actions, reply, 2, seed=5, sample=9)
    for index, action in enumerate(actions):
        assert np.array_equal(
            values[:, index], rollouts.simulate([action], reply, 2, seed=5, sample=9)[:, 0]
        )


@pytest.mark.parametrize(("opponent_x", "cooldown", "expected"), [(6, 0, 4), (11, 0, 3), (6, 9, 2)])
def test_the_opponent_is_evaluated_only_where_it_can_react(opponent_x, cooldown, expected):
    units = [make_unit(4, 5), make_unit(opponent_x, 5, team=1, cooldown=cooldown)]
    game, evaluator = make_game(tiles={}, units=units), FakeEvaluator()
    actions = [parse_commands(game, 0, [f"m u_1 {direction}"]) for direction in "ew"]
    Rollouts(evaluator, game, 0).simulate(actions, create_idle_action(game, 1), 2, seed=0, sample=0)
    assert evaluator.view_counts == [expected, 2]


def test_equal_games_are_evaluated_once():
    game = make_game(tiles={}, units=[make_unit(4, 5), make_unit(5, 5, team=1)])
    actions = [parse_commands(game, 0, commands) for commands in ([], ["m u_1 e"], ["m u_1 w"])]
    evaluator = FakeEvaluator()
    Rollouts(evaluator, game, 0).simulate(actions, create_idle_action(game, 1), 1, seed=0, sample=0)
    assert evaluator.view_counts == [2]  # the move to the east is blocked


@pytest.mark.parametrize("team", [0, 1])
def test_a_finished_game_has_its_result_for_either_team(team):
    tiles, fuel = {(0, 0): team, (1, 0): team, (11, 11): 1 - team}, np.roll([0, 5000], team)
    units = [make_unit(2, 0, (50, 0, 0), team=team)]
    game = make_game(turn=359, tiles=tiles, fuel=fuel, units=units)
    actions = [parse_commands(game, team, commands) for commands in (["m u_1 w"], [])]
    replies = [create_idle_action(game, 1 - team)]
    values = Rollouts(FakeEvaluator(), game, team).evaluate_actions(actions, replies, turns=3)
    assert values.utilities.tolist() == [[1, -1]]
    assert values.win_probabilities.tolist() == [[1, 0]]
    assert game.turn == 359


def test_actions_are_evaluated_against_each_reply():
    units = [make_unit(2, 2, (100, 0, 0)), make_unit(8, 8, (100, 0, 0), team=1)]
    game = make_game(tiles={}, units=units)
    actions = [parse_commands(game, 0, commands) for commands in (["bcity u_1"], [])]
    replies = [parse_commands(game, 1, commands) for commands in (["bcity u_2"], [])]
    values = Rollouts(FakeEvaluator(), game, 0).evaluate_actions(actions, replies, turns=1)
    assert np.sign(values.utilities).tolist() == [[0, -1], [1, 0]]
    assert np.sign(values.win_probabilities - 0.5).tolist() == [[0, -1], [1, 0]]


def test_a_rollout_stops_at_its_deadline():
    game = Game(1, 12)
    action, reply = (create_idle_action(game, team) for team in (0, 1))
    with pytest.raises(TimeoutError):
        Rollouts(FakeEvaluator(), game, 0, deadline=0).simulate(
            [action], reply, 3, seed=0, sample=0
        )
