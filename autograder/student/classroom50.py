"""Marks a push for Classroom 50, and writes the two files that its runner reads."""

import os
import shutil
from datetime import UTC, datetime
from pathlib import Path

from autograder.model.result import Result
from autograder.model.stored import as_json
from autograder.sandbox.confinement.forkserver import best_launcher
from autograder.student import progress, push
from autograder.student.command import mark_own, own_release
from autograder.submission.files import read_submission


def main(checkout: Path) -> int:
    release = own_release()
    with best_launcher(release.program()) as launch:
        result = mark_own(release, read_submission(checkout, release), launch=launch)
    _replace(checkout / "release-body.md", push.summary(result, release.frozen).encode())
    _replace(checkout / "result.json", as_json(_contract(result), indent=2))
    print(progress.points_line(result, release.frozen))
    return 0


def _contract(result: Result) -> dict[str, object]:
    """It takes only whole numbers of points."""
    given = os.environ
    return {
        "schema": "classroom50/result/v1",
        "classroom": given["CLASSROOM"],
        "assignment": given["ASSIGNMENT"],
        "assignment_type": given.get("ASSIGNMENT_TYPE") or "individual",
        "owner": given.get("OWNER") or given["USERNAME"],
        "submission": given["SUBMISSION_TAG"],
        "commit": given["COMMIT_URL"],
        "release": given["RELEASE_URL"],
        "review": given.get("REVIEW_URL") or given["COMMIT_URL"],
        "datetime": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        "score": round(result.score),
        "max-score": round(result.covered),
        "tests": [
            {
                "test-name": item.id,
                "passed": progress.is_done(item),
                "score": round(item.score),
                "max-score": round(item.covered),
            }
            for item in result.items
        ],
    }


def _replace(path: Path, content: bytes) -> None:
    """The student may have committed a link or a folder with this name."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    path.unlink(missing_ok=True)
    path.write_bytes(content)
