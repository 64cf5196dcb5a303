"""Prints the rig's figures as the tables of docs/performance.md, a row at a time."""

from harness import Row

# column: (heading, digits after the point)
FORMATS = {
    "fps": ("fps", 0),
    "cpu_ms": ("Sender CPU, ms", 2),
    "view_ms": ("Viewer CPU, ms", 2),
    "p50_ms": ("Median latency, ms", 1),
    "p99_ms": ("99th percentile, ms", 1),
    "moving_db": ("Picture, dB", 1),
}
IDENTICAL_DB = 99  # what the stage reports for an exact picture


def print_cells(cells: list[str]) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def print_head(labels: list[str], columns: list[str]) -> None:
    print_cells([*labels, *(FORMATS[column][0] for column in columns)])
    print("|---" * (len(labels) + len(columns)) + "|", flush=True)


def cell(column: str, figure: float) -> str:
    if figure < 0:  # The stage got no sample.
        return "-"
    return "exact" if column == "moving_db" and figure == IDENTICAL_DB else f"{figure:.{FORMATS[column][1]}f}"


def print_row(labels: list[str], columns: list[str], row: Row) -> None:
    print_cells([*labels, *(cell(column, row[column]) for column in columns)])
