"""Boards and answers, from the forms that Python has them in to the text that a data set would hold."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Protocol, TypeAlias, TypeVar

from ._records import Level

T = TypeVar("T")


class Array(Protocol):
    """Such as numpy's arrays and PyTorch's tensors."""

    def tolist(self) -> Any: ...  # noqa: ANN401


Board: TypeAlias = str | Level | Array | Sequence[str | Array | Sequence[str | float]]
Answer: TypeAlias = str | Array | Sequence[str | int] | None


def _plain(value: object) -> object:
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if hasattr(value, "tolist"):
        return value.tolist()
    if hasattr(value, "to_list"):
        return value.to_list()
    raise TypeError(f"expected text, lists or an array, not {type(value).__name__}")


_to_json = json.JSONEncoder(default=_plain, ensure_ascii=False).encode


def _encodable(text: str) -> str:
    """A model's output can have lone surrogates."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def _items(value: object) -> Sequence[object]:
    items = value if isinstance(value, list | tuple) else _plain(value)
    if not isinstance(items, list | tuple):
        raise TypeError(f"expected text, lists or an array, not {type(value).__name__}")
    return items


def native_board(board: Board) -> str | tuple[str, bytes]:
    if isinstance(board, str):
        return _encodable(board)
    if isinstance(board, Level):
        return board.file, board._packed
    return _encodable(_to_json(_items(board)))


def native_answer(answer: Answer) -> str:
    if isinstance(answer, str):
        return _encodable(answer)
    if answer is None:
        return "None"
    return _encodable(_to_json(_items(answer)))


def several(values: Iterable[T], name: str) -> Iterable[T]:
    """Going through one text or mapping would give its letters or keys."""
    if isinstance(values, str | bytes | Mapping):
        raise TypeError(f"{name}: expected several, not one {type(values).__name__}")
    return values
