"""Runs clang-tidy with the flags of the build that lists each file, and remembers clean results."""

import functools
import hashlib
import json
import os
import shlex
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from .sources import ROOT, includes_of

CLANG_TIDY = os.getenv("FRAMEWIRE_CLANG_TIDY", "clang-tidy")
MINGW_HEADERS = "/usr/lib/gcc/x86_64-w64-mingw32/12-posix/include/c++"
IGNORED_FLAGS = ("-W", "-O", "-fno-ipa-")
# GCC reports the compiler's warnings. One Highway target is enough, since all share their source.
COMMON_FLAGS = ["-w", "-DHWY_COMPILE_ONLY_STATIC", "-mssse3"]
PRESET_FLAGS: dict[str, list[str]] = {
    "default": [],
    "windows": [
        "--target=x86_64-w64-mingw32",
        f"-isystem{MINGW_HEADERS}",
        f"-isystem{MINGW_HEADERS}/x86_64-w64-mingw32",
        "-D__CPUID_H",  # Clang's cpuid.h clashes with MinGW's intrin.h.
    ],
}


@dataclass
class Unit:
    """A source file (by its absolute path) and how it is compiled."""

    file: Path
    flags: list[str]

    @functools.cached_property
    def inputs(self) -> set[Path]:
        """The file and every header of ours that it reaches."""
        folders = [Path(flag[2:]) for flag in self.flags if flag.startswith(f"-I{ROOT}")]
        found, pending = {self.file}, [self.file]
        while pending:
            file = pending.pop()
            for name in includes_of(file):
                paths = (folder / name for folder in (file.parent, *folders))
                header = next((path.resolve() for path in paths if path.is_file()), None)
                if header and header not in found:
                    found.add(header)
                    pending.append(header)
        return found

    def stamp(self) -> Path:
        """The file that marks this unit as clean. It is the same for every checkout."""
        texts = [_version(), *self.flags]
        for file in sorted(self.inputs | {folder / ".clang-tidy" for folder in self.file.parents}):
            if file.is_relative_to(ROOT) and file.is_file():
                texts += [str(file), file.read_text(errors="replace")]
        digest = hashlib.sha256("\0".join(texts).replace(str(ROOT), "").encode()).hexdigest()
        return Path(os.environ["FRAMEWIRE_CACHE"], "clang-tidy", digest)


@functools.cache
def _version() -> str:
    return subprocess.check_output([CLANG_TIDY, "--version"], text=True)


def _units(preset: str) -> dict[Path, Unit]:
    """Every source file that a preset's build lists."""
    folder = ROOT / "build" / f"lint-{preset}"
    if subprocess.run([ROOT / "scripts/configure-for-lint", preset, folder]).returncode != 0:
        raise SystemExit(f"clang-tidy cannot run, because the {preset} build cannot be configured.")
    units = {}
    for entry in json.loads((folder / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        flags = [word for word in words[1:words.index("-o")] if not word.startswith(IGNORED_FLAGS)]
        file = Path(entry["file"]).resolve()
        if not file.is_relative_to(folder) or file.parent.name == "Unity":
            units[file] = Unit(file, flags + COMMON_FLAGS + PRESET_FLAGS[preset])
    return units


def _choose(files: list[Path]) -> tuple[list[Unit], list[Path]]:
    """Picks units that cover the files, most through one that includes them. Also returns the rest."""
    chosen: list[Unit] = []
    for preset in PRESET_FLAGS:
        if not files:
            break
        units = _units(preset)
        chosen += [units[file] for file in files if file in units]
        rest = []
        for file in files:
            if any(file in unit.inputs for unit in chosen):
                continue
            if users := [unit for unit in units.values() if file in unit.inputs]:
                chosen.append(min(users, key=lambda unit: len(unit.inputs)))
            else:
                rest.append(file)
        files = rest
    return chosen, files


def _is_clean(unit: Unit) -> bool:
    stamp = unit.stamp()
    if stamp.exists():
        return True
    command = [CLANG_TIDY, "--quiet", str(unit.file), "--", *unit.flags]
    result = subprocess.run(command, text=True, capture_output=True)
    if result.returncode != 0:
        print(result.stdout or result.stderr, end="", flush=True)
        return False
    stamp.parent.mkdir(exist_ok=True)
    stamp.touch()
    return True


def passes(files: list[Path]) -> bool:
    units, uncovered = _choose([ROOT / file for file in files])
    unlisted = [file for file in uncovered if file.suffix == ".cpp"]
    for file in unlisted:
        print(f"{file.relative_to(ROOT)}: no build lists this file; add it to a CMakeLists.txt.")
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return all(list(pool.map(_is_clean, units))) and not unlisted
