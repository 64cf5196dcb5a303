"""Frames and blocks of sound."""

import ctypes
import os
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy
from numpy.typing import NDArray

from . import _library as c
from ._calls import Handle, call, call_for_handle, integers
from ._errors import UsageError
from ._library import library

Pixels = NDArray[numpy.uint8]

_CLOCK_OFFSET_S: float = time.perf_counter() - library.fw_now_ns() / 1e9


class Rect(NamedTuple):
    """A rectangle in pixels."""

    x: int
    y: int
    width: int
    height: int


def rect_from_c(rect: c.Rect) -> Rect:
    return Rect(rect.x, rect.y, rect.width, rect.height)


def rect_for_c(name: str, rect: Sequence[int]) -> c.Rect:
    return c.Rect(*integers(name, rect, 4))


class Frame:
    """One picture, which never changes.

    `numpy.asarray(frame)` is a read-only view with no copy: height x width x 4, as blue, green, red and a byte of no
    meaning. It stays valid as long as any array on it lives. For an opaque picture use `rgba()` or `bgra()`.
    """

    __slots__ = ("_handle", "_fields")

    def __init__(self, handle: Handle) -> None:
        self._handle = handle
        self._fields = c.Frame.from_address(handle.address)

    def __repr__(self) -> str:
        return f"<framewire.Frame {self.width}x{self.height}>"

    def __reduce__(self) -> Any:
        raise TypeError("a Frame cannot be copied or pickled: use numpy.array(frame) or frame.rgb()")

    @property
    def __array_interface__(self) -> dict[str, Any]:
        picture = self._fields.picture
        is_read_only = True
        return {
            "version": 3,
            "typestr": "|u1",
            "shape": (picture.height, picture.width, 4),
            "strides": (picture.stride_bytes, 4, 1),
            "data": (picture.pixels, is_read_only),
        }

    @property
    def width(self) -> int:
        """In pixels."""
        return int(self._fields.picture.width)

    @property
    def height(self) -> int:
        """In pixels."""
        return int(self._fields.picture.height)

    @property
    def dirty(self) -> list[Rect]:
        """All that differs from the frame that you got before. The first, and one of a new size, is all dirty."""
        return [rect_from_c(self._fields.dirty[index]) for index in range(self._fields.dirty_count)]

    @property
    def time(self) -> float:
        """When the frame was captured, in seconds on the clock of `time.perf_counter()`."""
        return float(self._fields.time_ns / 1e9 + _CLOCK_OFFSET_S)

    @property
    def skipped(self) -> int:
        """How many frames came between the one that you got before and this."""
        return int(self._fields.skipped)

    def rgb(self) -> Pixels:
        """A new array of height x width x 3, as Pillow and most models want."""
        return self._convert(c.RGB, 3)

    def bgr(self) -> Pixels:
        """A new array of height x width x 3, as OpenCV wants."""
        return self._convert(c.BGR, 3)

    def rgba(self) -> Pixels:
        """A new array of height x width x 4, with an alpha of 255."""
        return self._convert(c.RGBA, 4)

    def bgra(self) -> Pixels:
        """A new array of height x width x 4, with an alpha of 255."""
        return self._convert(c.BGRA, 4)

    def grey(self) -> Pixels:
        """A new array of height x width, with the weights that OpenCV and Pillow use."""
        return self._convert(c.GREY)

    gray = grey

    def png(self) -> bytes:
        """The bytes of a PNG file with the frame's exact colours."""
        handle = call_for_handle(library.fw_encode_png, library.fw_release_bytes, self._handle)
        fields = c.Bytes.from_address(handle.address)
        return ctypes.string_at(fields.data, fields.count)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a PNG file. For other formats, give `rgb()` to Pillow."""
        if Path(path).suffix.lower() != ".png":
            raise UsageError(f"a frame is saved as PNG, so the name must end in .png: {os.fspath(path)!r}")
        Path(path).write_bytes(self.png())

    def _convert(self, layout: int, *channels: int, area: Rect | None = None) -> Pixels:
        picture = self._fields.picture
        if area:
            corner = picture.pixels + area.y * picture.stride_bytes + area.x * 4
            picture = c.Picture(corner, picture.stride_bytes, area.width, area.height, picture.layout)
        result = numpy.empty((picture.height, picture.width, *channels), numpy.uint8)
        call(library.fw_convert, picture, result.ctypes.data, result.strides[0], layout)
        return result


class Sound(NamedTuple):
    """A block of sound, usually of 10 ms."""

    samples: NDArray[numpy.int16]
    """count x 2, left and right, at 48 kHz."""
    time: float
    """The time of the first sample, on the clock of `Frame.time`."""


def sound_from_c(handle: Handle) -> Sound:
    fields = c.Sound.from_address(handle.address)
    samples = numpy.empty((fields.sample_count, 2), numpy.int16)
    ctypes.memmove(samples.ctypes.data, fields.levels, samples.nbytes)
    return Sound(samples, fields.time_ns / 1e9 + _CLOCK_OFFSET_S)
