"""PyInstaller cannot see the libraries that ctypes loads, nor the FFmpeg that those load in turn."""

from pathlib import Path

from PyInstaller.utils.hooks import collect_dynamic_libs

# The Linux wheel keeps its other libraries beside the package. PyInstaller would leave Wayland's to the system, but
# the wheel's copy has a name of its own.
LIBRARIES = Path(__file__).parents[2] / "framewire.libs"

binaries = collect_dynamic_libs("framewire") + [(str(path), LIBRARIES.name) for path in LIBRARIES.glob("*")]
