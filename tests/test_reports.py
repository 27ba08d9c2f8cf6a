"""Rosters, overrides, the spreadsheet, and the pages in a real browser."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

from autograder.audit.specimens import with_body
from autograder.errors import UserError
from autograder.grading.overrides import read_overrides
from autograder.grading.roster import read_roster
from autograder.reports import class_report
from autograder.reports.rows import Row
from tests.helpers import autograder, folder_of, grades, items, program, scores, submit

SCRIPT = "<script>document.title='ran'</script>"
NAMED = "<img src=x onerror=alert(1)> #1?"


@pytest.mark.parametrize(
    "data",
    [
        "username,first_name,last_name,email,section,github_id,role\n"
        "Ann,Zoë,Lee,a@example.invalid,1,7,student\nboss,B,B,,1,8,teacher\n".encode(),
        "id,first_name,last_name,email\r\nAnn,Zoë,Lee,a@example.invalid\r\n".encode("utf-8-sig"),
        "Class list;;\n\nName;GitHub Username;E-mail\nZoë; Ann ;a@example.invalid\n;;\n".encode(
            "cp1252"
        ),
        "Student ID\tName\tEmail\nAnn\tZoë\ta@example.invalid\n".encode("utf-16"),
    ],
)
def test_rosters_from_each_tool(tmp_path, data):
    (tmp_path / "roster.csv").write_bytes(data)
    roster = read_roster(tmp_path / "roster.csv")
    assert [person.id for person in roster.people if person.is_student] == ["Ann"]
    assert roster.find("ann") is roster.find("A@example.invalid")
    assert "Zoë" in roster.find("ann").cells


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name\nAnn", "needs a header"),
        ("id,x\nann,1\nANN,2", "lines 2 and 3"),
        ("id\na,b", "line 2"),
    ],
)
def test_an_unclear_roster_is_refused(tmp_path, text, message):
    (tmp_path / "roster.csv").write_text(text)
    with pytest.raises(UserError, match=message):
        read_roster(tmp_path / "roster.csv")


@pytest.mark.parametrize(
    "line",
    [
        "nobody,total,1,x",
        "ann,totl,1,x",
        "ann,total,31,x",
        "ann,total,1.5,x",
        "ann,total,-1,x",
        "ann,total,1,",
        "ann,sum,1,x",
        'ann,total,1,"open\nann,average,1,x',
        'ann,total,1,"open\nann,average,1,"closed"',
    ],
)
def test_a_bad_override_names_its_line(tiny, tmp_path, line):
    (tmp_path / "overrides.csv").write_text(f"student,item,score,reason\n{line}\n")
    with pytest.raises(UserError, match="line 2"):
        read_overrides(tmp_path / "overrides.csv", tiny.frozen, {"ann": "ann"}.get)


def test_the_roster_and_overrides_through_regrades(tiny, tmp_path):
    work, marks, roster = tmp_path / "class", tmp_path / "marks", tmp_path / "roster.csv"
    submit(tiny, work / "ann", student="a123", sum="")
    submit(tiny, work / "bob", student="ann")
    submit(tiny, work / "=1+1")
    roster.write_text("username,id,name\nann,a123,=1+1\nbob,b1,Zoë\ncy,c1,Cy\n", "utf-8")
    command = ("grade", folder_of(tiny), work, "--out", marks, "--roster", roster)
    said = autograder(*command).text
    assert "cy: missing" in said and "=1+1: unknown" in said and "bob: held" in said
    assert scores(marks) == {"'=1+1": 100, "ann": 90, "bob": 70, "cy": 0}
    assert [grades(marks)[student]["name"] for student in ("ann", "bob")] == ["'=1+1", "Zoë"]

    decisions = (
        "Student;Item;Score;Reason\nA123;a_sum;7,0;Shown on paper\nbob;part_b;accept;A typo\n"
    )
    (marks / "overrides.csv").write_text(decisions)
    for _ in range(2):
        autograder(*command)
        assert (scores(marks)["ann"], scores(marks)["bob"]) == (97, 100)
    assert "from 0 to 7: Shown on paper" in (marks / "students/ann/feedback.html").read_text()
    assert (marks / "overrides.csv").read_text() == decisions
    (marks / "overrides.csv").write_text("student,item,score,reason\n")
    autograder(*command)
    assert items(marks, "ann")["a_sum"]["score"] == 0


def test_a_reason_may_hold_quotes_and_several_lines(tiny, tmp_path):
    path = tmp_path / "overrides.csv"
    path.write_text('student,item,score,reason\nann,total,1,"a\nb"\nann,average,2,"c" is fine\n')
    decisions = read_overrides(path, tiny.frozen, {"ann": "ann"}.get)["ann"]
    assert decisions.scores == {"total": (1, "a b"), "average": (2, "c is fine")}


def test_an_override_is_neither_forgotten_nor_left_on_changed_work(tiny, tmp_path):
    work, marks, path = tmp_path / "class", tmp_path / "marks", tmp_path / "decided.csv"
    command = ("grade", folder_of(tiny), work, "--out", marks)
    submit(tiny, work / "ann", sum="")
    path.write_text("student,item,score,reason\nann,a_sum,7,On paper\n")
    assert "0 flagged" in autograder(*command, "--overrides", path).text
    assert "decided.csv" in autograder(*command, status=1).text
    submit(tiny, work / "ann")
    for _ in range(2):
        assert "ann: old override" in autograder(*command, "--overrides", path).text
    path.write_text("student,item,score,reason\nann,a_sum,7,Late\n")
    assert "0 flagged" in autograder(*command, "--overrides", path).text
    assert scores(marks) == {"ann": 97}


def test_the_pages_in_a_browser(knn, tmp_path):
    work, marks = tmp_path / "class", tmp_path / "marks"
    raises = with_body(knn.code.reference(), "distance", f"raise ValueError({SCRIPT!r})")
    submit(knn, work / NAMED, raises, "odd", distance_1d=SCRIPT)
    counts = with_body(knn.code.reference(), "error_rate", "return sum(given[0] != given[1])")
    for name in ("ann", "bob"):
        submit(knn, work / name, counts)
    autograder("grade", folder_of(knn), work, "--out", marks)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium", "google-chrome"))
        page, requests = browser.new_page(viewport={"width": 375, "height": 700}), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((marks / "index.html").as_uri())
        assert "2\terror-count-not-rate in error_rate" in page.inner_text("body")
        links = page.eval_on_selector_all("a", "all => all.map(a => [a.href, a.textContent])")
        assert len(links) >= 6
        for address, text in links:
            page.goto(address)
            assert page.locator("script, img").count() == 0
            assert page.evaluate("document.documentElement.scrollWidth") <= 375
            assert page.evaluate("!location.hash || !!document.querySelector(':target')")
            assert "index.html" in address or f"Feedback for {text}," in page.inner_text("body")
        page.goto(next(address for address, text in links if text == NAMED))
        assert page.inner_text("body").count(SCRIPT) >= 2
        assert page.locator("math msqrt").first.bounding_box()["height"] > 10
        assert all(address.startswith("file:") for address in requests)


def test_an_override_for_an_absent_student_on_a_roster_of_emails(tiny, tmp_path):
    work, marks, roster = tmp_path / "class", tmp_path / "marks", tmp_path / "roster.csv"
    submit(tiny, work / "ann", student="ann@example.invalid")
    roster.write_text("email\nann@example.invalid\ncy@example.invalid\n")
    marks.mkdir()
    (marks / "overrides.csv").write_text("student,item,score,reason\ncy,total,4E+00,By email\n")
    for _ in range(2):
        autograder("grade", folder_of(tiny), work, "--out", marks, "--roster", roster)
    assert scores(marks) == {"ann": 100, "cy@example.invalid": 4}
    assert [row["flags"][:7] for row in grades(marks).values()] == ["", "missing"]


def test_a_slip_and_a_mistake_with_one_name_keep_their_own_hints(knn):
    row = Row("ann", 1, (), {}, (("new-data-not-scaled", "whose_statistics"),), (), ())
    assert "compare raw values with z-scores" in class_report.page(knn.frozen, [row])


def test_late_work_never_lands_on_another_students_mark(tiny, tmp_path):
    marks, roster = tmp_path / "marks", tmp_path / "roster.csv"
    roster.write_text("github,netid\nlee,sl12\njlee99,lee\nannx,ann\n")

    def grade(*names, student=None, status=0, **answers):
        shutil.rmtree(tmp_path / "work", ignore_errors=True)
        for name in names:
            submit(tiny, tmp_path / "work" / name, student=student, **answers)
        arguments = (folder_of(tiny), tmp_path / "work", "--out", marks, "--roster", roster)
        return autograder("grade", *arguments, status=status).text

    assert "one person's github and another's netid" in grade("lee", status=1)
    grade("sl12", "ann")
    grade("lee", sum="")
    assert "jo-ann: unknown" in grade("jo-ann", sum="")
    assert "whose mark came from sl12" in grade("jo-sl12", student="sl12", status=1)
    assert scores(marks) == {"ann": 100, "jo-ann": 90, "lee": 90, "sl12": 100}
    assert "annx: 100 -> 90" in grade("annx", sum="")


def test_a_held_sheet_is_neither_accepted_nor_held_again_without_the_work(tiny, tmp_path):
    work, marks = tmp_path / "class", tmp_path / "marks"
    for name in ("ann", "bob"):
        submit(tiny, work / name, student="ann")
    marks.mkdir()
    (marks / "overrides.csv").write_text("student,item,score,reason\nbob,part_b,accept,A slip\n")
    autograder("grade", folder_of(tiny), work, "--out", marks)
    shutil.rmtree(work / "bob")
    (marks / "overrides.csv").write_text("student,item,score,reason\n")
    said = autograder("grade", folder_of(tiny), work, "--out", marks, status=1).text
    assert "put their submission back" in said
