"""Exact distances for any number of positions."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Final, TypeVar

from . import _native
from ._options import Options, native_options
from ._values import Array, Board, native_board, require_collection

# numpy is imported where it is used, since that takes longer than most runs of the program.
if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray
    from typing_extensions import Unpack

T = TypeVar("T")

DEAD: Final = -1
"""The position is proven unsolvable, or the stone has left the board."""
UNKNOWN: Final = -2
"""A limit stopped the search."""
BLOCKED: Final = -3
"""There is no such move."""
INVALID: Final = -4
"""The board is not well formed."""

# No legend has this number, so it stands for a cell that 16 bits cannot hold.
_STRAY_CELL = -(2**15)


@dataclass(frozen=True, eq=False)
class Labels:
    """The distances of N boards. A value below 0 is one of `DEAD`, `UNKNOWN`, `BLOCKED` and `INVALID`."""

    distance: NDArray[np.int32]
    """For each board, the fewest pushes, moves or throws that are left. Its shape is N."""
    after: NDArray[np.int32]
    """For each board, its distance after a move up, down, left and right. Its shape is N by 4."""


class Oracle:
    """Gives the exact distance of any position from the goal, and keeps what it learns of each room.

    The keywords are those of `Options`. Distances are in the objective's first quantity. The time and node limits
    apply to each search, and the memory limit to the oracle as a whole. A forked process keeps what the oracle has
    learned, and a pickle keeps only its keywords.

    >>> Oracle(objective="moves").label(["######\\n#@$ .#\\n######"]).after
    array([[-3, -3, -3,  1]], dtype=int32)
    """

    def __init__(self, *, threads: int | None = None, **options: Unpack[Options]) -> None:
        self._threads = threads
        self._options = options
        self._start()

    def _start(self) -> None:
        """Begins with no knowledge."""
        self._native = _native.Oracle(native_options(self._options), self._threads)
        self._lock = threading.Lock()
        self._user: int | None = None
        self._process = os.getpid()

    def _run(self, job: Callable[[_native.Oracle], T]) -> T:
        """Runs `job` on the native oracle, once no other thread is using it."""
        if self._process != os.getpid():
            # A fork in the middle of another thread's call has left that call unfinished here.
            if self._lock.locked():
                self._start()
            self._process = os.getpid()
        if self._user == threading.get_ident():
            raise RuntimeError("the oracle is in the middle of a call that a signal handler has interrupted")
        with self._lock:
            try:
                self._user = threading.get_ident()
                return job(self._native)
            finally:
                self._user = None

    def __getstate__(self) -> tuple[int | None, Options]:
        return self._threads, self._options

    def __setstate__(self, state: tuple[int | None, Options]) -> None:
        self._threads, self._options = state
        self._start()

    def __repr__(self) -> str:
        keywords = {**self._options, "threads": self._threads}
        return f"Oracle({', '.join(f'{name}={value!r}' for name, value in keywords.items())})"

    @property
    def memory_used(self) -> int:
        """The bytes that the oracle keeps between calls."""
        return self._run(_native.Oracle.memory_used)

    def label(self, boards: Iterable[Board] | Array) -> Labels:
        """Labels a list of boards in any form that `solve` takes, or one N x H x W array of numbers.

        An array is much faster than text. The boards may be of any number of rooms.
        """
        import numpy as np

        grids = _as_grids(boards)
        if grids is None:
            texts = [native_board(board) for board in _as_list(boards)]
            distance, after = self._run(lambda native: native.label(texts))
        else:
            _, height, width = grids.shape
            distance, after = self._run(
                lambda native: native.label_grids(grids.tobytes(), grids.itemsize, height, width)
            )
        return Labels(np.frombuffer(distance, np.int32), np.frombuffer(after, np.int32).reshape(-1, 4))


def _as_list(boards: Iterable[Board] | Array) -> list[Board]:
    """Returns the boards as a list, but raises `ValueError` for the rows of numbers of a single board."""
    if not isinstance(boards, Iterable) and not hasattr(boards, "tolist"):
        raise TypeError(f"boards: expected a list or an array, not {type(boards).__name__}")
    listed = list(require_collection(boards if isinstance(boards, Iterable) else boards.tolist(), "boards"))
    first = listed[0] if listed else None
    if isinstance(first, list | tuple) and first and isinstance(first[0], int | float):
        raise ValueError("boards: expected several boards, found the rows of one; give [board]")
    return listed


def _as_grids(boards: object) -> NDArray[Any] | None:
    """Returns arrays of numbers that are all of one size as one array of uint8 or int16, and otherwise None.

    Raises `ValueError` if they are not N boards of H x W cells.
    """
    import numpy as np

    if isinstance(boards, list | tuple):
        are_arrays = boards and all(isinstance(board, np.ndarray) for board in boards)
        if not are_arrays or len({board.shape for board in boards}) > 1:
            return None
    elif getattr(boards, "ndim", 0) < 2 or hasattr(boards, "columns"):
        return None
    grids = np.asarray(boards)
    if grids.size == 0 or grids.dtype.kind not in "iuf":
        return None
    # An image with one channel is a board too.
    if grids.ndim == 4 and grids.shape[3] == 1:
        grids = grids[..., 0]
    if grids.ndim != 3:
        raise ValueError(f"boards: expected an array of N x H x W cells, found the shape {grids.shape}")
    if grids.dtype == np.uint8:
        return grids
    with np.errstate(invalid="ignore"):
        narrow = grids.astype(np.int16)
    narrow[narrow != grids] = _STRAY_CELL
    return narrow
