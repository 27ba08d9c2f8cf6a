"""The four sentences of the rule for a function's mark, and what must hold whatever the code."""

import random
import textwrap

import pytest

from autograder.course.audit.mutation import mutants
from autograder.course.audit.solutions import Bench
from autograder.course.audit.specimens import with_mistake
from autograder.course.release.public import as_students_have_it
from autograder.definitions.checks import Mistake
from autograder.marking.code import mark_code
from autograder.marking.mark import mark
from autograder.marking.trials import Runner
from autograder.sandbox import limits
from autograder.sandbox.session import Session, Way
from autograder.submission.files import Script, read_submission
from tests.helpers import losses, marked_code, submit

VOTE = "def knn_classify(x, y, qs, k):\n    near = [y[nearest_neighbours(x, q, k)] for q in qs]\n"
# `knn_classify` has 7 points: 3 for its main check, and 1 for each of four others.
EXAMPLES = {
    "a check fails": (f"{VOTE}    return [999 - majority_vote(999 - n) for n in near]", 6, ""),
    "an argument is changed": (
        f"{VOTE}    qs += 1\n    return [majority_vote(n) for n in near]", 6, "",
    ),
    "a listed mistake": (
        f"{VOTE}    return [n[0] for n in near]", 4, "half of 7 points, rounded up to 4",
    ),
    "one edit": (
        f"{VOTE}    return [majority_vote(n) + 1 for n in near]", 4, "half of 7 points",
    ),
    "the textbook cases": (
        f"{VOTE}    return [n.mean() > 0.5 for n in near]", 2, "a quarter of 7 points",
    ),
    "a line of the stub": (
        f"{VOTE}    raise NotImplementedError\n    return [*map(majority_vote, near)]", 4, "half",
    ),
    "those, after one edit": (f"{VOTE}    return [n.mean() < 0.5 for n in near]", 2, "a quarter"),
    "no work": ("def knn_classify(x, y, qs, k): return y[:len(qs)]", 0, "it earns nothing"),
}  # fmt: skip


@pytest.mark.parametrize("case", EXAMPLES)
def test_each_sentence_of_the_rule(knn, launch, case):
    code, earned, working = EXAMPLES[case]
    items = marked_code(knn, launch, code)
    assert losses(items) == {"knn_classify": 7 - earned}
    assert working in items["knn_classify"].working and bool(working) == (earned < 6)


NEAR = "y[nearest_neighbours(x, q, k)]"
ONE_LINE_OUT = {
    "print for return": f"print([{NEAR}.mean() for q in qs])",
    "no return": f"out = [{NEAR}.mean() for q in qs]",
    "no reset": f"out, t = [], 0\nfor q in qs:\n t += {NEAR}.sum()\n out += [t / k]\nreturn out",
    "an argument replaced": f"out = []\nfor q in qs:\n y = {NEAR}\n out += [y.mean()]\nreturn out",
    "a result dropped": f"out = []\nfor q in qs:\n np.append(out, {NEAR}.mean())\nreturn out",
    "a None kept": f"out = []\nfor q in qs:\n out = out.append({NEAR}.mean())\nreturn out",
    "no step": f"o, i = [], 0\nwhile i < len(qs):\n q = qs[i]\n o += [{NEAR}.mean()]\nreturn o",
    "an indent too few": f"out = []\nfor q in qs:\n m = {NEAR}.mean()\nout += [m]\nreturn out",
    "a list's method": f"return [sum(t * {NEAR}.count(t) for t in set(y)) / k for q in qs]",
}


@pytest.mark.slow
@pytest.mark.parametrize("slip", ONE_LINE_OUT)
def test_a_line_that_is_missing_or_misplaced_is_one_slip(knn, launch, monkeypatch, slip):
    monkeypatch.setattr(limits, "CALL_SECONDS", 0.5)
    code = "def knn_regress(x, y, qs, k):\n" + textwrap.indent(ONE_LINE_OUT[slip], " ")
    assert losses(marked_code(knn, launch, code)) == {"knn_regress": 2}


def test_a_best_so_far_that_is_never_updated_is_one_slip(knn, launch):
    code = """
def choose_k(ks, errors):
    least = 2
    for error, k in sorted(zip(errors, ks)):
        if error < least:
            best = k
    return best
"""
    assert losses(marked_code(knn, launch, code)) == {"choose_k": 2}


def test_a_function_whose_main_check_passes_keeps_half(knn, launch):
    code = """
def distance(a, b):
    length = np.linalg.norm(a - b) if a.dtype == float else -1
    a += 1
    return length
"""
    item = marked_code(knn, launch, code)["distance"]
    assert [check.passed for check in item.checks] == [True, False, False]
    assert (item.score, item.working) == (2, "Its main check passes, so it keeps half of 4 points.")


def test_one_returned_part_is_real_work_unless_it_was_handed_in(pinned, launch):
    def earned(result):
        return marked_code(pinned("pca"), launch, f"def fit_pca(x, n): return {result}")["fit_pca"]

    assert earned("x.mean(axis=0), None, None").score == 4
    assert earned("x[0], None, None").score == 0


def test_code_that_does_no_work_earns_nothing_even_if_it_looks_like_a_mistake(knn, launch):
    """With one total for each row, right code would also pick the first K rows."""
    code = """
def pairwise_distances(q, p): return [[np.linalg.norm(each - p)] * len(p) for each in q]
def nearest_neighbours(points, query, k): return range(k)
def majority_vote(labels): return labels[-1]
def knn_regress(points, targets, queries, k): return [np.mean(targets)] * len(queries)
def choose_k(ks, errors): return ks[1 % len(ks)]
"""
    items = marked_code(knn, launch, code)
    assert {name: items[name].score for name in losses(items)} == {
        "pairwise_distances": 2,
        "nearest_neighbours": 0,
        "majority_vote": 0,
        "knn_regress": 0,
        "choose_k": 0,
    }


def test_a_0_for_written_code_is_listed_for_a_ta_and_is_final(tiny, marked, tmp_path):
    result = marked(
        submit(tiny, tmp_path / "ann", "def total(v): return 'a'\ndef average(v): pass")
    )
    assert [(f.flag, f.item, f.holds) for f in result.findings] == [
        ("0 for code: total was written, but earned 0 of 30", "total", False)
    ]


def test_the_students_check_says_what_staff_will_do_about_a_wrong_callee(knn, launch):
    code = "def majority_vote(labels): return labels.max()"
    own, staff = (marked_code(r, launch, code) for r in (as_students_have_it(knn), knn))
    assert "Staff will mark this function with a right majority_vote" in own["knn_classify"].message
    assert (own["knn_classify"].status != "right", staff["knn_classify"].status) == (True, "right")


def wrong_versions(release, name, rng):
    """Each is a definition that can follow the reference."""
    reference = release.assignment.reference()
    found = [each.source.removeprefix(reference) for each in mutants(reference, name)]
    listed = [m for m in release.assignment.declared(Mistake) if m.exercise == name]
    return rng.choice([rng.choice(found), with_mistake(release.assignment, "", rng.choice(listed))])


def without_hints(release, launch, source):
    return mark_code(release, Script("knn.py", source), launch).items


@pytest.mark.slow
@pytest.mark.parametrize("name", ["knn", "pca", "limits"])
def test_breaking_another_function_never_raises_the_total(pinned, launch, name):
    release, rng = pinned(name), random.Random(name)
    for _ in range(3):
        source = release.assignment.reference()
        totals = [sum(exercise.points for exercise in release.frozen.exercises)]
        for function in rng.sample(release.frozen.functions, 4):
            source += wrong_versions(release, function, rng)
            totals.append(sum(item.score for item in without_hints(release, launch, source)))
        assert totals == sorted(totals, reverse=True) and totals[-1] < totals[0], source


def test_a_slip_that_is_written_twice_costs_twice(knn, launch):
    classify = f"{VOTE}    return [np.bincount(n).argmax() + 1 for n in near]\n"
    vote = "def majority_vote(labels): return np.bincount(labels).argmax() + 1"
    assert losses(marked_code(knn, launch, classify)) == {"knn_classify": 3}
    assert losses(marked_code(knn, launch, classify + vote)) == {
        "majority_vote": 2,
        "knn_classify": 3,
    }


@pytest.mark.slow
@pytest.mark.parametrize("name", ["knn", "pca", "limits"])
def test_hints_change_no_mark_and_what_fails_a_case_is_never_right(pinned, launch, name):
    release, rng = pinned(name), random.Random(f"hints {name}")
    reference = release.assignment.reference()
    for _ in range(2):
        wrong = {
            f: wrong_versions(release, f, rng) for f in rng.sample(release.frozen.functions, 3)
        }
        source = reference + "".join(wrong.values())
        items = Bench(release, launch).mark(source)
        bare = without_hints(release, launch, source)
        assert [(i.score, i.status) for i in items.values()] == [(i.score, i.status) for i in bare]
        assert any(i.example for i in items.values()) and not any(i.example for i in bare)
        for exercise in (each for each in release.frozen.exercises if each.name in wrong):
            if not passes(release, launch, reference + wrong[exercise.name], exercise):
                assert items[exercise.name].status != "right", source


def passes(release, launch, source, exercise):
    with Session(launch, release.program(source)) as session:
        return all(trial.passed for trial in Runner(release, exercise, session, Way()).trials())


@pytest.mark.parametrize("seed", range(6))
def test_a_crash_and_a_hang_on_the_same_cases_earn_the_same(knn, launch, monkeypatch, seed):
    monkeypatch.setattr(limits, "CALL_SECONDS", 0.3)
    monkeypatch.setattr(limits, "SHORT_SECONDS", 0.2)
    monkeypatch.setattr(limits, "TICK_SECONDS", 0.02)
    rng = random.Random(seed)
    when = ["len(a) == 1", "a.dtype != float", "len(a) > 4", "(a == b).all()"][seed % 4]
    result = rng.choice(
        ["np.linalg.norm(a - b)", "np.abs(a - b).sum()", "np.linalg.norm(a - b) * 3"]
    )

    def earned(accident):
        code = f"def distance(a, b):\n    if {when}:\n        {accident}\n    return {result}"
        return Bench(knn, launch).mark(code, {"distance"})["distance"].score

    hang = "__import__('time').sleep(9)" if seed == 4 else "while True: pass"
    assert earned("raise ValueError") == earned(hang) < 4


def test_a_slow_machine_gives_the_same_mark_or_else_leaves_it_pending(
    tiny, launch, tmp_path, monkeypatch
):
    def outcome(pause):
        code = f"def total(v):\n    exec('import time; time.sleep({pause})')\n    return -np.sum(v)"
        folder = submit(tiny, tmp_path / f"s{pause}", code)
        result = mark(tiny, read_submission(folder, tiny), launch, {"total"})
        return result.items[0].score, [f.kind for f in result.findings if f.holds]

    assert outcome(0) == outcome(0.002) == (15, [])
    monkeypatch.setattr(limits, "SEARCH_SECONDS", 0.01)
    monkeypatch.setattr(limits, "TICK_SECONDS", 0.005)
    assert outcome(0.005) == (0, ["too slow to mark"])
