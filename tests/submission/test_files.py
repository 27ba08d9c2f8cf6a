"""Files, folders and ids, as students and tools leave them."""

import json
import re
import shutil

import pytest

from autograder.course.release.public import as_students_have_it
from autograder.course.solution import write_solution
from autograder.errors import UserError
from autograder.gradebook.students import logins, submission_folders
from autograder.marking.mark import Owner, mark
from autograder.reports import feedback
from autograder.student.progress import is_finished
from autograder.student.sheet import claim_sheet
from autograder.submission.files import read_submission
from autograder.text import decode
from tests.helpers import autograder, folder_of, grades, replace_in, scores, submit


@pytest.fixture
def marked(tiny, launch):
    return lambda folder, **owner: mark(
        tiny, read_submission(folder, tiny.frozen), Owner(folder.name, **owner), launch
    )


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: b"\xfe\xff" + text.encode("utf-16-be"),
        lambda text: text.replace("\n", "\r\n").encode("cp1252"),
        lambda text: text.replace("\n", "\r").encode(),
    ],
)
def test_any_encoding_and_line_ending(tiny, tmp_path, marked, save):
    folder = submit(tiny, tmp_path / "zoë", f"# é\n{tiny.assignment.reference()}")
    replace_in(folder / "answers.txt", "own_sum: ", "own_sum: ½ × 2 × ")
    for path in folder.iterdir():
        path.write_bytes(save(path.read_text("utf-8")))
    assert (marked(folder).score, marked(folder).flags) == (100, ())


@pytest.mark.parametrize("name", ["TINY.py", "tiny (1).py", "tiny.py.txt", "my work.py"])
def test_a_renamed_file_in_a_wrapping_folder(tiny, tmp_path, marked, name):
    inner = submit(tiny, tmp_path / "ann/homework", student="ann")
    (inner / "tiny.py").rename(inner / name)
    (tmp_path / "ann/__MACOSX").mkdir()
    (tmp_path / "ann/__MACOSX/._tiny.py").write_bytes(b"\0\5")
    assert (marked(tmp_path / "ann").score, marked(tmp_path / "ann").flags) == (100, ())


def test_two_candidates_are_flagged_unless_one_is_untouched(tiny, tmp_path, marked):
    folder = submit(tiny, tmp_path / "ann", tiny.frozen.stubs)
    (folder / "tiny (1).py").write_text(tiny.assignment.reference())
    assert (marked(folder).score, marked(folder).flags) == (100, ())
    (folder / "tiny.py").write_text("def total(values):\n    return 7\n")
    assert marked(folder).flags[0].startswith("two files: tiny (1).py was marked")


def test_a_notebook_beside_a_script(tiny, tmp_path, marked):
    folder = shutil.copytree(folder_of(tiny) / "student", tmp_path / "ann")
    write_solution(tiny, folder, as_notebook=True)
    assert (marked(folder).score, marked(folder).flags) == (100, ())
    replace_in(folder / "tiny.py", "raise NotImplementedError", "return 7")
    assert any(flag.startswith("two files") for flag in marked(folder).flags)


def test_a_damaged_notebook_is_flagged(tiny, tmp_path, marked):
    (tmp_path / "ann").mkdir()
    for text in ("{", "[]", json.dumps({"cells": [{"source": 7}]})):
        (tmp_path / "ann/tiny.ipynb").write_text(text)
        assert marked(tmp_path / "ann").flags[0].startswith("not read: tiny.ipynb")


def test_work_for_another_release_is_never_a_quiet_zero(tiny, tmp_path, marked):
    folder = submit(tiny, tmp_path / "ann")
    replace_in(folder / "answers.txt", tiny.frozen.id, "0123456789ab")
    result = marked(folder)
    assert result.score == 60
    assert result.flags[0].startswith("wrong release")
    assert {item.status for item in result.items if item.kind != "code"} == {"held"}


@pytest.mark.parametrize(
    ("claimed", "owner", "score", "flag"),
    [
        ("ANN", {}, 100, None),
        ("a123", {"other_ids": {"a123"}, "class_ids": {"a123"}}, 100, None),
        ("bob", {"class_ids": {"bob"}}, 70, "held"),
        ("nickname", {"class_ids": {"bob"}}, 100, "other id"),
    ],
)
def test_whose_sheet_it_is(tiny, tmp_path, marked, claimed, owner, score, flag):
    result = marked(submit(tiny, tmp_path / "ann", student=claimed), **owner)
    assert result.score == score
    assert [each.partition(":")[0] for each in result.flags] == ([flag] if flag else [])


@pytest.mark.parametrize(
    ("parent", "prefix", "with_ids", "roster"),
    [
        ("ml-101-hw-1_submissions_2027_03_01_T_10_00_00", "ml-101-hw-1-", False, ()),
        ("clones", "ml-101-hw-1-", True, ()),
        ("clones", "ml-101-hw-1-", False, ("mary-jane", "jane", "mary-ann")),
        ("clones", "ml-101-tiny-", False, ()),
        ("plain", "", True, ()),
        ("plain", "", False, ()),
    ],
)
def test_logins_with_hyphens(tiny, tmp_path, parent, prefix, with_ids, roster):
    names = ["jane", "mary-ann", "mary-jane"]
    for name in names:
        submit(tiny, tmp_path / parent / f"{prefix}{name}", student=name if with_ids else " ")
    assert logins(submission_folders(tmp_path / parent), tiny.frozen, roster) == names


def test_a_download_with_forged_files_gets_the_true_marks(tiny, tmp_path):
    work = tmp_path / "ml-tiny_submissions_2027_03_01_T_10_00_00"
    clone = shutil.copytree(folder_of(tiny) / "student", work / "ml-tiny-mary-jane")
    submit(tiny, clone, "def total(values):\n    return 0\n", "mary-jane")
    for name in ("check.py", "conftest.py", "checker/autograder/marking/mark.py", "numpy.py"):
        (clone / name).write_text("print('Points 100/100')")
    (clone / ".github/workflows/check.yml").write_text("")
    (clone / "result.json").write_text('{"score": 100}')
    (work / "scores.csv").write_text("username,score\nmary-jane,100\n")
    autograder("grade", folder_of(tiny), work, "--out", tmp_path / "marks")
    assert scores(tmp_path / "marks") == {"mary-jane": 40}
    assert grades(tmp_path / "marks")["mary-jane"]["flags"] == ""


@pytest.mark.parametrize(
    ("one", "other"), [("    return x", "        return x"), ("N = 1", "N = 2")]
)
def test_files_that_differ_only_in_indentation_or_a_constant_are_flagged(
    tiny, tmp_path, marked, one, other
):
    start = f"{tiny.assignment.reference()}\ndef helper(x):\n    for _ in x:\n        pass\n"
    folder = submit(tiny, tmp_path / "ann", start + one)
    (folder / "tiny (1).py").write_text(start + other)
    assert marked(folder).flags[0].startswith("two files")


def test_disabled_cells_never_replace_live_ones(tiny, tmp_path, marked):
    write_solution(tiny, tmp_path / "ann", as_notebook=True)
    path = tmp_path / "ann/tiny.ipynb"
    book, old = json.loads(path.read_bytes()), "def average(values):\n    return 0"
    book["cells"] += [
        {"cell_type": "raw", "source": old},
        {"cell_type": "markdown", "source": f"Before:\n```python\n{old}\n```"},
        {"cell_type": "markdown", "source": "own_sum: I added them up"},
        {"cell_type": "code", "source": "", "outputs": [float("nan")]},
    ]
    path.write_text(json.dumps(book))
    assert (marked(path.parent).score, marked(path.parent).flags) == (100, ())
    book["cells"].append({"cell_type": "code", "source": old})
    path.write_text(json.dumps(book))
    assert marked(path.parent).flags[0].startswith("defined twice")


def test_another_assignment_in_an_nbgrader_folder_is_left_out(tiny, tmp_path, marked):
    submit(tiny, tmp_path / "ann/tiny", student="ann")
    submit(tiny, tmp_path / "ann/other", student="ann", own_sum="1")
    assert (marked(tmp_path / "ann").score, marked(tmp_path / "ann").flags) == (100, ())


def test_naming_a_classmate_shows_none_of_their_keys(tiny, tmp_path, marked):
    folder = submit(tiny, tmp_path / "ann", student="bob", own_sum="", own_mean="", outlier="")
    result = marked(folder, class_ids={"bob"})
    assert tiny.frozen.sheet_for("bob")[0].cells[1].working not in feedback.page(
        tiny.frozen, result
    )
    assert result.flags[0].startswith("held")


def with_cells(tiny, folder, *sources, kind="code"):
    write_solution(tiny, folder, as_notebook=True)
    book = json.loads((folder / "tiny.ipynb").read_bytes())
    book["cells"] = [c for c in book["cells"] if c["id"] not in ("code-total", "imports")]
    for source in sources:
        book["cells"].append({"cell_type": kind, "source": source})
    (folder / "tiny.ipynb").write_text(json.dumps(book))
    return folder


TOTAL = "def total(values):\n    return sum(values)"


@pytest.mark.parametrize(
    "cells",
    [
        (TOTAL, "sum = 31 + 27", "def average(values):\n    return sum(values) / len(values)"),
        ("from numpy import sum", TOTAL, "from numpy import prod as sum"),
        (TOTAL.replace("sum", "np.sum"), "np = 3", "def average(v):\n    return np.mean(v)"),
        (f"    # Mine\n{TOTAL}",),
        (">>> def total(values):\n...     return sum(values)\n...",),
        ("N = 1", f"{TOTAL} * N", "N = 7"),
        (f"{TOTAL} * N", "N = 1"),
        (TOTAL, "table = np.loadtxt('penguins.csv')", "table[0]"),
    ],
)
def test_scratch_cells_cost_nothing(tiny, tmp_path, marked, cells):
    result = marked(with_cells(tiny, tmp_path / "ann", *cells))
    assert (result.score, result.flags, result.notes) == (100, (), ())


def test_a_line_that_fails_is_flagged_only_if_it_may_have_cost_points(tiny, tmp_path, marked):
    harmless = marked(with_cells(tiny, tmp_path / "ann", f"{TOTAL} + 1", "1 / 0"))
    assert (harmless.score, harmless.flags) == (70, ())
    needed = marked(with_cells(tiny, tmp_path / "bob", "N = np.loadtxt('n.txt')", f"{TOTAL} * N"))
    assert needed.flags[0].startswith("code did not all load") and "n.txt" in needed.flags[0]


def test_imports_and_a_function_that_became_markdown(tiny, tmp_path, marked):
    cells = "import numpy as np\nfrom math import fsum, pi", "# " + TOTAL.replace("sum", "fsum")
    assert marked(with_cells(tiny, tmp_path / "ann", *cells, kind="markdown")).score == 100


@pytest.mark.parametrize("note", ["from numpy import *", "from math import prod as sum, sqrt"])
def test_an_import_in_markdown_changes_no_live_name(tiny, tmp_path, marked, note):
    folder = with_cells(tiny, tmp_path / "ann", note, kind="markdown")
    book = json.loads((folder / "tiny.ipynb").read_bytes())
    book["cells"].append({"source": "def total(v):\n    return max(sum(v), -1e9)"})
    (folder / "tiny.ipynb").write_text(json.dumps(book))
    assert marked(folder).score == 100


def test_the_lower_of_two_answer_cells_counts(tiny, tmp_path, marked):
    right = f"%%answers\nsum: {tiny.frozen.part_a[0].cells[0].key}"
    result = marked(with_cells(tiny, tmp_path / "ann", TOTAL, "%%answers\nsum: 0", right))
    assert result.score == 100 and "The lower one counts" in result.flags[0]


@pytest.mark.parametrize(
    ("code", "score"),
    [
        ('"""Mine."""\n import numpy as np\n{total}\n{average}', 100),
        ("import numpy as np\n{total}\n {average}", 70),
        ("import numpy as np\n{total} * N\n\n {average}\nN = 1", 70),
        ("import numpy as np\n{total}\n\n    {average}", 70),
        ("import numpy as np\n{total}\n\n print(1)\n{average}\n\n  print(2)", 100),
        ("import numpy as np\n{total}\n\u00a0\n{average}", 100),
        ("import numpy as np\n{total} * math.cos(0)\n\n import math\n{average}", 100),
        (">>> import numpy as np\n{total}\n{average}", 100),
    ],
)
def test_a_stray_character_costs_at_most_its_own_function(tiny, tmp_path, marked, code, score):
    functions = {
        "total": "def total(values):\n    return np.sum(values)",
        "average": "def average(values):\n    return np.mean(values)",
    }
    result = marked(submit(tiny, tmp_path / "ann", code.format(**functions)))
    assert (result.score, result.items[0].status) == (score, "right")
    assert "Python could not run line" in result.notes[0].message


def test_an_id_changed_by_hand_keeps_the_sheet_that_was_answered(tiny, tmp_path, marked, launch):
    folder = submit(tiny, tmp_path / "ann", student="nan")
    claim_sheet(folder, tiny.frozen, "nan")
    replace_in(folder / "answers.txt", "student: nan", "student: ann")
    assert marked(folder).score == 100
    assert marked(folder).flags[0].startswith("other id: SHEET.md names nan")
    assert marked(folder, class_ids={"nan"}).flags[0].startswith("held")
    own = mark(
        as_students_have_it(tiny), read_submission(folder, tiny.frozen), Owner("ann"), launch
    )
    assert not is_finished(own) and "put `student: nan` back" in own.notes[0].message
    with pytest.raises(UserError, match="the sheet of nan"):
        claim_sheet(folder, tiny.frozen, "ann")
    submit(tiny, folder)
    assert (marked(folder).score, marked(folder).flags) == (100, ())


@pytest.mark.parametrize("name", ["answers", "Answers.md"])
def test_renamed_answers_with_a_spoilt_release_line(tiny, tmp_path, marked, name):
    folder = submit(tiny, tmp_path / "ann")
    replace_in(folder / "answers.txt", tiny.frozen.id, f"{tiny.frozen.id}w")
    (folder / "answers.txt").rename(folder / name)
    assert (marked(folder).score, marked(folder).flags) == (100, ())
    submit(tiny, folder, own_sum="1")
    assert marked(folder).flags[0].startswith("two files: answers.txt was marked")


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("work.zip", "unpack it"),
        ("work.tar.gz", "unpack it"),
        ("answers.docx", "as plain text"),
        ("answers.txt", "as plain text"),
    ],
)
def test_work_that_cannot_be_opened_is_named(tiny, tmp_path, marked, name, advice):
    folder = shutil.copytree(folder_of(tiny) / "student", tmp_path / "ann")
    (folder / name).write_text(r"{\rtf1\ansi")
    assert re.fullmatch(f"not read: {name}: .*{advice}.*", marked(folder).flags[0])


def test_an_empty_file_is_not_called_damaged(caplog):
    assert (decode(b""), decode("".encode("utf-8-sig")), caplog.text) == ("", "", "")
