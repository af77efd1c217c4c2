"""Write models that test scale: transformers of 10,000 and 100,000 nodes, and a chain with 5 GB of weights.

usage: make_large_models.py FOLDER

The large weights are a sparse file of zeros, so they take no room on disk.
"""

import sys
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper


def save(path, nodes, weights, shape):
    inputs = [helper.make_tensor_value_info("x0", TensorProto.FLOAT, shape)]
    outputs = [helper.make_tensor_value_info(nodes[-1].output[0], TensorProto.FLOAT, shape)]
    graph = helper.make_graph(nodes, path.stem, inputs, outputs, weights)
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)], ir_version=9), path)


def transformer_layer(index):
    steps = [
        ("attention", "norm", "LayerNormalization", ["x", "gain"]),
        ("attention", "q", "MatMul", ["norm", "weight"]),
        ("attention", "k", "Transpose", ["norm"]),
        ("attention", "scores", "MatMul", ["q", "k"]),
        ("attention", "masked", "Add", ["scores", "mask"]),
        ("attention", "shares", "Softmax", ["masked"]),
        ("attention", "mixed", "MatMul", ["shares", "norm"]),
        ("mlp", "sum", "Add", ["x", "mixed"]),
        ("mlp", "up", "Tanh", ["sum"]),
        ("mlp", "out", "Add", ["sum", "up"]),
    ]
    names = {"gain": "gain", "weight": "weight", "mask": "mask", "out": f"x{index + 1}"}
    for scope, output, op_type, inputs in steps:
        *read, written = (names.get(name, f"{name}{index}") for name in [*inputs, output])
        yield helper.make_node(op_type, read, [written], f"/layers.{index}/{scope}/{output}")


def transformer(path, node_count):
    values = {"gain": np.ones(16), "weight": np.eye(16), "causal": np.triu(np.ones((8, 8)), 1)}
    weights = [numpy_helper.from_array(value.astype(np.float32), name) for name, value in values.items()]
    layers = [node for index in range(node_count // 10) for node in transformer_layer(index)]
    save(path, [helper.make_node("Neg", ["causal"], ["mask"]), *layers], weights, [8, 16])


def heavy_chain(path, layers=80, width=4096):
    size = 4 * width * width
    with open(path.with_suffix(".data"), "wb") as data:
        data.truncate(layers * size)
    weights = []
    for index in range(layers):
        weight = TensorProto(name=f"w{index}", data_type=TensorProto.FLOAT, dims=[width, width])
        weight.data_location = TensorProto.EXTERNAL
        for key, value in {"location": path.with_suffix(".data").name, "offset": index * size}.items():
            weight.external_data.add(key=key, value=str(value))
        weights.append(weight)
    nodes = [helper.make_node("MatMul", [f"x{i}", f"w{i}"], [f"x{i + 1}"]) for i in range(layers)]
    save(path, nodes, weights, [1, width])


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    transformer(folder / "nodes_10k.onnx", 10_000)
    transformer(folder / "nodes_100k.onnx", 100_000)
    heavy_chain(folder / "weights_5gb.onnx")
