"""Files, as students and their tools leave them."""

import ctypes
import io
import json
import shutil
import zipfile

import pytest

from autograder.course.release.public import as_students_have_it
from autograder.course.solution import keys_for, write_solution
from autograder.marking.mark import mark
from autograder.student.command import mark_own
from autograder.submission import search
from autograder.submission.files import read_submission
from autograder.text import decode
from tests.commands import AUTOGRADER, run
from tests.helpers import DATA, contents, folder_of, grades, replace_in, scores, submit

HALF_DONE = "def total(values):\n    return sum(values)\n"


def holding(result):
    return [finding.flag for finding in result.findings if finding.holds]


def zipped(files, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(str(name), content)
    return data.getvalue()


@pytest.fixture
def finished(tiny, tmp_path):
    return contents(submit(tiny, tmp_path / "elsewhere", student="ann"))


@pytest.fixture
def template(tiny, tmp_path):
    return shutil.copytree(folder_of(tiny) / "student", tmp_path / "ann")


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
    assert (marked(folder).score, marked(folder).findings) == (100, ())


@pytest.mark.parametrize("name", ["TINY.py", "tiny (1).py", "tiny.py.txt", "my work.py"])
def test_a_renamed_file_in_a_wrapping_folder(tiny, tmp_path, marked, name):
    inner = submit(tiny, tmp_path / "ann/homework", student="ann")
    (inner / "tiny.py").rename(inner / name)
    (tmp_path / "ann/__MACOSX").mkdir()
    (tmp_path / "ann/__MACOSX/._tiny.py").write_bytes(b"\0\5")
    assert (marked(tmp_path / "ann").score, marked(tmp_path / "ann").findings) == (100, ())


def test_an_empty_file_is_not_called_damaged(caplog):
    assert (decode(b""), decode("".encode("utf-8-sig")), caplog.text) == ("", "", "")


@pytest.mark.parametrize(
    "placeholder", ["raise NotImplementedError", "pass", "...", "pass  # to do"]
)
def test_a_file_of_stubs_is_no_rival(tiny, tmp_path, marked, placeholder):
    folder = submit(
        tiny, tmp_path / "ann", tiny.frozen.stubs.replace("raise NotImplementedError", placeholder)
    )
    (folder / "my_tiny.py").write_text(tiny.assignment.reference())
    assert (marked(folder).score, marked(folder).findings) == (100, ())


def test_the_file_that_was_handed_out_counts_unless_another_earns_more(tiny, tmp_path, marked):
    folder, wrong = submit(tiny, tmp_path / "ann"), HALF_DONE.replace("sum", "max")
    (folder / "tiny_old.py").write_text(wrong)
    result = marked(folder)
    assert (result.score, holding(result), result.findings[0].kind) == (100, [], "two files")
    (folder / "tiny.py").write_text(wrong)
    (folder / "tiny_old.py").write_text(tiny.assignment.reference())
    assert "tiny.py earns 0, and tiny_old.py earns 60" in holding(marked(folder))[0]


def test_two_answer_files_never_give_the_better_mark_unasked(tiny, tmp_path, marked):
    for name, answers in (("one", {"own_sum": "1"}), ("two", {})):
        submit(tiny, tmp_path / "ann" / name, student="ann", **answers)
    assert "more than one version of the answers" in holding(marked(tmp_path / "ann"))[0]


def test_answers_in_a_new_file_use_the_id_in_the_old_one(tiny, template, marked):
    replace_in(template / "answers.txt", "student: ", "student: ann")
    lines = [f"{name} = {key}" for name, key in keys_for(tiny, "ann").items()]
    (template / "mine.md").write_text("\n".join(lines))
    assert (marked(template).score, holding(marked(template))) == (40, [])


def test_a_notebook_beside_the_template(tiny, template, marked):
    assert not marked(template).has_work
    write_solution(tiny, template, as_notebook=True)
    assert (marked(template).score, marked(template).findings) == (100, ())


@pytest.mark.parametrize("inside", ["", "work/", "../../", "/tmp/", "a\\b\\"])
def test_a_zip_beside_half_done_files_is_read_and_never_unpacked(
    tiny, tmp_path, finished, marked, inside
):
    folder = submit(tiny, tmp_path / "class/ann", HALF_DONE, own_sum="", own_mean="")
    (folder / "final.zip").write_bytes(
        zipped({f"{inside}{n}": data for n, data in finished.items()})
    )
    before = contents(tmp_path)
    assert (marked(folder).score, marked(folder).findings) == (100, ())
    assert contents(tmp_path) == before


def test_a_zip_in_a_zip(template, finished, marked):
    (template / "upload.zip").write_bytes(zipped({"final.zip": zipped(finished)}))
    assert (marked(template).score, marked(template).code_file) == (
        100,
        "upload.zip/final.zip/tiny.py",
    )


def test_zips_that_cannot_be_read_are_pending(template, finished, marked):
    deep, link = zipped(finished), zipfile.ZipInfo("tiny.py")
    for _ in range(search.MAX_DEPTH):
        deep = zipped({"inner.zip": deep})
    link.external_attr, linked = 0o120777 << 16, io.BytesIO()
    with zipfile.ZipFile(linked, "w") as archive:
        archive.writestr(link, "../elsewhere/tiny.py")
    whole = zipped(finished)
    for data, cause in (
        (whole[:-30], "damaged"),
        (whole[:60] + bytes(20) + whole[80:], "damaged"),
        (zipped(finished, zipfile.ZIP_BZIP2), "unusual"),
        (deep, "deep"),
        (linked.getvalue(), "a link"),
        (zipped(dict.fromkeys(range(search.MAX_ENTRIES), "")), "more than 5,000"),
    ):
        (template / "work.zip").write_bytes(data)
        assert cause in holding(marked(template))[0]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("work.tar.gz", "", "unpack it"),
        ("answers.docx", "", "plain text"),
        ("my_answers.csv", "", "plain text"),
        ("answers.txt", r"{\rtf1\ansi", "as plain text"),
        ("tiny.ipynb", "{", "damaged"),
        ("mine.ipynb", "{}", "not a notebook"),
        ("tiny.ipynb", json.dumps({"cells": [{"source": 7}]}), "damaged"),
        ("a/b/c/d/e/f/g/h/i/tiny.py", "", "deep"),
    ],
)
def test_likely_work_that_is_not_read_holds_a_mark_that_it_could_raise(
    tiny, tmp_path, marked, name, text, cause
):
    for student, answers in (("ann", {"own_sum": "1"}), ("bob", {})):
        path = submit(tiny, tmp_path / student, **answers) / "more" / name
        path.parent.mkdir(parents=True)
        path.write_text(text)
    assert cause in holding(marked(tmp_path / "ann"))[0]
    assert holding(marked(tmp_path / "bob")) == []


@pytest.mark.parametrize("name", ["homework.docx", "tiny.pdf", "IMG_1.jpg"])
def test_any_other_document_holds_the_mark_only_if_most_of_a_part_is_blank(
    tiny, tmp_path, marked, name
):
    folder = submit(tiny, tmp_path / "ann", own_sum="1", own_mean="")
    (folder / name).touch()
    assert holding(marked(folder)) == []
    submit(tiny, folder, own_sum="", own_mean="", outlier="")
    assert name in holding(marked(folder))[0]


def test_backups_and_packed_data_hold_nothing(tiny, tmp_path, marked):
    folder = submit(tiny, tmp_path / "ann", own_sum="1")
    for name in ("answers.txt.bak", "data.csv.gz"):
        shutil.copy(folder / "answers.txt", folder / name)
    assert [finding.kind for finding in marked(folder).findings] == []


def test_a_students_check_shows_the_file_that_they_are_editing(tiny, tmp_path, launch):
    folder = submit(tiny, tmp_path / "ann", HALF_DONE.replace("sum", "max"))
    (folder / "old.py").write_text(HALF_DONE)
    result = mark_own(as_students_have_it(tiny), read_submission(folder, tiny), launch=launch)
    assert result.items[0].status == "wrong" and "Keep only the one" in result.notes[0].message


def test_folders_that_cannot_be_read_are_pending_with_the_cause(tiny, tmp_path):
    def as_an_ordinary_user():
        for capability in (1, 2):  # The two that let root read anything.
            ctypes.CDLL(None).prctl(24, capability)

    work = tmp_path / "class"
    closed = [submit(tiny, work / "ann"), submit(tiny, work / "bob/work", student="bob")]
    closed.append(submit(tiny, work / "cy") / "tiny.py")
    for path in closed:
        path.chmod(0)
    run(
        *AUTOGRADER,
        "grade",
        folder_of(tiny),
        work,
        "--out",
        tmp_path / "marks",
        preexec_fn=as_an_ordinary_user,
    )
    for path in closed:
        path.chmod(0o700)
    assert scores(tmp_path / "marks") == dict.fromkeys(["ann", "bob", "cy"])
    assert all("Permission denied" in row["pending"] for row in grades(tmp_path / "marks").values())


@pytest.mark.parametrize(
    "case", sorted(p.name for p in (DATA / "saved").iterdir() if p.name != "gbk-answers")
)
def test_work_as_other_tools_save_it(pinned_knn, launch, case):
    result = mark(pinned_knn, read_submission(DATA / "saved" / case, pinned_knn), launch)
    assert (result.items[0].status, holding(result), result.notes) == ("right", [], ())
    typed = [cell.typed for item in result.items for cell in item.cells if cell.typed]
    assert typed == (["10", "sqrt(34)", "sqrt(61)"] if "exported" in case else [])


def test_a_sign_lost_to_an_old_encoding_is_pending_with_the_cause(pinned_knn, launch):
    result = mark(pinned_knn, read_submission(DATA / "saved/gbk-answers", pinned_knn), launch)
    assert holding(result) == [
        "not read: answers.txt is not saved as UTF-8, so distance_2d could not be read"
    ]


@pytest.mark.slow
def test_a_notebook_that_nbconvert_exported(tiny, tmp_path, marked):
    from nbconvert import PythonExporter

    folder = with_cells(
        tiny, tmp_path / "ann", "%time N = 1", f"%%time\n{HALF_DONE.strip()} * N", "!ls"
    )
    (folder / "tiny.py").write_text(PythonExporter().from_filename(folder / "tiny.ipynb")[0])
    (folder / "tiny.ipynb").unlink()
    assert (marked(folder).score, marked(folder).findings) == (100, ())


@pytest.mark.parametrize("start", ["", "# "])
def test_a_script_whose_magics_are_comments(tiny, tmp_path, marked, start):
    answers = [f"{start}{n}: {k}" for n, k in ({"student": "ann"} | keys_for(tiny, "ann")).items()]
    code = [f"{start}{line}" for line in HALF_DONE.split("\n")]
    lines = [
        "# %%answers",
        *answers,
        "",
        "# %%time",
        *code,
        "",
        "def average(v):",
        "    return v.mean()",
    ]
    (tmp_path / "tiny.py").write_text("\n".join(lines))
    assert (marked(tmp_path).score, marked(tmp_path).findings) == (100, ())


def with_cells(tiny, folder, *sources, kind="code", **more):
    write_solution(tiny, folder, as_notebook=True)
    book = json.loads((folder / "tiny.ipynb").read_bytes())
    for number, source in enumerate(sources):
        running = {"outputs": [], "execution_count": None} if kind == "code" else {}
        book["cells"].append(
            {"id": f"n{number}", "cell_type": kind, "source": source, "metadata": {}}
            | running
            | more
        )
    (folder / "tiny.ipynb").write_text(json.dumps(book))
    return folder


def test_a_notebook_with_25_mb_of_output(tiny, tmp_path, marked):
    folder = with_cells(tiny, tmp_path / "ann", "", outputs=[float("nan"), "x" * 25_000_000])
    assert marked(folder).score == 100


@pytest.mark.parametrize(
    ("source", "kind"),
    [
        ("sum: np.ndarray = np.zeros(2)", "code"),
        ("own_sum: 5", "code"),
        ("own_sum: I added them up", "markdown"),
        ("%%answers\nown_sum: 5", "raw"),
    ],
)
def test_only_an_answer_cell_replaces_an_answer(tiny, tmp_path, marked, source, kind):
    result = marked(with_cells(tiny, tmp_path / "ann", source, kind=kind))
    assert (result.score, result.findings) == (100, ())


def test_answers_that_lost_their_first_line_are_read(tiny, tmp_path, marked):
    folder = with_cells(tiny, tmp_path / "ann")
    replace_in(folder / "tiny.ipynb", "%%answers\\n", "")
    assert marked(folder).score == 100


def test_the_lower_of_two_answer_cells_counts(tiny, tmp_path, marked):
    right = f"%%answers\nsum: {tiny.frozen.part_a[0].cells[0].key}"
    result = marked(with_cells(tiny, tmp_path / "ann", "%%answers\nsum: 0", right))
    assert result.score == 100 and "The lower one counts" in result.findings[0].details


def test_a_notebook_knows_its_release_whatever_was_typed(tiny, tmp_path, marked):
    folder = with_cells(tiny, tmp_path / "ann")
    replace_in(folder / "tiny.ipynb", f"release: {tiny.frozen.id}", "release: oops")
    assert (marked(folder).score, marked(folder).findings) == (100, ())
