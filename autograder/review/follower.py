"""Keeps the reports up with the decisions, in another process so that pages stay fast."""

import os
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

from autograder.errors import UserError
from autograder.grade import follow_decisions
from autograder.gradebook.decisions import read_overrides
from autograder.gradebook.origin import digest_of_decisions, read_origin
from autograder.model.release import Frozen
from autograder.parallel import fresh_python

_QUIET_SECONDS = 0.5  # A TA who is typing fast is not followed at every step.


class Follower:
    def __init__(self, marks: Path, release: Path, overrides: Path, frozen: Frozen) -> None:
        self._paths, self._frozen = (marks, release, overrides), frozen
        self._followed: object = None
        self.problem = ""
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()

    @property
    def is_behind(self) -> bool:
        return self._state() != self._followed

    def finish(self) -> None:
        self._stopping.set()
        self._thread.join()
        if self.is_behind:
            self._follow(self._state())

    def _state(self) -> object:
        marks, _, overrides = self._paths
        with suppress(OSError, UserError):
            return overrides.read_bytes(), read_origin(marks).decisions
        return None

    def _watch(self) -> None:
        last = self._state()
        while not self._stopping.wait(_QUIET_SECONDS):
            if (state := self._state()) == last and state != self._followed:
                self._follow(state)
            last = state

    def _follow(self, state: object) -> None:
        marks, _, overrides = self._paths
        try:
            decisions = digest_of_decisions(read_overrides(overrides, self._frozen))
            self.problem = self._run() if decisions != read_origin(marks).decisions else ""
        except (OSError, UserError) as error:
            self.problem = str(error)
        self._followed = state

    def _run(self) -> str:
        command, environment = fresh_python(__name__, *self._paths)
        done = subprocess.run(
            command,
            env=environment | {"OPENBLAS_NUM_THREADS": "1"},
            capture_output=True,
            start_new_session=True,  # Ctrl-C is for the server, which then waits for this.
        )
        said = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        return (said or "It was stopped.") if done.returncode else ""


if __name__ == "__main__":
    marks, release, overrides = map(Path, sys.argv[1:])
    if sys.platform != "win32":
        os.nice(10)
    try:
        follow_decisions(release, marks, overrides)
    except (UserError, OSError) as error:
        sys.exit(str(error))
