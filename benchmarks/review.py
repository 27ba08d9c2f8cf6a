"""Times the review page on a class of 2,000, while the reports follow in the background."""

import argparse
import json
import re
import statistics
import subprocess
import sys
import time
import urllib.request
from collections import defaultdict
from html import unescape
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

from autograder.course.made_up import write_class
from autograder.model.release import open_release
from autograder.model.typed import text_id

AUTOGRADER = (sys.executable, "-m", "autograder")
_ROUNDS = 15


def make_class(root: Path, size: int) -> None:
    """Every written answer differs, and two thirds are marked. A tenth type one unreadable text."""
    (root / "settings.toml").write_text("written = true")
    release = ["release", "knn", "--term", "t", "--out", "release", "--settings", "settings.toml"]
    subprocess.run([*AUTOGRADER, *release], cwd=root, check=True, capture_output=True)
    write_class(open_release(root / "release"), root / "class", size, accidents=False)
    roster, decisions = ["username,name,section"], ["student,item,score,reason"]
    for number, path in enumerate(sorted(root.glob("class/*/answers.txt"))):
        text = re.sub(
            r"(?s)(explain_\w+:).*?(?=\n\n#|\Z)", rf"\1 Answer {number}.", path.read_text()
        )
        path.write_text(text if number % 10 else re.sub("age_mean:.*", "age_mean: see above", text))
        roster.append(f"{path.parent.name},Made Up{number},Section {number % 12}")
        decisions += [
            f"*,{label}@{text_id(f'Answer {number}.')},none,Made up" for label in ("W2", "W3")
        ]
    (root / "roster.csv").write_text("\n".join(roster))
    (root / "marks").mkdir()
    (root / "marks/overrides.csv").write_text("\n".join(decisions))
    grade = ["grade", "release", "class", "--roster", "roster.csv", "--out", "marks"]
    subprocess.run([*AUTOGRADER, *grade], cwd=root, check=True, capture_output=True)


def time_pages(address: str) -> dict[str, list[float]]:
    times: dict[str, list[float]] = defaultdict(list)

    def timed(label: str, page: str, **form: object) -> str:
        start, data = time.perf_counter(), urlencode(form, doseq=True).encode() or None
        with urllib.request.urlopen(address + page, data) as reply:
            text: str = reply.read().decode()
        times[label].append(1000 * (time.perf_counter() - start))
        return text

    def abouts(page: str) -> list[str]:
        return [unescape(each) for each in re.findall(r"name=\"about\" value='(.*?)'", page)]

    for number in range(11, 11 + _ROUNDS):
        timed("the queue", "")
        timed("the class, searched and sorted", "class?find=made&sort=-score")
        timed("known mistakes", "alike?mistakes=yes")
        timed("the decisions", "decisions")
        back = f"student?id=made-up-{number}"
        about = next(a for a in abouts(timed("a student", back)) if json.loads(a)[1] == "distance")
        timed("override an item, and see it", "decide", about=about, value=1, reason="x", back=back)
        back = "written?question=explain_k"
        (text,) = re.findall(r'name="text" value="(\w+)"', timed("a written answer", back))
        form = {"question": "explain_k", "text": text, "tick": "large_k", "back": back}
        timed("mark it, and see the next", "tick", **form)
        time.sleep(0.7)  # So that the reports start to follow.
    group = list(dict.fromkeys(abouts(timed("unreadable answers", "alike"))))
    timed(
        f"one decision for {len(group)}, and see it",
        "decide",
        about=group,
        reading=5,
        reason="x",
        back="alike",
    )
    about = json.dumps(["*", "explain_ties.two_classes", ""])
    timed(
        "change a rubric's points, and see it",
        "decide",
        about=about,
        value=2,
        reason="x",
        back=back,
    )
    timed("the queue, after that", "")
    timed("the class, after that", "class")
    timed("the class by score, after that", "class?sort=score")
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=2000)
    parser.add_argument("--keep", type=Path, help="a folder for the class, to use it again")
    options = parser.parse_args()
    with TemporaryDirectory() as temporary:
        root = options.keep or Path(temporary)
        if not (root / "marks").exists():
            root.mkdir(exist_ok=True)
            make_class(root, options.size)
        start = time.perf_counter()
        with subprocess.Popen(
            [*AUTOGRADER, "review", "marks"], cwd=root, stdout=subprocess.PIPE, text=True
        ) as server:
            assert server.stdout
            try:
                address = server.stdout.readline().split()[-1]
                seconds = time.perf_counter() - start
                size = len(list((root / "class").iterdir()))
                print(f"review, {size} students: starts in {seconds:.1f} s")
                for label, found in time_pages(address).items():
                    middle = statistics.median(found)
                    print(f"  {label}: median {middle:.0f} ms, most {max(found):.0f} ms")
            finally:
                server.terminate()
                server.communicate()


if __name__ == "__main__":
    main()
