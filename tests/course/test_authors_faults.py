"""Each fault of an author's is refused with its place and its cause, or else it just works."""

import re
import shutil

import pytest

from autograder import definitions
from autograder.course.audit.verify import verify
from autograder.course.load import load_with_settings
from autograder.course.release import build, pools
from autograder.errors import UserError
from autograder.student.sheet import question_markdown
from tests.commands import ROOT, autograder, script
from tests.helpers import Course, contents, release_of, replace_in

CONTENT, SOLUTION = "reference/tiny/content.py", "reference/tiny/solution.py"
STUBS, CHECKS = "assignments/tiny/tiny.py", "assignments/tiny/checks.py"
SUM, DRAW = "float(np.add.reduce(values))", "return some_values(draw)"
OWN_SUM = '"own_sum", "What is the sum?", sum(xs)'
SYMPY = "__import__('sympy')"


def refusal(course, out):
    with pytest.raises(UserError) as raised:
        release_of(course, "tiny", out)
    assert not (out / "student").exists()
    return str(raised.value)


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        (CONTENT, '"own_mean"', '"Own mean"', "content.py, line 42: a cell cannot be called"),
        (CONTENT, '@values("total"', '@values("totl"', "line 11: adds is for totl, but no stub"),
        (CONTENT, '"total", "adds"', '"total", "add"', "caught by one of its checks: adds"),
        (CONTENT, "def divides(", "def adds(", "line 17: this hides an earlier adds"),
        (CONTENT, "points=30", "points=1.5", "whole number of points"),
        (CONTENT, "Fraction(sum(xs), 7)", "sum(xs) / 7", "line 42: own_mean .* not exact"),
        (
            CONTENT,
            "Fraction(sum(xs), 6)",
            "Fraction(sum(xs), 7)",
            "hand-one-fewer could not be told",
        ),
        (CONTENT, "def a_sum(numbers):", "def a_sum(numbers:", "content.py, line"),
        (CONTENT, 'numbers.integers("xs", 5', 'numbers.intgers("xs", 5', "content.py, line 31"),
        (CONTENT, OWN_SUM, '"own_sum", "?", Fraction(1, 999)', "0.00 to 2 decimal places"),
        (CONTENT, '"Add them."', r'"$2 \times 3$"', "took a backslash"),
        (SOLUTION, "import numpy", "import tiny, numpy", "from assignments.tiny.tiny import"),
        (CONTENT, '@question("A")', "@question", r'write @question\("A"\)'),
        (CONTENT, '"What is the sum?", sum(xs)', '"?", (1, 2)', "cannot be in Part A"),
        (CONTENT, OWN_SUM, '"own_sum", "?", "It rises by 5 units"', "own_sum .* `options="),
        (CONTENT, OWN_SUM, '"own_sum", "?", True', "is a bool"),
        (CONTENT, OWN_SUM, f'"own_sum", "?", {SYMPY}.sin(1)', r"sin\(1\) is not made from"),
        (CONTENT, OWN_SUM, f'"own_sum", "?", {SYMPY}.Symbol("x") / 3.0', "not exact"),
        (CONTENT, "lambda own_sum: own_sum", "lambda total: total", "takes total.*one of: own_sum"),
        (
            CONTENT,
            "from assignments.tiny.checks",
            "from assignments.other.checks",
            "line 3: assignments.other",
        ),
        (
            CONTENT,
            "from fractions",
            "import reference.other.solution\nfrom fractions",
            "line 1: reference.other",
        ),
        (CHECKS, "from autograder", "import rich\nfrom autograder", "do not install rich"),
        (
            SOLUTION,
            "import numpy as np",
            "import numpy as np, scipy",
            "line 1: .*not scipy. Add it to",
        ),
        (
            SOLUTION,
            "def total(values: np.ndarray)",
            "def total(values, n)",
            "line 6: .*same parameters",
        ),
        (SOLUTION, "def average", "def mean", "line 15: the stub average is not in"),
        (SOLUTION, SUM, "values.prod()", "line 9: the example shows 3.0, but the reference gives"),
        (STUBS, "def total(", "def total((", "tiny.py, line 6: SyntaxError"),
        (STUBS, "def total(values: np.ndarray) -> float", "class total", "checks the class total"),
        (
            "assignments/tiny/handout.md",
            "Add the",
            "![](figures/sums.png)",
            "line 3: no `@picture`",
        ),
    ],
)
def test_a_cheap_fault_is_named_before_the_slow_work(
    tiny_course, tmp_path, monkeypatch, file, old, new, message
):
    for top in ("assignments", "reference"):
        shutil.copytree(tiny_course / top / "tiny", tiny_course / top / "other")
    replace_in(tiny_course / file, old, new)
    monkeypatch.delattr(build, "run_all")
    assert re.search(message, refusal(tiny_course, tmp_path / "release"))


@pytest.mark.parametrize("file", [STUBS, SOLUTION])
def test_a_missing_file_is_named(tiny_course, tmp_path, file):
    (tiny_course / file).unlink()
    assert f"{file} is missing" in refusal(tiny_course, tmp_path / "release")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        (
            CONTENT,
            DRAW,
            f"{DRAW}[0]",
            "line 11: the check adds draws something that is not a tuple",
        ),
        (CONTENT, DRAW, "return ([1, 2],)", "`values` a list, but the stub promises a ndarray"),
        (CONTENT, DRAW, "return (Fraction(1, 3),)", "draws an object of type Fraction"),
        (SOLUTION, SUM, "3 if values[0] == 1 else iter(values)", "return an object of type"),
        (
            SOLUTION,
            SUM,
            f"{SUM} / (len(values) == 2)",
            "(?s)line 5: ZeroDivisionError.*total\\(np.array",
        ),
        (
            SOLUTION,
            f"return {SUM}",
            f"values.sort()\n    return {SUM}",
            "earns 29 of 30 .* changes an array",
        ),
        (
            SOLUTION,
            SUM,
            f"{SUM} + (len(values) > 2) * np.random.rand()",
            "the reference (earns|on)",
        ),
        (
            SOLUTION,
            "def total",
            "open('assignments/tiny/tiny.py')\ndef total",
            "only its own files",
        ),
        (
            STUBS,
            "raise NotImplementedError",
            "return sum(values)",
            "line 6: the stub total earns 30",
        ),
        (
            CHECKS,
            "    require(",
            "    return bool(average(values))\n    require(",
            "which is ignored",
        ),
        (
            SOLUTION,
            f"return {SUM}",
            f"while len(values) > 2: pass\n    return {SUM}",
            "still running",
        ),
        (CONTENT, "own_sum / 7", "own_sum / 8", "`follows` does not give the key of own_mean"),
        (
            CONTENT,
            '"Add them.", points=10),',
            '"So.", accepts=lambda n: n < 0),',
            "types the key of own_sum",
        ),
        (CONTENT, '"Add them.", points=10),', '"So.", points=xs[0]),', "same names and points"),
    ],
)
def test_a_deeper_fault_is_named(tiny_course, tmp_path, monkeypatch, file, old, new, message):
    monkeypatch.chdir(tiny_course)
    replace_in(tiny_course / file, old, new)
    assert re.search(message, refusal(tiny_course, tmp_path / "release"))


@pytest.mark.slow
def test_what_used_to_fail_for_no_reason_now_works(tiny_course, tmp_path):
    """No annotations or docstring in the reference, a default in `follows`, and ordinary words."""
    (tiny_course / SOLUTION).write_text(
        "def total(values):\n    return values.sum()\n\n"
        "def average(values):\n    return total(values) / len(values)\n"
    )
    replace_in(
        tiny_course / CONTENT, "lambda own_sum: own_sum / 7", "lambda own_sum, n=7: own_sum / n"
    )
    words = ("root", "power", "over", "draw", "tie", "sqrt", "about")
    with (tiny_course / CONTENT).open("a") as file:
        file.write(f"""
from reference.tiny.solution import total

@mistake("average", "divides")
def no_division(values):
    "Divide."
    return total(values)

@question("B")
def words(numbers):
    "Words."
    cells = [Cell(f"is_{{w}}", f"Which is {{w}}?", w, "So.", options={words}) for w in {words}]
    return "Choose.", [Cell("first", "Which comes first?", "a", "So.", options=("a", "b")), *cells]
""")
    audits = verify(load_with_settings(tiny_course, "tiny"), "1", pool_size=3)
    assert [fault for audit in audits for fault in audit.faults] == []
    release = release_of(tiny_course, "tiny", tmp_path / "release")
    shown = question_markdown(release.frozen.part_b[1], "B2")
    assert "Which comes first?" in shown and "Which is root?" in shown
    assert "words" not in [question.name for question in release.frozen.practice]  # It has one key.
    course = Course(release, tmp_path)
    course.hand_in("ann", is_over="Over", is_power="It is power.")
    course.hand_in("bob", is_root="sqrt", is_draw="tie")
    assert course.grade() == {"ann": 48, "bob": 46}


@pytest.mark.slow
def test_questions_alone(tiny_course, tmp_path):
    for file in (STUBS, CHECKS, SOLUTION):
        (tiny_course / file).unlink()
    text = (tiny_course / CONTENT).read_text()
    text = re.sub(r"(?s)from assignments.*?\n|@values.*?(?=@question)", "", text)
    (tiny_course / CONTENT).write_text(text)
    autograder("verify", "tiny", cwd=tiny_course)
    course = Course(release_of(tiny_course, "tiny", tmp_path / "release"), tmp_path)
    autograder("solution", tmp_path / "release", tmp_path / "class/ann")
    assert course.grade() == {"ann": 40} and course.kinds("ann") == []
    student = tmp_path / "release/student"
    assert (
        "tiny.py" not in (student / "README.md").read_text() and not (student / "tiny.py").exists()
    )
    shutil.copy(tmp_path / "class/ann/answers.txt", student)
    said = script("check.py", cwd=student).text
    assert "Everything is done" in said and "Code" not in said and "files" not in said


def test_the_tutor_never_has_a_marked_variant(tiny_course):
    with (tiny_course / CONTENT).open("a") as file:
        file.write("""
@question("B")
def doubling(numbers):
    "Doubling."
    n = numbers.integer("n", 1, 6)
    return "", [Cell("twice", f"What is twice {n}?", 2 * n, "So.")]
""")
    assignment = load_with_settings(tiny_course, "tiny")
    practice = pools.draw_practice(assignment, "1", None)
    sheets = (
        pools.draw_sheet(assignment, "B", "1", (), pools.numbers_in(practice), n) for n in range(30)
    )
    keys = [
        {q.cells[0].key for q in each if q.name == "doubling"}
        for each in (practice, sum(sheets, ()))
    ]
    assert [len(each) for each in keys] == [3, 3] and keys[0].isdisjoint(keys[1])


@pytest.mark.slow
def test_new_makes_an_assignment_that_passes_every_audit(tmp_path):
    autograder("new", "words", cwd=tmp_path)
    before = contents(tmp_path)
    for name in ("words", "my-lab", "random", "numpy", "check"):
        autograder("new", name, cwd=tmp_path, status=1)
    assert contents(tmp_path) == before
    autograder("verify", "--seed", 1, cwd=tmp_path)
    autograder("verify", "--mutants", "--seed", 1, cwd=tmp_path)
    assert (
        "15 points"
        in autograder("release", "words", "--term", "t", "--out", "r", cwd=tmp_path).text
    )


def test_the_reference_page_covers_everything_that_authors_can_import():
    page = (ROOT / "docs/authoring.md").read_text("utf-8")
    assert [name for name in definitions.__all__ if not re.search(rf"\*\*`{name}\b", page)] == []
