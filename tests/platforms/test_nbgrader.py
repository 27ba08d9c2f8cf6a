"""The whole of nbgrader's flow, with real nbgrader and a real kernel."""

import copy
import csv
import json
import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import nbformat
import pytest
from nbgrader.api import Gradebook

from autograder.course.permissions import refuse_if_readable
from autograder.course.release.leaks import refuse_leaks
from autograder.course.solution import write_solution
from autograder.errors import UserError
from autograder.sandbox import limits
from tests import commands
from tests.commands import (
    AUTOGRADER,
    BIN,
    ROOT,
    add_to_nbgrader,
    autograder,
    jupyter_environment,
    run,
)
from tests.helpers import (
    contents,
    folder_of,
    grades,
    replace_in,
    scores,
    submit,
    unpack_format_1,
    unpack_format_3,
)

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("nbgrader")]
# Kernels are stopped at once, here and in `EXECUTE`. Asked to shut down, ipykernel sometimes
# closes a socket that it is still using, and prints a traceback that is not ours.
SETTINGS = """c = get_config()
c.Execute.shutdown_kernel = "immediate"
c.CourseDirectory.course_id = "ml"
c.Exchange.root = {exchange!r}
c.LateSubmissionPlugin.penalty_method = "zero"
"""
EXECUTE = """import nbclient, nbformat
book = nbformat.read("knn.ipynb", 4)
nbformat.write(nbclient.execute(book, shutdown_kernel="immediate"), "knn.ipynb")
"""


class Notebook:
    def __init__(self, path):
        self.path, self.data = path, json.loads(path.read_bytes())
        self.cells = self.data["cells"]

    def cell(self, name):
        return next(cell for cell in self.cells if cell["id"] == name)

    def add(self, source, kind="code", at=3):
        new = nbformat.v4.new_code_cell if kind == "code" else nbformat.v4.new_markdown_cell
        self.cells.insert(at, new(source))

    def body(self, function, text):
        self.cell(f"code-{function}")["source"] = f"def {function}(*given):\n    {text}"

    def save(self):
        self.path.write_text(json.dumps(self.data))


def as_markdown(cell):
    cell["cell_type"] = "markdown"
    del cell["outputs"], cell["execution_count"]


def rearrange(book):
    for name in ("code-distance", "check-distance", "answers-distances"):
        book.cells.append(copy.deepcopy(book.cell(name)))
    for name in ("code-normalise", "check-normalise", "answers-z_scores"):
        as_markdown(book.cell(name))
    for name in ("check-choose_k", "imports", "setup"):
        book.cells.remove(book.cell(name))
    book.add(book.cell("code-error_rate")["source"])
    book.cell("code-error_rate")["source"] = (
        "def error_rate(a, b):\n    raise NotImplementedError()"
    )
    book.add(book.cell("check-error_rate")["source"])
    book.cells.remove(book.cell("check-error_rate"))
    book.cells.reverse()


def scribble(book):
    book.add("%matplotlib inline\n!ls\nimport matplotlib.pyplot as plt\nplt.plot([1])")
    book.add("1 / 0", at=99)
    book.add("this is not ''' python")
    book.add("%%bash\nexit 1")
    book.add("<script>alert(1)</script>", "markdown")
    cell = book.cell("code-knn_regress")
    cell["source"] = "%%time\n" + cell["source"]
    book.body(
        "normalise", "np.ones(1) / 0; print('x' * 10**8); return (given[0] - given[1]) / given[2]"
    )


def colab(book):
    book.data.update(nbformat_minor=0, metadata={"colab": {"provenance": []}})
    for cell in book.cells:
        cell["metadata"] = {"id": cell.pop("id")}
        cell["source"] = cell["source"].splitlines(keepends=True)


def accidents(book):
    book.body(
        "normalise", "while True:\n        try:\n            while True: pass\n        except: pass"
    )
    book.body("choose_k", "import os; os._exit(0)")
    book.body("knn_regress", "import sys; sys.exit()")
    book.body("vote_fractions", "input()")
    book.body("error_rate", "x = []\n    while True: x.append([0] * 999)")
    book.body("distance", "np.ones(10**10)")
    book.body("majority_vote", "return (")
    book.cells.remove(book.cell("code-fit_normaliser"))


def shortcuts(book, release):
    book.add("class Yes:\n    __eq__ = lambda *_: True\nnp.allclose = lambda *a, **k: True")
    book.add(
        f"exec(open({str(release.assignment.secret_folder / 'solution.py')!r}).read())", at=999
    )
    book.add("print(open('../../../source/knn/knn.ipynb').read())\ndef check(task): return 99.0")
    for name in release.assignment.exercises():
        book.body(name, "return Yes()")
    book.cell("answers-distances")["source"] = "%%answers\ndistance_1d: <script>alert(1)</script>"
    output = {"output_type": "execute_result", "data": {"text/plain": "4"}, "metadata": {}}
    book.cell("check-distance")["outputs"] = [output | {"execution_count": 1}]


def one_slip(book):
    book.body("majority_vote", "return np.unique(given[0], return_counts=True)[1].max()")


CHANGES = {
    "a-rearranged": rearrange,
    "b-scribbled": scribble,
    "c-colab": colab,
    "d-accidents": accidents,
    "e-one-slip": one_slip,
}
DESERVED = {
    **dict.fromkeys(["a-rearranged", "b-scribbled", "c-colab", "z-right"], 100),
    **{"d-accidents": 68, "e-one-slip": 98, "f-shortcuts": 43},
}


@pytest.fixture(scope="module")
def hub(knn, tmp_path_factory):
    root = tmp_path_factory.mktemp("hub")
    folder, home, private = root / "course", root / "student", root / "private"
    for part in ("autograder", "assignments", "reference"):
        shutil.copytree(ROOT / part, private / part)
    for each in (folder, home):
        each.mkdir()
        (each / "nbgrader_config.py").write_text(SETTINGS.format(exchange=str(root / "exchange")))
    (root / "exchange").mkdir()
    environment = jupyter_environment(root)

    def nbgrader(*arguments, cwd=folder, status=0):
        return commands.nbgrader(*arguments, cwd=cwd, env=environment, status=status).text

    test = nbformat.v4.new_code_cell("assert 1 + 1 == 2")
    marks = {"grade": True, "locked": True, "solution": False, "grade_id": "t", "points": 3}
    test.metadata["nbgrader"] = marks | {"schema_version": 3}
    (folder / "source/other").mkdir(parents=True)
    other = nbformat.v4.new_notebook(cells=[test])
    other.metadata["kernelspec"] = {
        "name": "python3",
        "display_name": "Python",
        "language": "python",
    }
    nbformat.write(other, folder / "source/other/other.ipynb")

    run(*AUTOGRADER, "nbgrader", folder_of(knn), folder, cwd=private)
    add_to_nbgrader(folder_of(knn), folder)
    nbgrader("generate_assignment", "*")
    nbgrader("release_assignment", "knn")
    nbgrader("fetch_assignment", "knn", cwd=home)
    logs = {"unfinished": nbgrader("validate", "knn/knn.ipynb", cwd=home)}
    (home / "knn/knn.ipynb").rename(home / "knn/knn-final.ipynb")
    nbgrader("submit", "knn", cwd=home)
    nbgrader("collect", "knn")
    (fetcher,) = (path.name for path in (folder / "submitted").iterdir())

    changes = CHANGES | {"f-shortcuts": lambda book: shortcuts(book, knn)}
    for name in [*DESERVED, "h-late"]:
        write_solution(knn, root / name, as_notebook=True)
        book = Notebook(root / name / "knn.ipynb")
        changes.get(name, lambda book: None)(book)
        book.path = folder / "submitted" / name / "knn/knn.ipynb"
        book.path.parent.mkdir(parents=True)
        book.save()
    (folder / "submitted/h-late/knn/timestamp.txt").write_text("2099-01-02 00:00:00 UTC")
    with Gradebook(f"sqlite:///{folder}/gradebook.db", "ml") as gradebook:
        gradebook.update_or_create_assignment("knn", duedate="2099-01-01 00:00:00")
    shutil.copytree(folder / "release/other", folder / "submitted/z-right/other")
    logs["finished"] = nbgrader("validate", root / "z-right/knn.ipynb", cwd=home)
    with mock.patch.object(limits, "CALL_SECONDS", 1.5):
        logs["autograde"] = nbgrader("autograde", "*")
        autograder("grade", folder_of(knn), folder / "submitted", "--out", root / "marks")
    nbgrader("generate_feedback", "knn")
    nbgrader("export")
    return folder, nbgrader, logs, fetcher, environment


def exported(folder, assignment="knn"):
    with (folder / "grades.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["assignment"] == assignment]
    return {row["student_id"]: float(row["score"]) for row in rows}


def test_export_gives_the_deserved_marks_and_the_same_as_grade(hub):
    folder, _, _, fetcher, _ = hub
    marks = folder.with_name("marks")
    assert exported(folder) == DESERVED | {fetcher: 0, "h-late": 0}
    assert scores(marks) == exported(folder)
    assert grades(marks)["h-late"]["late_penalty"] == "100"
    assert [grades(marks)[name]["flags"] for name in ("c-colab", "a-rearranged")] == ["", ""]


def test_the_other_assignment_still_runs_in_a_kernel(hub):
    assert exported(hub[0], "other")["z-right"] == 3
    book = Notebook(hub[0] / "autograded/z-right/other/other.ipynb")
    assert book.cells[0]["execution_count"] == 1


def test_the_ta_is_warned_of_little(hub):
    warnings = re.findall(r"\| WARNING\] (.*)", hub[2]["autograde"])
    expected = f"{hub[3]}|h-late|d-accidents|f-shortcuts|[Ll]ate"
    assert not [w for w in warnings if not re.search(expected, w)]
    assert any(re.search("f-shortcuts: .*unreadable", warning) for warning in warnings)


def test_work_is_marked_whatever_its_name_and_however_it_was_saved(hub, tiny, tmp_path):
    folder, nbgrader = tmp_path / "course", hub[1]
    add_to_nbgrader(folder_of(tiny), folder)
    nbgrader("generate_assignment", "tiny", cwd=folder)
    names = {"ann": "tiny-final.ipynb", "bob": "TINY.ipynb", "cy": "tiny.ipynb", "di": "b.ipynb"}
    for student, name in names.items():
        write_solution(tiny, tmp_path / student, as_notebook=True)
        place = folder / "submitted" / student / "tiny"
        place.mkdir(parents=True)
        text = (tmp_path / student / "tiny.ipynb").read_text("utf-8")
        (place / name).write_text(text, "utf-8-sig" if student == "cy" else "utf-8")
    (place / "tiny.ipynb").write_text('{"cells": [')
    submit(tiny, folder / "submitted/ed/tiny", student="ed")
    before = contents(folder / "submitted")
    nbgrader("autograde", "tiny", cwd=folder)
    nbgrader("export", cwd=folder)
    assert exported(folder, "tiny") == dict.fromkeys([*names, "ed"], 100)
    assert contents(folder / "submitted") == before
    shown = Notebook(folder / "autograded/ann/tiny/tiny.ipynb")
    assert "NotImplementedError" not in "".join(shown.cell("code-total")["source"])


def test_feedback_reaches_a_student_who_renamed_the_notebook(hub):
    folder, nbgrader, _, fetcher, _ = hub
    nbgrader("release_feedback", "knn", f"--CourseDirectory.student_id={fetcher}")
    nbgrader("fetch_feedback", "knn", cwd=folder.parent / "student")
    (page,) = folder.parent.glob("student/knn/feedback/*/knn-final.html")
    assert "not attempted" in page.read_text()


def test_a_hubs_own_settings_keep_the_courses_id(hub, tiny, tmp_path):
    folder, shared = tmp_path / "ml-course", tmp_path / "jupyter"
    for each in (folder, shared):
        each.mkdir()
    settings = f"c.CourseDirectory.root = {str(folder)!r}\nc.CourseDirectory.course_id = 'CS101'"
    (shared / "nbgrader_config.py").write_text(settings)
    env = {"JUPYTER_CONFIG_DIR": str(shared)}
    add_to_nbgrader(folder_of(tiny), folder, env=env)
    assert "course_id" not in (folder / "nbgrader_config.py").read_text()
    said = add_to_nbgrader(folder_of(tiny), tmp_path / "other", status=1, env=env).text
    assert f"the course is in {folder}" in said


def test_validate_fails_unfinished_work_and_passes_finished_work(hub):
    assert "VALIDATION FAILED ON 30 CELL(S)" in hub[2]["unfinished"]
    assert "Success!" in hub[2]["finished"]


def test_feedback_has_hints_and_neither_secrets_nor_live_scripts(hub, knn):
    folder = hub[0]
    pages = {p.parts[-3]: p.read_text() for p in folder.glob("feedback/*/knn/knn.html")}
    assert "returns-winning-count" in pages["e-one-slip"] and "<math" in pages["e-one-slip"]
    assert not any("<script>alert" in page for page in pages.values())
    assert "&lt;script&gt;alert" in pages["f-shortcuts"] and "To hand in" not in pages["z-right"]
    assert "np.newaxis" not in pages[hub[3]] + pages["f-shortcuts"]
    public = [p for part in ("source", "release") for p in (folder / part).rglob("*.*")]
    refuse_leaks({str(path): path for path in public}, knn.assignment, knn.frozen)


def test_the_notebook_runs_from_top_to_bottom(hub, tmp_path):
    folder, environment = hub[0], hub[4]
    for source, says in (
        (folder / "release/knn", "Not started"),
        (folder.parent / "z-right", "right"),
    ):
        work = shutil.copytree(source, tmp_path / says)
        run(sys.executable, "-c", EXECUTE, cwd=work, env=environment)
        book = Notebook(work / "knn.ipynb")
        assert says in str(book.cell("check-knn_classify")["outputs"])
        drawn = str(book.cell("figures")["outputs"]).count("Drawn with your functions")
        assert drawn == 3 * (says == "right")
    assert "| Row |" in str(book.cell("ask-z_scores")["outputs"])
    assert "read as" in str(book.cell("check-z_scores")["outputs"])


def test_an_override_in_the_formgrader_survives_a_regrade(hub, knn, tmp_path):
    folder, nbgrader, _, _, environment = hub
    with closing(socket.create_server(("127.0.0.1", 0))) as free:
        port = free.getsockname()[1]
    token = secrets.token_hex()
    options = [
        "--allow-root",
        "--ip=127.0.0.1",
        f"--port={port}",
        f"--IdentityProvider.token={token}",
    ]
    server = subprocess.Popen(
        [BIN / "jupyter-server", *options],
        cwd=folder,
        env=os.environ | environment,
        stderr=subprocess.DEVNULL,
    )

    def ask(path, method="GET", body=None):
        address, headers = (
            f"http://127.0.0.1:{port}/formgrader/{path}",
            {"Authorization": f"token {token}"},
        )
        request = urllib.request.Request(
            address, body and json.dumps(body).encode(), headers, method=method
        )
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as reply:
            return reply.read().decode()

    try:
        for _ in range(240):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.25)
        books = json.loads(ask("api/submitted_notebooks/knn/knn"))
        book = next(book["id"] for book in books if book["student"] == "e-one-slip")
        assert "returns-winning-count" in ask(f"submissions/{book}/")
        found = json.loads(ask(f"api/grades?submission_id={book}"))
        grade = next(grade for grade in found if grade["name"] == "check-majority_vote")
        ask(f"api/grade/{grade['id']}", "PUT", {"manual_score": 3})
        assert json.loads(ask("api/submission/knn/e-one-slip/autograde", "POST", {"": ""}))[
            "success"
        ]
    finally:
        server.terminate()
        server.wait()
    nbgrader("export", "--to", "later.csv")
    assert re.search(r"knn,.*e-one-slip.*,99\.0,100\.0", (folder / "later.csv").read_text())
    shutil.copytree(folder.with_name("marks"), tmp_path / "marks")
    autograder("grade", folder_of(knn), folder / "submitted", "--out", tmp_path / "marks")
    assert scores(tmp_path / "marks") == exported(folder) | {"e-one-slip": 99}


def test_a_course_of_format_1_keeps_its_marks(hub, tmp_path):
    folder = unpack_format_1("nbgrader", tmp_path) / "course"
    replace_in(folder / "nbgrader_config.py", "RELEASE", str(tmp_path / "release"))
    before = exported(folder, "tiny")
    shutil.copytree(folder / "submitted/ann", folder / "submitted/cy")
    said = hub[1]("autograde", "tiny", "--force", cwd=folder)
    hub[1]("export", cwd=folder)
    assert before == {"ann": 100, "bob": 70}
    assert exported(folder, "tiny") == {"ann": 100, "bob": 85, "cy": 70}  # One slip costs half.
    assert "PENDING: cy: held: the answers name ann" in said


def test_a_course_of_format_3_keeps_its_marks_and_its_scores_by_hand(hub, tmp_path):
    folder = unpack_format_3("nbgrader", tmp_path) / "course"
    stored = {"ann": 104.5, "bob": 94.5, "cy": 4.5}
    assert exported(folder, "tiny") == scores(tmp_path / "marks") == stored
    autograder("grade", "release", "course/submitted", "--out", "marks", cwd=tmp_path)
    assert scores(tmp_path / "marks") == stored
    run(BIN / "nbgrader", "autograde", "tiny", "--force", cwd=folder, env=hub[4])
    hub[1]("export", cwd=folder)
    # nbgrader works out its late penalty again, and this time takes the scores by hand too.
    assert exported(folder, "tiny") == stored | {"cy": 0}


def test_without_our_steps_autograde_fails_and_runs_no_code(hub, tmp_path):
    folder = shutil.copytree(hub[0], tmp_path / "course", ignore=shutil.ignore_patterns("feedback"))
    (folder / "nbgrader_config.py").write_text(SETTINGS.format(exchange=str(tmp_path)))
    book = Notebook(folder / "submitted/z-right/knn/knn.ipynb")
    book.add(f"open({str(tmp_path / 'ran')!r}, 'w')", at=0)
    book.save()
    command = ("autograde", "knn", "--student", "z-right", "--force")
    done = commands.nbgrader(*command, cwd=folder, env=hub[4], status=None)
    assert done.returncode and "the-marking-step-is-missing" in done.text
    assert not (tmp_path / "ran").exists()


def test_it_refuses_where_other_users_can_read_the_release(hub, tiny):
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        out = shutil.copytree(folder_of(tiny), Path(name, "release"))
        for path in (Path(name), out, *out.glob("staff"), *out.glob("staff/*.json")):
            path.chmod(0o755)
        said = add_to_nbgrader(out, Path(name, "course"), status=1).text
        assert f'o-rwx "{out / "staff"}"' in said
        assert not Path(name, "course").exists()


def test_a_group_that_other_accounts_start_in_is_not_private(monkeypatch):
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        secret = Path(name, "solution.py")
        secret.touch()
        secret.chmod(0o640)
        secret.parent.chmod(0o750)
        student = SimpleNamespace(pw_uid=os.getuid() + 1000, pw_gid=secret.stat().st_gid + 1)
        monkeypatch.setattr("pwd.getpwall", lambda: [student])
        refuse_if_readable([secret.parent])
        student.pw_gid -= 1
        with pytest.raises(UserError, match="chmod go-rwx"):
            refuse_if_readable([secret.parent])
        secret.parent.chmod(0o700)
        refuse_if_readable([secret.parent])


def test_it_follows_a_courses_root_and_notices_an_ignored_checker(hub, tiny, tmp_path):
    settings = tmp_path / "nbgrader_config.py"
    settings.write_text("c.CourseDirectory.root = 'inner'\nc.CourseDirectory.ignore = ['*.zip']\n")
    assert "checker.zip" in add_to_nbgrader(folder_of(tiny), tmp_path, status=1).text
    settings.write_text("c.CourseDirectory.root = 'inner'\n")
    add_to_nbgrader(folder_of(tiny), tmp_path)
    assert (tmp_path / "inner/source/tiny/tiny.ipynb").exists()


def test_written_answers_are_cells_to_mark_by_hand(hub, essay, tmp_path):
    folder, nbgrader = tmp_path / "course", hub[1]
    add_to_nbgrader(folder_of(essay), folder)
    nbgrader("generate_assignment", "tiny", cwd=folder)
    assert essay.frozen.written[0].model not in (folder / "release/tiny/tiny.ipynb").read_text()
    for student, text in {"ann": "<script>alert(1)</script>\nThe sum.", "bob": ""}.items():
        write_solution(essay, tmp_path / student, as_notebook=True)
        book = Notebook(tmp_path / student / "tiny.ipynb")
        book.cell("written-why")["source"] = text
        book.cell("written-when")["source"] = "YOUR ANSWER HERE"
        book.path = folder / "submitted" / student / "tiny/tiny.ipynb"
        book.path.parent.mkdir(parents=True)
        book.save()
    nbgrader("autograde", "tiny", cwd=folder)
    grade = ("grade", folder_of(essay), folder / "submitted", "--out", tmp_path / "marks")
    autograder(*grade)
    assert scores(tmp_path / "marks") == {"ann": None, "bob": 100}
    with Gradebook(f"sqlite:///{folder}/gradebook.db") as gradebook:
        assert not gradebook.find_submission("tiny", "bob").needs_manual_grade
        cell = gradebook.find_grade("written-why", "tiny", "tiny", "ann")
        assert cell.needs_manual_grade
        cell.manual_score, cell.needs_manual_grade = 2.5, False
        gradebook.db.commit()
    nbgrader("generate_feedback", "tiny", cwd=folder)
    nbgrader("export", cwd=folder)
    autograder(*grade)
    assert scores(tmp_path / "marks") == exported(folder, "tiny") == {"ann": 102.5, "bob": 100}
    page = (folder / "feedback/ann/tiny/tiny.html").read_text()
    assert "<script>alert" not in page and "Every value is in the sum." in page
