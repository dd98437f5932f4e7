"""The ONNX Runtime side of `tests.benchmarks.inference`, which needs an older Python.

Reads pickled requests on stdin, and answers each on stdout.
"""

import logging
import pickle
import sys
import tempfile
from pathlib import Path
from time import process_time

import onnx
import onnxruntime
from onnx import TensorProto, helper, numpy_helper
from onnxruntime import quantization


class CalibrationReader(quantization.CalibrationDataReader):
    def __init__(self, batches):
        self._batches = iter(batches)

    def get_next(self):
        return next(self._batches, None)


def create_session(nodes, constants, outputs, batches):
    """Static quantization to uint8 activations and int8 weights, on one thread."""
    graph = helper.make_graph(
        [helper.make_node(*arguments, **attributes) for *arguments, attributes in nodes],
        "network",
        [
            helper.make_tensor_value_info(
                name,
                helper.np_dtype_to_tensor_dtype(array.dtype),
                ["actor_count"] if name == "actor_rows" else array.shape,
            )
            for name, array in batches[0].items()
        ],
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
        [numpy_helper.from_array(array, name) for name, array in constants.items()],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 21)], ir_version=10)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "quantized.onnx")
        quantization.quantize_static(
            onnx.shape_inference.infer_shapes(model),
            path,
            CalibrationReader(batches),
            activation_type=quantization.QuantType.QUInt8,
            per_channel=True,
            reduce_range=True,  # without VNNI, 8-bit weights saturate the 16-bit sums
        )
        return onnxruntime.InferenceSession(path, options)


def main():
    logging.disable(logging.WARNING)  # the quantizer's advice to preprocess the graph
    while sys.stdin.buffer.peek():
        command, argument = pickle.load(sys.stdin.buffer)
        if command == "load":
            session, batches = create_session(*argument), argument[3]
            response = None
        else:
            start = process_time()
            outputs = [session.run(None, batch) for batch in batches]
            response = process_time() - start, outputs
        pickle.dump(response, sys.stdout.buffer, protocol=4)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
