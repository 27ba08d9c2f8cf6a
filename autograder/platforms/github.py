"""`autograder collect`: fetches the pushes that count from an organisation's repositories."""

import re
import shutil
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from autograder.errors import UserError
from autograder.gradebook.deadline import Deadline
from autograder.gradebook.manifest import name_start
from autograder.gradebook.record import Version
from autograder.platforms import commits, gh
from autograder.platforms.commits import Collected
from autograder.platforms.folders import OTHER_VERSIONS
from autograder.text import comparable, log_safe

Warn = Callable[[str], None]


def collect(
    organisation: str,
    prefix: str,
    out: Path,
    earlier: Path | None,
    deadline: Deadline | None,
    warn: Warn,
) -> list[Collected]:
    """Each repository at the latest push that counts, or at the commit that `earlier` records."""
    if out.exists() and any(out.iterdir()):
        raise UserError(f"{out} is not empty, so it was left alone. Choose a new folder.")
    _refuse_an_open_organisation(organisation, warn)
    wanted = listed_in(earlier, prefix) if earlier else _found(organisation, prefix, warn)
    started = datetime.now(UTC).isoformat(timespec="seconds")
    untried = [replace(row, read_at=row.read_at or started, is_fetched=False) for row in wanted]
    commits.write_all(out, untried)  # In case this run is stopped.
    collector = _Collector(organisation, out, deadline, {comparable(r.student) for r in wanted})

    def fetch(row: Collected, failed: Collected) -> Collected:
        is_fixed = bool(earlier and (row.commit or row.is_fetched))
        try:
            fetched = gh.retried(lambda: collector.fetch(row, is_fixed))
        except UserError as error:
            warn(f"NOT COLLECTED: {log_safe(row.repository)}. {error}")
            return failed
        return fetched if is_fixed else replace(fetched, read_at=started)

    with ThreadPoolExecutor(gh.AT_ONCE) as pool:
        rows = list(pool.map(fetch, wanted, untried))
    commits.write_all(out, rows)
    return rows


def listed_in(path: Path, prefix: str) -> list[Collected]:
    start, listed = name_start(prefix), commits.read(path)
    rows = [r for r in listed if r.repository.casefold() == start + r.student.casefold()]
    if not rows:
        raise UserError(f"{path} lists no repository named {start}LOGIN.")
    return rows


@dataclass(frozen=True)
class _Collector:
    organisation: str
    out: Path
    deadline: Deadline | None
    students: set[str]

    def fetch(self, row: Collected, is_fixed: bool) -> Collected:
        name = gh.plain_name(row.student)
        with TemporaryDirectory(prefix=".", dir=self.out) as temporary:
            clone = Path(temporary, "clone")
            gh.clone(self.organisation, row.repository, clone)
            row = row if is_fixed else self.as_it_stands(row, clone)
            wanted = dict.fromkeys([*row.others, *(each.commit for each in self.candidates(row))])
            others = []
            for commit in (each for each in wanted if each != row.commit):
                folder = self.out / OTHER_VERSIONS / name / commit
                if _has(clone, commit):  # If it is gone, `grade` holds any mark that needs it.
                    gh.git(clone, "checkout", "--quiet", "--force", "--detach", commit)
                    shutil.rmtree(folder, ignore_errors=True)
                    shutil.copytree(clone, folder, True, shutil.ignore_patterns(".git"))
                    others.append(commit)
            if row.commit:
                if not _has(clone, row.commit):
                    raise UserError(f"GitHub no longer has the commit {row.commit}.")
                gh.git(clone, "checkout", "--quiet", "--force", "--detach", row.commit)
            clone.rename(self.out / name)
        return replace(row, others=tuple(others), is_fetched=True)

    def as_it_stands(self, row: Collected, clone: Path) -> Collected:
        address = f"repos/{self.organisation}/{row.repository}"
        row = replace(row, members=self.team_of(row, address))
        tip = gh.git(clone, "rev-list", "--max-count=1", "--ignore-missing", "HEAD", "--")
        if not tip:
            return row
        pushes = _pushes(address, gh.git(clone, "symbolic-ref", "HEAD"))
        if all(push.commit != tip for push in pushes):
            return replace(row, commit=tip)  # The record does not reach it, so its time is unknown.
        row, chosen = replace(row, pushes=tuple(pushes)), pushes[-1]
        if self.deadline:
            chosen = self.candidates(row)[0]
        elif row.read_at:  # The rest of the class was collected then.
            tried = datetime.fromisoformat(row.read_at)
            before = [push for push in pushes if datetime.fromisoformat(push.time) <= tried]
            chosen = (before or pushes)[-1]
        return replace(row, commit=chosen.commit, pushed_at=chosen.time)

    def candidates(self, row: Collected) -> list[Version]:
        """An extension may be under a name that only the roster can link with this repository."""
        if not (deadline := self.deadline):
            return []
        dues = {comparable(name): due for name, due in deadline.extensions.items()}
        own = [dues[name] for name in map(comparable, (row.student, *row.members)) if name in dues]
        others = [due for name, due in dues.items() if name not in self.students]
        possible = [max(own, default=deadline.due), *others]
        counted = [each for due in possible for each in deadline.candidates(row.pushes, due)]
        return [*counted, *row.pushes[-1:]]  # A TA may excuse the very last.

    def team_of(self, row: Collected, address: str) -> tuple[str, ...]:
        """Classroom 50 numbers a group's repository, and gives it a GitHub team."""
        if not re.fullmatch(r"group-\d+", row.student):
            return ()
        teams = [team["slug"] for team in gh.api_list(f"{address}/teams?per_page=100")]
        return tuple(
            member["login"]
            for slug in teams
            if slug.startswith("classroom50-group-")
            for member in gh.api_list(f"orgs/{self.organisation}/teams/{slug}/members?per_page=100")
        )


def _pushes(address: str, branch: str) -> list[Version]:
    """By GitHub's clock, since a student can give a commit any date. Merges count as pushes."""
    query = f"ref={quote(branch, safe='/')}&direction=desc&per_page=100"
    pushes = [
        Version(datetime.fromisoformat(each["timestamp"]).isoformat(), each["after"])
        for each in reversed(gh.api_list(f"{address}/activity?{query}"))
        if each["activity_type"] != "branch_deletion"
    ]
    return sorted(pushes, key=lambda push: datetime.fromisoformat(push.time))


def _has(clone: Path, commit: str) -> bool:
    """After a forced push, no branch leads to it, but GitHub may still have it."""
    if not gh.git(clone, "rev-list", "--max-count=1", "--ignore-missing", commit, "--"):
        try:
            gh.retried(lambda: gh.git(clone, "fetch", "--quiet", "origin", commit))
        except gh.Failed:
            return False
    return True


def _refuse_an_open_organisation(organisation: str, warn: Warn) -> None:
    address = f"orgs/{gh.plain_name(organisation)}"
    permission = gh.retried(lambda: gh.api(address)).get("default_repository_permission")
    mend = f"gh api --method PATCH {address} -f default_repository_permission=none"
    if permission is None:
        warn(
            f"This token cannot see the base permission of {organisation}. An owner can run: {mend}"
        )
    elif permission != "none":
        raise UserError(
            f"The base permission of {organisation} is {log_safe(permission)}, so each member can "
            f"read classmates' work, and any solutions that are kept there. Run: {mend}"
        )


def _found(organisation: str, prefix: str, warn: Warn) -> list[Collected]:
    start, rows = name_start(prefix), []
    for repository in sorted(gh.repositories(organisation), key=lambda each: each["name"]):
        if (name := repository["name"]).lower().startswith(start):
            if repository.get("is_template"):
                warn(f"Left out {log_safe(name)}, which is a template.")
            else:
                rows.append(Collected(name[len(start) :], name))
    if not rows:
        raise UserError(f"{organisation} has no repository named {start}LOGIN.")
    return rows
