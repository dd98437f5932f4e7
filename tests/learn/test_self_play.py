import numpy as np
import pytest
import torch

from lamplighter.core import constants as c
from lamplighter.env import VectorEnv
from lamplighter.learn import environments
from lamplighter.learn.evaluation import ReferenceMatch
from lamplighter.learn.model import ModelOutput, TorchModel, create_random_weights
from lamplighter.learn.ppo import compute_actor_terms
from lamplighter.learn.rollout import RolloutCollector, collect_rollout
from lamplighter.learn.self_play import SelfPlay
from lamplighter.policy.nn.weights import decode_weights
from lamplighter.policy.strategy import load_strategy
from tests.learn.samples import make_config

RESEARCH = c.UNIT_ACTIONS + c.TILE_RESEARCH


def make_model(config, seed=0):
    return TorchModel(create_random_weights(config.model, seed), torch.float32)


def predict_first_turn(model):
    observations = VectorEnv(8, seed=99, prune_actions=True).reset()[0]
    return model.forward({name: torch.tensor(x).flatten(0, 1) for name, x in observations.items()})


@pytest.mark.parametrize("sign", [1, -1])
def test_ppo_solves_a_toy_task_for_both_teams(sign, monkeypatch):
    """Each game is its first turn, and the reward is `sign` for researching."""

    def reward_research(transition):
        gain = transition.current.research - transition.previous.research
        return sign * (gain - gain[::-1])

    monkeypatch.setattr(environments, "create_reward_function", lambda _: reward_research)
    config = make_config(
        game_count=32,
        rollout_length=2,
        minibatch_count=2,
        sample_fraction=1,
        win_advantage_coef=0,
        learning_rate=0.01,
        warmup_iterations=1,
        max_kl=1,
    )
    trainer = SelfPlay(create_random_weights(config.model, 0), config, seed=0)
    for _ in range(10):
        trainer.run_iteration(0)
        for collector in trainer.collectors:
            collector.sampler.env.reset()
    probabilities = predict_first_turn(trainer.model).log_probs[:, 1, RESEARCH].exp()
    assert ((probabilities if sign > 0 else 1 - probabilities) > 0.9).all()


def test_the_values_learn_which_team_is_rewarded(monkeypatch):
    """The team with more research is rewarded. It researches at random."""

    def reward_lead(transition):
        return np.sign(transition.previous.research - transition.previous.research[::-1])

    monkeypatch.setattr(environments, "create_reward_function", lambda _: reward_lead)
    config = make_config(game_count=32, rollout_length=3, minibatch_count=2, value_gae_lambda=0)
    trainer = SelfPlay(create_random_weights(config.model, 0), config, seed=0)
    (collector,), (worker,) = trainer.collectors, trainer.learner.workers
    trainer.run_iteration(0)
    indices, targets = map(torch.cat, zip(*worker.minibatches, strict=True))
    own, opponent = collector.buffer["global_features"].flatten(0, 1)[indices][:, [49, 57]].T
    expected = (own.float() - opponent.float()).sign()
    assert {*expected.tolist()} == {-1, 0, 1}
    assert targets[:, 1].tolist() == pytest.approx(expected.tolist(), abs=0.2)


def test_the_actor_terms_match_a_worked_example():
    output = ModelOutput(torch.tensor([[[0.75, 0.25]] * 2] * 2).log(), torch.zeros(2, 2))
    batch = {"actions": torch.tensor([[0, 1]] * 2), "log_probs": torch.full((2, 2), 0.5).log()}
    losses, entropies, divergences, is_clipped = compute_actor_terms(
        output, batch, torch.tensor([1.0, -1]), clip_coef=0.2
    )
    assert losses.flatten().tolist() == pytest.approx([-1.2, -0.5, 1.5, 0.8])
    assert entropies[0, 0].item() == pytest.approx(0.5623, abs=1e-4)
    assert divergences[0].tolist() == pytest.approx([0.5 - np.log(1.5), np.log(2) - 0.5])
    assert is_clipped.all()


def test_a_rollout_stores_only_the_learners_views_with_their_log_probs():
    config = make_config(rollout_length=4, opponent_fraction=0.25)
    learner, opponent = make_model(config), make_model(config, seed=1)
    opponent.load(opponent.parameters * 3)
    collector = RolloutCollector(VectorEnv(8), learner, opponent, config.self_play, seed=0)
    assert collect_rollout([collector]) == 32
    batch = {name: tensor.flatten(0, 1) for name, tensor in collector.buffer.items()}
    assert len(batch["actions"]) == 4 * 14
    expected = learner.forward(batch).get_log_probs(batch["actions"])
    assert torch.allclose(batch["log_probs"], expected, atol=0.01)
    assert (expected < -0.5).sum() > 50


def test_decided_games_are_truncated_unless_they_are_full_games():
    config = make_config(rollout_length=2, adjudication_threshold=0, opponent_fraction=1)
    model, env = make_model(config), VectorEnv(8)
    collect_rollout([RolloutCollector(env, model, model, config.self_play, seed=0)])
    assert [env.get_game(index).turn for index in range(8)] == [2] * 2 + [0] * 6


def test_the_pool_keeps_the_initial_weights_and_the_latest_snapshot():
    config = make_config(game_count=2, rollout_length=1, snapshot_interval=1, pool_size=3)
    trainer = SelfPlay(create_random_weights(config.model, 0), config, seed=0)
    initial = trainer.model.parameters.half()
    for _ in range(5):
        trainer.run_iteration(0)
    assert len(trainer.pool) == 3
    assert torch.equal(trainer.pool[0], initial)
    assert torch.equal(trainer.pool[-1], trainer.learner.average_parameters.half())


def test_evaluation_scores_the_candidate_from_both_seats():
    config = make_config(evaluation_game_count=2)
    shipped = decode_weights(load_strategy("lamplighter").weights)
    match = ReferenceMatch(shipped, create_random_weights(config.model, 0), config)
    metrics = match.play(TorchModel(shipped, torch.float32).parameters)
    assert metrics == {"score_12": 1, "score": 1, "game_count_12": 2, "game_count": 2}
