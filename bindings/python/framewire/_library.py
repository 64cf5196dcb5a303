"""framewire.h for ctypes, which releases the GIL for each call."""

import ctypes
import sys
from ctypes import POINTER, Structure, c_char, c_char_p, c_double, c_int32, c_int64, c_size_t, c_ssize_t, c_uint64
from ctypes import c_void_p as Pointer
from pathlib import Path
from typing import Any

BGRA, RGBA, BGR, RGB, GREY = range(5)
NO_PAGE, ANY_PORT = -1, -2
EXACT = -1
VIEWERS, REQUESTS, ABSENT = range(3)
REMEMBER, CONTROL = 1, 2

OnAsking = ctypes.CFUNCTYPE(None, c_char_p, Pointer)


def _fields(**kinds: Any) -> list[tuple[str, Any]]:
    return list(kinds.items())


class Message(Structure):
    _fields_ = _fields(text=c_char * 1024)

    def __str__(self) -> str:
        return bytes.decode(self.text, errors="replace")


class Rect(Structure):
    _fields_ = _fields(x=c_int32, y=c_int32, width=c_int32, height=c_int32)


class Monitor(Structure):
    _fields_ = _fields(name=c_char_p, area=Rect, refresh_hz=c_double, is_primary=c_int32)


class Window(Structure):
    _fields_ = _fields(id=c_uint64, title=c_char_p, area=Rect)


class Targets(Structure):
    _fields_ = _fields(
        monitors=POINTER(POINTER(Monitor)), monitor_count=c_size_t,
        windows=POINTER(POINTER(Window)), window_count=c_size_t,
    )


class CaptureOptions(Structure):
    _fields_ = _fields(
        size_bytes=c_size_t, log=Pointer, backend=c_char_p, monitor=c_char_p, window=c_char_p, region=Rect,
        scale=c_double, width=c_int32, height=c_int32, max_fps=c_double, sound=c_char_p, microphone=c_char_p,
        hides_cursor=c_int32, prioritises_process=c_int32, sound_of=c_char_p, shows_lock_screen=c_int32,
        waits_for_window=c_int32, has_control=c_int64,
    )


class ReceiverOptions(Structure):
    _fields_ = _fields(
        size_bytes=c_size_t, log=Pointer, address=c_char_p, password=c_char_p, fingerprint=c_char_p,
        max_fps=c_double, is_insecure=c_int64, name=c_char_p, wants_pairing=c_int64, on_asking=OnAsking,
        context=Pointer, asks_for_control=c_int64, region=Rect, scale=c_double, width=c_int32, height=c_int32,
    )


class CanvasOptions(Structure):
    _fields_ = _fields(size_bytes=c_size_t, fps=c_double, has_sound=c_int64)


class Picture(Structure):
    _fields_ = _fields(pixels=Pointer, stride_bytes=c_ssize_t, width=c_int32, height=c_int32, layout=c_int32)


class Frame(Structure):
    _fields_ = _fields(picture=Picture, dirty=POINTER(Rect), dirty_count=c_size_t, time_ns=c_int64, skipped=c_uint64)


class Bytes(Structure):
    _fields_ = _fields(data=Pointer, count=c_size_t)


class Sound(Structure):
    _fields_ = _fields(levels=Pointer, sample_count=c_size_t, time_ns=c_int64)


class ServerOptions(Structure):
    _fields_ = _fields(
        size_bytes=c_size_t, log=Pointer, listen=c_char_p, password=c_char_p, announced_name=c_char_p,
        web_port=c_int32, quality=c_int32, max_viewers=c_int32, is_insecure=c_int32, codec=c_int64,
        keeps_password=c_int32, takes_no_requests=c_int32, has_control=c_int64, control_password=c_char_p,
    )


class ServerInfo(Structure):
    _fields_ = _fields(
        address=c_char_p, web_url=c_char_p, fingerprint=c_char_p, password=c_char_p, join_link=c_char_p,
        control_password=c_char_p,
    )


class Visitor(Structure):
    _fields_ = _fields(
        id=c_char_p, name=c_char_p, address=c_char_p, code=c_char_p, is_paired=c_int32, wants_pairing=c_int32,
        has_control=c_int32, wants_control=c_int32,
    )


class Visitors(Structure):
    _fields_ = _fields(items=POINTER(POINTER(Visitor)), count=c_size_t)


class FoundServer(Structure):
    _fields_ = _fields(name=c_char_p, address=c_char_p, is_framewire=c_int32)


class FoundServers(Structure):
    _fields_ = _fields(items=POINTER(POINTER(FoundServer)), count=c_size_t)


class NdiOptions(Structure):
    _fields_ = _fields(size_bytes=c_size_t, log=Pointer, name=c_char_p, has_constant_rate=c_int64)


class RecorderOptions(Structure):
    _fields_ = _fields(
        size_bytes=c_size_t, log=Pointer, target=c_char_p, encoder=c_char_p, bits_per_second=c_int64,
        overwrites=c_int32, has_constant_rate=c_int32, ca_file=c_char_p, has_variable_rate=c_int64,
    )


_Code = c_int32
_Result = POINTER(Pointer)
_Error = POINTER(Message)
# Each function's result, and then its arguments.
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "version": (c_char_p,),
    "now_ns": (c_int64,),
    "open_stop": (_Code, _Result, _Error),
    "open_log": (_Code, _Result, _Error),
    "next_log_line": (c_int32, Pointer, c_int32, Pointer, POINTER(Message)),
    "list_targets": (_Code, c_char_p, Pointer, _Result, _Error),
    "open_capture": (_Code, POINTER(CaptureOptions), Pointer, _Result, _Error),
    "open_receiver": (_Code, POINTER(ReceiverOptions), Pointer, _Result, _Error),
    "open_canvas": (_Code, POINTER(CanvasOptions), _Result, _Error),
    "feed_state": (c_int32, Pointer, POINTER(_Code), POINTER(Message)),
    "feed_fps": (c_double, Pointer),
    "set_paused": (None, Pointer, c_int32),
    "share": (_Code, Pointer, c_char_p, c_char_p, Pointer, _Error),
    "convert": (_Code, POINTER(Picture), Pointer, c_ssize_t, c_int32, _Error),
    "push_picture": (_Code, Pointer, POINTER(Picture), POINTER(Rect), c_size_t, _Error),
    "push_sound": (_Code, Pointer, Pointer, c_size_t, _Error),
    "open_frame_reader": (_Code, Pointer, _Result, _Error),
    "next_frame": (_Code, Pointer, c_int32, Pointer, _Result, _Error),
    "open_observer": (_Code, Pointer, _Result, _Error),
    "latest_frame": (_Code, Pointer, c_int32, Pointer, _Result, _Error),
    "settled_frame": (_Code, Pointer, c_int32, c_int32, Pointer, _Result, _Error),
    "encode_png": (_Code, Pointer, _Result, _Error),
    "open_actor": (_Code, Pointer, _Result, _Error),
    "move": (_Code, Pointer, *[c_int32] * 2, Pointer, _Error),
    "click": (_Code, Pointer, *[c_int32] * 4, Pointer, _Error),
    "drag": (_Code, Pointer, *[c_int32] * 5, Pointer, _Error),
    "scroll": (_Code, Pointer, *[c_int32] * 4, Pointer, _Error),
    "type": (_Code, Pointer, c_char_p, Pointer, _Error),
    "press": (_Code, Pointer, c_char_p, Pointer, _Error),
    "hold_keys": (_Code, Pointer, c_char_p, Pointer, _Error),
    "release_keys": (_Code, Pointer, c_char_p, _Error),
    "open_sound_reader": (_Code, Pointer, _Result, _Error),
    "next_sound": (_Code, Pointer, c_int32, Pointer, _Result, _Error),
    "open_server": (_Code, Pointer, POINTER(ServerOptions), _Result, _Error),
    "describe_server": (POINTER(ServerInfo), Pointer),
    "count_viewers": (c_int32, Pointer),
    "list_visitors": (_Code, Pointer, c_int32, _Result, _Error),
    "list_paired_devices": (_Code, _Result, _Error),
    "allow": (_Code, Pointer, c_char_p, ctypes.c_uint32, _Error),
    "kick": (_Code, Pointer, c_char_p, _Error),
    "renew_password": (_Code, Pointer, _Error),
    "forget_device": (_Code, c_char_p, _Error),
    "find_servers": (_Code, c_int32, Pointer, _Result, _Error),
    "open_ndi_sender": (_Code, Pointer, POINTER(NdiOptions), _Result, _Error),
    "ndi_source_name": (c_char_p, Pointer),
    "open_recorder": (_Code, Pointer, POINTER(RecorderOptions), Pointer, _Result, _Error),
    "finish_recording": (_Code, Pointer, Pointer, _Error),
}
_TAKE_ONE_HANDLE = (
    "request_stop", "close_stop", "release_targets", "close_feed", "release_frame", "close_frame_reader",
    "release_sound", "close_sound_reader", "close_server", "close_ndi_sender", "close_recorder", "release_visitors",
    "close_observer", "release_bytes", "close_actor", "release_found_servers",
)


def _load() -> ctypes.CDLL:
    name = "framewire-c.dll" if sys.platform == "win32" else "libframewire-c.so"
    loaded = ctypes.CDLL(str(Path(__file__).with_name(name)))
    for suffix, (result, *arguments) in (_SIGNATURES | dict.fromkeys(_TAKE_ONE_HANDLE, (None, Pointer))).items():
        function = getattr(loaded, f"fw_{suffix}")
        function.restype = result
        function.argtypes = arguments
    return loaded


library = _load()
