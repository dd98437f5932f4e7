"""The mapping from the network's win logit to a probability."""

import math
from dataclasses import asdict, dataclass

from ...errors import InputError

MIN_PARAMETER, MAX_PARAMETER = 1e-3, 1e3


@dataclass(frozen=True)
class Calibration:
    """The defaults are those of weights format 1. Raises InputError for a value out of range."""

    logit_scale: float = 1.0
    # Larger logits are compressed: self-play has fewer upsets than the ladder.
    compression_scale: float = 2.0

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            if not MIN_PARAMETER <= value <= MAX_PARAMETER:
                raise InputError(
                    f"{name} must be from {MIN_PARAMETER:g} to {MAX_PARAMETER:g}, not {value!r}"
                )

    def compute_probability(self, win_logit: float) -> float:
        scale = self.compression_scale
        return (1 + math.tanh(scale * math.asinh(self.logit_scale * win_logit / scale) / 2)) / 2
