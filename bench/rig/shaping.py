"""Makes the loopback of the rig's network namespace behave as a slow, uneven or lossy link.

Many kernels lack netem, so tbf sets the rate and nftables drops packets. No case adds a round-trip time.
"""

import contextlib
import itertools
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

ETHERNET_MTU = 1500
QUEUE_KB = 1024  # a deep queue, as in an access point, so that a sender that is too fast gets delay rather than loss
STALL_KBIT = 8  # tbf refuses a rate of 0; this rate passes no full packet within a second


@dataclass(frozen=True)
class Link:
    title: str
    mbit: float
    # Each step gives the seconds since the previous step, and the new rate in Mbit/s. The steps repeat.
    steps: tuple[tuple[float, float], ...] = ()
    burst_kb: int = 16  # what the link passes at once after a rest
    loss_percent: int = 0  # of the packets in each direction

    @property
    def lowest_mbit(self) -> float:
        """The lowest rate outside stalls."""
        return min([self.mbit, *(mbit for _, mbit in self.steps if mbit)])


LINKS = {
    "50": Link("50 Mbit/s", 50),
    "25": Link("25 Mbit/s", 25),
    "bursty": Link("25 Mbit/s, passing 80 kB at once", 25, burst_kb=80),
    "varying": Link("80 and 20 Mbit/s in turn, for 1 s each", 80, steps=((1, 20), (1, 80))),
    "8": Link("8 Mbit/s", 8),
    "lossy": Link("25 Mbit/s, with 2% loss", 25, loss_percent=2),
    "falling": Link("50 Mbit/s, falling to a quarter for 2 s", 50, steps=((2, 12.5), (2, 50))),
    "stalling": Link("25 Mbit/s, stalling for 200 ms each second", 25, steps=((0.8, 0), (0.2, 25))),
}


def configure(command: str, need: str) -> None:
    """Runs a command that changes the network. If the command fails, the rig ends and names what is needed."""
    try:
        subprocess.run(command.split(), check=True)
    except (FileNotFoundError, subprocess.CalledProcessError):
        sys.exit(f"this link cannot be made here: `{command}` failed, and needs {need}")


def set_rate(link: Link, mbit: float) -> None:
    bucket = f"rate {round(1000 * mbit) or STALL_KBIT}kbit burst {link.burst_kb}k limit {QUEUE_KB}k"
    configure(f"tc qdisc replace dev lo root tbf {bucket}", "a kernel with tbf")
    # tbf sleeps until the time that the old rate gave, unless a packet arrives. This datagram is that packet.
    with socket.socket(type=socket.SOCK_DGRAM) as waker:
        waker.bind(("127.0.0.1", 0))
        waker.sendto(b"", waker.getsockname())


def shape(link: Link) -> None:
    """Gives the link its first rate and its loss. Call harness.isolate() first."""
    configure(f"ip link set lo mtu {ETHERNET_MTU}", "iproute2")
    set_rate(link, link.mbit)
    if link.loss_percent:
        # The kernel would otherwise pass many packets as one, and lose them together.
        configure("ip link set lo gso_max_segs 1", "iproute2")
        # Packets are dropped as they arrive, because the kernel tells TCP at once of a drop on the way out.
        rule = f"type filter hook input priority 0; numgen random mod 100 < {link.loss_percent} drop;"
        configure(f"nft table ip rig {{ chain loss {{ {rule} }}; }}", "nftables, and a kernel with its numgen")


@contextlib.contextmanager
def following_steps(link: Link | None) -> Iterator[None]:
    """Takes the link through its steps from the first, so that each sender meets the same rates at the same frames."""
    if not link or not link.steps:
        yield
        return
    ended = threading.Event()

    def follow(link: Link) -> None:
        due = time.monotonic()
        for seconds, mbit in itertools.cycle(link.steps):
            due += seconds
            if ended.wait(due - time.monotonic()):
                break
            set_rate(link, mbit)
        set_rate(link, link.mbit)

    with ThreadPoolExecutor() as pool:
        follower = pool.submit(follow, link)
        try:
            yield
        finally:
            ended.set()
        follower.result()
