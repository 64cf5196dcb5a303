"""Who watches a Server, who asks, and which devices are paired."""

from collections.abc import Callable
from typing import NamedTuple

from . import _library as c
from ._calls import call, call_for_handle, text_for_c
from ._library import library


class Visitor(NamedTuple):
    """A viewer, a request or a paired device. Give a Visitor, its id or its name as `who`."""

    id: str
    name: str
    """The visitor chose it, so it proves nothing."""
    address: str
    code: str
    """Of a request. Allow the request only if the viewer shows the same six digits."""
    paired: bool
    wants_pairing: bool
    control: bool = False
    wants_control: bool = False


def list_visitors(function: Callable[..., int], *arguments: object) -> list[Visitor]:
    handle = call_for_handle(function, library.fw_release_visitors, *arguments)
    visitors = c.Visitors.from_address(handle.address)
    return [
        Visitor(
            each.id.decode(), each.name.decode(), each.address.decode(), each.code.decode(), bool(each.is_paired),
            bool(each.wants_pairing), bool(each.has_control), bool(each.wants_control),
        )
        for each in (visitors.items[index].contents for index in range(visitors.count))
    ]


def who_for_c(who: Visitor | str | int) -> bytes:
    return text_for_c(who.id if isinstance(who, Visitor) else str(who))


def paired_devices() -> list[Visitor]:
    """The devices that this user's servers let in without asking."""
    return list_visitors(library.fw_list_paired_devices)


def forget_device(who: Visitor | str) -> None:
    """Unpairs a device. Every running server of this user sends that device away."""
    call(library.fw_forget_device, who_for_c(who))
