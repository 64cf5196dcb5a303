"""Prints one table of framewire's jobs, each beside what a user would take instead. Exits 0 if the targets hold."""

import argparse
import sys

import call_jobs
import command_jobs
import harness
import stream_jobs
from markdown_table import print_cells

GROUPS = {"commands": command_jobs.jobs, "calls": call_jobs.jobs, "streams": stream_jobs.jobs}


def in_three_digits(figure: float) -> str:
    return f"{figure:.0f}" if figure >= 100 else f"{figure:#.3g}" if figure >= 1 else f"{figure:.2f}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=GROUPS)
    options = parser.parse_args()
    harness.isolate()

    heads = ["Job", "Unit", "framewire", "Instead", "That takes", "Ratio", "Target"]
    print_cells(heads)
    print("|---" * len(heads) + "|")
    all_hold = True
    for group in [options.only] if options.only else GROUPS:
        for job in GROUPS[group]():
            share = job.ours / job.theirs
            holds = job.most_share is None or share <= job.most_share
            target = "" if job.most_share is None else f"{job.most_share:g}{'' if holds else ', missed'}"
            print_cells([job.name, job.unit, in_three_digits(job.ours), job.peer, in_three_digits(job.theirs),
                         f"{share:.2f}", target])
            all_hold &= holds
    return 0 if all_hold else 1


if __name__ == "__main__":
    sys.exit(main())
