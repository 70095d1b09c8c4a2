#!/usr/bin/env python3
"""Measures the installed package's oracle beside `solve_many` on one thread, and prints a Markdown table."""

import argparse
import itertools
import time
from collections.abc import Callable
from pathlib import Path
from typing import Literal, TypeVar

import numpy as np
from numpy.typing import NDArray

import puzzlemill as pm

T = TypeVar("T")
Grids = NDArray[np.uint8]
Objective = Literal["pushes", "moves"]

# The number of each character of XSB in gym-sokoban is its index here.
SIGNS = "# .*$@+"
FLOOR, GOAL, PLAYER, PLAYER_ON_GOAL = map(SIGNS.index, " .@+")
# For each number, that of the same cell without the player.
WITHOUT_PLAYER = np.array([SIGNS.index(sign) for sign in "# .*$ ."], np.uint8)
STEPS = {"u": (-1, 0), "d": (1, 0), "l": (0, -1), "r": (0, 1)}
ROOMS = 20
POSITIONS_PER_ROOM = 100
# The array is repeated this often, so that the call's fixed cost does not count.
ARRAY_REPEATS = 100
ROUNDS = 3


def along_a_solution(level: pm.Level) -> list[Grids]:
    """Returns the level's position before each move of a solution."""
    assert level.board is not None
    grid = np.array([[SIGNS.index(sign) for sign in row] for row in level.board.splitlines()], np.uint8)
    is_goal = np.isin(grid, [SIGNS.index(sign) for sign in ".*+"])
    player = np.argwhere(grid >= PLAYER)[0]
    grids = []
    for letter in pm.solve(level, objective="moves", rating=False).solution or "":
        grids.append(grid.copy())
        before, after, beyond = (tuple(player + np.multiply(STEPS[letter.lower()], steps)) for steps in range(3))
        grid[before] = GOAL if is_goal[before] else FLOOR
        grid[after] = PLAYER_ON_GOAL if is_goal[after] else PLAYER
        if letter.isupper():
            grid[beyond] = SIGNS.index("*" if is_goal[beyond] else "$")
        player = np.array(after)
    return grids


def positions(level: pm.Level, random: np.random.Generator) -> list[Grids]:
    """Returns different positions of a level: the boxes as along its solution, and the player anywhere."""
    found = {}
    for grid in along_a_solution(level):
        without_player = WITHOUT_PLAYER[grid]
        for cell in map(tuple, np.argwhere(np.isin(without_player, [FLOOR, GOAL]))):
            moved = without_player.copy()
            moved[cell] = PLAYER if moved[cell] == FLOOR else PLAYER_ON_GOAL
            found[moved.tobytes()] = moved
    grids = np.stack(list(found.values()))
    is_live = pm.Oracle(legend="gym-sokoban").label(grids).distance > 0
    return list(random.permutation(grids[is_live])[: 2 * POSITIONS_PER_ROOM])


def as_text(grids: list[Grids]) -> list[str]:
    """Returns the positions in XSB."""
    return ["\n".join("".join(SIGNS[number] for number in row) for row in grid) for grid in grids]


def timed(work: Callable[[], T]) -> tuple[T, float]:
    """Returns the result of `work`, and the CPU seconds that it took."""
    start = time.process_time()
    return work(), time.process_time() - start


def one_round(first: list[Grids], second: list[Grids], objective: Objective) -> list[float]:
    """Returns the seconds a position for `solve_many`, new rooms, known rooms and an array, and the bytes a room."""
    texts, later_texts = as_text(first), as_text(second)
    results, solving = timed(lambda: pm.solve_many(texts, objective=objective, threads=1, rating=False))
    oracle = pm.Oracle(objective=objective, threads=1)
    labels, cold = timed(lambda: oracle.label(texts))
    if labels.distance.tolist() != [result.optimal for result in results]:
        raise SystemExit("the oracle's distances differ from those of solve_many")
    _, warm = timed(lambda: oracle.label(later_texts))

    of_arrays = pm.Oracle(objective=objective, legend="gym-sokoban", threads=1)
    of_arrays.label(first)
    array = np.stack(second * ARRAY_REPEATS)
    _, from_array = timed(lambda: of_arrays.label(array))
    seconds = [solving / len(first), cold / len(first), warm / len(second), from_array / len(array)]
    return [*seconds, oracle.memory_used / ROOMS]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pack", type=Path, help="rooms of one size, such as a file of Boxoban")
    levels = itertools.islice(pm.read(parser.parse_args().pack), ROOMS)
    random = np.random.default_rng(1)
    by_room = [positions(level, random) for level in levels]
    first, second = ([grid for grids in by_room for grid in grids[half::2]] for half in (0, 1))

    print("| objective | `solve_many` | new rooms | known rooms | known rooms, from an array | memory a room |")
    print("|---" * 6 + "|")
    objectives: tuple[Objective, ...] = ("moves", "pushes")
    for objective in objectives:
        *seconds, size = map(min, zip(*(one_round(first, second, objective) for _ in range(ROUNDS)), strict=True))
        rates = " | ".join(f"{1 / each:,.0f} ({seconds[0] / each:,.0f}×)" for each in seconds)
        print(f"| {objective} | {rates} | {size / 1024:,.0f} KiB |")


if __name__ == "__main__":
    main()
