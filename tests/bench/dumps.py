"""Rewrite an .npz of layers as another kind of dump. The names are lost, so that only values can pair them.

usage: dumps.py LAYERS.npz DESTINATION

The destination's suffix says the kind. `.npy`, `.pb` and `.raw` are folders of such files.
"""

import base64
import io
import json
import sys
from pathlib import Path

import numpy as np
import onnx


def write_safetensors(path, tensors):
    header, end = {}, 0
    for name, tensor in tensors.items():
        header[name] = {"dtype": "F32", "shape": tensor.shape, "data_offsets": [end, end := end + tensor.nbytes]}
    text = json.dumps(header).encode()
    with open(path, "wb") as file:
        file.writelines([len(text).to_bytes(8, "little"), text, *(tensor.data for tensor in tensors.values())])


def write_polygraphy(path, tensors):
    def encoded(tensor):
        np.save(stream := io.BytesIO(), tensor)
        return {"values": {"array": base64.b64encode(stream.getvalue()).decode(), "polygraphy_class": "ndarray"}}

    outputs = {name: encoded(tensor) for name, tensor in tensors.items()}
    path.write_text(json.dumps({"lst": [["runner", [{"outputs": outputs}]]]}))


def folder_of(write):
    def write_folder(path, tensors):
        path.mkdir()
        for name, tensor in tensors.items():
            write(path / (name + path.suffix), tensor)

    return write_folder


WRITERS = {
    ".npz": lambda path, tensors: (np.savez_compressed if path.stem == "deflated" else np.savez)(path, **tensors),
    ".safetensors": write_safetensors,
    ".json": write_polygraphy,
    ".npy": folder_of(np.save),
    ".pb": folder_of(lambda path, tensor: onnx.save_tensor(onnx.numpy_helper.from_array(tensor), path)),
    ".raw": folder_of(lambda path, tensor: tensor.tofile(path)),
}

if __name__ == "__main__":
    # A framework saves its modules' outputs, which are about every other tensor.
    kept = list(np.load(sys.argv[1]).values())[::-2][::-1]
    destination = Path(sys.argv[2])
    WRITERS[destination.suffix](destination, {f"t{index:06}": tensor for index, tensor in enumerate(kept)})
