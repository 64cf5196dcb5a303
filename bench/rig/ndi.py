"""Compares `framewire ndi` on an X display with a bare NDI sender of the same frames. Exits 0 where the targets hold.

The scene plays on the display for both senders, so the X server's work for framewire can be told from the drawing.
"""

import argparse
import contextlib
import os
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import harness
from art import make_art
from harness import Process, Row

PEER = str(harness.BUILD / "bench/ndi/ndi_peer")
NAME = f"bench-{os.getpid()}"
LEAST_FPS, MOST_ADDED_MS, MOST_UNWATCHED_PERCENT = 140, 1.5, 1


def keep_to_this_computer(folder: Path) -> None:
    (folder / "ndi-config.v1.json").write_text('{"ndi":{"networks":{"ips":"127.0.0.1"}}}')
    # With no system bus, NDI cannot announce the source through this computer's mDNS daemon.
    os.environ.update(NDI_CONFIG_DIR=str(folder), DBUS_SYSTEM_BUS_ADDRESS=f"unix:path={folder}/no")


def play(stage: harness.Stage, scene: str, *processes: Process) -> tuple[float, float, list[float]]:
    """Returns when the scene began and ended, and the CPU seconds of each process in between."""
    stage.reply(scene)
    begin, before = time.monotonic(), [harness.cpu_seconds(process) for process in processes]
    stage.reply()
    end, after = time.monotonic(), [harness.cpu_seconds(process) for process in processes]
    stage.reply()
    return begin, end, [b - a for a, b in zip(before, after)]


@contextlib.contextmanager
def receiving(folder: Path) -> Iterator[Path]:
    """Waits for the source's first frame, and keeps receiving. Gives the file that lists when each frame arrived."""
    arrivals = folder / "arrivals"
    source = f"{socket.gethostname().upper()} ({NAME})"
    with arrivals.open("w") as file, harness.started([PEER, "receive", source], stdout=file):
        deadline = time.monotonic() + 30
        while not arrivals.read_text():
            if time.monotonic() > deadline:
                sys.exit(f"no frame came from {source}")
            time.sleep(0.1)
        yield arrivals


def watch(stage: harness.Stage, seconds: float, sender: Process, x_server: Process, folder: Path) -> Row:
    with receiving(folder) as arrivals:
        begin, end, (sender_s, x_s) = play(stage, f"game {seconds}", sender, x_server)
    frames = sum(begin <= float(line) < end for line in arrivals.read_text().split())
    return {"fps": frames / (end - begin), "sender_ms": 1000 * sender_s / frames, "x_s": x_s, "frames": frames}


def compare(stage: harness.Stage, seconds: float, x_server: Process, art: Path, folder: Path) -> Row:
    with harness.started([PEER, "send", NAME, str(art)]) as sender:
        bare = watch(stage, seconds, sender, x_server, folder)
    command = [str(harness.BUILD / "framewire"), "ndi", "--name", NAME, "--backend", "x11", "--fps", "144"]
    with harness.started(command, stderr=subprocess.DEVNULL) as sender:
        ours = watch(stage, seconds, sender, x_server, folder)
        time.sleep(1)
        begin, end, (unwatched_s,) = play(stage, f"game {seconds}", sender)
    grab_ms = 1000 * (ours["x_s"] - bare["x_s"]) / ours["frames"]
    return {
        "bare_fps": bare["fps"],
        "bare_ms": bare["sender_ms"],
        "fps": ours["fps"],
        "framewire_ms": ours["sender_ms"],
        "x_server_ms": grab_ms,
        "added_ms": ours["sender_ms"] + grab_ms - bare["sender_ms"],
        "unwatched_pct": 100 * unwatched_s / (end - begin),
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=5)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    harness.isolate()

    art = make_art(1920, 1080)
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        keep_to_this_computer(folder)
        x_server, display = stack.enter_context(harness.xvfb("1920x1080"))
        _, unused_glass = stack.enter_context(harness.xvfb("1920x1080", "-fbdir", str(folder)))
        os.environ["DISPLAY"] = display
        stage = stack.enter_context(harness.stage(art, 144, display, unused_glass, folder, alone=True))
        rows = [compare(stage, options.seconds, x_server, art, folder) for _ in range(options.runs)]

    median = {column: statistics.median(row[column] for row in rows) for column in rows[0]}
    for column, value in median.items():
        print(f"{column:<14}{value:8.2f}   runs: " + " ".join(f"{row[column]:.2f}" for row in rows))
    targets = {
        f"fps >= {LEAST_FPS}": median["fps"] >= LEAST_FPS,
        f"added_ms <= {MOST_ADDED_MS}": median["added_ms"] <= MOST_ADDED_MS,
        f"unwatched_pct < {MOST_UNWATCHED_PERCENT}": median["unwatched_pct"] < MOST_UNWATCHED_PERCENT,
    }
    for target, holds in targets.items():
        print("holds " if holds else "MISSED", target)
    return 0 if all(targets.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
