"""Runs each Python block of the manual. One that loops for ever must end on Ctrl-C."""

import re
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
# Ctrl-C comes once the block has made a feed, and has had time for some frames.
PRELUDE = """
import framewire, os, signal, threading
signal.signal(signal.SIGINT, signal.default_int_handler)
def make_feed(*arguments, original=framewire.Feed.__init__):
    original(*arguments)
    timer = threading.Timer(3, os.kill, [os.getpid(), signal.SIGINT])
    timer.daemon = True
    timer.start()
framewire.Feed.__init__ = make_feed
"""


class Manual(unittest.TestCase):
    def test_every_block_runs(self):
        pages = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
        blocks = [block for page in pages for block in re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL)]
        self.assertGreater(len(blocks), 4)
        for block in blocks:
            with self.subTest(block), tempfile.TemporaryDirectory() as folder:
                result = subprocess.run([sys.executable, "-c", PRELUDE + block], cwd=folder, capture_output=True,
                                        text=True, timeout=120)
                self.assertIn(result.returncode, (0, -signal.SIGINT), result.stderr)


if __name__ == "__main__":
    unittest.main()
