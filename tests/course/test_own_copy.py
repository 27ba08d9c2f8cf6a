"""An instructor's private copy: `init`, the staff workflow, and the installed package."""

import re
import shutil

import pytest

from autograder.course.audit.specimens import with_body
from tests.actions import commit_all, git, run_workflow
from tests.commands import AUTOGRADER, ROOT, autograder, run
from tests.helpers import DATA, contents, folder_of, items, replace_in, scores, submit

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("own copy")]


@pytest.fixture(scope="module")
def school(tiny, tmp_path_factory):
    """The private copy, and an organisation whose class has been marked once."""
    root = tmp_path_factory.mktemp("school")
    autograder("init", root / "copy")
    shutil.copytree(folder_of(tiny), root / "copy/releases/tiny")
    (root / "copy/releases/tiny/staff/roster.csv").write_text("username\nmary-jane\nbob\ncy\ndi\n")
    commit_all(root / "copy")
    git(root, "clone", "-q", "copy", "checkout")
    leaks = with_body(
        tiny.assignment.reference(), "average", "import os\nraise ValueError(os.environ)"
    )
    for name, code in {"mary-jane": None, "bob": leaks, "template": None}.items():
        commit_all(submit(tiny, root / name, code))
        git(root, "clone", "-q", "--bare", name, f"github/school/ml-tiny-{name}")
    git(root, "init", "-q", "--bare", "github/school/ml-tiny-cy")
    git(root, "clone", "-q", "--bare", "bob", "github/school/ml-other-bob")

    def start(task, number, earlier="", visibility="private"):
        for left in ("MARKS", "submissions"):
            shutil.rmtree(root / "runner" / left, ignore_errors=True)
        context = {
            "inputs.task": task,
            "inputs.organisation": "school",
            "inputs.prefix": "ml-tiny",
            "inputs.release": "releases/tiny",
            "inputs.earlier_run": earlier,
            "github.event.repository.visibility": visibility,
            "github.token": "workflow-token",
            "secrets.CLASS_TOKEN": "class-token",
        }
        workflow, artifact = (
            root / "checkout/.github/workflows/mark.yml",
            root / f"github/runs/{number}",
        )
        mock = {"MOCK_GITHUB": str(root / "github")}
        places = root / "checkout", root / "runner"
        done = ["Install the grader"] if (root / "runner/venv").exists() else []
        return run_workflow(workflow, *places, context, artifact, done, **mock)

    first = start("mark", 1)
    (installed,) = root.glob("runner/venv/lib/*/site-packages/autograder/platforms/gh.py")
    replace_in(installed, "_PAUSES = (1, 5)", "_PAUSES = (0, 0)")  # As many tries, with no waiting.
    return root, start, first


def test_it_marks_the_class_and_keeps_its_token_from_student_code(school):
    root, _, (passed, log, steps) = school
    marks = root / "github/runs/1"
    assert passed, log
    assert scores(marks) == {"bob": 70, "cy": 0, "di": 0, "mary-jane": 100}
    assert git(root / "bob", "rev-parse", "HEAD") in (marks / "commits.csv").read_text()
    assert "class-token" not in str(steps["Mark"])
    assert "environ(" in (said := items(marks, "bob")["average"]["message"]) and "token" not in said
    assert git(root / "github/school/ml-tiny-bob", "branch") == "* main"


def test_a_regrade_reuses_the_commits_and_feedback_is_a_separate_step(school, tiny):
    root, start, _ = school
    late = commit_all(submit(tiny, root / "bob"))
    git(root / "bob", "push", "-q", root / "github/school/ml-tiny-bob", "main")
    overrides = root / "checkout/releases/tiny/staff/overrides.csv"
    overrides.write_text("student,item,score,reason\nbob,average,5,Good start\n")
    passed, log, _ = start("regrade", 2, earlier="1")
    assert passed and "bob: 70 -> 75" in log, log
    assert late not in (root / "github/runs/2/commits.csv").read_text()

    passed, log, steps = start("return-feedback", 3, earlier="2")
    assert passed and "Mark" not in steps, log
    theirs = root / "github/school/ml-tiny-bob"
    assert "Good start" in git(theirs, "show", "marked-feedback:feedback.html")
    assert git(theirs, "rev-parse", "main") == late
    assert "Left out ml-tiny-cy, which holds no work" in log

    overrides.write_text("student,item,score,reason\nbob,averge,9,A typing slip\n")
    assert not start("regrade", 5, earlier="2")[0]
    assert not (root / "github/runs/5").exists()

    overrides.unlink()
    (root / "github/school/ml-tiny-bob/failures").write_text("3")
    passed, log, _ = start("mark", 6)
    assert not passed and scores(root / "github/runs/6")["bob"] is None
    passed, log, _ = start("regrade", 7, earlier="6")
    assert passed and "bob: pending -> 100" in log, log


def test_it_refuses_to_run_in_a_public_repository(school):
    passed, log, steps = school[1]("mark", 4, visibility="public")
    assert not passed and "must be private" in log and len(steps) == 1


def test_the_installed_package_is_one_folder_that_student_code_cannot_read(school, tiny, tmp_path):
    venv = school[0] / "runner/venv"
    (record,) = venv.glob("lib/*/site-packages/knn_pca_autograder-*/RECORD")
    tops = {line.split("/")[0] for line in record.read_text().splitlines()}
    assert tops == {"autograder", record.parent.name, ".."}
    secret = record.parents[1] / "autograder/bundled/reference/knn/solution.py"
    assert secret.exists()
    submit(tiny, tmp_path / "class/ann", f"def total(v): print(open({str(secret)!r}).read())")
    run(venv / "bin/autograder", "grade", folder_of(tiny), "class", "--out", "marks", cwd=tmp_path)
    feedback = (tmp_path / "marks/students/ann/feedback.html").read_text()
    assert "PermissionError" in feedback and "argsort" not in feedback


def test_the_instructor_pages_example_works_in_a_copy_from_the_installed_package(
    school, pinned, tmp_path
):
    command, course = school[0] / "runner/venv/bin/autograder", tmp_path / "course"
    run(command, "init", course, cwd=tmp_path)
    assert (course / ".github/workflows/mark.yml").exists()
    for part in (
        "assignments",
        "reference",
    ):  # The stored course has the points that the page gives.
        shutil.rmtree(course / part)
        shutil.copytree(pinned("pca").assignment.root / part, course / part)
    page = (ROOT / "docs/instructor.md").read_text("utf-8")
    additions = re.findall(r"```python\n# In (\S+)\n(.*?)```", page, re.DOTALL)
    assert len(additions) >= 4
    for name, code in additions:
        with (course / name).open("a") as file:
            file.write(f"\n\n{code}")
    run(command, "release", "pca", "--term", "t", "--out", "release", cwd=course)
    moved = shutil.copytree(course / "release", tmp_path / "moved")
    outside = run(command, "release", "pca", "--term", "t", "--out", moved, cwd=tmp_path, status=1)
    assert "no edit is undone" in outside.text
    run(command, "solution", "release", "class/ann", cwd=course)
    run(command, "grade", "release", "class", "--out", "marks", cwd=course)
    assert scores(course / "marks") == {"ann": 103}
    assert {"total_variance", "spread_in_total"} <= set(items(course / "marks", "ann"))


def test_the_instructor_page_takes_a_newer_engine_into_an_edited_copy(school, tiny, tmp_path):
    venv, course = school[0] / "runner/venv", tmp_path / "course"
    autograder("init", course)
    for top in ("assignments", "reference"):
        shutil.rmtree(course / top)
        shutil.copytree(DATA / "tiny-course" / top, course / top)
    shutil.copytree(folder_of(tiny), course / "releases/tiny")
    own = [contents(course / top) for top in ("assignments", "reference", "releases")]
    (course / "autograder/cli.py").write_text("An older engine.")
    (course / "autograder/retired.py").touch()
    page = (ROOT / "docs/instructor.md").read_text("utf-8").partition("## Take a newer engine")[2]
    install, steps = re.search(r"```sh\n(.*?)\n(.*?)```", page, re.DOTALL).groups()
    assert install.startswith("pip install")  # The workflow has done that, from its own checkout.
    run("bash", "-ec", steps, cwd=course, env={"PATH": f"{venv}/bin:/usr/bin:/bin"})
    assert [contents(course / top) for top in ("assignments", "reference", "releases")] == own
    assert not (course / "autograder/retired.py").exists()
    run(*AUTOGRADER, "solution", "releases/tiny", "class/ann", cwd=course)  # By the copy's engine.
