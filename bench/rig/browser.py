"""Plays scenes to framewire's page in Chromium, and prints a Markdown table."""

import argparse

import harness
import markdown_table

COLUMNS = ["fps", "cpu_ms", "view_ms", "p50_ms", "moving_db"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to the rig.")
    parser.add_argument("--scenes", type=lambda text: text.split(","), default="scroll,game", help="scroll,game")
    args, options = parser.parse_known_args()
    markdown_table.print_head(["Scene"], COLUMNS)
    for scene in args.scenes:
        markdown_table.print_row([scene], COLUMNS, harness.run_rig(["framewire-web"], scene, options)["framewire-web"])


if __name__ == "__main__":
    main()
