"""Compares the Python package's CPU with python-mss's, the X server's share included. Exits 0 if the targets hold."""

import argparse
import contextlib
import os
import sys
import tempfile
import time
from pathlib import Path

import harness
from art import make_art
from ndi import play

MOST_SHARE = {"game": 1 / 3, "typing": 1 / 20}
MOST_IDLE_PERCENT = 0.2
# Each reader writes a byte for each picture that it has as a numpy array.
READERS = {
    "framewire": """
import framewire, numpy, os
for frame in framewire.Capture(max_fps=144):
    numpy.asarray(frame)
    os.write(1, b".")""",
    "mss": """
import mss, numpy, os
with mss.mss() as screen:
    while True:
        numpy.asarray(screen.grab(screen.monitors[1]))
        os.write(1, b".")""",
}


def measure(python: str, reader: str, scene: str, stage: harness.Stage, server: harness.Process) -> tuple[float, int]:
    """Returns the CPU seconds of the reader, with its work in the X server, and the reader's count of pictures."""
    _, _, (drawing_s,) = play(stage, scene, server)
    with tempfile.TemporaryFile() as dots, harness.started([python, "-c", READERS[reader]], stdout=dots) as process:
        time.sleep(2)
        before = dots.tell()
        _, _, (reader_s, server_s) = play(stage, scene, process, server)
        return reader_s + max(server_s - drawing_s, 0), dots.tell() - before


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", help="one that has both packages")
    parser.add_argument("--seconds", type=float, default=5)
    options = parser.parse_args()
    harness.isolate()

    art = make_art(1920, 1080, film="voxel")
    verdicts = []
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        server, display = stack.enter_context(harness.xvfb("1920x1080"))
        _, unused_glass = stack.enter_context(harness.xvfb("1920x1080", "-fbdir", str(folder)))
        os.environ["DISPLAY"] = display
        stage = stack.enter_context(harness.stage(art, 144, display, unused_glass, folder, alone=True))
        for scene, most in MOST_SHARE.items():
            costs = [measure(options.python, name, f"{scene} {options.seconds}", stage, server) for name in READERS]
            ours_ms, theirs_ms = (1000 * cpu_s / count for cpu_s, count in costs)
            rates = " / ".join(f"{count / options.seconds:.0f}" for _, count in costs)
            verdicts.append(ours_ms / theirs_ms <= most)
            print("holds " if verdicts[-1] else "MISSED", f"{scene}: {ours_ms:.2f} / {theirs_ms:.2f} ms, {rates} fps")
        cpu_s, _ = measure(options.python, "framewire", f"idle {options.seconds}", stage, server)
        percent = 100 * cpu_s / options.seconds
        verdicts.append(percent <= MOST_IDLE_PERCENT)
        print("holds " if verdicts[-1] else "MISSED", f"still: {percent:.2f}% of a core")
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
