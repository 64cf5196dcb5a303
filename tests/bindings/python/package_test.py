"""The installed package, on any system. It needs a display, of any content."""

import _thread
import asyncio
import gc
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
import unittest
import zlib
from pathlib import Path

import framewire
import numpy
from numpy.testing import assert_array_equal

RANDOM = numpy.random.default_rng(1)


def noise(*shape):
    return RANDOM.integers(0, 256, shape, numpy.uint8)


def frame_of(image, **options):
    with framewire.Canvas() as canvas:
        canvas.push(image, **options)
        return canvas.next(30)


class Frames(unittest.TestCase):
    def test_a_view_has_no_copy_is_read_only_and_outlives_everything(self):
        image = noise(50, 33, 4)
        with framewire.Canvas() as canvas:
            canvas.push(image)
            frame = canvas.next(30)
            self.assertTrue(numpy.shares_memory(numpy.asarray(frame), numpy.asarray(frame)))
            part = numpy.asarray(frame)[10:, :, :3]
            del frame
            for _ in range(20):
                canvas.push(noise(50, 33, 4))
                canvas.next(30)
        gc.collect()
        assert_array_equal(part, image[10:, :, :3])
        with self.assertRaises(ValueError):
            part.base.flags.writeable = True

    def test_conversions_agree_with_numpy(self):
        image = noise(7, 131, 3)
        frame = frame_of(image)
        assert_array_equal(frame.rgb(), image)
        assert_array_equal(frame.bgr(), image[..., ::-1])
        assert_array_equal(frame.rgba(), numpy.dstack([image, numpy.full((7, 131), 255)]))
        assert_array_equal(frame.bgra()[..., :3], image[..., ::-1])
        self.assertLess(abs(frame.grey() - image @ [0.299, 0.587, 0.114]).max(), 0.52)

    def test_a_png_has_right_checksums_and_pixels(self):
        image = noise(300, 500, 3) // 64
        png, data = frame_of(image).png()[8:], b""
        while png:
            end = 8 + int.from_bytes(png[:4], "big")
            self.assertEqual(zlib.crc32(png[4:end]), int.from_bytes(png[end:end + 4], "big"))
            data += png[8:end] if png[4:8] == b"IDAT" else b""
            png = png[end + 4:]
        rows = numpy.frombuffer(zlib.decompress(data), numpy.uint8).reshape(300, -1)
        assert_array_equal(rows[:, 1:].cumsum(0, numpy.uint8).reshape(image.shape), image)

    def test_a_canvas_takes_arrays_of_any_order_and_stride(self):
        image = noise(20, 30, 3)
        assert_array_equal(frame_of(image[::-1, ::2, ::-1], order="BGR").rgb(), image[::-1, ::2])
        assert_array_equal(frame_of(image[..., 0]).grey(), image[..., 0])
        assert_array_equal(frame_of(frame_of(image)).rgb(), image)
        for wrong in (image / 255, image[..., :2], image[:0], "text"):
            with self.assertRaises(framewire.UsageError):
                frame_of(wrong)

    def test_only_what_changed_is_dirty(self):
        image = noise(200, 300, 3)
        with framewire.Canvas() as canvas:
            canvas.push(image)
            self.assertEqual(canvas.next(30).dirty, [(0, 0, 300, 200)])
            self.assertIsNone(canvas.next(0.01))
            image[70, 90] ^= 1
            before = time.perf_counter()
            canvas.push(image)
            frame = canvas.next(30)
            self.assertTrue(before - 0.02 < frame.time < time.perf_counter() + 0.02)
        [(x, y, width, height)] = frame.dirty
        self.assertTrue(x <= 90 < x + width <= 128 and 64 <= y <= 70 < y + height)

    def test_sound(self):
        with framewire.Capture(backend="demo", sound=True) as demo:
            self.assertTrue(any(demo.next_sound(30).samples.any() for _ in range(1000)))
        samples = RANDOM.integers(-999, 999, (480, 2), numpy.int16)
        with framewire.Canvas(sound=True) as canvas:
            self.assertIsNone(canvas.next_sound(0))
            canvas.push_sound(samples)
            assert_array_equal(canvas.next_sound(30).samples, samples)


class Screens(unittest.TestCase):
    def test_grab_gives_the_monitor_or_a_part_of_it(self):
        [monitor] = framewire.monitors()
        whole = framewire.grab(monitor=monitor, cursor=False)
        self.assertEqual(whole.shape, (monitor.area.height, monitor.area.width, 3))
        assert_array_equal(framewire.grab(region=(5, 7, 30, 20), cursor=False), whole[7:27, 5:35])
        self.assertEqual(framewire.grab(size=(64, 48)).shape, (48, 64, 3))

    @unittest.skipIf(sys.platform == "win32", "these are X programs")
    def test_a_window_has_its_colour_and_its_closing_ends_the_loop(self):
        program = subprocess.Popen(["xmessage", "-title", "orange", "-bg", "#ff8000", "-geometry", "300x200", ""])
        self.addCleanup(program.wait)
        self.addCleanup(program.kill)
        deadline = time.monotonic() + 30
        while not framewire.windows() and time.monotonic() < deadline:
            time.sleep(0.05)
        [window] = framewire.windows()
        self.assertEqual(window.title, "orange")
        with framewire.Capture(window=window, cursor=False) as capture:
            for frame in capture:
                if tuple(frame.rgb()[50, 50]) == (255, 128, 0):
                    program.kill()
            self.assertEqual(capture.status.state, "ended")
            self.assertRaises(framewire.EndedError, capture.next)

    def test_an_action_lands_and_the_screen_settles(self):
        with framewire.Capture(control=True, scale=0.5) as screen:
            screen.move(20, 30)
            screen.press("shift")
            self.assertEqual(screen.settled(0.05, 60).width, screen.latest().width)

    def test_mistakes_have_classes(self):
        self.assertRaises(framewire.NoTargetError, framewire.grab, monitor=99)
        for options in ({"region": (0, 0, 0, 0)}, {"region": (0, 0, 2**32 + 9, 9)}, {"region": (1, 2, 3)}, {"scale": 0},
                        {"max_fps": -1}, {"backend": "none"}, {"window": "a\0b"}, {"window": ""}):
            with self.subTest(options), self.assertRaises(framewire.UsageError):
                framewire.grab(**options)


class Outputs(unittest.TestCase):
    def test_a_receiver_gets_what_a_server_shows_and_the_log_tells(self):
        image = noise(60, 80, 3)
        with framewire.Canvas() as canvas, framewire.Server(canvas, "127.0.0.1:0", web_port=None) as server:
            canvas.push(image)
            self.assertRaises(framewire.TrustError, framewire.Receiver, server.address, password=server.password)
            trusted = {"address": server.address, "fingerprint": server.fingerprint}
            self.assertRaises(framewire.PasswordError, framewire.Receiver, **trusted, password="wrong")
            self.assertRaises(framewire.ListenError, framewire.Server, canvas, server.address, web_port=None)
            with self.assertLogs("framewire", "INFO") as logs:
                with framewire.Receiver(**trusted, password=server.password) as seen:
                    self.assertTrue(any(numpy.array_equal(frame.rgb(), image) for frame in seen))
                    self.assertEqual(server.viewers, 1)
                deadline = time.monotonic() + 30
                while "logged in" not in str(logs.output) and time.monotonic() < deadline:
                    time.sleep(0.01)
            self.assertIn("logged in", str(logs.output))

    def test_a_receiver_asks_is_remembered_and_is_sent_away(self):
        image = noise(60, 80, 3)
        with framewire.Canvas() as canvas:
            canvas.push(image)
            with framewire.Server(canvas, "127.0.0.1:0", web_port=0) as server:
                self.assertIn("#password=" + server.password, server.join_link)
                self.assertRaises(
                    framewire.RefusedError, framewire.Receiver, server.address,
                    on_asking=lambda code: server.kick(server.requests[0]),
                )

                def answer(code):
                    (request,) = server.requests
                    server.allow(request, remember=(request.name, request.code) == ("Bot é", code))

                framewire.Receiver(server.address, name="Bot é", remember=True, on_asking=answer).close()
            self.assertEqual([device.name for device in framewire.paired_devices()], ["Bot é"])

            with framewire.Server(canvas, server.address, web_port=None, ask=False) as server:
                seen = framewire.Receiver(server.address)
                self.assertTrue(any(numpy.array_equal(frame.rgb(), image) for frame in seen))
                password = server.password
                server.kick(server.watching[0])
                self.assertNotEqual(server.password, password)
                self.assertRaises(framewire.RefusedError, list, seen)
                framewire.forget_device("bot É")
                self.assertRaises(framewire.PasswordError, framewire.Receiver, server.address)
                self.assertRaises(framewire.UsageError, server.allow, "nobody")

    def test_a_capture_is_paused_and_shares_something_else(self):
        with framewire.Capture(backend="demo", region=(0, 0, 64, 48)) as capture:
            capture.pause()
            self.assertEqual(capture.status.state, "paused")
            self.assertRaises(framewire.NoTargetError, capture.share, monitor=9)
            capture.share(monitor=1)
            capture.resume()
            self.assertTrue(any(frame.rgb().shape[1] > 64 for frame in capture))

    def test_a_recording_needs_no_other_program(self):
        folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, folder)
        with framewire.Canvas() as canvas:
            canvas.push(noise(120, 160, 3))
            with framewire.Recorder(canvas, folder / "a.mp4", encoder=os.getenv("FRAMEWIRE_TEST_ENCODER")):
                deadline = time.monotonic() + 30
                while not (folder / "a.mp4").exists() and time.monotonic() < deadline:
                    time.sleep(0.01)
        self.assertIn(b"avcC", (folder / "a.mp4").read_bytes())

    @unittest.skipIf(sys.platform == "win32", "there is no ffmpeg program for Windows here")
    def test_a_recording_is_complete_even_if_nobody_closes_it(self):
        folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, folder)
        run_python(f"""
canvas = framewire.Canvas()
recorder = framewire.Recorder(canvas, {str(folder / "клип.mkv")!r}, encoder="ffv1")
canvas.push(numpy.full((32, 32, 3), (9, 99, 199), numpy.uint8))
time.sleep(0.5)""")
        command = ["ffmpeg", "-v", "error", "-i", folder / "клип.mkv", "-pix_fmt", "rgb24", "-f", "rawvideo", "-"]
        self.assertEqual(subprocess.check_output(command)[-3:], bytes([9, 99, 199]))
        self.assertRaises(framewire.RecordingError, framewire.Recorder, framewire.Canvas(), folder / "клип.mkv")

    def test_closing_frees_the_port_although_an_exception_was_kept(self):
        canvas = framewire.Canvas()
        with framewire.Server(canvas, "127.0.0.1:0", web_port=None) as server:
            try:
                framewire.Server(canvas, server.address, web_port=None)
            except framewire.ListenError as error:
                self.kept = error
        framewire.Server(canvas, server.address, web_port=None).close()

    def test_ndi_says_that_its_runtime_is_missing(self):
        self.assertRaises(framewire.NoNdiRuntimeError, framewire.NdiSender, framewire.Canvas())


def run_python(code):
    prelude = "import framewire, logging, numpy, os, threading, time\nlogging.disable()\n"
    result = subprocess.run([sys.executable, "-c", prelude + code],
                            capture_output=True, timeout=60, stdin=subprocess.DEVNULL)
    assert (result.returncode, result.stderr) == (0, b""), result


class Async(unittest.IsolatedAsyncioTestCase):
    async def test_a_loop_gets_each_change_and_ends_with_the_feed(self):
        with framewire.Canvas() as canvas:
            canvas.push(numpy.zeros((4, 4), numpy.uint8))
            seen = []
            async for frame in canvas:
                seen.append(int(frame.grey()[0, 0]))
                canvas.push(numpy.full((4, 4), len(seen), numpy.uint8)) if len(seen) < 4 else canvas.close()
        self.assertEqual(seen, [0, 1, 2, 3])

    async def test_cancelling_at_any_moment_loses_no_change_and_no_sound(self):
        image = noise(8, 200, 3)
        with framewire.Canvas(sound=True) as canvas:
            canvas.push(image)
            copy = (await canvas.next_async(30)).rgb()
            self.assertIsNone(await canvas.next_sound_async(0))
            for step in range(100):
                waits = [asyncio.create_task(each) for each in (canvas.next_async(), canvas.next_sound_async())]
                await asyncio.sleep(0)
                image[:, 2 * step] ^= 255
                canvas.push(image)
                canvas.push_sound(numpy.full((480, 2), step, numpy.int16))
                time.sleep(RANDOM.choice([0, 0.0001, 0.002]))
                for each in waits:
                    each.cancel()
                await asyncio.wait(waits)
                frame = await canvas.next_async(30)
                for x, y, width, height in frame.dirty:
                    copy[y:y + height, x:x + width] = frame.rgb()[y:y + height, x:x + width]
                assert_array_equal(copy, image)
                self.assertEqual((await canvas.next_sound_async(30)).samples[0, 0], step)

    async def test_a_wait_to_settle_is_cancelled_and_leaves_the_frames_alone(self):
        with framewire.Canvas() as canvas:
            canvas.push(image := noise(9, 9, 3))
            with self.assertRaises(asyncio.TimeoutError):
                await asyncio.wait_for(canvas.settled_async(1000, None), 0.05)
            for frame in (await canvas.settled_async(0.01, 30), await canvas.latest_async(), canvas.next(30)):
                assert_array_equal(frame.rgb(), image)


class Waits(unittest.TestCase):
    def test_another_thread_runs_meanwhile_and_can_close_the_feed(self):
        canvas = framewire.Canvas()
        threading.Timer(0.1, canvas.close).start()
        self.assertEqual(list(canvas), [])

    def test_ctrl_c_ends_each_kind_of_wait(self):
        # A shell starts its background jobs with Ctrl-C ignored.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        with socket.create_server(("127.0.0.1", 0)) as mute, framewire.Canvas() as canvas:
            address = f"127.0.0.1:{mute.getsockname()[1]}"
            for wait in (canvas.next, canvas.next_sound, lambda: framewire.Receiver(address)):
                with self.assertRaises(KeyboardInterrupt):
                    threading.Timer(0.1, _thread.interrupt_main).start()
                    wait()

    def test_the_interpreter_leaves_with_everything_open(self):
        run_python("""
capture = framewire.Capture(backend="demo")
server = framewire.Server(capture, "127.0.0.1:0", web_port=None, insecure=True)
receiver = framewire.Receiver(server.address, insecure=True)
pixels = numpy.asarray(capture.next())
for feed in (capture, framewire.Canvas(), framewire.Capture()):
    threading.Thread(target=lambda feed=feed: [frame.grey().size for frame in feed], daemon=True).start()
time.sleep(0.3)""")

    @unittest.skipIf(sys.platform == "win32", "Windows has no fork")
    def test_a_forked_child_leaves_too(self):
        run_python("""
import warnings
warnings.simplefilter("ignore")
capture = framewire.Capture(backend="demo")
capture.next()
if os.fork():
    assert os.wait()[1] == 0
    assert capture.next(30)""")


if __name__ == "__main__":
    unittest.main()
