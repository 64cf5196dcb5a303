"""Calling the C library safely: errors, ownership and arguments."""

import ctypes
import math
import operator
from collections.abc import Callable
from typing import Any, TypeVar

from ._errors import UsageError, exception_for
from ._library import Message

Options = TypeVar("Options", bound=ctypes.Structure)


class Handle:
    """Owns a pointer of the library, and frees it with the last reference at the latest."""

    __slots__ = ("_as_parameter_", "_free")
    _NULL = ctypes.c_void_p()

    def __init__(self, free: Callable[[ctypes.c_void_p], None]) -> None:
        self._as_parameter_ = ctypes.c_void_p()
        self._free = free

    def free(self) -> None:
        pointer, self._as_parameter_ = self._as_parameter_, self._NULL
        self._free(pointer)

    __del__ = free

    def abandon(self) -> None:
        self._as_parameter_ = self._NULL

    @property
    def address(self) -> int:
        return self._as_parameter_.value or 0


def call(function: Callable[..., int], *arguments: object) -> None:
    message = Message()
    if code := function(*arguments, message):
        raise exception_for(code, str(message))


def call_for_handle(function: Callable[..., int], free: Callable[..., None], *arguments: object) -> Handle:
    handle = Handle(free)
    call(function, *arguments, handle._as_parameter_)
    return handle


def make_options(kind: type[Options], **fields: Any) -> Options:
    encoded = {name: text_for_c(value) if isinstance(value, str) else value for name, value in fields.items()}
    return kind(size_bytes=ctypes.sizeof(kind), **encoded)


def text_for_c(text: str) -> bytes:
    if "\0" in text:
        raise UsageError("a text cannot hold a NUL character")
    return text.encode(errors="surrogateescape")


def integers(name: str, values: Any, count: int) -> list[int]:
    """ctypes would wrap a large number round without a word."""
    try:
        numbers = [operator.index(value) for value in values]
    except TypeError:
        numbers = []
    if len(numbers) != count or any(abs(number) >= 2**31 for number in numbers):
        raise UsageError(f"{name} must be {count} whole number{'s' * (count > 1)}, not {values!r:.60}")
    return numbers


def milliseconds(name: str, seconds: float | None) -> int:
    """None and all that is too long for C's 32 bits stand for no limit."""
    if seconds is not None and not seconds >= 0:
        raise UsageError(f"{name} must be seconds from 0 up, not {seconds}")
    return -1 if seconds is None or seconds * 1000 >= 2**31 - 1 else math.ceil(seconds * 1000)
