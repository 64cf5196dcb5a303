"""The calls of the Python package."""

import contextlib
import itertools
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any

import framewire
import harness
import mss
import mss.tools
import numpy
from job import ADDRESS, PROGRAM, Desktop, Job, command, desktop, in_turns, median_ms

QUIET_S = 0.2
MOST_LATENESS_S = 0.02
TEXT = "The quick brown fox jumps over the lazy dog. " * 10


def mss_grab(screen: Any, region: tuple[int, int, int, int] | None) -> object:
    area = dict(zip(("left", "top", "width", "height"), region)) if region else screen.monitors[1]
    return numpy.asarray(screen.grab(area))


def grabs(content: str, pause_s: float = 0) -> Iterator[Job]:
    corners = itertools.cycle(range(0, 800, 7))
    cases: list[tuple[str, Callable[[], tuple[int, int, int, int] | None], int, float]] = [
        ("all of", lambda: None, 30, 0.5),
        ("200x200 of", lambda: (400, 300, 200, 200), 300, 2),
        ("a moving 200x200 of", lambda: (next(corners), 300, 200, 200), 300, 2),
    ]
    with mss.mss() as screen:
        for name, region, times, most_share in cases:
            yield in_turns(f"`grab()` in a loop, {name} {content}", "mss, kept open",
                           lambda: framewire.grab(region=region()), lambda: mss_grab(screen, region()),
                           rounds=3, times=20 if pause_s else times, pause_s=pause_s, most_share=most_share)


@contextlib.contextmanager
def game(screen: Desktop, seconds: float) -> Iterator[None]:
    screen.stage.reply(f"game {seconds}")
    yield
    screen.stage.reply()
    screen.stage.reply()


def first_frame() -> object:
    with framewire.Capture() as screen:
        return screen.latest().rgb()


def first_mss_frame() -> object:
    with mss.mss() as screen:
        return mss_grab(screen, None)


def acting(screen: framewire.Desktop, place: str) -> Iterator[Job]:
    yield in_turns(f"`click()`, {place}", "xdotool, on this computer", lambda: screen.click(5, 5),
                   command("xdotool", "mousemove", 5, 5, "mousedown", 1, "mouseup", 1))
    yield in_turns(f"`type()`, {len(TEXT)} characters, {place}", "xdotool, on this computer", lambda: screen.type(TEXT),
                   command("xdotool", "type", "--delay", 0, TEXT), rounds=3)
    [settled_ms] = median_ms(lambda: screen.settled(QUIET_S), rounds=5)
    most_share = 1 + MOST_LATENESS_S / QUIET_S
    yield Job(f"`settled()`, {place}", "ms", "its quiet time", settled_ms, 1000 * QUIET_S, most_share)


def jobs() -> Iterator[Job]:
    yield in_turns("`import`", "mss and numpy", command(sys.executable, "-c", "import framewire"),
                   command(sys.executable, "-c", "import mss, numpy; mss.factory"))
    with desktop() as screen:
        yield in_turns("Opening, and a first picture", "mss", first_frame, first_mss_frame)
        yield from grabs("a still screen")
        with framewire.Capture(control=True) as capture, mss.mss() as theirs:
            frame, shot = capture.latest(), theirs.grab(theirs.monitors[1])
            rgb = shot.rgb
            yield in_turns("`png()` at 1080p", "mss", frame.png, lambda: mss.tools.to_png(rgb, shot.size), rounds=3)
            yield from acting(capture, "on this computer")
        serve = [PROGRAM, "serve", "--insecure", "--control", "--listen", ADDRESS]
        with harness.started(serve, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
            harness.await_listener(server)
            with framewire.Receiver(ADDRESS, insecure=True) as receiver:
                time.sleep(1)  # lets the first picture be refined
                yield from acting(receiver, "through a server")
        with game(screen, seconds=12):
            # Without a pause, most calls would find the same frame as the call before.
            yield from grabs("a game", pause_s=0.02)
    with desktop(3840, 2160):
        yield next(grabs("a still 4K screen"))
