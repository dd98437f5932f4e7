"""Many games of one map size, stepped for both teams in one call."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..core.game import Game, validate_size
from ..core.game_vector import RESET, SAMPLE, STEP, GameVector
from ..core.observations import Statistics, actions_to_commands, commands_to_actions, get_max_actors
from ..replay.model import Replay
from .rewards import RewardFunction, Transition, compute_result_reward, compute_rewards
from .validation import validate_array, validate_count

MAX_GAME_COUNT = 1 << 20
MAX_THREAD_COUNT = 1024

type Arrays = dict[str, NDArray[Any]]


class VectorEnv:
    """Arrays are indexed by [team, game, ...], and are read-only views that each step overwrites.

    A game that ends is replaced in the same step, whose observation is then the new game's first.
    `allocate(shape, dtype)` creates the observations' arrays, for example in pinned memory.
    """

    def __init__(
        self,
        game_count: int,
        size: int = 12,
        seed: int = 0,
        thread_count: int = 1,
        *,
        reward_function: RewardFunction = compute_result_reward,
        max_actors: int | None = None,
        random_symmetry: bool = False,
        prune_actions: bool = False,
        allocate: Callable[[tuple[int, ...], str], NDArray[Any]] = np.empty,
    ) -> None:
        self.game_count = validate_count("game_count", game_count, MAX_GAME_COUNT)
        self.thread_count = validate_count("thread_count", thread_count, MAX_THREAD_COUNT)
        self.size, self.max_actors = validate_size(size), get_max_actors(size, max_actors)
        self.action_shape = (2, self.game_count, self.max_actors)
        self._reward_function, self._prune_actions = reward_function, prune_actions

        def allocate_checked(shape: tuple[int, ...], dtype: str) -> NDArray[Any]:
            return validate_array("allocate's result", allocate(shape, dtype), shape, dtype)

        self._games = GameVector(
            game_count, size, self.max_actors, random_symmetry, prune_actions, allocate_checked
        )
        self._executor = ThreadPoolExecutor(thread_count)
        self._observations = _get_read_only_views(self._games.observations)
        self._outputs = outputs = _get_read_only_views(self._games.outputs)
        self._transition = Transition(
            Statistics(*outputs["previous_statistics"]),
            Statistics(*outputs["statistics"]),
            outputs["result"],
            outputs["terminated"],
        )
        self._info = {key: outputs[key] for key in ("turn", "result", "illegal_action_count")}
        self._is_reset = False
        self._seed(seed)

    def reset(self, seed: int | None = None) -> tuple[Arrays, Arrays]:
        """Starts a new game at every index, and returns the observations and the info."""
        if seed is not None:
            self._seed(seed)
        for output in self._games.outputs.values():
            output.fill(0)
        self._is_reset = True
        self._run(RESET)
        return dict(self._observations), dict(self._info)

    def step(
        self, actions: ArrayLike, truncate: ArrayLike | None = None
    ) -> tuple[Arrays, NDArray[np.float32], NDArray[np.bool_], NDArray[np.bool_], Arrays]:
        """Returns the observations, the rewards, `terminated`, `truncated` and the info.

        A game with `truncate` set is replaced without playing its actions, and has no reward.
        """
        actions = validate_array("actions", np.asarray(actions), self.action_shape, "integer")
        self._games.outputs["truncated"][:] = truncate is not None and validate_array(
            "truncate", np.asarray(truncate), (self.game_count,), "bool"
        )
        self._run(STEP, actions)
        rewards = compute_rewards(self._reward_function, self._transition)
        terminated, truncated = self._outputs["terminated"], self._outputs["truncated"]
        if truncate is not None:
            rewards = np.where(truncated, 0, rewards)
        return dict(self._observations), rewards, terminated, truncated, dict(self._info)

    def sample_legal_actions(self) -> NDArray[np.uint8]:
        """Returns uniformly random legal actions, in a writable array that each call overwrites."""
        self._run(SAMPLE)
        return self._games.outputs["sampled_actions"]

    def get_game(self, index: int) -> Game:
        """Returns a copy of the current state, without `random_symmetry`."""
        self._check_is_reset()
        return self._games.get_game(index)

    def get_replay(self, index: int, *, previous: bool = False) -> Replay:
        """Returns the game so far or, with `previous`, the one that it replaced."""
        self._check_is_reset()
        seed, turn_count, log = self._games.get_action_log(index, previous)
        game, replay = Game(seed, self.size), Replay(seed, self.size, ("team 0", "team 1"))
        remaining, pruned = np.frombuffer(log, np.uint8), self._prune_actions
        for _ in range(turn_count):
            commands = []
            for team in 0, 1:
                actor_count = len(commands_to_actions(game, team, [], prune_actions=pruned))
                actions, remaining = np.split(remaining, [min(actor_count, self.max_actors)])
                commands.append(actions_to_commands(game, team, actions, prune_actions=pruned))
            replay.record(game, (commands[0], commands[1]))
        return replay

    def close(self) -> None:
        self._executor.shutdown()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _seed(self, seed: int) -> None:
        rng = np.random.default_rng(seed)
        self._games.seed(rng.integers(1 << 64, size=(self.game_count, 2), dtype=np.uint64))

    def _check_is_reset(self) -> None:
        if not self._is_reset:
            raise RuntimeError("call reset() first")

    def _run(self, operation: int, actions: NDArray[np.integer] | None = None) -> None:
        self._check_is_reset()
        self._games.prepare(operation, actions)
        futures = [self._executor.submit(self._games.run) for _ in range(self.thread_count - 1)]
        try:
            self._games.run()
        finally:
            if started := [future for future in futures if not future.cancel()]:
                wait(started)
        for future in started:
            future.result()


def _get_read_only_views(arrays: Arrays) -> Arrays:
    views = {name: array.view() for name, array in arrays.items()}
    for view in views.values():
        view.flags.writeable = False
    return views
