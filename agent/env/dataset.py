"""Recorded games as (observation, mask, action, result) samples."""

import pickle
from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core.observations import (
    commands_to_actions,
    encode_observation_batch,
    get_action_permutation,
)
from ..replay.directory import list_replay_files
from ..replay.model import Replay
from ..replay.reader import read_replay
from ..scoring import compute_result

type ReplaySource = Replay | str | PathLike[str]


class Sample(NamedTuple):
    observation: dict[str, NDArray[Any]]
    mask: NDArray[np.bool_]  # observation["action_mask"]
    action: NDArray[np.int64]  # by actor row
    result: NDArray[np.float32]  # 1 for a win, -1 for a loss, 0 for a draw or an unfinished game


class _Position(NamedTuple):
    pickled_game: bytes  # less than half the size of its observation
    actions: tuple[bytes, ...]  # by team
    winner: int | None


class ReplayDataset:
    """Sample `2 * position + team` is one team's turn. It is a PyTorch map-style dataset.

    `replays` are Replay objects, files or directories. `size` keeps only maps of that size.
    """

    def __init__(
        self,
        replays: ReplaySource | Iterable[ReplaySource] = (),
        size: int | None = None,
        *,
        max_actors: int | None = None,
        prune_actions: bool = False,
    ) -> None:
        self.size, self.max_actors, self._prune_actions = size, max_actors, prune_actions
        self._positions: list[_Position] = []
        for source in [replays] if isinstance(replays, Replay | str | PathLike) else replays:
            if isinstance(source, Replay):
                self.add_replay(source)
            else:
                for file in list_replay_files(Path(source)):
                    self.add_replay(read_replay(file))

    def add_replay(self, replay: Replay, turns: Iterable[int] | None = None) -> None:
        """Appends the positions of `turns` in ascending order; by default, of every turn."""
        if self.size not in (None, replay.size):
            return
        selected = set(range(len(replay.commands)) if turns is None else turns)
        winner, pruned = replay.result().winner, self._prune_actions
        for game in replay.simulate() if replay.simulated else replay.states():
            if game.turn in selected and not game.over:
                actions = tuple(
                    commands_to_actions(game, team, commands, prune_actions=pruned).tobytes()
                    for team, commands in enumerate(replay.commands[game.turn])
                )
                self._positions.append(_Position(pickle.dumps(game), actions, winner))

    def __len__(self) -> int:
        return 2 * len(self._positions)

    def __getitem__(self, index: int) -> Sample:
        observations, _, actions, results = self.get_batch([index])
        observation = {name: array[0, ...] for name, array in observations.items()}
        return Sample(observation, observation["action_mask"], actions[0], results[0, ...])

    def get_batch(self, indices: Sequence[int] | NDArray[np.integer], symmetry: int = 0) -> Sample:
        """Stacks samples of one map size, under one of the board's eight symmetries."""
        positions = [self._positions[index // 2] for index in indices]
        teams = [int(index % 2) for index in indices]
        observations = encode_observation_batch(
            [pickle.loads(position.pickled_game) for position in positions],
            teams,
            symmetry=symmetry,
            max_actors=self.max_actors,
            prune_actions=self._prune_actions,
        )
        actions = np.zeros(observations["actor_cells"].shape, np.uint8)
        results = np.zeros(len(teams), np.float32)
        for row, ((_, team_actions, winner), team) in enumerate(zip(positions, teams, strict=True)):
            count = observations["actor_count"][row]
            actions[row, :count] = np.frombuffer(team_actions[team], np.uint8, count)
            results[row] = compute_result(winner, team)
        transformed = get_action_permutation(symmetry)[actions]
        return Sample(observations, observations["action_mask"], transformed, results)
