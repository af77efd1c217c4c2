"""Diff every layer as fast as a script can: one session of ONNX Runtime, run twice, and two metrics in NumPy.

usage: baseline.py MODEL INPUT.npz [--floor]

With --floor, print instead the least seconds that any diff needs: two warm inferences and a pass over their tensors.
"""

import sys
import timeit
from pathlib import Path

import numpy as np
import onnx
import onnxruntime


def session_of(path, shows_every_layer):
    model = onnx.load(path, load_external_data=False)
    if shows_every_layer:
        made = (name for node in model.graph.node if node.op_type != "Constant" for name in node.output)
        model.graph.ClearField("output")
        model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in made if name)
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.add_session_config_entry("session.disable_prepacking", str(int(shows_every_layer)))
    options.add_session_config_entry("session.model_external_initializers_file_folder_path", str(path.parent))
    return onnxruntime.InferenceSession(model.SerializeToString(), options)


def main(path, inputs):
    session = session_of(path, shows_every_layer=True)
    pairs = [
        (np.asarray(ours, np.float32).ravel(), np.asarray(theirs, np.float32).ravel())
        for ours, theirs in zip(session.run(None, inputs), session.run(None, inputs), strict=True)
    ]
    np.seterr(all="ignore")
    if "--floor" in sys.argv:
        plain = session_of(path, shows_every_layer=False)
        inference = min(timeit.repeat(lambda: plain.run(None, inputs), number=1, repeat=7))
        print(2 * inference + min(timeit.repeat(lambda: [a @ b for a, b in pairs], number=1, repeat=3)))
        return
    for output, (a, b) in zip(session.get_outputs(), pairs, strict=True):
        print(output.name, np.abs(a - b).max(initial=0), (a @ b) / np.sqrt((a @ a) * (b @ b)))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), dict(np.load(sys.argv[2])))
