"""The real server, without a browser. Everybody here starts with 40."""

import csv
import getpass
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime
from http.client import HTTPException

import pytest

from autograder.model.typed import text_id
from tests.commands import AUTOGRADER, autograder, run
from tests.helpers import contents, folder_of, scores

pytestmark = pytest.mark.slow
NAMES = [f"s{number}" for number in range(8)]


@pytest.fixture
def server(course, serve):
    for name in NAMES:
        course.hand_in(name, why="", when="")
    course.grade()
    return serve()


def changed(course):
    return {name: score for name, score in scores(course.marks).items() if score != 40}


def test_a_stranger_reads_nothing_and_changes_nothing(course, server):
    form = {"about": server.about("s0", "total"), "value": 1, "reason": "x"}
    site, before = server.address.rsplit("/", 2)[0], contents(course.marks)
    for how in (
        {"address": f"{site}/"},
        {"address": f"{site}/{'a' * 32}/"},
        {"address": server.address[:-2] + "/"},
        {"headers": {"Host": "example.org"}},
        {"headers": {"Origin": "http://example.org"}},
        {"headers": {"Origin": "http://127.0.0.1"}},
        {"headers": {"Origin": "null"}},
        {"headers": {"Sec-Fetch-Site": "same-site"}},
    ):
        for status, page in (server.ask("class", **how), server.ask("decide", **how, **form)):
            assert status == 403 and "s0" not in page and server.address not in page
    assert server.ask("decide")[0] == 405
    assert contents(course.marks) == before
    assert server.ask("decide", {"Origin": site}, **form)[0] == 200


def test_a_decision_is_signed_can_be_changed_and_is_undone_in_turn(course, server):
    first, second = server.set("s0", "total", 5), server.set("s0", "total", 7)
    server.set("s1", "a_sum", 2.5)
    with (course.marks / "overrides.csv").open() as file:
        line = next(csv.DictReader(file))
    assert line["by"] == getpass.getuser() and line["when"] == first
    assert abs(datetime.fromisoformat(first) - datetime.now(UTC)).total_seconds() < 3600
    assert "<strong>47</strong>" in server.ask("student?id=s0")[1]
    server.ask("undo", batch=second)
    server.stop()
    assert changed(course) == {"s0": 45, "s1": 32.5}


def test_a_bad_score_is_refused_and_nothing_is_written(course, server):
    about, before = server.about("s0", "total"), (course.marks / "overrides.csv").read_bytes()
    for value in ("99", "-1", "lots", "nan", ""):
        status, page = server.ask("decide", about=about, value=value, reason="x")
        assert status == 400 and "Nothing was saved" in page and "line 2" not in page
    assert (course.marks / "overrides.csv").read_bytes() == before


def test_a_score_that_would_change_no_mark_is_refused(course, server):
    server.set("s0", "a_mean", 3)
    server.set("s1", "total mark", 50)
    for student, item in (("s0", "own_sum"), ("s1", "a_sum")):
        about = server.about(student, "a_mean")
        status, page = server.ask("decide", about=about, item=item, value=1, reason="x")
        assert status == 400 and "would change no mark" in page
    course.decide("s0,a_mean,4,By hand")
    assert "Another decision replaces this one" in server.ask("student?id=s0")[1]
    server.stop()
    assert changed(course) == {"s0": 24, "s1": 50}


def test_the_rubric_marks_only_the_text_that_was_shown_as_it_was_shown(course, serve):
    for name in ("ann", "bob"):
        course.hand_in(name, why=f"By {name}.", when="")
    course.grade()
    server, (anns, bobs) = serve(), (text_id("By ann."), text_id("By bob."))
    assert server.ask("tick", question="why", text=anns, tick="the_sum")[0] == 200
    status, page = server.ask("tick", question="why", text=anns, tick="the_count")
    assert status == 400 and "has been marked since" in page
    assert "By bob." in server.ask(f"student?question=why&text={bobs}")[1]
    server.set("bob", "why", 1)
    assert server.ask(f"written?question=why&text={bobs}")[0] == 400
    assert server.ask("tick", question="why", text=bobs, tick="the_sum")[0] == 400
    server.stop()
    assert changed(course) == {"ann": 42, "bob": 41}


def test_two_servers_and_a_grade_at_once_lose_nothing(course, server, serve):
    servers = [server, serve()]
    grade = ("grade", folder_of(course.release), course.root / "class", "--out", course.marks)
    with ThreadPoolExecutor(9) as pool:
        jobs = [pool.submit(servers[n % 2].set, s, "total", n + 1) for n, s in enumerate(NAMES)]
        for job in [*jobs, pool.submit(run, *AUTOGRADER, *grade)]:
            job.result()
    for each in servers:
        each.stop()
    assert changed(course) == {name: 41 + n for n, name in enumerate(NAMES)}


def test_hand_edits_are_kept_and_what_an_editor_drops_is_offered_back(course, server):
    path = course.marks / "overrides.csv"
    in_the_editor = "reason;score;item;student;notes\r\nTr\xe8s bien;1;total;s1;mine\r\n"
    path.write_text(in_the_editor, "utf-8-sig")
    batch = server.set("s0", "total", 5)
    assert "Tr\xe8s bien;1;total;s1;mine" in path.read_text("utf-8-sig")
    path.write_text(f"{in_the_editor}Good;2;total;s2;\r\n", "utf-8-sig")
    assert "no longer in overrides.csv" in server.ask()[1]
    server.ask("restore", batch=batch)
    assert "no longer in overrides.csv" not in server.ask()[1]
    server.stop()
    assert changed(course) == {"s0": 45, "s1": 41, "s2": 42}


def test_a_broken_hand_edit_is_named_and_left_alone(course, server):
    about = server.about("s0", "total")
    course.decide("s1,no_such_item,1,Oops")
    before = (course.marks / "overrides.csv").read_bytes()
    for status, page in (server.ask(), server.ask("decide", about=about, value=1, reason="x")):
        assert status == 400 and "line 2" in page
    assert (course.marks / "overrides.csv").read_bytes() == before


def test_a_page_from_before_new_work_decides_nothing(course, server):
    about = server.about("s0", "total")
    course.hand_in("s0", why="", when="", sum="1")
    course.grade()
    status, page = server.ask("decide", about=about, value=5, reason="x")
    assert status == 400 and "has changed since" in page
    assert "<strong>30</strong>" in server.ask("student?id=s0")[1]


@pytest.mark.parametrize("seconds", [0.05, 1.5])
def test_a_kill_loses_no_decision_that_was_answered(course, server, serve, seconds):
    server.set("s0", "total", 1)
    threading.Timer(seconds, server.process.kill).start()
    saved = {"s0": 41}
    with suppress(OSError, HTTPException):
        for name in NAMES[1:]:
            server.set(name, "total", 1)
            saved[name] = 41
    server.process.wait()
    serve().stop()
    assert saved.items() <= changed(course).items()


def test_marks_that_cannot_be_reviewed_say_why(course, essay):
    course.marks.mkdir()
    assert "grade" in autograder("review", course.marks, status=1).text
    course.hand_in("ann")
    release = shutil.copytree(folder_of(essay), course.root / "release")
    autograder("grade", release, course.root / "class", "--out", course.marks)
    release.rename(course.root / "moved")
    assert "--release" in autograder("review", course.marks, status=1).text
