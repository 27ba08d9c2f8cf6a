"""Reads the formgrader's overrides and nbgrader's late penalties, so that our report agrees."""

from decimal import Decimal
from pathlib import Path

from msgspec.structs import replace
from nbgrader.api import Gradebook, MissingEntry

from autograder.gradebook.decisions import Decision
from autograder.gradebook.record import Download, ManifestRow
from autograder.model.points import Points, rounded, scaled
from autograder.model.release import Frozen
from autograder.platforms.nbgrader_settings import course_folders, read_settings
from autograder.submission.notebooks import WRITTEN_PREFIX
from autograder.submission.search import Place

_REASON, _WHERE = "Set in the formgrader", "nbgrader's gradebook"


def with_gradebook(
    places: dict[ManifestRow, Place | None], course: Path, frozen: Frozen
) -> Download:
    folders = course_folders(course, read_settings(course))
    found, decisions = {}, []
    with Gradebook(folders.db_url, folders.course_id or "default_course") as book:
        for row, place in places.items():
            try:
                work = book.find_submission(frozen.name, row.path)
            except MissingEntry:
                found[row] = place
                continue
            for grade in (grade for notebook in work.notebooks for grade in notebook.grades):
                # After `autograde --force`, a written answer keeps its score but waits again.
                is_waiting = grade.name.startswith(WRITTEN_PREFIX) and grade.needs_manual_grade
                if (grade.manual_score is not None or grade.extra_credit) and not is_waiting:
                    item = grade.name.partition("-")[2]
                    worth = frozen.points_by_item().get(item, 0)
                    points = _points(scaled(grade.score, grade.max_score, worth))
                    decisions.append(Decision(row.path, item, points, _REASON, _WHERE))
            late = work.total_seconds_late
            row = replace(
                row,
                lateness=f"{late:.0f} seconds late" if late else "",
                platform_penalty=_points(work.late_submission_penalty) if work.duedate else None,
                platform_score=_points(work.score),
            )
            found[row] = place
    return Download(found, "", decisions=tuple(decisions))


def _points(number: float) -> Points:
    return rounded(Decimal(str(number)))
