"""The servers on this network."""

from typing import NamedTuple

from . import _library as c
from ._calls import call_for_handle, milliseconds
from ._library import library
from ._waits import interruptibly


class FoundServer(NamedTuple):
    """What a server announces. Anyone on the network can announce anything, so it proves nothing."""

    name: str
    address: str
    """Give it, or the name, to a Receiver."""
    is_framewire: bool
    """Other VNC servers announce themselves in the same way."""


def find_servers(seconds: float = 1.5) -> list[FoundServer]:
    """Listens to this network for so long, and gives the servers in the order of their names."""
    duration_ms = milliseconds("the time to listen", seconds)
    handle = interruptibly(
        lambda stop: call_for_handle(library.fw_find_servers, library.fw_release_found_servers, duration_ms, stop)
    )
    servers = c.FoundServers.from_address(handle.address)
    return [
        FoundServer(each.name.decode(), each.address.decode(), bool(each.is_framewire))
        for each in (servers.items[index].contents for index in range(servers.count))
    ]
