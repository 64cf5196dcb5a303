"""Long calls of the C library, which Ctrl-C or the cancelling of a task must be able to end."""

import contextlib
import threading
from collections.abc import Callable
from typing import Generic, TypeVar

from ._calls import Handle, call
from ._library import library

# Python runs a signal's handler only between two calls, so no call of the main thread waits longer.
WAIT_SLICE_S = 0.2

Result = TypeVar("Result")


class Stop(Handle):
    """Ends the call that it is given to."""

    __slots__ = ("is_requested",)

    def __init__(self) -> None:
        super().__init__(library.fw_close_stop)
        self.is_requested = False
        call(library.fw_open_stop, self._as_parameter_)

    def request(self) -> None:
        self.is_requested = True
        library.fw_request_stop(self)


class _Job(Generic[Result]):
    """Runs one action on a thread of its own, which never keeps the program from exiting."""

    def __init__(self, action: Callable[[Stop], Result], on_done: Callable[[], object]) -> None:
        self.stop = Stop()
        self.results: list[Result] = []
        self._errors: list[Exception] = []
        self.thread = threading.Thread(target=self._run, args=[action, on_done], name="framewire call", daemon=True)
        self.thread.start()

    def _run(self, action: Callable[[Stop], Result], on_done: Callable[[], object]) -> None:
        try:
            self.results.append(action(self.stop))
        except Exception as error:
            self._errors.append(error)
        on_done()

    def outcome(self) -> Result:
        if self._errors:
            raise self._errors.pop()
        return self.results.pop()


def interruptibly(action: Callable[[Stop], Result]) -> Result:
    """Runs a long call, and requests its stop on Ctrl-C."""
    if threading.current_thread() is not threading.main_thread():
        return action(Stop())
    done = threading.Event()
    job = _Job(action, done.set)
    try:
        while not done.wait(WAIT_SLICE_S):
            pass
    finally:
        job.stop.request()
    return job.outcome()


async def cancellably(action: Callable[[Stop], Result], give_back: Callable[[Result], None] | None = None) -> Result:
    """Awaits a long call. If the task is cancelled just as the call succeeds, `give_back` gets the result."""
    import asyncio  # It takes as long to import as the rest of this package.

    loop = asyncio.get_running_loop()
    done = asyncio.Event()

    def wake_loop() -> None:
        with contextlib.suppress(RuntimeError):  # The loop has been closed.
            loop.call_soon_threadsafe(done.set)

    job = _Job(action, wake_loop)
    try:
        await done.wait()
    except asyncio.CancelledError:
        job.stop.request()
        # The stop ends the call at once, and the task's next call must not overtake this one.
        job.thread.join()
        if job.results and give_back:
            give_back(job.results.pop())
        raise
    return job.outcome()
