"""Written answers. Right answers to the rest of `essay` earn 40 without code."""

import json
import shutil

import pytest

from autograder.course.solution import write_solution
from autograder.errors import UserError
from autograder.model.typed import text_id
from tests.commands import script
from tests.helpers import Course, contents, folder_of, items, release_of, replace_in

LINES = "Two things:\n- sum: it grows\n# not a comment\n\nown_mean: is what we call it"


@pytest.fixture
def course(essay, tmp_path):
    return Course(essay, tmp_path)


def ticks(text, ticked, question="why"):
    return f"*,{question}@{text_id(text)},{ticked},A comment"


def typed(course, student, question="why"):
    return items(course.marks, student)[question]["cells"][0]["typed"]


def test_a_blank_answer_is_a_final_0_and_any_other_waits(course):
    course.hand_in("ann", why="", when="  ")
    course.hand_in("bob", why=LINES, when="")
    assert course.grade() == {"ann": 40, "bob": None}
    assert typed(course, "bob") == LINES
    assert course.release.frozen.written[0].model not in course.page("bob")
    course.decide("bob,total,accept,Looked")
    assert course.grade()["bob"] is None


def test_one_marking_covers_everyone_who_wrote_that_text(course):
    for name, text in {"ann": "The sum grows.", "bob": "the  sum\ngrows.", "cy": "No."}.items():
        course.hand_in(name, why=text, when="")
    course.decide(ticks("The sum grows.", "the_sum"))
    assert course.grade() == {"ann": 42, "bob": 42, "cy": None}
    assert "Every value is in the sum." in course.page("bob") and "A comment" in course.page("bob")


@pytest.mark.parametrize(
    ("ticked", "change", "earned"),
    [
        ("none", "the_sum,1", 0),
        ("the_sum + the_count", "muddle,0", 3),
        ("the_sum + the_count", "the_sum,0.5", 1.5),
        ("the_sum + the_count", "the_count,3", 3),
        ("the_sum + the_count + muddle", "the_sum,2", 1),
        ("the_count + muddle", "the_sum,2", 0),
    ],
)
def test_a_mark_follows_the_rubrics_points(course, ticked, change, earned):
    course.hand_in("ann", why="Because.", when="")
    course.decide(ticks("Because.", ticked), f"*,W1.{change},Changed")
    assert course.grade() == {"ann": 40 + earned}


@pytest.mark.parametrize("line", [ticks("One.", "the_sum"), "ann,why,2,Good"])
def test_a_changed_answer_waits_again_but_other_changes_do_not(course, line):
    course.hand_in("ann", why="One.", when="")
    course.decide(line)
    assert course.grade() == {"ann": 42}
    course.hand_in("ann", why="One.", when="", sum="1")
    assert course.grade() == {"ann": 32}
    course.hand_in("ann", why="Two.", when="")
    assert course.grade() == course.grade() == {"ann": None}


def test_a_score_for_everyone_does_not_depend_on_the_text(course):
    course.decide("*,why,3,The question was unclear")
    for text in ("One.", "Two.", ""):
        course.hand_in("ann", why=text, when="")
        assert course.grade() == {"ann": 43}


@pytest.mark.parametrize(
    ("line", "said"),
    [
        (ticks("x", "the_total"), "the_sum, the_count, muddle"),
        ("*,why.the_total,1,x", "the rubric of why has"),
        ("*,why.the_sum,9,x", "from -3 to 3"),
        ("ann,why.the_sum,1,x", "for everyone"),
        ("ann,why,read as 3,x", "only a cell"),
    ],
)
def test_a_bad_line_names_its_cause(course, line, said):
    course.hand_in("ann")
    course.decide(line)
    with pytest.raises(UserError, match=f"line 2.*{said}"):
        course.grade()


def test_a_reading_is_marked_on_each_key_and_lapses_with_the_text(course):
    key = course.release.frozen.part_a[0].cells[0].key
    for name in ("ann", "bob"):
        course.hand_in(name, why="", when="", sum="see my paper")
    course.decide(f"ann,sum,read as {key},Plain", "bob,sum,read as 1,Plain")
    assert course.grade() == {"ann": 40, "bob": 30}
    assert "see my paper" in course.page("ann")
    course.hand_in("ann", why="", when="", sum="2")
    assert course.grade()["ann"] == 30


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\nwhy: ", "\nFirst: this\nwhy: "),
        ("\nwhy: ", " First: this\nwhy: "),
        ("\nwhy: ", "\nFirst: this"),
        ("\nwhen: ", "\nFirst: this\nwhen: "),
    ],
)
def test_an_answer_starts_at_its_heading(course, old, new):
    replace_in(course.hand_in("ann", why="", when="") / "answers.txt", old, new)
    assert course.grade() == {"ann": None}
    found = {name: typed(course, "ann", name) for name in ("why", "when")}
    assert found == {"why": "", "when": "", old.strip("\n: "): "First: this"}


@pytest.mark.parametrize("replaces_the_last_cell", [True, False])
def test_words_at_the_bottom_of_a_notebook_are_not_lost(course, replaces_the_last_cell):
    write_solution(course.release, course.root / "class/ann", as_notebook=True)
    path = course.root / "class/ann/tiny.ipynb"
    book = json.loads(path.read_bytes())
    cells = book["cells"]
    cells[-2]["source"] = "YOUR ANSWER HERE"
    if not replaces_the_last_cell:
        cells.append({"cell_type": "markdown"})
    cells[-1]["source"] = LINES
    cells.append({"cell_type": "code", "source": "1 + 1"})
    path.write_text(json.dumps(book))
    course.grade()
    assert typed(course, "ann", "when") == LINES


def in_its_cell(cells, at):
    cells[at]["source"] = LINES


def below_the_placeholder(cells, at):
    cells[at]["source"] = f"YOUR ANSWER HERE\n\n{LINES}"


def in_a_new_cell(cells, at):
    cells[at]["source"] = "YOUR ANSWER HERE"
    cells.insert(at + 1, {"cell_type": "markdown", "id": "new", "metadata": {}, "source": LINES})


def above_its_question(cells, at):
    cells[at]["source"] = "YOUR ANSWER HERE"
    cells.insert(at - 1, {"cell_type": "markdown", "id": "new", "metadata": {}, "source": LINES})


def with_no_ids(cells, at):
    in_its_cell(cells, at)
    for cell in cells:
        cell["metadata"] = {}
        del cell["id"]


@pytest.mark.parametrize(
    "write", [in_its_cell, below_the_placeholder, in_a_new_cell, above_its_question, with_no_ids]
)
def test_an_answer_in_a_notebook(course, write):
    write_solution(course.release, course.root / "class/ann", as_notebook=True)
    path = course.root / "class/ann/tiny.ipynb"
    book = json.loads(path.read_bytes())
    write(book["cells"], [cell["id"] for cell in book["cells"]].index("written-why"))
    path.write_text(json.dumps(book))
    course.grade()
    assert typed(course, "ann") == LINES
    assert typed(course, "ann", "when") == course.release.frozen.written[1].model


def test_students_get_the_questions_and_keep_their_text(essay, tmp_path):
    folder = shutil.copytree(folder_of(essay) / "student", tmp_path / "ann")
    everything = b"".join(contents(folder).values()).decode(errors="replace")
    for question in essay.frozen.written:
        assert question.statement in (folder / "README.md").read_text("utf-8")
        assert question.model not in everything
        assert not any(each.text in everything for each in question.rubric)
    replace_in(folder / "answers.txt", "why: ", f"why: {LINES}")
    said = script("check.py", "--student", "ann", cwd=folder, status=None).text
    assert "Written answers" in said and "Traceback" not in said
    assert LINES in (folder / "answers.txt").read_text("utf-8")


@pytest.mark.slow
def test_they_are_off_unless_they_are_asked_for(essay, tmp_path):
    course = shutil.copytree(folder_of(essay).parent / "course", tmp_path / "course")
    (course / "assignments/tiny/assignment.toml").unlink()
    frozen = release_of(course, "tiny", tmp_path / "release").frozen
    assert (frozen.written, frozen.total_points, essay.frozen.total_points) == ((), 100, 105)


def test_a_rubric_item_cannot_be_renamed_in_mid_term(essay, tmp_path):
    root = shutil.copytree(folder_of(essay).parent, tmp_path / "copy")
    replace_in(root / "course/reference/tiny/written.py", '"the_sum"', '"the_total"')
    with pytest.raises(UserError, match="the_sum in the rubric of why"):
        release_of(root / "course", "tiny", root / "release", seed=None)
