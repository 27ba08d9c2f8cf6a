"""What the judge and a worker say to each other. Each message follows its length."""

import re
from collections.abc import Container
from typing import Literal

import msgspec

from autograder.sandbox.libraries import ONLY_NUMPY

MAX_MESSAGE_BYTES = 250_000
MAX_PRINTED = 2000
MAX_VALUE_BYTES = MAX_MESSAGE_BYTES - 10 * MAX_PRINTED
MAX_EDITS = 1000
TOO_MANY_STEPS = "TooManySteps"  # The error of a call that runs past `Calls.steps`.
HEADER_BYTES = 4
# In a notebook's source, a line such as `# %% cell 7` starts each cell.
CELL_MARK = "# %% cell "
NOT_CODE = ", which is not code"
CELL_START = re.compile(rf"{CELL_MARK}(\d+)({NOT_CODE})?")


class _Message(msgspec.Struct, frozen=True, tag=True, array_like=True):
    pass


class Error(_Message, frozen=True):
    """An exception, with the student's own lines only; or how the worker was stopped."""

    name: str
    text: str
    lines: tuple[int, ...] = ()
    stopped: Literal["time", "memory", "death", None] = None
    missing: str = ""  # The name that was looked for and not found, such as `math.sumprod`.


class Program(_Message, frozen=True):
    source: str
    functions: tuple[str, ...]
    modules: dict[str, str] = {}  # The source of the student's own, by their dotted names.
    libraries: tuple[str, ...] = ONLY_NUMPY
    # The file as it was handed out, if that holds any working code.
    handed_out: str = ""
    data: tuple[str, ...] = ()  # The paths of the files that were handed out with it.
    with_scratch: bool = False  # Run every statement, as Python would. See `loading.py`.


class Running(_Message, frozen=True):
    """Sent before each top-level statement, so that one that never ends can be skipped."""

    line: int
    module: str = ""
    is_scratch: bool = False  # So it gets little time.


class Problem(_Message, frozen=True):
    """A statement that could not be read or run."""

    error: Error
    names: tuple[str, ...]  # What it would have defined.
    first: int
    last: int
    module: str = ""  # Set if it is in one of the student's own modules.

    @property
    def is_syntax(self) -> bool:
        return self.error.name in ("SyntaxError", "IndentationError", "TabError")


class Load(_Message, frozen=True):
    program: Program
    skipped: tuple[Problem, ...]  # The statements that have stopped a worker.


class Loaded(_Message, frozen=True):
    written: dict[str, int] = {}  # The first line of each function that is more than a stub.
    stubs: dict[str, int] = {}
    problems: tuple[Problem, ...] = ()
    uses: dict[str, tuple[str, ...]] = {}  # For each of the file's names, the others that it reads.
    helpers: tuple[str, ...] = ()  # Those of them that are the student's own functions.
    defined_twice: dict[str, int] = {}  # With the line of the definition that counts.
    has_left_out: bool = False  # Some scratch work, so `with_scratch` might give other results.

    def reached_from(self, name: str, stop_at: Container[str] = ()) -> set[str]:
        """The name, and all that it depends on."""
        reached, waiting = {name}, [name]
        while waiting:
            found = {n for n in self.uses.get(waiting.pop(), ()) if n not in stop_at} - reached
            reached |= found
            waiting += found
        return reached


class WhichEdit(_Message, frozen=True):
    """One edit of a function. If it is sent alone, the worker answers with an `Edit`."""

    function: str
    number: int


class Calls(_Message, frozen=True):
    function: str
    arguments: tuple[bytes, ...]
    # Functions that the reference answers for during these calls, with their parameters.
    stand_ins: dict[str, tuple[str, ...]]
    in_our_types: bool = False  # Stand-ins do not copy the types of the student's own results.
    edit: WhichEdit | None = None  # It is in force during these calls.
    steps: int | None = None  # The most lines that one call may run.


class Edit(_Message, frozen=True):
    """One of the `count` small edits that can be tried on a function."""

    count: int
    line: int = 0  # 0 for an import, which has no line yet.


class Reply(_Message, frozen=True):
    value: bytes = b""
    error: Error | None = None
    changed_arguments: bool = False
    printed: str = ""


class Ask(_Message, frozen=True):
    """A call of a stand-in. The judge answers with a `Reply`."""

    function: str
    arguments: bytes


ToWorker = Load | Calls | WhichEdit | Reply
ToJudge = Running | Loaded | Reply | Ask | Edit


def encodable(text: str) -> str:
    """Half of a surrogate pair cannot go in a message."""
    return text.encode(errors="replace").decode()


def frame(message: ToWorker | ToJudge) -> bytes:
    body = msgspec.msgpack.encode(message)
    return len(body).to_bytes(HEADER_BYTES, "big") + body
