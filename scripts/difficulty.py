#!/usr/bin/env python3
"""Prints the tables of docs/difficulty.md, from files given by path."""

import argparse
import csv
import json
import statistics
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import naive_player

ROOT = Path(__file__).resolve().parent.parent
GRADES = ("trivial", "easy", "medium", "hard", "expert")
# A correlation within a collection of fewer levels would be mostly noise.
MIN_COLLECTION_SIZE = 8
# Large levels get the same work on every machine.
LIMIT = ("--node-limit", 1_000_000)
# How many levels of a set are compared with the exact surprisal, which is slow to work out.
EXACT_SAMPLE = 50

Record = dict[str, Any]
Measure = Callable[[Record], float]


def solve(program: Path, *arguments: object) -> list[Record]:
    """Runs `solve` with these arguments, and returns each level's record with its board."""
    with tempfile.TemporaryDirectory() as run:
        subprocess.run([program, "solve", *map(str, arguments), "--out", run, "--quiet"], check=True)
        exported = subprocess.run([program, "export", run], check=True, capture_output=True, text=True)
    return [json.loads(line) for line in exported.stdout.splitlines()]


def column(name: str) -> Measure:
    """Returns the measure that reads the field `name` of a record."""
    return lambda record: float(record[name])


MEASURES: dict[str, Measure] = {
    "the score": column("difficulty"),
    "`surprisal`": column("surprisal"),
    "`box_lines`": column("box_lines"),
    "`detour`": column("detour"),
    "`effort`": column("effort"),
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


def rated(records: list[Record]) -> list[Record]:
    """Returns the records that have a difficulty."""
    return [record for record in records if record["difficulty"] is not None]


def grades(levels: list[dict[str, str]], records: list[Record]) -> None:
    """Prints how often players' attempts succeed on the levels of each grade."""
    table("grade", "levels", "attempts that succeed: median", "middle half of the levels")
    for grade in GRADES:
        graded = [level for level, record in zip(levels, records, strict=True) if record["grade"] == grade]
        shares = [int(level["solved"]) / int(level["played"]) for level in graded]
        if len(shares) > 1:
            low, median, high = statistics.quantiles(shares, method="inclusive")
            row(grade, len(shares), f"{median:.0%}", f"{low:.0%} to {high:.0%}")


def failures(levels: list[dict[str, str]], records: list[Record]) -> None:
    """Prints how well each measure predicts the share of players' attempts that fail."""
    failing = [1 - int(level["solved"]) / int(level["played"]) for level in levels]
    collections = [level["collection"] for level in levels]
    groups = [[index for index, other in enumerate(collections) if other == name] for name in set(collections)]
    groups = [group for group in groups if len(group) >= MIN_COLLECTION_SIZE]

    def among(measure: Measure, indices: Sequence[int]) -> float:
        values = [measure(records[index]) for index in indices]
        return spearman(values, [failing[index] for index in indices]) if len(set(values)) > 1 else 0.0

    def within_collections(measure: Measure) -> float:
        return sum(among(measure, group) * len(group) for group in groups) / sum(map(len, groups))

    by_measure(f"Players' failures ({len(levels)} levels)", lambda measure: among(measure, range(len(levels))))
    by_measure(f"The same within each of {len(groups)} collections, on average", within_collections)


def order_of_a_pack(name: str, records: list[Record]) -> None:
    """Prints how well each measure correlates with the order of a pack that runs from easy to hard."""
    title = f"The order of {name} ({len(records)})"
    by_measure(title, lambda measure: spearman(list(map(measure, records)), range(len(records))))


def separation(name: str, records: list[Record], unfiltered: list[Record]) -> None:
    """Prints how well each measure separates one of Boxoban's sets from its unfiltered levels."""
    title = f"AUC, {name} ({len(records):,}) against unfiltered ({len(unfiltered):,})"
    by_measure(title, lambda measure: auc(list(map(measure, records)), list(map(measure, unfiltered))))


def spread(name: str, records: list[Record]) -> None:
    """Prints the quartiles of a set's scores, and how many of its levels are in each grade."""
    quartiles = statistics.quantiles(record["difficulty"] for record in records)
    counts = [sum(record["grade"] == grade for record in records) for grade in GRADES]
    row(name, ", ".join(f"{score:.0f}" for score in quartiles), *counts)


def agreement(pairs: list[tuple[float, float]]) -> list[object]:
    """Returns the number of pairs of surprisals, their rank correlation, and the first's median ratio to the second."""
    ratio = statistics.median(one / other for one, other in pairs if other > 0.1)
    return [len(pairs), spearman([one for one, _ in pairs], [other for _, other in pairs]), ratio]


def methods(program: Path, name: str, records: list[Record]) -> None:
    """Prints how the survey compares with the exact surprisal, and the estimate along a solution with the survey."""
    surveyed = [record for record in records if record["optimal_solutions"]]
    sample = surveyed[:: max(1, len(surveyed) // EXACT_SAMPLE)][:EXACT_SAMPLE]
    exact = [(record["surprisal"], naive_player.surprisal(record["board"])) for record in sample]
    with tempfile.NamedTemporaryFile("w", suffix=".sok") as pack:
        pack.writelines(f"{record['board']}\nSolution\n{record['solution']}\n\n" for record in surveyed)
        pack.flush()
        # With one node a level is seldom proven, so it is rated along its stored solution.
        hurried = solve(program, pack.name, "--node-limit", 1)
    both = zip(hurried, surveyed, strict=True)
    estimated = [(one["surprisal"], other["surprisal"]) for one, other in both if one["difficulty_estimated"]]
    row(name, *agreement([(bits, true) for bits, true in exact if true is not None]), *agreement(estimated))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("players", type=Path, help="CSV with the columns collection, played, solved and board")
    parser.add_argument("--pack", type=Path, action="append", default=[], help="one that runs from easy to hard")
    parser.add_argument("--large", type=Path, action="append", default=[], help="a pack of large levels")
    parser.add_argument("--boxoban", type=Path, metavar="FOLDER")
    parser.add_argument("--program", type=Path, default=ROOT / "target/release/puzzlemill", help="another build")
    options = parser.parse_args()
    program = options.program

    with options.players.open(encoding="utf-8", newline="") as file:
        levels = list(csv.DictReader(file))
    played = solve(program, options.players, "--field", "board")
    packs = {path.stem: rated(solve(program, path, *LIMIT)) for path in options.pack}
    large = {path.stem: rated(solve(program, path, *LIMIT)) for path in options.large}
    boxoban = {}
    if options.boxoban:
        paths = {"unfiltered": "unfiltered/valid/000.txt", "medium": "medium/valid/000.txt", "hard": "hard"}
        boxoban = {f"Boxoban {name}": solve(program, options.boxoban / path) for name, path in paths.items()}
    small = {"Players' levels": played, **packs, **boxoban}

    grades(levels, played)
    table("levels", "quartiles", *GRADES)
    for name, records in (small | large).items():
        spread(name, records)
    table("Spearman's correlation, or AUC", *MEASURES)
    failures(levels, played)
    for name, records in packs.items():
        order_of_a_pack(name, records)
    for name, records in list(boxoban.items())[1:]:
        separation(name, records, boxoban["Boxoban unfiltered"])
    agreement_headings = "correlation", "ratio"
    table(
        "", "survey against exact: levels", *agreement_headings, "estimate against survey: levels", *agreement_headings
    )
    for name, records in small.items():
        methods(program, name, records)


if __name__ == "__main__":
    main()
