"""The self-play loop: the opponent pool, the schedules, evaluation and checkpoints."""

import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from torch import Tensor

from ..policy.nn.weights import Weights, decode_weights, encode_weights
from .config import TrainingConfig
from .device import SELF_PLAY_DTYPE, divide_cpu_threads, synchronize_device
from .environments import create_environments
from .evaluation import ReferenceMatch
from .model import TorchModel
from .ppo import PpoLearner
from .rollout import RolloutCollector, collect_rollout
from .run import TrainingRun


@dataclass
class _Progress:
    iteration: int = 0
    learning_rate_scale: float = 1.0  # falls while `approx_kl` is above `max_kl`
    entropy_scale: float = 1.0  # steers the entropy to its target
    evaluation_time: float = 0.0  # in the run's elapsed seconds


class SelfPlay:
    def __init__(self, weights: Weights, config: TrainingConfig, seed: int) -> None:
        self.model = TorchModel(weights, SELF_PLAY_DTYPE)
        self.progress = _Progress()
        self.pool = [self.model.parameters.half()]  # the initial weights, then snapshots
        self._config, self._rng = config.self_play, np.random.default_rng([config.seed, seed])
        envs = create_environments(config, self._config.game_count, self._draw_seed())
        self._opponents = [TorchModel(weights, SELF_PLAY_DTYPE) for _ in envs]
        self.collectors = [
            RolloutCollector(env, self.model, opponent, self._config, self._draw_seed())
            for env, opponent in zip(envs, self._opponents, strict=True)
        ]
        self.learner = PpoLearner(self.model, self.collectors, config)

    def get_state(self) -> dict[str, Any]:
        learner_state = self.learner.get_state()
        return {"progress": asdict(self.progress), "pool": self.pool, "learner": learner_state}

    def load_state(self, state: dict[str, Any]) -> None:
        self.progress, self.pool = _Progress(**state["progress"]), state["pool"]
        self.learner.load_state(state["learner"])
        self._choose_opponents()

    def run_iteration(self, budget_fraction: float) -> tuple[int, dict[str, float]]:
        """Returns the number of positions played and the metrics."""
        config, progress, start_time = self._config, self.progress, time.perf_counter()
        if progress.iteration and (progress.iteration - 1) % config.basis_interval == 0:
            self.learner.optimizer.update_bases()
        if progress.iteration % config.opponent_interval == 0:
            self._choose_opponents()
        synchronize_device()
        rollout_start_time = time.perf_counter()
        with divide_cpu_threads(len(self.collectors)):
            position_count = collect_rollout(self.collectors)
        rollout_seconds = time.perf_counter() - rollout_start_time

        progress.iteration += 1
        learning_rate = config.learning_rate * progress.learning_rate_scale
        learning_rate *= min(progress.iteration / config.warmup_iterations, 1)
        learning_rate *= min((1 - budget_fraction) / config.decay_fraction, 1)
        entropy_coef = config.entropy_coef * progress.entropy_scale
        with divide_cpu_threads(len(self.collectors)):
            metrics = self.learner.update(learning_rate, entropy_coef, self._draw_seed())
        self._adapt_coefficients(metrics, budget_fraction)
        if progress.iteration % config.snapshot_interval == 0:
            self._add_snapshot(self.learner.average_parameters)
        return position_count, metrics | {
            "learning_rate": learning_rate,
            "entropy_coef": entropy_coef,
            "rollout_seconds": rollout_seconds,
            "positions_per_second": position_count / (time.perf_counter() - start_time),
        }

    def _adapt_coefficients(self, metrics: dict[str, float], budget_fraction: float) -> None:
        config, progress = self._config, self.progress
        if metrics["approx_kl"] > config.max_kl:
            progress.learning_rate_scale *= 0.93
        elif budget_fraction < 1 - config.decay_fraction:
            progress.learning_rate_scale = min(progress.learning_rate_scale * 1.02, 1)
        target = float(np.interp(budget_fraction, (0, 1), config.entropy_targets))
        progress.entropy_scale *= (target / max(metrics["entropy"], 1e-3)) ** 0.1
        progress.entropy_scale = min(max(progress.entropy_scale, 0.1), 8)

    def _choose_opponents(self) -> None:
        """Half of the draws are from the newer half of the pool."""
        for opponent in self._opponents:
            first = len(self.pool) // 2 * int(self._rng.integers(2))
            opponent.load(self.pool[self._rng.integers(first, len(self.pool))])

    def _add_snapshot(self, parameters: Tensor) -> None:
        """A full pool loses a random snapshot, so that old ones become sparse."""
        self.pool.append(parameters.half())
        if len(self.pool) > self._config.pool_size:
            del self.pool[self._rng.integers(1, max(len(self.pool) - 1, 2))]

    def _draw_seed(self) -> int:
        return int(self._rng.integers(1 << 62))


def train_by_self_play(run: TrainingRun, reference: Weights | None) -> Iterator[str]:
    """Trains until the budget is spent, and yields a progress line after each iteration."""
    if run.is_finished:
        return
    config = run.config.self_play
    trainer = SelfPlay(run.weights, run.config, run.position_count)
    if run.state:
        trainer.load_state(run.state)
    reference_file = run.state.get("reference") or encode_weights(reference or run.weights)
    match = None
    if config.evaluation_game_count:
        match = ReferenceMatch(run.weights, decode_weights(reference_file), run.config)

    def get_snapshot() -> tuple[Weights, dict[str, Any]]:
        weights = trainer.model.export(trainer.learner.average_parameters)
        return weights, trainer.get_state() | {"reference": reference_file}

    def evaluate() -> str:
        if not match:
            return ""
        metrics = match.play(trainer.learner.average_parameters)
        run.log_metrics({f"evaluation/{name}": value for name, value in metrics.items()})
        trainer.progress.evaluation_time = run.elapsed_seconds
        by_size = [f"{value:.0%}" for name, value in metrics.items() if name.startswith("score_")]
        return f", against the reference {' '.join(by_size)}"

    scores = status = ""
    for budget_fraction in run.iterate(get_snapshot):
        if run.elapsed_seconds >= trainer.progress.evaluation_time + config.evaluation_seconds:
            scores = evaluate()
        position_count, metrics = trainer.run_iteration(budget_fraction)
        run.position_count += position_count
        run.log_metrics(metrics)
        status = f"entropy {metrics['entropy']:.3f}, drift {metrics['approx_kl']:.4f}"
        yield status + scores
    yield status + evaluate()
