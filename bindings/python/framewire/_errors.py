"""The exceptions, and which of the C library's codes raises which."""


class Error(Exception):
    """Every failure of framewire. Its text is one line: the cause, and what to do."""

    code: int = 1
    """The exact cause, as numbered in framewire.h."""


class UsageError(Error, ValueError):
    """An argument is wrong, so trying again with the same ones is pointless."""

    code = 3


class NoTargetError(UsageError):
    """There is no such monitor, window, region or sound device."""


class NoBackendError(Error):
    """Nothing can capture here, as when there is no display."""


class EndedError(Error):
    """No more frames will come: the window was closed, sharing was stopped, or the feed is closed."""

    code = 15


class TimedOutError(Error, TimeoutError):
    """The screen did not settle, no picture came, or input did not land, in time."""

    code = 4


class ControlError(Error):
    """The feed has no control or is paused, or the input would have left the shared window or region."""


class ListenError(Error):
    """A server cannot listen at its address."""


class ConnectError(Error):
    """The server cannot be reached, or does not let this viewer in."""


class TrustError(ConnectError):
    """The server's fingerprint is unknown or has changed, or `insecure` does not match the server."""


class PasswordError(ConnectError):
    """The password is missing or wrong."""


class RefusedError(ConnectError):
    """The host said no, did not answer in time, or sent this viewer away."""


class RecordingError(Error):
    """The file exists, or FFmpeg or its encoder failed."""


class NoNdiRuntimeError(Error):
    """The NDI runtime is not installed."""


_OUT_OF_MEMORY = -1
_CODES: dict[type[Error], tuple[int, ...]] = {
    UsageError: (3, 17, 22, 23),
    NoTargetError: (10,),
    NoBackendError: (11, 16),
    EndedError: (14, 15),
    TimedOutError: (4,),
    ControlError: (12, 13, 18, 60, 61),
    ListenError: (20, 21),
    ConnectError: (30, 31, 32, 33, 34),
    TrustError: (35, 36, 39, 40),
    PasswordError: (37, 38),
    RefusedError: (42, 43, 44),
    RecordingError: (50, 51),
    NoNdiRuntimeError: (52,),
}


def exception_for(code: int, message: str) -> Exception:
    if code == _OUT_OF_MEMORY:
        return MemoryError(message)
    error = next((kind for kind, codes in _CODES.items() if code in codes), Error)(message)
    error.code = code
    return error
