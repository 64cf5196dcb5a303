"""The one capture that grab() keeps open between its calls."""

import os
import threading
import time
from dataclasses import dataclass

from ._feed import Feed
from ._frames import Rect

KEEP_S = 2


@dataclass
class Kept:
    capture: Feed
    key: object
    """Equal for all calls whose options differ at most in their region."""
    region: Rect | None
    """That of the capture."""
    used_at_s: float
    last_wanted: Rect | None = None
    times_wanted: int = 0
    """How many calls in a row have wanted that region."""

    def note_use(self, wanted: Rect | None) -> None:
        self.used_at_s = time.monotonic()
        self.times_wanted = self.times_wanted + 1 if wanted == self.last_wanted else 1
        self.last_wanted = wanted


_lock = threading.Lock()
_kept: Kept | None = None
_has_timer = False


def get() -> Kept | None:
    return _kept


def keep(kept: Kept) -> None:
    global _kept, _has_timer
    with _lock:
        _kept = kept
        if not _has_timer:
            threading.Thread(target=_let_go_when_unused, name="framewire grab", daemon=True).start()
            _has_timer = True


def let_go() -> None:
    """The capture closes with its last reference, so a call that another thread has under way can finish."""
    global _kept
    with _lock:
        _kept = None


def _let_go_when_unused() -> None:
    global _kept, _has_timer
    while True:
        with _lock:
            left_s = _kept.used_at_s + KEEP_S - time.monotonic() if _kept else 0
            if left_s <= 0:
                _kept, _has_timer = None, False
                return
        time.sleep(left_s)


def _start_over() -> None:
    """A forked child has neither the timer nor the capture's threads."""
    global _lock, _kept, _has_timer
    _lock, _kept, _has_timer = threading.Lock(), None, False


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_start_over)
