"""One row of the table of jobs, and what all its groups need to measure one."""

import contextlib
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import harness
from art import make_art

PROGRAM = str(harness.BUILD / "framewire")
ADDRESS = f"127.0.0.1:{harness.PORT}"
# Not the rig's usual one, so that the figures hold for more than one picture.
WALLPAPER = Path("/usr/share/backgrounds/mate/nature/RainDrops.jpg")


class Job(NamedTuple):
    name: str
    unit: str
    peer: str
    ours: float
    theirs: float
    most_share: float | None = None
    """The target, if there is one."""


class Desktop(NamedTuple):
    stage: harness.Stage
    x_server: harness.Process
    art: Path
    folder: Path


@contextlib.contextmanager
def desktop(width: int = 1920, height: int = 1080, hz: int = 60) -> Iterator[Desktop]:
    """Makes DISPLAY a screen with a page of text on a photo."""
    art = make_art(width, height, WALLPAPER, film="ball" if height == 1080 else None)
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(dir="/dev/shm")))
        x_server, display = stack.enter_context(harness.xvfb(f"{width}x{height}"))
        _, unused_glass = stack.enter_context(harness.xvfb(f"{width}x{height}", "-fbdir", str(folder)))
        os.environ.update(DISPLAY=display, XDG_CONFIG_HOME=str(folder))
        yield Desktop(stack.enter_context(harness.stage(art, hz, display, unused_glass, folder, alone=True)), x_server,
                      art, folder)


def median_ms(*actions: Callable[[], object], rounds: int, times: int = 1, pause_s: float = 0) -> list[float]:
    """The actions take turns, each so many times in a row, so that a busy moment of the machine hits all alike."""
    times_ms: list[list[float]] = [[] for _ in actions]
    for _ in range(rounds):
        for action, own_ms in zip(actions, times_ms):
            for _ in range(times):
                if pause_s:
                    time.sleep(pause_s)
                start_s = time.perf_counter()
                action()
                own_ms.append(1000 * (time.perf_counter() - start_s))
    return [statistics.median(each) for each in times_ms]


def command(*words: object) -> Callable[[], object]:
    return lambda: subprocess.run([str(word) for word in words], check=True, capture_output=True)


def in_turns(name: str, peer: str, ours: Callable[[], object], theirs: Callable[[], object], rounds: int = 11,
             times: int = 1, pause_s: float = 0, most_share: float | None = None) -> Job:
    ours_ms, theirs_ms = median_ms(ours, theirs, rounds=rounds, times=times, pause_s=pause_s)
    return Job(name, "ms", peer, ours_ms, theirs_ms, most_share)
