"""Code that works when Python imports the file earns its marks, however it sets itself up."""

import random

import numpy as np
import pytest

from autograder.course.audit.solutions import Bench

START = ["import math, types", "C = {'n': 1}", "L = [1]", "N = 1", "O = types.SimpleNamespace(n=1)"]
STATE = "(C['n'] + sum(L) + N + O.n + getattr(math, 'n', 0) + getattr(total, 'n', 0))"
# Each changes the state, or tries to. Under Python, some fail in some orders.
STATEMENTS = [
    "D = C\nD['n'] += 2",
    "alias = [L]\nalias[0].append(3)",
    "for table in (C,):\n    table['n'] *= 3",
    "for N in range(5):\n    pass",
    "while N < 20:\n    N = 2 * N + 1",
    "p = C.setdefault('m', 4)\nC['n'] += C['m']",
    "x = L.pop()",
    "_ = [L.append(n) for n in range(3)]",
    "print(L.append(5))",
    "grow = L.append\ngrow(7)",
    "def fill(table):\n    table['n'] += 5\nignored = fill(C)",
    "def bump():\n    global N\n    N += 3\nbump()",
    "def bump():\n    global N\n    N += total([1, 2])\nbump()",
    "N = N + 11",
    "N += total([4])",
    "C = dict(C, n=C['n'] + 6)",
    "L = L + [average([2, 2]) > 0]",
    "setattr(O, 'n', O.n + 8)",
    "vars(O).update(n=9)",
    "math.n = 12",
    "total.n = 13",
    "globals()['N'] = 14",
    "exec('N *= 5')",
    "if (N := N + 1) > 0:\n    L += [N]",
    "try:\n    1 / 0\nexcept ZeroDivisionError:\n    L.insert(0, 2)",
    "class Registers:\n    L.append(6)",
    "@L.append\n@(lambda function: function())\ndef four():\n    return 4",
    "del L[:]",
    "print(total([1, 2]))",
    "if __name__ == '__main__':\n    N = C['n'] = 99\n    L.clear()",
]
TOTAL = "def total(values):\n    return float(np.sum(values))"
AVERAGE = f"def average(values):\n    return total(values) / len(values) + {STATE} - EXPECTED"


def under_python(source):
    names = {"__name__": "submission", "np": np}
    try:
        exec(source, names)
        return eval(STATE, names), names["average"]([1, 2, 6])
    finally:
        vars(names["math"]).pop("n", None)


def right_program(rng):
    """One whose `average` is right only if Python's final state is what it sees."""
    while True:
        body = [*rng.choices(STATEMENTS, k=rng.randint(1, 6)), TOTAL, AVERAGE]
        rng.shuffle(body)
        source = "\n".join([*START, *body, ""])
        try:
            state, _ = under_python(f"EXPECTED = 0\n{source}")
            source = f"EXPECTED = {state}\n{source}"
            if under_python(source)[1] == 3:
                return source
        except (NameError, IndexError):
            continue


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_a_program_that_is_right_under_python_earns_full_marks(tiny, launch, seed):
    rng = random.Random(seed)
    for source in (right_program(rng) for _ in range(30)):
        items = Bench(tiny, launch).mark(source).values()
        assert [item.score for item in items] == [30, 30], source


def test_scratch_work_does_not_mend_a_wrong_function(tiny, launch):
    source = f"{TOTAL}\nN = 1\ndef average(v): return total(v) * N\nprint(total([1]))\nN = 2"
    assert Bench(tiny, launch).mark(source)["average"].status != "right"
