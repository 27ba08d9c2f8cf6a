"""The public checks as pytest tests. Properties also meet new inputs, drawn live by Hypothesis."""

import functools
from collections.abc import Iterator
from pathlib import Path

import hypothesis
import pytest
from hypothesis.errors import NoSuchExample
from msgspec.structs import replace

from autograder.definitions.checks import Check
from autograder.definitions.inputs import strategy
from autograder.marking.showing import show_call, show_error, show_lines, show_value
from autograder.marking.trials import Fault, judge_property
from autograder.model.result import Item, Result
from autograder.sandbox.launch import Unconfined
from autograder.sandbox.messages import Reply
from autograder.sandbox.session import Session, Way
from autograder.sandbox.values import pack
from autograder.student import progress, route
from autograder.student.command import CHECKER, mark_own, own_release
from autograder.submission.files import Script, Submission, read_submission

__all__ = [
    "result",
    "script",
    "session",
    "test_answers",
    "test_code",
    "test_files",
    "test_live",
    "work",
]

RELEASE = own_release()
CHECKS = [(e.name, check.name) for e in RELEASE.frozen.exercises for check in e.checks]
PROPERTIES = [check for check in RELEASE.assignment.declared(Check) if check.test]
QUESTIONS = list(RELEASE.frozen.labels().values())
_LIVE = hypothesis.settings(
    max_examples=40,
    deadline=None,
    database=None,
    suppress_health_check=list(hypothesis.HealthCheck),
)


@pytest.fixture(scope="session")
def work() -> Submission:
    return read_submission(Path(CHECKER).parent, RELEASE)


@pytest.fixture(scope="session")
def result(work: Submission) -> Result:
    return mark_own(RELEASE, work)


@pytest.fixture(scope="session")
def script(work: Submission, result: Result) -> Script:
    return next((each for each in work.scripts if each.file == result.code_file), Script("", ""))


@pytest.fixture(scope="session")
def session(script: Script, result: Result) -> Iterator[Session]:
    program = RELEASE.program(script.source, script.modules)
    with Session(Unconfined, replace(program, with_scratch=result.code[0].with_scratch)) as opened:
        yield opened


def test_files(result: Result) -> None:
    if notes := progress.blocking_notes(result):
        pytest.fail("\n".join(note.text for note in notes), pytrace=False)


@pytest.mark.parametrize(("function", "check"), CHECKS)
def test_code(result: Result, function: str, check: str) -> None:
    item = _item(result, function)
    (outcome,) = (each for each in item.checks if each.name == check)
    # Changing an argument fails no one check, so it is reported with the first.
    only_changes_arguments = item.status != "right" and all(each.passed for each in item.checks)
    if not outcome.passed or (only_changes_arguments and outcome is item.checks[0]):
        pytest.fail(f"{outcome.claim}\n{progress.detail(item)}", pytrace=False)


@pytest.mark.parametrize("check", PROPERTIES, ids=lambda check: f"{check.exercise}-{check.name}")
def test_live(result: Result, script: Script, session: Session, check: Check) -> None:
    item = _item(result, check.exercise)
    if item.status in ("not attempted", "timed out", "crashed"):
        pytest.fail(progress.detail(item), pytrace=False)

    (exercise,) = (each for each in RELEASE.frozen.exercises if each.name == check.exercise)
    (model,) = (each.public[-1] for each in exercise.checks if each.name == check.name)

    @functools.cache
    def reply_to(call: bytes) -> Reply:
        return session.call(check.exercise, [call], Way())[0]

    def fault_on(inputs: tuple[object, ...]) -> Fault | None:
        assert check.test
        return judge_property(check.test, pack(inputs), reply_to, model)

    try:
        smallest = hypothesis.find(
            strategy(check.inputs), lambda inputs: bool(fault_on(inputs)), settings=_LIVE
        )
    except NoSuchExample:
        return
    fault = fault_on(smallest)
    assert fault
    lines = [check.claim, f"Smallest failing call: {show_call(check.exercise, fault.call)}"]
    if fault.error:
        lines += [*show_lines(script.source, fault.error.lines), show_error(fault.error)]
    else:
        lines += [f"You gave: {show_value(fault.actual)}", fault.message]
    pytest.fail("\n".join(lines), pytrace=False)


@pytest.mark.parametrize("question", QUESTIONS)
def test_answers(result: Result, question: str) -> None:
    item = _item(result, question)
    if item.part == "B" and not result.sheet_of:
        pytest.fail(route.get_sheet(RELEASE.frozen), pytrace=False)
    if not progress.is_done(item):
        pytest.fail("\n".join(progress.item_lines(item)), pytrace=False)


def _item(result: Result, name: str) -> Item:
    return next(item for item in result.items if item.id == name)
