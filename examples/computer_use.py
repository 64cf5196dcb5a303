"""Lets a model work a desktop: it looks, acts, and waits for the result, until the task is done.

    python computer_use.py "Work out 17 * 23" --window Calculator --url http://localhost:11434/v1 --model NAME

The model is any that sees pictures, behind the widespread chat-completions interface; MODEL_API_KEY holds its key.
It gets pictures of the screen and can do what you can, so give it one window, or a computer of its own with --host.
"""

import argparse
import base64
import json
import os
import urllib.request
from typing import Any

import framewire

INSTRUCTIONS = """You work a computer, to do this task: {task}
Answer each picture of the screen with one JSON object and nothing else. Points are in the picture's pixels.
{{"action": "click", "x": 10, "y": 20, "button": "left", "count": 1}}
{{"action": "drag", "x": 10, "y": 20, "to_x": 30, "to_y": 40}}
{{"action": "scroll", "x": 10, "y": 20, "down": 3}}
{{"action": "type", "text": "any text"}}
{{"action": "press", "keys": "ctrl+s"}}
{{"action": "done", "result": "what you have found or done"}}"""
ACTIONS = ("click", "drag", "scroll", "type", "press")

Message = dict[str, Any]


def ask(url: str, model: str, messages: list[Message]) -> str:
    headers = {"Content-Type": "application/json", "Authorization": f"Bearer {os.getenv('MODEL_API_KEY', 'none')}"}
    body = json.dumps({"model": model, "messages": messages}).encode()
    with urllib.request.urlopen(urllib.request.Request(f"{url}/chat/completions", body, headers), timeout=300) as reply:
        return str(json.load(reply)["choices"][0]["message"]["content"])


def look(screen: framewire.Desktop) -> Message:
    try:
        frame = screen.settled(quiet=0.3, timeout=5)
    except TimeoutError:  # A video or a spinner never settles.
        frame = screen.latest()
    picture = "data:image/png;base64," + base64.b64encode(frame.png()).decode()
    return {"role": "user", "content": [{"type": "image_url", "image_url": {"url": picture}}]}


def work(screen: framewire.Desktop, options: argparse.Namespace) -> str:
    history: list[Message] = [{"role": "system", "content": INSTRUCTIONS.format(task=options.task)}]
    for _ in range(options.steps):
        answer = ask(options.url, options.model, [*history, look(screen)])
        print(ascii(answer))
        try:
            step = json.loads(answer[answer.find("{"):answer.rfind("}") + 1])
            action = step.pop("action")
            if action == "done":
                return str(step.get("result", ""))
            if action not in ACTIONS:
                raise ValueError(f"there is no action {action!r}")
            getattr(screen, action)(**step)
            outcome = "Done."
        except (ValueError, KeyError, TypeError, framewire.ControlError) as mistake:
            outcome = f"That failed: {mistake}"
        history += [{"role": "assistant", "content": answer}, {"role": "user", "content": outcome}]
    raise SystemExit(f"The task is not done after {options.steps} steps.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("task")
    parser.add_argument("--url", required=True)
    parser.add_argument("--model", required=True)
    parser.add_argument("--steps", type=int, default=30)
    parser.add_argument("--width", type=int, default=1280, help="of the pictures that the model gets")
    target = parser.add_mutually_exclusive_group()
    target.add_argument("--window", help="a part of its title; by default the whole monitor")
    target.add_argument("--host", help="a computer that runs `framewire serve --control`")
    options = parser.parse_args()

    size = (options.width, 0)
    screen: framewire.Desktop
    if options.host:
        screen = framewire.Receiver(options.host, control=True, size=size)
    else:
        screen = framewire.Capture(window=options.window, control=True, size=size)
    with screen:
        print("Result:", ascii(work(screen, options)))


if __name__ == "__main__":
    main()
