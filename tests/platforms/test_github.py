"""`collect` and `return-feedback`, on local repositories and a mock `gh`."""

import shutil

import pytest

from tests.actions import git
from tests.helpers import Course, folder_of, grades, replace_in, result, scores
from tests.platforms.outside import GitHub, table_in, work

pytestmark = pytest.mark.slow
POLICY = """due = 2026-03-02T12:00:00
zone = "UTC"
penalties = [10, 25]
[extensions]
"e@u.example" = 2026-03-09T12:00:00
"""
EARLY, DAY_1, DAY_2, TOO_LATE = (f"2026-03-0{day}T13:00:00Z" for day in (1, 2, 3, 4))
NO_PART_B = dict.fromkeys(["own_sum", "own_mean", "outlier"], "")


@pytest.fixture
def hub(tmp_path):
    return GitHub(tmp_path)


def grade(hub, tiny, folder, *options):
    hub.run("grade", folder_of(tiny), folder, "--out", "marks", *options)
    return scores(hub.root / "marks")


def test_the_pushes_that_count(hub, tiny):
    def push(name, time, is_whole=True, **options):
        return hub.push(
            f"hw-{name}", work(tiny, name, **{} if is_whole else NO_PART_B), time, **options
        )

    names = ["better", "worse", "forced", "forged", "after", "only-after", "unknown", "extended"]
    for name in ("better", "after", "extended"):
        for _ in range(4):  # More than a page.
            push(name, EARLY, False)
    push("better", DAY_1)
    push("better", DAY_2, branch="other")
    push("worse", EARLY)
    push("worse", DAY_2)
    on_time = push("forced", EARLY)
    push("forced", DAY_1, False, kind="force_push")
    push("forged", DAY_2, dated=EARLY)
    for name in ("after", "only-after", "extended"):
        push(name, TOO_LATE)
    push("unknown", EARLY, False)
    push("unknown", None)
    (hub.root / "deadline.toml").write_text(POLICY)
    emails = "".join(f"{name},{name}@v.example\n" for name in names[:-1])
    (hub.root / "roster.csv").write_text(f"login,email\n{emails}extended,e@u.example\n")
    options = ("--deadline", "deadline.toml")
    hub.run("collect", "school", "hw", "--out", "work", *options)
    deserved = dict(zip(names, [30, 40, 40, 15, 10, 0, None, 40], strict=True))
    assert grade(hub, tiny, "work", "--roster", "roster.csv", *options) == deserved
    marks = hub.root / "marks"
    late = [grades(marks)["forged"][name] for name in ("raw_score", "days_late", "late_penalty")]
    assert late == ["40", "2", "25"]
    assert "was not counted" in (marks / "students/after/feedback.html").read_text("utf-8")
    times = {row[0]: row[3] for row in table_in(marks / "commits.csv")}
    assert (times["better"], times["unknown"]) == ("2026-03-02T13:00:00+00:00", "")
    assert on_time in (marks / "pushes.csv").read_text()

    push("worse", DAY_2, False)
    hub.run("collect", "school", "hw", "--out", "again", "--commits", marks / "commits.csv")
    assert grade(hub, tiny, "again") == deserved

    # Without the policy, `collect` cannot know that an earlier push matters.
    hub.run("collect", "school", "hw", "--out", "plain")
    shutil.rmtree(marks)
    found = grade(hub, tiny, "plain", "--roster", "roster.csv", *options)
    assert (found["forged"], found["worse"]) == (15, None)
    assert "Collect again" in result(marks, "worse")["pending"]


def test_a_failed_clone_is_retried_stays_pending_and_is_fetched_as_it_was(hub, tiny):
    for name, failures in {"ann": 1, "bob": 3}.items():
        hub.push(f"hw-{name}", work(tiny, name, **NO_PART_B), EARLY)
        (hub.repository(f"hw-{name}") / "failures").write_text(str(failures))
    assert "NOT COLLECTED: hw-bob" in hub.run("collect", "school", "hw", "--out", "first", status=1)
    assert grade(hub, tiny, "first") == {"ann": 10, "bob": None}
    hub.push("hw-bob", work(tiny, "bob"), "2999-01-01T00:00:00Z")
    hub.run("collect", "school", "hw", "--out", "again", "--commits", "marks/commits.csv")
    assert grade(hub, tiny, "again") == {"ann": 10, "bob": 10}
    assert not (hub.root / "marks/not-collected.csv").exists()


def test_a_partners_failed_clone_holds_the_groups_mark(hub, tiny):
    for name in ("ann", "bob"):
        hub.push(f"hw-{name}", work(tiny, name), EARLY)
    hub.run("collect", "school", "hw", "--out", "work")
    shutil.rmtree(hub.root / "work/bob")
    (hub.root / "work/not-collected.csv").write_text("student,repository,commit\nbob,hw-bob,\n")
    (hub.root / "roster.csv").write_text("login,group\nann,p\nbob,p\n")
    assert grade(hub, tiny, "work", "--roster", "roster.csv") == {"ann": None, "bob": None}


def test_strays_and_failures_cost_nobody_else_and_get_no_keys(hub, tiny):
    for name in ("ann", "bob", "cy", "evening-ann"):
        hub.push(f"hw-{name}", work(tiny, name), EARLY)
    (hub.root / "roster.csv").write_text("username\nann\nbob\ncy\n")
    marks = hub.root / "marks"
    hub.run("collect", "school", "hw", "--out", "first")
    grade(hub, tiny, "first", "--roster", "roster.csv")

    shutil.rmtree(hub.repository("hw-bob"))
    hub.run("collect", "school", "hw", "--out", "again", "--commits", "marks/commits.csv", status=1)
    for folder in (hub.root / "again/cy", marks / "students/cy"):
        shutil.rmtree(folder)
    assert grade(hub, tiny, "again") == {"ann": 40, "bob": 40, "cy": None, "evening-ann": None}
    assert "could not be collected" in grades(marks)["bob"]["flags"]

    assert "named other-LOGIN" in hub.run("return-feedback", "school", "other", marks, status=1)
    shutil.rmtree(marks / "students/bob")
    said = hub.run("return-feedback", "school", "hw", marks)
    assert "hw-bob, which has no marks" in said
    assert "hw-evening-ann, which has a mark that is pending" in said
    names = ("ann", "cy", "evening-ann")
    assert [n for n in names if "marked" in git(hub.repository(f"hw-{n}"), "branch")] == ["ann"]


def test_an_organisation_whose_members_can_read_everything_is_refused(hub, tiny):
    hub.push("hw-ann", work(tiny, "ann"), EARLY)
    hub.repository(".permission").write_text('"read"')
    said = hub.run("collect", "school", "hw", "--out", "work", status=1)
    assert "default_repository_permission=none" in said and not (hub.root / "work").exists()
    hub.repository(".permission").write_text("null")
    assert "cannot see the base permission" in hub.run("collect", "school", "hw", "--out", "work")


def test_decisions_with_two_versions_of_the_work(hub, tiny):
    part = {name: work(tiny, name, **NO_PART_B) for name in ("ann", "cy", "ed")}
    pushes = {
        "ann": (part["ann"], work(tiny, "ann")),
        "cy": (part["cy"], {"answers.txt": ""}),
        "di": (work(tiny, "di"), work(tiny, "ann")),
        "ed": (part["ed"], {"answers2.txt": work(tiny, "ed")["answers.txt"]}),
        "fay": (work(tiny, "fay", **NO_PART_B), work(tiny, "fay")),
    }
    for name, (on_time, late) in pushes.items():
        hub.push(f"hw-{name}", on_time, EARLY)
        hub.push(f"hw-{name}", late, TOO_LATE if name == "fay" else DAY_1)
    (hub.root / "deadline.toml").write_text(POLICY.partition("[ext")[0])
    hub.run("collect", "school", "hw", "--out", "work", "--deadline", "deadline.toml")
    found = grade(hub, tiny, "work", "--deadline", "deadline.toml")
    assert found == {"ann": 30, "cy": 10, "di": None, "ed": 30, "fay": 10}
    course = Course(tiny, hub.root)
    course.decide("di,part_b,reject,x", "ed,answers,answers2.txt,x", "fay,late,0,x")
    assert course.grade("work") == found | {"di": 40, "fay": 40}
    course.decide(*(f"*,{q.name},{q.points},x" for q in tiny.frozen.part_b))
    assert set(course.grade("work").values()) == {40}


def test_an_extension_is_given_fails_to_be_collected_and_is_withdrawn(hub, tiny):
    def collect(out, extension="", *options, status=0):
        (hub.root / "deadline.toml").write_text(POLICY.partition('"e@')[0] + extension)
        policy = ("--deadline", "deadline.toml")
        hub.run("collect", "school", "hw", "--out", out, *policy, *options, status=status)
        return grade(hub, tiny, out, *policy)["bob"]

    extension = "bob = 2026-03-09T12:00:00"
    hub.push("hw-bob", work(tiny, "bob", **NO_PART_B), EARLY)
    assert collect("first") == 10
    hub.push("hw-bob", work(tiny, "bob"), TOO_LATE)
    (hub.repository("hw-bob") / "failures").write_text("3")
    assert collect("second", extension, status=1) is None
    assert collect("third", extension, "--commits", "marks/commits.csv") == 40
    assert collect("fourth") == 10

    read_at = table_in(hub.root / "fourth/commits.csv")[1][-1]
    replace_in(hub.root / "fourth/commits.csv", read_at, "2026-03-02T11:00:00+00:00")
    assert grade(hub, tiny, "fourth") == {"bob": None}
