"""What every source of frames can do."""

from collections.abc import AsyncIterator, Iterator
from typing import NamedTuple

from . import _library as c
from ._calls import Handle, call_for_handle, milliseconds
from ._errors import EndedError, TimedOutError
from ._frames import Frame, Sound, sound_from_c
from ._library import library
from ._parts import Part, Reader
from ._resource import Resource
from ._waits import WAIT_SLICE_S, Stop, cancellably, interruptibly

_STATES = ("starting", "running", "paused", "ended")


class Status(NamedTuple):
    """How a feed is doing. A paused one resumes by itself."""

    state: str
    """"starting", "running", "paused" or "ended"."""
    reason: str


class Feed(Resource):
    """A source of frames: a Capture, a Receiver or a Canvas. Any number of outputs can share one.

    Each method that ends in `_async` does for asyncio what its namesake does. Cancelling it loses nothing.
    """

    def __init__(self, handle: Handle) -> None:
        self._frames = Reader("frame")
        self._sound = Reader("sound")
        self._observer = Part("observer")
        self._parts = [self._frames, self._sound, self._observer]
        super().__init__(handle)

    def __iter__(self) -> Iterator[Frame]:
        return self

    def __next__(self) -> Frame:
        """Waits for the next change. The iteration ends when the feed is closed or its share ends."""
        try:
            frame = self.next()
        except EndedError:
            raise StopIteration from None
        assert frame
        return frame

    def __aiter__(self) -> AsyncIterator[Frame]:
        return self

    async def __anext__(self) -> Frame:
        try:
            frame = await self.next_async()
        except EndedError:
            raise StopAsyncIteration from None
        assert frame
        return frame

    def next(self, timeout: float | None = None) -> Frame | None:
        """Gives the current picture first, and then the newest after each change. There is no queue.

        Gives None if `timeout` seconds pass, as on a still or locked screen. Raises EndedError after the end.
        """
        handle = self._frames.next(self, timeout)
        return Frame(handle) if handle else None

    def next_sound(self, timeout: float | None = None) -> Sound | None:
        """Gives the blocks of sound in order, from the first call on, or None if `timeout` seconds pass."""
        handle = self._sound.next(self, timeout)
        return sound_from_c(handle) if handle else None

    def latest(self, timeout: float | None = 10) -> Frame:
        """The screen as it is now, also if it stands still. The frame is dirty all over, and `next()` misses nothing.

        It waits only while the feed starts or is paused, and raises TimedOutError after `timeout` seconds.
        """
        timeout_ms = milliseconds("the timeout", timeout)
        if timeout is not None and timeout <= WAIT_SLICE_S:
            return self._latest(timeout_ms, None)
        try:
            # The usual call is over long before Ctrl-C could be missed, and so needs no thread.
            return self._latest(milliseconds("the timeout", WAIT_SLICE_S), None)
        except TimedOutError:
            pass
        return interruptibly(lambda stop: self._latest(timeout_ms, stop))

    def settled(self, quiet: float = 0.2, timeout: float | None = 5) -> Frame:
        """The screen once nothing has changed for `quiet` seconds, counted from this call at the earliest.

        A blinking caret is no change, and a Receiver's picture is exact by then. Raises TimedOutError after `timeout`
        seconds. The frame is dirty all over, and `next()` misses nothing.
        """
        return interruptibly(lambda stop: self._settled(quiet, timeout, stop))

    async def next_async(self, timeout: float | None = None) -> Frame | None:
        handle = await cancellably(lambda stop: self._frames.next(self, timeout, stop), self._frames.start_over)
        return Frame(handle) if handle else None

    async def next_sound_async(self, timeout: float | None = None) -> Sound | None:
        handle = await cancellably(lambda stop: self._sound.next(self, timeout, stop), self._sound.put_back)
        return sound_from_c(handle) if handle else None

    async def latest_async(self, timeout: float | None = 10) -> Frame:
        return await cancellably(lambda stop: self._latest(milliseconds("the timeout", timeout), stop))

    async def settled_async(self, quiet: float = 0.2, timeout: float | None = 5) -> Frame:
        return await cancellably(lambda stop: self._settled(quiet, timeout, stop))

    @property
    def status(self) -> Status:
        """Whether frames can come now, and why not."""
        reason = c.Message()
        try:
            with self._use() as handle:
                return Status(_STATES[library.fw_feed_state(handle, None, reason)], str(reason))
        except EndedError as closed:
            return Status("ended", str(closed))

    @property
    def fps(self) -> float:
        """The most frames a second that the feed means to make."""
        with self._use() as handle:
            return float(library.fw_feed_fps(handle))

    def pause(self) -> None:
        """Until `resume()`, no reader or output gets a new picture or sound."""
        with self._use() as handle:
            library.fw_set_paused(handle, True)

    def resume(self) -> None:
        """Ends a `pause()`."""
        with self._use() as handle:
            library.fw_set_paused(handle, False)

    def _latest(self, timeout_ms: int, stop: Stop | None) -> Frame:
        observer = self._observer.handle(self)
        return Frame(call_for_handle(library.fw_latest_frame, library.fw_release_frame, observer, timeout_ms, stop))

    def _settled(self, quiet_s: float, timeout_s: float | None, stop: Stop) -> Frame:
        times_ms = milliseconds("the quiet time", quiet_s), milliseconds("the timeout", timeout_s)
        observer = self._observer.handle(self)
        return Frame(call_for_handle(library.fw_settled_frame, library.fw_release_frame, observer, *times_ms, stop))

    def _abandon(self) -> None:
        super()._abandon()
        for part in self._parts:
            part.abandon()

    def _release(self) -> None:
        # A part may hold a picture, or keys that must be released while the feed still takes input.
        with self._lock:
            for part in self._parts:
                part.close()
            super()._release()
