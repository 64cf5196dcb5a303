"""Plays each film full screen. Exits 0 if no film costs the sender more than twice what the photo does."""

import argparse
import sys

import films
from harness import Row, run_rig

MOST_TIMES_PHOTO = 2
COLUMNS = ["fps", "cpu_ms", "p50_ms", "kb", "moving_db", "exact_ms"]


def measure(film: str, options: list[str]) -> Row:
    content = [] if film == "photo" else ["--film", film]
    return run_rig(["framewire"], "game", [*content, *options])["framewire"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to the rig.")
    parser.add_argument("--films", type=lambda text: text.split(","), default=films.NAMES, help=",".join(films.NAMES))
    args, options = parser.parse_known_args()
    print(f"{'film':10}" + "".join(f"{column:>10}" for column in [*COLUMNS, "of photo"]))
    costs_ms: list[float] = []
    for film in ["photo", *args.films]:
        row = measure(film, options)
        costs_ms.append(row["cpu_ms"])
        figures = [*(row[column] for column in COLUMNS), costs_ms[-1] / costs_ms[0]]
        print(f"{film:10}" + "".join(f"{figure:10.2f}" for figure in figures), flush=True)
    sys.exit(max(costs_ms) > MOST_TIMES_PHOTO * costs_ms[0])


if __name__ == "__main__":
    main()
