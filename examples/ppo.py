"""Trains a policy from random weights with PPO, and then plays it against `idle`.

python examples/ppo.py [MINUTES] [GAME_COUNT]
"""

import sys
import time

import numpy as np
import torch
from torch import Tensor, nn
from torch.distributions import Categorical

from lamplighter import Game, play
from lamplighter.env import (
    ACTION_COUNT,
    Transition,
    VectorEnv,
    actions_to_commands,
    encode_observation,
)

ENV_COUNT, ROLLOUT_LENGTH, MINIBATCH_SIZE, MAX_ACTORS, WIDTH = 128, 16, 256, 24, 32
LEARNING_RATE, DISCOUNT, GAE_LAMBDA, CLIP_COEF, ENTROPY_COEF = 4e-3, 0.98, 0.9, 0.2, 0.003


class Policy(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.stem, self.context = nn.Linear(40, WIDTH), nn.Linear(72, WIDTH)
        self.convolutions = nn.ModuleList(nn.Conv2d(WIDTH, WIDTH, 3, padding=1) for _ in range(2))
        self.actor = nn.Sequential(nn.Linear(WIDTH, 64), nn.ReLU(), nn.Linear(64, ACTION_COUNT))
        self.critic = nn.Sequential(nn.Linear(WIDTH, 64), nn.ReLU(), nn.Linear(64, 1))

    def forward(self, observations: dict[str, Tensor]) -> tuple[Categorical, Tensor]:
        context = self.context(observations["global_features"] / 128)[:, None, None]
        x = (self.stem(observations["spatial_features"] / 128) + context).movedim(3, 1)
        for convolution in self.convolutions:
            x = x + convolution(x.relu())
        cells = x.relu().movedim(1, 3).flatten(1, 2)
        actors = cells.take_along_dim(observations["actor_cells"].long()[..., None], 1)
        logits = self.actor(actors).masked_fill(~observations["action_mask"], -1e9)
        return Categorical(logits=logits, validate_args=False), self.critic(cells.mean(1))[:, 0]


def compute_reward(transition: Transition) -> np.ndarray:
    """A small lead on every turn is worth as much as a win. A larger one only burns the wood."""
    holdings = transition.current.tile_count + transition.current.unit_count
    lead = np.clip(holdings - holdings[::-1], -2, 3) / 3
    return (1 - DISCOUNT) * lead + transition.result


def train_policy(seconds: float) -> Policy:
    policy, step_count, results = Policy(), 0, []
    optimizer = torch.optim.Adam(policy.parameters(), LEARNING_RATE)
    options = {"max_actors": MAX_ACTORS, "random_symmetry": True, "prune_actions": True}
    env = VectorEnv(ENV_COUNT, size=12, reward_function=compute_reward, **options)
    observations, _ = env.reset()
    start_time = time.monotonic()
    while (elapsed := time.monotonic() - start_time) < seconds:
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * (1 - elapsed / seconds)
        steps, rewards, discounts, values = [], [], [], []
        for index in range(ROLLOUT_LENGTH + 1):
            step = {name: torch.tensor(array[0]) for name, array in observations.items()}  # team 0
            with torch.no_grad():
                distribution, value = policy(step)
            values.append(value)
            if index == ROLLOUT_LENGTH:
                break
            action = distribution.sample()
            steps.append(step | {"action": action, "log_prob": distribution.log_prob(action)})
            idle_action = observations["action_mask"][1].argmax(-1)  # the first legal one
            observations, reward, terminated, _, info = env.step(np.stack([action, idle_action]))
            rewards.append(torch.tensor(reward[0]))
            discounts.append(DISCOUNT * torch.tensor(~terminated))
            results += info["result"][0, terminated].tolist()

        advantage = torch.zeros(ENV_COUNT)
        for index in reversed(range(ROLLOUT_LENGTH)):
            error = rewards[index] + discounts[index] * values[index + 1] - values[index]
            advantage = error + GAE_LAMBDA * discounts[index] * advantage
            steps[index] |= {"advantage": advantage, "return": advantage + values[index]}
        rollout = {name: torch.cat([step[name] for step in steps]) for name in steps[0]}
        rollout["advantage"] /= rollout["advantage"].std() + 1e-8
        for rows in torch.randperm(ENV_COUNT * ROLLOUT_LENGTH).split(MINIBATCH_SIZE):
            optimizer.zero_grad()
            compute_loss(policy, {name: x[rows] for name, x in rollout.items()}).backward()
            nn.utils.clip_grad_norm_(policy.parameters(), 0.5)
            optimizer.step()

        step_count += ENV_COUNT * ROLLOUT_LENGTH
        if len(results) >= 200:
            print(f"{elapsed:4.0f} s {step_count:9,} steps: score {(1 + np.mean(results)) / 2:.0%}")
            results.clear()
    return policy


def compute_loss(policy: Policy, batch: dict[str, Tensor]) -> Tensor:
    distribution, value = policy(batch)
    ratio = (distribution.log_prob(batch["action"]) - batch["log_prob"]).exp()
    advantage = batch["advantage"][:, None]
    clipped_ratio = ratio.clamp(1 - CLIP_COEF, 1 + CLIP_COEF)
    objective = torch.minimum(ratio * advantage, clipped_ratio * advantage)
    objective = objective + ENTROPY_COEF * distribution.entropy()
    is_actor = torch.arange(MAX_ACTORS) < batch["actor_count"][:, None]
    return (value - batch["return"]).square().mean() - objective[is_actor].mean()


@torch.no_grad()
def evaluate_policy(policy: Policy, game_count: int) -> None:
    def agent(observation, configuration):  # as on Kaggle
        turn, team = observation.step, observation.player
        game = Game.from_observation(
            observation.updates[0 if turn else 2 :], observation.width, turn
        )
        arrays = encode_observation(game, team, max_actors=MAX_ACTORS, prune_actions=True)
        distribution, _ = policy({name: torch.tensor(x)[None] for name, x in arrays.items()})
        return actions_to_commands(game, team, distribution.sample()[0], prune_actions=True)

    winners = []
    for index in range(game_count):
        seed, team = divmod(index, 2)
        bots = ("idle", agent) if team else (agent, "idle")
        winner = play(*bots, seed=seed, size=12).result().winner
        winners.append(0.5 if winner is None else float(winner == team))
    print(f"score against idle: {np.mean(winners):.0%} of {game_count} games")


if __name__ == "__main__":
    torch.manual_seed(0)
    minutes, game_count = map(float, [*sys.argv[1:], *("4", "200")[len(sys.argv) - 1 :]])
    evaluate_policy(train_policy(60 * minutes), int(game_count))
