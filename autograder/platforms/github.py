"""Fetches an organisation's repositories for an assignment, and returns feedback to them."""

import json
import os
import re
import subprocess
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from autograder.errors import UserError
from autograder.gradebook.earlier import final_mark_from_format_1, read_record
from autograder.gradebook.manifest import name_start
from autograder.gradebook.record import student_folder
from autograder.model.final_mark import FinalMark
from autograder.model.stored import read_json
from autograder.output import write
from autograder.platforms import commits
from autograder.platforms.commits import Collected
from autograder.text import log_safe

BRANCH = "marked-feedback"  # Classroom 50 has its own branch called feedback.
_AT_ONCE = 8
_SECONDS = 600
# The token stays in the environment of `gh`. It is never written into a clone.
_GIT = ("git", "-c", "credential.helper=", "-c", "credential.helper=!gh auth git-credential")
_AUTHOR = ("-c", "user.name=Course staff", "-c", "user.email=staff@course.invalid")
Warn = Callable[[str], None]


def collect(organisation: str, prefix: str, out: Path, earlier: Path | None, warn: Warn) -> int:
    """Clone each repository at its latest commit, or at the one that `earlier` records."""
    if out.exists() and any(out.iterdir()):
        raise UserError(f"{out} is not empty, so it was left alone. Choose a new folder.")
    wanted = _listed(earlier, prefix) if earlier else _found(organisation, prefix, warn)
    write(out / commits.NOT_COLLECTED, commits.as_text(wanted))  # In case this run is stopped.
    write(out / commits.FILE_NAME, commits.as_text([]))

    def fetch(row: Collected) -> Collected | None:
        try:
            with TemporaryDirectory(prefix=".", dir=out) as temporary:
                clone = Path(temporary, "clone")
                commit = _check_out(organisation, row, clone, latest=not earlier)
                clone.rename(out / _plain_name(row.student))
        except UserError as error:
            warn(f"NOT COLLECTED: {log_safe(row.repository)}. {error}")
            return None
        return row._replace(commit=commit)

    with ThreadPoolExecutor(_AT_ONCE) as pool:
        outcomes = list(pool.map(fetch, wanted))
    collected = [row for row in outcomes if row]
    write(out / commits.FILE_NAME, commits.as_text(collected))
    if failed := [row for row, outcome in zip(wanted, outcomes, strict=True) if not outcome]:
        write(out / commits.NOT_COLLECTED, commits.as_text(failed))
    else:
        (out / commits.NOT_COLLECTED).unlink()
    if not collected:
        raise UserError("No repository could be collected.")
    return len(collected)


def return_feedback(organisation: str, prefix: str, marks: Path, warn: Warn) -> int:
    pages = {}
    owners = {row.path: row.members for row in read_record(marks).manifest}
    for row in _listed(marks / commits.FILE_NAME, prefix):
        folders = [marks / student_folder(student) for student in owners.get(row.student, ())]
        if reason := _reason_to_withhold(folders, row.student):
            warn(f"Left out {log_safe(row.repository)}, which {reason}.")
        else:
            pages[row.repository] = folders[0] / "feedback.html"
    private = {r["name"] for r in _repositories(organisation) if r["isPrivate"]}

    def send(repository: str) -> str | None:
        if repository not in private:
            return f"{repository} is public or gone, and feedback holds worked solutions"
        try:
            _push(organisation, repository, pages[repository].resolve())
        except UserError as error:
            return str(error)
        return None

    with ThreadPoolExecutor(_AT_ONCE) as pool:
        failures = [failure for failure in pool.map(send, pages) if failure]
    if failures:
        raise UserError("Everyone has their feedback, except:\n" + "\n".join(failures))
    return len(pages)


def _found(organisation: str, prefix: str, warn: Warn) -> list[Collected]:
    start, rows = name_start(prefix), []
    for repository in sorted(_repositories(organisation), key=lambda each: each["name"]):
        if (name := repository["name"]).lower().startswith(start):
            if repository["isTemplate"]:
                warn(f"Left out {log_safe(name)}, which is a template.")
            else:
                rows.append(Collected(name[len(start) :], name, ""))
    if not rows:
        raise UserError(f"{organisation} has no repository named {start}LOGIN.")
    return rows


def _listed(path: Path, prefix: str) -> list[Collected]:
    start, listed = name_start(prefix), commits.read(path)
    rows = [r for r in listed if r.repository.casefold() == start + r.student.casefold()]
    if not rows:
        raise UserError(f"{path} lists no repository named {start}LOGIN.")
    return rows


def _check_out(organisation: str, row: Collected, folder: Path, latest: bool) -> str:
    _clone(organisation, row.repository, folder)
    commit = row.commit
    if latest:
        commit = _git(folder, "rev-list", "--max-count=1", "--ignore-missing", "HEAD", "--")
    elif commit:
        # After a forced push, no branch leads to it, but GitHub may still have it.
        _git(folder, "fetch", "--quiet", "origin", commit)
    if commit:
        _git(folder, "checkout", "--quiet", "--force", "--detach", commit)
    return commit


def _reason_to_withhold(folders: list[Path], path: str) -> str:
    """A prefix can also match a template or another class, and they must not get the keys."""
    if not folders or not (folders[0] / "feedback.html").is_file():
        return "has no marks here"
    final = read_json(folders[0] / "result.json", FinalMark, {1: final_mark_from_format_1})
    if final.pending:
        return "has a mark that is pending"
    if final.folder != path:
        return "is not the work that counts"
    return "" if any(item.status != "not attempted" for item in final.items) else "holds no work"


def _push(organisation: str, repository: str, page: Path) -> None:
    """Commit the page alone, on its own branch, without touching the student's work."""
    with TemporaryDirectory() as temporary:
        folder = Path(temporary, "clone")
        _clone(organisation, repository, folder)
        blob = _git(folder, "hash-object", "-w", "--no-filters", str(page))
        tree = _git(folder, "mktree", given=f"100644 blob {blob}\t{page.name}\n")
        last = _git(
            folder, "for-each-ref", "--format=%(objectname)", f"refs/remotes/origin/{BRANCH}"
        )
        if last and _git(folder, "rev-parse", f"{last}^{{tree}}") == tree:
            return
        parent = ["-p", last] if last else []
        commit = _git(folder, *_AUTHOR, "commit-tree", tree, *parent, "-m", "Return feedback")
        _git(folder, "push", "--quiet", "origin", f"{commit}:refs/heads/{BRANCH}")


def _repositories(organisation: str) -> list[dict[str, str]]:
    fields = ("--limit", "100000", "--json", "name,isTemplate,isPrivate")
    found: list[dict[str, str]] = json.loads(
        _run("gh", "repo", "list", _plain_name(organisation), *fields)
    )
    return found


def _plain_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w.-]*", name):
        raise UserError(f"{log_safe(name)!r} is not a name that GitHub allows.")
    return name


def _clone(organisation: str, repository: str, folder: Path) -> None:
    name = f"{_plain_name(organisation)}/{_plain_name(repository)}"
    _run("gh", "repo", "clone", name, str(folder), "--", "--quiet", "--no-checkout")


def _git(folder: Path, *arguments: str, given: str = "") -> str:
    return _run(*_GIT, "-C", str(folder), *arguments, given=given)


def _run(*command: str, given: str = "") -> str:
    quiet = os.environ | {"GIT_TERMINAL_PROMPT": "0", "GIT_LFS_SKIP_SMUDGE": "1"}
    shown = " ".join(command).replace(" ".join(_GIT), "git")
    try:
        done = subprocess.run(
            command, input=given.encode(), capture_output=True, env=quiet, timeout=_SECONDS
        )
    except FileNotFoundError:
        raise UserError(
            f"This needs the program {command[0]}. Install it, and try again."
        ) from None
    except subprocess.TimeoutExpired:
        raise UserError(f"`{shown}` took more than {_SECONDS} seconds.") from None
    if done.returncode:
        raise UserError(f"`{shown}` failed: {log_safe(done.stderr.decode(errors='replace'))}")
    return done.stdout.decode().strip()
