"""Time opscope beside its peers, feature by feature, and at scale. The tables go to standard output as Markdown."""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
PROGRAMS = HERE.parents[1] / "build/release/bin"
FILES = HERE.parents[1] / "build/bench"
OPSCOPE = PROGRAMS / "opscope"
DUMPS = {
    "an .npz": "stored.npz",
    "a deflated .npz": "deflated.npz",
    "safetensors": "all.safetensors",
    "Polygraphy's JSON": "polygraphy.json",
    "a folder of .npy": "files.npy",
    "a folder of .pb": "files.pb",
    "a folder of .raw": "files.raw",
}


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self):
        return f"{self.seconds:.2f} / {self.megabytes:,.0f}"


def cost_of(*command, runs=3, statuses=(0,)):
    """The median of whole processes. A child starts with its parent's peak memory, so this script holds no arrays."""

    def once():
        with tempfile.TemporaryFile() as output:
            start = time.perf_counter()
            _, status, usage = os.wait4(subprocess.Popen(command, stdout=output, stderr=output).pid, 0)
            seconds = time.perf_counter() - start
            if os.waitstatus_to_exitcode(status) not in statuses:
                output.seek(0)
                sys.exit(f"{' '.join(map(str, command))} ended with {status}:\n{output.read()[-2000:].decode()}")
        return seconds, usage.ru_maxrss / 1024

    return Cost(*map(statistics.median, zip(*(once() for _ in range(runs)), strict=True)))


def output_of(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def print_table(heading, rows):
    print(f"\n| {' | '.join(heading)} |\n|{'---|' * len(heading)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


class Model:
    """A folder with model.onnx and input.npz. Whatever else is needed is made there once."""

    def __init__(self, folder):
        self.folder, self.path, self.faulty = folder, folder / "model.onnx", folder / "faulty.onnx"
        self.input = "--input", folder / "input.npz"

    @classmethod
    def made(cls, *recipe):
        model = cls(FILES / "_".join(map(str, recipe)))
        if not model.faulty.exists():
            model.folder.mkdir(parents=True, exist_ok=True)
            output_of(sys.executable, HERE / "models.py", model.folder, *map(str, recipe))
        return model

    def dump(self, name="stored.npz"):
        layers = self.folder / "layers.npz"
        if not layers.exists():
            output_of(OPSCOPE, "run", self.path, *self.input, "--backend", "ort", "--all-layers", "--save", layers)
        if not (self.folder / name).exists():
            output_of(sys.executable, HERE / "dumps.py", layers, self.folder / name)
        return self.folder / name

    def cost(self, command, *options, runs=3):
        return cost_of(OPSCOPE, command, self.path, *self.input, *options, runs=runs)

    def cost_of_fault(self, *options, runs=3):
        """Fails unless the fault's cause is confirmed."""
        report = self.folder / "report.json"
        command = OPSCOPE, "diff", self.faulty, *self.input, "--json", report, *options
        cost = cost_of(*command, runs=runs, statuses=(1,))
        assert output_of("grep", "-c", '"confirmed": *true', report).strip() == "1"
        return cost


def peers(options):
    own = [("residual",), ("mobile",), ("language", 12, 768, 128), ("language", 32, 256, 128, 4096)]

    def row(model):
        baseline = sys.executable, HERE / "baseline.py", model.path, model.input[1]
        ours, script = model.cost("diff", runs=5), cost_of(*baseline)
        loader = FILES / "load_inputs.py"
        loader.write_text(f"import numpy\ndef load_data(): yield dict(numpy.load({str(model.input[1])!r}))\n")
        both_sides = "--onnxrt", "--onnxrt", "--onnx-outputs", "mark", "all", "--data-loader-script", loader
        polygraphy = cost_of(Path(sys.executable).with_name("polygraphy"), "run", model.path, *both_sides, runs=1)
        floor = float(output_of(*baseline, "--floor"))
        ratios = script.seconds / ours.seconds, polygraphy.seconds / ours.seconds, ours.seconds / floor
        return model.folder.name, ours, script, polygraphy, f"{floor:.3f}", *(f"{ratio:.1f}x" for ratio in ratios)

    models = [Model(folder) for folder in options.model] if options.model else [Model.made(*each) for each in own]
    heading = "Model", "opscope", "Script", "Polygraphy", "Floor, s", "Beats script", "Beats Polygraphy", "Over floor"
    print_table(heading, map(row, models))


def small_and_large():
    return {"Small": Model.made("mobile", 96), "Large": Model.made("language", 40, 384, 160, 8000)}


def commands(_options):
    def extract(model):
        shutil.rmtree(folder := model.folder / "reproducer", ignore_errors=True)
        last = output_of("grep", "-aoE", "/head/[A-Za-z]+_[0-9]+", model.path).split()[0]
        return model.cost("extract", "--node", last, "--output", folder)

    features = {
        "`info`": lambda model: model.cost("info"),
        "`render`, unfolded": lambda model: model.cost("render", "--unfold", "--output", model.folder / "graph.svg"),
        "`run`": lambda model: model.cost("run"),
        "`run`, saving every layer": lambda model: model.cost("run", "--all-layers", "--save", FILES / "all.npz"),
        "`extract`": extract,
        "`diff` against `ort`": lambda model: model.cost("diff"),
        **{
            f"with `--{kind}`": lambda model, kind=kind: model.cost("diff", f"--{kind}", FILES / f"report.{kind}")
            for kind in ("json", "csv", "html")
        },
        **{
            f"pairing with {kind}": lambda model, name=name: model.cost("diff", "--reference", model.dump(name))
            for kind, name in DUMPS.items()
        },
        "a fault, diagnosed": lambda model: model.cost_of_fault("--reference", model.dump()),
        "and repaired": lambda model: model.cost_of_fault("-r", model.dump(), "--fix", model.folder / "fixed.onnx"),
    }
    models = small_and_large()
    print_table(["Command", *models], ([name, *map(cost, models.values())] for name, cost in features.items()))


def window(_options):
    def milliseconds(model, *options):
        return json.loads(output_of(PROGRAMS / "window_bench", model.faulty, *model.input, *options))

    os.environ.setdefault("QT_QPA_PLATFORM", "xcb" if "DISPLAY" in os.environ else "offscreen")
    os.environ["XDG_CONFIG_HOME"] = str(FILES / "settings")
    models = small_and_large() | {"100,000 nodes": Model.made("language", 3200, 16, 8, 100)}
    columns = [milliseconds(model, "--reference", model.dump()) for model in models.values()]
    print_table(["In ms", *models], ([name, *(f"{each[name]:,.1f}" for each in columns)] for name in columns[0]))


def scale(_options):
    def deep(factor):
        return Model.made("language", 320 * factor, 16, 8, 100)

    def wide(factor):
        return Model.made("residual", 2 * factor)

    growth = {
        "10,000 nodes: `diff`": lambda factor: deep(factor).cost("diff"),
        "10,000 nodes: a fault": lambda factor: deep(factor).cost_of_fault("-r", deep(factor).dump()),
        "5,000 files: pairing": lambda factor: deep(factor).cost("diff", "-r", deep(factor).dump("files.npy")),
        "batch 2: `diff`": lambda factor: wide(factor).cost("diff"),
        "batch 2: a fault": lambda factor: wide(factor).cost_of_fault("-r", wide(factor).dump(), runs=1),
    }

    def row(name, cost):
        one, ten = cost(1), cost(10)
        return name, one, ten, f"{ten.seconds / one.seconds:.1f}x / {ten.megabytes / one.megabytes:.1f}x"

    print_table(["At first", "Cost", "At ten times", "Growth"], (row(*each) for each in growth.items()))


def heavy(_options):
    model = Model.made("language", 25, 2048, 128)
    fixed = "--fix", model.folder / "fixed.onnx"
    jobs = {
        "`info`, which reads every weight": lambda: model.cost("info", runs=1),
        "`diff` against `ort`": lambda: model.cost("diff", runs=1),
        "repair against a model": lambda: model.cost_of_fault("--reference", model.path, *fixed, runs=1),
        "repair against a dump": lambda: model.cost_of_fault("--reference", model.dump(), *fixed, runs=1),
    }
    print_table(["5.3 GB of weights", "Cost"], ([name, cost()] for name, cost in jobs.items()))


if __name__ == "__main__":
    tables = {table.__name__: table for table in (peers, commands, window, scale, heavy)}
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("--table", choices=tables, action="append", help="all by default, which needs 16 GB of disk")
    parser.add_argument("--model", type=Path, nargs="+", help="for peers: folders with model.onnx and input.npz")
    arguments = parser.parse_args()
    FILES.mkdir(parents=True, exist_ok=True)
    print("Costs are seconds / peak MiB.")
    for name in arguments.table or tables:
        tables[name](arguments)
