"""The dataclasses that the functions return. Their fields are those of the program's output, in its order."""

import reprlib
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

Game: TypeAlias = Literal["push", "curling"]

_short = reprlib.Repr()
_short.maxstring = 90


def _brief(record: object, names: str) -> str:
    """Returns a `repr` with only the fields in `names`, a list separated by spaces, that are not None."""
    values = ((name, getattr(record, name)) for name in names.split())
    shown = ", ".join(f"{name}={_short.repr(value)}" for name, value in values if value is not None)
    return f"{type(record).__name__}({shown})"


@dataclass(frozen=True, repr=False)
class Level:
    """A level from `read`. If it is not well formed, `reason` and `detail` say why."""

    file: str
    level: int
    line: int
    title: str | None
    game: Game
    board: str | None
    """The board in XSB, or for curling as a digit grid. Reading it needs no legend."""
    fingerprint: str | None
    reason: str | None
    detail: str | None
    rules: str | None = None
    """The curling rules that the level's file or legend gave it, such as "edge=wall". They are its defaults."""
    kept: dict[str, Any] | None = field(default=None, hash=False)
    """The fields of the level's record that `read` was told to `keep`, by their paths."""
    # The level exactly as its file had it, with its stored solution. This is not a dataclass field, so a copy from
    # `dataclasses.replace` lacks it and is solved from its `board`.
    _snapshot = b""

    def __repr__(self) -> str:
        return _brief(self, "file level title game reason")


@dataclass(frozen=True, slots=True, repr=False)
class Result:
    """The result of solving a level, as in a record of `levels.jsonl`. Its `repr` shows the main fields."""

    file: str
    level: int
    line: int
    title: str | None
    game: Game
    status: Literal["solved", "unsolvable", "feasible", "unknown", "invalid"]
    reason: str | None
    detail: str | None
    objective: str
    optimal: int | None
    lower_bound: int | None
    solution: str | None
    solution_moves: int | None
    solution_pushes: int | None
    width: int | None
    height: int | None
    boxes: int | None
    nodes: int
    seconds: float
    fingerprint: str | None
    duplicate_of: str | None
    difficulty: float | None
    grade: str | None
    detour: int | None
    effort: int | None
    box_changes: int | None
    walking: int | None
    optimal_solutions: int | None
    unique_solution: bool | None
    losing_percent: int | None
    surprisal: float | None = None
    box_lines: int | None = None
    difficulty_estimated: bool | None = None
    author: str | None = None

    def __repr__(self) -> str:
        cause = "detail" if self.status == "invalid" else ""
        length = "optimal" if self.status == "solved" else "lower_bound"
        return _brief(self, f"title status reason {cause} {length} solution difficulty")


@dataclass(frozen=True, slots=True, repr=False)
class Score:
    """The result of scoring an answer, as in a line of `puzzlemill score`."""

    file: str
    level: int
    title: str | None
    result: Literal["optimal", "solved", "incomplete", "illegal", "unreadable", "invalid"]
    detail: str | None
    steps: int | None
    solution_moves: int | None
    solution_pushes: int | None
    optimal: int | None
    excess: int | None
    fatal_step: int | None
    remaining: int | None = None
    hint: str | None = None
    first_mistake: int | None = None
    distances: tuple[int, ...] | None = None
    sample: int | None = None
    kept: dict[str, Any] | None = field(default=None, hash=False)

    def __repr__(self) -> str:
        return _brief(self, "title sample result steps optimal excess remaining first_mistake fatal_step detail")
