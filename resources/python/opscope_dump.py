"""Save what a PyTorch model computes, layer by layer, for `opscope diff --reference`.

from opscope_dump import dump
dump(model, {"input": x}, "layers.npz")
"""

from __future__ import annotations

import zipfile
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import partial
from os import PathLike
from typing import Any

import numpy as np
import torch


def _tensors_in(value: Any, suffix: str = "") -> Iterator[tuple[str, torch.Tensor]]:
    """The first tensor of a tuple or dict has the module's own name; the others add their key to it."""
    if isinstance(value, torch.Tensor):
        yield suffix, value
    elif isinstance(value, Mapping | tuple | list):
        items = value.items() if isinstance(value, Mapping) else enumerate(value)
        for position, (key, item) in enumerate(items):
            yield from _tensors_in(item, f"{suffix}:{key}" if position else suffix)


def dump(
    model: torch.nn.Module, inputs: Mapping[str, torch.Tensor], path: str | PathLike[str], *, by_keyword: bool = False
) -> Any:
    """Run `model` in inference mode, save its inputs and every submodule's outputs, and return its result.

    `inputs` has the ONNX model's input names. They are passed to `model` in order, or `by_keyword`.
    Each tensor is written as soon as it is made, so no in-place operator can spoil it and none is kept in memory.
    """
    saved: Counter[str] = Counter()
    with zipfile.ZipFile(path, "w") as archive:

        def save(name: str, value: Any) -> None:
            unique = f"{name}#{saved[name]}" if saved[name] else name
            saved[name] += 1
            for suffix, tensor in _tensors_in(value):
                plain = tensor.dequantize() if tensor.is_quantized else tensor.detach()
                # NumPy has no bfloat16. opscope tells the precision from the values.
                array = (plain.float() if plain.dtype == torch.bfloat16 else plain).cpu().numpy()
                with archive.open(f"{unique}{suffix}.npy", "w", force_zip64=True) as member:
                    np.save(member, array)

        def save_output(name: str, _module: torch.nn.Module, _inputs: Any, output: Any) -> None:
            save(name or "(model)", output)

        for name, tensor in inputs.items():
            save(name, tensor)
        modes = {module: module.training for module in model.modules()}
        hooks = [module.register_forward_hook(partial(save_output, name)) for name, module in model.named_modules()]
        try:
            model.eval()
            with torch.no_grad():
                copies = {name: tensor.clone() for name, tensor in inputs.items()}
                return model(**copies) if by_keyword else model(*copies.values())
        finally:
            for hook in hooks:
                hook.remove()
            for module, was_training in modes.items():
                module.training = was_training
