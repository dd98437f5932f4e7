"""Loads the replays to imitate, as datasets with imitation's extra targets."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core.constants import GAME_TURNS
from ..core.game import SIZES
from ..env import ReplayDataset, get_transitions
from ..errors import InputError
from ..replay.model import Replay
from ..replay.reader import read_replay
from .advantages import compute_advantages
from .config import TrainingConfig
from .demonstration_filter import DemonstrationFilter
from .environments import create_reward_function

MEAN_GAME_BYTES = GAME_TURNS * 10_000


class Demonstrations:
    """The positions of one map size. The values are learned from both teams' views."""

    def __init__(self, size: int, config: TrainingConfig) -> None:
        max_actors = config.max_actors[SIZES.index(size)]
        self._dataset = ReplayDataset(size=size, max_actors=max_actors, prune_actions=True)
        self._config = config
        self._labels: list[tuple[float, bool, bool]] = []  # by sample

    def __len__(self) -> int:
        return len(self._labels) // 2

    def add_replay(
        self,
        replay: Replay,
        turn_fraction: float,
        is_imitated: Sequence[bool],
        is_style_target: Sequence[bool],
    ) -> None:
        transitions = get_transitions(list(replay.states()))
        rewards = np.asarray(create_reward_function(self._config)(transitions))[0]
        # With zero values and a λ of 1, the advantages are the discounted returns.
        values, truncated = np.zeros(len(rewards) + 1, np.float32), np.zeros(len(rewards), bool)
        returns = compute_advantages(
            rewards, values, transitions.terminated, truncated, self._config.discount, 1
        )
        order = np.random.default_rng(abs(replay.seed or 0)).permutation(len(rewards))
        turns = sorted(order[: int(np.ceil(turn_fraction * len(order)))].tolist())
        self._dataset.add_replay(replay, turns)
        self._labels += [
            ((1 - 2 * team) * float(returns[turn]), is_imitated[team], is_style_target[team])
            for turn in turns
            for team in (0, 1)
        ]

    def get_batch(self, positions: NDArray[np.int64], symmetry: int = 0) -> dict[str, NDArray[Any]]:
        """Both teams' observations and targets. A team that is not imitated has no actors."""
        indices = (2 * positions[:, None] + [0, 1]).ravel().tolist()
        observations, _, actions, results = self._dataset.get_batch(indices, symmetry)
        returns, is_imitated, is_style_target = zip(
            *(self._labels[i] for i in indices), strict=True
        )
        observations["actor_count"] *= is_imitated
        observations["global_features"][:, -1] *= is_style_target
        return dict(
            observations, actions=actions, results=results, returns=np.array(returns, np.float32)
        )


@dataclass
class DatasetSplit:
    """By map size. Whole games are held out, since one game's turns resemble each other."""

    training: dict[int, Demonstrations] = field(default_factory=dict)
    validation: dict[int, Demonstrations] = field(default_factory=dict)
    game_count: int = 0
    team_names: set[str] = field(default_factory=set)


def load_demonstrations(
    files: Sequence[Path],
    selection: DemonstrationFilter,
    config: TrainingConfig,
    on_error: Callable[[str], None],
) -> DatasetSplit:
    """Keeps the fraction of each game's turns that fits the memory. Skips unusable files."""
    memory_bytes = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    max_game_count = config.imitation.memory_fraction * memory_bytes / MEAN_GAME_BYTES
    turn_fraction = min(1, max_game_count / max(len(files), 1))
    split = DatasetSplit()
    for file in files:
        try:
            replay = read_replay(file)
            if not replay.simulated:
                raise InputError(f"{file}: played under other rules ({replay.rules})")
        except (InputError, OSError) as error:
            on_error(str(error))
            continue
        is_imitated = [selection.is_imitated(file, *player) for player in enumerate(replay.teams)]
        # After a fault a game says nothing about either team's play, nor about who was ahead.
        if not any(is_imitated) or replay.faults or not replay.last_state().over:
            continue
        is_held_out = split.game_count % config.imitation.validation_interval == 1
        by_size = split.validation if is_held_out else split.training
        by_size.setdefault(replay.size, Demonstrations(replay.size, config)).add_replay(
            replay, turn_fraction, is_imitated, [*map(selection.is_style_target, replay.teams)]
        )
        split.game_count += 1
        split.team_names.update(replay.teams)
    if not split.game_count:
        options = "".join(f" --player {name!r}" for name in selection.names)
        options += "" if selection.rated_players is None else " --min-rating"
        raise InputError(
            "none of the replays is a complete game without faults"
            + (f" of a player selected by{options}" if options else "")
        )
    return split
