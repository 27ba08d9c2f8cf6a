"""In the worker: turns an exception into plain data."""

import re
import traceback
from types import ModuleType

from autograder.sandbox.messages import Error, encodable

MAIN_FILE = "<your code>"


def describe(error: BaseException) -> Error:
    if isinstance(error, MemoryError):
        traceback.clear_frames(error.__traceback__)
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for where, line in frames if where.f_code.co_filename == MAIN_FILE]
    text = str(error)[:500]
    if isinstance(error, ImportError):
        text = text.removesuffix(f" ({error.path})")  # That is a place on the marker's computer.
    return Error(
        type(error).__name__[:60],
        encodable(text),
        tuple(lines[-5:]),
        "memory" if isinstance(error, MemoryError) else None,
        encodable(_missing(error)[:100]),
    )


def _missing(error: BaseException) -> str:
    match error:
        case AttributeError(obj=ModuleType() as module):
            return f"{module.__name__}.{error.name}"
        case NameError():
            return str(error.name)
        # Before Python 3.12, only the message holds this name.
        case ImportError() if found := re.match(r"cannot import name '(\w+)'", str(error)):
            return f"{error.name}.{found[1]}"
    return ""
