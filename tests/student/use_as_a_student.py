"""Uses each assignment as a student would, on any system. It needs only their requirements.

Give it the folder that `make student-copies` fills: NAME/student, and a solution in NAME/ann.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path


def use(copies, work):
    def python(*arguments, status=0, given=""):
        done = subprocess.run(
            [sys.executable, *arguments],
            cwd=work,
            input=given,
            capture_output=True,
            encoding="utf-8",
            timeout=600,
        )
        assert done.returncode == status, ascii(done)
        return " ".join(done.stdout.split())

    def points(said):
        found = re.search(r"You have (\d+) of the (\d+) points .* The other (\d+) ", said)
        score, covered, later = map(int, found.groups())
        assert covered + later == 100, ascii(said)
        return score, covered

    shutil.copytree(copies / "student", work, copy_function=shutil.copyfile)  # Wine 8 has no copy2.
    release = json.loads((work / "checker/release.json").read_bytes())
    score, covered = points(python("check.py", "--student", "ann", status=1))
    assert score == 0 < covered
    assert "Part B for `ann`" in (work / "SHEET.md").read_text("utf-8")

    for path in (copies / "ann").iterdir():
        (work / path.name).write_text(path.read_text("utf-8"), "utf-8", newline="\r\n")
    said = python("check.py")
    assert points(said) == (covered, covered) and "Everything is done" in said, ascii(said)

    passed = int(re.search(r" (\d+) passed in ", python("-m", "pytest"))[1])
    checks = sum(len(exercise["checks"]) for exercise in release["exercises"])
    assert passed > checks + len(release["part_a"]) + len(release["pools"])

    key = re.search(r"Answer: (.*?) -- Question 2", python("practice.py", given="show\nquit\n"))[1]
    assert "Right. It was read as" in python("practice.py", "--restart", given=f"{key}\nquit\n")

    python("explore.py")
    assert "your functions" in (work / "my-figures/figures.html").read_text("utf-8")
    drawn = sorted((work / "my-figures").glob("*.png"))
    assert {path.name for path in drawn} == {path.name for path in (work / "figures").iterdir()}
    assert all(path.read_bytes().startswith(b"\x89PNG") for path in drawn)

    with (work / f"{copies.name}.py").open("a", encoding="utf-8") as code:
        code.write(f"\ndef {release['exercises'][-1]['name']}(*given):\n    while True: pass\n")
    said = python("check.py", status=1)
    assert 0 < points(said)[0] < covered and "timed out" in said, ascii(said)
    return f"{covered}/{covered} points, {passed} tests, the tutor, {len(drawn)} figures"


if __name__ == "__main__":
    folders = sorted(Path(sys.argv[1]).iterdir())
    assert folders
    for folder in folders:
        with tempfile.TemporaryDirectory() as place:
            print(f"{folder.name} on {sys.platform}: {use(folder, Path(place, 'José work'))}")
