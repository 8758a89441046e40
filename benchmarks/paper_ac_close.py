"""The experiments of the AC-Close paper: its Figures 2 and 3, and its Tables 3 and 4."""

import functools

import numpy as np

import frayed
from benchmarks.common import show, table, timed
from frayed.plot.canvas import Picture, plain
from frayed.synthetic import add_noise, quest

BASE = {"min_support": 0.01, "error": 0.2, "core_factor": 0.8}
GRIDS = {
    "min_support": [0.006, 0.008, 0.01, 0.02, 0.03],
    "error": [0.1, 0.15, 0.2, 0.25],
    "core_factor": [0.3, 0.5, 0.7, 0.9],
    "n_rows": [10_000, 20_000, 50_000, 100_000],
    "n_items": [50, 100, 200, 500],
    "mean_length": [5, 10, 15],
}
SEEDS = (1, 2, 3)
NOISES = {"ones dropped": 0.0, "cells flipped": 0.05}
# Precision of AFI, precision of AC-Close, and the recall of both, as the paper gives them.
TABLE_3 = {
    0.006: (90.04, 100, 76.70),
    0.008: (90.46, 100, 78.61),
    0.01: (91.69, 100, 78.30),
    0.02: (97.52, 100, 81.71),
    0.03: (99.40, 100, 81.61),
}
TABLE_4 = {0.9: (100, 100), 0.7: (100, 100), 0.5: (100, 100), 0.3: (99.81, 99.94)}


def published(miner, tx, min_support, error=0.2, **options):
    errors = {"row_error": error, "column_error": error}
    return miner(tx, min_support=min_support, keep_exact=False, **errors, **options)


def timings():
    names = ["AFI", "AC-Close", "ac_close, our defaults"]
    row = table("Figures 2 and 3: milliseconds", "Varied", "Value", *names, "AFIs", "Closed")
    picture = Picture(9, 5.5)
    for axes, (name, values) in zip(picture.subplots(2, 3).flat, GRIDS.items(), strict=True):
        times = []
        for value in values:
            tx = quest(seed=1, **({} if name in BASE else {name: value}))
            support, error, factor = (value if key == name else BASE[key] for key in BASE)
            runs = [
                functools.partial(published, frayed.afi, tx, support, error),
                functools.partial(
                    published, frayed.ac_close, tx, support, error, core_factor=factor
                ),
                functools.partial(
                    frayed.ac_close, tx, min_support=support, row_error=error, column_error=error
                ),
            ]
            results, seconds = zip(*(timed(run, 3, 60) for run in runs), strict=True)
            times.append([1000 * own for own in seconds])
            row(f"`{name}`", value, *times[-1], len(results[0]), len(results[1]))
        axes.semilogy([f"{value:,}" for value in values], times, marker="o")
        axes.set(xlabel=name, ylabel="ms", ylim=(1, 3000))
        plain(axes)
    picture.legend(names, loc="outside lower center", ncols=3, frameon=False)
    show(picture, "ac_close_times.png", "Time against each parameter")


@functools.cache
def data(seed, add_rate):
    clean = quest(seed=seed)
    return clean, add_noise(clean, drop_rate=0.05, add_rate=add_rate, seed=seed)


def quality(mine, support, add_rate, with_f1=False):
    scores = []
    for seed in SEEDS:
        clean, noisy = data(seed, add_rate)
        score = frayed.compare(
            mine(noisy, min_support=support), frayed.frequent(clean, min_support=support)
        )
        scores.append((score.precision, score.recall, score.f1))
    precision, recall, f1 = np.mean(scores, axis=0)
    return f"{100 * precision:.1f} / {100 * recall:.1f}" + f" ({f1:.3f})" * with_f1


def cores(factor):
    return functools.partial(published, frayed.ac_close, core_factor=factor, kind="all")


def table_3():
    row = table(
        "Table 3: precision / recall in %, and (F1)",
        *("Noise", "Support", "Paper's AFI", "AFI", "Paper's AC-Close", "AC-Close"),
        *("Our defaults", "Exact mining", "`recover`"),
    )
    for noise, add_rate in NOISES.items():
        recover = functools.partial(frayed.recover, drop_rate=0.05, add_rate=add_rate)
        for support, (afi, ac_close, recall) in TABLE_3.items():
            measure = functools.partial(quality, support=support, add_rate=add_rate)
            row(
                noise, f"{support:.1%}",
                f"{afi:.1f} / {recall:.1f}", measure(functools.partial(published, frayed.afi)),
                f"{ac_close:.1f} / {recall:.1f}", measure(cores(0.8), with_f1=True),
                measure(functools.partial(frayed.ac_close, kind="all")), measure(frayed.frequent),
                measure(recover, with_f1=True),
            )  # fmt: skip


def table_4():
    row = table(
        "Table 4: precision / recall in % by core factor",
        *("Noise", "`core_factor`", "Paper, 0.8%", "0.8%", "Paper, 1%", "1%"),
    )
    for noise, add_rate in NOISES.items():
        for factor, precisions in TABLE_4.items():
            cells = []
            for support, precision in zip((0.008, 0.01), precisions, strict=True):
                cells.append(f"{precision:.1f} / {TABLE_3[support][2]:.1f}")
                cells.append(quality(cores(factor), support, add_rate))
            row(noise, factor, *cells)


def main():
    timings()
    table_3()
    table_4()
