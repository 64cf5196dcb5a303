"""Starts displays, the stage and streamers in a network of their own, and reads what they cost."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

BUILD = Path(__file__).resolve().parents[2] / "build"
PORT = 5931
LISTEN_TIMEOUT_S = 20
SCENES = ["idle", "typing", "repaint", "scroll", "drag", "video", "game"]
TIGER_VIEWER = (
    "xtigervncviewer -AutoSelect=0 -PreferredEncoding=Tight -QualityLevel=8 -CompressLevel=1 -ViewOnly"
    " -Shared -MenuKey= -RemoteResize=0 -AlertOnFatalError=0 -FullScreen 127.0.0.1::{port}"
)

Process = subprocess.Popen[str]
Row = dict[str, float]


class RigFailed(SystemExit):
    """The rig has failed and has printed why. Unless a caller catches this, the caller ends with the same code."""


def run_rig(pairs: list[str], scene: str, options: list[str]) -> dict[str, Row]:
    """Runs the rig as a program, which gives each run a fresh network, and returns each pair's figures."""
    command = [str(Path(__file__).with_name("run")), *pairs, "--scenes", scene, "--json", *options]
    result = subprocess.run(command, stdout=subprocess.PIPE, text=True)
    if result.returncode:
        raise RigFailed(result.returncode)
    return {pair: scenes[scene] for pair, scenes in json.loads(result.stdout).items()}


def isolate() -> None:
    """Restarts this program in a network namespace, so that no packet leaves and every byte counted is the pair's."""
    if "RIG_ISOLATED" not in os.environ:
        os.environ["RIG_ISOLATED"] = "1"
        os.execvp("unshare", ["unshare", "--net", *([] if os.geteuid() == 0 else ["-r"]), sys.executable, *sys.argv])
    os.environ["PATH"] += ":/usr/sbin"
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    subprocess.run("ip link set lo up".split(), check=True)


@contextlib.contextmanager
def started(command: list[str], **options: Any) -> Iterator[Process]:
    process = subprocess.Popen(command, start_new_session=True, text=True, **options)
    try:
        yield process
    finally:
        for stop in (signal.SIGTERM, signal.SIGKILL):
            with contextlib.suppress(ProcessLookupError, subprocess.TimeoutExpired):
                os.killpg(process.pid, stop)
                process.wait(2)


@contextlib.contextmanager
def xvfb(size: str, *extra: str) -> Iterator[tuple[Process, str]]:
    command = [*"Xvfb -displayfd 1 -nolisten tcp -nocursor -noreset -screen 0".split(), f"{size}x24", *extra]
    with started(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        assert server.stdout
        yield server, ":" + server.stdout.readline().strip()


class Stage:
    """Speaks to the program that plays the scenes; see stage.cpp."""

    def __init__(self, process: Process) -> None:
        self.process = process
        self.reply()

    def reply(self, line: str | None = None) -> Row:
        assert self.process.stdout
        if line:
            print(line, file=self.process.stdin, flush=True)
        row: Row = json.loads(self.process.stdout.readline() or sys.exit("the stage stopped"))
        return row


@contextlib.contextmanager
def stage(art: Path, hz: int, source: str, glass: str, frame_folder: Path, alone: bool = False) -> Iterator[Stage]:
    words = [BUILD / "bench/rig/stage", art, hz, source, glass, frame_folder / "Xvfb_screen0", *["alone"] * alone]
    with started([str(word) for word in words], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        yield Stage(process)


def await_listener(sender: Process) -> None:
    deadline = time.monotonic() + LISTEN_TIMEOUT_S
    while sender.poll() is None and time.monotonic() < deadline:
        if subprocess.run(["ss", "-Hltn", f"sport = {PORT}"], capture_output=True, check=True).stdout:
            return
        time.sleep(0.05)


def session_members(leader: Process) -> list[int]:
    """Returns the process and its descendants, which share the session that started() made."""
    members = []
    for pid in (int(name) for name in os.listdir("/proc") if name.isdigit()):
        with contextlib.suppress(OSError):
            if os.getsid(pid) == leader.pid:
                members.append(pid)
    return members


def cpu_seconds(process: Process | None) -> float:
    total = 0.0
    for pid in session_members(process) if process else []:
        with contextlib.suppress(OSError):
            total += time.clock_gettime((~pid << 3) | 2)  # Linux's number for the process's CPU-time clock
    return total


def status_field(process: Process, name: str) -> int:
    """Sums one number of /proc/PID/status, such as VmHWM (in kB), over the process and its children."""
    lines = "".join(Path(f"/proc/{pid}/status").read_text() for pid in session_members(process)).splitlines()
    return sum(int(line.split()[1]) for line in lines if line.startswith(name + ":"))


def loopback_bytes() -> int:
    return next(int(line.split()[1]) for line in Path("/proc/net/dev").read_text().splitlines() if "lo:" in line)
