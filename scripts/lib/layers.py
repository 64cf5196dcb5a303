"""Which folder may include which, and where the headers of an operating system may stand."""

import graphlib
import re
from pathlib import Path

from .sources import ROOT, includes_of

PICTURES = {"base", "image", "change", "motion"}
FEEDS = PICTURES | {"os", "sound", "feed"}
STREAMS = FEEDS | {"ffmpeg", "encode", "codec", "rfb", "net", "trust", "access", "files", "discovery"}
# The program gets frames through the public API. These hold only plumbing, and know nothing of frames.
PLUMBING = {"base", "os", "image", "sound"}
POLICIES = FEEDS | {"lock", "control", "listen", "capture"}
LINUX = POLICIES | {"platform/linux/common"}
WINDOWS = POLICIES | {"platform/windows/common"}


def below(parent: str, *names: str) -> set[str]:
    return {f"{parent}/{name}" for name in names}


# For each folder, the folders and single headers that it may include, named as in an #include. All else is out of its
# reach. A folder that is not listed counts as part of the nearest listed one above it.
ALLOWED: dict[str, set[str]] = {
    "src/base": set(),
    "src/os": {"base"},
    "src/image": {"base"},
    "src/change": {"base", "image"},
    "src/motion": {"base", "image"},
    "src/sound": {"base"},
    "src/feed": PICTURES | {"os", "sound"},
    "src/lock": {"base", "os"},
    "src/control": FEEDS | {"lock"},
    "src/listen": FEEDS,
    "src/capture": FEEDS | {"lock", "control", "listen"},
    "src/platform": POLICIES | below("platform", "demo", "linux", "windows"),
    "src/platform/demo": POLICIES,
    "src/platform/linux": LINUX | below("platform/linux", "x11", "wayland", "portal", "pulse"),
    "src/platform/linux/common": POLICIES,
    "src/platform/linux/x11": LINUX,
    "src/platform/linux/wayland": LINUX,
    # Only the compositor tells which monitors there are.
    "src/platform/linux/portal": LINUX | {"platform/linux/wayland/compositor.hpp"},
    "src/platform/linux/pulse": LINUX,
    "src/platform/windows": WINDOWS | below("platform/windows", "gdi", "dxgi", "wgc", "sound", "control"),
    "src/platform/windows/common": POLICIES,
    "src/platform/windows/gdi": WINDOWS,
    "src/platform/windows/d3d": WINDOWS,
    "src/platform/windows/dxgi": WINDOWS | {"platform/windows/d3d"},
    "src/platform/windows/wgc": WINDOWS | {"platform/windows/d3d"},
    "src/platform/windows/sound": WINDOWS,
    "src/platform/windows/control": WINDOWS,
    "src/ndi": FEEDS,
    "src/png": {"base", "image"},
    "src/ffmpeg": FEEDS,
    "src/record": FEEDS | {"ffmpeg", "net"},
    "src/encode": PICTURES | {"os"},
    "src/codec": PICTURES | {"os", "encode"},
    "src/rfb": PICTURES | {"encode", "sound"},
    "src/net": {"base", "os"},
    "src/trust": {"base", "os", "net"},
    "src/access": {"base", "os", "net", "trust"},
    "src/files": {"base", "os", "rfb"},
    "src/discovery": {"base", "os", "net"},
    "src/server": STREAMS,
    "src/receiver": STREAMS,
    "app": PLUMBING,
    # The panel is a web server of its own, and the tray is a client of D-Bus.
    "app/panel": PLUMBING | {"net"},
    "app/desktop/linux": PLUMBING | below("platform/linux/common", "bus.hpp", "wake_event.hpp"),
    # The doctor tries backends, devices, encoders and the GPU one by one, with no policy in between.
    "app/doctor": PLUMBING | {"capture/backend.hpp", "listen/device_choice.hpp", "platform/platform.hpp", "ffmpeg"},
    "app/doctor/windows": PLUMBING | below("platform/windows", "common", "d3d"),
    # The window shares its own computer's clipboard.
    "app/window": PLUMBING | {"control/clipboard_thread.hpp", "control/own_text.hpp", "platform/window_clipboard.hpp"},
    "obs": set(),
    "bindings/c": set(),
    "include": set(),
}

# A file may include an OS header only if one of the folders on its path has such a name.
OS_FOLDERS = {"linux", "posix", "windows", "x11", "avahi"}
OS_HEADER = re.compile(
    r"(sys|linux|arpa|netinet|xcb|X11|xkbcommon|pipewire|spa|pulse|systemd|EGL|GLES2|avahi-\w+|wrl)/.*"
    r"|(unistd|fcntl|poll|dlfcn|netdb|ifaddrs|pthread|spawn|termios|pwd|dirent|wayland-.*"
    r"|win.*|ws2.*|d3d.*|dxgi.*|dwmapi|objbase|shlobj|shellapi|audioclient|mmdeviceapi|io)\.h"
)


def home_of(path: Path) -> str | None:
    """The nearest listed folder that is or holds the path."""
    return next((str(folder) for folder in (path, *path.parents) if str(folder) in ALLOWED), None)


def may_include(home: str, name: str) -> bool:
    # The program's folders are one library, and so may include each other.
    if name.startswith("app/"):
        return home.startswith("app")
    target = home_of(Path("src", name))
    if target is None or target == home:
        return True
    return not ALLOWED[home].isdisjoint({name, target.removeprefix("src/")})


def faults_of(file: Path) -> list[str]:
    if file.parts[0] not in ("src", "app", "obs", "bindings", "include"):
        return []
    home = home_of(file)
    if home is None:
        return [f"{file}: its folder is not listed in scripts/lib/layers.py"]
    faults = []
    for name in includes_of(ROOT / file):
        if ".." in Path(name).parts:
            faults.append(f"{file}: includes {name}; give its path from src/ instead")
        elif not may_include(home, name):
            faults.append(f"{file}: includes {name}, which {home}/ may not use")
        elif OS_HEADER.fullmatch(name) and OS_FOLDERS.isdisjoint(file.parent.parts):
            faults.append(f"{file}: includes {name}, which belongs in the folder of a platform")
    return faults


def refuse_circles() -> None:
    edges = {home: {str(home_of(Path("src", name))) for name in names} for home, names in ALLOWED.items()}
    try:
        graphlib.TopologicalSorter(edges).prepare()
    except graphlib.CycleError as error:
        raise SystemExit(f"scripts/lib/layers.py allows a circle: {' <- '.join(error.args[1])}") from None


refuse_circles()
