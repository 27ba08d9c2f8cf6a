"""What a confined worker can still do, and what happens where none can be made."""

import errno
import shlex
import shutil
import sys
from pathlib import Path, PurePosixPath, PureWindowsPath
from types import SimpleNamespace

import pytest

from autograder.course.audit.solutions import Bench
from autograder.platforms.docker import command_line
from autograder.sandbox.confinement.forkserver import best_launcher
from autograder.sandbox.launch import Unconfined
from autograder.sandbox.messages import Program
from autograder.sandbox.session import Session, Way
from autograder.sandbox.values import pack, unpack
from tests.commands import autograder, run, where_calls_give
from tests.helpers import folder_of, release_of, scores, submit

# Each is the body of a function, with what it returns. `table.csv` was handed out.
WITH_FILES = {
    "return open('table.csv').read()": "x,y\n1,2\n3,4\n",
    "return np.loadtxt('table.csv', delimiter=',', skiprows=1).sum()": 10,
    "return np.genfromtxt('./table.csv', delimiter=',', names=True)['y'].sum()": 6,
    "return (Path(__file__).resolve().parent / 'table.csv').stat().st_size": 12,
    "a, b = open('table.csv'), open('table.csv')\nreturn a.read() == b.read() != ''": True,
    "import glob\nreturn glob.glob('*.csv'), [p.name for p in Path().glob('t*.csv')]": (
        ["table.csv"],
        ["table.csv"],
    ),
    "np.save('a.npy', [1, 2])\nreturn np.load('a.npy').tolist(), os.path.exists('a.npy')": (
        [1, 2],
        True,
    ),
    "for t in 'ab':\n with open('log', 'a') as f: f.write(t)\nreturn open('log').read()": "ab",
    "Path('w').write_text('long')\nPath('w').write_text('a')\nreturn open('w').read()": "a",
    "open('gone', 'w').close()\nos.remove('gone')\nreturn os.path.exists('gone')": False,
    "os.makedirs('o/p')\nPath('o/p/q').write_text('q')\nreturn [*os.walk('o')][-1]": (
        ("o/p", [], ["q"])
    ),
    "import tempfile\nwith tempfile.TemporaryFile() as f: return f.write(b'ab')": 2,
    "import tempfile\nfor _ in range(120):\n"
    " with tempfile.TemporaryDirectory() as d: Path(d, 'x').touch()\n"
    "return os.path.exists(d)": False,
    "import shutil\nfor _ in 'ab':\n os.makedirs('r/s'); shutil.copy2('table.csv', 'r/s')\n"
    " shutil.rmtree('r')\nreturn os.path.exists('r')": False,
    "import shutil\nshutil.copy('table.csv', 'c')\nos.replace('c', 'd')\n"
    "return os.path.exists('c'), open('d').read(3)": (False, "x,y"),
    "import getpass\nreturn Path.home().is_dir() and bool(getpass.getuser())": True,
    "try: open('absent.csv')\nexcept FileNotFoundError as e: return e.filename": "absent.csv",
    "print(1, file=open(os.devnull, 'w'))": None,
    "import csv, decimal, pydoc, unicodedata, numpy.testing\nreturn 'é'.encode('cp850')[0]": 130,
}
WITH_LIBRARIES = {
    "from scipy import stats\nreturn round(stats.norm.cdf(1.96), 3)": 0.975,
    "from scipy.spatial import KDTree\nreturn KDTree([[0, 0], [3, 4]]).query([3, 5])[1]": 1,
    "import scipy.sparse.linalg as s\nreturn round(s.svds(np.diag([3.0, 2, 1]), 1)[1][0], 6)": 3,
    "import pandas as pd\nreturn pd.read_csv('table.csv').groupby('x').y.sum().to_dict()": (
        {1: 2, 3: 4}
    ),
    "import pandas as pd\npd.DataFrame({'a': [1]}).to_csv('o.csv')\nreturn open('o.csv').read()": (
        ",a\n0,1\n"
    ),
    "import pandas as pd\nreturn pd.Timestamp('2027-07-01', tz='Asia/Tokyo').tzname()": "JST",
    "import matplotlib.pyplot as plt\nplt.style.use('ggplot')\nplt.plot([1], label='$x^2$')\n"
    "plt.legend()\nplt.tight_layout()\nplt.savefig('p.png')\nplt.savefig('p.pdf')\nplt.show()\n"
    "return plt.imread('p.png').shape": (480, 640, 4),
    "import matplotlib.pyplot as plt\nreturn plt.subplot(projection='3d').name": "3d",
}


def results_of(bodies, launch, libraries, folder):
    (folder / "table.csv").write_text("x,y\n1,2\n3,4\n")
    source = "import os\nfrom pathlib import Path\n"
    for number, body in enumerate(bodies):
        source += f"def f{number}():\n " + body.replace("\n", "\n ") + "\n"
    names = tuple(f"f{number}" for number in range(len(bodies)))
    program = Program(source, names, libraries=libraries, data=(str(folder / "table.csv"),))
    with Session(launch, program) as session:
        replies = [session.call(name, [pack(())], Way())[0] for name in names]
    return {b: r.error or unpack(r.value) for b, r in zip(bodies, replies, strict=True)}


@pytest.mark.parametrize("is_confined", [True, False])
def test_files_work_as_in_python(launch, tmp_path, is_confined):
    launcher = launch if is_confined else Unconfined
    assert results_of(WITH_FILES, launcher, ("numpy",), tmp_path) == WITH_FILES


@pytest.mark.slow
def test_scipy_pandas_and_matplotlib_work_confined(tmp_path, capfd):
    libraries = ("numpy", "scipy", "pandas", "matplotlib")
    with best_launcher(Program("", ())) as launch:
        assert results_of(WITH_LIBRARIES, launch, libraries, tmp_path) == WITH_LIBRARIES
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(("count", "said"), [(100, "Right."), (101, "can make only 100 files")])
def test_the_limit_on_files_holds(tiny, launch, count, said):
    source = f"def total(v):\n for n in range({count}): open(f'{{n}}', 'w').close()\n return sum(v)"
    assert said in Bench(tiny, launch).mark(source, {"total"})["total"].message


def test_one_workers_files_never_reach_the_next(launch, tmp_path):
    writes = "Path('table.csv').write_text('changed')\nPath('note').write_text('')"
    reads = "return open('table.csv').read(3), os.listdir()"
    assert results_of([writes], launch, ("numpy",), tmp_path) == {writes: None}
    assert results_of([reads], launch, ("numpy",), tmp_path) == {reads: ("x,y", ["table.csv"])}


HISTOGRAM = """

def bars(values):
    \"""Draw a histogram with as many bins as values, and one more for each line of `extra.csv`.\"""
"""
DRAWS = """    import matplotlib.pyplot as plt
    plt.hist(values, len(values) + len(EXTRA))
"""
COUNTS_BARS = """
@values("bars", points=2, given=some_values)
def has_its_bars(bars, values):
    "It draws the bars."
    import matplotlib.pyplot as plt
    bars(values)
    return [bar.get_height() for bar in plt.gca().patches]
"""


@pytest.mark.slow
def test_an_assignment_can_ask_for_a_figure_from_its_data(tiny_course, tmp_path):
    public, secret = tiny_course / "assignments/tiny", tiny_course / "reference/tiny"
    given = (
        "\nfrom pathlib import Path\nEXTRA = Path(__file__).with_name('extra.csv').read_text()\n"
    )
    for path, text in {
        public / "assignment.toml": 'libraries = ["numpy", "matplotlib"]',
        public / "extra.csv": "\n\n",
        public / "tiny.py": f"{given}{HISTOGRAM}    raise NotImplementedError\n",
        secret / "solution.py": f"from assignments.tiny.tiny import EXTRA\n{HISTOGRAM}{DRAWS}",
        secret / "content.py": COUNTS_BARS,
    }.items():
        with path.open("a") as file:
            file.write(text)
    release = release_of(tiny_course, "tiny", tmp_path / "release")
    own = (
        "\nEXTRA = open('extra.csv').readlines()\nimport matplotlib.pyplot as plt\nplt.hist([1])\n"
    )
    submit(release, tmp_path / "class/ann", own + release.assignment.reference())
    said = autograder("grade", "release", "class", "--out", "marks", cwd=tmp_path).text
    assert scores(tmp_path / "marks") == {"ann": 102} and "Warning" not in said


@pytest.mark.slow
@pytest.mark.parametrize(
    ("error", "cause"),
    [
        (errno.EINVAL, "did not start under its filter"),
        (0, "could read a file, delete a file, open"),
    ],
    ids=["refused", "ignored"],
)
def test_a_failed_probe_marks_nothing_and_names_the_ways_forward(tiny, tmp_path, error, cause):
    canary = tmp_path / "ran"
    submit(tiny, tmp_path / "class/ann", f"def total(v, x=open({str(canary)!r}, 'w')): return 0")
    arguments = ("grade", folder_of(tiny), tmp_path / "class", "--out", tmp_path / "marks")
    said = run(*where_calls_give(error, "prctl"), *arguments, status=1).text
    assert all(words in said for words in (cause, "Actions", "Docker", "--unconfined"))
    assert not canary.exists() and not (tmp_path / "marks/grades.csv").exists()


@pytest.mark.slow
def test_on_a_mac_the_refusal_gives_a_docker_line_that_marks_the_class(tiny, tmp_path, monkeypatch):
    """There is no Docker here. The line's mounts are copied, and its command is run on them."""
    mac = SimpleNamespace(**vars(sys) | {"platform": "darwin"})
    submit(tiny, tmp_path / "my class/hw-ann", student="ann")
    (tmp_path / "roster.csv").write_text("username\nann\nbob\n")
    options = ("--out", "new/marks", "--roster", "roster.csv", "--prefix", "hw", "--jobs", 1)
    with monkeypatch.context() as patch:
        patch.setattr("autograder.sandbox.confinement.forkserver.sys", mac)
        patch.setattr("autograder.cli.sys", mac)
        said = autograder("grade", folder_of(tiny), "my class", *options, cwd=tmp_path, status=1)
    words = shlex.split(said.text.splitlines()[-1])
    assert words[:5] == ["docker", "run", "--rm", "-w", "/engine"]
    mounts = [words[at + 1].split(":") for at, word in enumerate(words) if word == "-v"]
    shutil.copytree(mounts[0][0], tmp_path / mounts[0][1][1:])
    shutil.copy(mounts[1][0], tmp_path / mounts[1][1][1:])
    command = words[words.index("python") + 1 :]
    assert all(outside == inside for outside, inside in mounts[2:])
    for path in (Path(word) for word in command if word.startswith("/")):
        assert any(path.is_relative_to(inside) for _, inside in mounts[2:])
    run(sys.executable, *command, cwd=tmp_path / "engine")
    assert scores(tmp_path / "new/marks") == {"ann": 100, "bob": 0}


def test_the_docker_line_is_quoted_for_each_shell():
    def line(kind, home):
        arguments = ["grade", kind(home, "r"), kind(home, "in/a.zip"), "--out", kind(home, "m")]
        return command_line(arguments, kind(home, "e"), kind(home, "p.toml"))

    image = f"python:3.{sys.version_info.minor}-slim"
    assert line(PureWindowsPath, "C:/O'Neil $x") == (
        r"docker run --rm -w /engine -v 'C:\O''Neil $x\e:/engine/autograder:ro' "
        r"-v 'C:\O''Neil $x\p.toml:/engine/pyproject.toml:ro' -v 'C:\O''Neil $x:/C/O''Neil $x' "
        f"'{image}' python -m 'autograder.platforms.docker' "
        "grade '/C/O''Neil $x/r' '/C/O''Neil $x/in/a.zip' --out '/C/O''Neil $x/m'"
    )
    assert shlex.split(line(PurePosixPath, "/Users/O'Neil $x"))[-1] == "/Users/O'Neil $x/m"
