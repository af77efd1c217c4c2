"""Write one of the benchmark's models, with seeded random weights: model.onnx, faulty.onnx and input.npz.

usage: models.py FOLDER KIND [SIZE...]
"""

import sys
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper


class Builder:
    """Names things as PyTorch's exporter does, and streams the weights to one external file."""

    def __init__(self, folder):
        self.folder, self.nodes, self.weights, self.scope = folder, [], [], ""
        self.random = np.random.default_rng(0)
        self.data = open(folder / "weights.data", "wb")

    def node(self, op_type, *inputs, **attributes):
        name = f"/{self.scope}/{op_type}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(op_type, inputs, [name + "_output_0"], name, **attributes))
        return name + "_output_0"

    def constant(self, value, dtype=np.float32):
        self.weights.append(numpy_helper.from_array(np.array(value, dtype), f"constant_{len(self.weights)}"))
        return self.weights[-1].name

    def weight(self, *shape, deviation=0.1, mean=0):
        values = self.random.random(shape, np.float32)
        values -= 0.5
        values *= deviation * 12**0.5
        values += mean
        weight = TensorProto(name=f"{self.scope}.weight_{len(self.weights)}", data_type=TensorProto.FLOAT, dims=shape)
        weight.data_location = TensorProto.EXTERNAL
        for key, value in {"location": "weights.data", "offset": self.data.tell(), "length": values.nbytes}.items():
            weight.external_data.add(key=key, value=str(value))
        values.tofile(self.data)
        self.weights.append(weight)
        return weight.name

    def conv(self, x, inputs, outputs, size=1, stride=1, group=1, gain=2):
        deviation = (gain * group / inputs) ** 0.5 / size
        weights = self.weight(outputs, inputs // group, size, size, deviation=deviation), self.weight(outputs)
        window = {"kernel_shape": [size] * 2, "pads": [size // 2] * 4, "strides": [stride] * 2}
        return self.node("Conv", x, *weights, group=group, **window)

    def linear(self, x, inputs, outputs):
        product = self.node("MatMul", x, self.weight(inputs, outputs, deviation=inputs**-0.5))
        return self.node("Add", product, self.weight(outputs))

    def classify(self, x, width):
        self.scope = "head"
        return self.linear(self.node("Flatten", self.node("GlobalAveragePool", x)), width, 1000)

    def save(self, x, output):
        self.data.close()
        np.savez(self.folder / "input.npz", input=x)
        inputs = [helper.make_tensor_value_info("input", helper.np_dtype_to_tensor_dtype(x.dtype), x.shape)]
        outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)]
        graph = helper.make_graph(self.nodes, self.folder.name, inputs, outputs, self.weights)
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)], ir_version=9)
        onnx.save(model, self.folder / "model.onnx")
        plant_fault(model.graph.node[len(model.graph.node) // 2 :])
        onnx.save(model, self.folder / "faulty.onnx")


def plant_fault(nodes):
    """In the first node that can take one: all the padding on one side, or Softmax over the wrong axis."""
    for node in nodes:
        for attribute in node.attribute:
            if attribute.name == "pads" and attribute.ints[0] > 0:
                attribute.ints[:] = [0, 0, 2 * attribute.ints[0], 2 * attribute.ints[0]]
                return
            if attribute.name == "axis" and node.op_type == "Softmax":
                attribute.i = -2
                return


def residual(net, batch=1, size=224):
    """Bottleneck blocks, in ResNet-50's numbers."""
    net.scope = "stem"
    x, width = net.node("Relu", net.conv("input", 3, 64, 7, 2)), 64
    x = net.node("MaxPool", x, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
    for stage, blocks in enumerate([3, 4, 6, 3]):
        for block in range(blocks):
            net.scope, inner, stride = f"stage{stage}/stage{stage}.{block}", 64 << stage, 1 + (stage > 0 == block)
            y = net.node("Relu", net.conv(x, width, inner))
            y = net.conv(net.node("Relu", net.conv(y, inner, inner, 3, stride)), inner, 4 * inner, gain=0.2)
            skip = x if block else net.conv(x, width, 4 * inner, 1, stride, gain=1)
            x, width = net.node("Relu", net.node("Add", y, skip)), 4 * inner
    net.save(net.random.standard_normal((batch, 3, size, size), np.float32), net.classify(x, width))


def mobile(net, size=224):
    """Inverted residuals with depthwise convolutions and gates."""
    net.scope = "stem"
    x, width = net.node("HardSwish", net.conv("input", 3, 16, 3, 2)), 16
    for block, outputs in enumerate([24, 24, 40, 40, 40, 80, 80, 80, 80, 80, 80, 160, 160, 160]):
        net.scope, inner, stride = f"features/features.{block}", 4 * width, 1 + (outputs != width)
        y = net.node("HardSwish", net.conv(x, width, inner))
        y = net.node("HardSwish", net.conv(y, inner, inner, 3 + 2 * (block % 2), stride, group=inner))
        gate = net.node("Relu", net.conv(net.node("GlobalAveragePool", y), inner, width))
        y = net.conv(net.node("Mul", y, net.node("HardSigmoid", net.conv(gate, width, inner))), inner, outputs)
        x, width = net.node("Add", x, y) if stride == 1 else y, outputs
    net.save(net.random.standard_normal((1, 3, size, size), np.float32), net.classify(x, width))


def language(net, layers, width, tokens, words=32000):
    """A causal transformer."""
    heads = max(width // 64, 2)
    split, merged = net.constant([1, tokens, heads, -1], np.int64), net.constant([1, tokens, width], np.int64)
    mask, scale = net.constant(np.triu(np.full((tokens, tokens), -1e9), 1)), net.constant((width / heads) ** -0.5)

    def norm(x):
        return net.node("LayerNormalization", x, net.weight(width, mean=1), net.weight(width))

    def by_head(x, order):
        return net.node("Transpose", net.node("Reshape", net.linear(x, width, width), split), perm=order)

    net.scope = "embedding"
    x = net.node("Gather", net.weight(words, width, deviation=1), "input")
    for layer in range(layers):
        net.scope = f"layers.{layer}/attention"
        y = norm(x)
        scores = net.node("Mul", net.node("MatMul", by_head(y, [0, 2, 1, 3]), by_head(y, [0, 2, 3, 1])), scale)
        y = net.node("MatMul", net.node("Softmax", net.node("Add", scores, mask), axis=-1), by_head(y, [0, 2, 1, 3]))
        y = net.node("Reshape", net.node("Transpose", y, perm=[0, 2, 1, 3]), merged)
        x = net.node("Add", x, net.linear(y, width, width))
        net.scope = f"layers.{layer}/mlp"
        y = net.linear(norm(x), width, 4 * width)
        x = net.node("Add", x, net.linear(net.node("Mul", y, net.node("Sigmoid", y)), 4 * width, width))
    net.scope = "head"
    net.save(net.random.integers(words, size=(1, tokens)), norm(x))


if __name__ == "__main__":
    kind = {"residual": residual, "mobile": mobile, "language": language}[sys.argv[2]]
    kind(Builder(Path(sys.argv[1])), *map(int, sys.argv[3:]))
