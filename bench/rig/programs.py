"""Streams real programs with framewire and with TigerVNC, and prints what each sender's own process cost."""

import argparse
import contextlib
import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import harness
from art import PHOTO, WALLPAPER
from harness import PORT, Process, Row

Launch = Callable[[list[str]], Process]

PROGRAM = os.environ.get("FRAMEWIRE_PROGRAM", str(harness.BUILD / "framewire"))
TEXT = Path("/usr/share/common-licenses/GPL-3")
PAIRS = {
    "framewire": (
        [PROGRAM, "serve", "--listen", f"127.0.0.1:{PORT}", "--fps", "144", "--insecure", "--no-web", "--stats=json"],
        [PROGRAM, "view", f"127.0.0.1:{PORT}", "--fullscreen", "--insecure"],
    ),
    "tigervnc-fast": (
        f"X0tigervnc -rfbport {PORT} -localhost -SecurityTypes None -FrameRate 288 -MaxProcessorUsage 100".split(),
        shlex.split(harness.TIGER_VIEWER.format(port=PORT).replace("QualityLevel=8", "QualityLevel=5")),
    ),
}


def browser(launch: Launch, home: Path) -> None:
    """Chromium scrolls an illustrated article under a fixed header, at a changing speed."""
    photos = sorted(PHOTO.parent.glob("*.jpg"))
    paragraphs = [part.replace("<", "&lt;") for part in TEXT.read_text().split("\n\n")]
    body = "".join(
        f"<p>{text}" + (f"<img src='{photos[n // 6 % len(photos)].as_uri()}'>" if n % 6 == 0 else "")
        for n, text in enumerate(paragraphs)
    )
    (home / "page.html").write_text(
        "<style>body{font:18px sans-serif;margin:90px 300px}img{display:block;width:640px;height:400px}"
        "h1{position:fixed;inset:0 0 auto;margin:0;padding:16px;background:#234;color:#fff}</style>"
        f"<h1>A fixed header</h1>{body}<script>"
        "(function step(ms){scrollTo(0,3000-3000*Math.cos(ms/3000));requestAnimationFrame(step)})(0)</script>"
    )
    flags = "--kiosk --window-size=1920,1080 --window-position=0,0 --no-first-run --disable-gpu --test-type"
    sandbox = ["--no-sandbox"] if os.geteuid() == 0 else []
    launch(["chromium", *flags.split(), *sandbox, f"--user-data-dir={home}/profile", (home / "page.html").as_uri()])


def terminal(launch: Launch, home: Path) -> None:
    """xterm prints about 500 lines a second."""
    script = f"import time\nwhile True:\n for line in open('{TEXT}'):\n  print(line.strip() * 2)\n  time.sleep(0.002)"
    launch([*"xterm -geometry 190x54+0+0 -fa Monospace -fs 12 -e".split(), sys.executable, "-c", script])


def composited_drag(launch: Launch, home: Path) -> None:
    """A terminal with a shadow is dragged over a photo, about 120 times a second, under picom."""
    launch([*"ffplay -v quiet -noborder -left 0 -top 0 -x 1920 -y 1080".split(), str(WALLPAPER)])
    time.sleep(2)
    # xterm moves its own window, by an escape sequence.
    script = (
        f"import itertools, time\nprint(*open('{TEXT}').readlines()[:29], sep='', end='')\n"
        "for n in itertools.count():\n"
        " print(f'\\033[3;{abs(5 * n % 2000 - 1000)};{abs(2 * n % 800 - 400)}t', end='', flush=True)\n"
        " time.sleep(0.008)"
    )
    xterm = "xterm -xrm *allowWindowOps:true -geometry 80x30 -fa Monospace -fs 12 -e"
    launch([*xterm.split(), sys.executable, "-c", script])
    launch("picom --backend xrender --shadow --no-vsync --config /dev/null".split())


SCENES = {"browser": browser, "terminal": terminal, "composited-drag": composited_drag}


def measure(scene: str, pair: str, seconds: float) -> Row:
    with contextlib.ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        displays = [stack.enter_context(harness.xvfb("1920x1080"))[1] for _ in range(2)]
        readings = stack.enter_context((home / "stats").open("w"))

        def launch(words: list[str], display: str = displays[0], stdout: object = subprocess.DEVNULL) -> Process:
            env = {"PATH": os.environ["PATH"], "DISPLAY": display, "HOME": str(home), "SDL_RENDER_DRIVER": "software"}
            return stack.enter_context(harness.started(words, env=env, stdout=stdout, stderr=subprocess.DEVNULL))

        SCENES[scene](launch, home)
        sender = launch(PAIRS[pair][0], stdout=readings)
        harness.await_listener(sender)
        launch(PAIRS[pair][1], displays[1])
        time.sleep(5)
        cpu_before, bytes_before = harness.cpu_seconds(sender), harness.loopback_bytes()
        time.sleep(seconds)
        row = {
            "cpu_pct": 100 * (harness.cpu_seconds(sender) - cpu_before) / seconds,
            "mbit": 8e-6 * (harness.loopback_bytes() - bytes_before) / seconds,
        }
        if pair == "framewire":
            stats = [json.loads(line) for line in (home / "stats").read_text().splitlines()[-int(seconds):]]
            for field in ("sent_fps", "analysis_ms", "encode_ms"):
                row[field] = statistics.mean(reading[field] or 0 for reading in stats)
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenes", type=lambda text: text.split(","), default=list(SCENES), help=",".join(SCENES))
    parser.add_argument("--seconds", type=float, default=8)
    parser.add_argument("--pairs", type=lambda text: text.split(","), default=list(PAIRS), help=",".join(PAIRS))
    args = parser.parse_args()
    harness.isolate()
    for scene in args.scenes:
        for pair in args.pairs:
            figures = (f"{name} {value:.2f}" for name, value in measure(scene, pair, args.seconds).items())
            print(f"{scene:17}{pair:15}", *figures, sep="  ", flush=True)


if __name__ == "__main__":
    main()
