"""Assignments that use only what authors can import, marked by each route."""

import csv
import json
import re
import shutil
import sys

import pytest
import sympy

from autograder.course.audit.solutions import Bench
from autograder.course.audit.verify import verify
from autograder.course.load import load_with_settings
from autograder.course.solution import write_solution
from tests import commands
from tests.commands import add_to_nbgrader, autograder, jupyter_environment, run, script
from tests.helpers import DATA, folder_of, grades, items, scores, submit

pytestmark = pytest.mark.slow
OWN_LINE = """
import scipy.optimize
class Line:
    def fit(self, x, y):
        self.slope = np.cov(x, y)[0, 1] / np.var(x, ddof=1)
        self.intercept = y.mean() - self.slope * x.mean()
        return self
    def predict(self, x):
        return list(with_ones(x) @ [self.intercept, self.slope])
def slope_error(x, y):
    gaps = y - Line().fit(x, y).predict(x)
    return (gaps @ gaps / (len(x) - 2) / np.sum((x - x.mean()) ** 2)) ** 0.5
"""
OWN_TALLY = """
from collections import Counter
from itertools import accumulate
def letters(text): return Counter(sorted("".join(text.lower().split(" "))))
def commonest(text):
    counts = letters(text)
    return frozenset(c for c, n in counts.items() if n == max(counts.values()))
def power(n, is_negative): return (1, -1)[is_negative] * pow(3, n)
def running(numbers): return tuple(map(float, accumulate([] + numbers)))
"""
WRONG_TALLY = """
def letters(text): return {}
def commonest(text):
    return {c for c, n in letters(text).items() if n == max(letters(text).values())}
def power(n, is_negative): return (-(3**n) if is_negative else 3**n) + 1
def running(numbers):
    for at in range(1, len(numbers)): numbers[at] += numbers[at - 1]
    return numbers
"""


def regression_class(release):
    """Each student's code, answers and mark. The 27 points are 12 + 2 + 3 + 6 + 4."""
    y0, y1, y2 = release.frozen.sheet_for("bob")[0].numbers["ys"]
    theirs = release.frozen.sheet_for("cy")[0].numbers
    slope, at = sympy.Rational(theirs["ys"][2] - theirs["ys"][0], 2), theirs["at"]
    ones = release.frozen.part_a[0].numbers["ones"]
    entropy = f"-({ones}/97) log2({ones}/97) - ({97 - ones}/97) log₂({97 - ones}/97) bits"
    line = f"y = ({y0 + y1 + y2})/3 + ({y2} - {y0})(x - 1)/2"
    dropped = OWN_LINE.replace("[self.intercept, self.slope]", "[0, self.slope]")
    dropped += (
        "from scipy.stats import linregress\ndef slope_error(x, y): return linregress(x, y)[4]"
    )
    slipped = {"line": f"({slope})x", "there": str(slope * at), "entropy": "7"}
    return {
        "ann": (release.assignment.reference(), {}, 20),
        "bob": (OWN_LINE, {"line": line, "entropy": entropy}, 20),
        "di": (dropped, {}, 17.04),  # 23 of 27.
        "cy": (release.frozen.stubs, slipped, 2.96),  # Only the follow-through: 4 of 27.
    }


def tally_class(release):
    """The wrong code keeps all 4 for `commonest`, half of 4 for `power`, and 3 for `running`."""
    return {
        "ann": (release.assignment.reference(), {}, 16),
        "bob": (OWN_TALLY, {}, 16),
        "cy": (WRONG_TALLY, {}, 9),
        "di": (release.frozen.stubs, {}, 0),
    }


@pytest.fixture(scope="module", params=["regression", "tally"])
def handed_in(request, tmp_path_factory):
    release, root = request.getfixturevalue(request.param), tmp_path_factory.mktemp("class")
    students = (regression_class if release.frozen.pools else tally_class)(release)
    for student, (code, answers, _) in students.items():
        submit(release, root / student / release.frozen.assignment, code, student, **answers)
    return release, root, {student: mark for student, (*_, mark) in students.items()}


def test_grade(handed_in, tmp_path):
    release, root, deserved = handed_in
    autograder("grade", folder_of(release), root, "--out", tmp_path)
    assert scores(tmp_path) == deserved
    assert {row["max_score"] for row in grades(tmp_path).values()} == {str(deserved["ann"])}
    assert [grades(tmp_path)[student]["flags"] for student in ("ann", "bob")] == ["", ""]
    page = (tmp_path / "students/cy/feedback.html").read_text("utf-8")
    if release.frozen.pools:
        assert items(tmp_path, "di")["Line"]["mistake"] == "drops-intercept"
        assert items(tmp_path, "cy")["by_hand"]["mistake"] == "no-intercept"
        assert "You earned 4 of the 27 points below, which is 2.96 out of 20" in page
    else:
        assert items(tmp_path, "cy")["commonest"]["stood_in"] == ["letters"]
        assert "changes something that it was given" in page and "Part" not in page


def test_the_students_check(handed_in, tmp_path):
    release, root, _ = handed_in
    work = shutil.copytree(folder_of(release) / "student", tmp_path / "work")
    name = release.frozen.assignment
    assert "not attempted" in script("check.py", cwd=work, status=1).text
    shutil.copytree(root / "bob" / name, work, dirs_exist_ok=True)
    said = " ".join(script("check.py", cwd=work).text.split())
    assert re.search(r"You have (\d+) of the \1 points", said) and "Everything is done" in said
    run(sys.executable, "-m", "pytest", cwd=work)
    shutil.copytree(
        root / ("di" if release.frozen.pools else "cy") / name, work, dirs_exist_ok=True
    )
    said = script("check.py", cwd=work, status=1).text
    readme, needs = ((work / file).read_text("utf-8") for file in ("README.md", "requirements.txt"))
    if release.frozen.pools:
        assert "leaves out the intercept" in said and "Line().fit(x, y).predict(x + 1)" in said
        assert "scipy>=1,<2" in needs and "NumPy, SciPy and the standard" in readme
        assert "**27**" in readme and "out of 20" in readme
    else:
        assert not re.search("Part [AB]", said + readme) and "answers.txt" not in readme
        assert not (folder_of(release) / "student/answers.txt").exists()


def test_nbgrader(handed_in, tmp_path):
    release, root, deserved = handed_in
    name, course = release.frozen.assignment, tmp_path / "course"

    def nbgrader(*arguments):
        commands.nbgrader(*arguments, cwd=course, env=jupyter_environment(tmp_path))

    add_to_nbgrader(folder_of(release), course)
    nbgrader("generate_assignment", name)
    shutil.copytree(root, course / "submitted")
    shutil.rmtree(course / "submitted/ann")
    write_solution(release, tmp_path / "ann", as_notebook=True)
    shutil.copytree(tmp_path / "ann", course / "submitted/ann" / name)
    shutil.copytree(course / "release" / name, course / "submitted/untouched" / name)
    nbgrader("autograde", name)
    nbgrader("export")
    with (course / "grades.csv").open() as file:
        rows = {row["student_id"]: row for row in csv.DictReader(file)}
    deserved = deserved | {"untouched": 0}
    assert {student: round(float(row["score"]), 2) for student, row in rows.items()} == deserved
    assert float(rows["ann"]["max_score"]) == pytest.approx(deserved["ann"])
    autograder("grade", folder_of(release), course / "submitted", "--out", tmp_path / "marks")
    assert scores(tmp_path / "marks") == deserved
    assert not any("not regraded" in row["flags"] for row in grades(tmp_path / "marks").values())
    for cell in json.loads((course / "release" / name / f"{name}.ipynb").read_bytes())["cells"]:
        if cell["id"].startswith(("code-", "imports")):
            compile("".join(cell["source"]), cell["id"], "exec")


@pytest.mark.parametrize("name", ["regression", "tally"])
def test_verify_passes_them(name):
    audits = verify(load_with_settings(DATA / "other-course", name), "1", pool_size=3)
    assert [fault for audit in audits for fault in audit.faults] == []


@pytest.mark.parametrize(
    ("function", "result"),
    [
        ("letters", "{c: 1 for c in text}"),
        ("letters", "{c: str(n) for c, n in right(text).items()}"),
        ("letters", "right(text) | {'': 0}"),
        ("letters", "list(right(text).items())"),
        ("letters", "iter(right(text))"),
        ("commonest", "set()"),
        ("commonest", "right(text) | {None}"),
        ("commonest", "{c.upper() for c in right(text)}"),
        ("power", "float(right(text, *more))"),
        ("power", "right(text, *more) - 1"),
        ("power", "str(right(text, *more))"),
        ("power", "10**9000"),
        ("running", "right(text)[::-1]"),
        ("running", "set(right(text))"),
        ("running", "[[n] for n in right(text)]"),
    ],
)
def test_a_near_miss_is_never_right(tally, launch, function, result):
    source = f"{tally.assignment.reference()}\nright = {function}\n"
    source += f"def {function}(text, *more): return {result}"
    item = Bench(tally, launch).mark(source, {function})[function]
    assert item.score < item.max_score and item.example.expected != item.example.actual


def test_only_the_listed_libraries_can_be_imported(tally, regression, tiny, launch):
    def outcome(release, module):
        name = release.frozen.exercises[-1].name
        source = f"{release.assignment.reference()}\nright = {name}\n"
        source += f"def {name}(*given):\n    import {module}\n    return right(*given)"
        item = Bench(release, launch).mark(source, {name})[name]
        return (
            item.status if item.status == "right" else re.search("only (.*?)\\.", item.message)[1]
        )

    assert outcome(regression, "scipy.special") == outcome(tally, "heapq") == "right"
    assert outcome(regression, "sklearn") == "NumPy, SciPy and the standard library"
    assert outcome(tiny, "scipy") == "NumPy and the standard library"
    assert outcome(tally, "numpy") == "the standard library"


def test_a_library_that_is_not_installed_stops_the_marking(regression, tmp_path):
    folder = shutil.copytree(folder_of(regression), tmp_path / "release")
    stored = folder / "staff/release.json"
    stored.write_text(stored.read_text("utf-8").replace('"scipy"', '"no-such-library"'), "utf-8")
    submit(regression, tmp_path / "class/ann")
    said = autograder(
        "grade", folder, tmp_path / "class", "--out", tmp_path / "marks", status=1
    ).text
    assert "pip install no-such-library" in said


def test_a_call_that_is_too_large_for_the_judge_is_answered_all_the_same(tiny, launch):
    source = "def total(v): return 0\n"
    source += "def average(v): return (total(v) + total(np.array([10**6])) - 10**6) / len(v)"
    assert Bench(tiny, launch).mark(source)["average"].status == "right"


def test_a_check_that_never_ends_costs_only_itself(regression, launch, monkeypatch):
    monkeypatch.setattr("autograder.sandbox.limits.CALL_SECONDS", 1)
    slow = "class Line(Line):\n    def predict(self, x):\n        while True: pass"
    source = (
        f"{regression.assignment.reference()}\nRight = Line\n{slow.replace('(Line)', '(Right)')}"
    )
    item = Bench(regression, launch).mark(source, {"Line"})["Line"]
    assert (item.score, item.status) == (8, "timed out") and "predict" in item.example.call
