import re
import shutil

import pytest
from msgspec.structs import replace

from autograder.course.audit.specimens import with_body
from autograder.course.load import load_with_settings
from autograder.course.release.build import release
from autograder.course.release.leaks import refuse_leaks
from autograder.course.release.pools import draw_question
from autograder.definitions.questions import choice
from autograder.errors import UserError
from autograder.marking.showing import show_call
from autograder.model.release import open_release
from autograder.model.stored import as_json
from tests.commands import ROOT, autograder
from tests.helpers import contents, folder_of, replace_in, scores, submit

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("unproved")]


def make(course, out, term="2027-spring", seed=None):
    return release(load_with_settings(course, "tiny"), term, out, seed)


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
    replace_in(
        solution, "total(values) / values.size", "float(np.median(values))"
    )  # Right for two.
    before = make(tiny_course, out, seed=1)
    submit(open_release(out), work / "ann", right)
    submit(open_release(out), work / "bob", with_body(right, "average", "return 0"))
    autograder("grade", out, work, "--out", marks)
    assert scores(marks) == {"ann": 78, "bob": 70}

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
    assert "ann: 78 -> 100" in autograder("grade", out, work, "--out", marks).text
    assert (marks / "changes.csv").read_text().split()[1:] == [
        "ann,total,78,100",
        "ann,average,8,30",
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


def test_a_hidden_case_that_is_a_stubs_example_by_chance_is_no_leak(tiny, tmp_path):
    stubs = f"{tiny.frozen.stubs}# >>> {secrets(tiny.frozen)['a hidden case'][1]}\n"
    (tmp_path / "tiny.py").write_text(stubs)
    files = {"tiny.py": tmp_path / "tiny.py"}
    refuse_leaks(files, tiny.assignment, replace(tiny.frozen, stubs=stubs))
    with pytest.raises(UserError, match="a hidden case"):
        refuse_leaks(files, tiny.assignment, tiny.frozen)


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


@pytest.mark.parametrize("name", ["outlier", "large_value"])
def test_students_keep_a_choice_that_has_been_given_versions(tiny, tiny_course, tmp_path, name):
    out = shutil.copytree(folder_of(tiny), tmp_path / "release")
    content = tiny_course / "reference/tiny/content.py"
    versions = f"""
from autograder.definitions import MultipleChoice, concept

@concept(points=10)
def {name}(numbers):
    "An outlier."
    among = {{"grows": ("It grows.", "No."), "falls": ("It falls.", "No.")}}
    right = numbers.in_turn("version", among)
    return MultipleChoice(f"One value {{right}}. And the mean?", right, "The sum does.", among)
"""
    content.write_text(content.read_text().partition("OUTLIER =")[0] + versions)
    for _ in range(2):
        asked = [(q.statement, q.cells, q.worth) for q in make(tiny_course, out).variants]
        assert asked == [(q.statement, q.cells, q.worth) for q in tiny.frozen.variants]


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
        made = draw_question(asked, seed, earlier)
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


def test_new_data_under_a_key_is_refused(tiny_course, tmp_path):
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
    make(tiny_course, out)


def test_new_work_stays_out_of_a_live_release(tiny, tiny_course, tmp_path, capsys):
    out = shutil.copytree(folder_of(tiny), tmp_path / "release")
    content = tiny_course / "reference/tiny/content.py"
    submit(tiny, tmp_path / "class/ann")
    replace_in(content, "points=30", "points=28")
    with content.open("a") as file:
        file.write('NEW = choice("new", "New", "?", "Yes.", "So.", {"no": ("No.", "No.")}, 2)')
    for _ in range(2):
        assert make(tiny_course, out).points_by_item() == tiny.frozen.points_by_item()
        assert "Left out: new." in capsys.readouterr().out
    autograder("grade", out, tmp_path / "class", "--out", tmp_path / "marks")
    assert scores(tmp_path / "marks") == {"ann": 100}
    replace_in(content, "points=10)]", 'points=5), Cell("count", "How many?", 5, "Five.", 5)]')
    with pytest.raises(UserError, match="do not ask for count"):
        make(tiny_course, out)


def test_a_live_release_is_kept_from_a_reference_that_its_students_never_saw(
    tiny, tiny_course, tmp_path
):
    out = shutil.copytree(folder_of(tiny), tmp_path / "release")
    before = contents(out)
    replace_in(
        tiny_course / "reference/tiny/solution.py", "total(values) / values.size", "values.max()"
    )
    with pytest.raises(UserError, match=r"tiny.py, line 18: the example shows 1.5"):
        make(tiny_course, out)
    replace_in(tiny_course / "assignments/tiny/tiny.py", "    1.5", "    2")
    with pytest.raises(UserError, match="a task that they never saw"):
        make(tiny_course, out)
    assert contents(out) == before
