"""Passes the library's messages on to `logging`.

They wait in a queue of the library, so its threads never need the GIL, and a slow handler never holds up capture.
"""

import logging
import threading

from ._calls import call_for_handle
from ._library import Message, library

_LEVELS = {1: logging.DEBUG, 2: logging.INFO, 3: logging.WARNING}
_NO_TIMEOUT = -1

_logger = logging.getLogger("framewire")


class _Forwarder:
    def __init__(self) -> None:
        # The log is never closed, since the thread waits on it until the process ends.
        self.queue = call_for_handle(library.fw_open_log, lambda pointer: None)
        self.lock = threading.Lock()
        self.has_thread = False


_forwarder = _Forwarder()


def start_over() -> None:
    global _forwarder
    _forwarder = _Forwarder()


def forward_messages(timeout_ms: int = 0) -> None:
    line = Message()
    while level := library.fw_next_log_line(_forwarder.queue, timeout_ms, None, line):
        _logger.log(_LEVELS[level], "%s", str(line))


def log_for_options() -> int:
    with _forwarder.lock:
        if not _forwarder.has_thread:
            threading.Thread(target=forward_messages, args=[_NO_TIMEOUT], name="framewire log", daemon=True).start()
            _forwarder.has_thread = True
    return _forwarder.queue.address
