"""The exact surprisal of a small Sokoban level, from the whole graph of pushes. It is a slow, plain yardstick."""

import functools
import math

# A level with more positions than this is given up.
MAX_POSITIONS = 10_000
STEPS = (1, 1j, -1, -1j)

# A cell is its column plus its row times the imaginary unit, so that a step is an addition.
Cell = complex
Cells = frozenset[Cell]
# The boxes, and the area that the player can walk in.
Position = tuple[Cells, Cells]


def flood(start: Cell, free: Cells) -> Cells:
    """Returns the cells of `free` that can be walked to from `start`."""
    reached = {start}
    waiting = [start]
    while waiting:
        cell = waiting.pop()
        found = [cell + step for step in STEPS if cell + step in free and cell + step not in reached]
        reached.update(found)
        waiting += found
    return frozenset(reached)


class Room:
    """The floor and the goals of a level, as the naive player sees them."""

    def __init__(self, floor: Cells, goals: Cells) -> None:
        self.floor = floor
        self.goals = goals
        self.distances = [self.pushes_to(goal) for goal in goals]
        self.bound = functools.cache(self.matching)

    def pushes_to(self, goal: Cell) -> dict[Cell, int]:
        """Returns the pushes that take a lone box from each cell to `goal`, if the player can always get behind it."""
        distances = {goal: 0}
        queue = [goal]
        for cell in queue:
            for step in STEPS:
                if {cell + step, cell + 2 * step} <= self.floor and cell + step not in distances:
                    distances[cell + step] = distances[cell] + 1
                    queue.append(cell + step)
        return distances

    def matching(self, boxes: Cells) -> int | None:
        """Returns the fewest pushes that give each box a goal of its own, or None if there is no such way."""
        by_goals_taken = {0: 0}
        for box in boxes:
            before, by_goals_taken = by_goals_taken, {}
            for taken, total in before.items():
                for goal, distances in enumerate(self.distances):
                    if box in distances and not taken >> goal & 1:
                        pushes = total + distances[box]
                        by_goals_taken[taken | 1 << goal] = min(pushes, by_goals_taken.get(taken | 1 << goal, pushes))
        return min(by_goals_taken.values(), default=None)

    def is_in_dead_square(self, box: Cell, boxes: Cells) -> bool:
        """Returns whether `box` is in a square of four walls and boxes that holds a box off its goal."""
        squares = ({box, box + step, box + step * 1j, box + step * (1 + 1j)} & self.floor for step in STEPS)
        return any(square <= boxes and not square <= self.goals for square in squares)

    def choices(self, position: Position) -> list[tuple[Position, float]]:
        """Returns the position after each push that is not dead at a glance, with the push's weight."""
        boxes, reach = position
        found = []
        for box in boxes:
            for step in STEPS:
                if box - step in reach and box + step in self.floor and box + step not in boxes:
                    moved = boxes - {box} | {box + step}
                    bound = self.bound(moved)
                    if bound is not None and not self.is_in_dead_square(box + step, moved):
                        found.append(((moved, flood(box, self.floor - moved)), math.exp(-0.5 * bound)))
        return found


def surprisal(board: str) -> float | None:
    """Returns minus log2 of the chance that the naive player wins a solvable XSB board, or None if it is too large."""
    signs = {complex(x, y): sign for y, line in enumerate(board.splitlines()) for x, sign in enumerate(line)}

    def cells(wanted: str) -> Cells:
        return frozenset(cell for cell, sign in signs.items() if sign in wanted)

    (player,) = cells("@+")
    floor = flood(player, frozenset(signs) - cells("#"))
    room = Room(floor, cells(".*+") & floor)
    boxes = cells("$*") & floor

    positions = [(boxes, flood(player, floor - boxes))]
    numbers = {positions[0]: 0}
    shares: list[list[tuple[int, float]]] = []
    for position in positions:
        choices = [] if position[0] == room.goals else room.choices(position)
        for after, _ in choices:
            if numbers.setdefault(after, len(positions)) == len(positions):
                positions.append(after)
        total = sum(weight for _, weight in choices)
        shares.append([(numbers[after], weight / total) for after, weight in choices])
        if len(positions) > MAX_POSITIONS:
            return None

    chances = [float(boxes == room.goals) for boxes, _ in positions]
    before = -1.0
    while chances[0] - before > 1e-4 * chances[0]:
        before = chances[0]
        for number in reversed(range(len(positions))):
            if shares[number]:
                chances[number] = sum(share * chances[after] for after, share in shares[number])
    return -math.log2(chances[0])
