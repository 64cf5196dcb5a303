"""Acts on real programs under a real window manager, here and through servers. It needs a display of its own."""

import base64
import contextlib
import http.server
import io
import json
import os
import random
import subprocess
import sys
import tempfile
import threading
import time
import unittest
from pathlib import Path

import framewire
import numpy
from numpy.testing import assert_array_equal
from PIL import Image

HERE = Path(__file__).resolve().parent
BLUE, GREEN = [0x20, 0x40, 0x60], [0, 0xc0, 0]
# For all that a test does not expect to time out.
LONG_S = 60


def wait_until(condition):
    deadline = time.monotonic() + LONG_S
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return result


@contextlib.contextmanager
def running(*command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def setUpModule():
    unittest.enterModuleContext(running("openbox", stderr=subprocess.DEVNULL))
    wait_until(lambda: b"window id" in subprocess.check_output(["xprop", "-root", "_NET_SUPPORTING_WM_CHECK"]))


class Desk:
    """Speaks to desk.py."""

    def __init__(self, test, title="Desk", geometry="400x300+150+100"):
        self.process = test.enterContext(running(sys.executable, HERE / "desk.py", title, geometry,
                                                 stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True))
        self.events = []
        self.x, self.y = self.run("root.winfo_rootx(), root.winfo_rooty()")

    def run(self, expression):
        print(expression, file=self.process.stdin, flush=True)
        while (line := json.loads(self.process.stdout.readline()))[0] != "result":
            self.events.append(line)
        return line[1]

    def take_events(self):
        """Waits for the end of a click, which the window manager may still hold."""
        wait_until(lambda: self.run("0") or "ButtonRelease" in [each[0] for each in self.events])
        events, self.events = self.events, []
        return events

    def has_text(self, wanted):
        return wait_until(lambda: len(got := self.run("text.get('1.0', 'end-1c')")) >= len(wanted) and got) == wanted


def served(test, feed, **options):
    server = test.enterContext(framewire.Server(feed, "127.0.0.1:0", web_port=None, insecure=True, control=True))
    return test.enterContext(framewire.Receiver(server.address, insecure=True, **options))


def here(test, **options):
    return test.enterContext(framewire.Capture(control=True, cursor=False, **options))


def there(test, window=None, **options):
    return served(test, here(test, window=window), **options)


def through_relay(test, window=None, region=None, **options):
    return served(test, served(test, here(test, window=window, region=region), **options))


class Acting:
    """The same holds for each way to a screen."""

    def test_a_point_is_in_the_frames_pixels_under_any_framing(self):
        desk = Desk(self)
        chance = random.Random(7)
        for window in (None, "Desk"):
            for framing in ({}, {"scale": 0.5}, {"region": (8, 4, 380, 290)}, {"region": (8, 4, 380, 290), "scale": 2}):
                with self.subTest(window=window, **framing):
                    x, y = chance.randrange(20, 180), chance.randrange(20, 120)
                    corner_x, corner_y = (0, 0) if window else (desk.x, desk.y)
                    left, top = framing.get("region", (0, 0))[:2]
                    scale = framing.get("scale", 1)
                    screen = self.open(window=window, **framing)
                    screen.click((corner_x + x - left) * scale, (corner_y + y - top) * scale)
                    name, button, got_x, got_y = desk.take_events()[-1]
                    self.assertEqual((name, button), ("ButtonRelease", 1))
                    self.assertLessEqual(max(abs(got_x - x), abs(got_y - y)), 1 if scale < 1 else 0)

    def test_the_focus_follows_the_second_of_two_quick_clicks(self):
        desks = [Desk(self), Desk(self, "Other", "400x300+700+100")]
        screen = self.open()
        for turn in range(8):
            for desk in desks:
                screen.click(desk.x + 50, desk.y + 220)
            screen.type(f"turn {turn}")
            self.assertTrue(desks[-1].has_text(f"turn {turn}"))
            desks[-1].run("text.delete('1.0', 'end')")
            desks.reverse()

    def test_text_in_any_script_follows_a_click_into_another_window_at_once(self):
        desk = Desk(self)
        other = Desk(self, "Other", "400x300+700+100")
        screen = self.open()
        screen.click(other.x + 50, other.y + 220)
        screen.click(desk.x + 50, desk.y + 220)
        screen.type("Grüße, Мир!\r\n你好 αβγ\t" * 20)
        screen.close()
        self.assertTrue(desk.has_text("Grüße, Мир!\n你好 αβγ\t" * 20))
        self.assertEqual(other.run("text.get('1.0', 'end-1c')"), "")

    def test_keys_buttons_the_wheel_and_a_drag(self):
        desk = Desk(self)
        screen = self.open(window="Desk")
        screen.click(10, 10, "right")
        screen.scroll(30, 30, 2)
        screen.scroll(30, 30, down=-1)
        with screen.hold("shift"):
            screen.click(60, 60)
        screen.drag(100, 100, 220, 160)
        screen.click(300, 100, count=2)
        for keys in ("Ctrl+S", "ctrl + shift + s", "ctrl+shift+1", "F5"):
            screen.press(keys)
        wait_until(lambda: desk.run("0") or ["F5"] in desk.events)
        events = desk.take_events()
        self.assertEqual([each[1] for each in events if each[0] == "ButtonPress"], [3, 5, 5, 4, 1, 1])
        for click in (["Shift-Button-1", 1, 60, 60], ["ButtonRelease", 1, 220, 160], ["Double-Button-1", 1, 300, 100]):
            self.assertIn(click, events)
        self.assertIn("B1-Motion", [each[0] for each in events])
        self.assertEqual(events[-4:], [["Control-s"], ["Control-S"], ["Control-exclam"], ["F5"]])

    def test_input_that_would_leave_the_window_raises(self):
        desk = Desk(self)
        other = Desk(self, "Other", "400x300+350+100")
        screen = self.open(window="Desk")
        for action in (lambda: screen.type("secret"), lambda: screen.click(350, 220)):
            with self.assertRaises(framewire.ControlError):
                action()
        for action in (lambda: screen.click(400, 0), lambda: screen.move(-1, 5), lambda: screen.press("ctrl+nope")):
            with self.assertRaises(framewire.UsageError):
                action()
        screen.click(50, 220)
        screen.type("fine")
        self.assertTrue(desk.has_text("fine"))
        self.assertEqual(other.run("text.get('1.0', 'end-1c')"), "")

    def test_latest_shows_what_was_drawn_just_before(self):
        desk = Desk(self)
        screen = self.open()
        for red in range(40):
            desk.run(f"canvas.configure(background='#{red:02x}0000')")
            if red % 8 == 7:
                screen.next(LONG_S)  # A reader makes the capture wait for changes, which latest() must end.
            self.assertEqual(list(screen.latest(LONG_S).rgb()[desk.y + 50, desk.x + 50]), [red, 0, 0])

    def test_settled_outlasts_small_changes_and_ignores_the_caret(self):
        desk = Desk(self)
        screen = self.open()
        screen.click(desk.x + 50, desk.y + 220)
        screen.type("x")
        desk.run("count_down(60, 30)")
        self.assertEqual(list(screen.settled(1, LONG_S).rgb()[desk.y + 50, desk.x + 50]), GREEN)
        desk.run("count_down(10000, 30)")
        with self.assertRaisesRegex(TimeoutError, "did not settle"):
            screen.settled(1.5, 2)


class Here(Acting, unittest.TestCase):
    open = here

    def test_no_symbol_is_lost_while_the_keymap_changes(self):
        desk = Desk(self)
        screen = self.open()
        screen.click(desk.x + 50, desk.y + 220)
        for turn in range(20):
            text = "a" + "".join(chr(0x100 + 6 * turn + each) for each in range(6))
            screen.type(text)
            self.assertTrue(desk.has_text(text))
            desk.run("text.delete('1.0', 'end')")


class There(Acting, unittest.TestCase):
    open = there


class ThroughARelay(Acting, unittest.TestCase):
    open = through_relay

    def test_a_relay_that_crops_gives_no_control_since_input_could_leave_its_region(self):
        with self.assertRaisesRegex(framewire.UsageError, "first server"):
            served(self, there(self, region=(0, 0, 100, 100)))


class Access(unittest.TestCase):
    def test_the_first_click_waits_for_the_host_and_a_watcher_has_none(self):
        desk = Desk(self)
        server = self.enterContext(framewire.Server(here(self), "127.0.0.1:0", web_port=None, control=True))
        login = {"password": server.password, "fingerprint": server.fingerprint}
        with framewire.Receiver(server.address, **login) as watcher, self.assertRaises(framewire.ControlError):
            watcher.click(desk.x + 5, desk.y + 5)

        screen = self.enterContext(framewire.Receiver(server.address, control=True, **login))
        clicking = threading.Thread(target=screen.click, args=[desk.x + 70, desk.y + 80])
        clicking.start()
        [request] = wait_until(lambda: server.requests)
        self.assertTrue(request.wants_control)
        server.allow(request, control=True)
        clicking.join()
        clicks = [each for each in desk.take_events() if each[0] != "B1-Motion"]
        self.assertEqual(clicks, [["ButtonPress", 1, 70, 80], ["ButtonRelease", 1, 70, 80]])
        self.assertEqual([each.control for each in server.watching], [True])

    def test_a_capture_without_control_or_in_a_pause_raises(self):
        with framewire.Capture() as screen, self.assertRaisesRegex(framewire.ControlError, "no control"):
            screen.click(1, 1)
        screen = here(self)
        screen.pause()
        with self.assertRaises(framewire.ControlError):
            screen.type("a")
        with self.assertRaisesRegex(framewire.TimedOutError, "pause"):
            screen.latest(0.3)


class Grab(unittest.TestCase):
    def test_each_call_shows_the_screen_as_it_is_whatever_came_before(self):
        desk = Desk(self)
        chance = random.Random(3)
        choices = [None, (desk.x, desk.y, 100, 80), (desk.x + 20, desk.y + 10, 200, 100)]
        region = None
        for step in range(200):
            region = chance.choice(choices) if step < 100 and chance.random() < 0.4 else region
            desk.run(f"canvas.configure(background='#{step:02x}0000')")
            pixels = framewire.grab(region=region, cursor=False)
            self.assertEqual(pixels.shape[1::-1], region[2:] if region else framewire.monitors()[0].area[2:])
            self.assertEqual(list(pixels[0, 0] if region else pixels[desk.y, desk.x]), [step, 0, 0])

    def test_a_window_that_has_closed_is_not_shown_and_the_capture_is_let_go(self):
        threads_before = len(os.listdir("/proc/self/task"))
        desk = Desk(self)
        [window] = [each for each in framewire.windows() if each.title == "Desk"]
        self.assertEqual(list(framewire.grab(window=window, cursor=False)[5, 5]), BLUE)
        desk.process.kill()
        wait_until(lambda: not framewire.windows())
        with self.assertRaises(framewire.NoTargetError):
            framewire.grab(window=window, cursor=False)
        framewire.grab()
        wait_until(lambda: len(os.listdir("/proc/self/task")) <= threads_before + 1)  # The log's thread stays.


class Example(unittest.TestCase):
    def test_a_scripted_model_writes_a_file_in_a_terminal(self):
        folder = self.enterContext(tempfile.TemporaryDirectory())
        self.enterContext(running("xterm", "-u8", "-T", "Shell", "-e", "sh", cwd=folder,
                                  env=os.environ | {"LC_ALL": "C.UTF-8"}))
        wait_until(framewire.windows)
        script = [{"action": "click", "x": 5000, "y": 5}, {"action": "close"}, {"action": "click", "x": 300, "y": 200},
                  {"action": "type", "text": "echo Grüße | tee made"}, {"action": "press", "keys": "Return"},
                  {"action": "done", "result": "written"}]
        requests = []

        class Model(http.server.BaseHTTPRequestHandler):
            def do_POST(self):
                requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"])
                self.send_response_only(200)
                self.end_headers()
                answer = f"```json\n{json.dumps(script[len(requests) - 1])}\n```"
                self.wfile.write(json.dumps({"choices": [{"message": {"content": answer}}]}).encode())

        model = self.enterContext(http.server.HTTPServer(("127.0.0.1", 0), Model))
        threading.Thread(target=model.serve_forever, daemon=True).start()
        self.addCleanup(model.shutdown)
        example = HERE.parents[2] / "examples/computer_use.py"
        command = [sys.executable, example, "Write a file", "--window", "Shell", "--width", "640",
                   "--model", "scripted", "--url", f"http://127.0.0.1:{model.server_port}"]
        output = subprocess.check_output(command, text=True, env=os.environ | {"no_proxy": "*"})

        self.assertIn("Result: 'written'", output)
        made = Path(folder, "made")
        self.assertEqual(wait_until(lambda: made.exists() and made.read_bytes()), "Grüße\n".encode())
        self.assertIn("outside the frame", requests[1][-2]["content"])
        self.assertIn("no action 'close'", requests[2][-2]["content"])
        urls = [messages[-1]["content"][0]["image_url"]["url"] for messages in requests]
        pictures = [numpy.asarray(Image.open(io.BytesIO(base64.b64decode(url.split(",")[1])))) for url in urls]
        self.assertEqual(pictures[0].shape[1], 640)
        self.assertFalse(numpy.array_equal(pictures[3], pictures[-1]))
        self.assertLess(len(example.read_text().splitlines()), 100)


class Pictures(unittest.TestCase):
    def test_a_png_holds_the_exact_pixels_at_any_size(self):
        chance = numpy.random.default_rng(5)
        with framewire.Canvas() as canvas, tempfile.TemporaryDirectory() as folder:
            for height, width, levels in ((1, 1, 256), (3, 16384, 256), (9000, 2, 4), (700, 1001, 256), (900, 1600, 1)):
                image = chance.integers(0, levels, (height, width, 3), numpy.uint8)
                canvas.push(image)
                canvas.latest().save(Path(folder, "é.PNG"))
                assert_array_equal(numpy.asarray(Image.open(Path(folder, "é.PNG"))), image)
            with self.assertRaises(framewire.UsageError):
                canvas.latest().save(Path(folder, "photo.jpg"))


if __name__ == "__main__":
    unittest.main()
