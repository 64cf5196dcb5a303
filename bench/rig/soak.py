"""Runs one server through mixed scenes, viewers that come and go and a dying X server, and checks for growth."""

import argparse
import contextlib
import os
import random
import shlex
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import harness
from art import make_art
from harness import PORT, Process, Row

SIZE = "1920x1080"
PROGRAM = str(harness.BUILD / "framewire")
VIEW = [PROGRAM, "view", f"127.0.0.1:{PORT}", "--fullscreen", "--insecure"]
# How much a figure may grow from the first third of the run to the last: a factor and a margin.
ALLOWED = {"memory_mb": (1.1, 10), "viewer_mb": (1.1, 10), "files": (1, 0), "threads": (1, 0), "p50_ms": (1.3, 0.5)}


def launch(words: list[str], display: str, home: Path) -> contextlib.AbstractContextManager[Process]:
    env = {"PATH": os.environ["PATH"], "DISPLAY": display, "HOME": str(home)}
    return harness.started(words, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def play(stage: harness.Stage, scene: str) -> Row:
    stage.reply(f"{scene} 2")
    stage.reply()
    row = stage.reply()
    if row["exact_ms"] < 0:
        sys.exit(f"the viewer did not end exact after {scene}")
    return row


def play_round(stage: harness.Stage, guests_display: str, home: Path, chance: random.Random) -> float:
    """Plays every scene with a guest watching, and then returns the latency of a scroll with no guest."""
    if not stage.reply("wait 10")["shown"]:
        sys.exit("the picture did not come back after the X server did")
    for scene in chance.sample(harness.SCENES[1:], k=len(harness.SCENES) - 1):
        words = chance.choice([VIEW, shlex.split(harness.TIGER_VIEWER.format(port=PORT))])
        with launch(words, guests_display, home) as guest:
            if chance.random() < 0.3:
                time.sleep(0.5)
                guest.send_signal(signal.SIGSTOP)
            play(stage, scene)
            guest.kill()
    return play(stage, "scroll")["p50_ms"]


def soak(minutes: float, stack: contextlib.ExitStack) -> list[Row]:
    art = make_art(1920, 1080)
    home = Path(stack.enter_context(tempfile.TemporaryDirectory(dir="/dev/shm")))
    _, glass = stack.enter_context(harness.xvfb(SIZE, "-fbdir", str(home)))
    _, guests_display = stack.enter_context(harness.xvfb(SIZE))
    source = f":{random.randrange(1000, 9000)}"
    chance = random.Random(1)
    rows: list[Row] = []
    end = time.monotonic() + 60 * minutes
    while time.monotonic() < end or len(rows) < 3:
        with harness.xvfb(SIZE, source), harness.stage(art, 144, source, glass, home) as stage:
            if not rows:
                serve = [PROGRAM, "serve", "--listen", f"127.0.0.1:{PORT}", "--fps", "144", "--insecure", "--no-web"]
                server = stack.enter_context(launch(serve, source, home))
                harness.await_listener(server)
                viewer = stack.enter_context(launch(VIEW, glass, home))
            rows.append({
                "p50_ms": play_round(stage, guests_display, home, chance),
                "memory_mb": harness.status_field(server, "VmRSS") / 1024,
                "viewer_mb": harness.status_field(viewer, "VmRSS") / 1024,
                "files": len(os.listdir(f"/proc/{server.pid}/fd")),
                "threads": harness.status_field(server, "Threads"),
            })
            print(f"round {len(rows):3}", *(f"{name} {value:6.1f}" for name, value in rows[-1].items()), flush=True)
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=20)
    minutes = parser.parse_args().minutes
    harness.isolate()
    with contextlib.ExitStack() as stack:
        rows = soak(minutes, stack)

    third = len(rows) // 3
    grown = []
    for name, (factor, margin) in ALLOWED.items():
        first, last = (statistics.median(row[name] for row in part) for part in (rows[:third], rows[-third:]))
        print(f"{name:10} first third {first:7.1f}, last third {last:7.1f}")
        grown += [name] if last > first * factor + margin else []
    sys.exit(f"these grew: {', '.join(grown)}" if grown else 0)


if __name__ == "__main__":
    main()
