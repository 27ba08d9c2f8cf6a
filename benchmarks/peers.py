"""Times nbgrader and Otter-Grader on a small kNN and PCA assignment of 20 assertions.

Every submission is right, and the run fails unless each earns full marks. Each peer marks one
untimed submission first, so that compiling its bytecode is not charged to it.
"""

import csv
import json
import os
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent, indent
from typing import Any

Cell = dict[str, Any]
ASSIGNMENT = "ps1"
NOTEBOOK = "knn.ipynb"
SETUP = "import numpy as np"


@dataclass(frozen=True)
class Check:
    """One test cell, worth one point."""

    name: str
    visible: str
    hidden: str


@dataclass(frozen=True)
class Question:
    """One answer cell and its test cells. An empty signature means a plain value."""

    name: str
    signature: str
    body: str
    checks: tuple[Check, ...]

    def source(self, *, marked: bool) -> str:
        body = dedent(self.body).strip()
        if marked:
            body = f"# BEGIN SOLUTION\n{body}\n# END SOLUTION"
        if not self.signature:
            return body
        return f"def {self.name}({self.signature}):\n{indent(body, '    ')}"


QUESTIONS = (
    Question(
        "distance",
        "a, b",
        "return float(np.sqrt(np.sum((np.asarray(a) - np.asarray(b)) ** 2)))",
        (
            Check(
                "distance",
                "assert np.allclose(distance([0, 0], [3, 4]), 5)",
                "assert np.allclose(distance([1, 2, 3], [3, 5, 9]), 7)",
            ),
        ),
    ),
    Question(
        "vote",
        "labels",
        "return {c: list(labels).count(c) / len(labels) for c in set(labels)}",
        (
            Check(
                "vote",
                "assert vote([0, 0, 0, 1]) == {0: 0.75, 1: 0.25}",
                "assert vote([2, 7]) == {2: 0.5, 7: 0.5}",
            ),
        ),
    ),
    Question(
        "predict",
        "X, y, query, k",
        """
        order = np.argsort([distance(x, query) for x in X], kind="stable")
        shares = vote([y[i] for i in order[:k]])
        return min(shares, key=lambda c: (-shares[c], c))
        """,
        (
            Check(
                "predict",
                "assert predict([[0], [1], [9]], [0, 0, 1], [8], 1) == 1",
                "assert predict([[3, 0], [2, 2]], [4, 5], [0, 0], 1) == 5",
            ),
            Check(
                "ties",
                "assert predict([[0], [2]], [1, 0], [1], 2) == 0",
                "assert predict([[0], [1], [2], [3]], [7, 3, 7, 3], [0], 4) == 3",
            ),
        ),
    ),
    Question(
        "normalise",
        "train, test",
        """
        sd = np.std(train, axis=0)
        return (np.asarray(test) - np.mean(train, axis=0)) / np.where(sd == 0, 1, sd)
        """,
        (
            Check(
                "normalise",
                "np.testing.assert_allclose(normalise([[0], [2]], [[3]]), [[2]])",
                "np.testing.assert_allclose(normalise([[1], [5]], [[9]]), [[3]])",
            ),
            Check(
                "constant",
                "np.testing.assert_allclose(normalise([[1], [1]], [[1]]), [[0]])",
                "np.testing.assert_allclose(normalise([[4], [4]], [[9]]), [[5]])",
            ),
        ),
    ),
    Question(
        "choose_k",
        "X, y, X_val, y_val, ks",
        """
        def errors(k):
            return sum(predict(X, y, q, k) != t for q, t in zip(X_val, y_val))
        return min(sorted(ks), key=errors)
        """,
        (
            Check(
                "choose_k",
                "assert choose_k([[0], [1], [9]], [0, 0, 1], [[8]], [1], [1, 3]) == 1",
                "assert choose_k([[0], [1], [2]], [0, 1, 0], [[1]], [0], [1, 3]) == 3",
            ),
        ),
    ),
    Question(
        "pca",
        "X, n",
        """
        _, s, vt = np.linalg.svd(X - np.mean(X, axis=0), full_matrices=False)
        return vt[:n], s[:n] ** 2 / (len(X) - 1)
        """,
        (
            Check(
                "variance",
                "assert np.allclose(pca([[0, 0], [2, 0]], 1)[1], [2])",
                "assert np.allclose(pca([[1, 1], [2, 2], [6, 6]], 1)[1], [14])",
            ),
            Check(
                "axes",
                "assert np.allclose(np.abs(pca([[0, 0], [2, 0]], 1)[0]), [[1, 0]])",
                "assert np.allclose(np.abs(pca([[1, 1], [4, 5]], 1)[0]), [[0.6, 0.8]])",
            ),
        ),
    ),
    Question(
        "by_hand",
        "",
        "by_hand = 13.0",
        (Check("by_hand", "assert by_hand is not None", "assert by_hand == 13"),),
    ),
)
FULL_MARKS = sum(len(question.checks) for question in QUESTIONS)


def run(command: Sequence[str], cwd: Path, env: dict[str, str]) -> float:
    """The seconds that a command takes."""
    start = time.perf_counter()
    subprocess.run(command, cwd=cwd, env=env, input=b"", capture_output=True, check=True)
    return time.perf_counter() - start


def environment(root: Path, python: Path) -> dict[str, str]:
    """Use the tools beside ``python``, and keep caches and settings under ``root``."""
    env = dict(os.environ)
    env.pop("PYTHONDONTWRITEBYTECODE", None)
    env["PATH"] = f"{python.absolute().parent}{os.pathsep}{env.get('PATH', '')}"
    for name in ("PYTHONPYCACHEPREFIX", "IPYTHONDIR", "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR"):
        env[name] = str(root / name.lower())
    return env


def cell(kind: str, source: str, **metadata: object) -> Cell:
    result: Cell = {"cell_type": kind, "source": source, "metadata": metadata}
    if kind == "code":
        result.update(outputs=[], execution_count=None)
    return result


def write_notebook(path: Path, cells: list[Cell]) -> None:
    kernel = {"name": "python3", "language": "python", "display_name": "Python 3"}
    numbered = [{**item, "id": f"cell-{i}"} for i, item in enumerate(cells)]
    notebook = {
        "nbformat": 4,
        "nbformat_minor": 5,
        "metadata": {"kernelspec": kernel},
        "cells": numbered,
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(notebook), encoding="utf-8")


def nbgrader_cell(source: str, grade_id: str, **flags: object) -> Cell:
    defaults = {"schema_version": 3, "grade": False, "solution": False, "locked": False}
    return cell("code", source, nbgrader={**defaults, "grade_id": grade_id, **flags})


def nbgrader_master() -> list[Cell]:
    cells = [nbgrader_cell(SETUP, "setup", locked=True)]
    for question in QUESTIONS:
        cells.append(nbgrader_cell(question.source(marked=True), question.name, solution=True))
        for check in question.checks:
            source = f"{check.visible}\n# BEGIN HIDDEN TESTS\n{check.hidden}\n# END HIDDEN TESTS"
            cells.append(
                nbgrader_cell(source, f"test_{check.name}", grade=True, locked=True, points=1)
            )
    return cells


def otter_test(name: str, question: Question, body: str, *, hidden: bool) -> Cell:
    """Visible cases are worth nothing, so both peers award a point on the same evidence."""
    config = f'""" # BEGIN TEST CONFIG\npoints: {int(hidden)}\nhidden: {str(hidden).lower()}\n'
    call = f"test_{name}(np, {question.name})"
    return cell("code", f'{config}""" # END TEST CONFIG\ndef {call}:\n    {body}\n\n{call}')


def otter_master() -> list[Cell]:
    config = "# ASSIGNMENT CONFIG\nexport_cell: false\ntests:\n  ok_format: false\n  files: true"
    cells = [cell("raw", config), cell("code", SETUP)]
    for question in QUESTIONS:
        cells += [
            cell("raw", f"# BEGIN QUESTION\nname: {question.name}"),
            cell("raw", "# BEGIN SOLUTION"),
            cell("code", question.source(marked=True), tags=[f"answer-{question.name}"]),
            cell("raw", "# END SOLUTION"),
            cell("raw", "# BEGIN TESTS"),
        ]
        for check in question.checks:
            both = f"{check.visible}\n    {check.hidden}"
            cells.append(otter_test(f"{check.name}_visible", question, check.visible, hidden=False))
            cells.append(otter_test(f"{check.name}_hidden", question, both, hidden=True))
        cells += [cell("raw", "# END TESTS"), cell("raw", "# END QUESTION")]
    return cells


def answered(release: Path) -> list[Cell]:
    """The cells of either peer's released notebook, with correct answers typed in."""
    cells: list[Cell] = json.loads(release.read_text(encoding="utf-8"))["cells"]
    for item in cells:
        metadata = item["metadata"]
        grade_id = metadata.get("nbgrader", {}).get("grade_id")
        for question in QUESTIONS:
            if grade_id == question.name or f"answer-{question.name}" in metadata.get("tags", []):
                item["source"] = question.source(marked=False)
    return cells


def seconds_each(seconds: float, scores: list[float], n: int) -> float:
    if scores != [FULL_MARKS] * n:
        raise SystemExit(f"Expected {n} scores of {FULL_MARKS}, but got {scores}")
    return seconds / n


def time_nbgrader(course: Path, n: int, env: dict[str, str]) -> float:
    """One ``nbgrader autograde`` command for the whole class."""
    write_notebook(course / "source" / ASSIGNMENT / NOTEBOOK, nbgrader_master())
    run(["nbgrader", "generate_assignment", ASSIGNMENT], course, env)
    cells = answered(course / "release" / ASSIGNMENT / NOTEBOOK)
    for i in range(n):
        write_notebook(course / "submitted" / f"s{i:03}" / ASSIGNMENT / NOTEBOOK, cells)
    run(["nbgrader", "autograde", ASSIGNMENT, "--student", "s000"], course, env)
    seconds = run(["nbgrader", "autograde", ASSIGNMENT, "--force"], course, env)
    run(["nbgrader", "export"], course, env)
    with (course / "grades.csv").open(encoding="utf-8", newline="") as rows:
        scores = [float(row["score"]) for row in csv.DictReader(rows)]
    return seconds_each(seconds, scores, n)


def time_otter(course: Path, n: int, env: dict[str, str]) -> float:
    """One ``otter run`` command per submission; batch grading would need Docker."""
    write_notebook(course / NOTEBOOK, otter_master())
    run(["otter", "assign", NOTEBOOK, "dist", "--no-run-tests"], course, env)
    autograder = next((course / "dist" / "autograder").glob("*.zip"))
    cells = answered(course / "dist" / "student" / NOTEBOOK)
    seconds, scores = [], []
    for i in range(n + 1):  # the first is the warm-up
        folder = course / "submitted" / f"s{i:03}"
        write_notebook(folder / NOTEBOOK, cells)
        seconds.append(run(["otter", "run", "-a", str(autograder), NOTEBOOK], folder, env))
        results = json.loads((folder / "results.json").read_text(encoding="utf-8"))
        scores.append(sum(test.get("score", 0) for test in results["tests"]))
    return seconds_each(sum(seconds[1:]), scores[1:], n)
