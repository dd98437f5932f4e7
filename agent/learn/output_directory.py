"""The files in --out, and the checks that keep a run from replacing any but its own."""

import fcntl
import os
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from ..errors import InputError
from ..files import write_atomically
from ..policy.nn.weights import decode_weights
from .metrics import CONFIG_FILE


class OutputDirectory:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.weights_file = path / "weights.npz"
        self.strategy_file = path / "trained.toml"
        self.checkpoint_file = path / "checkpoint.pt"
        self.log_directory = path / "logs"

    @contextmanager
    def hold_lock(self) -> Iterator[None]:
        """Excludes other runs. The kernel releases the lock if the process is killed."""
        self.path.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(self.path, os.O_RDONLY)
        try:
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise InputError(
                    f"{self.path} is in use by another run; wait for it or choose another --out"
                ) from None
            yield
        finally:
            os.close(descriptor)

    def check_inputs(self, input_files: Iterable[Path]) -> None:
        """Raises InputError if an output is one of the input files, under any path."""
        files = self.weights_file, self.checkpoint_file, self.log_directory / CONFIG_FILE
        outputs = [file for file in files if file.exists()]
        for input_file in input_files:
            if input_file.exists() and any(map(input_file.samefile, outputs)):
                raise InputError(
                    f"--out {self.path} would replace the input {input_file}; choose another --out"
                )

    def check_strategy(self) -> None:
        """An existing strategy keeps the user's edits, so it must name this run's weights."""
        if not self.strategy_file.exists():
            return
        try:
            name = tomllib.loads(self.strategy_file.read_text("utf-8-sig")).get("weights")
        except ValueError as error:
            raise InputError(f"{self.strategy_file}: {error}") from None
        if not isinstance(name, str) or os.path.realpath(
            self.path / Path(name).expanduser()
        ) != os.path.realpath(self.weights_file):
            raise InputError(
                f'{self.strategy_file} does not have weights = "{self.weights_file.name}", so it '
                "would test another bot; move it or choose another --out"
            )

    def contains_weights(self, content: bytes) -> bool:
        """Compares values, since the archive's bytes depend on the versions of Python and NumPy."""
        expected = decode_weights(content).matrices
        try:
            actual = decode_weights(self.weights_file.read_bytes()).matrices
        except InputError:
            return False
        return all(np.array_equal(actual.get(name, []), expected[name]) for name in expected)

    def write_weights(self, content: bytes) -> None:
        write_atomically(self.weights_file, content)
        if not self.strategy_file.exists():
            write_atomically(self.strategy_file, f'weights = "{self.weights_file.name}"\n'.encode())
