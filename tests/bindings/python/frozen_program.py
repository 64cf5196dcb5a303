"""Uses each library that the wheel carries. scripts/systems/pythons runs this after PyInstaller has frozen it."""

import sys
from pathlib import Path

import framewire

assert sys.frozen
with framewire.Capture(size=(320, 180)) as screen, framewire.Recorder(screen, "frozen.mp4"):
    assert screen.settled().png().startswith(b"\x89PNG")
assert b"avc1" in Path("frozen.mp4").read_bytes()
