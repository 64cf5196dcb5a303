"""Compares the sending PC's CPU for `serve`, which feeds `ndi --from`, with its CPU for `ndi`.

The exit code is 0 if the targets hold.
The OBS plug-in takes the same stream as `ndi --from`. The grab, which is the X server's work, is not counted.
"""

import argparse
import contextlib
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import harness
from art import make_art
from ndi import NAME, keep_to_this_computer, play, receiving
from shares import report_share

MOST_SHARE = {"game": 0.4, "scroll": 0.2}
PROGRAM = str(harness.BUILD / "framewire")
ADDRESS = f"127.0.0.1:{harness.PORT}"


def ms_per_frame(stage: harness.Stage, scene: str, seconds: float, sender: list[str], rate: str, folder: Path) -> float:
    """Divides the sender's CPU by the frames that its statistics give as `rate`."""
    stats = folder / "stats"
    with contextlib.ExitStack() as stack:
        command = [PROGRAM, *sender, "--backend", "x11", "--stats=json"]
        output = stack.enter_context(stats.open("w"))
        process = stack.enter_context(harness.started(command, stdout=output, stderr=subprocess.DEVNULL))
        if sender[0] == "serve":
            second_pc = [PROGRAM, "ndi", "--name", NAME, "--from", ADDRESS, "--from-insecure", "--wait"]
            stack.enter_context(harness.started(second_pc, stderr=subprocess.DEVNULL))
        stack.enter_context(receiving(folder))
        time.sleep(2)  # lets the first picture be refined
        earlier = len(stats.read_text().splitlines())
        _, _, (cpu_s,) = play(stage, f"{scene} {seconds}", process)
        time.sleep(1.1)  # for the last reading
    # Each reading covers a second.
    frames = sum(float(json.loads(line)[rate]) for line in stats.read_text().splitlines()[earlier:])
    return 1000 * cpu_s / frames


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=5)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--fps", default="60", help="the rate of OBS or vMix")
    parser.add_argument("--film", default="voxel")
    options = parser.parse_args()
    harness.isolate()

    art = make_art(1920, 1080, film=options.film)
    ndi = ["ndi", "--name", NAME, "--fps", options.fps]
    serve = ["serve", "--insecure", "--no-web", "--listen", ADDRESS, "--fps", options.fps]
    all_hold = True
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        keep_to_this_computer(folder)
        _, display = stack.enter_context(harness.xvfb("1920x1080"))
        _, unused_glass = stack.enter_context(harness.xvfb("1920x1080", "-fbdir", str(folder)))
        os.environ["DISPLAY"] = display
        stage = stack.enter_context(harness.stage(art, int(options.fps), display, unused_glass, folder, alone=True))
        for scene, most in MOST_SHARE.items():
            pairs = [
                (ms_per_frame(stage, scene, options.seconds, serve, "sent_fps", folder),
                 ms_per_frame(stage, scene, options.seconds, ndi, "ndi_sent_fps", folder))
                for _ in range(options.runs)
            ]
            all_hold &= report_share(scene, pairs, most, "{:.2f} / {:.2f} ms")
    return 0 if all_hold else 1


if __name__ == "__main__":
    sys.exit(main())
