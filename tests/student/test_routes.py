"""What students read fits the way that their course hands in."""

import json
import shutil

import pytest

from autograder.course.load import load_with_settings
from autograder.course.release.build import release
from autograder.course.release.notebook import Work, companions, notebook
from autograder.errors import UserError
from autograder.model.release import open_release
from tests.commands import script
from tests.helpers import folder_of, submit

pytestmark = pytest.mark.slow

ALL_AGAIN = "upload ALL of these files again"


@pytest.fixture
def released_with(tiny, tiny_course, tmp_path, unproved):
    """Releases again, over a release that had no settings."""
    out = shutil.copytree(folder_of(tiny), tmp_path / "release")

    def again(settings):
        (tiny_course / "assignments/tiny/assignment.toml").write_text(settings, "utf-8-sig")
        release(load_with_settings(tiny_course, "tiny"), "2027-spring", out)
        return open_release(out)

    return again


def flat(text):
    return " ".join(text.split())


@pytest.mark.parametrize(
    ("settings", "your_id", "last_step"),
    [
        ("", "your GitHub user name", "Commit and push"),
        ('hand_in = "upload"', "your university user name", ALL_AGAIN),
        ('hand_in = "nbgrader"\nstudent_id = "your número"', "your número", "Assignments list"),
    ],
)
def test_the_folder_fits_the_route(tiny, released_with, settings, your_id, last_step):
    now = released_with(settings)
    for kept in ("id", "exercises", "part_a", "pools", "practice"):
        assert getattr(now.frozen, kept) == getattr(tiny.frozen, kept)
    folder = folder_of(now) / "student"

    def check(*arguments, status):
        return flat(script("check.py", *arguments, cwd=folder, status=status).text)

    texts = [flat((folder / name).read_text("utf-8")) for name in ("README.md", "answers.txt")]
    texts += [check(status=1), check("--student", status=2), check("--student=YOUR-ID", status=2)]
    assert all(f"Your id is {your_id}." in text for text in texts)
    assert "each group uses one id" in texts[0]
    submit(now, folder, student="ann")
    texts.append(check(status=0))
    assert last_step in texts[-1] and (last_step if settings else "git push") in texts[0]
    on_github = not settings
    assert any("push" in text or "GitHub" in text for text in texts) == on_github
    assert (folder / ".github/workflows/check.yml").exists() == on_github
    assert not (folder / "assignment.toml").exists()
    assert set(companions(now, folder)) == {"checker.zip", "requirements.txt"}


@pytest.mark.parametrize(
    ("settings", "your_id", "last_step"),
    [
        ("", "your Jupyter user name", "**Assignments** list"),
        ('hand_in = "upload"\nstudent_id = "your number"', "your number", ALL_AGAIN),
    ],
)
def test_a_notebook_is_never_pushed(released_with, settings, your_id, last_step):
    now = released_with(settings)
    cells = json.loads(notebook(now, folder_of(now) / "student", Work(now.frozen.stubs)))["cells"]
    text = flat(" ".join(cell["source"] for cell in cells))
    assert f"Your id is {your_id}." in text and last_step in text and "each group uses" in text
    assert "push" not in text and "GitHub" not in text


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ('handin = "upload"', "handin"),
        ('hand_in = "canvas"', "canvas.*hand_in"),
        ("student_id = 7", "student_id"),
        ('student_id = ""', "student_id"),
        ('student_id = "two\\nlines"', "student_id"),
        ("\nhand_in = upload", "line 2"),
    ],
)
def test_a_bad_setting_is_named(released_with, settings, named):
    with pytest.raises(UserError, match=rf"tiny/assignment\.toml: .*{named}"):
        released_with(settings)


def test_the_container_installs_the_requirements(tiny):
    folder = folder_of(tiny) / "student"
    container = json.loads((folder / ".devcontainer/devcontainer.json").read_bytes())
    # The editor waits for this command, but not for `postCreateCommand`.
    assert container["updateContentCommand"] in (folder / "README.md").read_text("utf-8")
