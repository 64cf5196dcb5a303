"""One picture in one call."""

import contextlib
import os
import time
from collections.abc import Sequence
from typing import Any

from . import _kept
from . import _library as c
from ._calls import integers
from ._errors import Error
from ._frames import Pixels, Rect
from ._screens import Capture
from ._waits import WAIT_SLICE_S

# A loop over changing regions crops one capture of everything. A region that stays gets a capture of its own, which
# spares copying the rest of a busy screen.
_CALLS_BEFORE_NARROWING = 20


def grab(*, region: Sequence[int] | None = None, **options: Any) -> Pixels:
    """The screen as it is now, as an array of height x width x 3 in RGB. It takes the options of Capture.

    The capture stays open for two seconds, so a loop is fast. For that, give a window as a Window or an id, since a
    title is looked up anew for each call.
    """
    wanted = None if region is None else Rect(*integers("the region", region, 4))
    if isinstance(options.get("window"), str):
        with Capture(region=wanted, **options) as capture:
            return capture.latest().rgb()

    key = (repr(options), os.environ.get("DISPLAY"), os.environ.get("WAYLAND_DISPLAY"))
    # Whatever is wrong with the kept capture, a new one does better or tells why.
    with contextlib.suppress(Error):
        if (pixels := _grab_again(key, wanted, options)) is not None:
            return pixels
    return _open(key, wanted, options).capture.latest().rgb()


def _open(key: object, region: Rect | None, options: dict[str, Any]) -> _kept.Kept:
    kept = _kept.Kept(Capture(region=region, **options), key, region, time.monotonic())
    _kept.keep(kept)
    return kept


def _grab_again(key: object, wanted: Rect | None, options: dict[str, Any]) -> Pixels | None:
    """Gives None if the wanted region needs a capture of its own."""
    kept = _kept.get()
    if not kept or kept.key != key:
        return None
    kept.note_use(wanted)
    if wanted == kept.region:
        return kept.capture.latest(WAIT_SLICE_S).rgb()
    is_scaled = options.get("scale", 1) != 1 or options.get("size") is not None
    if not wanted or is_scaled or kept.times_wanted > _CALLS_BEFORE_NARROWING:
        return None
    if kept.region:
        del kept  # That capture must close before the next one opens.
        kept = _open(key, None, options)
    frame = kept.capture.latest(WAIT_SLICE_S)
    x, y, width, height = wanted
    is_inside = 0 <= x < x + width <= frame.width and 0 <= y < y + height <= frame.height
    return frame._convert(c.RGB, 3, area=wanted) if is_inside else None
