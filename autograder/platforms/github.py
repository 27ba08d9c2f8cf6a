"""Fetches an organisation's repositories for an assignment, and returns feedback to them."""

import json
import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from autograder.errors import UserError
from autograder.grading import commits
from autograder.grading.commits import Collected
from autograder.output import write
from autograder.text import log_safe

BRANCH = "marked-feedback"  # Classroom 50 has its own branch called feedback.
_AT_ONCE = 8
_SECONDS = 600
# The token stays in the environment of `gh`. It is never written into a clone.
_GIT = ("git", "-c", "credential.helper=", "-c", "credential.helper=!gh auth git-credential")
_AUTHOR = ("-c", "user.name=Course staff", "-c", "user.email=staff@course.invalid")


def collect(organisation: str, prefix: str, out: Path, earlier: Path | None) -> int:
    """Clone each repository at its latest commit, or at the one that `earlier` records."""
    if out.exists() and any(out.iterdir()):
        raise UserError(f"{out} is not empty, so it was left alone. Choose a new folder.")
    start = prefix.casefold().rstrip("-") + "-"
    if earlier:
        wanted = commits.read(earlier)
    else:
        names = sorted(r["name"] for r in _repositories(organisation) if not r["isTemplate"])
        wanted = [
            Collected(n[len(start) :], n, "") for n in names if n.casefold().startswith(start)
        ]
    if not wanted or not all(row.repository.casefold().startswith(start) for row in wanted):
        raise UserError(f"No list of repositories named {start}LOGIN was found in {organisation}.")
    out.mkdir(parents=True, exist_ok=True)

    def fetch(row: Collected) -> Collected:
        folder = out / _plain_name(row.student)
        _clone(organisation, row.repository, folder)
        if not earlier:
            latest = _git(folder, "rev-list", "--max-count=1", "--ignore-missing", "HEAD", "--")
            row = row._replace(commit=latest)
        elif row.commit:
            # After a forced push, no branch leads to it, but GitHub may still have it.
            _git(folder, "fetch", "--quiet", "origin", row.commit)
        if row.commit:
            _git(folder, "checkout", "--quiet", "--force", "--detach", row.commit)
        return row

    with ThreadPoolExecutor(_AT_ONCE) as pool:
        collected = list(pool.map(fetch, wanted))
    write(out / commits.FILE_NAME, commits.as_text(collected))
    return len(collected)


def return_feedback(organisation: str, marks: Path) -> int:
    rows = commits.read(marks / commits.FILE_NAME)
    private = {r["name"] for r in _repositories(organisation) if r["isPrivate"]}
    pages = {name: marks / "students" / _plain_name(who) / "feedback.html" for who, name, _ in rows}
    if missing := [page for page in pages.values() if not page.is_file()]:
        raise UserError(f"Nothing was returned, because {missing[0]} is missing.")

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
