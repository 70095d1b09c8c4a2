#!/usr/bin/env python3
"""Prints the tables of docs/difficulty.md, from files given by path."""

import argparse
import csv
import json
import math
import statistics
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
GRADES = ("trivial", "easy", "medium", "hard", "expert")
# A correlation within a collection of fewer levels would be mostly noise.
MIN_COLLECTION_SIZE = 8

Record = dict[str, Any]
Measure = Callable[[Record], float]


def solve(program: Path, *arguments: object) -> list[Record]:
    """Runs `solve` with these arguments, and returns each level's record with its board."""
    with tempfile.TemporaryDirectory() as run:
        subprocess.run([program, "solve", *map(str, arguments), "--out", run, "--quiet"], check=True)
        exported = subprocess.run([program, "export", run], check=True, capture_output=True, text=True)
    return [json.loads(line) for line in exported.stdout.splitlines()]


def area(board: str) -> dict[tuple[int, int], str]:
    """Returns the character of each cell that the player could reach with the boxes removed, by row and column."""
    cells = {(y, x): sign for y, row in enumerate(board.splitlines()) for x, sign in enumerate(row) if sign != "#"}
    waiting = [cell for cell, sign in cells.items() if sign in "@+"]
    reached: dict[tuple[int, int], str] = {}
    while waiting:
        y, x = cell = waiting.pop()
        if cell in cells and cell not in reached:
            reached[cell] = cells[cell]
            waiting += [(y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)]
    return reached


def effort(record: Record) -> float:
    """Returns the effort term of the score: the record's `effort`, or its pushes less its `detour` if that is more."""
    return float(max(record["effort"], record["solution_pushes"] - record["detour"]))


def open_squares(record: Record) -> float:
    """Returns the number of 2 by 2 squares of floor in the player's area."""
    cells = area(record["board"])
    return sum({(y, x + 1), (y + 1, x), (y + 1, x + 1)} <= cells.keys() for y, x in cells)


def on_goals(record: Record) -> float:
    """Returns the number of boxes in the player's area that start on goals."""
    return list(area(record["board"]).values()).count("*")


def column(name: str) -> Measure:
    """Returns the measure that reads the field `name` of a record."""
    return lambda record: float(record[name])


MEASURES: dict[str, Measure] = {
    "the score": column("difficulty"),
    "`effort`": column("effort"),
    "open squares": open_squares,
    "`detour`": column("detour"),
    "`walking`": column("walking"),
    "`box_changes`": column("box_changes"),
    "pushes": column("solution_pushes"),
}


def ranks(values: Sequence[float]) -> list[float]:
    """Returns the rank of each value, counted from 1. Equal values share their mean rank."""
    ordered = sorted(values)
    last = {value: rank for rank, value in enumerate(ordered, 1)}
    first = {value: rank for rank, value in reversed(list(enumerate(ordered, 1)))}
    return [(first[value] + last[value]) / 2 for value in values]


def spearman(one: Sequence[float], other: Sequence[float]) -> float:
    """Returns Spearman's rank correlation of two sequences."""
    return statistics.correlation(ranks(one), ranks(other))


def auc(harder: list[float], easier: list[float]) -> float:
    """Returns the chance that a random value of `harder` exceeds one of `easier`. A tie counts half."""
    wins = sum(ranks(harder + easier)[: len(harder)]) - len(harder) * (len(harder) + 1) / 2
    return wins / len(harder) / len(easier)


def least_squares(rows: list[list[float]], wanted: list[float]) -> list[float]:
    """Returns the weights that best fit `rows` to `wanted`, by Gauss-Jordan elimination of the normal equations."""
    size = len(rows[0])
    joined = [[*row, value] for row, value in zip(rows, wanted, strict=True)]
    system = [[sum(row[i] * row[j] for row in joined) for j in range(size + 1)] for i in range(size)]
    for i in range(size):
        system[i] = [value / system[i][i] for value in system[i]]
        for j in set(range(size)) - {i}:
            system[j] = [value - system[j][i] * pivot for value, pivot in zip(system[j], system[i], strict=True)]
    return [equation[size] for equation in system]


def held_out(terms: list[list[float]], failing: list[float], collections: list[str]) -> float:
    """Returns the rank correlation with `failing` when each collection is predicted by a fit to the others."""
    wanted = ranks(failing)
    weights = {}
    for left_out in set(collections):
        kept = [index for index, name in enumerate(collections) if name != left_out]
        weights[left_out] = least_squares([terms[index] for index in kept], [wanted[index] for index in kept])
    predicted = [
        sum(term * weight for term, weight in zip(row, weights[name], strict=True))
        for row, name in zip(terms, collections, strict=True)
    ]
    return spearman(predicted, failing)


def terms_of_the_score(record: Record) -> list[float]:
    """Returns the terms that the difficulty score weighs, beginning with a constant."""
    counts = effort(record), min(open_squares(record), 24), min(on_goals(record), 3)
    return [1.0, *(math.log2(1 + count) for count in counts)]


def row(*cells: object) -> None:
    """Prints one row of a Markdown table."""
    print("| " + " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells) + " |")


def table(*headings: str) -> None:
    """Prints the header of a Markdown table."""
    print()
    row(*headings)
    print("|---" * len(headings) + "|")


def by_measure(name: str, figure: Callable[[Measure], float]) -> None:
    """Prints a table row with the value of `figure` for each of the measures."""
    row(name, *map(figure, MEASURES.values()))


def players(program: Path, path: Path) -> None:
    """Prints how well the grades and each measure predict the share of players' attempts that fail."""
    with path.open(encoding="utf-8", newline="") as file:
        levels = list(csv.DictReader(file))
    records = solve(program, path, "--field", "board")
    failing = [1 - int(level["solved"]) / int(level["played"]) for level in levels]
    collections = [level["collection"] for level in levels]
    groups = [[index for index, other in enumerate(collections) if other == name] for name in set(collections)]
    groups = [group for group in groups if len(group) >= MIN_COLLECTION_SIZE]

    def among(measure: Measure, indices: Sequence[int]) -> float:
        values = [measure(records[index]) for index in indices]
        return spearman(values, [failing[index] for index in indices]) if len(set(values)) > 1 else 0.0

    def within_collections(measure: Measure) -> float:
        return sum(among(measure, group) * len(group) for group in groups) / sum(map(len, groups))

    table("grade", "levels", "attempts that succeed: median", "middle half of the levels")
    for grade in GRADES:
        shares = [1 - share for share, record in zip(failing, records, strict=True) if record["grade"] == grade]
        if len(shares) > 1:
            low, median, high = statistics.quantiles(shares)
            row(grade, len(shares), f"{median:.0%}", f"{low:.0%} to {high:.0%}")
    figure = held_out(list(map(terms_of_the_score, records)), failing, collections)
    print(f"\nWith each collection left out of the fit: {figure:.2f}")
    table("", *MEASURES)
    by_measure(f"Players' failures ({len(levels)} levels)", lambda measure: among(measure, range(len(levels))))
    by_measure(f"The same within each of {len(groups)} collections, on average", within_collections)


def order_of_a_pack(program: Path, path: Path) -> None:
    """Prints how well each measure correlates with the order of a pack that runs from easy to hard."""
    records = [record for record in solve(program, path, "--node-limit", 1_000_000) if record["difficulty"] is not None]
    name = f"The order of {path.stem} ({len(records)})"
    by_measure(name, lambda measure: spearman(list(map(measure, records)), range(len(records))))


def boxoban(program: Path, folder: Path) -> None:
    """Prints how well each measure separates Boxoban's hard and medium levels from its unfiltered ones."""
    unfiltered = solve(program, folder / "unfiltered/valid/000.txt", folder / "unfiltered/test")

    def against_unfiltered(name: str, path: Path) -> None:
        records = solve(program, path)
        title = f"AUC, Boxoban {name} ({len(records):,}) against unfiltered ({len(unfiltered):,})"
        by_measure(title, lambda measure: auc(list(map(measure, records)), list(map(measure, unfiltered))))

    against_unfiltered("hard", folder / "hard")
    against_unfiltered("medium", folder / "medium/valid/000.txt")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("players", type=Path, help="CSV with the columns collection, played, solved and board")
    parser.add_argument("--pack", type=Path, action="append", default=[], help="one that runs from easy to hard")
    parser.add_argument("--boxoban", type=Path, metavar="FOLDER")
    parser.add_argument("--program", type=Path, default=ROOT / "target/release/puzzlemill", help="another build")
    options = parser.parse_args()
    players(options.program, options.players)
    for pack in options.pack:
        order_of_a_pack(options.program, pack)
    if options.boxoban:
        boxoban(options.program, options.boxoban)


if __name__ == "__main__":
    main()
