"""Data, timing and tables for every suite."""

import functools
import gc
import multiprocessing
import os
import statistics
import sys
import time
from pathlib import Path

import polars as pl

import frayed

ROOT = Path(__file__).parent.parent
DATA = Path(os.environ.get("FRAYED_REFERENCE", ROOT.parent / "shared")) / "data"
DOCS = ROOT / "docs"
PICTURES = ROOT / "build"
said = []


def path_of(name):
    paths = sorted(DATA.glob(f"{name}.*"))
    if not paths:
        sys.exit(f"No {name} in {DATA}; docs/benchmarks.md says which public files go there.")
    return paths[0]


@functools.cache
def public(name):
    return frayed.read(path_of(name))


def labels_of(name):
    return pl.read_csv(DATA / f"{name}.rows.csv.gz")["label"].fill_null("")


def timed(call, runs=5, *, collects=False):
    """The last result and the best time. With the collector off, the peers gain most."""
    times = []
    if not collects:
        gc.disable()
    for _ in range(runs):
        result = None
        start = time.perf_counter()
        result = call()
        times.append(time.perf_counter() - start)
    gc.enable()
    return result, min(times)


def peak_megabytes():
    status = Path("/proc/self/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) / 1024


def _measure(pipe, function, arguments):
    pipe.send((function(*arguments), peak_megabytes()))


def isolated(function, *arguments, timeout=600):
    """The result and the peak memory of a call in a new process, or None if it does not end."""
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_measure, args=(sender, function, arguments))
    process.start()
    sender.close()
    try:
        return receiver.recv() if receiver.poll(timeout) else None
    except EOFError:
        return None
    finally:
        process.kill()
        process.join()


def ratio(value):
    return f"{value:.1f}x"


def mean_ratio(values):
    return f"Lowest {min(values):.1f}x, geometric mean {statistics.geometric_mean(values):.1f}x."


def cell(value):
    if isinstance(value, float):
        return f"{value:,.0f}" if value >= 1000 else f"{value:.3g}"
    return f"{value:,}" if type(value) is int else str(value)


def line(*cells):
    return "| " + " | ".join(map(cell, cells)) + " |"


def table(title, *headings):
    """Prints the head of a table, and returns the function that prints a row."""
    say(f"\n### {title}\n\n{line(*headings)}\n{'|---' * len(headings)}|")
    return lambda *cells: say(line(*cells))


def say(text):
    said.append(f"{text}\n")
    print(text, flush=True)


def show(picture, name, description):
    picture.savefig(PICTURES / name, dpi=100)
    say(f"\n![{description}]({PICTURES.name}/{name})")
