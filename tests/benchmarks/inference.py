"""The forward pass against PyTorch and ONNX Runtime, and against the processor's peak.

python -m tests.benchmarks.inference [PYTHON]

PYTHON is an interpreter that has `onnx` and `onnxruntime`. The runtimes take turns on one thread,
and each figure is the least CPU time of their rounds.
"""

import ctypes
import pickle
import subprocess
import sys
import tempfile
from contextlib import nullcontext
from functools import partial
from itertools import batched
from pathlib import Path
from subprocess import PIPE
from time import thread_time

import numpy as np
import torch
from scipy.ndimage import binary_dilation

from lamplighter import Game
from lamplighter.core.inference import KERNELS, Opcode
from lamplighter.core.views import encode_views
from lamplighter.policy.nn.compiler import trace_network
from lamplighter.policy.nn.model import Model
from lamplighter.policy.nn.network import Network
from lamplighter.policy.nn.weights import decode_weights
from lamplighter.policy.roster import make_bot
from lamplighter.policy.strategy import load_strategy
from tests.policy.nn.reference import ReferenceModel, convert_inputs

BATCH_SIZES = {12: (1, 6), 32: (1, 3)}  # by map size; the second is the search's median
VIEW_COUNT = 12
ROUND_COUNT = 100
PYTORCH_ROUND_COUNT = 3  # without hardware support, bfloat16 takes 20 times as long
SEED = 100_000
ONNX_INPUTS = ("spatial_features", "global_features", "actor_rows")

# By kernel: the lanes of a vector, and one multiply-add of them into the register `\sum`.
PEAK_INSTRUCTIONS = {
    "avx2": (16, r"vpmaddwd %ymm14, %ymm15, %ymm13; vpaddd %ymm13, %ymm\sum, %ymm\sum"),
    "avx512": (32, r"vpmaddwd %zmm14, %zmm15, %zmm13; vpaddd %zmm13, %zmm\sum, %zmm\sum"),
    "avx512_vnni": (32, r"vpdpwssd %zmm14, %zmm15, %zmm\sum"),
}
PEAK_ITERATION_COUNT = 500_000
PEAK_SUM_COUNT = 12
PEAK_ASSEMBLY = """
.section .note.GNU-stack
.text
.globl run_loop
run_loop:
1:
.irp sum, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
{instructions}
.endr
dec %edi; jnz 1b; vzeroupper; ret
"""


class OnnxBackend:
    """Lists the graph's nodes. A tensor is a name, of [view, channel, y, x] or [row, channel]."""

    def __init__(self, matrices):
        self._matrices = matrices
        self.nodes, self.constants = [], {}

    def add_node(self, operator, *inputs, **attributes):
        names = [x if isinstance(x, str) else self._add_constant(x) for x in inputs]
        self.nodes.append((operator, names, [f"{operator}{len(self.nodes)}"], attributes))
        return self.nodes[-1][2][0]

    def normalize_bytes(self, x):
        return self.add_node("DequantizeLinear", x, np.float32(1 / 256))

    def apply_linear(self, layer, x):
        if layer == "stem":
            return self._add_convolution(layer, self.add_node("Transpose", x, perm=[0, 3, 1, 2]), 1)
        return self.add_node("MatMul", x, self._matrices[layer].T)

    def apply_relu(self, x):
        return self.add_node("Relu", x)

    def apply_convolution(self, layer, x):
        return self._add_convolution(layer, self.apply_relu(x), 3, pads=[1] * 4)

    def apply_downsample(self, layer, x):
        return self._add_convolution(layer, x, 2, strides=[2, 2])

    def apply_upsample(self, layer, x):
        return self.add_node("DepthToSpace", self._add_convolution(layer, x, 1), blocksize=2)

    def apply_global_pool(self, x):
        return self.add_node("Flatten", self.add_node("GlobalAveragePool", self.apply_relu(x)))

    def add_residual(self, x, residual):
        return self.add_node("Add", x, residual)

    def add_bias(self, x, bias):
        return self.add_node("Add", x, self.add_node("Unsqueeze", bias, np.int64([2, 3])))

    def _add_constant(self, array):
        name = f"constant{len(self.constants)}"
        self.constants[name] = np.array(array, order="C")
        return name

    def _add_convolution(self, layer, x, kernel_size, **attributes):
        matrix = self._matrices[layer]
        kernel = np.moveaxis(matrix.reshape(len(matrix), kernel_size, kernel_size, -1), 3, 1)
        return self.add_node("Conv", x, kernel, **attributes)


def trace_onnx_graph(weights):
    backend = OnnxBackend(weights.matrices)
    network = Network(weights.config, backend)
    levels = network.encode(*ONNX_INPUTS[:2])
    features = backend.add_node("Transpose", network.decode(levels), perm=[0, 2, 3, 1])
    features = backend.add_node("Reshape", features, np.int64([-1, weights.config.widths[0]]))
    logits = network.apply_policy_head(backend.add_node("Gather", features, ONNX_INPUTS[2]))
    return backend.nodes, backend.constants, [logits, network.apply_value_head(levels)]


def send_request(worker, command, argument=None):
    pickle.dump((command, argument), worker.stdin, protocol=4)
    worker.stdin.flush()
    return pickle.load(worker.stdout)


def sample_games(size):
    """Evenly spaced positions of the planner's self-play."""
    game, games = Game(SEED, size), []
    bots = [make_bot(load_strategy("planner"), team, SEED) for team in (0, 1)]
    while not game.over:
        games.append(game.copy())
        game.step(*(bot.act(game) for bot in bots))
    return [games[(2 * i + 1) * len(games) // (2 * VIEW_COUNT)] for i in range(VIEW_COUNT)]


def encode_batch(games):
    return tuple(map(np.array, encode_views((game, 0, 0) for game in games)))


def time_batches(forward, batches):
    start = thread_time()
    outputs = [forward(*batch) for batch in batches]
    return thread_time() - start, outputs


def compile_peak_loop(directory):
    """Returns a loop of multiply-adds on registers, and their count."""
    lane_count, instructions = PEAK_INSTRUCTIONS[KERNELS[-1]]
    source, library = Path(directory, "peak.s"), Path(directory, "peak.so")
    source.write_text(PEAK_ASSEMBLY.format(instructions=instructions))
    subprocess.run(["cc", "-shared", source, "-o", library], check=True)
    run_loop = partial(time_batches, ctypes.CDLL(library).run_loop, [[PEAK_ITERATION_COUNT]])
    return run_loop, PEAK_ITERATION_COUNT * PEAK_SUM_COUNT * lane_count


def count_multiply_adds(weights, games):
    """Those that the kernels execute: after Winograd's reduction, and without skipped tiles."""
    tile_sizes = {Opcode.DOWNSAMPLE: 2, Opcode.CONVOLUTION_3: 3, Opcode.CONVOLUTION_4: 4}
    size, (_, _, cells, offsets) = games[0].size, encode_batch(games)
    views = np.repeat(np.arange(len(games)), np.diff(offsets))
    encoder, decoder, policy_head = trace_network(weights.config, weights.matrices, size)
    count = sum(len(cells) * operation.layer.weights.size for operation in policy_head)
    for operation in filter(lambda operation: operation.layer, encoder):
        tile_count = (operation.input.size // tile_sizes.get(operation.opcode, 1)) ** 2
        count += len(games) * tile_count * operation.layer.weights.size
    is_required = np.zeros((len(games), size, size), bool)
    is_required[views, cells // size, cells % size] = True
    for operation in reversed(decoder):
        is_upsample = operation.opcode == Opcode.UPSAMPLE
        tile_size = 2 if is_upsample else tile_sizes[operation.opcode]
        shape = (len(games), *(operation.output.size // tile_size, tile_size) * 2)
        tiles = is_required.reshape(shape).any(axis=(2, 4))
        count += tiles.sum() * operation.layer.weights.size
        is_required = tiles if is_upsample else binary_dilation(is_required, np.ones((1, 3, 3)))
    return count


def measure_runtimes(weights, games, batch_size, worker, peak_loop):
    """A row of the table."""
    batches = [encode_batch(batch) for batch in batched(games, batch_size, strict=True)]
    tensors = [convert_inputs(*batch) for batch in batches]
    runs = {"native": partial(time_batches, Model(weights).forward, batches)}
    if worker:
        feeds = [dict(zip(ONNX_INPUTS, map(torch.Tensor.numpy, x), strict=True)) for x in tensors]
        send_request(worker, "load", (*trace_onnx_graph(weights), feeds))
        runs["int8"] = partial(send_request, worker, "run")
    if peak_loop:
        runs["peak"], peak_count = peak_loop
    for name in ("bfloat16", "float32"):
        runs[name] = partial(time_batches, ReferenceModel(weights, getattr(torch, name)), tensors)

    seconds, outputs = dict.fromkeys(runs, np.inf), {}
    for round_index in range(ROUND_COUNT):
        for name, run in runs.items():
            if "float" not in name or round_index < PYTORCH_ROUND_COUNT:
                elapsed, outputs[name] = run()
                seconds[name] = min(seconds[name], elapsed)

    def concatenate_logits(name):
        return torch.cat([torch.as_tensor(logits) for logits, _ in outputs[name]]).float()

    cells = [f"{games[0].size}×{games[0].size}", batch_size]
    for name in ("native", "int8", "bfloat16", "float32"):
        if name in runs:
            error = (
                (concatenate_logits(name) - concatenate_logits("float32")).square().mean().sqrt()
            )
            cells.append(f"{1000 * seconds[name] / len(games):.3f} ({error:.2f})")
        else:
            cells.append("")
    fastest = min(seconds.get("int8", np.inf), seconds["bfloat16"])
    cells.append(f"{fastest / seconds['native']:.2f}")
    if peak_loop:
        peak = peak_count / seconds["peak"]
        rate = count_multiply_adds(weights, games) / seconds["native"]
        cells.append(f"{rate / peak:.0%} of {peak / 1e9:.0f} billion")
    return f"| {' | '.join(map(str, cells))} |"


def main(onnx_python=None):
    torch.set_num_threads(1)
    weights = decode_weights(load_strategy("lamplighter").weights)
    command = [onnx_python, Path(__file__).with_name("onnx_worker.py")]
    print(f"Kernel {KERNELS[-1]}: ms a view (RMS error of the logits)\n")
    print(
        "| map | batch | native | ONNX Runtime int8 | PyTorch bfloat16 | PyTorch float32 "
        "| speedup | peak multiply-adds a second |\n" + "| --- " * 8 + "|"
    )
    with (
        tempfile.TemporaryDirectory() as directory,
        subprocess.Popen(command, stdin=PIPE, stdout=PIPE)
        if onnx_python
        else nullcontext() as worker,
    ):
        peak_loop = compile_peak_loop(directory) if KERNELS[-1] in PEAK_INSTRUCTIONS else None
        for size, batch_sizes in BATCH_SIZES.items():
            games = sample_games(size)
            for batch_size in batch_sizes:
                print(measure_runtimes(weights, games, batch_size, worker, peak_loop), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
