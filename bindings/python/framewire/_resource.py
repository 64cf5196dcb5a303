"""What feeds and outputs share: they are closed by `with`, by losing their last reference, or at exit."""

import atexit
import contextlib
import itertools
import os
import threading
import weakref
from collections.abc import Iterator
from typing import TypeVar

from . import _log
from ._calls import Handle
from ._errors import EndedError

Self = TypeVar("Self", bound="Resource")

_numbers = itertools.count()
_open: "weakref.WeakValueDictionary[int, Resource]" = weakref.WeakValueDictionary()


class Resource:
    def __init__(self, handle: Handle) -> None:
        self._handle = handle
        self._lock = threading.RLock()
        _open[next(_numbers)] = self

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Stops the feed or output. Any thread may call this, more than once."""
        self._release()

    def _release(self) -> None:
        with self._lock:
            self._handle.free()
        _log.forward_messages()

    def _abandon(self) -> None:
        self._handle.abandon()
        self._lock = threading.RLock()

    @contextlib.contextmanager
    def _use(self) -> Iterator[Handle]:
        """Keeps other threads from closing the handle meanwhile."""
        with self._lock:
            if not self._handle.address:
                raise EndedError(f"this {type(self).__name__} is closed")
            yield self._handle


@atexit.register
def _close_all() -> None:
    """Newest first, so that a recording is complete before its feed goes."""
    for _, resource in sorted(_open.items(), reverse=True):
        resource._release()


def _abandon_all() -> None:
    """A forked child has none of the library's threads, so closing there would wait for ever."""
    _log.start_over()
    for resource in list(_open.values()):
        resource._abandon()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_abandon_all)
