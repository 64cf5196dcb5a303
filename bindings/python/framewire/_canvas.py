"""A feed of a program's own pictures."""

from collections.abc import Iterable, Sequence
from typing import Literal

import numpy
from numpy.typing import ArrayLike

from . import _library as c
from ._calls import call, call_for_handle, make_options
from ._errors import UsageError
from ._feed import Feed
from ._frames import Frame, Pixels, rect_for_c
from ._library import library

_LAYOUTS = {"rgb": c.RGB, "bgr": c.BGR, "rgba": c.RGBA, "bgra": c.BGRA}


class Canvas(Feed):
    """A feed of your own pictures, for a Server, an NdiSender or a Recorder.

    fps: the rate that NDI and recordings keep to.
    sound: whether it takes sound.
    """

    def __init__(self, fps: float = 60, *, sound: bool = False) -> None:
        options = make_options(c.CanvasOptions, fps=fps, has_sound=sound)
        super().__init__(call_for_handle(library.fw_open_canvas, library.fw_close_feed, options))

    def push(
        self,
        image: ArrayLike | Frame,
        *,
        order: Literal["rgb", "bgr", "rgba", "bgra"] | None = None,
        changed: Iterable[Sequence[int]] = (),
    ) -> None:
        """Shows a copy of an array of uint8: grey, or with 3 or 4 channels. A fourth is ignored.

        order: by default "rgb" for 3 channels, as `grab()` gives, and "bgra" for 4, as a Frame has.
        changed: rectangles that cover every change since the last push, which spares comparing the rest.
        """
        pixels = numpy.asarray(image)
        layout = _layout_of(pixels, order)
        pixels = numpy.ascontiguousarray(pixels)
        height, width = pixels.shape[:2]
        picture = c.Picture(pixels.ctypes.data, pixels.nbytes // height, width, height, layout)
        rects = [rect_for_c("a changed rectangle", rect) for rect in changed]
        with self._use() as handle:
            call(library.fw_push_picture, handle, picture, (c.Rect * len(rects))(*rects), len(rects))

    def push_sound(self, samples: ArrayLike) -> None:
        """Passes on an array of int16, count x 2, at 48 kHz. Push it as it is played, about 10 ms at a time."""
        levels = numpy.ascontiguousarray(samples)
        if levels.dtype != numpy.int16 or levels.shape[1:] != (2,):
            raise UsageError(f"sound must be int16 of shape (count, 2), not {levels.dtype} of {levels.shape}")
        with self._use() as handle:
            call(library.fw_push_sound, handle, levels.ctypes.data, len(levels))


def _layout_of(pixels: Pixels, order: str | None) -> int:
    channels = 1 if pixels.ndim == 2 else pixels.shape[2] if pixels.ndim == 3 else 0
    if pixels.dtype != numpy.uint8 or channels not in (1, 3, 4) or pixels.size == 0:
        raise UsageError(f"a picture must be uint8 with 1, 3 or 4 channels, not {pixels.dtype} of {pixels.shape}")
    if order is None:
        return {1: c.GREY, 3: c.RGB, 4: c.BGRA}[channels]
    if order.lower() not in _LAYOUTS or len(order) != channels:
        raise UsageError(f"the order {order!r} does not fit {channels} channels: give rgb, bgr, rgba or bgra")
    return _LAYOUTS[order.lower()]
