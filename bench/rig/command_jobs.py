"""The commands that a user waits for."""

import contextlib
import socket
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

import harness
from job import ADDRESS, PROGRAM, Job, command, desktop, in_turns

SERVE = [PROGRAM, "serve", "--insecure", "--listen", ADDRESS]
TIGER_SERVE = ["X0tigervnc", "-rfbport", str(harness.PORT), "-localhost", "-SecurityTypes", "None"]
TERMINAL = "xterm -fa DejaVuSansMono -fs 11 -bg black -fg white -geometry 240x70+0+0 -hold -e ls -lC --color /usr/bin"


def shots(name: str, folder: Path) -> Iterator[Job]:
    ours, theirs = folder / "ours.png", folder / "theirs.png"
    yield in_turns(f"`shot`, {name}", "scrot", command(PROGRAM, "shot", ours), command("scrot", "-o", theirs),
                   most_share=0.5)
    yield Job("Its file", "kB", "scrot", ours.stat().st_size / 1000, theirs.stat().st_size / 1000, 1.25)


@contextlib.contextmanager
def greeting(words: list[str], port: int = harness.PORT) -> Iterator[None]:
    """Starts a server, and waits for its first words."""
    with harness.started(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        while server.poll() is None:
            with contextlib.suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)) as viewer:
                viewer.recv(1)
                break
            time.sleep(0.001)
        yield


def start_ms(words: list[str]) -> float:
    start_s = time.perf_counter()
    with greeting(words):
        return 1000 * (time.perf_counter() - start_s)


def remote_jobs(folder: Path) -> Iterator[Job]:
    ours_ms, theirs_ms = (sorted(start_ms(words) for _ in range(5))[2] for words in (SERVE, TIGER_SERVE))
    yield Job("`serve`, until it greets a viewer", "ms", "X0tigervnc", ours_ms, theirs_ms)
    other_port = harness.PORT + 1
    with greeting(SERVE), greeting([*TIGER_SERVE, "-rfbport", str(other_port)], other_port):
        yield in_turns("`shot --from`, connecting included", "gvnccapture from X0tigervnc",
                       command(PROGRAM, "shot", folder / "ours.png", "--from", ADDRESS, "--from-insecure"),
                       command("gvnccapture", f"127.0.0.1:{other_port - 5900}", folder / "theirs.png"), rounds=5)


def jobs() -> Iterator[Job]:
    with desktop() as screen:
        folder = screen.folder
        yield in_turns("Starting and ending, as `--version`", "ffmpeg", command(PROGRAM, "--version"),
                       command("ffmpeg", "-version"))
        yield in_turns("`list`", "xrandr", command(PROGRAM, "list"), command("xrandr", "--listmonitors"))
        yield from shots("text on a photo at 1080p", folder)
        yield in_turns("`shot`, 200x200", "scrot",
                       command(PROGRAM, "shot", "--region", "200x200+400+300", folder / "a.png"),
                       command("scrot", "-o", "-a", "400,300,200,200", folder / "b.png"))
        yield from remote_jobs(folder)
        with harness.started(TERMINAL.split(), stderr=subprocess.DEVNULL):
            time.sleep(1)  # lets the terminal draw
            yield from shots("a terminal at 1080p", folder)
    with desktop(3840, 2160) as screen:
        yield from shots("text on a photo at 4K", screen.folder)
