"""Measures the whole of framewire.exe with --gpu auto beside --gpu off, at 144 Hz. bench/gpu/run starts this.

The exit code is 1 if a target is missed.
"""

import argparse
import contextlib
import json
import os
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import art
import films
import harness

SIZES = {"1080p": 1, "4K": 2}  # how often the film repeats across and down
# The most CPU time that --gpu auto may take, as a share of what --gpu off takes.
TARGET_RATIOS = {"served": {"1080p": 0.33, "4K": 0.15}, "glyph": {"1080p": 1 / 2, "4K": 1 / 4}}
LEAST_FPS = 0.99 * 144
WARM_UP_S = 2
COLUMNS = {
    "fps": "fps", "cpu_ms": "CPU ms", "gpu_ms": "GPU ms", "median_ms": "Median latency, ms",
    "p99_ms": "99th percentile, ms", "kb": "kB a frame",
}


@dataclass(frozen=True)
class Case:
    """`kind` is `served` or `recorded` for the film itself, or `glyph` for one glyph changing on a still frame."""

    kind: str
    film: Path
    size: str

    def __str__(self) -> str:
        return f"{'glyph' if self.kind == 'glyph' else self.film.name + ' ' + self.kind}, {self.size}"

    def environment(self) -> dict[str, str]:
        film = {"FILM_FOLDER": f"Z:{self.film}", "FILM_REPEATS": str(SIZES[self.size])}
        return os.environ | film | ({"FILM_GLYPH": "1"} if self.kind == "glyph" else {})


def wine(program: Path, *words: str, **options: Any) -> contextlib.AbstractContextManager[harness.Process]:
    return harness.started(["wine", str(program), *words], stdin=subprocess.DEVNULL, **options)


def line_of(stream: Any) -> str:
    return str(stream.readline() or sys.exit("a program has ended early"))


def readings(stream: Any) -> Iterator[dict[str, Any]]:
    while True:
        if (line := line_of(stream)).startswith("{"):
            yield json.loads(line)
        elif "CPU" in line:
            print(line, end="", file=sys.stderr)


def watch(program: harness.Process, stream: Any, seconds: int, gpu: str) -> harness.Row:
    """Follows --stats=json, and reads the process's CPU clock before and after."""
    stats = readings(stream)
    while not (now := next(stats))["captured_fps"] or (gpu == "auto" and not (now["gpu_in_use"] or now["gpu_problem"])):
        pass
    for _ in range(WARM_UP_S):
        next(stats)
    start, cpu_start = time.monotonic(), harness.cpu_seconds(program)
    taken = [next(stats) for _ in range(seconds)]
    cores = (harness.cpu_seconds(program) - cpu_start) / (time.monotonic() - start)

    def mean(field: str) -> float:
        return statistics.fmean(each.get(field, 0) for each in taken)

    fps = mean("sent_fps") or mean("captured_fps")
    return {
        "fps": fps, "cpu_ms": 1000 * cores / fps, "gpu_ms": mean("gpu_ms"), "kb": 125 * mean("sent_mbit_per_s") / fps,
    }


def serve(folder: Path, case: Case, gpu: str, seconds: int) -> harness.Row:
    words = f"serve --backend dxgi --insecure --listen 127.0.0.1:0 --no-web --stats=json --gpu {gpu}".split()
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with wine(folder / "framewire.exe", *words, env=case.environment(), **output) as server:
        while not (address := re.search(r"127\.0\.0\.1:\d+", line_of(server.stdout))):
            pass
        with wine(folder / "timed_viewer.exe", address[0], stdout=subprocess.PIPE) as viewer:
            row = watch(server, server.stdout, seconds, gpu)
        assert viewer.stdout
        latencies = [float(word) for line in viewer.stdout.readlines()[-seconds:] for word in line.split()]
    return row | {"median_ms": statistics.median(latencies), "p99_ms": statistics.quantiles(latencies, n=100)[-1]}


def record(folder: Path, case: Case, gpu: str, seconds: int) -> harness.Row:
    words = f"record - --backend dxgi --stats=json --gpu {gpu}".split()
    output = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with wine(folder / "framewire.exe", *words, env=case.environment(), **output) as recorder:
        return watch(recorder, recorder.stderr, seconds, gpu)


def compare(folder: Path, case: Case, busy: bool, options: argparse.Namespace) -> bool:
    """Prints the case's two rows, and returns whether the case meets its targets."""
    measure = record if case.kind == "recorded" else serve
    rounds = [[measure(folder, case, gpu, options.seconds) for gpu in ("off", "auto")] for _ in range(options.rounds)]
    off, auto = ({key: statistics.median(row[key] for row in rows) for key in rows[0]} for rows in zip(*rounds))
    ratio = auto["cpu_ms"] / off["cpu_ms"]
    targets = {}
    if case.kind != "recorded":
        targets["latency"] = auto["median_ms"] <= off["median_ms"]
    if case.kind != "recorded" and not busy:
        targets |= {"CPU": ratio <= TARGET_RATIOS[case.kind][case.size], "fps": auto["fps"] >= LEAST_FPS}
    missed = [name for name, met in targets.items() if not met]
    verdict = f"{ratio:.2f}" + (f"; missed: {', '.join(missed)}" if missed else "")
    for gpu, row, last in (("off", off, ""), ("auto", auto, verdict)):
        cells = [f"{row[key]:.2f}" if row.get(key) else "" for key in COLUMNS]
        print("|", " | ".join([f"{case}{', busy GPU' * busy}", gpu, *cells, last]), "|", flush=True)
    return not missed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--films", nargs="+", default=["voxel", "ball"], choices=films.NAMES)
    parser.add_argument("--sizes", nargs="+", default=list(SIZES), choices=SIZES)
    parser.add_argument("--seconds", type=int, default=4)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    played = [films.make_film(name, art.CACHE) for name in options.films]

    def cases(kind: str, which: list[Path]) -> list[Case]:
        return [Case(kind, film, size) for film in which for size in options.sizes]

    print("|", " | ".join(["Case", "--gpu", *COLUMNS.values(), "CPU ratio"]), "|\n" + "|---" * (len(COLUMNS) + 3) + "|")
    alone = cases("served", played) + cases("glyph", played[:1]) + cases("recorded", played[:1])
    met = [compare(options.folder, case, False, options) for case in alone]
    with wine(options.folder / "load/gpu_load.exe", stdout=subprocess.PIPE) as load:
        line_of(load.stdout)
        beside_load = cases("served", played[:1]) + cases("glyph", played[:1])
        met += [compare(options.folder, case, True, options) for case in beside_load]
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
