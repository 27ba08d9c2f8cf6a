"""Proves that workers are confined, and can still work, before any student's code is run."""

from pathlib import Path
from tempfile import TemporaryDirectory

from autograder.sandbox.connection import WorkerDidNotStart
from autograder.sandbox.launch import Launcher
from autograder.sandbox.messages import Program
from autograder.sandbox.session import Session, Way
from autograder.sandbox.values import pack, unpack

# It asks the kernel itself, since Python's own functions stand in for some of these.
_SOURCE = """
import ctypes, os

def allowed_actions(canary):
    import colorsys
    with open("scratch", "w") as file:
        file.write(colorsys.__name__)

    libc = ctypes.CDLL(None)
    outcomes = {
        "read a file": libc.open(os.fsencode(canary), os.O_RDONLY),
        "delete a file": libc.unlink(os.fsencode(canary)),
        "open a socket": libc.socket(1, 1, 0),
        "signal a process": libc.kill(os.getppid(), 0),
        "start a process": libc.fork() or os._exit(0),
    }
    return [action for action, outcome in outcomes.items() if outcome >= 0]
"""


def probe(launch: Launcher) -> str:
    """Returns what is wrong with a worker, or nothing."""
    with TemporaryDirectory(prefix="autograder-") as folder:
        canary = Path(folder, "canary")
        canary.touch()
        try:
            with Session(launch, Program(_SOURCE, ("allowed_actions",))) as session:
                (reply,) = session.call("allowed_actions", [pack((str(canary),))], Way())
        except WorkerDidNotStart:
            return "a worker did not start under its filter"
    if reply.error:
        return f"a worker failed with {reply.error.name}: {reply.error.text}"
    allowed = unpack(reply.value)
    return f"a worker could {', '.join(allowed)}" if allowed else ""
