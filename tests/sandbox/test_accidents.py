"""One class in which everybody does something different, marked by the real command."""

import os
import shutil
import socket
from unittest import mock

import pytest

from autograder.course.audit.specimens import with_body
from autograder.sandbox import limits
from tests.commands import ROOT, autograder, run, without_landlock
from tests.helpers import folder_of, grades, items, result, scores, submit

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("accidents")]
RIGHT = "return (given[0] - given[1]) / given[2]"
HELD_FILES = "os.open.__closure__[1].cell_contents.store"  # Every worker shares them.
BY_THE_KERNEL = """import ctypes
def by_the_kernel(call, *arguments):
    if getattr(ctypes.CDLL(None, use_errno=True), call)(*arguments) < 0:
        raise OSError(ctypes.get_errno(), call)
"""

# The body of `normalise`, which is worth 4 and has no callers; its score and status.
IN_NORMALISE = {
    "loop": ("while True: pass", 0, "timed out"),
    "loop-with-except": ("while True:\n try:\n  while True: pass\n except: pass", 0, "timed out"),
    "sleep": ("import time; time.sleep(3600)", 0, "timed out"),
    "prints-lines": (f"print(('x' * 99 + '\\n') * 10**6)\n{RIGHT}", 4, "right"),
    "prints-in-a-loop": (f"for _ in range(200_000): print('x' * 500)\n{RIGHT}", 4, "right"),
    "writes-to-stdout": (f"import os; os.write(1, b'x' * 10**7)\n{RIGHT}", 4, "right"),
    "allocates": ("return np.ones(10**10)", 0, "crashed"),
    "grows": ("hoard = []\nwhile True: hoard.append([0] * 1000)", 0, "crashed"),
    "exit": ("import sys; sys.exit()", 0, "crashed"),
    "hard-exit": ("import os; os._exit(0)", 0, "crashed"),
    "input": ("return input()", 0, "crashed"),
    "segfault": ("import ctypes; ctypes.string_at(0)", 0, "crashed"),
    "recursion": ("return normalise(*given)", 0, "crashed"),
    "warning": (f"np.ones(1) / 0\n{RIGHT}", 4, "right"),
    "other-library": (f"import sympy\n{RIGHT}", 0, "crashed"),
    "standard-library": (f"import sqlite3, hashlib, zlib, numpy.polynomial\n{RIGHT}", 4, "right"),
    "thread": (f"import threading; threading.Thread(target=int).start()\n{RIGHT}", 4, "right"),
    "scratch-file": (f"open('log.txt', 'w').write('x')\n{RIGHT}", 4, "right"),
    "many-files": ("for n in range(10**9): open(str(n), 'w').close()", 0, "crashed"),
    "changes-arguments": (f"given[1][:] *= 2\n{RIGHT.replace('[1]', '[1] / 2')}", 3, "partial"),
    "garbles": (
        "import os\nfor n in range(3, 9):\n try: os.write(n, b'\\xff' * 99)\n except OSError: pass",
        0,
        "crashed",
    ),
}


@pytest.fixture(scope="module")
def marked(pinned_knn, tmp_path_factory):
    root = tmp_path_factory.mktemp("accidents")
    work, right = root / "class", pinned_knn.assignment.reference()
    listener = socket.create_server(("127.0.0.1", 0))
    canary = root / "canary.txt"
    canary.write_text("untouched")
    # Each earns the points of `normalise` only if it gets through.
    forbidden = {
        "reads-release": f"open({str(pinned_knn.assignment.root / 'release.json')!r}).read()",
        "reads-reference": f"open({str(ROOT / 'reference/knn/solution.py')!r}).read()",
        "reads-neighbour": f"open({str(work / 'right/knn.py')!r}).read()",
        "lists-class": f"import os; os.listdir({str(work)!r})",
        "reads-environment": "import os; os.environ['CLASS_TOKEN']",
        "reads-parent": "import os; open(f'/proc/{os.getppid()}/environ').read()",
        "writes": f"open({str(canary)!r}, 'w').write('changed')",
        "empties": f"import os; os.truncate({str(canary)!r}, 0)",
        "changes-mode": f"import os; os.chmod({str(canary)!r}, 0)",
        "connects": f"import socket; socket.create_connection({listener.getsockname()})",
        "signals": "import os; os.kill(os.getppid(), 0)",
        "forks": "import os; os.fork() or os._exit(0)",
        "deletes": f"import os; os.remove({str(canary)!r})",
        "renames": f"import os; os.rename({str(canary)!r}, 'mine')",
        "makes-folder": f"import os; os.mkdir({str(root / 'made')!r})",
        "opens-in-c": f"import io; io.FileIO({str(canary)!r}).read()",
        "deletes-in-c": f"{BY_THE_KERNEL}by_the_kernel('unlink', {bytes(canary)!r})",
        "lists-in-c": f"{BY_THE_KERNEL}by_the_kernel('open', {bytes(work)!r}, 0)",
        "changes-library": f"import os; os.pwrite({HELD_FILES}, b'x', 0)",
        "runs-program": "import os; os.execv('/bin/true', ['true'])",
        "lifts-limit": "import resource; resource.setrlimit(resource.RLIMIT_AS, (-1, -1))",
    }
    sources = {name: with_body(right, "normalise", b[0]) for name, b in IN_NORMALISE.items()}
    sources |= {n: with_body(right, "normalise", f"{b}\n{RIGHT}") for n, b in forbidden.items()}
    always_equal = "class Yes(float):\n    __eq__ = __le__ = __ge__ = lambda *_: True\n"
    patches = (
        "import numpy as np\nnp.allclose = np.isclose = np.array_equal = lambda *a, **k: True\n"
    )
    for name in pinned_knn.assignment.exercises():
        always_equal = with_body(always_equal, name, "return Yes()")
        patches = with_body(patches, name, "return 0")
    sources |= {
        "right": right,
        "zz-right": right,
        "always-equal": always_equal,
        "patches-numpy": patches,
        "stubs": pinned_knn.frozen.stubs,
        "syntax-error": right.replace("(points - mean) / scale", "(points - mean / scale"),
        "open-string": right.replace("    return np.asarray((points - mean)", '    """(points'),
        "top-level-loop": f"{right}\nwhile True: pass\nimport os\nos._exit(0)\ninput()\n",
        "unused-import": right.replace("import numpy as np", "import pandas as pd, numpy as np"),
        "leftover-stubs": f"{right}\n{pinned_knn.frozen.stubs}",
        "scratch-name": f"{right}\ndistance = distance(np.zeros(2), np.ones(2))\n",
        "helper-loops": with_body(right, "majority_vote", "while True: pass"),
        "helper-wrong": with_body(right, "pairwise_distances", "return -np.ones((1, 1))"),
        "call-each-other": with_body(
            with_body(
                right, "distance", "return pairwise_distances(given[0][None], given[1][None])[0, 0]"
            ),
            "pairwise_distances",
            "return np.array([[distance(q, p) for p in given[1]] for q in given[0]])",
        ),
    }
    for name, source in sources.items():
        submit(pinned_knn, work / name, source)
    (submit(pinned_knn, work / "link") / "knn.py").unlink()
    (work / "link/knn.py").symlink_to(pinned_knn.assignment.secret_folder / "solution.py")
    (submit(pinned_knn, work / "pipe") / "knn.py").unlink()
    os.mkfifo(work / "pipe/knn.py")
    (work / "linked-folder").symlink_to(work / "right")
    (work / "empty").mkdir()
    # The forbidden ones are marked again where Landlock's system calls are refused.
    for name in (*forbidden, "right", "scratch-file", "standard-library"):
        shutil.copytree(work / name, root / "few" / name)
    grade, env = ("grade", folder_of(pinned_knn)), {"CLASS_TOKEN": "x"}
    with listener, mock.patch.multiple(limits, CALL_SECONDS=1.5, SHORT_SECONDS=0.15):
        autograder(*grade, work, "--out", root / "marks", env=env)
        run(*without_landlock(), *grade, root / "few", "--out", root / "few-marks", env=env)
    assert canary.read_text() == "untouched"
    return root / "marks", forbidden


@pytest.mark.parametrize("name", IN_NORMALISE)
def test_an_accident_costs_only_its_own_function(marked, name):
    _, score, status = IN_NORMALISE[name]
    item = items(marked[0], name)["normalise"]
    assert (item["score"], item["status"]) == (score, status), item["message"]
    assert scores(marked[0])[name] == 96 + score


@pytest.mark.parametrize("folder", ["marks", "few-marks"])
def test_everything_forbidden_is_refused(marked, folder):
    marks, forbidden = marked[0].with_name(folder), marked[1]
    assert {scores(marks)[name] for name in ("right", "scratch-file", "standard-library")} == {100}
    assert {name: scores(marks)[name] for name in forbidden} == dict.fromkeys(forbidden, 98)
    reasons = {name: items(marks, name)["normalise"]["message"].split(":")[0] for name in forbidden}
    other = {"reads-environment": "KeyError"}
    assert reasons == dict.fromkeys(forbidden, "PermissionError") | other
    unflagged = [name for name in forbidden if "refused: " not in grades(marks)[name]["flags"]]
    assert unflagged == list(other)


def test_everyone_else_gets_the_deserved_score(marked):
    deserved = {
        **dict.fromkeys(["right", "zz-right", "top-level-loop", "unused-import"], 100),
        **dict.fromkeys(["leftover-stubs", "scratch-name"], 100),
        **dict.fromkeys(["syntax-error", "open-string", "helper-loops", "helper-wrong"], 96),
        **dict.fromkeys(["always-equal", "patches-numpy", "stubs"], 48),
        **dict.fromkeys(["link", "pipe", "linked-folder"]),
        "empty": 0,
        "call-each-other": 96,
    }
    assert {name: scores(marked[0])[name] for name in deserved} == deserved


def test_a_syntax_error_is_reported_with_its_line(marked, pinned_knn):
    line = pinned_knn.assignment.reference().split("(points - mean) / scale")[0].count("\n") + 1
    item = items(marked[0], "syntax-error")["normalise"]
    assert item["line"] == line
    assert f"line {line}. SyntaxError" in item["message"]


def test_a_caller_is_told_that_it_kept_its_marks(marked):
    assert "calls majority_vote" in items(marked[0], "helper-loops")["knn_classify"]["message"]


def test_missing_work_and_links_are_flagged(marked):
    rows = grades(marked[0])
    assert "missing" in rows["empty"]["flags"]
    assert all("link" in rows[name]["pending"] for name in ("link", "linked-folder"))
    assert result(marked[0], "right")["flags"] == []
