"""What the judge and a worker say to each other. Each message follows its length."""

from typing import Literal

import msgspec

MAX_MESSAGE_BYTES = 250_000
MAX_PRINTED = 2000
HEADER_BYTES = 4


class _Message(msgspec.Struct, frozen=True, tag=True, array_like=True):
    pass


class Error(_Message, frozen=True):
    """An exception, with the student's own lines only; or how the worker was stopped."""

    name: str
    text: str
    lines: tuple[int, ...] = ()
    stopped: Literal["time", "memory", "death", None] = None


class Load(_Message, frozen=True):
    source: str
    functions: tuple[str, ...]
    skip_lines: tuple[int, ...]
    definitions_only: bool
    usual_types: tuple[str, ...] = ()  # Stand-ins that stop copying the student's own types.


class Running(_Message, frozen=True):
    """Sent before each top-level statement, so that one that never ends can be skipped."""

    line: int


class Loaded(_Message, frozen=True):
    written: dict[str, int] = {}  # The first line of each function that is more than a stub.
    stubs: dict[str, int] = {}
    problems: tuple[Error, ...] = ()


class Calls(_Message, frozen=True):
    function: str
    arguments: tuple[bytes, ...]
    # Functions that the judge answers for during these calls, with their parameters.
    stand_ins: dict[str, tuple[str, ...]]


class Reply(_Message, frozen=True):
    value: bytes = b""
    error: Error | None = None
    changed_arguments: bool = False
    printed: str = ""


class Ask(_Message, frozen=True):
    """A call of a stand-in. The judge answers with a `Reply`."""

    function: str
    arguments: bytes


ToWorker = Load | Calls | Reply
ToJudge = Running | Loaded | Reply | Ask


def frame(message: ToWorker | ToJudge) -> bytes:
    body = msgspec.msgpack.encode(message)
    return len(body).to_bytes(HEADER_BYTES, "big") + body
