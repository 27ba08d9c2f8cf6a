"""`python check.py`."""

import argparse
import difflib
import os
from pathlib import Path

from autograder.errors import UserError
from autograder.model.release import Frozen
from autograder.model.typed import SHEET_FILE
from autograder.student import progress, push
from autograder.student.command import mark_folder, own_release
from autograder.student.sheet import claim_sheet


def main(folder: Path) -> int:
    parser = argparse.ArgumentParser(description="Check your work, and say what to do next.")
    parser.add_argument("task", nargs="?", help="check one function or one answer, by its name")
    parser.add_argument(
        "--student", metavar="ID", nargs="?", const="", help="write your own Part B questions"
    )
    parser.add_argument("--github", action="store_true", help="used by the push workflow")
    options = parser.parse_args()
    release = own_release()
    if options.student is not None and not release.frozen.pools:
        print("This assignment has no Part B, so it does not need your id.\n")
    elif options.student is not None:
        claim_sheet(folder, release.frozen, options.student)
        print(f"Your Part B questions are in {SHEET_FILE}.\n")
    only = {item_named(release.frozen, options.task)} if options.task else None
    result = mark_folder(release, folder, only)
    if options.github:
        push.report(result, release.frozen, Path(os.environ["GITHUB_STEP_SUMMARY"]))
    else:
        print(progress.focus(result) if only else progress.overview(result, release.frozen))
    return 0 if progress.is_finished(result) else 1


def item_named(frozen: Frozen, task: str) -> str:
    """The function or question that a student means by its name, its number or one of its cells."""
    items = {name.casefold(): name for name in frozen.functions}
    items |= {cell.name: q.name for q in frozen.labelled().values() for cell in q.cells}
    for label, name in frozen.labels().items():
        items |= {label.casefold(): name, name.casefold(): name}
    if task.casefold() in items:
        return items[task.casefold()]
    close = difflib.get_close_matches(task.casefold(), items, n=1)
    advice = f"Did you mean {close[0]}?" if close else "Use the name of a function or an answer."
    raise UserError(f"There is no task called {task}. {advice}")
