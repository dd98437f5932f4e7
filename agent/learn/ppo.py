"""Proximal policy optimization: one pass over a priority sample of each rollout."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from .advantages import compute_advantages, sample_by_priority
from .config import TrainingConfig
from .device import DEVICE, Stream, synchronize_device
from .model import ModelOutput, Tensors, TorchModel, compute_flat_gradient, get_actor_mask
from .rollout import RolloutCollector
from .soap import Soap

MAX_LOG_RATIO = 1.5  # bounds the side of the objective that clipping leaves open
ACTOR_METRICS = ("policy_loss", "entropy", "approx_kl", "clip_fraction")


def compute_actor_terms(
    output: ModelOutput, batch: Tensors, advantages: Tensor, clip_coef: float
) -> tuple[Tensor, ...]:
    """ACTOR_METRICS by [view, actor]. Each actor has its own ratio, and its team's advantage."""
    log_ratios = output.get_log_probs(batch["actions"]) - batch["log_probs"]
    ratios = log_ratios.clamp(max=MAX_LOG_RATIO).exp()
    clipped_ratios = ratios.clamp(1 - clip_coef, 1 + clip_coef)
    objectives = torch.minimum(ratios * advantages[:, None], clipped_ratios * advantages[:, None])
    entropies = -(output.log_probs.exp() * output.log_probs).sum(-1)
    return -objectives, entropies, ratios - 1 - log_ratios, (ratios != clipped_ratios).float()


class GradientWorker:
    """Computes the gradients of one collector's minibatches, on that collector's stream."""

    def __init__(
        self,
        collector: RolloutCollector,
        model: TorchModel,
        config: TrainingConfig,
        coefficients: Tensors,
    ) -> None:
        self._collector, self._model, self._coefficients = collector, model, coefficients
        self._config, self._discount = config.self_play, config.discount
        self.stream = collector.sampler.stream
        view_count = collector.buffer["actor_count"].numel()
        max_batch_size = view_count // self._config.minibatch_count
        self.batch_size = max(round(max_batch_size * self._config.sample_fraction), 1)
        self._indices = torch.zeros(self.batch_size, dtype=torch.long, device=DEVICE)
        self._targets = torch.zeros(self.batch_size, 4, device=DEVICE)
        self.gradient = torch.zeros_like(model.parameters)
        # Weighted sums of ACTOR_METRICS, of 1 by actor, of the value loss, and of 1 by view.
        self.metric_sums = torch.zeros(len(ACTOR_METRICS) + 3, device=DEVICE)
        self._replay_backward = self.stream.capture(self._run_backward)

    def sample_minibatches(self, generator: torch.Generator) -> tuple[float, float]:
        """Returns the sums of squares of the value's errors and of the returns' deviations."""
        collector, config, buffer = self._collector, self._config, self._collector.buffer
        advantages = self._estimate_advantages(config.policy_gae_lambda)
        advantages = advantages[..., 0] + config.win_advantage_coef * advantages[..., 1]
        value_errors = self._estimate_advantages(config.value_gae_lambda)
        returns = value_errors + collector.values[:-1]
        columns = np.dstack([advantages / (advantages.std() + 1e-8), returns])
        targets = collector.expand_to_views(columns).flatten(0, 1)

        # A view's gradient is large if its advantage is, and if its actions were improbable.
        score_norms = buffer["log_probs"].expm1().norm(dim=-1) * self._get_view_weights(buffer)
        advantage_offset, score_offset = config.priority_offsets
        priorities = (targets[:, 0].abs() + advantage_offset) * (
            score_norms.flatten() + score_offset
        )
        priorities *= collector.expand_to_views(1 - np.float32(collector.truncated), 1).flatten()
        count = min(self.batch_size * self._config.minibatch_count, len(priorities))
        indices, weights = sample_by_priority(priorities, count, generator)
        weights /= weights.mean() + 1e-8
        targets = torch.cat([targets[indices], weights[:, None]], 1)
        self.minibatches = list(
            zip(indices.split(self.batch_size), targets.split(self.batch_size), strict=True)  # type: ignore[no-untyped-call]
        )
        self.metric_sums.zero_()
        size = advantages.size
        return float(value_errors[..., 0].var()) * size, float(returns[..., 0].var()) * size

    def start_backward(self, minibatch_index: int) -> None:
        indices, targets = self.minibatches[minibatch_index % len(self.minibatches)]

        def run() -> None:
            self._indices.copy_(indices)
            self._targets.copy_(targets)
            self._replay_backward()

        self.stream.launch(run)

    def _estimate_advantages(self, gae_lambda: float) -> np.typing.NDArray[np.float32]:
        """By [step, game, (shaped value, result)]. The result is not discounted."""
        rollout = self._collector
        columns = [
            compute_advantages(
                rollout.rewards[..., column],
                rollout.values[..., column],
                rollout.terminated,
                rollout.truncated,
                discount,
                gae_lambda,
            )
            for column, discount in enumerate((self._discount, 1))
        ]
        return np.dstack(columns)

    def _get_view_weights(self, observations: Tensors) -> Tensor:
        """The weight of each actor in a view. More actors make a team's advantage noisier."""
        return observations["actor_count"].clamp(min=1).float().pow(-self._config.actor_exponent)

    def _run_backward(self) -> None:
        batch = {
            name: _select_rows(tensor.flatten(0, 1), self._indices)
            for name, tensor in self._collector.buffer.items()
        }
        advantages, returns, results, weights = self._targets.unbind(1)
        matrices = {name: x.requires_grad_() for name, x in self._model.get_matrices().items()}
        output = self._model.forward(batch, matrices)
        actor_weights = get_actor_mask(batch) * (self._get_view_weights(batch) * weights)[:, None]
        terms = compute_actor_terms(output, batch, advantages, self._config.clip_coef)
        actor_sums = (torch.stack(terms) * actor_weights).sum((1, 2))
        policy_loss, entropy = actor_sums[0], actor_sums[1]
        value_loss = (output.compute_value_losses(returns, results) * weights).sum()
        # A sum over views, unlike a mean, keeps float16 gradients from underflowing.
        loss = (
            policy_loss
            + self._config.value_coef * value_loss
            - self._coefficients["entropy_coef"] * entropy
        )
        loss = loss * self._coefficients["loss_scale"]
        self.gradient.copy_(compute_flat_gradient(loss, matrices))
        with torch.no_grad():
            totals = torch.stack([actor_weights.sum(), value_loss, weights.sum()])
            self.metric_sums += torch.cat([actor_sums, totals])


class PpoLearner:
    """Updates `model`, and `average_parameters`, its exponential moving average."""

    def __init__(
        self, model: TorchModel, collectors: Sequence[RolloutCollector], config: TrainingConfig
    ) -> None:
        self._model, self._config = model, config.self_play
        self.average_parameters = model.parameters.clone()
        self.optimizer = Soap(model, self._config.soap_betas, self._config.covariance_decay)
        self._generator = torch.Generator(DEVICE)
        # Tensors, so that a captured graph reads their current values.
        self._coefficients = {
            name: torch.tensor(value, device=DEVICE)
            for name, value in {
                "learning_rate": 0.0,
                "entropy_coef": 0.0,
                "loss_scale": 1.0,
            }.items()
        }
        self.workers = [
            GradientWorker(collector, model, config, self._coefficients) for collector in collectors
        ]
        self._stream = Stream()
        initial_state = {name: tensor.clone() for name, tensor in self.get_state().items()}
        self._replay_step = self._stream.capture(self._step_optimizer)
        self.load_state(initial_state)  # capturing took a step

    def get_state(self) -> Tensors:
        return self.optimizer.get_state() | {
            "parameters": self._model.parameters,
            "average_parameters": self.average_parameters,
            "loss_scale": self._coefficients["loss_scale"],
        }

    def load_state(self, state: Tensors) -> None:
        for name, tensor in self.get_state().items():
            tensor.copy_(state[name])
        self._model.commit()
        synchronize_device()

    def update(self, learning_rate: float, entropy_coef: float, seed: int) -> dict[str, float]:
        """Trains on the collectors' current rollouts, and returns the metrics."""
        self._coefficients["learning_rate"].fill_(learning_rate)
        self._coefficients["entropy_coef"].fill_(entropy_coef)
        self._generator.manual_seed(seed)
        variances = [worker.sample_minibatches(self._generator) for worker in self.workers]
        synchronize_device()
        for minibatch_index in range(self._config.minibatch_count):
            for worker in self.workers:
                worker.stream.wait_for(self._stream)
                worker.start_backward(minibatch_index)
            for worker in self.workers:
                self._stream.wait_for(worker.stream)
            with self._stream.activate():
                self._replay_step()
        synchronize_device()

        sums = torch.stack([worker.metric_sums for worker in self.workers]).sum(0)
        *actor_sums, actor_count, value_loss, view_count = sums.tolist()
        error_variance, return_variance = np.sum(variances, axis=0).tolist()
        return {
            name: total / max(actor_count, 1e-8)
            for name, total in zip(ACTOR_METRICS, actor_sums, strict=True)
        } | {
            "value_loss": value_loss / max(view_count, 1e-8),
            "explained_variance": 1 - error_variance / max(return_variance, 1e-8),
            "loss_scale": self._coefficients["loss_scale"].item(),
        }

    def _step_optimizer(self) -> None:
        gradient = torch.stack([worker.gradient for worker in self.workers]).sum(0)
        norm = gradient.norm()
        # The gradient is normalized, so the loss scale cancels. An overflow gives zeros.
        loss_scale = self._coefficients["loss_scale"]
        loss_scale.mul_(torch.where(norm.isfinite(), 1.01, 0.5)).clamp_(2**-12, 1)
        direction = self.optimizer.compute_direction(
            (gradient / (norm + 1e-12)).nan_to_num(0, 0, 0)
        )
        self._model.parameters -= self._coefficients["learning_rate"] * direction
        self._model.commit()
        self.average_parameters.lerp_(self._model.parameters, 1 - self._config.ema_decay)


def _select_rows(tensor: Tensor, indices: Tensor) -> Tensor:
    """`tensor[indices]`, in 8-byte words, since a GPU thread copies one element."""
    if tensor.dim() == 1:
        return tensor[indices]
    rows = tensor.flatten(1).view(torch.int64)[indices]
    return rows.view(tensor.dtype).view(-1, *tensor.shape[1:])
