"""Rewrites a traced graph to take its weights as a checkpoint stores them, without holding any.

An int8 matrix of the transformer goes straight into an integer product. Its other operand is rounded to
bytes with a scale for each word piece, so one large value coarsens no other piece, and no problem affects
another in its batch. Every other matrix becomes float32 when the graph is loaded.
"""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
from onnx import GraphProto, NodeProto, TensorProto, helper, numpy_helper

from solver.checkpoint.contents import SCALE

_TRANSFORMER = "encoder.transformer."
_REARRANGING = ("Transpose", "Slice", "Concat", "Unsqueeze")
_CONSTANTS = {
    "last_axis": np.array([-1]),
    "byte_step": np.array(1 / 127, np.float32),
    "byte_zero": np.array(128, np.uint8),
}


def take_stored_weights(
    graph: GraphProto, stored: Mapping[str, np.ndarray], tables: Collection[str]
) -> list[str]:
    """`graph` takes float weights as inputs. Returns the names of the initializers that replace them.

    The `tables`, with a row for each word piece, stay inputs, so that a graph fits any vocabulary.
    """
    rewriter = _Rewriter(stored)
    for node in graph.node:
        rewriter.rewrite(node)
    nodes = _needed(rewriter.nodes, {output.name for output in graph.output})
    used = {name for node in nodes for name in node.input}
    inputs = [given for given in graph.input if given.name in used and given.name not in stored]
    fixed = sorted(used & stored.keys() - set(tables))
    for name in sorted(used & set(tables)):
        kind = helper.np_dtype_to_tensor_dtype(stored[name].dtype)
        inputs.append(helper.make_tensor_value_info(name, kind, ["vocabulary", stored[name].shape[1]]))
    initializers = [_external(name, stored[name]) for name in fixed]
    initializers += [
        numpy_helper.from_array(array, name) for name, array in _CONSTANTS.items() if name in used
    ]
    graph.CopyFrom(helper.make_graph(nodes, graph.name, inputs, graph.output, initializers))
    return fixed


class _Rewriter:
    def __init__(self, stored: Mapping[str, np.ndarray]) -> None:
        self.stored = stored
        self.nodes: list[NodeProto] = []
        self.sources: dict[str, str] = {}  # the weight of each value that only rearranges one
        self.rounded: dict[str, tuple[str, str]] = {}
        self.zeros = ""  # one for each word piece

    def add(self, operator: str, *inputs: str, output: str = "", **attributes: Any) -> str:
        output = output or f"added_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def rewrite(self, node: NodeProto) -> None:
        first, second = (*node.input, "", "")[:2]
        if node.op_type in _REARRANGING and (first in self.stored or first in self.sources):
            self.sources[node.output[0]] = self.sources.get(first, first)
        if node.op_type == "LSTM":
            node.input[1:3] = [self._gates(self.sources[name]) for name in node.input[1:3]]
        matrix = self.sources.get(second, "")
        if node.op_type == "MatMul" and matrix.startswith(_TRANSFORMER) and matrix + SCALE in self.stored:
            self._multiply(first, matrix, node.output[0])
        elif node.op_type == "Gather" and first in self.stored:
            self.add("Identity", self._floats(first, rows=second), output=node.output[0])
        else:
            node.input[:] = [self._floats(name) if name in self.stored else name for name in node.input]
            node.ClearField("name")
            self.nodes.append(node)

    def _gates(self, weight: str) -> str:
        """In ONNX's order. The tracer's five copies for this would be a third of the time to load."""
        order = np.arange(len(self.stored[weight])).reshape(4, -1)[[0, 3, 1, 2]].reshape(1, -1)
        return self._floats(weight, rows=self.add("Constant", value=numpy_helper.from_array(order)))

    def _floats(self, weight: str, rows: str = "") -> str:
        def part(name: str) -> str:
            return self.add("Gather", name, rows) if rows else name

        if self.stored[weight].dtype == np.float32:
            return part(weight)
        floats = self.add("Cast", part(weight), to=TensorProto.FLOAT)
        return self.add("Mul", floats, part(weight + SCALE)) if weight + SCALE in self.stored else floats

    def _multiply(self, x: str, matrix: str, output: str) -> None:
        if x not in self.rounded:
            peaks = self.add("ReduceMax", self.add("Abs", x), "last_axis")
            steps = self.add("Mul", peaks, "byte_step")
            self.zeros = self.zeros or self.add("Expand", "byte_zero", self.add("Shape", steps))
            width = self.stored[matrix].shape[1]
            as_bytes = self.add("QuantizeLinear", x, steps, self.zeros, axis=-1, block_size=width)
            self.rounded[x] = as_bytes, steps
        as_bytes, steps = self.rounded[x]
        columns, scales = self.add("Transpose", matrix), self.add("Squeeze", matrix + SCALE, "last_axis")
        operands = as_bytes, columns, steps, scales, "byte_zero"
        self.add("MatMulIntegerToFloat", *operands, output=output, domain="com.microsoft")


def _needed(nodes: list[NodeProto], wanted: set[str]) -> list[NodeProto]:
    kept = []
    for node in reversed(nodes):
        if wanted.intersection(node.output):
            kept.append(node)
            wanted.update(node.input)
    return kept[::-1]


def _external(name: str, array: np.ndarray) -> TensorProto:
    kind = helper.np_dtype_to_tensor_dtype(array.dtype)
    tensor = TensorProto(name=name, data_type=kind, dims=array.shape, data_location=TensorProto.EXTERNAL)
    tensor.external_data.add(key="location", value="given at loading")
    return tensor
