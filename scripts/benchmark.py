#!/usr/bin/env python3
"""Measures puzzlemill side by side with its baselines, checks that the answers agree, and prints Markdown tables."""

import argparse
import json
import os
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve()
PROGRAM = TARGET / "release/puzzlemill"
TEXTBOOK = TARGET / "release/examples/textbook"
PEER_MANIFEST = """\
[package]
name = "peer"
edition = "2024"
[dependencies]
soukoban = "=0.1.5"
[profile.release]
lto = true
codegen-units = 1
[workspace]
"""
REPEATS = 3
NODES_FOR_THREADS = 3_000_000
TURN_SECONDS = 0.1
# Each contest game with a name, its textbook method, and the arguments that generate its levels.
CONTEST_GAMES = (
    ("curling", "curling, 20 by 20", "backtracking", "--count 20000 --width 20 --height 20 --density 0.15..0.5"),
    ("push", "one box, 7 by 7", "relaxation", "--count 200000 --density 0..0.3"),
)
BOXOBAN_LEVELS = 1_504_332
BOXOBAN_SUM_OF_OPTIMA = 20_381_601


@dataclass
class Timed:
    """The CPU seconds, wall seconds and peak memory of one run of a program."""

    cpu: float
    wall: float
    peak_mib: float


class Bench:
    """Runs programs in one scratch folder. The last program's standard output stays in the file `output`."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.output, self.out = folder, folder / "output", folder / "run"

    def run(self, *command: object, given: Path = Path(os.devnull)) -> Timed:
        """Runs and times a command, with the file `given` as its standard input. Exits if the command fails."""
        with given.open("rb") as source, self.output.open("wb") as sink:
            start = time.perf_counter()
            child = subprocess.Popen([str(word) for word in command], stdin=source, stdout=sink)
            _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode != 0:
            sys.exit(f"exit {child.returncode} from {command}")
        peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        return Timed(usage.ru_utime + usage.ru_stime, time.perf_counter() - start, peak_bytes / 2**20)

    def answers(self) -> list[str]:
        """Returns the words that the last program printed."""
        return self.output.read_text().split()

    def generate(self, name: str, order: str) -> Path:
        """Generates levels with the arguments in `order`, and returns the path of their file."""
        self.run(PROGRAM, "generate", "--seed", 1, *order.split())
        return self.output.rename(self.folder / name)

    def solve(self, path: Path, *options: object, repeats: int = REPEATS, rates: bool = False) -> Timed:
        """Solves `path` afresh `repeats` times, with every default report, and returns the quickest run.

        No baseline rates difficulty, so that is left out unless `rates` is set.
        """
        options = options if rates else (*options, "--no-rating")
        runs: list[Timed] = []
        for _ in range(repeats):
            shutil.rmtree(self.out, ignore_errors=True)
            runs.append(self.run(PROGRAM, "solve", path, "--out", self.out, "--quiet", *options))
        return min(runs, key=lambda timed: timed.wall)

    def records(self) -> Iterator[dict[str, Any]]:
        """Yields the records of the last `solve`."""
        with (self.out / "levels.jsonl").open(encoding="utf-8") as lines:
            yield from map(json.loads, lines)

    def optima(self) -> list[str]:
        """Returns each level's optimum in the last `solve`, or -1 if it is unsolvable, as `judge` prints them."""
        return ["-1" if record["status"] == "unsolvable" else str(record["optimal"]) for record in self.records()]


class Contender:
    """A group of processes that are timed together. They are suspended except during the group's turns."""

    def __init__(self, commands: Sequence[Sequence[object]], turn_seconds: float) -> None:
        self.turn_seconds, self.wall = turn_seconds, 0.0
        self.children = [subprocess.Popen([str(word) for word in command]) for command in commands]
        self.send(signal.SIGSTOP)

    def send(self, order: signal.Signals) -> None:
        for child in self.children:
            child.send_signal(order)

    def is_done(self) -> bool:
        return all(child.poll() is not None for child in self.children)

    def take_turn(self) -> None:
        """Lets the processes run for one turn, and adds its length to `wall`."""
        start = time.perf_counter()
        self.send(signal.SIGCONT)
        while not self.is_done() and time.perf_counter() - start < self.turn_seconds:
            time.sleep(0.005)
        self.send(signal.SIGSTOP)
        self.wall += time.perf_counter() - start


def run_by_turns(contenders: list[Contender]) -> None:
    """Runs the contenders in short turns until all end, so that a machine's drifting speed affects them equally."""
    try:
        while waiting := [contender for contender in contenders if not contender.is_done()]:
            for contender in waiting:
                contender.take_turn()
    finally:
        for contender in contenders:
            contender.send(signal.SIGKILL)
    for child in (child for contender in contenders for child in contender.children):
        if child.returncode != 0:
            sys.exit(f"exit {child.returncode} from {child.args!r}")


def row(*cells: object) -> None:
    """Prints one row of a Markdown table."""
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def table(*headings: str) -> None:
    """Prints the header of a Markdown table."""
    print()
    row(*headings)
    row(*["---"] * len(headings))


def compare(work: str, beside: str, ours: tuple[float, list[str]], theirs: tuple[float, list[str]]) -> None:
    """Prints a row that compares two pairs of seconds and answers. Exits if the answers differ."""
    if ours[1] != theirs[1]:
        sys.exit(f"{work}: the answers differ from those of {beside}")
    each = [f"{seconds / len(answers) * 1e6:,.2f} µs" for seconds, answers in (ours, theirs)]
    row(work, beside, *each, f"{theirs[0] / ours[0]:.1f}")


def contest_games(bench: Bench) -> None:
    """Compares `judge` and `solve` with the textbook methods, on curling and on levels with one box."""
    for game, name, method, order in CONTEST_GAMES:
        path = bench.generate(game, f"{game} {order}")
        textbook = bench.run(TEXTBOOK, path).cpu, bench.answers()
        judged = min(bench.run(PROGRAM, "judge", game, path).cpu for _ in range(REPEATS)), bench.answers()
        compare(f"{name}, `judge`", f"textbook {method}", judged, textbook)
        compare(f"{name}, `solve`", f"textbook {method}", (bench.solve(path, "-j", 1).cpu, bench.optima()), textbook)


def rating(bench: Bench, packs: list[Path]) -> None:
    """Prints what rating adds to the time of `solve`, on the contest games and on `packs`."""
    table("levels", "a level takes", "with `--no-rating`", "ratio")
    generated = {name: bench.generate(game, f"{game} {order}") for game, name, _, order in CONTEST_GAMES}
    for name, path in (generated | {pack.name: pack for pack in packs}).items():
        rated, bare = (bench.solve(path, "-j", 1, rates=rates).cpu for rates in (True, False))
        levels = len(bench.optima())
        row(name, *(f"{seconds / levels * 1e6:,.1f} µs" for seconds in (rated, bare)), f"{rated / bare:.1f}")


def build_peer() -> Path:
    """Builds benchmark-peer.rs in a project of its own, and returns the path of the binary."""
    project = TARGET / "peer"
    (project / "src").mkdir(parents=True, exist_ok=True)
    (project / "Cargo.toml").write_text(PEER_MANIFEST)
    shutil.copy2(ROOT / "scripts/benchmark-peer.rs", project / "src/main.rs")
    subprocess.run(["cargo", "build", "--release", "--quiet", "--target-dir", "target"], cwd=project, check=True)
    return project / "target/release/peer"


def many_boxes(bench: Bench, pack: Path | None) -> None:
    """Compares `solve` with the soukoban crate on levels with several boxes, and two threads with one."""
    name = pack.name if pack else "4 boxes, generated"
    pack = pack or bench.generate("boxes", "push --count 1000 --boxes 4 --density 0.3..0.4 --optimal 14..")
    bench.solve(pack, repeats=1)
    bench.run(PROGRAM, "export", bench.out, "--top", 1000)
    boards = [json.loads(line)["board"] + "\n" for line in bench.output.read_text().splitlines()]
    peer, sample = build_peer(), bench.folder / "sample"
    for objective, count in (("pushes", 1000), ("moves", 200)):
        sample.write_text("".join(boards[:count]))
        theirs = bench.run(peer, objective, given=sample).cpu, bench.answers()
        ours = bench.solve(sample, "-j", 1, "--objective", objective).cpu, bench.optima()
        compare(f"{name}, fewest {objective}", "soukoban 0.1.5", ours, theirs)
    one, two = ((bench.solve(pack, "-j", j, "--objective", "moves-pushes").wall, bench.optima()) for j in (1, 2))
    compare(f"{name}, two threads (wall time)", "one thread", two, one)


def sampled(bench: Bench, levels: Path, every: int) -> Path:
    """Writes each `every`-th level of a pack or folder to one pack, and returns its path."""
    bench.solve(levels, "--node-limit", 1, repeats=1)
    bench.run(PROGRAM, "export", bench.out)
    boards = [json.loads(line)["board"] + "\n" for line in bench.output.read_text().splitlines()]
    sample = bench.folder / "sample.xsb"
    sample.write_text("".join(boards[every - 1 :: every]))
    return sample


def strength(bench: Bench, sources: list[Path], every: int, objective: str) -> None:
    """Prints how many sampled levels get a solution or a proof in 10 seconds, and how long the solutions are."""
    quantity = objective.partition("-")[0]
    table("levels from", "objective", "levels", "with a solution", "proven optimal", "length over the lower bounds")
    for source in sources:
        bench.solve(sampled(bench, source, every), "--time-limit", "10s", "--objective", objective, repeats=1)
        records = list(bench.records())
        found = [record for record in records if record["solution"] is not None]
        proven = sum(record["status"] == "solved" for record in found)
        length = sum(record[f"solution_{quantity}"] for record in found)
        bound = sum(record["lower_bound"] for record in found)
        excess = f"{length / bound - 1:.1%}" if bound else ""
        row(source.name, objective, len(records), len(found), proven, excess)


def first_solutions(bench: Bench, sources: list[Path], every: int) -> None:
    """Prints how many sampled levels get any solution in 10 seconds. It uses `check`, which stops at the first."""
    table("levels from", "levels", "with a solution")
    for source in sources:
        sample = sampled(bench, source, every)
        levels = sample.read_text().count("\n\n")
        bench.run(PROGRAM, "check", sample, "--time-limit", "10s", "--format", "json", "--quiet")
        codes = [json.loads(line)["code"] for line in bench.output.read_text().splitlines()]
        row(source.name, levels, levels - codes.count("undecided"))


def threads(bench: Bench, pack: Path, every: int) -> None:
    """Prints how much faster two threads search one level than one thread does.

    Each level is searched alone, to the same node limit. Levels that end before that limit are left out.
    Two separate programs share nothing, so they show the most that this machine's second core can give.
    """
    level = bench.folder / "level.xsb"

    def solving(name: str, count: int) -> list[object]:
        limits = ["--node-limit", NODES_FOR_THREADS, "--time-limit", "1h"]
        return [PROGRAM, "solve", level, "--out", bench.out / name, "--quiet", "--no-rating", "-j", count, *limits]

    table("level", "status", "speed of two threads, over one", "of two programs", "share of that")
    figures: list[tuple[float, float, float]] = []
    for number, board in enumerate(sampled(bench, pack, every).read_text().split("\n\n")[:-1], 1):
        level.write_text(board)
        shutil.rmtree(bench.out)
        one = Contender([solving("one", 1)], TURN_SECONDS)
        two = Contender([solving("two", 2)], TURN_SECONDS / 2)
        pair = Contender([solving("first", 1), solving("second", 1)], TURN_SECONDS)
        run_by_turns([one, two, pair])
        record = json.loads((bench.out / "two/levels.jsonl").read_text())
        if record["reason"] == "node-limit":
            gain, ceiling = one.wall / two.wall, 2 * one.wall / pair.wall
            figures.append((gain, ceiling, gain / ceiling))
            row(number * every, record["status"], *(f"{figure:.2f}" for figure in figures[-1]))
    if figures:
        row("median", "", *(f"{statistics.median(column):.2f}" for column in zip(*figures, strict=True)))


def boxoban(bench: Bench, folder: Path) -> None:
    """Solves all of Boxoban, checks the sum of the optima, and prints the time and memory taken."""
    timed = bench.solve(folder, repeats=1)
    optima = Counter(record["optimal"] for record in bench.records() if record["status"] == "solved")
    levels, total = optima.total(), sum(optimum * count for optimum, count in optima.items())
    if (levels, total) != (BOXOBAN_LEVELS, BOXOBAN_SUM_OF_OPTIMA):
        sys.exit(f"{levels:,} optima add up to {total:,}; Boxoban's {BOXOBAN_LEVELS:,} make {BOXOBAN_SUM_OF_OPTIMA:,}")
    table("levels", "sum of optima", "wall time", "CPU time", "peak memory")
    row(f"{levels:,}", f"{total:,}", f"{timed.wall:.1f} s", f"{timed.cpu:.1f} s", f"{timed.peak_mib:.0f} MiB")


def growth(bench: Bench) -> None:
    """Prints how time, memory and the run folder grow with the number of levels."""
    table("levels", "wall time", "CPU time", "peak memory", "peak memory, resumed", "run folder")
    for count in (100_000, 1_000_000, 10_000_000):
        path = bench.generate("growth", f"push --count {count}")
        first = bench.solve(path, repeats=1)
        size = sum(file.stat().st_size for file in bench.out.iterdir())
        resumed = bench.run(PROGRAM, "solve", path, "--out", bench.out, "--quiet", "--no-rating")
        memory = [f"{timed.peak_mib:.0f} MiB" for timed in (first, resumed)]
        row(f"{count:,}", f"{first.wall:.1f} s", f"{first.cpu:.1f} s", *memory, f"{size / 1e6:,.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pack", type=Path, help="small levels with several boxes (default: generated ones)")
    parser.add_argument(
        "--strength", type=Path, nargs="+", metavar="PATH", help="instead, solve packs or folders at 10 s"
    )
    parser.add_argument("--threads", type=Path, metavar="PATH", help="instead, give each level two threads")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every N-th level of those")
    parser.add_argument("--objective", default="pushes", help="with --strength: pushes (default), another, or any")
    parser.add_argument("--boxoban", type=Path, metavar="FOLDER", help="instead, solve all of it and check the optima")
    parser.add_argument("--rating", type=Path, nargs="+", metavar="PATH", help="instead, time the rating of packs")
    parser.add_argument("--growth", action="store_true", help="instead, run up to ten million levels (needs 20 GB)")
    arguments = parser.parse_args()
    if arguments.every < 1:
        parser.error("--every must be at least 1")
    build = ["cargo", "build", "--release", "--quiet", "--bins", "--example", "textbook"]
    subprocess.run(build, cwd=ROOT, check=True)
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        if arguments.strength and arguments.objective == "any":
            first_solutions(bench, arguments.strength, arguments.every)
        elif arguments.strength:
            strength(bench, arguments.strength, arguments.every, arguments.objective)
        if arguments.threads:
            threads(bench, arguments.threads, arguments.every)
        if arguments.boxoban:
            boxoban(bench, arguments.boxoban)
        if arguments.growth:
            growth(bench)
        if arguments.rating:
            rating(bench, arguments.rating)
        if not any((arguments.strength, arguments.threads, arguments.boxoban, arguments.growth, arguments.rating)):
            table("work", "beside", "a level takes", "there it takes", "ratio")
            contest_games(bench)
            many_boxes(bench, arguments.pack)


if __name__ == "__main__":
    main()
