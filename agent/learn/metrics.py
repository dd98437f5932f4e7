"""Writes a run's config and metrics: TOML, JSON lines, and TensorBoard events."""

import json
from collections.abc import Mapping
from pathlib import Path

from torch.utils.tensorboard import SummaryWriter

from ..files import write_atomically
from .config import TrainingConfig, format_config

CONFIG_FILE, METRICS_FILE = "config.toml", "metrics.jsonl"


class MetricsLog:
    def __init__(self, directory: Path, config: TrainingConfig, position_count: int) -> None:
        write_atomically(directory / CONFIG_FILE, format_config(config).encode())
        self._path = directory / METRICS_FILE
        # Hides the events that a killed run wrote after its last checkpoint.
        self._writer = SummaryWriter(directory, purge_step=position_count + 1, flush_secs=10)

    def write(self, position_count: int, seconds: float, metrics: Mapping[str, float]) -> None:
        record = {"position_count": position_count, "seconds": round(seconds, 3), **metrics}
        with self._path.open("a") as file:
            print(json.dumps(record), file=file)
        for name, value in metrics.items():
            self._writer.add_scalar(name, value, position_count)

    def close(self) -> None:
        self._writer.close()
