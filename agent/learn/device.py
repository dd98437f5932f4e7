"""The training device, and its streams, graphs and pinned memory, with their CPU equivalents."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

import torch
from numpy.typing import NDArray

from .config import Overrides, SelfPlayConfig, TrainingConfig, create_config

HAS_CUDA = torch.cuda.is_available()
DEVICE = torch.device("cuda" if HAS_CUDA else "cpu")
# A processor without bfloat16 instructions is far slower with it than with float32.
_HAS_BFLOAT16 = HAS_CUDA or torch.cpu.get_capabilities().get("avx512_bf16")
IMITATION_DTYPE = torch.bfloat16 if _HAS_BFLOAT16 else torch.float32
# PPO's probability ratios need float16's longer mantissa.
SELF_PLAY_DTYPE = torch.float16 if HAS_CUDA else IMITATION_DTYPE

CPU_DEFAULTS: Overrides = {
    "imitation.batch_size": 16,
    "self_play.game_count": 160,
    # Native inference makes a CPU's rollouts cheap, so it pays to be more selective.
    "self_play.sample_fraction": 3 / 16,
    # On a CPU an optimizer step costs as much as a dozen samples, and new bases far more.
    "self_play.minibatch_count": 8,
    "self_play.basis_interval": 16,
}

torch.backends.cudnn.benchmark = True  # every batch keeps its shape
torch.backends.cuda.matmul.allow_tf32 = True


def create_device_config(overrides: Overrides) -> TrainingConfig:
    """`create_config` with the defaults for this device and for the game count."""
    overrides = ({} if HAS_CUDA else CPU_DEFAULTS) | overrides
    game_count, gpu = create_config(overrides).self_play.game_count, SelfPlayConfig()
    scale = min(game_count / gpu.game_count, 1) ** 0.5  # fewer games give noisier gradients
    defaults = {
        "self_play.learning_rate": gpu.learning_rate * scale,
        "self_play.evaluation_game_count": game_count // 5,
    }
    return create_config(defaults | overrides)


class Stream:
    """A queue of asynchronous work: a CUDA stream, or a thread."""

    def __init__(self) -> None:
        self._cuda = torch.cuda.Stream() if HAS_CUDA else None  # type: ignore[no-untyped-call]
        self._executor = ThreadPoolExecutor(1)
        self._future: Future[None] | None = None

    def activate(self) -> AbstractContextManager[object]:
        """Sends PyTorch's operations to this stream. On a CPU they stay synchronous."""
        return torch.cuda.stream(self._cuda) if self._cuda else nullcontext()

    def launch(self, function: Callable[[], None]) -> None:
        if self._cuda:
            with self.activate():
                function()
        else:
            self.synchronize()
            self._future = self._executor.submit(function)

    def synchronize(self) -> None:
        if self._cuda:
            self._cuda.synchronize()
        elif self._future:
            self._future.result()

    def wait_for(self, other: "Stream") -> None:
        if self._cuda and other._cuda:
            self._cuda.wait_stream(other._cuda)
        else:
            other.synchronize()

    def capture(self, function: Callable[[], None]) -> Callable[[], None]:
        """On a GPU, calls `function` once and returns a replay of its kernels as one CUDA graph.

        Graphs that run concurrently need separate streams, because cuBLAS has a workspace for each.
        """
        if not self._cuda:
            return function
        synchronize_device()
        with self.activate():
            function()  # lets the libraries choose their kernels
        synchronize_device()
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph, stream=self._cuda):
            function()
        return graph.replay


@contextmanager
def divide_cpu_threads(stream_count: int) -> Iterator[None]:
    """Divides PyTorch's threads among streams, which run concurrently."""
    thread_count = torch.get_num_threads()
    torch.set_num_threads(max(thread_count // stream_count, 1))
    try:
        yield
    finally:
        torch.set_num_threads(thread_count)


def synchronize_device() -> None:
    if HAS_CUDA:
        torch.cuda.synchronize()


def allocate_pinned(shape: tuple[int, ...], dtype: str) -> NDArray[Any]:
    """Returns zeros that a GPU can copy asynchronously."""
    return torch.zeros(shape, dtype=getattr(torch, dtype), pin_memory=HAS_CUDA).numpy()
