"""A run's inputs, and the test of whether a command continues the run of a checkpoint."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from .checkpoint import Checkpoint, LegacyInputs
from .config import Overrides, create_config, get_values
from .demonstration_filter import DemonstrationFilter

# Release 0.5.0's hash for `train --self-play`, which covered that release's shipped weights.
LEGACY_SELF_PLAY_HASH = "1f2d1f6e2091a1cf27da4d7919b2f9a68652388675f09b0713aebfd6f7df959e"


@dataclass(frozen=True)
class RunInputs:
    """As the command gave them. No replay files means self-play."""

    replay_files: Sequence[Path]
    demonstration_filter: DemonstrationFilter
    min_rating: float | None
    game_count: int | None
    initial_weights: bytes | None
    reference_weights: bytes | None
    overrides: Overrides

    @cached_property
    def hashes(self) -> dict[str, str]:
        """By the name that an error message gives each input."""
        rated_players = self.demonstration_filter.rated_players
        inputs = {
            "the replays": [(file.name, hash_file(file)) for file in self.replay_files],
            "--player": self.demonstration_filter.names,
            "--ratings or --min-rating": None if rated_players is None else sorted(rated_players),
            "--games": self.game_count,
            "--weights": self.initial_weights and _hash_bytes(self.initial_weights),
            "--reference": self.reference_weights and _hash_bytes(self.reference_weights),
        }
        return {name: _hash_repr(value) for name, value in inputs.items()}

    def find_differences(self, checkpoint: Checkpoint) -> list[str]:
        """Names the inputs and the hyperparameters that contradict `checkpoint`."""
        if legacy_inputs := checkpoint.get("legacy_inputs"):
            is_same = self._matches_legacy_inputs(legacy_inputs, checkpoint["position_count"])
            return [] if is_same else ["its arguments"]
        saved_hashes, absent = checkpoint["input_hashes"], _hash_repr(None)
        names = [
            name for name in self.hashes if saved_hashes.get(name, absent) != self.hashes[name]
        ]
        if names or not checkpoint["config"]:
            return names
        saved = get_values(create_config(checkpoint["config"]))
        requested = get_values(create_config(checkpoint["config"] | self.overrides))
        return [name for name in saved if saved[name] != requested[name]]

    def _matches_legacy_inputs(self, saved: LegacyInputs, position_count: int) -> bool:
        """Release 0.5.0 recorded neither the replays' contents nor the ratings table."""
        if not self.replay_files and self.initial_weights is None:
            if self.game_count is None:
                return saved["arguments_hash"] == LEGACY_SELF_PLAY_HASH
            # The hash cannot be recomputed without those weights, but --games fixes the batch size.
            games = sum(max(round(self.game_count * share / 16), 3) for share in (8, 5, 2, 1))
            return saved["is_self_play"] and position_count % (32 * games) == 0
        file_names = [file.name for file in self.replay_files]
        players = list(self.demonstration_filter.names) or None
        return saved["arguments_hash"] == _hash_repr(
            (file_names, players, self.min_rating, self.game_count, self.initial_weights)
        )


def hash_file(path: Path) -> str | None:
    """None for a file that is unreadable, or that hashing would consume, such as a pipe."""
    try:
        return _hash_bytes(path.read_bytes()) if path.is_file() else None
    except OSError:
        return None


def _hash_bytes(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _hash_repr(value: object) -> str:
    return _hash_bytes(repr(value).encode())
