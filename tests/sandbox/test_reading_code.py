"""Code as students leave it. Each case is marked as a script and as a notebook, by one rule."""

import json
import sys
import textwrap

import pytest

from autograder.sandbox import limits

TOTAL = "def total(values):\n    return sum(values)"
AVERAGE = "def average(values):\n    return sum(values) / len(values)"
WRONG = "def total(values):\n    return 0"
DOCUMENTED = 'def average(values):\n    """The mean."""\n    return sum(values) / len(values)'
BOTH = f"{TOTAL}\n\n{AVERAGE}"
HELPED = "def total(values):\n    return add(values)"
GUARD = 'if __name__ == "__main__":\n'


def indented(text, by="    "):
    return textwrap.indent(text, by)


# The cells, and the functions that are right.
CASES = {
    "a builtin as a variable": ([TOTAL, "sum = 31 + 27", AVERAGE], "total average"),
    "a function as a variable": ([TOTAL, "total = total([1, 2])", AVERAGE], "total average"),
    "a module as a variable": (
        [TOTAL.replace("sum", "np.sum"), "np = 3", AVERAGE],
        "total average",
    ),
    "a constant named like a builtin": (["min = 1", f"{TOTAL} * min"], "total"),
    "a late import": (["from numpy import sum", TOTAL, "from numpy import prod as sum"], "total"),
    "a constant reused below": (["N = 1", f"{TOTAL} * N", "N = 7"], "total"),
    "a constant set below": ([f"{TOTAL} * N", "N = 1"], "total"),
    "a table filled in steps": (
        ["T = {}", "T['a'] = []", "T['a'].append(1)", f"{TOTAL} * T['a'][0]"],
        "total",
    ),
    "a set-up function": (["def go():\n    global N\n    N = 1", "go()", f"{TOTAL} * N"], "total"),
    "a filled argument": (
        ["T = []", "def fill(t):\n    t.append(1)", "fill(T)", f"{TOTAL} * T[0]"],
        "total",
    ),
    "a registering decorator": (
        ["T = []\ndef add(f):\n    T.append(f)", "@add\ndef one(): return 1", f"{TOTAL} * T[0]()"],
        "total",
    ),
    "a name found by its text": (
        ["def add(v): return sum(v)", HELPED.replace("add", "globals()['add']")],
        "total",
    ),
    "a table of exercises": (
        [
            TOTAL,
            "T = {}",
            "T['t'] = total",
            "L = []",
            "L.append(total)",
            "def average(v):\n    return (T['t'](v) + L[0](v)) / 2 / len(v)",
        ],
        "total average",
    ),
    "a method added later": (
        [
            TOTAL,
            "class C: pass",
            "def m(v): return total(v)",
            "C.m = m",
            "def average(v):\n    return C.m(v) / len(v)",
        ],
        "total average",
    ),
    "a dataclass": (
        [
            "from dataclasses import dataclass",
            "from typing import ClassVar",
            "@dataclass\nclass C:\n    n: ClassVar[int] = 0\n    k: int",
            f"{TOTAL} * C(1).k",
        ],
        "total",
    ),
    "a registered type": (
        [
            "import functools",
            "@functools.singledispatch\ndef add(v): return 0",
            "@add.register\ndef _(v: np.ndarray): return sum(v)",
            HELPED,
        ],
        "total",
    ),
    "two imports in a try": (
        [
            "try:\n    import pandas\n    import math\nexcept ImportError:\n    pass",
            TOTAL.replace("sum", "math.fsum"),
        ],
        "total",
    ),
    "open quotes, and a later string": (
        [f"def total(v):\n    '''note\n    return sum(v)\n{AVERAGE}\n'''old'''"],
        "average",
    ),
    "a star import": (["from math import *", TOTAL.replace("sum", "fsum")], "total"),
    "a fallback import": (
        ["try:\n    from scipy import add\nexcept ImportError:\n    add = sum", HELPED],
        "total",
    ),
    "an alias": (["def mine(v): return sum(v)", "total = mine"], "total"),
    "a missing data file": ([TOTAL, "table = np.loadtxt('penguins.csv')", "table[0]"], "total"),
    "a helper redefined wrongly": (
        ["def add(v): return sum(v)", HELPED, AVERAGE, "def add(v): return 0"],
        "average",
    ),
    "a helper mended at the end": (
        ["def add(v): return 0", HELPED, "def add(v): return sum(v)"],
        "total",
    ),
    "a leftover stub": ([TOTAL, "def total(values):\n    pass"], "total"),
    "an old attempt in quotes": (
        [TOTAL, f'"""\n{WRONG}\n"""', "I don't know why", DOCUMENTED],
        "total average",
    ),
    "one beside prose": (
        [f"{TOTAL}\nthis was wrong:\n'''\n{WRONG}\n'''\n{DOCUMENTED}"],
        "total average",
    ),
    "one with its own docstring": (
        [f'{TOTAL}\n"""\ndef total(v):\n    """Add it up."""\n    return 0\n"""\n{DOCUMENTED}'],
        "total average",
    ),
    "one in a broken function": (
        [f'{TOTAL}\ndef average(v:\n    """\n{WRONG}\n    """\n    return 1'],
        "total",
    ),
    "an open docstring": (
        [f'def total(v):\n    """Add.\n    return sum(v)\n\n{DOCUMENTED}'],
        "average",
    ),
    "an open docstring at the top": ([f'"""My work.\n\n{DOCUMENTED}\n{TOTAL}'], "total average"),
    "an open bracket": (
        [f"def average(v):\n    return (sum(v) / 2\nN = [\n1,\n][0]\n{TOTAL} * N"],
        "total",
    ),
    "an error in the middle": (
        [f"def total(v):\n    s = sum(v)\n   s = s\n    return s\n{AVERAGE}"],
        "average",
    ),
    "a decorator beside an error": (
        [f"oops (\ndef twice(f):\n    return lambda v: 2 * f(v)\n@twice\n{TOTAL} / 2"],
        "total",
    ),
    "indented throughout": ([indented(f"import math\n{TOTAL}\n{DOCUMENTED}")], "total average"),
    "non-breaking spaces": ([BOTH.replace("    ", "\u00a0" * 4)], "total average"),
    "a stray space before an import": (
        [f"{TOTAL} * math.cos(0)\n\n import math\n{AVERAGE}"],
        "total average",
    ),
    "a stray space before a function": ([f"{TOTAL}\n {AVERAGE}"], "total average"),
    "stray lines": (
        [f'"""Mine."""\n import math\n{TOTAL}\n\n print(1)\n{AVERAGE}\n\n  print(2)'],
        "total average",
    ),
    "prompts": ([">>> def total(values):\n...     return sum(values)\n..."], "total"),
    "all under the guard": (
        [GUARD + indented(f"N = 1\n{BOTH} * N\nprint(total([1]))")],
        "total average",
    ),
    "an error under the guard": ([GUARD + indented(f"{TOTAL}\ndef average(:\n    pass")], "total"),
    "scratch under the guard": (
        ["N = 1", GUARD + indented(f"N = 2\nsum = max\n{WRONG}"), f"{TOTAL} * N"],
        "total",
    ),
    "magics": (["%matplotlib inline\n!echo it's (\nnp.sum?\n%time N = 1", f"{TOTAL} * N"], "total"),
    "a magic in a function": (
        ["def total(v):\n    %time s = sum(v)\n    display(s)\n    return s"],
        "total",
    ),
    "a setting that a call fills": (
        ["C = {}", "p = C.setdefault('p', 1)", f"{TOTAL} * C['p']"],
        "total",
    ),
    "one filled through an alias": (
        ["C = {}", "D = C", "D['p'] = 1", f"{TOTAL} * C['p']"],
        "total",
    ),
    "one filled in a loop": (["C = {}", "for c in [C]: c['p'] = 1", f"{TOTAL} * C['p']"], "total"),
    "a constant from an exercise": (
        [TOTAL, "ONE = total([1])", f"{AVERAGE} * ONE"],
        "total average",
    ),
    "set-up beside scratch": (
        ["C = []", "n = 0", "n += 1", "D = C", "D.append(n)", f"{TOTAL} * C[0]", "sum = C = 7"],
        "total",
    ),
    "a change under the guard": (["C = [1]", f"{TOTAL} * C[0]", f"{GUARD}    C[0] = 2"], "total"),
    "set-up under the guard": (
        [GUARD + indented(f"C = []\nfor n in [1]: C.append(n)\n{TOTAL} * C[0]")],
        "total",
    ),
    "scratch that stops Python": (
        [TOTAL, "exit()", "import os; os._exit(1)", "x = bytearray(10**10)", "input()", AVERAGE],
        "total average",
    ),
    "a seed that is set wrongly": (
        ["import random", "random.seed = np.random.seed = 42", BOTH],
        "total average",
    ),
    "a type of NumPy's that is replaced": (
        [BOTH, "import numpy\nnumpy.ndarray = [1, 2]", "np.bool_ = True"],
        "total average",
    ),
    "no arguments, and its own folder first": (
        ["import os, sys", f"{TOTAL} * len(sys.argv) * os.path.samefile(sys.path[0] or '.', '.')"],
        "total",
    ),
    "a remainder sign": (["!ls\ndef total(v):\n    return sum(v) + (4\n    % 2)"], "total"),
}


def save(folder, cells, as_notebook, kind="code"):
    folder.mkdir(exist_ok=True)
    if as_notebook:
        book = {"cells": [{"cell_type": kind, "source": cell} for cell in cells]}
        (folder / "tiny.ipynb").write_text(json.dumps(book))
    else:
        (folder / "tiny.py").write_text("\n\n".join(cells) + "\n", "utf-8")
    return folder


def right(result):
    return " ".join(item.id for item in result.code[0].items if item.status == "right")


@pytest.mark.parametrize("as_notebook", [False, True])
@pytest.mark.parametrize("case", CASES)
def test_only_what_is_broken_is_lost(marked, tmp_path, case, as_notebook):
    cells, deserved = CASES[case]
    result = marked(save(tmp_path, cells, as_notebook))
    assert right(result) == deserved, result.notes
    assert not any(finding.holds for finding in result.findings)


@pytest.mark.parametrize("as_notebook", [False, True])
def test_calls_of_a_looping_function_cost_only_that_function(
    marked, tmp_path, monkeypatch, as_notebook
):
    monkeypatch.setattr(limits, "CALL_SECONDS", 0.5)
    loops = "def average(values):\n    while N:\n        pass"
    calls = ["print(average([1]))", "x = average([N])", "np.testing.assert_equal(average([1]), 1)"]
    result = marked(save(tmp_path, ["N = 1", loops, *calls * 5, f"{TOTAL} * N"], as_notebook))
    assert [item.status for item in result.code[0].items] == ["right", "timed out"]
    assert result.notes == ()


def test_a_needed_line_that_hangs_or_fails_is_named(marked, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "CALL_SECONDS", 0.5)
    cells = [
        "N = sum(iter(int, 1))",
        "M = np.loadtxt('m.txt')",
        "1 / 0",
        f"{TOTAL} * N * M",
        AVERAGE,
    ]
    result = marked(save(tmp_path, cells, True))
    assert right(result) == "average"
    first, second = (note.message for note in result.notes)
    assert "cell 1, line 1. It took too long" in first and "m.txt" in second
    assert [finding.kind for finding in result.code[0].findings] == [
        "0 for code",
        "code did not all load",
    ]


@pytest.mark.parametrize("as_notebook", [False, True])
def test_a_student_is_told_which_definition_counts(marked, tmp_path, as_notebook):
    result = marked(save(tmp_path, CASES["a helper redefined wrongly"][0], as_notebook))
    where = "cell 4, line 1" if as_notebook else "line 9"
    assert f"more than once, and the last one counts ({where})" in result.items[0].message


@pytest.mark.parametrize("as_notebook", [False, True])
def test_a_late_assignment_that_python_would_use_counts(marked, tmp_path, as_notebook):
    result = marked(save(tmp_path, ["N = None", f"{TOTAL} * N", "N = 1"], as_notebook))
    assert right(result) == "total" and not any(each.holds for each in result.findings)


@pytest.mark.parametrize(
    ("code", "since"),
    [
        (
            'def total(v):\n    d = {"s": sum(v)}\n    print(f"{d["s"]}")\n    return d["s"]',
            (3, 12),
        ),
        ("def total(v):\n    print(f'{'\\n'.join([])}')\n    return sum(v)", (3, 12)),
        ("def total[T](v: T):\n    return sum(v)", (3, 12)),
        ("import math\ndef total(v):\n    return math.sumprod(v, [1] * len(v))", (3, 12)),
        (
            "from itertools import batched\ndef total(v):\n    return sum(*batched(v, 99))",
            (3, 12),
        ),
        ("from math import *\ndef total(v):\n    return sumprod(v, [1] * len(v))", (3, 12)),
        ("import itertools as it\ndef total(v):\n    return sum(*it.batched(v, 99))", (3, 12)),
        ("def total(v):\n    try: return sum(v)\n    except KeyError, OSError: pass", (3, 14)),
    ],
)
def test_newer_python_is_right_or_pending(marked, tmp_path, code, since):
    result = marked(save(tmp_path, [code], False))
    holding = [finding.kind for finding in result.findings if finding.holds]
    assert (right(result), holding) == (
        ("total", []) if sys.version_info >= since else ("", ["newer Python"])
    )


@pytest.mark.parametrize(
    "line",
    [
        'print(f"{v}"',
        'print(f"{v" + "a")',
        "print(f'{v[\"a\"]}') +",
        "batched = v[99]",
        "sumprod = batched(v)",
        "v.batched()",
        "import copy; copy = 'a'; copy.replace()",
    ],
)
def test_an_ordinary_error_beside_a_sign_of_newer_python_is_final(marked, tmp_path, line):
    result = marked(save(tmp_path, [f"def total(v):\n    {line}\n    return sum(v)"], False))
    # Code that Python can read earns half, since it is right without that line.
    assert result.items[0].status == ("crashed" if line.startswith("print") else "partial")
    assert not any(finding.holds for finding in result.findings)


@pytest.mark.parametrize(
    ("main", "files"),
    [
        ("from tools import add", {"tools.py": "from more import add", "more.py": "add = sum"}),
        ("import tools as t\nadd = t.add", {"tools.py": "add = sum\nwhile True: pass\noops ("}),
        (
            "from lib.tools import *",
            {"lib/tools.py": "from .more import add", "lib/more.py": "add = sum"},
        ),
        (
            "import sys\nsys.path.append('lib')\nfrom tools import add",
            {"lib/tools.py": "add = sum"},
        ),
        (
            "import sys\nsys.path.append('new')\nfrom t import add",
            {"a/t.py": "add = max", "new/t.py": "add = sum"},
        ),
        ("import importlib\nadd = importlib.import_module('t').add", {"t.py": "add = sum"}),
        ("%run tools.py", {"tools.py": "def add(v): return sum(v)"}),
        ("from math import fsum as add", {"math.py": "fsum = max", "numpy.py": "1 / 0"}),
    ],
)
def test_a_students_own_modules(marked, tmp_path, monkeypatch, main, files):
    monkeypatch.setattr(limits, "CALL_SECONDS", 1)
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    assert right(marked(save(tmp_path, [main, HELPED], False))) == "total"


def test_exercises_that_are_imported_from_a_module_are_no_rival_to_it(marked, tmp_path):
    (tmp_path / "first.py").write_text(TOTAL)
    result = marked(save(tmp_path, ["from first import total", AVERAGE], True))
    assert (right(result), result.code_file) == ("total average", "tiny.ipynb")
    assert [finding.kind for finding in result.findings] == ["no answers"]


def test_a_module_that_the_notebook_writes(marked, tmp_path):
    cells = ["%%writefile tools.py\nadd = max", "%%writefile tools.py\nmine = sum"]
    cells += ["%%writefile -a tools.py\nadd = mine", "from tools import add", HELPED]
    assert right(marked(save(tmp_path, cells, True))) == "total"


def test_one_script_with_two_versions_of_its_module_is_two_versions(marked, tmp_path):
    for folder, add in ((tmp_path, "max"), (tmp_path / "final", "sum")):
        (save(folder, ["from tools import add", HELPED], False) / "tools.py").write_text(
            f"add = {add}"
        )
    assert [finding.kind for finding in marked(tmp_path).findings if finding.holds] == ["two files"]


def test_an_error_in_a_module_names_that_module(marked, tmp_path):
    (tmp_path / "tools.py").write_text("\ndef add(v:\n    return sum(v)")
    result = marked(save(tmp_path, ["from tools import add", HELPED], False))
    assert "line 2 of tools.py. SyntaxError" in result.items[0].message


def test_text_cells_supply_only_what_is_missing(marked, tmp_path):
    text = [
        "from math import fsum, prod as sum",
        "# " + TOTAL.replace("sum", "fsum"),
        "from numpy import *",
    ]
    text.append("Before:\n```python\ndef average(v):\n    return 0\n```")
    cells = [{"cell_type": "markdown", "source": source} for source in text]
    live = {"source": "def average(v):\n    return max(sum(v), -1e9) / len(v)"}
    (tmp_path / "tiny.ipynb").write_text(json.dumps({"cells": [live, *cells]}))
    assert (right(marked(tmp_path)), marked(tmp_path).notes) == ("total average", ())
