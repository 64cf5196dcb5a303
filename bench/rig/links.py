"""Plays a game at 60 Hz over slow and uneven links, through framewire and x264, and prints a Markdown table.

The exit code is 1 if a case could not run.
"""

import argparse
import sys

import films
import harness
import markdown_table
from shaping import LINKS

COLUMNS = ["fps", "cpu_ms", "p50_ms", "p99_ms", "moving_db"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to the rig.")
    parser.add_argument("--cases", nargs="+", default=list(LINKS), choices=LINKS)
    parser.add_argument("--film", default="voxel", choices=films.NAMES)
    parser.add_argument("--no-peer", action="store_true", help="leave x264 out")
    parser.add_argument("--seconds", default="6", help="for each case; `falling` needs 6 to fall and return")
    args, options = parser.parse_known_args()
    pairs = ["framewire"] if args.no_peer else ["framewire", "x264-capped"]
    options = ["--hz", "60", "--film", args.film, "--seconds", args.seconds, *options]

    markdown_table.print_head(["Link", "Sender"], COLUMNS)
    all_ran = True
    for case in args.cases:
        try:
            rows = harness.run_rig(pairs, "game", ["--link", case, *options])
        except harness.RigFailed:
            markdown_table.print_cells([LINKS[case].title, "could not run", *[""] * len(COLUMNS)])
            all_ran = False
            continue
        for pair, row in rows.items():
            markdown_table.print_row([LINKS[case].title, pair], COLUMNS, row)
    return 0 if all_ran else 1


if __name__ == "__main__":
    sys.exit(main())
