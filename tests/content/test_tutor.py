"""The tutor as a real process, with a weak student and a strong one."""

import re
import shutil

import pytest

from autograder.model.stored import read_json
from autograder.student.tutor import plan
from autograder.student.tutor.bank import Attempt, Bank, markable
from autograder.student.tutor.plain_text import plain_text
from tests.commands import script
from tests.helpers import NAMES, folder_of


class Student:
    def __init__(self, release, tmp_path):
        self.folder = shutil.copytree(folder_of(release) / "student", tmp_path / "work")
        self.bank, self.attempts = read_json(self.folder / "checker/practice.json", Bank), []

    def types(self, *lines):
        said = script("practice.py", cwd=self.folder, given="\n".join([*lines, ""]))
        return " ".join(said.text.split())

    def plays(self, count, knows):
        """They give the key where they know the topic, and otherwise give up."""
        lines, steps = [], plan.steps(self.bank, None, self.attempts)
        for step in (next(steps) for _ in range(count)):
            if isinstance(step, plan.InWords):
                lines += ["It is because of the order,", "I think.", ""]
                self.attempts.append(Attempt(step.ask, step.topic.title, None))
            else:
                is_known = knows(step.topic)
                lines += [step.cell.taught_key] if is_known else ["I don't know", "no idea!"]
                self.attempts.append(
                    Attempt(step.cell.name, step.topic.title, is_known, place=step.place)
                )
        return self.types(*lines)

    def titles_in(self, heading, said):
        last = said.rpartition("== ")[2].partition("-- Question")[0]
        found = re.search(rf"{heading}: (.*?)\.( |$)", last)
        return {topic.title for topic in self.bank.topics if found and topic.title in found[1]}

    @property
    def tested(self):
        return {attempt.topic for attempt in self.attempts if attempt.right is not None}


@pytest.mark.parametrize("name", NAMES)
def test_a_strong_student_meets_every_topic_and_has_nothing_to_practise(live, tmp_path, name):
    student = Student(live(name), tmp_path)
    said = student.plays(55, knows=lambda topic: True)
    marked = sum(attempt.right is not None for attempt in student.attempts)
    assert said.count("Right. It was read as") == said.count("Working:") == marked
    assert said.count("A good answer makes these points") == 55 - marked >= 4
    assert said.count("== So far") == 11 and f"{marked} of {marked} were right" in said
    assert "To practise" not in said and "similar one" not in said
    praised = student.titles_in("Strengths", said) | student.titles_in("A good start", said)
    assert praised == student.tested == {topic.title for topic in student.bank.topics}


@pytest.mark.parametrize("name", NAMES)
def test_a_weak_student_is_praised_only_for_what_they_showed(live, tmp_path, name):
    student = Student(live(name), tmp_path)
    titles = [topic.title for topic in student.bank.topics]
    said = student.plays(25, knows=lambda topic: topic.title == titles[1])
    assert student.titles_in("Strengths", said) == {titles[1]}
    assert student.titles_in("To practise", said) == student.tested - {titles[1]}
    assert student.titles_in("Not tested yet", said) == set(titles) - student.tested != set()
    assert said.count("Hint:") == sum(attempt.right is False for attempt in student.attempts)
    assert "Here is a similar one" in said and "Try again" not in said
    assert "Question 26" in student.types("quit")


def test_help_a_second_try_and_a_concept_that_comes_back(live_knn, tmp_path):
    student = Student(live_knn, tmp_path)
    first, second = [q.cells[0] for q in student.bank.questions if q.name == "judging_a_task"][:2]
    lines = (
        "topic 9",
        "Topic 7",
        "What does non-parametric mean?",
        "what is a zebra",
        "why",
        "7",
        "what are weights",
    )
    said = student.types(*lines, first.slips[0].key, "hint", first.key, second.key, "summary")
    for phrase in (
        "assumes no formula for the rule",
        "I have no note on that",
        "A weight, or coefficient",
        "kNN assumes no shape",
        "this costs nothing",
        f"{first.slips[0].hint} Have one more try",
        "Hint: Check three things",
        "When kNN suits. Here is a similar one.",
        "1 of 2 were right at the first try, with no hint. You got 1 more with some help.",
    ):
        assert phrase in said
    assert said.count("Topics:") == 2 and first.working != second.working


def test_pca_carries_one_table_from_its_mean_to_a_code(live, tmp_path):
    student = Student(live("pca"), tmp_path)
    said = student.plays(9, knows=lambda topic: True).partition("-- Question 10")[0]
    asked = re.findall(
        r"What is the (mean|covariance|larger eigenvalue|code) [^?]*\? \(Write", said
    )
    assert asked == ["mean", "covariance", "larger eigenvalue", "code"]
    assert len(set(re.findall(r"Row 1 2 3 4 5 x[-\d y]+", said))) == 1


@pytest.mark.parametrize("name", NAMES)
def test_every_step_has_a_hint_and_reads_well_in_a_terminal(live, name):
    bank = read_json(folder_of(live(name)) / "student/checker/practice.json", Bank)
    cells = [cell for question in bank.questions for cell in markable(question)]
    hints = {cell: hint for topic in bank.topics for cell, hint in topic.hints.items()}
    assert hints.keys() == {cell.name for cell in cells} and all(hints.values())
    texts = [*hints.values(), *(q.statement for q in bank.questions), *(c.prompt for c in cells)]
    for text in map(plain_text, [*texts, *(cell.working for cell in cells)]):
        assert not set(text) & set("\\${}"), text
        assert not re.search(
            r"(?<![\w/.+×-] )(?<![\w/.(-])(\S+) = \1[ .,](?![\d/×+-])|\d{8}", text
        ), text


@pytest.mark.parametrize(
    ("typed", "reply"),
    [
        ("im lost, can you help me start", "Hint: Take the smaller"),
        ("how do I start?", "Hint: Take the smaller"),
        ("can you just tell me", "Working:"),
        ("why is it not 1? i did 8-7", "kNN needs one number"),
        ("what's the difference between bias and variance", "too stiff"),
        ("topic normalising", "Question 1: Normalising"),
        ("can we do bias and variance instead", "Question 1: Choosing K"),
        ("oh do i need the square root?", "Hint: Take the smaller"),
        ("3 or 4", "this costs nothing"),
    ],
)
def test_a_request_in_a_students_own_words(live_knn, tmp_path, typed, reply):
    said = Student(live_knn, tmp_path).types(typed)
    assert reply in said and "Not yet" not in said
