"""What every script in a student's folder needs."""

import io
import sys
from collections.abc import Callable, Container
from pathlib import Path
from typing import NoReturn

from msgspec.structs import replace

from autograder.errors import UserError
from autograder.hints.explain import explain
from autograder.marking.mark import mark
from autograder.model.findings import Kind
from autograder.model.release import Release, open_folder
from autograder.model.result import Note, Result
from autograder.sandbox.launch import Launcher, Unconfined
from autograder.submission.files import Submission, read_submission

# In a student's folder, this package sits inside `checker`, beside the public release.
CHECKER = Path(__file__).parents[2]


def own_release() -> Release:
    return open_folder(CHECKER)


def mark_own(
    release: Release,
    submission: Submission,
    only: Container[str] | None = None,
    launch: Launcher = Unconfined,
) -> Result:
    result = mark(release, submission, launch, only, explain)
    kinds = (Kind.TWO_FILES, Kind.NOT_READ, Kind.NO_CODE, Kind.NEWER_PYTHON)
    told = (f for f in result.findings if f.audience == "student" and f.kind in kinds)
    notes = (*(Note("Your files", None, finding.flag) for finding in told), *result.code[0].notes)
    return replace(result, code=(replace(result.code[0], notes=notes),))


def mark_folder(release: Release, folder: Path, only: Container[str] | None = None) -> Result:
    return mark_own(release, read_submission(folder, release), only)


def run(main: Callable[[Path], int], folder: Path) -> NoReturn:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # On Windows, a pipe cannot hold √ otherwise.
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        sys.exit(main(folder))
    except (UserError, OSError) as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
