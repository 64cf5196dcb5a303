"""PyInstaller cannot see the libraries that ctypes loads, nor the FFmpeg that those load in turn."""

from PyInstaller.utils.hooks import collect_dynamic_libs

binaries = collect_dynamic_libs("framewire")
