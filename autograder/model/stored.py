"""Reading and writing the files that must be whole, and must open in every later version."""

import shutil
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import ClassVar, Protocol, TypeVar

import msgspec

from autograder.errors import UserError


class Numbered(Protocol):
    """Each kind of file counts its own formats."""

    FORMAT: ClassVar[int]


T = TypeVar("T", bound=Numbered)


class Damaged(UserError):
    pass


class _Header(msgspec.Struct):
    format: int


def read_json(path: Path, kind: type[T], migrations: Mapping[int, Callable[[bytes], T]] = {}) -> T:
    """`migrations` reads each earlier format, by its number."""
    data = path.read_bytes()
    try:
        found = msgspec.json.decode(data, type=_Header).format
        if found > kind.FORMAT:
            raise UserError(f"{path} has format {found}. Install a newer autograder to open it.")
        if found in migrations:
            return migrations[found](data)
        return msgspec.json.decode(data, type=kind)
    except (msgspec.MsgspecError, UnicodeDecodeError) as error:
        raise Damaged(f"{path} is damaged ({error}). Restore it from a copy.") from error


def as_json(value: object, indent: int = 0) -> bytes:
    data = msgspec.json.encode(value)
    return (msgspec.json.format(data, indent=indent) if indent else data) + b"\n"


def write_whole(path: Path, content: str | bytes) -> None:
    """If we are killed, or the disk fills, the file is as it was."""
    draft = path.with_name(f".{path.name}.new")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        draft.write_bytes(
            content if isinstance(content, bytes) else content.encode(errors="replace")
        )
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
