"""`autograder quiz`."""

import json
import re
from fractions import Fraction

import pytest
from bs4 import BeautifulSoup

from autograder.course.quiz import make_quiz
from autograder.errors import UserError
from tests.commands import autograder
from tests.helpers import contents, folder_of


@pytest.fixture
def roster(tmp_path):
    rows = "".join(f"s{n},Student {n},student\n" for n in range(30, 0, -1))
    path = tmp_path / "roster.csv"
    path.write_text(f"username,name,role\nzed,<i>Zed</i>,student\nprof,Prof,teacher\n{rows}")
    return path


def page(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


def test_each_paper_has_unseen_numbers_and_its_own_key(tiny, roster, tmp_path):
    autograder("quiz", folder_of(tiny), "--roster", roster, "--out", tmp_path / "quiz")
    papers, keys = page(tmp_path / "quiz/papers.html"), page(tmp_path / "quiz/key.html")
    order = ["zed", *(f"s{n}" for n in range(30, 0, -1))]
    assert [each.text for each in papers.select(".lead strong")] == order
    assert [re.search(r": (\w+)", each.text)[1] for each in keys.select("h2")] == order
    assert "<i>Zed</i>" in papers.text and not papers.select("i")
    public = [q.numbers.get("xs") for q in (*tiny.frozen.variants, *tiny.frozen.practice)]
    seen = set()
    for paper, key in zip(papers.select("article"), keys.select("section"), strict=True):
        five, seven = (
            [int(td.text) for td in row.select("td")[1:]]
            for row in paper.select("thead + tbody tr")
        )
        assert five not in public and seven not in public
        seen.add(json.dumps(seven))
        total, both, letter = (each.text.split() for each in key.select("li"))
        assert (int(total[0]), int(both[1]), Fraction(both[3])) == (
            sum(five),
            sum(seven),
            Fraction(sum(seven), 7),
        )
        assert f"({letter[0]}) It grows." in paper.text
    assert len(seen) == 31
    before = contents(tmp_path / "quiz")
    make_quiz(folder_of(tiny), roster, tmp_path / "quiz", None)
    assert contents(tmp_path / "quiz") == before


def test_questions_are_chosen_by_label_name_or_part(tiny, roster, tmp_path):
    for wanted, titles in {
        "outlier, a1": ["An outlier", "A sum"],
        "B": ["A mean", "An outlier"],
    }.items():
        make_quiz(folder_of(tiny), roster, tmp_path / "quiz", wanted)
        headings = page(tmp_path / "quiz/papers.html").article.select("h2 span:first-child")
        assert [each.text[3:] for each in headings] == titles
    with pytest.raises(UserError, match=r"A1 \(a_sum\)"):
        make_quiz(folder_of(tiny), roster, tmp_path / "quiz", "C7")
    with pytest.raises(UserError, match="is public"):
        make_quiz(folder_of(tiny), roster, folder_of(tiny) / "student/quiz", None)


@pytest.mark.slow
def test_a_stored_releases_question_for_a_computer_is_left_out(pinned, roster, tmp_path):
    release = folder_of(pinned("pca"))
    assert "real_penguins: it needs a computer" in make_quiz(
        release, roster, tmp_path / "quiz", None
    )
    assert "penguins" not in (tmp_path / "quiz/papers.html").read_text("utf-8")
    with pytest.raises(UserError, match="needs a computer"):
        make_quiz(release, roster, tmp_path / "other", "real_penguins,A1")
