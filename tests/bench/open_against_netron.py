"""Time opscope and Netron from process start to the first painted graph. See docs/performance.md.

usage: open_against_netron.py MODEL...

Needs a display, Chromium, and `pip install netron playwright psutil`.
"""

import os
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

import netron
import psutil
from playwright.sync_api import sync_playwright

PROGRAM = Path(__file__).resolve().parents[2] / "build/release/bin/opscope"


def megabytes_of(processes):
    """Proportional set size, so that what Chromium's processes share counts once."""
    return sum(process.memory_full_info().pss for process in processes) / 2**20


def open_in_opscope(model):
    environment = {**os.environ, "QT_LOGGING_RULES": "opscope.timing.debug=true", "QT_FORCE_STDERR_LOGGING": "1"}
    start = time.perf_counter()
    with subprocess.Popen([PROGRAM, model], stderr=subprocess.PIPE, text=True, env=environment) as process:
        next(line for line in process.stderr if "graph painted" in line)
        figures = time.perf_counter() - start, megabytes_of([psutil.Process(process.pid)])
        process.kill()
    return figures


def open_in_netron(playwright, model):
    """Leaves out starting Python and Netron's server, and the server's memory."""
    host, port = netron.start(model, browse=False)
    start = time.perf_counter()
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    page.route(lambda url: f":{port}/" not in url, lambda route: route.abort())  # No telemetry.
    page.context.add_cookies([{"name": "consent", "value": "1", "url": f"http://{host}:{port}"}])
    page.goto(f"http://{host}:{port}")
    while not page.locator("body.default #origin .node").count():
        if time.perf_counter() - start > 60:
            raise TimeoutError(f"Netron has not drawn {model}")
        time.sleep(0.02)
    seconds = time.perf_counter() - start
    megabytes = megabytes_of(p for p in psutil.Process().children(recursive=True) if "chrom" in p.name())
    browser.close()
    netron.stop()
    return seconds, megabytes


def medians(measure, runs):
    return [statistics.median(column) for column in zip(*(measure() for _ in range(runs)), strict=True)]


def main():
    print("| Model | opscope, s | Netron, s | Faster by | opscope, MiB | Netron, MiB |\n|---|---|---|---|---|---|")
    with sync_playwright() as playwright:
        for model in sys.argv[1:]:
            ours = medians(lambda model=model: open_in_opscope(model), 5)
            theirs = medians(lambda model=model: open_in_netron(playwright, model), 3)
            name = Path(model).parent.name if Path(model).stem == "model" else Path(model).stem
            cells = f"{ours[0]:.2f} | {theirs[0]:.2f} | {theirs[0] / ours[0]:.1f}x | {ours[1]:.0f} | {theirs[1]:.0f}"
            print(f"| {name} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
