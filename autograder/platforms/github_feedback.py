"""`autograder return-feedback`: pushes each page to a branch of its student's repository."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from autograder.errors import UserError
from autograder.gradebook.earlier import read_final_mark, read_record
from autograder.gradebook.record import student_folder
from autograder.platforms import commits, gh
from autograder.platforms.github import listed_in
from autograder.text import log_safe

BRANCH = "marked-feedback"  # Classroom 50 has its own branch called feedback.
_AUTHOR = ("-c", "user.name=Course staff", "-c", "user.email=staff@course.invalid")


def return_feedback(
    organisation: str, prefix: str, marks: Path, warn: Callable[[str], None]
) -> int:
    pages = {}
    owners = {row.path: row.members for row in read_record(marks).manifest}
    for row in listed_in(marks / commits.FILE_NAME, prefix):
        folders = [marks / student_folder(student) for student in owners.get(row.student, ())]
        if reason := _reason_to_withhold(folders, row.student):
            warn(f"Left out {log_safe(row.repository)}, which {reason}.")
        else:
            pages[row.repository] = folders[0] / "feedback.html"
    private = {r["name"] for r in gh.repositories(organisation) if r["private"]}

    def send(repository: str) -> str | None:
        if repository not in private:
            return f"{repository} is public or gone, and feedback holds worked solutions"
        try:
            gh.retried(lambda: _push(organisation, repository, pages[repository].resolve()))
        except UserError as error:
            return str(error)
        return None

    with ThreadPoolExecutor(gh.AT_ONCE) as pool:
        failures = [failure for failure in pool.map(send, pages) if failure]
    if failures:
        raise UserError("Everyone has their feedback, except:\n" + "\n".join(failures))
    return len(pages)


def _reason_to_withhold(folders: list[Path], path: str) -> str:
    """A prefix can also match a template or another class, and they must not get the keys."""
    if not folders or not (folders[0] / "feedback.html").is_file():
        return "has no marks here"
    final = read_final_mark(folders[0])
    if final.pending:
        return "has a mark that is pending"
    if final.folder != path:
        return "is not the work that counts"
    return "" if final.has_work else "holds no work"


def _push(organisation: str, repository: str, page: Path) -> None:
    """Commit the page alone, on its own branch, without touching the student's work."""
    with TemporaryDirectory() as temporary:
        folder = Path(temporary, "clone")
        gh.clone(organisation, repository, folder)
        blob = gh.git(folder, "hash-object", "-w", "--no-filters", str(page))
        tree = gh.git(folder, "mktree", given=f"100644 blob {blob}\t{page.name}\n")
        last = gh.git(
            folder, "for-each-ref", "--format=%(objectname)", f"refs/remotes/origin/{BRANCH}"
        )
        if last and gh.git(folder, "rev-parse", f"{last}^{{tree}}") == tree:
            return
        parent = ["-p", last] if last else []
        commit = gh.git(folder, *_AUTHOR, "commit-tree", tree, *parent, "-m", "Return feedback")
        gh.git(folder, "push", "--quiet", "origin", f"{commit}:refs/heads/{BRANCH}")
