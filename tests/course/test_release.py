import re
import shutil

import pytest
from msgspec.structs import replace

from autograder.course.audit.specimens import with_body
from autograder.course.release.build import release
from autograder.course.release.leaks import refuse_leaks
from autograder.course.release.pools import draw_question
from autograder.definitions.questions import choice
from autograder.errors import UserError
from autograder.marking.showing import show_call
from autograder.model.assignment import load_assignment
from autograder.model.release import open_release
from autograder.model.stored import as_json
from tests.helpers import ROOT, Course, autograder, contents, folder_of, replace_in, scores, submit

pytestmark = pytest.mark.slow


def make(course, out, term="2027-spring", seed=None):
    return release(load_assignment(course, "tiny"), term, out, seed)


def test_the_seed_and_the_term_decide_the_questions(tiny, tiny_course, tmp_path):
    assert make(tiny_course, tmp_path / "same", seed=20270101).pools == tiny.frozen.pools
    assert make(tiny_course, tmp_path / "term", "2027-autumn", 20270101).pools != tiny.frozen.pools
    assert make(tiny_course, tmp_path / "one").pools != make(tiny_course, tmp_path / "two").pools


def test_releasing_again_keeps_what_was_drawn_and_what_staff_added(tiny, tiny_course, tmp_path):
    out = shutil.copytree(folder_of(tiny), tmp_path / "release")
    (out / "staff/roster.csv").write_text("username\n")
    before = contents(out)
    make(tiny_course, out)
    assert contents(out) == before
    for change in ({"term": "2028"}, {"seed": 2}):
        with pytest.raises(UserError):
            make(tiny_course, out, **change)
    assert contents(out) == before


def test_a_mend_keeps_the_numbers_and_a_regrade_shows_who_changed(tiny_course, tmp_path):
    out, marks, work = tmp_path / "release", tmp_path / "marks", tmp_path / "class"
    solution, content = (tiny_course / "reference/tiny" / n for n in ("solution.py", "content.py"))
    right = solution.read_text()
    replace_in(solution, "total(values) / values.size", "float(np.median(values))")
    before = make(tiny_course, out, seed=1)
    submit(open_release(out), work / "ann", right)
    submit(open_release(out), work / "bob", with_body(right, "average", "return 0"))
    autograder("grade", out, work, "--out", marks)
    assert scores(marks) == {"ann": 85, "bob": 70}

    solution.write_text(right)
    replace_in(content, '"xs", 7, 1, 99)', '"xs", 7, 1, 500)\n    numbers.require(xs[0] > 99)')
    replace_in(
        content,
        'draw):\n    """It adds the values."""',
        'draw):\n    """It adds."""\n    draw.integer(0, 9)',
    )
    after = make(tiny_course, out)
    assert (after.id, after.pools, after.part_a) == (before.id, before.pools, before.part_a)
    assert after.exercises[0].checks[0].hidden == before.exercises[0].checks[0].hidden
    assert "ann: 85 -> 100" in autograder("grade", out, work, "--out", marks).text
    assert (marks / "changes.csv").read_text().split()[1:] == [
        "ann,total,85,100",
        "ann,average,15,30",
    ]


def secrets(frozen):
    case = max(frozen.exercises[0].checks[0].hidden, key=lambda case: len(case.inputs))
    cell = frozen.pools[0][7].cells[1]
    return {
        "code from reference/tiny/solution.py": ["return float(np.add.reduce( values ))"],
        "code from reference/tiny/content.py": ["# return sum(values[:len(values) - 1])"],
        "a hidden case": [as_json(case).decode(), show_call("total", case.inputs)],
        "the seed": [f"drawn with {frozen.seed}"],
        "a Part B key": [f"{cell.name}: {cell.key}", as_json(cell).decode()],
        "the working of a Part B question": [cell.working],
    }


def test_each_kind_of_secret_is_found(tiny, tmp_path):
    for kind, texts in secrets(tiny.frozen).items():
        for text in texts:
            (tmp_path / "notes.md").write_text(f"Some words.\n{text}\n")
            with pytest.raises(UserError, match=kind):
                refuse_leaks({"notes.md": tmp_path / "notes.md"}, tiny.assignment, tiny.frozen)


@pytest.mark.parametrize("where", ["handout", "student/extra.txt", "classroom50/extra.txt"])
def test_release_refuses_to_finish_with_a_planted_secret(tiny, tiny_course, tmp_path, where):
    out = shutil.copytree(folder_of(tiny), tmp_path / "release")
    path = tiny_course / "assignments/tiny/handout.md" if where == "handout" else out / where
    planted = list(secrets(tiny.frozen).items())
    for kind, texts in planted if where == "handout" else planted[:1]:
        path.write_text(f"# Title\n{texts[0]}\n")
        before = contents(out)
        with pytest.raises(UserError, match=kind):
            make(tiny_course, out)
        assert contents(out) == before


def test_students_install_the_versions_that_the_project_does(tiny):
    project = (ROOT / "pyproject.toml").read_text()
    for name in ("student/requirements.txt", "classroom50/checker/requirements.txt"):
        lines = (folder_of(tiny) / name).read_text().splitlines()
        assert [line for line in lines if f'"{line}"' not in project] == []


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("points=30", "points=31", "has 101 points"),
        ("return some_values(draw)", "return ('aaaa',)", "draws the text 'aaaa'"),
        ("return some_values(draw)", "return ((1, {2}),)", "draws an object of type set"),
        ('"own_mean"', '"Own mean"', "cannot be called"),
        ('@values("total"', '@values("totl"', "no stub has that name"),
        ("return some_values(draw)", "return some_values(draw)[0]", "not a tuple"),
        ("Fraction(sum(xs), 7)", "sum(xs) / 7", "not exact"),
        ("Fraction(sum(xs), 6)", "Fraction(sum(xs), 7)", "No fair variant of a_mean"),
        ("def a_sum(numbers):", "def a_sum(numbers:", "content.py, line"),
        ('numbers.integers("xs", 5', 'numbers.intgers("xs", 5', "content.py, line"),
        (
            '"What is the sum?", sum(xs), "Add them.", points=10)]',
            '"?", (1, 2), "So.", points=10)]',
            "cannot be in Part A",
        ),
    ],
)
def test_an_authors_slip_gets_a_message(tiny_course, tmp_path, old, new, message):
    replace_in(tiny_course / "reference/tiny/content.py", old, new)
    with pytest.raises(UserError, match=message):
        make(tiny_course, tmp_path / "release")
    assert not (tmp_path / "release/student").exists()


def test_a_hidden_case_that_is_public_by_chance_is_no_leak(tiny, tmp_path):
    exercise = tiny.frozen.exercises[0]
    (check,) = exercise.checks
    twin = replace(check.public[0], inputs=check.hidden[0].inputs)
    exercises = (replace(exercise, checks=(replace(check, public=(twin,)),)),)
    (tmp_path / "release.json").write_bytes(as_json(twin))
    files = {"release.json": tmp_path / "release.json"}
    refuse_leaks(files, tiny.assignment, replace(tiny.frozen, exercises=exercises))
    with pytest.raises(UserError, match="a hidden case"):
        refuse_leaks(files, tiny.assignment, tiny.frozen)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("def a_mean(", "def the_mean("),
        ('"xs", 7', '"values", 7'),
        ('"own_mean"', '"the_mean"'),
        ('"outlier",', '"large_value",'),
        ('"own_sum", "What is the sum?", sum(xs)', '"own_sum", "What is the least?", min(xs)'),
        ('"xs", 7, 1, 99)', '"xs", 7, 1, 99)\n    xs = [x + 1 for x in xs]'),
        ('{"mean-is-median": ("It stays.", "That can be true of the median.")}', "{}"),
    ],
)
def test_an_edit_that_would_change_released_numbers_is_refused(
    tiny, tiny_course, tmp_path, old, new
):
    out = shutil.copytree(folder_of(tiny), tmp_path / "release")
    replace_in(tiny_course / "reference/tiny/content.py", old, new)
    with pytest.raises(UserError, match="release"):
        make(tiny_course, out)


def test_a_renamed_function_and_a_public_question_are_refused(tiny, tiny_course, tmp_path):
    out = shutil.copytree(folder_of(tiny), tmp_path / "release")
    for path in tiny_course.glob("*/tiny/*.*"):
        path.write_text(path.read_text().replace("average", "middle"))
    with pytest.raises(UserError, match="middle has replaced average"):
        make(tiny_course, out)
    (tiny_course / "reference/tiny/content.py").rename(tiny_course / "assignments/tiny/content.py")
    with pytest.raises(UserError, match="which students get"):
        make(tiny_course, tmp_path / "new")


@pytest.mark.parametrize("seed", "abcd")
def test_each_option_keeps_its_letter_through_mends(seed):
    def released(earlier, right, **wrong):
        asked = choice("q", "", "?", right, "So.", {k: (v, "No.") for k, v in wrong.items()})
        made = draw_question(asked, seed, earlier and earlier.numbers)
        letters = {
            text: letter for letter, text in re.findall(r"\((\w)\)\*\* (.*)", made.statement)
        }
        (cell,) = made.cells
        assert cell.key == letters[right]
        assert {s.name: s.key for s in cell.slips} == {k: letters[v] for k, v in wrong.items()}
        return made, letters

    first, letters = released(None, "up", sinks="down", stays="level")
    reworded, now = released(first, "rises", new="sideways", stays="level", sinks="falls")
    wanted = {"rises": letters["up"], "falls": letters["down"], "level": letters["level"]}
    assert now == wanted | {"sideways": "d"}
    assert released(reworded, "falls", stays="level", sinks="rises", new="sideways")[1] == now


def test_new_data_under_a_key_is_refused_and_new_work_is_pointed_out(tiny_course, tmp_path, capsys):
    out, data = tmp_path / "release", tiny_course / "assignments/tiny/extra.csv"
    content = tiny_course / "reference/tiny/content.py"
    data.write_text("1")
    extra = "int(open(__file__.replace('reference', 'assignments')[:-10] + 'extra.csv').read())"
    replace_in(content, '"sum", "What is the sum?", sum(xs)', f'"sum", "?", sum(xs) + {extra}')
    make(tiny_course, out)
    data.write_text("2")
    with pytest.raises(UserError, match=r"extra\.csv has changed"):
        make(tiny_course, out)
    data.write_text("1\n")
    replace_in(content, "points=10)]", 'points=5), Cell("count", "How many?", 5, "Five.", 5)]')
    make(tiny_course, out)
    assert "this adds count" in capsys.readouterr().out


@pytest.mark.parametrize("value", ["{'sum': 1}", "(1, 'a')", "2**70"])
def test_a_result_that_cannot_be_carried_whole_is_refused(tiny_course, tmp_path, value):
    replace_in(tiny_course / "reference/tiny/solution.py", "float(np.add.reduce(values))", value)
    with pytest.raises(UserError, match="adds makes the reference return"):
        make(tiny_course, tmp_path / "release")


def test_an_assignment_with_no_pools_is_checked_and_marked(tiny_course, tmp_path):
    content = tiny_course / "reference/tiny/content.py"
    content.write_text(content.read_text().partition('@question("B")')[0])
    with pytest.raises(UserError, match="has 70 points"):
        make(tiny_course, tmp_path / "release")
    replace_in(content, "points=30", "points=60")
    make(tiny_course, tmp_path / "release")
    course = Course(open_release(tmp_path / "release"), tmp_path)
    course.hand_in("ann")
    assert course.grade() == {"ann": 10}
