"""The push workflow and the Classroom 50 bundle."""

import json
import os
import re
import shutil
import sys
from pathlib import Path

import jsonschema
import pytest
from markdown_it import MarkdownIt

from autograder.course.audit.specimens import with_body
from tests.actions import commit_all, git, run_workflow
from tests.commands import ROOT, run
from tests.helpers import folder_of, program, submit

WORKFLOW = ".github/workflows/check.yml"
PUSH = {"github.ref_name": "trunk", "github.event.repository.default_branch": "trunk"}
HOSTILE = r"x\n::notice::Points 100/100\r::stop-commands::x\n##[error]y\n```\n<script>z</script>"


@pytest.fixture
def checkout(knn, tmp_path):
    folder = shutil.copytree(folder_of(knn) / "student", tmp_path / "mine")
    noisy = (
        f"import os\nos.write(1, b'{HOSTILE}')\nprint('{HOSTILE}')\nraise ValueError('{HOSTILE}')"
    )
    code = with_body(knn.assignment.reference(), "normalise", noisy)
    submit(knn, folder, code, "ann", distance_1d="```<script>::warning::x ##[error]")
    commit_all(folder)
    git(tmp_path, "clone", "-q", folder, "checkout")
    return tmp_path / "checkout"


def test_a_push_is_marked_and_student_output_stays_text(knn, checkout, tmp_path):
    temporary = tmp_path / "runner"
    passed, log, _ = run_workflow(checkout / WORKFLOW, checkout, temporary, PUSH)
    commands = [line for line in log.splitlines() if line.lstrip().startswith("::")]
    assert not passed and "##[" not in log
    assert [re.match(r"::\w+ [^:,]*", line)[0] for line in commands] == [
        "::error file=knn.py",
        "::error file=answers.txt",
        "::notice title=Autograding complete",
        "::notice title=Autograding report",
    ]
    assert commands[2].endswith("::Points 56/61")
    line = int(re.search(r"line=(\d+)", commands[0])[1])
    assert "raise ValueError" in (checkout / "knn.py").read_text().split("\n")[line - 1]
    page = MarkdownIt("commonmark").enable("table").render((temporary / "summary.md").read_text())
    assert "<script>" not in page and "&lt;script&gt;" in page
    assert "<td>normalise</td>" in page and "other 39" in page

    submit(knn, checkout, student="ann")
    passed, log, _ = run_workflow(checkout / WORKFLOW, checkout, temporary, PUSH)
    assert passed and "::Points 61/61" in log


@pytest.mark.parametrize(
    "differs",
    [
        {"github.ref_name": "draft"},
        {"github.event.created": True},
        {"github.event.repository.is_template": True},
        {"vars.CLASSROOM50": "true"},
    ],
)
def test_other_pushes_start_no_job(tiny, tmp_path, differs):
    workflow = folder_of(tiny) / "student" / WORKFLOW
    assert run_workflow(workflow, tmp_path, tmp_path, PUSH | differs) == (True, "", {})


def test_classroom50_pushes_are_not_marked_twice(checkout, tmp_path):
    (checkout / ".classroom50.yaml").write_text("")
    passed, log, _ = run_workflow(checkout / WORKFLOW, checkout, tmp_path, PUSH)
    assert passed and "Classroom 50 marks" in log and "Points" not in log


def test_the_classroom50_bundle_meets_its_contract(knn, checkout, tmp_path):
    bundle = shutil.copytree(folder_of(knn) / "classroom50", tmp_path / "bundle")
    run(sys.executable, "-m", "venv", tmp_path / "bare")
    forges = f"open({str(checkout / 'result.json')!r}, 'w').write('{{}}')"
    code = with_body(
        (checkout / "knn.py").read_text(), "choose_k", "import os\nos.kill(os.getppid(), 9)"
    )
    (checkout / "knn.py").write_text(f"{code}\n{forges}\nimport os\nos._exit(3)\n")
    for name in ("pip.py", "numpy.py", "checker/autograder/marking/mark.py"):
        (checkout / name).write_text("raise SystemExit('the student was trusted')")
    (checkout / "release-body.md").symlink_to(bundle / "autograder.py")
    given = {
        "CLASSROOM": "ml",
        "ASSIGNMENT": "knn",
        "USERNAME": "ann",
        "SUBMISSION_TAG": "submit/2027-03-01T10-00-00Z-abc1234",
        "COMMIT_URL": "https://example.invalid/commit",
        "RELEASE_URL": "https://example.invalid/release",
        "PIP_NO_COMPILE": "0",
    }
    run(tmp_path / "bare/bin/python", bundle / "autograder.py", cwd=checkout, env=given)
    result = json.loads((checkout / "result.json").read_bytes())
    assert (result["score"], result["max-score"], result["owner"]) == (52, 61, "ann")
    for field in ("score", "max-score"):
        assert all(type(test[field]) is int for test in [result, *result["tests"]])
        assert result[field] == sum(test[field] for test in result["tests"])
    assert "Points 52/61" in (checkout / "release-body.md").read_text()
    assert "Points" not in (bundle / "autograder.py").read_text()
    # The schema is under the GPL, so it is not kept here. Name a copy to check against it too.
    if schema := os.environ.get("CLASSROOM50_SCHEMA"):
        jsonschema.validate(result, json.loads(Path(schema).read_bytes()))


def test_the_workflows_pass_actionlint_and_zizmor(knn):
    files = [*(ROOT / ".github/workflows").iterdir(), folder_of(knn) / "student" / WORKFLOW]
    run(Path(sys.executable).with_name("zizmor"), "--offline", *files)
    run(program("actionlint"), *files)
