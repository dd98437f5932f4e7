"""Optimizes a strategy's parameters with CMA-ES.

The optimizer is deterministic given its seed and the game results. With a result store, a rerun
therefore repeats the completed generations without playing them, and then continues.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from fnmatch import fnmatchcase
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..policy.config.settings import PARAMETER_SPECS
from ..policy.strategy import Strategy
from .bot_spec import BotSpec
from .fault_filter import FaultFilter
from .match import Match
from .match_runner import validate_game_count
from .statistics.score import ScoreStatistics

INITIAL_SIGMA = 0.15  # as a fraction of each parameter's range
NETWORK_SECTIONS = ("network", "opponent", "lookahead")  # no effect without weights


class Generation(NamedTuple):
    number: int  # from 1
    fitness: float  # the mean over the population


class Validation(NamedTuple):
    """The original and the tuned strategy against one opponent, on the same held-out seeds."""

    before: Match
    after: Match


@dataclass(frozen=True)
class Tuner:
    strategy: Strategy
    opponents: Sequence[BotSpec]
    parameter_names: Sequence[str]
    generation_count: int
    population_size: int
    game_count: int  # per candidate and opponent
    validation_game_count: int
    seed: int = 0
    size: int | None = None

    def __post_init__(self) -> None:
        if self.generation_count < 1 or self.population_size < 4:
            raise InputError("tuning requires at least 1 generation and a population of at least 4")
        validate_game_count(self.game_count)
        validate_game_count(self.validation_game_count)

    def optimize(
        self, arena: FaultFilter, on_generation: Callable[[Generation], object]
    ) -> Strategy:
        """Each generation uses new seeds. Returns the mean of the final distribution."""
        try:
            from cmaes import CMA  # type: ignore[import-untyped]
        except ImportError:
            raise InputError("tuning requires cmaes: pip install cmaes") from None

        values = self.strategy.settings.values()
        specs = [PARAMETER_SPECS[name] for name in self.parameter_names]
        initial_mean = [
            (values[name] - spec.low) / (spec.high - spec.low)
            for name, spec in zip(self.parameter_names, specs, strict=True)
        ]
        # CMA-ES requires at least two dimensions, so an unused one is appended.
        optimizer = CMA(
            np.array([*initial_mean, 0.5]),
            INITIAL_SIGMA,
            bounds=np.tile([0.0, 1.0], (len(initial_mean) + 1, 1)),
            seed=self.seed % 2**32,
            population_size=self.population_size,
        )
        for generation in range(self.generation_count):
            points = [optimizer.ask() for _ in range(self.population_size)]
            pairings = [
                (self._decode_point(point), opponent)
                for point in points
                for opponent in self.opponents
            ]
            seed = self._get_first_seed(generation)
            matches = arena.run_matches(pairings, self.game_count, seed=seed, size=self.size)
            fitness = np.reshape(
                [_compute_fitness(match) for match in matches], (len(points), -1)
            ).mean(1)
            optimizer.tell(list(zip(points, -fitness, strict=True)))
            on_generation(Generation(generation + 1, float(fitness.mean())))
        return self._decode_point(optimizer.mean)

    def validate(self, arena: FaultFilter, tuned: Strategy) -> list[Validation]:
        pairings = [
            (bot, opponent) for opponent in self.opponents for bot in (self.strategy, tuned)
        ]
        seed = self._get_first_seed(self.generation_count)
        matches = arena.run_matches(pairings, self.validation_game_count, seed=seed, size=self.size)
        return list(map(Validation, matches[::2], matches[1::2], strict=False))

    def _get_first_seed(self, generation: int) -> int:
        return self.seed + generation * self.game_count // 2

    def _decode_point(self, point: NDArray[np.float64]) -> Strategy:
        values = {}
        for name, fraction in zip(self.parameter_names, point.tolist(), strict=False):
            spec = PARAMETER_SPECS[name]
            values[name] = spec.nearest(
                float(f"{spec.low + fraction * (spec.high - spec.low):.3g}")
            )
        return replace(self.strategy.changed(values), name="tuned")


def select_parameters(strategy: Strategy, patterns: Iterable[str] = ()) -> list[str]:
    """The parameters that match a section, a name or a wildcard; by default, all tunable ones."""
    if strategy.base != "planner":
        raise InputError(f"{strategy.name} has no settings to tune")
    tunable = [
        name
        for name, spec in PARAMETER_SPECS.items()
        if spec.tuned
        and (strategy.weights is not None or name.split(".")[0] not in NETWORK_SECTIONS)
    ]
    selected: set[str] = set()
    for pattern in patterns:
        matching = [
            name for name in tunable if fnmatchcase(name, pattern) or name.startswith(f"{pattern}.")
        ]
        if not matching:
            nearest = get_close_matches(pattern, tunable, n=1, cutoff=0)[0]
            raise InputError(f"{pattern!r} matches no tunable parameter; the nearest is {nearest}")
        selected.update(matching)
    return [name for name in tunable if name in selected or not selected]


def compute_score_gain(validations: Sequence[Validation]) -> tuple[float, float, float]:
    """The mean score difference, paired by seed, and the bounds of its 95% interval."""
    statistics = ScoreStatistics()
    for before, after in validations:
        old, new = _get_scores_by_seed(before), _get_scores_by_seed(after)
        for seed in old.keys() & new.keys():  # FaultFilter may have removed seeds from either
            statistics.add((1 + new[seed] - old[seed]) / 2)
    gain, low, high = (2 * score - 1 for score in (statistics.score, *statistics.interval))
    return gain, low, high


def _get_scores_by_seed(match: Match) -> dict[int, float]:
    return dict(zip((sample[0].seed for sample in match.samples), match.scores, strict=True))


def _compute_fitness(match: Match) -> float:
    """The mean of the score and the share of city tiles, which has a lower variance."""
    tile_shares = [
        (result.tile_counts[result.team_index] + 1) / (sum(result.tile_counts) + 2)
        for result in match.results
    ]
    return (match.score + fmean(tile_shares)) / 2
