"""A training run's clock, checkpoints and log. The same command continues a killed run."""

import math
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict
from typing import Any

from ..errors import InputError
from ..files import write_atomically
from ..policy.nn.weights import Weights, decode_weights, encode_weights
from .checkpoint import FORMAT_VERSION, Checkpoint, load_checkpoint, save_checkpoint
from .config import get_values
from .device import create_device_config
from .inputs import RunInputs, hash_file
from .metrics import MetricsLog
from .model import create_random_weights
from .output_directory import OutputDirectory

type SnapshotFunction = Callable[[], tuple[Weights, dict[str, Any]]]


class TrainingRun:
    """`weights` and `state` are those to start from: the checkpoint's, if there is one."""

    def __init__(
        self,
        output: OutputDirectory,
        budget_seconds: float,
        inputs: RunInputs,
        initial_weights: Weights | None,
        warn: Callable[[str], None],
    ) -> None:
        """Raises InputError if `output`, whose lock the caller holds, has another run's files."""
        self.output, self.budget_seconds, self._inputs = output, budget_seconds, inputs
        self.elapsed_seconds, self.position_count = 0.0, 0
        self.state: dict[str, Any] = {}
        self.is_resumed = output.checkpoint_file.exists()
        self._log: MetricsLog | None = None
        output.check_strategy()
        overrides, checkpoint = inputs.overrides, None
        if self.is_resumed:
            checkpoint = load_checkpoint(output.checkpoint_file)
            if names := inputs.find_differences(checkpoint):
                raise InputError(
                    f"{output.path} holds another run, which differs in {' and '.join(names)}; "
                    "repeat its command or choose another --out"
                )
            self.elapsed_seconds = checkpoint["elapsed_seconds"]
            self.position_count, self.state = checkpoint["position_count"], checkpoint["state"]
            initial_weights = decode_weights(checkpoint["weights"])
            overrides = checkpoint["config"] | overrides
        elif output.weights_file.exists():
            raise InputError(f"{output.path} already holds weights; choose another --out")

        shape = asdict(initial_weights.config) if initial_weights else {}
        overrides = {f"model.{key}": value for key, value in shape.items()} | overrides
        self.config = config = create_device_config(overrides)
        self.weights = initial_weights or create_random_weights(config.model, config.seed)
        if self.weights.config != config.model:
            raise InputError(f"the initial weights have {self.weights.config}, not {config.model}")
        if checkpoint:
            self._restore_weights_file(checkpoint, warn)

    @property
    def is_finished(self) -> bool:
        return self.elapsed_seconds >= self.budget_seconds

    def iterate(self, get_snapshot: SnapshotFunction) -> Iterator[float]:
        """Yields the fraction of the budget that is spent, and saves checkpoints periodically."""
        start_time, save_time = time.monotonic() - self.elapsed_seconds, self.elapsed_seconds
        while not self.is_finished:
            yield self.elapsed_seconds / self.budget_seconds
            self.elapsed_seconds = time.monotonic() - start_time
            if (
                self.is_finished
                or self.elapsed_seconds >= save_time + self.config.checkpoint_seconds
            ):
                self._save(*get_snapshot())
                save_time = self.elapsed_seconds

    def log_metrics(self, metrics: Mapping[str, float]) -> None:
        """Raises InputError if a value is not finite."""
        if names := [name for name, value in metrics.items() if not math.isfinite(value)]:
            raise self._create_divergence_error(f"{names[0]} is not finite")
        self._log = self._log or MetricsLog(
            self.output.log_directory, self.config, self.position_count
        )
        self._log.write(self.position_count, self.elapsed_seconds, metrics)

    def close(self) -> None:
        if self._log:
            self._log.close()

    def _create_divergence_error(self, cause: object) -> InputError:
        return InputError(
            f"training diverged ({cause}); the files in {self.output.path} are as last saved"
        )

    def _restore_weights_file(self, checkpoint: Checkpoint, warn: Callable[[str], None]) -> None:
        """A run killed between its two writes leaves a weights file that is stale or absent."""
        path = self.output.weights_file
        if path.exists() and not self.output.contains_weights(checkpoint["weights"]):
            file_hash = hash_file(path)
            if "previous_weights_hash" not in checkpoint:
                # Release 0.5.0 recorded nothing that tells stale weights from another run's.
                backup = path.with_stem(f"weights-{file_hash!s:.8}")
                write_atomically(backup, path.read_bytes())
                warn(f"{path} differs from the checkpoint; a copy is in {backup}")
            elif file_hash != checkpoint["previous_weights_hash"]:
                raise InputError(f"{path} was not written by this run; move it to resume")
        self.output.write_weights(checkpoint["weights"])

    def _save(self, weights: Weights, state: dict[str, Any]) -> None:
        try:
            content = encode_weights(weights)
        except InputError as error:
            raise self._create_divergence_error(error) from None
        checkpoint = Checkpoint(
            version=FORMAT_VERSION,
            input_hashes=self._inputs.hashes,
            previous_weights_hash=hash_file(self.output.weights_file),
            elapsed_seconds=self.elapsed_seconds,
            position_count=self.position_count,
            weights=content,
            config=get_values(self.config),
            state=state,
        )
        save_checkpoint(self.output.checkpoint_file, checkpoint)
        self.output.write_weights(content)
