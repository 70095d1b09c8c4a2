"""The types of the Rust extension module, whose source is in python/src."""

from os import PathLike
from typing import Any, TypeAlias, final

VERSION: str

_Board: TypeAlias = tuple[str | tuple[str, bytes], str | None]
_Fields: TypeAlias = tuple[Any, ...]
_LabelBytes: TypeAlias = tuple[bytearray, bytearray]

@final
class Options:
    def __new__(
        cls,
        actions: str | None = None,
        blocked: str | None = None,
        rating: bool = True,
        trace: bool = False,
        extract: str | None = None,
        /,
        *,
        legend: str | None = None,
        game: str | None = None,
        pick: str | None = None,
        objective: str = "pushes",
        max_throws: int | None = ...,
        blocks: str | None = None,
        edge: str | None = None,
        time_limit: float | None = ...,
        node_limit: int | None = None,
        memory_limit: int | None = None,
    ) -> Options: ...

@final
class Levels:
    def __new__(
        cls,
        path: str | PathLike[str],
        field: str | None,
        pick: str | None,
        goals_field: str | None,
        keep: list[str],
        id_field: str | None,
        legend: str | None,
        game: str | None,
        encoding: str | None,
    ) -> Levels: ...
    def next(self) -> _Fields | str | None: ...
    def take_warnings(self) -> list[str]: ...

@final
class Oracle:
    def __new__(cls, options: Options, threads: int | None) -> Oracle: ...
    def memory_used(self) -> int: ...
    def label(self, boards: list[_Board]) -> _LabelBytes: ...
    def label_grids(self, cells: bytes, item_bytes: int, height: int, width: int) -> _LabelBytes: ...

def solve(board: _Board, options: Options) -> _Fields: ...
def solve_many(boards: list[_Board], options: Options, threads: int | None) -> list[_Fields]: ...
def score(board: _Board, answer: str, options: Options) -> _Fields: ...
def score_many(boards: list[_Board], answers: list[str], options: Options, threads: int | None) -> list[_Fields]: ...
def run_command_line(arguments: list[str]) -> int: ...
