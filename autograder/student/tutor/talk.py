"""One question as a conversation: asking, helping, marking and showing the working."""

import re
from collections.abc import Sequence
from typing import Literal

from autograder.answers.exact import Unreadable
from autograder.answers.forms import read_answer
from autograder.definitions.topics import Topic
from autograder.marking.cells import judge_answer
from autograder.model.release import FrozenCell
from autograder.student.progress import wrap
from autograder.student.tutor.bank import Attempt
from autograder.student.tutor.plain_text import plain_text
from autograder.student.tutor.plan import InWords, Step
from autograder.student.tutor.summary import sum_up
from autograder.text import printable

HELP = """At any question, you can type:
  hint           how to start
  why            the idea behind it
  I don't know   a hint, and then the working
  show           the working, at once
  what is ...    the meaning of a term
  topics         the list of topics, to choose one
  summary        how you are doing
  quit           stop, and keep your progress"""

Request = Literal["hint", "stuck", "show"]
_REQUESTS: dict[Request, str] = {
    "hint": r"(a |give me a )?(hint|clue)|h",
    "stuck": r"(i )?((really )?(do ?not|dont) (know|understand|get it)|(have )?no (idea|clue))"
    r"|(im |i am )?(not sure|stuck)|idk|dunno|",
    "show": r"show( me)?( the)?( working| answer)?|skip|pass",
}
_ABOUT_A_TERM = (
    r"(?:what is|what are|whats|what does|explain|define) (?:an? |the )?(.{1,40}?)(?: mean)?"
)


class NewTopic(Exception):
    def __init__(self, topic: Topic | None) -> None:
        self.topic = topic  # None is all of them.


class Talk:
    def __init__(self, topics: Sequence[Topic], attempts: Sequence[Attempt]) -> None:
        self.topics, self.attempts = topics, attempts
        self.terms = {term.casefold(): said for t in topics for term, said in t.terms.items()}

    def ask(self, step: Step) -> Attempt:
        self._show_question(step)
        cell, has_hint, slips = step.cell, False, list[str | None]()
        hint = step.topic.hints[cell.name]
        is_right = False
        while not is_right and len(slips) < 2:
            typed, request = self._listen(step.topic)
            if request == "show" or (request == "stuck" and (has_hint or not hint)):
                break
            if request:
                has_hint = has_hint or bool(hint)
                _say(
                    f"Hint: {hint}"
                    if hint
                    else "This one has no hint. Type show to see the working."
                )
                continue
            try:
                verdict = judge_answer(cell, read_answer(typed, cell.form), cell.key)
            except Unreadable as error:
                print(wrap(f"{error} Try again: this costs nothing. Or type help."))
                continue
            if is_right := verdict.status == "right":
                print(wrap(f"Right. It was read as {verdict.read_as}."))
            else:
                slips.append(None if step.question.is_lettered else verdict.mistake)
                print(wrap(f"Not yet. It was read as {verdict.read_as}."))
                _say(verdict.message + " Have one more try, or type hint." * (len(slips) == 1))
        _show_working(cell)
        slip = next((s.removeprefix("hand-").replace("-", " ") for s in slips if s), None)
        with_help = is_right and (has_hint or bool(slips))
        return Attempt(cell.name, step.topic.title, is_right, slip, with_help, step.place)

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
            print(wrap("I cannot mark words, so compare them with yours. Did you make each point?"))
        return Attempt(step.ask, step.topic.title, None)

    def _heading(self, topic: Topic, note: str) -> None:
        print(f"\n{wrap(f'-- Question {len(self.attempts) + 1}: {topic.title}. {note}')}\n")

    def _show_question(self, step: Step) -> None:
        question, cell = step.question, step.cell
        note = (
            "The same problem goes on." if step.done else "Here is a similar one." * step.is_again
        )
        self._heading(step.topic, note)
        _say(question.statement)
        known = {*cell.uses, *(earlier.name for earlier in step.done)}
        if earlier := [each for each in question.cells if each.name in known]:
            print("\nSo far:")
            for each in earlier:
                print(wrap(f"{_on_one_line(each.prompt)} {each.taught_key}", "  ", 2))
        print()
        _say(f"{cell.prompt} (Write {cell.form.how_to_write()}.)")

    def _listen(self, topic: Topic) -> tuple[str, Request | None]:
        """The next line that is about the question itself. Other requests are answered here."""
        while True:
            typed = input("> ").strip()
            words = " ".join(re.sub(r"['’]|[?!.]+$|,? please\b", "", typed.casefold()).split())
            request = next((r for r, said in _REQUESTS.items() if re.fullmatch(said, words)), None)
            if typed and (request or not self._answer_aside(words, topic)):
                return typed, request

    def _answer_aside(self, words: str, topic: Topic) -> bool:
        term = re.fullmatch(_ABOUT_A_TERM, words)
        chosen = re.fullmatch(r"topic ?(\d{1,3}|all)", words)
        if words in ("quit", "q", "exit", "stop"):
            raise EOFError
        if words == "help":
            print(HELP)
        elif words == "why":
            _say(topic.why or "Type show to see the working, which gives the reasons.")
        elif words == "summary":
            print(sum_up(self.topics, self.attempts))
        elif chosen and chosen[1] == "all":
            raise NewTopic(None)
        elif chosen and 1 <= int(chosen[1]) <= len(self.topics):
            raise NewTopic(self.topics[int(chosen[1]) - 1])
        elif re.fullmatch(r"topics?( .{1,40})?", words):
            print(list_topics(self.topics))
        elif term:
            self._explain(term[1])
        else:
            return False
        return True

    def _explain(self, asked: str) -> None:
        found = [term for term in self.terms if term in (asked, asked.removesuffix("s"))]
        found = found or [term for term in self.terms if re.search(rf"\b{re.escape(asked)}", term)]
        for term in found:
            _say(self.terms[term])
        if not found:
            known = (
                f"I can explain: {', '.join(sorted(self.terms))}."
                if self.terms
                else "Try the lesson."
            )
            print(wrap(f'I have no note on "{printable(asked)}". {known}'))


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
