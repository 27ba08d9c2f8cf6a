"""Runs one function on every frozen case, and records what happened on each."""

from dataclasses import dataclass
from typing import Any

from autograder.definitions.checks import Failure, Function
from autograder.marking.comparing import comparer_for, property_failure
from autograder.model.release import Case, Exercise, FrozenCheck, Release
from autograder.sandbox.messages import MAX_PRINTED, Error, Reply
from autograder.sandbox.session import Session, StandIns
from autograder.sandbox.values import NotPlain, pack, unpack


@dataclass(frozen=True, slots=True)
class Fault:
    """How one case went wrong."""

    message: str
    call: bytes
    actual: Any = None
    error: Error | None = None
    mistake: str | None = None


@dataclass(frozen=True)
class Trial:
    """One check, with None for each case that passed. Public cases come first."""

    check: FrozenCheck
    faults: tuple[Fault | None, ...]

    @property
    def cases(self) -> tuple[Case, ...]:
        return self.check.public + self.check.hidden

    @property
    def passed(self) -> bool:
        return not any(self.faults)

    @property
    def passed_public(self) -> bool | None:
        return not any(self.faults[: len(self.check.public)]) if self.check.public else None


@dataclass(frozen=True)
class Run:
    trials: tuple[Trial, ...]
    changed: bytes | None  # The first call after which an argument was different.
    printed: str
    asked: frozenset[str]
    unanswered: frozenset[str]


class _Raised(Exception):
    """Carries a student's exception out through a property."""


def run_exercise(
    release: Release, exercise: Exercise, session: Session, stand_ins: StandIns
) -> Run:
    # Public cases go first, so that a hang on a hidden one cannot change a public verdict.
    cases = [case for check in exercise.checks for case in check.public]
    cases += [case for check in exercise.checks for case in check.hidden]
    calls = list(dict.fromkeys(call for case in cases for call in case.calls))
    replies = dict(zip(calls, session.call(exercise.name, calls, stand_ins), strict=True))
    values = {call: None if reply.error else reply.value for call, reply in replies.items()}
    asked, unanswered = frozenset(session.asked), frozenset(session.unanswered)
    tests = {c.name: c.test for c in release.assignment.checks(exercise.name) if c.test}
    comparer = comparer_for(release, exercise.name)

    def reply_to(call: bytes) -> Reply:
        if call not in replies:  # A property that feeds the student's result back in.
            (replies[call],) = session.call(exercise.name, [call], stand_ins)
        return replies[call]

    def judge(check: FrozenCheck, case: Case) -> Fault | None:
        if tuple([values[call] for call in case.calls]) == case.outputs:
            return None  # Bit for bit what the reference gave, and the reference passes.
        if check.is_property:
            return judge_property(tests[check.name], case.inputs, reply_to)
        if error := replies[case.inputs].error:
            return Fault("", case.inputs, error=error)
        actual = _value(replies[case.inputs])
        problem = comparer.difference(actual, unpack(case.outputs[0]), case.inputs)
        return Fault(problem, case.inputs, actual) if problem else None

    trials = tuple(
        Trial(check, tuple(judge(check, case) for case in check.public + check.hidden))
        for check in exercise.checks
    )
    changed = next((call for call, reply in replies.items() if reply.changed_arguments), None)
    printed = "".join(reply.printed[:MAX_PRINTED] for reply in replies.values())
    return Run(trials, changed, printed, asked, unanswered)


def judge_property(test: Function, inputs: bytes, reply_to: Function) -> Fault | None:
    made: list[bytes] = []

    def implementation(*arguments: Any) -> Any:
        made.append(pack(arguments))
        if reply_to(made[-1]).error:
            raise _Raised
        return _value(reply_to(made[-1]))

    try:
        failure: Failure | None = property_failure(test, implementation, unpack(inputs))
    except _Raised:
        return Fault("", made[-1], error=reply_to(made[-1]).error)
    if failure is None:
        return None
    return Fault(str(failure), made[-1], _value(reply_to(made[-1])), mistake=failure.mistake)


def _value(reply: Reply) -> Any:
    try:
        return unpack(reply.value)
    except NotPlain:
        return "something that is not plain data"
