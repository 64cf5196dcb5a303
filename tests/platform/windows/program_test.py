#!/usr/bin/env python3
"""Runs the shipped framewire.exe, unmodified, on the simulated machine, with one VNC viewer watching.

usage: scripts/with-wine program_test.py FRAMEWIRE_EXE SIMULATION_DLL DXVK_FOLDER
"""

import json
import os
import queue
import re
import shutil
import socket
import struct
import subprocess
import sys
import tempfile
import threading
import unittest
from pathlib import Path

TIMEOUT_S = 60
UNSUPPORTED, NOT_CURRENTLY_AVAILABLE, E_FAIL = 0x887A0004, 0x887A0022, 0x80004005
CLOCK, SECURE_DESKTOP = 1, 2
RAW, DESKTOP_SIZE = 0, -223


class Viewer:
    """Just enough of RFB 3.8 to keep a copy of the screen."""

    def __init__(self, port: int) -> None:
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=TIMEOUT_S)
        self.stream = self.socket.makefile("rb")
        self.socket.sendall(self.stream.read(12))
        self.stream.read(self.read(">B")[0])
        self.socket.sendall(b"\x01")  # no security
        assert self.read(">I") == (0,)
        self.socket.sendall(b"\x01")  # shared
        width, height, name_length = self.read(">HH16xI")
        self.stream.read(name_length)
        self.resize(width, height)
        self.socket.sendall(struct.pack(">B3x4B3H3B3x", 0, 32, 24, 0, 1, 255, 255, 255, 16, 8, 0))
        self.socket.sendall(struct.pack(">BxHii", 2, 2, RAW, DESKTOP_SIZE))

    def close(self) -> None:
        self.stream.close()
        self.socket.close()

    def read(self, layout: str) -> tuple[int, ...]:
        return struct.unpack(layout, self.stream.read(struct.calcsize(layout)))

    def resize(self, width: int, height: int) -> None:
        self.size = (width, height)
        self.pixels = bytearray(4 * width * height)
        self.incremental = False

    def update(self) -> None:
        self.socket.sendall(struct.pack(">BB4H", 3, self.incremental, 0, 0, *self.size))
        self.incremental = True
        for _ in range(self.read(">2xH")[0]):
            x, y, width, height, encoding = self.read(">4Hi")
            if encoding == DESKTOP_SIZE:
                self.resize(width, height)
                continue
            for row in range(y, y + height):
                start = 4 * (row * self.size[0] + x)
                self.pixels[start:start + 4 * width] = self.stream.read(4 * width)
        self.pixels[3::4] = bytes(len(self.pixels) // 4)

    def wait_for_pattern(self, size: tuple[int, int], step: int) -> None:
        """Times out unless the picture of sim/dll.cpp arrives exactly."""
        expected = b"".join(bytes((step, y & 255, x & 255, 0)) for y in range(size[1]) for x in range(size[0]))
        while (self.size, self.pixels) != (size, expected):
            self.update()


def start_program(test: unittest.TestCase, *arguments: str, stderr: int | None) -> subprocess.Popen[str]:
    folder = Path(test.enterContext(tempfile.TemporaryDirectory()))
    program, simulation, dxvk = map(Path, sys.argv[1:4])
    for source, name in ((program, "framewire.exe"), (simulation, "d3d11.dll"),
                         (dxvk / "d3d11.dll", "d3d11_dxvk.dll"), (dxvk / "dxgi.dll", "dxgi.dll")):
        shutil.copy(source, folder / name)
    overrides = os.environ.get("WINEDLLOVERRIDES", "") + ";d3d11,dxgi=n"
    return test.enterContext(subprocess.Popen(
        ["wine", "framewire.exe", *arguments], cwd=folder, env=os.environ | {"WINEDLLOVERRIDES": overrides},
        text=True, bufsize=1, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=stderr))


class DoctorTest(unittest.TestCase):
    def test_reports_on_the_machine(self) -> None:
        doctor = start_program(self, "doctor", "--backend", "dxgi", "--json", stderr=None)
        self.addCleanup(doctor.kill)
        machine = json.loads(doctor.communicate(timeout=TIMEOUT_S)[0])["machine"]
        for setting in ("gpu_priority", "thread_priority", "unthrottled", "fine_timer"):
            self.assertIs(machine[setting], True, setting)
        for speed in ("read_only_map_gb_per_s", "writable_map_gb_per_s"):
            self.assertGreater(machine[speed], 0, speed)
        self.assertIsNone(machine["firewall_problems"], "Wine has no firewall")


class ProgramTest(unittest.TestCase):
    def setUp(self) -> None:
        self.server = start_program(self, "serve", "--insecure", "--listen", "127.0.0.1:0", "--no-web",
                                    stderr=subprocess.STDOUT)
        self.addCleanup(self.server.kill)
        self.log: list[str] = []
        self.messages: queue.Queue[str] = queue.Queue()
        self.answers = threading.Semaphore(0)
        threading.Thread(target=self.listen, daemon=True).start()
        self.viewer = Viewer(int(self.wait_for_message(r"127\.0\.0\.1:(\d+)")[1]))
        self.addCleanup(self.viewer.close)
        self.size, self.step = (320, 200), 0

    def listen(self) -> None:
        assert self.server.stdout
        for line in self.server.stdout:
            if line.strip() == "done":
                self.answers.release()
                continue
            print(line, end="", flush=True)
            self.log.append(line)
            self.messages.put(line)

    def wait_for_message(self, pattern: str) -> re.Match[str]:
        while not (match := re.search(pattern, self.messages.get(timeout=TIMEOUT_S))):
            pass
        return match

    def command(self, *lines: str) -> None:
        for line in lines:
            print(line, file=self.server.stdin)
            self.assertTrue(self.answers.acquire(timeout=TIMEOUT_S), line)

    def check_viewer_follows(self) -> None:
        self.step += 1
        self.command(f"paint {self.step}")
        self.viewer.wait_for_pattern(self.size, self.step)

    def ride_out_faults(self, lock: int) -> None:
        for fault in ("lose", "remove"):
            self.command(fault)
            self.check_viewer_follows()
        self.size = self.size[::-1]
        self.command(f"mode {self.size[0]} {self.size[1]} 1")
        self.check_viewer_follows()
        self.command(f"lock {lock}")
        self.wait_for_message("paused.*locked")
        self.command("lock 0")
        self.check_viewer_follows()

    def test_one_viewer_sees_every_backend_through_every_fault(self) -> None:
        self.viewer.wait_for_pattern(self.size, 0)
        # recovery_test.cpp takes each backend through each kind of lock.
        self.ride_out_faults(SECURE_DESKTOP)

        self.command(f"fail DuplicateOutput {UNSUPPORTED}", "lose")
        self.wait_for_message("DXGI_ERROR_UNSUPPORTED.*trying wgc")
        self.ride_out_faults(CLOCK)

        self.command(f"fail DuplicateOutput {NOT_CURRENTLY_AVAILABLE}", f"fail CreateItem {E_FAIL}", "lose")
        self.wait_for_message("E_FAIL.*trying gdi")
        self.ride_out_faults(CLOCK)

        self.command("fail DuplicateOutput 0")
        self.wait_for_message("dxgi works again")
        self.check_viewer_follows()
        self.assertEqual([line for line in self.log if "BREACH" in line], [])


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
