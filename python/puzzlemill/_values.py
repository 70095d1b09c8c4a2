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
    # As numpy, polars and pyarrow name it.
    for method in ("tolist", "to_list", "as_py"):
        if hasattr(value, method):
            return getattr(value, method)()
    raise TypeError(f"expected text, lists or an array, not {type(value).__name__}")


_to_json = json.JSONEncoder(default=_plain, ensure_ascii=False).encode


def _encodable(text: str) -> str:
    """A model's output can have lone surrogates."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def _native(value: object) -> object:
    return value if value is None or isinstance(value, str | list | tuple | float) else _plain(value)


def _items(value: object) -> Sequence[object]:
    if not isinstance(value, list | tuple):
        raise TypeError(f"expected text, lists or an array, not {type(value).__name__}")
    return value


def native_board(board: Board) -> tuple[str | tuple[str, bytes], bool]:
    """Returns the board's text or its packed level, and whether it is a level that was read as an ice map."""
    if isinstance(board, Level):
        content = (board.file, board._snapshot) if board._snapshot else board.board or ""
        return content, board.is_ice_map
    value = _native(board)
    return _encodable(value if isinstance(value, str) else _to_json(_items(value))), False


def native_answer(answer: Answer) -> str:
    value = None if type(answer).__name__ == "NAType" else _native(answer)
    if isinstance(value, str):
        return _encodable(value)
    # A gap in a column of pandas is NA or NaN.
    if value is None or value != value:
        return "None"
    actions = (action if isinstance(action, str) else _to_json(action) for action in _items(value))
    return _encodable(f"[{','.join(actions)}]")


def several(values: Iterable[T], name: str) -> Iterable[T]:
    """Going through one text, mapping or table would give its letters, keys or columns."""
    if isinstance(values, str | bytes | Mapping) or hasattr(values, "columns"):
        raise TypeError(f"{name}: expected several, such as a list or a column, not one {type(values).__name__}")
    return values
