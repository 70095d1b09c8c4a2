"""Solving and scoring. Searches release the GIL and stop on Ctrl-C, and the process may fork between calls."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal

from . import _native
from ._options import Options, native_options
from ._records import Result, Score
from ._values import Answer, Board, native_answer, native_board, require_collection

if TYPE_CHECKING:
    from typing_extensions import Unpack


def solve(board: Board, *, rating: bool = True, **options: Unpack[Options]) -> Result:
    """Finds an optimal solution, or proves that there is none. A malformed board gives the status "invalid".

    `rating=False` leaves the difficulty out, which takes longer than solving a small level. The other keywords are
    those of `Options`.
    """
    return Result(*_native.solve(native_board(board), native_options(options, rating=rating)))


def solve_many(
    boards: Iterable[Board], *, threads: int | None = None, rating: bool = True, **options: Unpack[Options]
) -> list[Result]:
    """Solves the boards in parallel, by default on every core, and returns their results in order."""
    checked = native_options(options, rating=rating)
    texts = [native_board(board) for board in require_collection(boards, "boards")]
    return [Result(*fields) for fields in _native.solve_many(texts, checked, threads)]


def score(
    board: Board,
    answer: Answer,
    *,
    actions: str | None = None,
    blocked: Literal["fail", "skip"] | None = None,
    trace: bool = False,
    **options: Unpack[Options],
) -> Score:
    """Plays an answer, and compares it with the optimum.

    An answer is LURD, the words up, down, left and right, or a list of either. With `actions`, it may be
    digits. `actions` is letters such as "_udlr", or one of the names "gym-sokoban", "ragen" and "jumanji". With
    `blocked="skip"`, which is the default for those names, a move into a wall does nothing but use up a step.
    Trailing -1s in a list are padding. `trace=True` adds the distance after every step.
    """
    checked = native_options(options, actions=actions, blocked=blocked, trace=trace)
    return Score(*_native.score(native_board(board), native_answer(answer), checked))


def score_many(
    boards: Iterable[Board],
    answers: Iterable[Answer],
    *,
    threads: int | None = None,
    actions: str | None = None,
    blocked: Literal["fail", "skip"] | None = None,
    trace: bool = False,
    **options: Unpack[Options],
) -> list[Score]:
    """Scores one answer per board in parallel, and returns the scores in order. A room is explored only once."""
    checked = native_options(options, actions=actions, blocked=blocked, trace=trace)
    board_texts = [native_board(board) for board in require_collection(boards, "boards")]
    answer_texts = [native_answer(answer) for answer in require_collection(answers, "answers")]
    if len(board_texts) != len(answer_texts):
        raise ValueError(f"expected one answer a board, found {len(answer_texts)} for {len(board_texts)}")
    return [Score(*fields) for fields in _native.score_many(board_texts, answer_texts, checked, threads)]
