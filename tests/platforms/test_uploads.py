"""Canvas and Moodle, from the download to the files that go back."""

import resource
import shutil
import zipfile

import pytest

from autograder.errors import UserError
from tests.commands import AUTOGRADER, autograder, run
from tests.helpers import folder_of, grades, result, scores
from tests.platforms.outside import Canvas, Moodle, pack, table_in, work

OURS, OTHER = "Lab 2: tiny (56)", "Quiz (55)"
POLICY = 'due = 2026-03-02T12:00:00\nzone = "Europe/Paris"\npenalties = [10]\n'
NO_PART_B = dict.fromkeys(["own_sum", "own_mean", "outlier"], "")
FRENCH = (
    *("Identifiant", "Nom complet", "Adresse de courriel", "Statut", "Groupe", "Note"),
    *("Note maximale", "La note peut être modifiée", "Dernière modification\xa0(travail remis)"),
    *("Texte en ligne", "Dernière modification\xa0(note)", "Feedback par commentaires"),
)


@pytest.fixture
def canvas():
    return Canvas(["ann", "bob", "cy", "di", "ed"], {OTHER: 5, OURS: 12.5})


@pytest.fixture
def deadline(tmp_path):
    (tmp_path / "deadline.toml").write_text(POLICY)
    return tmp_path / "deadline.toml"


def handed_in(course, files, form="zip"):
    """As it was downloaded; unpacked; or packed again by a Mac."""
    path = course.root / "class"
    if form == "packed again":
        files = {f"work/{name}": text for name, text in files.items()} | {"__MACOSX/._work": ""}
    pack(path, files)
    if form == "folder":
        shutil.unpack_archive(path.rename(path.with_suffix(".zip")), path)


@pytest.mark.parametrize(
    ("form", "delimiter", "decimal"),
    [("zip", ",", "."), ("folder", ";", ","), ("packed again", ",", ",")],
)
def test_canvas_both_ways(course, tiny, canvas, deadline, form, delimiter, decimal):
    canvas.marks = {("ann", OTHER): "3", ("cy", OURS): "7", ("di", OURS): "EX", ("bob", OURS): "1"}
    canvas.export(course.root / "roster.csv", delimiter, decimal)
    canvas.marks["ann", OTHER] = "4"  # Changed since the export.
    again = {
        "answers-2.txt": work(tiny, "ann")["answers.txt"],
        "tiny-1.py": "from mine import average, total",
        "mine-1.py": tiny.assignment.reference(),
    }
    files = canvas.files("ann", again, late=True) | canvas.files("bob", {"answers.docx": "?"})
    handed_in(course, files | {"etudiantessai_77_9_answers.txt": again["answers-2.txt"]}, form)
    assert course.grade(deadline=deadline) == {"ann": 100, "bob": None, "cy": 0, "di": 0, "ed": 0}
    assert grades(course.marks)["ann"]["platform_lateness"] == "LATE"

    course.decide("ann,late,1,Canvas will take this off")
    assert course.grade()["ann"] == 90
    canvas.take_grades(course.marks / "upload/grades.csv", delimiter)
    assert canvas.marks == {
        **{("ann", OTHER): "4", ("bob", OURS): "1", ("cy", OURS): "7", ("di", OURS): "EX"},
        **{("ann", OURS): f"12{decimal}50", ("ed", OURS): f"0{decimal}00"},
    }
    pages = canvas.take_feedback(course.marks / "upload/feedback.zip")
    assert list(pages) == ["ann"] and pages["ann"].endswith(course.page("ann"))


@pytest.mark.slow
def test_work_from_elsewhere_goes_to_canvas_with_its_penalty_in_the_column_that_is_named(
    course, canvas, deadline
):
    canvas.points = {OTHER: 5, "Lab 2 (56)": 10}
    canvas.export(course.root / "roster.csv")
    course.hand_in("ann")
    course.decide("ann,late,1,Late")
    grade = (
        "grade",
        folder_of(course.release),
        "class",
        "--out",
        "marks",
        "--roster",
        "roster.csv",
    )
    assert "give --column" in autograder(*grade, "--deadline", deadline, cwd=course.root).text
    assert not (course.marks / "upload").exists()
    with pytest.raises(UserError, match="--column should be one of"):
        course.grade(column="Lab 3")
    assert course.grade(column="lab 2") == course.grade()
    canvas.take_grades(course.marks / "upload/grades.csv")
    assert canvas.marks["ann", "Lab 2 (56)"] == "3.00"
    canvas.marks["ann", "Lab 2 (56)"] = "5"
    canvas.export(course.root / "roster.csv")
    assert "replaces the marks that are there for ann." in autograder(*grade, cwd=course.root).text


def test_anonymous_work_on_canvas_waits_for_one_decision(course, tiny, canvas):
    canvas.export(course.root / "roster.csv")
    typed = {"LATE_anon_aB3x1": "ann", "anon_12345": "bob", "anon_c0py1": "cy", "anon_c0py2": "cy"}
    files = {f"{start}_50_answers.txt": work(tiny, typed[start])["answers.txt"] for start in typed}
    handed_in(course, files)
    assert set(course.grade().values()) == {None}
    found = course.settle("anon_aB3x1")
    assert {name: found[name] for name in found if found[name] is not None} == {
        "ann": 40,
        "bob": 40,
    }
    with zipfile.ZipFile(course.marks / "upload/feedback.zip") as archive:
        assert archive.namelist() == [
            "LATE_anon_aB3x1_50_feedback.html",
            "anon_12345_50_feedback.html",
        ]


def test_canvas_names_one_member_of_a_group_so_the_others_get_no_zero(course, tiny, canvas):
    canvas.export(course.root / "roster.csv")
    handed_in(course, canvas.files("ann", work(tiny, "bob"), name="annandbob"))
    assert set(course.grade().values()) == {None}
    course.hand_in("ed", batch="late")
    assert course.grade("late")["cy"] is None
    groups = course.root / "groups.csv"
    groups.write_text(
        "name,canvas_user_id,login_id,group_name,canvas_group_id\n"
        '"Lee, Ann",900,ann,Pair 1,904\n"Lee, Bob",901,bob,Pair 1,904\n"Lee, Cy",902,cy,,\n'
    )
    assert course.grade(groups=groups) == {"ann": 40, "bob": 40, "cy": 0, "di": 0, "ed": 40}


@pytest.mark.parametrize("form", ["zip", "folder", "packed again"])
@pytest.mark.parametrize("joint", ["_file/", "_file_/", "_file_"])
def test_moodle_both_ways_in_french(course, tiny, deadline, form, joint):
    moodle = Moodle(["zoë", "bob", "cy", "di"], most="20,00", headings=FRENCH)
    late = "Remis - 1 minute en retard"
    files = moodle.files("zoë", work(tiny, "zoë"), "lundi 2 mars 2026, 12:01", late)
    files |= moodle.files("bob", work(tiny, "bob"), "02/03/2026 09:00")
    moodle.files("cy", {})  # After the download.
    moodle.export(course.root / "roster.csv", ";")
    handed_in(course, {name.replace("_file/", joint): text for name, text in files.items()}, form)
    assert list(course.grade(deadline=deadline).values()) == [None, None, 0, 30]
    assert grades(course.marks)["zoë@u.example"]["platform_lateness"] == late
    assert [course.kinds(f"{s}@u.example")[0] for s in ("bob", "cy")] == ["unknown time", "missing"]
    moodle.take_grades(course.marks / "upload/grades.csv", ";")
    assert moodle.marks == {"zoë": "6,00", "di": "0,00"}
    assert list(moodle.take_feedback(course.marks / "upload/feedback.zip")) == ["zoë"]


def test_moodle_groups_are_found_in_any_language(course, tiny):
    groups = {"ann": "Zèbres", "bob": "Aigles", "cy": "Zèbres"}
    moodle = Moodle(list(groups), headings=FRENCH, groups=groups)
    handed_in(course, moodle.files("ann", work(tiny, "cy")))  # Its number is Bob's too.
    moodle.export(course.root / "roster.csv")
    assert list(course.grade().values()) == [40, 0, 40]
    course.hand_in("bob", batch="late")
    assert list(course.grade("late").values()) == [40, 40, 40]
    shutil.rmtree(course.marks)
    course.grade()
    assert list(moodle.take_feedback(course.marks / "upload/feedback.zip")) == ["ann", "cy"]


def test_anonymous_marking_on_moodle_names_nobody(course, tiny):
    moodle = Moodle(["ann", "bob"], is_anonymous=True)
    handed_in(
        course, moodle.files("ann", work(tiny, "ann")) | moodle.files("bob", work(tiny, "bob"))
    )
    moodle.export(course.root / "roster.csv")
    assert course.grade() == {"Participant 5000": 40, "Participant 5001": 40}
    assert course.kinds("Participant 5000") == ["no code"]
    moodle.take_grades(course.marks / "upload/grades.csv")
    assert moodle.marks == {"ann": "8.00", "bob": "8.00"}


def test_a_late_resubmission_does_not_cost_the_mark_that_was_earned_on_time(course, tiny, deadline):
    moodle = Moodle(["ann"])
    for time in ("Monday, 2 March 2026, 9:00 AM", "Monday, 2 March 2026, 9:00 PM"):
        handed_in(course, moodle.files("ann", work(tiny, "ann") | {"notes.txt": time}, time))
        moodle.export(course.root / "roster.csv")
        assert course.grade(deadline=deadline) == course.grade() == {"ann@u.example": 40}
    assert result(course.marks, "ann@u.example")["handed_in_at"] == "2026-03-02 09:00:00 CET"


def test_the_worksheet_of_another_assignment_is_refused(course, tiny):
    handed_in(course, Moodle(["ann"]).files("ann", work(tiny, "ann")))
    assert course.grade() == {"Ann Lee": 40}
    Moodle(["ann"], first=6000).export(course.root / "roster.csv")
    with pytest.raises(UserError, match="worksheet of another assignment"):
        course.grade()


def test_a_name_stays_text_in_an_upload(course, tiny):
    moodle = Moodle(["=ann"])
    handed_in(course, moodle.files("=ann", work(tiny, "ann")))
    moodle.export(course.root / "roster.csv")
    course.grade()
    assert table_in(course.marks / "upload/grades.csv")[1][1:3] == ["'=Ann Lee", "'=ann@u.example"]


@pytest.mark.slow
def test_zips_past_their_limits_under_a_cap_on_memory_and_time(tiny, tmp_path):
    def capped():
        resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
        resource.setrlimit(resource.RLIMIT_CPU, (30, 30))

    def grade(name, status):
        arguments = ("grade", folder_of(tiny), name, "--out", "marks")
        return run(*AUTOGRADER, *arguments, cwd=tmp_path, status=status, preexec_fn=capped).text

    pack(tmp_path / "many.zip", dict.fromkeys(map(str, range(100_001)), ""))
    pack(tmp_path / "names.zip", {f"{n}{'x' * 60_000}": "" for n in range(600)})
    with zipfile.ZipFile(tmp_path / "huge.zip", "w") as archive:
        archive.writestr("a_1_2_tiny.py", "")
        archive.filelist[0].file_size = 11 * 10**9
    (tmp_path / "cut.zip").write_bytes((tmp_path / "many.zip").read_bytes()[:9999])
    limits = {"many": "100,000 files", "names": "100,000 files", "huge": "bytes", "cut": "damaged"}
    assert all(limits[name] in grade(f"{name}.zip", 1) for name in limits)

    nested = b""
    for _ in range(12):
        nested = pack(tmp_path / "inner.zip", {"inner.zip": nested}).read_bytes()
    files = {"a_1_9_answers.txt": work(tiny, "a")["answers.txt"], "b_2_9_work.zip": nested}
    pack(tmp_path / "class.zip", files | {"c_3_9_tiny.py": bytes(10**8), "../../d_4_9_tiny.py": ""})
    grade("class.zip", 0)
    assert scores(tmp_path / "marks") == {"1": 40, "2": None, "3": None, "4": 0}
    assert "8 folders deep" in grades(tmp_path / "marks")["2"]["pending"]


def test_new_work_does_not_get_the_time_in_an_old_worksheet(course, tiny, deadline):
    moodle = Moodle(["ann"])
    handed_in(course, moodle.files("ann", work(tiny, "ann", **NO_PART_B)))
    moodle.export(course.root / "roster.csv")
    assert course.grade() == {"ann@u.example": 10}
    handed_in(course, moodle.files("ann", work(tiny, "ann"), "Friday, 6 March 2026, 9:00 AM"))
    assert course.grade(deadline=deadline) == course.grade() == {"ann@u.example": None}
    moodle.export(course.root / "roster.csv")
    assert course.grade() == {"ann@u.example": 10}
    course.decide("ann,late,0,Was ill")
    assert course.grade() == {"ann@u.example": 40}


def test_a_tas_own_names_are_not_taken_for_canvass(course, tiny):
    for name in ("lab_2_1001_ann", "lab_2_1002_bob"):
        pack(course.root / f"class/{name}.zip", work(tiny, name))
    assert course.grade() == {"lab_2_1001_ann": 40, "lab_2_1002_bob": 40}
