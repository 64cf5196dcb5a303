"""What can be captured."""

from typing import NamedTuple

from . import _library as c
from ._calls import call_for_handle, text_for_c
from ._frames import Rect, rect_from_c
from ._library import library
from ._waits import interruptibly


class Monitor(NamedTuple):
    """Give a Monitor, its number or its name as `monitor`."""

    number: int
    name: str
    area: Rect
    refresh_hz: float | None
    primary: bool


class Window(NamedTuple):
    """Give a Window, its id or a part of its title as `window`."""

    id: int
    title: str
    area: Rect


def _list_targets(backend: str) -> tuple[list[Monitor], list[Window]]:
    name = text_for_c(backend)
    handle = interruptibly(
        lambda stop: call_for_handle(library.fw_list_targets, library.fw_release_targets, name, stop)
    )
    targets = c.Targets.from_address(handle.address)
    screens = [targets.monitors[index].contents for index in range(targets.monitor_count)]
    programs = [targets.windows[index].contents for index in range(targets.window_count)]
    return (
        [
            Monitor(number, each.name.decode(), rect_from_c(each.area), each.refresh_hz or None, bool(each.is_primary))
            for number, each in enumerate(screens, 1)
        ],
        [Window(each.id, each.title.decode(errors="replace"), rect_from_c(each.area)) for each in programs],
    )


def monitors(backend: str = "auto") -> list[Monitor]:
    """The monitors. GNOME and KDE on Wayland list none: there the user picks in a dialog."""
    return _list_targets(backend)[0]


def windows(backend: str = "auto") -> list[Window]:
    """The windows that can be captured."""
    return _list_targets(backend)[1]
