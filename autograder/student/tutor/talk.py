"""One question as a conversation: asking, helping, marking and showing the working."""

import re
from collections.abc import Sequence

from autograder.answers.exact import Unreadable
from autograder.answers.forms import read_answer
from autograder.definitions.topics import Topic
from autograder.marking.cells import judge_answer
from autograder.model.release import FrozenCell
from autograder.student.progress import wrap
from autograder.student.tutor.bank import Attempt
from autograder.student.tutor.plain_text import plain_text
from autograder.student.tutor.plan import InWords, Step
from autograder.student.tutor.requests import Request, is_a_question, request_in, terms_in, topic_in
from autograder.student.tutor.summary import sum_up

HELP = """At any question, you can type:
  hint           how to start
  why            the idea behind it
  I don't know   a hint, and then the working
  show           the working, at once
  what is ...    the meaning of a term
  topics         the list of topics, to choose one
  summary        how you are doing
  quit           stop, and keep your progress"""
_ONE_MORE = "Have one more try, or type hint."


class NewTopic(Exception):
    def __init__(self, topic: Topic | None) -> None:
        self.topic = topic  # None is all of them.


class Talk:
    def __init__(self, topics: Sequence[Topic], attempts: Sequence[Attempt]) -> None:
        self.topics, self.attempts = topics, attempts
        self.terms = {term.casefold(): said for t in topics for term, said in t.terms.items()}

    def ask(self, step: Step) -> Attempt:
        self._show_question(step)
        cell, hint = step.cell, step.topic.hints[step.cell.name]
        is_right, has_hint, misses = False, False, 0
        while not is_right and misses < 2:
            typed, request = self._listen(step.topic, step)
            if request == "show" or (request == "stuck" and (has_hint or not hint)):
                break
            if request:
                has_hint = has_hint or bool(hint)
                _say(
                    f"Hint: {hint}"
                    if hint
                    else "This one has no hint. Type show to see the working."
                )
            elif problem := _why_unreadable(typed, step):
                print(wrap(f"{problem} Try again: this costs nothing. Or type help."))
            else:
                answer = read_answer(typed, cell.form, step.question.wording)
                verdict = judge_answer(cell, answer, cell.key)
                is_right = verdict.status == "right"
                print(
                    wrap(f"{'Right' if is_right else 'Not yet'}. It was read as {verdict.read_as}.")
                )
                if not is_right:
                    misses += 1
                    _say(f"{verdict.message} {_ONE_MORE}" if misses == 1 else verdict.message)
        _show_working(cell)
        with_help = is_right and (has_hint or misses > 0)
        return Attempt(cell.name, step.topic.title, is_right, with_help, step.place)

    def ask_in_words(self, step: InWords) -> Attempt:
        self._heading(step.topic, "")
        _say(step.ask)
        print(wrap("Use your own words. Press Enter on an empty line when you have finished."))
        _, request = self._listen(step.topic)
        if request in ("hint", "stuck"):
            _say(f"Hint: {step.topic.why} Write what you can, or type show.")
            _, request = self._listen(step.topic)
        while not request and input("> ").strip():
            pass
        print("\nA good answer makes these points:")
        for point in step.topic.explain[step.ask]:
            print(wrap(f"- {_on_one_line(point)}", "  ", 2))
        if not request:
            print(wrap("I cannot mark words, so check for yourself that you made each point."))
        return Attempt(step.ask, step.topic.title, None)

    def _heading(self, topic: Topic, note: str) -> None:
        print(f"\n{wrap(f'-- Question {len(self.attempts) + 1}: {topic.title}. {note}')}\n")

    def _show_question(self, step: Step) -> None:
        question, cell = step.question, step.cell
        note = "Here is a similar one." if step.is_again else ""
        note = note if step.is_first else "The same problem goes on."
        self._heading(step.topic, note)
        _say(question.statement)
        if earlier := question.cells[: question.cells.index(cell)]:
            print("\nSo far:")
            for each in earlier:
                print(wrap(f"{_on_one_line(each.prompt)} {each.taught_key}", "  ", 2))
        print()
        _say(f"{cell.prompt} (Write {cell.form.how_to_write()}.)")

    def _listen(self, topic: Topic, step: Step | None = None) -> tuple[str, Request | None]:
        """The next line that is about the question itself. Other requests are answered here."""
        while True:
            if not (typed := input("> ").strip()):
                continue
            # With no step, any words may be the answer.
            is_readable = not step or not (is_a_question(typed) or _why_unreadable(typed, step))
            match request := request_in(typed, is_readable):
                case "quit":
                    raise EOFError
                case "help":
                    print(HELP)
                case "summary":
                    print(sum_up(self.topics, self.attempts))
                case "topic":
                    self._change_topic(typed)
                case "term":
                    self._explain(typed)
                case "why":
                    _say(topic.why or "Type show to see the working, which gives the reasons.")
                case _:
                    return typed, request

    def _change_topic(self, typed: str) -> None:
        if (chosen := topic_in(typed, self.topics)) or re.search(r"(?i)\ball\b", typed):
            raise NewTopic(chosen)
        print(list_topics(self.topics))

    def _explain(self, typed: str) -> None:
        found = terms_in(typed, self.terms)
        for term in found:
            _say(self.terms[term])
        if not found:
            known = f"I can explain: {', '.join(sorted(self.terms))}." if self.terms else ""
            print(wrap(f"I have no note on that. Type hint for help with this question. {known}"))


def _why_unreadable(typed: str, step: Step) -> str:
    try:
        read_answer(typed, step.cell.form, step.question.wording)
    except Unreadable as error:
        return str(error)
    return ""


def list_topics(topics: Sequence[Topic]) -> str:
    lines = [f"  {number}. {topic.title}" for number, topic in enumerate(topics, 1)]
    advice = wrap(
        "Type topic 1, for example, to practise just that one. Type topic all for every one."
    )
    return "\n".join(["Topics:", *lines, advice])


def _say(markdown: str) -> None:
    print(plain_text(markdown))


def _on_one_line(markdown: str) -> str:
    return " ".join(plain_text(markdown).split())


def _show_working(cell: FrozenCell) -> None:
    print("\nWorking:")
    for number, sentence in enumerate(re.split(r"(?<=\.) (?=[A-Z$])", cell.working), 1):
        print(wrap(f"{number}. {_on_one_line(sentence)}", "  ", 3))
    print(f"  Answer: {cell.taught_key}")
