"""Seed the libFuzzer targets and run each in turn. What makes one fail is left in BUILD/runs/TARGET."""

import argparse
import base64
import io
import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import numpy_helper

ROOT = Path(__file__).resolve().parents[2]
NODE_TESTS = Path(onnx.__file__).parent / "backend/test/data/node"
LONGEST = 8192
SMALL_MODEL = """<ir_version: 9, opset_import: ["" : 20]> g (float[1,2,4,4] x) => (y)
    <float[2,2,1,1] w = {1, 2, 3, 4}, float[8,2] v = {1, 2, 3, 4, 5, 6, 7, 8, 1, 2, 3, 4, 5, 6, 7, 8}> {
    [conv] c = Conv (x, w)  [relu] r = Relu (c)  [pool] p = MaxPool <kernel_shape = [2, 2], strides = [2, 2]> (r)
    [flat] f = Flatten (p)  [fc] y = Gemm (f, v) }"""


def models(_folder: Path) -> Iterator[bytes]:
    """ONNX's node tests, with their integer inputs as weights: random ones would be refused at once."""
    for test in sorted(NODE_TESTS.iterdir()):
        model = onnx.load(test / "model.onnx")
        for index, declared in enumerate(model.graph.input):
            if declared.type.tensor_type.elem_type == onnx.TensorProto.INT64:
                tensor = onnx.load_tensor(test / f"test_data_set_0/input_{index}.pb")
                tensor.name = declared.name
                model.graph.initializer.append(tensor)
        yield model.SerializeToString()


def saved(save: Callable[..., None], *arrays: Any) -> bytes:
    stream = io.BytesIO()
    save(stream, *arrays)
    return stream.getvalue()


def tensor_files(_folder: Path) -> Iterator[bytes]:
    numbers = np.arange(6, dtype=np.float32).reshape(2, 3)
    for array in numbers, numbers.T, numbers.astype(">i8"), numbers > 2, np.array(["né", "x"]), np.array([b"ab"]):
        yield b"a.npy\n" + saved(np.save, array)
    yield b"a.npz\n" + saved(np.savez, numbers, numbers.T)
    yield b"a.npz\n" + saved(np.savez_compressed, numbers)
    yield b"input_0.pb\n" + numpy_helper.from_array(numbers).SerializeToString()
    yield b"input_1.pb\n" + numpy_helper.from_list([numbers]).SerializeToString()
    yield b"a.txt\n1.5, 2\r\n-3e4 nan\n"
    yield b"Conv.a.1.2.1600000000000000.output.0.2_3.float32.NCHW.bin\n" + numbers.tobytes()
    header = json.dumps({"a": {"dtype": "F32", "shape": [2, 3], "data_offsets": [0, 24]}}).encode()
    yield b"a.safetensors\n" + len(header).to_bytes(8, "little") + header + numbers.tobytes()
    encoded = {"array": base64.b64encode(saved(np.save, numbers)).decode(), "polygraphy_class": "ndarray"}
    for polygraphy in [{"x": encoded}], {"lst": [["runner", [{"outputs": {"y": {"values": encoded}}}]]]}:
        yield b"a.json\n" + json.dumps(polygraphy).encode()


def settings(folder: Path) -> Iterator[bytes]:
    onnx.save(onnx.parser.parse_model(SMALL_MODEL), folder / "model.onnx")
    workspace = {"version": 1, "model": "model.onnx", "backend": "npu", "npu": {"target": "./settings.json"}}
    (folder / "npu.opscope").write_text(json.dumps(workspace))
    for target in (ROOT / "resources/npu").iterdir():
        yield b"t" + target.read_bytes()
    yield b'p{"version": 1, "pairs": {"a": "b", "c": null, "d": {"name": "e", "layout": "NC1HWC0"}}}'
    yield b"w" + (ROOT / "tests/core/stored/workspace_1.opscope").read_bytes()


SEEDS = {"model": models, "kernels": models, "tensor_file": tensor_files, "settings": settings}


def fuzz(build: Path, target: str, seconds: int) -> bool:
    folder = build / "runs" / target
    (folder / "corpus").mkdir(parents=True, exist_ok=True)
    for index, seed in enumerate(SEEDS[target](folder)):
        if len(seed) <= LONGEST:
            (folder / f"corpus/seed_{index}").write_bytes(seed)
    limits = [f"-max_total_time={seconds}", f"-max_len={LONGEST}", "-timeout=10", "-print_final_stats=1"]
    leaks = {"LSAN_OPTIONS": f"suppressions={ROOT}/tests/lsan_suppressions.txt"}
    command = [str(build / f"bin/{target}_fuzzer"), *limits, "corpus"]
    return subprocess.run(command, cwd=folder, env=os.environ | leaks).returncode == 0


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="./dev fuzz", description=__doc__)
    parser.add_argument("build", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--target", choices=SEEDS, action="append", help="all by default")
    parser.add_argument("--seconds", type=int, default=600, help="for each target")
    options = parser.parse_args()
    passed = [fuzz(options.build, target, options.seconds) for target in options.target or SEEDS]
    sys.exit(0 if all(passed) else 1)
