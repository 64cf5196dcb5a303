#!/usr/bin/env python3
"""Makes the wheel: as pip's build backend, or from a library that is built already.

    wheels.py LIBRARY LICENCES FOLDER

The package is plain Python beside one C library, so a wheel serves every version of Python. This needs nothing from
an index, so it also works with no network.
"""

import base64
import hashlib
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
VERSION = re.findall(r'kVersion = "(.*)"', (ROOT / "include/framewire/version.hpp").read_text())[0]
INFO = f"framewire-{VERSION}.dist-info"
METADATA = f"""Metadata-Version: 2.1
Name: framewire
Version: {VERSION}
Summary: Screen capture at the monitor's full rate, with what changed
License: MIT
Requires-Python: >=3.10
Requires-Dist: numpy>=1.21
Description-Content-Type: text/markdown

"""
# What the manylinux standard lets a wheel take from the system.
SYSTEM_LIBRARIES = re.compile(r"(ld-linux.*|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+|z))\.so")
# The first with GCC 12's C++ library.
OLDEST_GLIBC_MINOR = 35


def write_wheel(files: dict[str, Path], platform_tag: str, folder: Path) -> str:
    """Packs the Python package with these files, and returns the wheel's name."""
    tag = f"py3-none-{platform_tag}"
    package = ROOT / "bindings/python/framewire"
    files = {f"framewire/{file.name}": file for file in sorted(package.glob("*.*"))} | files
    contents = {name: file.read_bytes() for name, file in files.items()}
    contents[f"{INFO}/licenses/LICENSE"] = (ROOT / "LICENSE").read_bytes()
    contents[f"{INFO}/METADATA"] = METADATA.encode() + (ROOT / "docs/python.md").read_bytes()
    about = f"Wheel-Version: 1.0\nGenerator: framewire\nRoot-Is-Purelib: false\nTag: {tag}\n"
    contents[f"{INFO}/WHEEL"] = about.encode()
    record = [f"{name},sha256={_digest(data)},{len(data)}\n" for name, data in contents.items()]
    contents[f"{INFO}/RECORD"] = "".join([*record, f"{INFO}/RECORD,,\n"]).encode()

    name = f"framewire-{VERSION}-{tag}.whl"
    with zipfile.ZipFile(folder / name, "w") as wheel:
        for path, data in contents.items():
            entry = zipfile.ZipInfo(path)
            entry.external_attr = 0o100644 << 16
            wheel.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return name


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    """Compiles against this system's libraries. CMAKE_ARGS adds options."""
    with tempfile.TemporaryDirectory(prefix="build-", dir=ROOT) as build:
        options = ["-DCMAKE_BUILD_TYPE=Release", "-DFRAMEWIRE_PROGRAM=OFF", *shlex.split(os.getenv("CMAKE_ARGS", ""))]
        configure = ["cmake", "-G", "Ninja", "-S", str(ROOT), "-B", build, *options]
        if not shutil.which("cmake") or subprocess.run(configure).returncode != 0:
            sys.exit("framewire cannot be compiled here. Install what docs/python.md lists, or use a released wheel.")
        subprocess.run(["cmake", "--build", build, "--target", "framewire_c"], check=True)
        name = "framewire-c.dll" if sys.platform == "win32" else "libframewire-c.so"
        platform_tag = re.sub("[-.]", "_", sysconfig.get_platform())
        return write_wheel({f"framewire/{name}": Path(build, name)}, platform_tag, Path(wheel_directory))


def _output_of(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True)


def _bundle(library: Path, work: Path) -> dict[str, Path]:
    """Copies the library with those that it needs. They get new names, so as not to meet another package's copies."""
    needed = {
        name: Path(path).resolve()
        for name, path in re.findall(r"(\S+) => (/\S+)", _output_of("ldd", library))
        if not SYSTEM_LIBRARIES.match(name)
    }
    new_names = {name: name.replace(".so", "-framewire.so") for name in needed}
    renaming = [word for pair in new_names.items() for word in ("--replace-needed", *pair)]
    files = {}
    for name, original in ({new_names[name]: path for name, path in needed.items()} | {library.name: library}).items():
        copy = files[f"framewire/{name}"] = Path(shutil.copy(original, work / name))
        for change in (["--set-soname", name], ["--set-rpath", "$ORIGIN"], renaming):
            subprocess.run(["patchelf", *change, copy], check=True)
    for path in needed.values():
        package = _output_of("dpkg", "--search", f"*/{path.name}").partition(":")[0]
        files[f"{INFO}/licenses/{package}.txt"] = Path("/usr/share/doc", package, "copyright")
    return files


def main(library: Path, licences: Path, folder: Path) -> None:
    files = {f"{INFO}/licenses/{file.relative_to(licences)}": file for file in licences.rglob("*") if file.is_file()}
    if library.suffix == ".dll":
        write_wheel(files | {f"framewire/{library.name}": library}, "win_amd64", folder)
        return
    with tempfile.TemporaryDirectory() as work:
        bundled = _bundle(library, Path(work))
        everything = b"".join(file.read_bytes() for file in bundled.values())
        minors = map(int, re.findall(rb"GLIBC_2\.(\d+)", everything))
        write_wheel(files | bundled, f"manylinux_2_{max(OLDEST_GLIBC_MINOR, *minors)}_{platform.machine()}", folder)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
