"""Compares the CPU of `framewire record` with that of `ffmpeg -f x11grab`, with the same encoder and settings.

The X server's work counts for both. The exit code is 0 if the targets hold.
"""

import argparse
import contextlib
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import harness
from art import make_art
from ndi import play
from shares import report_share

MOST_SHARE = {"game": 1.0, "typing": 0.5}
OURS = "{program} record --quiet --backend x11 --fps {fps} --encoder libx264 --overwrite {file}"
THEIRS = (
    "ffmpeg -nostdin -v error -y -f x11grab -framerate {fps} -i {display} -pix_fmt yuv420p -c:v libx264"
    " -preset ultrafast -tune zerolatency -crf 20 {file}"
)


def share_of_core(stage: harness.Stage, scene: str, seconds: float, command: str, x_server: harness.Process) -> float:
    with harness.started(command.split(), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as recorder:
        time.sleep(1)  # lets the recorder start
        _, _, cpu_s = play(stage, f"{scene} {seconds}", recorder, x_server)
        if recorder.poll() is not None:
            sys.exit(f"this ended too soon: {command}")
    return sum(cpu_s) / seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=4)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--fps", type=int, default=60)
    parser.add_argument("--film", default="voxel")
    options = parser.parse_args()
    harness.isolate()

    art = make_art(1920, 1080, film=options.film)
    all_hold = True
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        x_server, display = stack.enter_context(harness.xvfb("1920x1080"))
        _, unused_glass = stack.enter_context(harness.xvfb("1920x1080", "-fbdir", str(folder)))
        stage = stack.enter_context(harness.stage(art, options.fps, display, unused_glass, folder, alone=True))
        program = f"env DISPLAY={display} {harness.BUILD / 'framewire'}"
        fields = {"program": program, "fps": options.fps, "display": display, "file": folder / "video.mkv"}
        for scene, most in MOST_SHARE.items():
            drawing = share_of_core(stage, scene, options.seconds, "sleep infinity", x_server)
            pairs = [
                [share_of_core(stage, scene, options.seconds, each.format(**fields), x_server) - drawing
                 for each in (OURS, THEIRS)]
                for _ in range(options.runs)
            ]
            all_hold &= report_share(scene, pairs, most, "{:.0%} / {:.0%} of a core")
    return 0 if all_hold else 1


if __name__ == "__main__":
    sys.exit(main())
