"""Reading and writing the JSON files that must open in every later version."""

from pathlib import Path
from typing import TypeVar

import msgspec

from autograder.errors import UserError

T = TypeVar("T")
FORMAT = 1


class _Header(msgspec.Struct):
    format: int


def read_json(path: Path, kind: type[T]) -> T:
    data = path.read_bytes()
    try:
        if (found := msgspec.json.decode(data, type=_Header).format) > FORMAT:
            raise UserError(f"{path} has format {found}. Install a newer autograder to open it.")
        return msgspec.json.decode(data, type=kind)
    except msgspec.MsgspecError as error:
        raise UserError(f"{path} is damaged ({error}). Restore it from a copy.") from error


def as_json(value: object, indent: int = 0) -> bytes:
    data = msgspec.json.encode(value)
    return (msgspec.json.format(data, indent=indent) if indent else data) + b"\n"
