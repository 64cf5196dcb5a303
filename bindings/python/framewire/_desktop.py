"""Clicking and typing on a feed's screen."""

import contextlib
import math
from collections.abc import Callable, Iterator
from typing import Literal

from ._calls import Handle, call, integers, text_for_c
from ._errors import EndedError, UsageError
from ._feed import Feed
from ._library import library
from ._parts import Part
from ._waits import Stop, interruptibly

Button = Literal["left", "middle", "right", "back", "forward"]
# In the order of their numbers in framewire.h.
_BUTTONS = ("left", "middle", "right", "back", "forward")


def _point(x: float, y: float) -> list[int]:
    """A fraction, as from halving a width, lies within the pixel that it begins with."""
    try:
        return integers("a point", (math.floor(x), math.floor(y)), 2)
    except (TypeError, ValueError, OverflowError):
        raise UsageError(f"a point must be two numbers within the frame, not {x!r:.30} and {y!r:.30}") from None


def _button(name: str) -> int:
    if name not in _BUTTONS:
        raise UsageError(f"the button must be one of {', '.join(_BUTTONS)}, not {name!r:.30}")
    return _BUTTONS.index(name)


class Desktop(Feed):
    """A Capture or a Receiver, which can click and type if it has control.

    Points are in the pixels of this feed's frames, whatever its scale, region or window is. Each call returns once
    its input has landed, and raises ControlError if the input was refused. Wait for the result with `settled()`.
    """

    def __init__(self, handle: Handle) -> None:
        super().__init__(handle)
        self._actor = Part("actor")
        self._parts.append(self._actor)

    def move(self, x: float, y: float) -> None:
        """Moves the pointer."""
        self._act(library.fw_move, *_point(x, y))

    def click(self, x: float, y: float, button: Button = "left", *, count: int = 1) -> None:
        """Clicks once, or `count` times for a double or triple click."""
        self._act(library.fw_click, *_point(x, y), _button(button), *integers("the count", [count], 1))

    def drag(self, x: float, y: float, to_x: float, to_y: float, button: Button = "left") -> None:
        """Presses the button at the first point, moves to the second, and releases the button there."""
        self._act(library.fw_drag, *_point(x, y), *_point(to_x, to_y), _button(button))

    def scroll(self, x: float, y: float, down: int = 0, right: int = 0) -> None:
        """Turns the wheel at that point, by up to 100 notches. Negative ones go up and left."""
        self._act(library.fw_scroll, *_point(x, y), *integers("the notches", (down, right), 2))

    def type(self, text: str) -> None:
        """Types text in any script, whatever the desktop's layout is. A line break is Enter."""
        self._act(library.fw_type, text_for_c(text))

    def press(self, keys: str) -> None:
        """Presses and releases one key or several together, such as "enter" or "ctrl+s"."""
        self._act(library.fw_press, text_for_c(keys))

    @contextlib.contextmanager
    def hold(self, keys: str) -> Iterator[None]:
        """Keeps keys down for a `with` block, as for a click with Shift or a walk in a game."""
        self._act(library.fw_hold_keys, text_for_c(keys))
        try:
            yield
        finally:
            # Closing the feed has released the keys.
            with contextlib.suppress(EndedError), self._actor.lock:
                call(library.fw_release_keys, self._actor.handle(self), text_for_c(keys))

    def _act(self, function: Callable[..., int], *arguments: object) -> None:
        def act(stop: Stop) -> None:
            actor = self._actor.handle(self)
            with self._actor.lock:
                call(function, actor, *arguments, stop)

        interruptibly(act)
