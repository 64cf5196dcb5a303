"""Where frames go. Each output works on threads of its own from its making to its closing."""

import os
from typing import Literal

from . import _library as c
from ._access import Visitor, list_visitors, who_for_c
from ._calls import Handle, call, call_for_handle, integers, make_options
from ._errors import UsageError
from ._feed import Feed
from ._library import library
from ._log import log_for_options
from ._resource import Resource
from ._waits import interruptibly

# In the order of their numbers in framewire.h.
_CODECS = ("auto", "motion", "h264")


class _Output(Resource):
    def __init__(self, handle: Handle, feed: Feed) -> None:
        super().__init__(handle)
        # So that Server(Capture()) keeps its capture.
        self._feed: Feed | None = feed

    def _release(self) -> None:
        super()._release()
        self._feed = None


class Server(_Output):
    """Shows a feed to `framewire view`, browsers, VNC viewers and Receivers, over TLS.

    They get in with the password, as a paired device, or by asking; see `requests` and `allow()`.

    listen: "HOST:PORT"; by default port 5900 of all interfaces. Port 0 picks a free one.
    web_port: the browser page's; 0 picks a free one, and None is no page.
    password: by default one that ends with this server.
    keep_password: instead, use the password that `framewire serve --keep-password` uses.
    ask: whether viewers may ask to be let in.
    control: lets `allow()` give control. The feed must have control too.
    control_password: gives control to whoever logs in with it.
    insecure: no TLS and no password. It needs `listen`.
    quality: of photos and video while they move.
    codec: of video; by default H.264 on a thin link, and otherwise Motion, which is framewire's own.
    name: announces the server to this network; "" stands for the computer's name.
    """

    address: str
    web_url: str
    fingerprint: str

    def __init__(
        self,
        feed: Feed,
        listen: str | None = None,
        *,
        web_port: int | None = 5800,
        password: str | None = None,
        insecure: bool = False,
        quality: int | Literal["auto", "exact"] = "auto",
        max_viewers: int = 32,
        name: str | None = None,
        codec: Literal["auto", "motion", "h264"] = "auto",
        keep_password: bool = False,
        ask: bool = True,
        control: bool = False,
        control_password: str | None = None,
    ) -> None:
        if codec not in _CODECS:
            raise UsageError(f"the codec must be 'auto', 'motion' or 'h264', not {codec!r}")
        if quality not in ("auto", "exact", *range(1, 101)):
            raise UsageError(f"the quality must be 'auto', 'exact' or from 1 to 100, not {quality!r}")
        if web_port is not None and web_port not in range(65536):
            raise UsageError(f"the web port must be None or from 0 to 65535, not {web_port!r}")
        if integers("max_viewers", [max_viewers], 1)[0] < 1:
            raise UsageError("at least one viewer must be allowed")
        options = make_options(
            c.ServerOptions, log=log_for_options(), listen=listen, password=password, announced_name=name,
            web_port=c.NO_PAGE if web_port is None else web_port or c.ANY_PORT, max_viewers=max_viewers,
            quality=0 if quality == "auto" else c.EXACT if quality == "exact" else quality, is_insecure=insecure,
            codec=_CODECS.index(codec), keeps_password=keep_password, takes_no_requests=not ask,
            has_control=control, control_password=control_password,
        )
        with feed._use() as source:
            handle = call_for_handle(library.fw_open_server, library.fw_close_server, source, options)
        super().__init__(handle, feed)
        info = library.fw_describe_server(handle).contents
        self.address = info.address.decode()
        self.web_url = info.web_url.decode()
        self.fingerprint = info.fingerprint.decode()
        self._password: str = info.password.decode()

    @property
    def password(self) -> str:
        """It changes when a viewer is sent away, unless it was given or is kept."""
        with self._lock:
            if self._handle.address:
                self._password = library.fw_describe_server(self._handle).contents.password.decode()
            return self._password

    @property
    def control_password(self) -> str:
        """It is empty unless one was given or is kept."""
        with self._use() as handle:
            return str(library.fw_describe_server(handle).contents.control_password.decode())

    @property
    def join_link(self) -> str:
        """Opens the page and logs in. It is empty without a page, and for a password that is given or kept."""
        with self._use() as handle:
            return str(library.fw_describe_server(handle).contents.join_link.decode())

    @property
    def viewers(self) -> int:
        """How many viewers are logged in now."""
        with self._lock:
            return int(library.fw_count_viewers(self._handle))

    @property
    def watching(self) -> list[Visitor]:
        """The viewers that are logged in now."""
        return self._visitors(c.VIEWERS)

    @property
    def requests(self) -> list[Visitor]:
        """Those who wait for `allow()` or `kick()`."""
        return self._visitors(c.REQUESTS)

    @property
    def absent(self) -> list[Visitor]:
        """Those who have left, and can come back to this server without asking."""
        return self._visitors(c.ABSENT)

    def allow(self, who: Visitor | str | int, *, control: bool = False, remember: bool = False) -> None:
        """Lets a viewer watch, or have control. `remember` pairs its device, for all later servers of this user."""
        flags = (c.CONTROL if control else 0) | (c.REMEMBER if remember else 0)
        with self._use() as handle:
            call(library.fw_allow, handle, who_for_c(who), flags)

    def kick(self, who: Visitor | str | int) -> None:
        """Refuses a request, or sends a viewer away."""
        with self._use() as handle:
            call(library.fw_kick, handle, who_for_c(who))

    def renew_password(self) -> None:
        """Replaces the password, unless it was given. Those who watch stay."""
        with self._use() as handle:
            call(library.fw_renew_password, handle)

    def _visitors(self, kind: int) -> list[Visitor]:
        with self._use() as handle:
            return list_visitors(library.fw_list_visitors, handle, kind)


class NdiSender(_Output):
    """Offers a feed as an NDI source. It needs the NDI runtime.

    constant_rate: sends at the full rate even while nothing changes.
    """

    source_name: str
    """The name that receivers list."""

    def __init__(self, feed: Feed, name: str = "framewire", *, constant_rate: bool = False) -> None:
        options = make_options(c.NdiOptions, log=log_for_options(), name=name, has_constant_rate=constant_rate)
        with feed._use() as source:
            handle = call_for_handle(library.fw_open_ndi_sender, library.fw_close_ndi_sender, source, options)
        super().__init__(handle, feed)
        self.source_name = library.fw_ndi_source_name(handle).decode()


class Recorder(_Output):
    """Records a feed as the clock runs.

    target: a .mkv or .mp4 file, or an rtsp://, srt:// or rtmp:// URL.
    encoder: one of FFmpeg's; by default H.264, from hardware if any works.
    bitrate: the most bits a second for the video; by default a constant quality.
    constant_rate: makes a stream repeat a still picture at the full rate, as a file does.
    variable_rate: makes a file repeat a still picture only five times a second.
    ca_file: PEM certificates that check an rtmps:// or rtsps:// server; by default the system's authorities.
    """

    def __init__(
        self,
        feed: Feed,
        target: str | os.PathLike[str],
        *,
        encoder: str | None = None,
        bitrate: int | None = None,
        overwrite: bool = False,
        constant_rate: bool = False,
        variable_rate: bool = False,
        ca_file: str | os.PathLike[str] | None = None,
    ) -> None:
        options = make_options(
            c.RecorderOptions, log=log_for_options(), target=os.fspath(target), encoder=encoder, overwrites=overwrite,
            bits_per_second=integers("the bitrate", [bitrate or 0], 1)[0], has_constant_rate=constant_rate,
            ca_file=None if ca_file is None else os.fspath(ca_file), has_variable_rate=variable_rate,
        )

        def open_recorder(stop: Handle) -> Handle:
            with feed._use() as source:
                return call_for_handle(library.fw_open_recorder, library.fw_close_recorder, source, options, stop)

        super().__init__(interruptibly(open_recorder), feed)

    def close(self) -> None:
        """Waits until the file is complete. Raises Error if the recording has failed."""
        try:
            interruptibly(self._finish)
        finally:
            self._release()

    def _finish(self, stop: Handle) -> None:
        with self._lock:
            if self._handle.address:
                call(library.fw_finish_recording, self._handle, stop)
