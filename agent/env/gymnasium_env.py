"""`lamplighter/Lux-v0`: one team of one game, against any bot."""

from typing import Any, ClassVar

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from ..arena.bot_spec import BotLike, load_bot_spec
from ..arena.game_runner import GameRunner
from ..arena.replay_prefix import create_empty_replay
from ..core.constants import ACTION_COUNT
from ..core.game import Game, validate_size
from ..core.game_vector import FIRST_SEED
from ..core.observations import (
    actions_to_commands,
    encode_observation,
    get_max_actors,
)
from ..replay.model import Replay
from .rewards import RewardFunction, compute_result_reward, compute_rewards, get_transitions
from .validation import validate_array

type Observation = dict[str, NDArray[Any]]


class LuxEnv(gymnasium.Env[Observation, ArrayLike]):  # type: ignore[misc]
    """`reset(options={"map_seed": 7})` plays a given map. The opponent's fault is a win."""

    metadata: ClassVar[dict[str, Any]] = {"render_modes": ["rgb_array"], "render_fps": 8}

    def __init__(
        self,
        size: int = 12,
        opponent: BotLike = "builtin:planner",
        team: int = 0,
        render_mode: str | None = None,
        reward_function: RewardFunction = compute_result_reward,
        max_actors: int | None = None,
    ) -> None:
        if render_mode not in (None, "rgb_array"):
            raise ValueError(f"render_mode must be 'rgb_array' or None, not {render_mode!r}")
        self.size, self.team, self.render_mode = validate_size(size), team, render_mode
        self.max_actors = get_max_actors(size, max_actors)
        self._reward_function = reward_function
        self._opponent = load_bot_spec(opponent)
        self._runner: GameRunner | None = None
        example = encode_observation(Game(0, size), team, max_actors=max_actors)
        limits = {"actor_cells": size * size - 1, "action_mask": 1, "actor_count": self.max_actors}
        self.observation_space = spaces.Dict(
            {
                name: spaces.Box(0, limits.get(name, 255), array.shape, array.dtype.type)
                for name, array in example.items()
            }
        )
        self.action_space = spaces.MultiDiscrete([ACTION_COUNT] * self.max_actors)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self.close()
        random_seed = FIRST_SEED + int(self.np_random.integers(FIRST_SEED))
        prefix = create_empty_replay((options or {}).get("map_seed", random_seed), self.size)
        placeholder = load_bot_spec("builtin:idle")  # `step` overrides its commands
        bots = (self._opponent, placeholder) if self.team else (placeholder, self._opponent)
        self._runner = GameRunner(bots, prefix)
        self._runner.check_startup()
        names = self._runner.replay.teams
        self._runner.replay.teams = (names[0], "agent") if self.team else ("agent", names[1])
        return self._observe(), {"turn": 0, "result": 0.0, "illegal_action_count": 0}

    def step(self, action: ArrayLike) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        runner = self._get_runner()
        if runner.is_finished:
            raise RuntimeError(f"the game ended on turn {runner.game.turn}; call reset()")
        actions = validate_array("action", np.asarray(action), (self.max_actors,), "integer")
        previous_game = runner.game.copy()
        commands = actions_to_commands(runner.game, self.team, actions)
        is_requested = actions[: len(self._idle_actions)] != self._idle_actions
        runner.step({self.team: commands})

        transition = get_transitions([previous_game, runner.game])
        if runner.replay.faults:
            transition.result[[self.team, 1 - self.team], 0] = 1, -1
            transition.terminated[0] = True
        reward = compute_rewards(self._reward_function, transition)[self.team, 0]
        info = {
            "turn": runner.game.turn,
            "result": float(transition.result[self.team, 0]),
            "illegal_action_count": int(is_requested.sum()) - len(commands),
        }
        return self._observe(), float(reward), runner.is_finished, False, info

    def render(self) -> NDArray[np.uint8] | None:
        from ..rendering.board import render_board  # needs Pillow

        return np.array(render_board(self.get_game())) if self.render_mode else None

    def get_game(self) -> Game:
        return self._get_runner().game.copy()

    def get_replay(self) -> Replay:
        """The game since the last reset. Later steps extend it."""
        return self._get_runner().replay

    def close(self) -> None:
        if self._runner:
            self._runner.close()
            self._runner = None

    def _get_runner(self) -> GameRunner:
        if self._runner is None:
            raise RuntimeError("call reset() first")
        return self._runner

    def _observe(self) -> Observation:
        game = self._get_runner().game
        observation = encode_observation(game, self.team, max_actors=self.max_actors)
        # An actor's first legal action is its idle one.
        self._idle_actions = observation["action_mask"][: observation["actor_count"]].argmax(1)
        return observation
