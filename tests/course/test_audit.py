"""The audits fail when a fault is planted."""

import pickle

import pytest

from autograder.course.audit.verify import verify
from autograder.course.release.public import as_students_have_it
from autograder.model.assignment import load_assignment
from tests.commands import autograder
from tests.helpers import replace_in

pytestmark = pytest.mark.slow


def faults(audits):
    return [fault for audit in audits for fault in audit.faults]


@pytest.mark.parametrize(
    ("file", "old", "new", "fault"),
    [
        ("assignments/tiny/tiny.py", "def total(values", "def total(numbers", "signatures"),
        ("assignments/tiny/tiny.py", "    1.5", "    2.5", "the example shows"),
        ("assignments/tiny/tiny.py", "raise NotImplementedError", "return sum(values)", "the stub"),
        ("reference/tiny/content.py", "values[: len(values) - 1]", "values", "no check catches it"),
        ("reference/tiny/content.py", '"""You leave out the last value."""', "", "no hint"),
        ("reference/tiny/content.py", "own_sum / 7", "own_sum / 8", "`follows` does not give"),
        (
            "reference/tiny/content.py",
            "OUTLIER =",
            "from autograder.definitions import topic\nT = topic('T', '', {'summ': ''})\nOUTLIER =",
            "no cell called summ",
        ),
    ],
)
def test_verify_finds_a_planted_fault(tiny_course, file, old, new, fault):
    replace_in(tiny_course / file, old, new)
    assert fault in "".join(faults(verify(load_assignment(tiny_course, "tiny"), "1", pool_size=3)))


def test_mutants_show_an_instructor_a_weak_check(tiny_course):
    autograder("verify", "--mutants", "--seed", 1, cwd=tiny_course)
    replace_in(tiny_course / "assignments/tiny/checks.py", "draw.integer(2, 6)", "1")
    said = autograder("verify", "tiny", "--mutants", "--seed", 1, cwd=tiny_course, status=1).text
    assert 'survived: "return total(values) * values.size"' in said


def test_a_mistake_that_nearly_always_raises_gets_an_input_that_names_it(tiny_course):
    content = tiny_course / "reference/tiny/content.py"
    replace_in(content, "sum(values[: len(values) - 1])", "{6: values[0]}[len(values)]")
    replace_in(
        tiny_course / "assignments/tiny/checks.py",
        "draw.integer(2, 6)",
        "6 if draw.integer(0, 24) == 13 else 2",
    )
    for seed in "123":
        assert faults(verify(load_assignment(tiny_course, "tiny"), seed, pool_size=1)) == []


CONCEPT = """
from autograder.definitions import Cell, MultipleChoice, Slip, concept, question

@concept()
def which(numbers):
    "Which."
    among = dict(zip("pqrs", ((text, "No.") for text in {texts})))
    return MultipleChoice("Which?", {right}, "Because.", among)

@question("B")
def rounding(numbers):
    "Rounding."
    n = numbers.integer("n", 1, 900)
    slips = {{Slip("one-more", "Do not add 1."): n + (n % {every} == 0)}}
    return "", [Cell("same", f"What is {{n}}?", n, "It is itself.", slips=slips)]
"""
IN_TURN = 'numbers.in_turn("version", among)'


@pytest.mark.parametrize(
    ("texts", "right", "every", "fault"),
    [
        (
            ("It goes up, and then up.", "It falls.", "Flat.", "Zero."),
            '"p"',
            1,
            "the longest option is right 75%",
        ),
        (
            ("May rise.", "Always falls.", "Never moves.", "Stays at zero."),
            '"p"',
            1,
            "the most hedged",
        ),
        (
            ("Up, left.", "Up, right.", "Down, left.", "Nowhere at all."),
            '"p"',
            1,
            "most like the others",
        ),
        (("It may go up, or left.", "Up.", "Left.", "No."), IN_TURN, 1, None),
        (("A.", "B.", "C.", "D."), IN_TURN, 10, "the slip one-more gives the right answer to same"),
    ],
)
def test_verify_finds_marks_that_need_no_thought(tiny_course, texts, right, every, fault):
    (tiny_course / "reference/tiny/more.py").write_text(
        CONCEPT.format(texts=texts, right=right, every=every)
    )
    found = faults(verify(load_assignment(tiny_course, "tiny"), "1", pool_size=8))
    assert (fault in "".join(found)) if fault else not found


def test_a_process_that_was_not_forked_gets_the_same_release(tiny):
    staff, public = (pickle.loads(pickle.dumps(each)) for each in (tiny, as_students_have_it(tiny)))
    assert staff.frozen == tiny.frozen and staff.assignment.solution["total"]([1, 2]) == 3
    assert public.assignment.exercises() == ["total", "average"] and not public.assignment.solution


TIES = """
@values("total", points=1, rule="a rule for zeros")
def with_a_zero(draw):
    "It allows for zeros."
    return (np.append(some_values(draw)[0], 0),)

@mistake("total", "with_a_zero")
def zero_ends_it(values):
    "You give up at a zero."
    return 0 if values[-1] == 0 and len(values) > 1 else sum(values)
"""
ALSO_FOR_AVERAGE = """
@values("average", points=1)
def averages_a_zero(draw):
    "It allows for zeros."
    return with_a_zero.inputs(draw)
"""


@pytest.mark.slow
@pytest.mark.parametrize("is_checked", [False, True])
def test_verify_finds_a_later_function_that_is_not_held_to_an_earlier_rule(tiny_course, is_checked):
    with (tiny_course / "reference/tiny/content.py").open("a") as file:
        file.write("import numpy as np\n" + TIES + ALSO_FOR_AVERAGE * is_checked)
    audits = verify(load_assignment(tiny_course, "tiny"), "1", pool_size=2)
    (audit,) = (each for each in audits if "average (a rule for zeros)" in each.claim)
    assert ["average earns full marks" in fault for fault in audit.faults] == [True] * (
        not is_checked
    )
