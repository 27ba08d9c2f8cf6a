"""GitHub, Canvas and Moodle, as far as we meet them. Each follows that platform's own source."""

import csv
import io
import json
import os
import re
import subprocess
import zipfile
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from unittest.mock import patch

from autograder.course.solution import keys_for
from autograder.student.sheet import answers_text
from tests.actions import git
from tests.commands import BIN, autograder
from tests.helpers import DATA


def work(release, student, code=None, **answers):
    """Right answers, apart from those that are given, and any code."""
    text = answers_text(release.frozen, student, keys_for(release, student) | answers)
    return {"answers.txt": text} | ({f"{release.frozen.assignment}.py": code} if code else {})


def pack(path, files):
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def as_table(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def table_in(path, delimiter=","):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=delimiter))


@dataclass
class GitHub:
    root: Path

    def repository(self, name):
        return self.root / "github/school" / name

    def push(self, name, files, time, kind="push", dated="2020-01-01T00:00:00Z", branch="main"):
        """`time` is when GitHub took it, or None for no record. A forced one has no parent."""
        bare = self.repository(name)
        if not bare.exists():
            git(self.root, "init", "-q", "--bare", "-b", "main", bare)
            with (bare / "config").open("a") as config:
                config.write("[uploadpack]\nallowAnySHA1InWant = true\n")
        record, ref = bare / "activity.json", f"refs/heads/{branch}"
        lines = [f"commit {ref}", "mark :1", f"committer S <s@example.invalid> {_stamp(dated)}"]
        lines += ["data 0"] + (
            [f"from {ref}^0"] if (bare / ref).exists() and kind == "push" else []
        )
        for path, text in files.items():
            lines += [f"M 644 inline {path}", f"data {len(text.encode())}", text]
        script = "\n".join([*lines, "", "get-mark :1", ""]).encode()
        command = ["git", "-C", bare, "fast-import", "--quiet", "--force"]
        commit = subprocess.run(command, input=script, capture_output=True, check=True).stdout
        entry = {"after": commit.decode().strip(), "ref": ref, "activity_type": kind, "actor": None}
        earlier = json.loads(record.read_text()) if record.exists() else []
        record.write_text(json.dumps(earlier + [entry | {"timestamp": time}] * bool(time)))
        return entry["after"]

    def run(self, *arguments, **options):
        path = os.pathsep.join([str(DATA / "bin"), str(BIN), os.environ["PATH"]])
        mock = {"MOCK_GITHUB": str(self.root / "github"), "PATH": path, "GH_TOKEN": "class-token"}
        with patch("autograder.platforms.gh._PAUSES", (0, 0)):  # As many tries, with no waiting.
            return autograder(*arguments, cwd=self.root, env=mock, **options).text


def _stamp(time):
    return f"{int(datetime.fromisoformat(time).timestamp())} +0000"


@dataclass
class Canvas:
    """Each student has the user id 900 and up, in order."""

    logins: list
    points: dict  # By the heading of each assignment.
    marks: dict = field(default_factory=dict)  # By login and heading.

    def user(self, login):
        return 900 + self.logins.index(login)

    def files(self, login, files, late=False, name=None):
        start = f"{name or f'lee{login}'}{'_LATE' * late}_{self.user(login)}"
        return {f"{start}_{5000 + n}_{each}": files[each] for n, each in enumerate(files)}

    def export(self, path, delimiter=",", decimal="."):
        about = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
        points = [f"{each:.2f}".replace(".", decimal) for each in self.points.values()]
        rows = [
            [*about, *self.points, "Current Score"],
            [*[""] * 5, *["Manual Posting"] * len(points), ""],
            ["    Points Possible", *[""] * 4, *points, "(read only)"],
        ]
        for login in self.logins:
            marks = [self.marks.get((login, heading), "") for heading in self.points]
            # This number is the next student's user id too.
            ids = [self.user(login), self.user(login) + 1, login]
            rows.append([f"Lee, {login.title()}", *ids, "S1", *marks, ""])
        rows.append(["Étudiant, Essai", 77, "", "ab12" * 10, "S1", *[""] * len(points), ""])
        path.write_text(as_table(rows, delimiter), "utf-8-sig", newline="")
        return path

    def take_grades(self, path, delimiter=","):
        header, points, *rows = table_in(path, delimiter)
        assert (header[:2], header[4], points[0]) == (
            ["Student", "ID"],
            "Section",
            "Points Possible",
        )
        for at, heading in list(enumerate(header))[5:]:
            assert float(points[at].replace(",", ".")) == self.points[heading]
            self.marks |= {(self.logins[int(row[1]) - 900], heading): row[at] for row in rows}

    def take_feedback(self, path):
        """The first two numbers in a name are the user and one of their attachments."""
        pages = {}
        with zipfile.ZipFile(path) as archive:
            for name in archive.namelist():
                user, attachment = [int(part) for part in name.split("_") if part.isdigit()][:2]
                assert attachment >= 5000
                pages[self.logins[user - 900]] = archive.read(name).decode()
        return pages


ENGLISH = (
    *("Identifier", "Full name", "Email address", "Status", "Group", "Grade", "Maximum Grade"),
    *("Grade can be changed", "Last modified (submission)", "Online text", "Last modified (grade)"),
    "Feedback comments",
)


@dataclass
class Moodle:
    """One assignment. Its participants are numbered from `first`, in order."""

    logins: list
    first: int = 5000
    most: str = "20.00"
    headings: tuple = ENGLISH
    groups: dict = field(default_factory=dict)  # By login, in a group assignment.
    handed_in: dict = field(default_factory=dict)  # By login: the time and the status.
    marks: dict = field(default_factory=dict)
    is_anonymous: bool = False

    def files(self, login, files, time="Monday, 2 March 2026, 9:00 AM", status="Submitted"):
        name = "Participant" if self.is_anonymous else f"{login.title()} Lee"
        start = f"{name}_{self.first + self.logins.index(login)}"
        self.handed_in[login] = time, status
        if group := self.groups.get(login):
            start = f"{group}_{self.first + sorted({*self.groups.values()}).index(group)}"
            self.handed_in |= {s: (time, status) for s in self.groups if self.groups[s] == group}
        return {f"{start}_assignsubmission_file/{name}": text for name, text in files.items()}

    def export(self, path, delimiter=","):
        rows = [list(self.headings)]
        for number, login in enumerate(self.logins, self.first):
            time, status = self.handed_in.get(login, ("-", "No submission"))
            about = [
                f"Participant\xa0{number}",
                f"{login.title()} Lee",
                f"{login}@u.example",
                status,
            ]
            marks = [self.groups.get(login), self.marks.get(login, ""), self.most, "Yes"]
            rows.append([*about, *marks, time, "=1+1", "-", "- Good,  so far.\nSee me."])
        hidden = {1, 2} if self.is_anonymous else set()
        hidden |= set() if self.groups else {4}
        self.rows = [[cell for at, cell in enumerate(row) if at not in hidden] for row in rows]
        path.write_text(as_table(self.rows, delimiter), "utf-8-sig", newline="")
        return path

    def take_grades(self, path, delimiter=","):
        header, *rows = table_in(path, delimiter)
        assert header == self.rows[0]
        for row in rows:
            assert row[-2:] == self.rows[1][-2:] and "=1+1" not in row
            number = int(row[0].removeprefix("Participant\xa0"))
            self.marks[self.logins[number - self.first]] = row[header.index(self.headings[5])]

    def take_feedback(self, path):
        pages = {}
        with zipfile.ZipFile(path) as archive:
            for name in archive.namelist():
                at = (
                    int(re.fullmatch(r"[^_]*_(\d+)_assignsubmission_file/.*", name)[1]) - self.first
                )
                group = sorted({*self.groups.values()})[at] if self.groups else None
                owners = [s for s in self.groups if self.groups[s] == group] or [self.logins[at]]
                pages |= dict.fromkeys(owners, archive.read(name).decode())
        return pages
