"""`MARKS/upload`: the marks and the pages, as the learning platform takes them back."""

import zipfile
from collections.abc import Sequence

from autograder.gradebook.record import ClassRecord, student_folder
from autograder.model.release import Frozen
from autograder.output import Update, write
from autograder.platforms import canvas, moodle
from autograder.platforms.scale import read_scale
from autograder.platforms.sources import Export
from autograder.reports.summary import Summary
from autograder.text import log_safe, plural

GRADES, FEEDBACK = "upload/grades.csv", "upload/feedback.zip"


def write_grades(
    update: Update,
    export: Export | None,
    frozen: Frozen,
    record: ClassRecord,
    rows: Sequence[Summary],
) -> str:
    """Returns what to tell the TA."""
    if export is None:
        advice = "For marks to upload, give Canvas's export or Moodle's worksheet as --roster."
        return advice if any(row.feedback_name for row in record.manifest) else ""
    # Canvas takes its own late penalty off whatever is uploaded for work that was handed in there.
    on_canvas = {row.path for row in record.manifest if row.source == canvas.SOURCE}
    if isinstance(export, moodle.Worksheet):
        column, scale = export.grade, export.scale
    elif (found := canvas.find_column(export, frozen, record.column, bool(on_canvas))) is None:
        titles = ", ".join(export.table.headings[at] for at in export.assignments)
        return (
            f"For a file to upload to Canvas, give --column with one of: {log_safe(titles, 999)}."
        )
    else:
        column, scale = found, canvas.scale_of(export, found)
    marks, changed, out_of = {}, [], frozen.out_of
    for row in rows:
        score = row.raw_score if row.folder in on_canvas else row.score
        if row.person and score is not None:
            there = row.person.cells[column]
            # A mark that a teacher has entered for somebody with no work here is theirs to keep.
            if there.upper() not in canvas.NOT_GRADED and (row.has_work or score or not there):
                marks[row.person] = scale.written(score, out_of)
                if there and read_scale(there) != read_scale(marks[row.person]):
                    changed.append(row.student)
    if isinstance(export, moodle.Worksheet):
        write(update.new / GRADES, moodle.import_file(export, marks))
    else:
        write(update.new / GRADES, canvas.import_file(export, column, marks))
    heading = log_safe(export.table.headings[column])
    warning = f" It replaces the marks that are there for {log_safe(', '.join(changed), 999)}."
    return (
        f'Upload {update.old / GRADES}. It fills "{heading}", out of {float(scale.most):g}, for '
        f"{len(marks)} of the {plural(len(export.table.rows), 'student')}.{warning * bool(changed)}"
    )


def write_feedback(
    update: Update, export: Export | None, record: ClassRecord, rows: Sequence[Summary]
) -> str:
    """Only somebody who handed in work, and has a final mark, gets the worked solutions."""
    ready = {row.student: row for row in rows if row.has_work and not row.pending}
    pages: dict[str, tuple[bytes, str]] = {}
    for work in record.manifest:
        start = canvas.PAGE_START if work.source == canvas.SOURCE else b""
        for row in (ready[s] for s in work.members if s in ready and ready[s].folder == work.path):
            name = work.feedback_name
            if not name and row.person and isinstance(export, moodle.Worksheet):
                name = moodle.feedback_name(row.person)
            if name:
                pages.setdefault(name, (start, f"{student_folder(row.student)}/feedback.html"))
    if not pages:
        return ""
    (update.new / FEEDBACK).parent.mkdir(exist_ok=True)
    with zipfile.ZipFile(update.new / FEEDBACK, "w") as archive:
        for name, (start, page) in pages.items():
            content = start + update.path(page).read_bytes()
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compresslevel=1)
    return f"Upload {update.old / FEEDBACK}. It holds {plural(len(pages), 'page')} of feedback."
