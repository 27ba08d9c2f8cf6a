"""What every script in a student's folder needs."""

import io
import sys
from collections.abc import Callable, Container
from pathlib import Path
from typing import NoReturn

from msgspec.structs import replace

from autograder.errors import UserError
from autograder.marking.mark import Owner, mark
from autograder.model.findings import Flag, kind_of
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
    result = mark(release, submission, Owner(submission.answers.student), launch, only)
    about_files = (Flag.TWO_FILES, Flag.NOT_READ, Flag.NO_CODE)
    notes = [Note("Your files", None, f) for f in submission.flags if kind_of(f) in about_files]
    return replace(result, notes=(*notes, *result.notes))


def mark_folder(release: Release, folder: Path, only: Container[str] | None = None) -> Result:
    return mark_own(release, read_submission(folder, release.frozen), only)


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
