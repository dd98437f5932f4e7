"""Behaviour cloning: trains the network to choose what the selected players chose."""

import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ..core.constants import STAY, SYMMETRY_COUNT
from ..policy.nn.weights import Weights
from .config import ImitationConfig
from .demonstrations import DatasetSplit, Demonstrations
from .device import DEVICE, IMITATION_DTYPE, Stream, synchronize_device
from .model import Tensors, TorchModel, compute_flat_gradient, get_actor_mask
from .muon import Muon
from .run import TrainingRun

ADAM_LAYERS = ("stem", "global_features", "policy_head.out", "value_head")  # Muon takes the rest
LOG_INTERVAL = 20  # in steps

type Batch = dict[str, NDArray[Any]]


class _GradientWorker:
    """Computes the gradient and the losses for batches of one shape."""

    def __init__(self, model: TorchModel, example: Batch, value_coef: float) -> None:
        self._model, self._value_coef = model, value_coef
        self._batch = _copy_to_device(example)
        self.gradient = torch.zeros_like(model.parameters)
        self.losses = torch.zeros(2, device=DEVICE)  # the cross-entropy and the value loss
        self._replay_backward = Stream().capture(self._run_backward)

    def compute_gradient(self, batch: Batch) -> None:
        for name, tensor in self._batch.items():
            tensor.copy_(torch.from_numpy(batch[name]))
        self._replay_backward()

    def _run_backward(self) -> None:
        batch = self._batch
        matrices = {name: x.requires_grad_() for name, x in self._model.get_matrices().items()}
        output = self._model.forward(batch, matrices)
        cross_entropy = -_compute_masked_mean(
            output.get_log_probs(batch["actions"]), get_actor_mask(batch)
        )
        value_loss = output.compute_value_losses(batch["returns"], batch["results"]).mean()
        loss = cross_entropy + self._value_coef * value_loss
        self.gradient.copy_(compute_flat_gradient(loss, matrices))
        self.losses.copy_(torch.stack([cross_entropy, value_loss]).detach())


def train_by_imitation(run: TrainingRun, model: TorchModel, split: DatasetSplit) -> Iterator[str]:
    """Trains until the budget is spent, and yields a progress line periodically."""
    config, datasets = run.config.imitation, list(split.training.values())
    batch_size = config.batch_size
    gradient = torch.zeros_like(model.parameters)
    optimizers = _create_optimizers(model, gradient, config)
    if run.state:
        model.load(run.state["parameters"])
        for optimizer, state in zip(optimizers, run.state["optimizers"], strict=True):
            optimizer.load_state_dict(state)

    def get_snapshot() -> tuple[Weights, dict[str, Any]]:
        states = [optimizer.state_dict() for optimizer in optimizers]
        return model.export(), {"parameters": model.parameters, "optimizers": states}

    rng = np.random.default_rng([run.config.seed, run.position_count])
    with ThreadPoolExecutor(len(datasets)) as executor:

        def prefetch_batches() -> Iterator[Batch]:
            positions = [rng.integers(len(dataset), size=batch_size) for dataset in datasets]
            symmetries = rng.integers(SYMMETRY_COUNT, size=len(datasets)).tolist()
            return executor.map(Demonstrations.get_batch, datasets, positions, symmetries)

        examples = list(prefetch_batches())  # no thread may run during a graph's capture
        workers = [_GradientWorker(model, example, config.value_coef) for example in examples]
        synchronize_device()
        next_batches = prefetch_batches()
        log_time, log_position_count = time.perf_counter(), run.position_count
        for step, budget_fraction in enumerate(run.iterate(get_snapshot)):
            batches, next_batches = next_batches, prefetch_batches()
            gradient.zero_()
            for worker, batch in zip(workers, batches, strict=True):
                worker.compute_gradient(batch)
                gradient += worker.gradient
            gradient *= (config.max_grad_norm / (gradient.norm() + 1e-6)).clamp(max=1)
            learning_rate = _compute_learning_rate(config, budget_fraction)
            for optimizer in optimizers:
                optimizer.param_groups[0]["lr"] = learning_rate
                optimizer.step()
            model.commit()
            run.position_count += batch_size * len(datasets)
            if step % LOG_INTERVAL == 0:
                losses = torch.stack([worker.losses for worker in workers]).mean(0).tolist()
                rate = (run.position_count - log_position_count) / (time.perf_counter() - log_time)
                log_time, log_position_count = time.perf_counter(), run.position_count
                run.log_metrics(
                    dict(zip(("policy_loss", "value_loss"), losses, strict=True))
                    | {"learning_rate": learning_rate, "positions_per_second": rate}
                )
                yield f"loss {losses[0]:.3f}"


def compute_accuracy(
    model: TorchModel, datasets: Iterable[Demonstrations], batch_size: int
) -> float:
    """The fraction of the imitated players' unit actions that the network finds most probable."""
    matches = []
    for dataset in datasets:
        for start in range(0, len(dataset), batch_size):
            positions = np.arange(start, min(start + batch_size, len(dataset)))
            batch = _copy_to_device(dataset.get_batch(positions))
            output = model.predict(batch)
            is_unit = get_actor_mask(batch) & batch["action_mask"][..., STAY]
            matches.append((output.log_probs.argmax(-1) == batch["actions"])[is_unit])
    return float(torch.cat(matches).float().mean())


def create_model(weights: Weights) -> TorchModel:
    return TorchModel(weights, IMITATION_DTYPE)


def _create_optimizers(
    model: TorchModel, gradient: Tensor, config: ImitationConfig
) -> list[torch.optim.Optimizer]:
    hidden, outer = list[Tensor](), list[Tensor]()
    gradients = model.split(gradient)
    for name, matrix in model.split(model.parameters).items():
        matrix.grad = gradients[name]
        (outer if name.startswith(ADAM_LAYERS) else hidden).append(matrix)
    return [
        Muon(hidden, config.momentum, config.weight_decay),
        torch.optim.AdamW(outer, 0, config.adam_betas, weight_decay=config.adam_weight_decay),
    ]


def _compute_learning_rate(config: ImitationConfig, budget_fraction: float) -> float:
    warmup = 0.05 + budget_fraction / config.warmup_fraction
    return config.learning_rate * min(warmup, 1, (1 - budget_fraction) / config.decay_fraction)


def _copy_to_device(batch: Batch) -> Tensors:
    return {name: torch.tensor(array, device=DEVICE) for name, array in batch.items()}


def _compute_masked_mean(values: Tensor, mask: Tensor) -> Tensor:
    return (values * mask).sum() / mask.sum().clamp(min=1)
