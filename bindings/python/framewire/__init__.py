"""Screen capture at the monitor's full rate, with what changed, on Windows and Linux.

    image = framewire.grab()                    # height x width x 3, RGB
    with framewire.Capture(max_fps=144) as screen:
        for frame in screen:
            pixels = numpy.asarray(frame)       # height x width x 4, BGRX, read-only, no copy
    with framewire.Capture(control=True) as screen:
        screen.click(100, 50)
        screen.settled().save("after.png")

Messages go to the logger "framewire".
"""

from ._access import Visitor, forget_device, paired_devices
from ._canvas import Canvas
from ._desktop import Desktop
from ._discovery import FoundServer, find_servers
from ._errors import (
    ConnectError,
    ControlError,
    EndedError,
    Error,
    ListenError,
    NoBackendError,
    NoNdiRuntimeError,
    NoTargetError,
    PasswordError,
    RecordingError,
    RefusedError,
    TimedOutError,
    TrustError,
    UsageError,
)
from ._feed import Feed, Status
from ._frames import Frame, Rect, Sound
from ._grab import grab
from ._library import library as _c_library
from ._outputs import NdiSender, Recorder, Server
from ._screens import Capture, Receiver
from ._targets import Monitor, Window, monitors, windows

__version__: str = _c_library.fw_version().decode()

__all__ = [
    "Canvas", "Capture", "ConnectError", "ControlError", "Desktop", "EndedError", "Error", "Feed", "FoundServer",
    "Frame", "ListenError", "Monitor", "NdiSender", "NoBackendError", "NoNdiRuntimeError", "NoTargetError",
    "PasswordError", "Receiver", "Recorder", "RecordingError", "Rect", "RefusedError", "Server", "Sound", "Status",
    "TimedOutError", "TrustError", "UsageError", "Visitor", "Window", "find_servers", "forget_device", "grab",
    "monitors", "paired_devices", "windows",
]

# So that tracebacks and help() give the names that users write.
for _name in __all__:
    globals()[_name].__module__ = __name__
