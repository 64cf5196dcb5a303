"""The jobs that go on, by their CPU time."""

import json
import os
import subprocess
from collections.abc import Iterator

import harness
import ndi
from job import PROGRAM, Job, desktop
from record import share_of_core

SECONDS = 3
UNIT = "CPU ms a frame"


def rig_job(name: str, ours: str, scene: str, *options: str, theirs: str = "tigervnc-fast") -> Job:
    rows = harness.run_rig([ours, theirs], scene, ["--seconds", str(SECONDS), *options])
    return Job(name, UNIT, "X0tigervnc", rows[ours]["cpu_ms"], rows[theirs]["cpu_ms"])


def scaling() -> Iterator[Job]:
    with desktop() as screen:
        def cpu_ms(scene: str, command: str) -> float:
            return share_of_core(screen.stage, scene, SECONDS, command, screen.x_server) * 1000 / 60

        for scene, content in (("game", "a game"), ("typing", "typing")):
            drawing_ms = cpu_ms(scene, "sleep infinity")
            for width, height in ((960, 540), (1280, 720)):
                ours = f"{PROGRAM} record - --encoder rawvideo --fps 60 --scale {width}x{height}"
                theirs = (f"ffmpeg -nostdin -v error -f x11grab -framerate 60 -i {os.environ['DISPLAY']}"
                          f" -vf scale={width}:{height}:flags=area -f rawvideo -")
                yield Job(f"`--scale` to {height}p, {content}", UNIT, "ffmpeg", cpu_ms(scene, ours) - drawing_ms,
                          cpu_ms(scene, theirs) - drawing_ms)


def ndi_job() -> Job:
    with desktop(hz=144) as screen:
        ndi.keep_to_this_computer(screen.folder)
        row = ndi.compare(screen.stage, SECONDS, screen.x_server, screen.art, screen.folder)
    return Job("`ndi`, a game, with its grab", UNIT, "NDI's library, with no grab",
               row["framewire_ms"] + row["x_server_ms"], row["bare_ms"])


def wayland_job() -> Job:
    command = [str(harness.BUILD.parent / "bench/wayland/run"), "--json", "--seconds", str(SECONDS)]
    ours, theirs = json.loads(subprocess.run(command, stdout=subprocess.PIPE).stdout).values()
    return Job("`serve` on Wayland, scrolling", UNIT, "wayvnc", ours["scroll"]["cpu_ms"], theirs["scroll"]["cpu_ms"])


def jobs() -> Iterator[Job]:
    game = ("--film", "ball")
    yield from scaling()
    yield rig_job("`serve` to a VNC viewer, scrolling", "framewire-vnc", "scroll", theirs="tigervnc")
    yield rig_job("`serve` to a VNC viewer, a game", "framewire-vnc", "game", *game, theirs="tigervnc")
    yield rig_job("`serve` and a relay together, a game", "framewire-relay", "game", *game, "--hz", "60")
    yield rig_job("`serve` to 8 viewers, scrolling", "framewire", "scroll", "--viewers", "8", "--hz", "30")
    yield ndi_job()
    yield wayland_job()
