"""Train the bundled examples, export them, and plant their faults. Needs torch, onnx and scikit-learn.

usage: PYTHONPATH=resources/python python scripts/make_examples.py resources/examples
"""

import contextlib
import json
import sys
from collections.abc import Callable
from pathlib import Path

import onnx
import torch
from onnx import numpy_helper
from opscope_dump import dump
from sklearn.datasets import load_digits
from torch import Tensor, nn

Batch = tuple[Tensor, Tensor]


class Digits(nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.conv1, self.relu1 = nn.Conv2d(1, 8, 3, padding=1), nn.ReLU()
        self.conv2, self.relu2 = nn.Conv2d(8, 12, 3, padding=1), nn.ReLU()
        self.pool, self.flatten = nn.MaxPool2d(2), nn.Flatten()
        self.hidden, self.relu3, self.scores = nn.Linear(192, 64), nn.ReLU(), nn.Linear(64, 10)

    def forward(self, x: Tensor) -> Tensor:
        for layer in self.children():
            x = layer(x)
        return x


class Sorter(nn.Module):  # type: ignore[misc]
    """One block of a transformer, which learns to sort 8 digits."""

    def __init__(self, width: int = 32) -> None:
        super().__init__()
        self.embedding, self.position = nn.Embedding(10, width), nn.Parameter(torch.randn(8, width))
        self.norm = nn.LayerNorm(width)
        self.query, self.key, self.value = (nn.Linear(width, width) for _ in range(3))
        self.attention = nn.Softmax(-1)
        self.mlp = nn.Sequential(nn.Linear(width, 4 * width), nn.ReLU(), nn.Linear(4 * width, 10))

    def forward(self, digits: Tensor) -> Tensor:
        x = self.embedding(digits) + self.position
        y = self.norm(x)
        shares = self.attention(self.query(y) @ self.key(y).transpose(1, 2) / self.norm.weight.numel() ** 0.5)
        return self.mlp(x + shares @ self.value(y))


class WrittenOutNorm(nn.Module):  # type: ignore[misc]
    def forward(self, x: Tensor) -> Tensor:
        centred = x - x.mean(-1, keepdim=True)
        return centred / (centred.pow(2).mean(-1, keepdim=True) + 1e-5).sqrt()


def train(model: nn.Module, batch: Callable[[], Batch], steps: int) -> None:
    optimizer = torch.optim.Adam(model.parameters(), 3e-3)
    for _ in range(steps):
        inputs, labels = batch()
        optimizer.zero_grad()
        nn.functional.cross_entropy(model(inputs).flatten(0, -2), labels.flatten()).backward()
        optimizer.step()


def export(model: nn.Module, name: str, held_out: Batch, shown: int) -> onnx.ModelProto:
    inputs, labels = held_out
    print(f"{name}: {(model(inputs).argmax(-1) == labels).float().mean():.1%} right on held-out data")
    dump(model, {"input": inputs[:shown]}, f"{name}_pytorch.npz")
    names = {"input_names": ["input"], "output_names": ["scores"]}
    torch.onnx.export(model.eval(), (inputs[:shown],), f"{name}.onnx", dynamo=False, opset_version=17, **names)
    return onnx.load(f"{name}.onnx")


def save_workspace(name: str, model: str, backend: str = "cpu") -> None:
    workspace = {"version": 1, "model": f"./{model}.onnx", "backend": backend, "reference": f"./{name}_pytorch.npz"}
    Path(f"{name}.opscope").write_text(json.dumps(workspace, indent=2) + "\n")


def digit_batches(brightest: float) -> tuple[Callable[[], Batch], Batch]:
    images, labels = map(torch.tensor, load_digits(return_X_y=True))
    images = images.float().reshape(-1, 1, 8, 8) / 16 * brightest

    def batch() -> Batch:
        chosen = torch.randint(1500, (64,))
        return images[chosen], labels[chosen]

    return batch, (images[1500:], labels[1500:])


def make_digits() -> None:
    """The dense layer's weights are ordered for a flattened NHWC tensor, as those from Keras are."""
    batch, held_out = digit_batches(1)
    train(network := Digits(), batch, 1500)
    model = export(network, "digits", held_out, 4)
    weight = next(tensor for tensor in model.graph.initializer if tensor.name == "hidden.weight")
    channels_last = numpy_helper.to_array(weight).reshape(64, 12, 4, 4).transpose(0, 2, 3, 1).reshape(64, 192)
    weight.CopyFrom(numpy_helper.from_array(channels_last, weight.name))
    onnx.save(model, "digits_converted.onnx")
    save_workspace("digits", "digits_converted")


def make_sorter() -> None:
    """Softmax gets axis 1, which was ONNX's default before opset 13, where frameworks take the last."""

    def batch(size: int = 256) -> Batch:
        digits = torch.randint(10, (size, 8))
        return digits, digits.sort().values

    train(network := Sorter(), batch, 3000)
    model = export(network, "sorter", batch(1000), 2)
    next(node for node in model.graph.node if node.op_type == "Softmax").attribute[0].i = 1
    onnx.save(model, "sorter.onnx")
    save_workspace("sorter", "sorter")


def make_overflow() -> None:
    """It is right in float32, but takes a sensor's 12-bit pixels, and so its norm squares values beyond float16."""
    batch, held_out = digit_batches(4095)
    network = nn.Sequential()
    layers = {"flatten": nn.Flatten(), "hidden": nn.Linear(64, 64), "norm": WrittenOutNorm(), "relu": nn.ReLU()}
    for name, layer in {**layers, "scores": nn.Linear(64, 10)}.items():
        network.add_module(name, layer)
    train(network, batch, 1500)
    export(network, "overflow", held_out, 4)
    save_workspace("overflow", "overflow", "npu")


if __name__ == "__main__":
    with contextlib.chdir(sys.argv[1]):
        for make in make_digits, make_sorter, make_overflow:
            torch.manual_seed(0)
            make()
