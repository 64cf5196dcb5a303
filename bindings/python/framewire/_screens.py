"""The feeds of real screens, on this computer or another."""

from collections.abc import Callable, Sequence
from typing import Any

from . import _kept
from . import _library as c
from ._calls import Handle, call, call_for_handle, integers, make_options, text_for_c
from ._desktop import Desktop
from ._errors import UsageError
from ._frames import rect_for_c
from ._library import library
from ._log import log_for_options
from ._targets import Monitor, Window
from ._waits import interruptibly


def _sound_device(choice: bool | str) -> str | None:
    return choice if isinstance(choice, str) else "" if choice else None


def _name_of(target: int | str | Monitor | Window | None) -> str | None:
    if isinstance(target, Monitor | Window):
        return target.name if isinstance(target, Monitor) else str(target.id)
    return None if target is None else str(target)


def _framing(region: Sequence[int] | None, scale: float, size: Sequence[int] | None) -> dict[str, Any]:
    area = c.Rect() if region is None else rect_for_c("the region", region)
    width, height = (0, 0) if size is None else integers("the size", size, 2)
    # In C each of these would stand for the default, and so for the whole screen.
    if scale == 0 or any(given is not None and not any(given) for given in (region, size)):
        raise UsageError("the region, scale or size is empty")
    return {"region": area, "scale": scale, "width": width, "height": height}


class Capture(Desktop):
    """Captures a monitor or a window, and rides out lock screens, mode changes and lost devices.

    monitor: a number from 1, a name or "all"; by default the primary one.
    window: an id or a part of a title, instead of a monitor.
    region: (x, y, width, height) within that.
    scale: a factor, with an area filter.
    size: (width, height), instead of `scale`; a side of 0 follows the other.
    max_fps: by default the monitor's refresh rate.
    control: allows `click()`, `type()` and their kin, within what is captured.
    cursor: whether it is painted into the picture.
    sound, microphone: True for the default device, or a part of a device's name. With a window, sound=True takes
        only the sound of its program, and sound="default" takes everything.
    sound_of: a program's name or process id, instead of `sound`. Only it and its children are heard.
    show_lock_screen: on Linux, goes on while the screen is locked.
    wait_for_window: once the window is closed, pauses until its program opens it again, instead of ending.
    backend: "dxgi", "wgc" or "gdi"; "x11", "wayland" or "portal"; or "demo", which needs no display.
    prioritise_process: on Windows, raises this whole process's GPU priority, to keep up with a game.
    """

    def __init__(
        self,
        *,
        monitor: int | str | Monitor | None = None,
        window: int | str | Window | None = None,
        region: Sequence[int] | None = None,
        scale: float = 1,
        size: Sequence[int] | None = None,
        max_fps: float | None = None,
        cursor: bool = True,
        sound: bool | str = False,
        microphone: bool | str = False,
        backend: str = "auto",
        prioritise_process: bool = False,
        sound_of: str | int | None = None,
        show_lock_screen: bool = False,
        wait_for_window: bool = False,
        control: bool = False,
    ) -> None:
        if window == "":
            raise UsageError("the window is empty")
        options = make_options(
            c.CaptureOptions, log=log_for_options(), backend=backend, **_framing(region, scale, size),
            monitor=_name_of(monitor), window=_name_of(window), max_fps=max_fps or 0, has_control=control,
            sound=_sound_device(sound), microphone=_sound_device(microphone), hides_cursor=not cursor,
            prioritises_process=prioritise_process, sound_of=None if sound_of is None else str(sound_of),
            shows_lock_screen=show_lock_screen, waits_for_window=wait_for_window,
        )
        # Windows lets a process duplicate each monitor only once.
        _kept.let_go()
        super().__init__(_open_interruptibly(library.fw_open_capture, options))

    def share(self, *, monitor: int | str | Monitor | None = None, window: int | str | Window | None = None) -> None:
        """Goes on with another monitor or window, and with no region. Readers and outputs stay."""
        if monitor is None and window is None:
            raise UsageError("name a monitor or a window")
        names = [None if name is None else text_for_c(name) for name in (_name_of(monitor), _name_of(window))]

        def share(stop: Handle) -> None:
            with self._use() as handle:
                call(library.fw_share, handle, *names, stop)

        interruptibly(share)


class Receiver(Desktop):
    """The screen of a `framewire serve` or a Server. It reconnects by itself.

    address: "HOST", "HOST:PORT", or the name that the server announces.
    password: without one, a receiver that the server does not know asks its host, and waits for the answer.
    fingerprint: of the server that may have the password; by default the one that `framewire view` remembers.
    name: what the host sees; by default this computer's name.
    remember: asks to be paired, and so to get in unasked from now on.
    on_asking: gets the six digits that the host sees too; by default they are logged as a warning.
    control: asks the host for control, unless the password or the pairing gives that. The first `click()` or the like
        waits for the answer.
    region, scale, size: as those of a Capture. The link still carries the whole screen.
    insecure: for a server with no TLS and no password, and no other.
    """

    def __init__(
        self,
        address: str,
        *,
        password: str | None = None,
        fingerprint: str | None = None,
        insecure: bool = False,
        max_fps: float | None = None,
        name: str | None = None,
        remember: bool = False,
        on_asking: Callable[[str], object] | None = None,
        control: bool = False,
        region: Sequence[int] | None = None,
        scale: float = 1,
        size: Sequence[int] | None = None,
    ) -> None:
        callback = c.OnAsking(0)
        if on_asking:
            tell = on_asking
            callback = c.OnAsking(lambda code, _: tell(code.decode()))
        options = make_options(
            c.ReceiverOptions, log=log_for_options(), address=address, password=password, fingerprint=fingerprint,
            is_insecure=insecure, max_fps=max_fps or 0, name=name, wants_pairing=remember, on_asking=callback,
            asks_for_control=control, **_framing(region, scale, size),
        )
        super().__init__(_open_interruptibly(library.fw_open_receiver, options))


def _open_interruptibly(function: Callable[..., int], options: object) -> Handle:
    # The handle keeps `close`, and `close` keeps the options, whose callback the feed may call until it is closed.
    def close(feed: object, kept: object = options) -> None:
        library.fw_close_feed(feed)

    return interruptibly(lambda stop: call_for_handle(function, close, options, stop))
