"""The C objects through which a feed is read and driven."""

import math
import threading
import time

from ._calls import Handle, call_for_handle, milliseconds
from ._library import library
from ._resource import Resource
from ._waits import WAIT_SLICE_S, Stop


class Part:
    """Opens at its first use, because a capture works only for those who use it."""

    def __init__(self, kind: str) -> None:
        self._open = getattr(library, f"fw_open_{kind}")
        self._close = getattr(library, f"fw_close_{kind}")
        self._handle: Handle | None = None
        self.lock = threading.Lock()

    def handle(self, feed: Resource) -> Handle:
        """The feed is not kept from closing during a call with this handle, which the closing then ends."""
        with feed._use() as source:
            handle = self._handle = self._handle or call_for_handle(self._open, self._close, source)
        return handle

    def close(self) -> None:
        """A call that is under way keeps the handle until it returns."""
        self._handle = None

    def abandon(self) -> None:
        if self._handle:
            self._handle.abandon()
        self.lock = threading.Lock()


class Reader(Part):
    """Reads frames or sound."""

    def __init__(self, kind: str) -> None:
        super().__init__(f"{kind}_reader")
        self._next = getattr(library, f"fw_next_{kind}")
        self._release = getattr(library, f"fw_release_{kind}")
        self._returned: list[Handle] = []

    def next(self, feed: Resource, timeout_s: float | None, stop: Stop | None = None) -> Handle | None:
        milliseconds("the timeout", timeout_s)
        if self._returned:
            return self._returned.pop()
        deadline_s = math.inf if timeout_s is None else time.perf_counter() + timeout_s
        while True:
            left_s = max(deadline_s - time.perf_counter(), 0)
            reader = self.handle(feed)
            with self.lock:
                slice_ms = math.ceil(min(left_s, WAIT_SLICE_S) * 1000)
                item = call_for_handle(self._next, self._release, reader, slice_ms, stop)
            if item.address:
                return item
            if left_s <= WAIT_SLICE_S or (stop and stop.is_requested):
                return None

    def put_back(self, item: Handle | None) -> None:
        """The next call gives this item again."""
        if item:
            self._returned.append(item)

    def start_over(self, lost: Handle | None) -> None:
        """A frame that is given again could be old by then. A new reader's first is current and dirty all over."""
        if lost:
            self.close()
