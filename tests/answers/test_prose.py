"""Answers in everyday words, and values that their form rules out."""

import pytest
from sympy import Integer

from autograder import mark_number
from autograder.answers.exact import Unreadable
from autograder.answers.forms import (
    CountForm,
    MatrixForm,
    NumberForm,
    RowsForm,
    ShareForm,
    SizeForm,
    VectorForm,
    WordForm,
    match_sides,
    read_answer,
)
from autograder.answers.numbers import Match
from tests.helpers import recorded


def choice(*texts):
    return WordForm(options=tuple("abcd"[: len(texts)]), texts=texts)


FORMS = {
    "number": NumberForm(),
    "share": ShareForm(),
    "count": CountForm(total=114),
    "rows": RowsForm(total=7),
    "row": RowsForm((1,)),
    "class": WordForm(options=("A", "B", "tie")),
    "feature": WordForm(options=("x", "y")),
    "vector": VectorForm((2,)),
    "matrix": MatrixForm((2, 2)),
    "choice": choice(
        "Those of both sets together.",
        "Those of the validation points.",
        "None: leave those points as they are.",
        "Those of the training points.",
    ),
}
WORDINGS = recorded("wordings")


def reading(typed, form):
    try:
        return read_answer(typed, form)
    except Unreadable as error:
        assert "rite" in str(error)  # It says what to write.
        return None


def test_nearly_every_wording_is_read_and_none_is_misread():
    cases = [case for case in WORDINGS if case["meant"]]
    read = [(c, a) for c in cases if (a := reading(c["typed"], FORMS[c["form"]]))]
    assert len(read) >= 0.95 * len(cases)
    for case, answer in read:
        assert min(match_sides(answer, case["meant"], FORMS[case["form"]])) is Match.RIGHT, case


def test_no_hedge_or_denial_is_read():
    cases = [case for case in WORDINGS if not case["meant"]]
    assert [case for case in cases if reading(case["typed"], FORMS[case["form"]])] == []


@pytest.mark.parametrize("word", ["nicht", "pas", "_pas_", "peut-être", "не", "不", "hopefully"])
@pytest.mark.parametrize(
    ("form", "value"), [("number", "12"), ("choice", "c"), ("row", "4"), ("vector", "(7, 5)")]
)
def test_an_unknown_word_beside_the_value_is_refused_with_advice(word, form, value):
    for shape in ("W V", "V W", "W: V", "V, W", "V (W)", "V, it is W", "W x = V", "W about V"):
        with pytest.raises(Unreadable, match="Write"):
            read_answer(shape.replace("W", word).replace("V", value), FORMS[form])
    assert read_answer(f"{value} because {word}", FORMS[form]).sides


def test_a_word_of_the_question_is_known_unless_it_changes_the_answer():
    question = "How many of Ann's otters are not above ten? Exclude twice the doubled ones."
    assert '"otters"' in mark_number("12 otters", Integer(12)).message
    for typed in ("12 otters", "otter count: 12", "Ann's otters: 12"):
        assert mark_number(typed, Integer(12), question).status == "right"
    for typed in ("not 12", "above 12", "12 tens", "exclude 12", "twice 12", "12 doubled"):
        assert mark_number(typed, Integer(12), question).status == "unreadable"


@pytest.mark.parametrize(
    "typed",
    ["12 and a bit", "12 is out", "12 up", "square 12", "take away 12", "halfway to 12",
     "part of 12", "12 is a lie", "sort of 12", "12 (not really)", "12 smaller", "12 is close",
     "12 (not quite)", "12, no chance", "12 (opposite sign)", "12 extra", "12 short",
     "12 tops", "closer to 12", "previously 12"],
)  # fmt: skip
def test_plain_words_that_change_a_number_are_not_known(typed):
    assert mark_number(typed, Integer(12)).status == "unreadable"


NAMES_A_CLASS = choice("It draws a line.", "It predicts A for every query.")


@pytest.mark.parametrize(
    ("form", "typed", "meant"),
    [
        (NAMES_A_CLASS, "it predicts A for every query", "b"),
        (NAMES_A_CLASS, "b) predicts A always", "b"),
        (NAMES_A_CLASS, "always predicts A", None),
        (NAMES_A_CLASS, "a) It predicts A for every query.", None),
        (NAMES_A_CLASS, "not: it predicts A for every query", None),
        (NAMES_A_CLASS, "It draws a line, or it predicts A for every query", None),
        (NAMES_A_CLASS, "It is false that it draws a line", None),
        (NAMES_A_CLASS, "A", "a"),
        (choice("2", "1024", "4", "20"), "1024", "b"),
        (choice("2", "1024", "4", "20"), "c) 4", "c"),
        (choice("2", "1024", "4", "20"), "c) 20", None),
        (choice("2", "1024", "4", "20"), "b because 2^10 is that", "b"),
        (choice("2", "1024", "4", "20"), "2^10", None),
        (choice("x - y", "x + y", "1/2", "1.2"), "x+y", "b"),
        (choice("x - y", "x + y", "1/2", "1.2"), "1.2", "d"),
        (choice("Yes: it can.", "No: it cannot."), "No (b)", "b"),
        (choice("Yes: it can.", "No: it cannot."), "Yes (b)", None),
        (WordForm(options=("yes", "no", "not known")), "no, because it is odd", "no"),
        (WordForm(options=("yes", "no", "not known")), "It is not known", "not known"),
    ],
)
def test_an_option_is_known_by_its_text(form, typed, meant):
    answer = reading(typed, form)
    assert (answer and answer.read_as) == meant


@pytest.mark.parametrize(
    ("form", "possible", "impossible", "reason"),
    [
        (ShareForm(), ["0", "1", "79.4%", "27/34"], ["79.4", "7", "-0.1", "101%"], "0 and 1"),
        (SizeForm(), ["0", "√2 - 1"], ["-3", "1 - √2"], "never be negative"),
        (FORMS["count"], ["0", "114", "54/2", "27 (24%)"], ["0.24", "27/100", "√2"], "whole"),
        (FORMS["count"], ["114/114"], ["115", "-1", "115 of 114"], "between 0 and 114"),
        (FORMS["rows"], ["1, 7"], ["0, 1, 2", "6, 8"], "numbered from 1"),
        (RowsForm(), ["8, 90"], ["0, 1, 2"], "no row 0"),
    ],
)
def test_an_impossible_value_is_known_without_the_key(form, possible, impossible, reason):
    assert [typed for typed in possible if read_answer(typed, form).impossible] == []
    assert all(reason in read_answer(typed, form).impossible for typed in impossible)
