"""Which folder may include which. A folder that is not listed for another is out of its reach."""

from pathlib import Path

from .sources import ROOT, includes_of

PICTURES = {"base", "image", "change", "motion"}
FEEDS = PICTURES | {"os", "sound", "feed"}
STREAMS = FEEDS | {"encode", "codec", "rfb", "net", "trust", "discovery"}
# The program gets frames through the public API. These hold only plumbing, and know nothing of frames.
PLUMBING = {"base", "os", "image", "sound"}

ALLOWED: dict[str, set[str]] = {
    "src/base": set(),
    "src/os": {"base"},
    "src/image": {"base"},
    "src/change": {"base", "image"},
    "src/motion": {"base", "image"},
    "src/sound": {"base"},
    "src/feed": PICTURES | {"os", "sound"},
    "src/lock": {"base"},
    "src/control": FEEDS | {"lock"},
    "src/listen": FEEDS | {"platform"},
    "src/capture": FEEDS | {"lock", "control", "listen", "platform"},
    "src/platform": FEEDS | {"lock", "control", "listen", "capture"},
    "src/ndi": FEEDS,
    "src/record": FEEDS | {"net"},
    "src/encode": PICTURES | {"os"},
    "src/codec": PICTURES | {"os", "encode"},
    "src/rfb": PICTURES | {"encode", "sound"},
    "src/net": {"base", "os"},
    "src/trust": {"base", "os", "net"},
    "src/discovery": {"base", "os", "net"},
    "src/server": STREAMS,
    "src/receiver": STREAMS,
    "app/doctor": PLUMBING | {"app", "capture", "listen", "platform"},
    # The window uses the clipboard backends for its own computer.
    "app/window": PLUMBING | {"app", "control"},
    "app": PLUMBING,
    "obs": set(),
    "bindings/c": set(),
    "include": set(),
}


def faults_of(file: Path) -> list[str]:
    if file.parts[0] not in ("src", "app", "obs", "bindings", "include"):
        return []
    home = next((folder for folder in ALLOWED if file.is_relative_to(folder)), None)
    if home is None:
        return [f"{file}: its folder is not listed in scripts/lib/layers.py"]
    ours = {Path(folder).name for folder in ALLOWED} | {"framewire"}
    allowed = ALLOWED[home] | {Path(home).name, "framewire"}
    return [
        f"{file}: includes {name}, which {home}/ may not use"
        for name in includes_of(ROOT / file)
        if (folder := name.lstrip("./").partition("/")[0]) in ours and folder not in allowed
    ]
