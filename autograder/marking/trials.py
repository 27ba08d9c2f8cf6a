"""Runs one function on frozen cases, and records what happened on each."""

import ast
import inspect
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache
from typing import Any, NamedTuple, Self

from autograder.definitions.checks import Failure, Function
from autograder.marking.comparing import Comparer, comparer_for, property_failure
from autograder.model.release import Case, Exercise, FrozenCheck, Release
from autograder.sandbox.conversions import like
from autograder.sandbox.messages import MAX_PRINTED, TOO_MANY_STEPS, Error, Reply
from autograder.sandbox.session import Session, Way
from autograder.sandbox.uses import compiled, use_in
from autograder.sandbox.values import NotPlain, Other, pack, unpack, unpack_call

STEPS = 1_000_000  # In one call. An experiment must not wait on a loop that never ends.
_MOST_ACCEPTED = 20_000
_SPARE_PARTS = 2000


@dataclass(frozen=True, slots=True)
class Fault:
    """How one case went wrong."""

    message: str
    call: bytes
    actual: Any = None
    error: Error | None = None
    mistake: str | None = None

    @property
    def was_stopped(self) -> bool:
        return bool(self.error and (self.error.stopped or self.error.name == TOO_MANY_STEPS))

    @property
    def crash(self) -> tuple[str, int] | None:
        """The kind of error, and the student's line that raised it."""
        return (self.error.name, self.error.lines[-1]) if self.error and self.error.lines else None


class Outcome(NamedTuple):
    case: Case
    fault: Fault | None


class Miss(NamedTuple):
    """An outcome that is wrong."""

    case: Case
    fault: Fault


@dataclass(frozen=True)
class Trial:
    """One check. Public cases come first. The ladder is climbed only if the check fails."""

    check: FrozenCheck
    scored: tuple[Outcome, ...]
    ladder: tuple[Outcome, ...] = ()

    @property
    def outcomes(self) -> tuple[Outcome, ...]:
        return self.scored + self.ladder

    @cached_property
    def misses(self) -> list[Miss]:
        """Those that fail the check."""
        return [Miss(case, fault) for case, fault in self.scored if fault]

    @property
    def all_misses(self) -> list[Miss]:
        return [Miss(case, fault) for case, fault in self.outcomes if fault]

    @property
    def passed(self) -> bool:
        return not self.misses

    @property
    def was_stopped(self) -> bool:
        return any(fault.was_stopped for _, fault in self.misses)

    @property
    def passed_public(self) -> bool | None:
        public = self.scored[: len(self.check.public)]
        return not any(fault for _, fault in public) if public else None


class _Raised(Exception):
    """Carries a student's exception out through a property."""


@dataclass(eq=False)
class Runner:
    """Calls one function in one way. Each call is made once."""

    release: Release
    exercise: Exercise
    session: Session
    way: Way
    replies: dict[bytes, Reply] = field(default_factory=dict, init=False)
    asked: set[str] = field(default_factory=set, init=False)
    unanswered: set[str] = field(default_factory=set, init=False)

    @property
    def comparer(self) -> Comparer:
        return comparer_for(self.release, self.exercise.name)

    def parameters(self, check: FrozenCheck) -> tuple[str, ...]:
        """The names of the arguments in this check's calls."""
        return _parameters(
            self.release, self.exercise.name, (check.public + check.hidden)[0].inputs
        )

    @property
    def changed(self) -> list[bytes]:
        """The calls after which an argument was different."""
        return [call for call, reply in self.replies.items() if reply.changed_arguments]

    @property
    def printed(self) -> str:
        return "".join(reply.printed[:MAX_PRINTED] for reply in self.replies.values())

    def but(self, session: Session | None = None, **way: Any) -> Self:
        """Returns a new runner, in another session or with some of its `Way` changed."""
        return replace(self, session=session or self.session, way=replace(self.way, **way))

    def trial(self, check: FrozenCheck) -> Trial:
        return Trial(check, self.outcomes(check, check.public + check.hidden))

    def trials(self) -> list[Trial]:
        checks = self.exercise.checks
        # Public cases go first, so that a hang on a hidden one cannot change a public verdict.
        cases = [case for check in checks for case in check.public]
        cases += [case for check in checks for case in check.hidden]
        self.call(call for case in cases for call in case.calls)
        self._forget_calls_not_made()
        return [self.trial(check) for check in checks]

    def _forget_calls_not_made(self) -> None:
        """Lets each other check run, after a stop. Not if the main check's first call stopped."""
        stopped = [call for call, r in self.replies.items() if r.error and r.error.stopped]
        for check in self.exercise.checks if stopped else ():
            own = {call for case in check.public + check.hidden for call in case.calls}
            is_hopeless = check is self.exercise.checks[0] and len(stopped) == len(self.replies)
            if stopped[0] in own:
                kept = (c for c in self.replies if is_hopeless or c in own or c not in stopped)
                self.replies = {call: self.replies[call] for call in kept}
                return

    def outcomes(self, check: FrozenCheck, cases: Sequence[Case]) -> tuple[Outcome, ...]:
        self.call(call for case in cases for call in case.calls)
        return tuple([Outcome(case, self.fault(check, case)) for case in cases])

    def fault(self, check: FrozenCheck, case: Case) -> Fault | None:
        values = tuple([self.reply_to(call).value for call in case.calls])
        if values == case.outputs:
            return None  # Bit for bit what the reference gave, and the reference passes.
        accepted, seen = (
            _accepted(self.release),
            (self.exercise.name, check.name, case.inputs, values),
        )
        if seen in accepted:
            return None
        replied = set()

        def reply_to(call: bytes) -> Reply:
            replied.add(call)
            return self.reply_to(call)

        fault = self._judge(check, case, reply_to)
        # A property that makes further calls rests on more than these values.
        if not fault and replied.issubset(case.calls) and len(accepted) < _MOST_ACCEPTED:
            accepted.add(seen)
        return fault

    def _judge(self, check: FrozenCheck, case: Case, reply_to: Function) -> Fault | None:
        if check.is_property:
            return judge_property(self.test_of(check), case.inputs, reply_to, case)
        if error := self.replies[case.inputs].error:
            return Fault("", case.inputs, error=error)
        expected = unpack(case.outputs[0])
        actual = like(expected, _value(self.replies[case.inputs], case), keeps_tuples=True)
        problem = self.comparer.difference(actual, expected, case.inputs)
        return Fault(problem, case.inputs, actual) if problem else None

    def are_alike(self, one: Fault, other: Fault) -> bool:
        if one.error or other.error:
            return bool(one.error and other.error and one.error.name == other.error.name)
        is_equal = pack(one.actual) == pack(other.actual)
        return is_equal or not self.comparer.difference(one.actual, other.actual, one.call)

    def result_in(self, miss: Miss) -> Any:
        """Returns what the failing call gave, in the student's own types."""
        return _value(self.reply_to(miss.fault.call), miss.case)

    def test_of(self, check: FrozenCheck) -> Function:
        return _test_of(self.release, self.exercise.name, check.name)

    def reply_to(self, call: bytes) -> Reply:
        if call not in self.replies:  # As when a property feeds the student's result back in.
            self.call([call])
        return self.replies[call]

    def call(self, calls: Iterable[bytes], steps: int | None = None) -> None:
        """Makes the calls that have not been made yet, with fewer steps if those are given."""
        if new := [call for call in dict.fromkeys(calls) if call not in self.replies]:
            way = replace(self.way, steps=steps) if steps else self.way
            replies = self.session.call(self.exercise.name, new, way)
            self.replies.update(zip(new, replies, strict=True))
            self.asked |= self.session.asked
            self.unanswered |= self.session.unanswered


def judge_property(test: Function, inputs: bytes, reply_to: Function, model: Case) -> Fault | None:
    """Runs a property. Arguments and results take the types that they have in `model`."""
    made: list[bytes] = []
    types = unpack(model.outputs[0])

    def implementation(*arguments: Any) -> Any:
        if (call := pack(arguments)) not in model.calls:
            call = pack(like(unpack_call(model.calls[0]), unpack(call)))
        made.append(call)
        if reply_to(call).error:
            raise _Raised
        return like(types, _value(reply_to(call), model))

    try:
        failure: Failure | None = property_failure(test, implementation, unpack_call(inputs))
    except _Raised:
        return Fault("", made[-1], error=reply_to(made[-1]).error)
    if failure is None:
        return None
    actual = like(types, _value(reply_to(made[-1]), model), keeps_tuples=True)
    return Fault(str(failure), made[-1], actual, mistake=failure.mistake)


def _value(reply: Reply, case: Case) -> Any:
    """Returns a worker's result, unless it is so much too large that judging it would stall us."""
    # Each part of the right result takes a byte or more, and a list of lists has up to four.
    most_parts = _SPARE_PARTS + 4 * max(map(len, case.outputs))
    try:
        return unpack(reply.value, most_parts)
    except NotPlain:
        return Other("something that is not plain data")


@lru_cache(maxsize=8)
def _accepted(release: Release) -> set[object]:
    """Right results that differ from the reference's, as by rounding. A class repeats them."""
    return set()


@cache
def _test_of(release: Release, exercise: str, check: str) -> Function:
    declared = release.assignment.checks(exercise)
    return next(each.test for each in declared if each.name == check and each.test)


@cache
def _parameters(release: Release, exercise: str, inputs: bytes) -> tuple[str, ...]:
    if use := use_in(unpack_call(inputs)):
        return tuple(inspect.signature(compiled(use)).parameters)[1:]
    stub = release.stubs.definitions[exercise]
    return tuple(each.arg for each in stub.args.args) if isinstance(stub, ast.FunctionDef) else ()
