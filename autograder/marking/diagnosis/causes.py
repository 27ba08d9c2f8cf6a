"""Goes through a function's failed checks, and finds as few causes as explain them all."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from autograder.definitions.typeset import listed
from autograder.marking.diagnosis import known, remedies, results, traits
from autograder.marking.diagnosis.cause import SEVERAL, Cause
from autograder.marking.diagnosis.relations import numbers_in
from autograder.marking.showing import place
from autograder.marking.trials import Miss, Outcome, Runner, Trial
from autograder.model.release import FrozenCheck
from autograder.sandbox.values import pack, unpack

STEPS = 1_000_000  # In one call. An experiment must not wait on a loop that never ends.
_LEAST_TEXTBOOK_CASES = 8


@dataclass(frozen=True)
class Context:
    """What is known of the rest of the file."""

    source: str
    earlier: Sequence[str]  # The exercises before this one.
    charged: Container[str]  # The slips and rules that have cost points in those.
    may_edit: bool = True  # Trying edits is by far the slowest means.


@dataclass(frozen=True)
class Diagnosis:
    cause: Cause
    evidence: Trial  # Its first check, without the cases that earlier causes explain.
    trials: list[Trial] = field(default_factory=list)  # Every check that fails by it.

    def explains(self, check: FrozenCheck, miss: Miss) -> bool:
        """One line that raises one error is one slip, whatever the input."""
        crashes = {fault.crash for _, fault in self.evidence.misses if fault.crash}
        return miss.fault.crash in crashes or self.cause.explains(check, miss)


def diagnose(
    runner: Runner, trials: Sequence[Trial], context: Context
) -> tuple[list[Diagnosis], bool]:
    """The causes, and whether the function shows real work even if none of them is one slip."""
    found: list[Diagnosis] = []
    stops = any(fault.was_stopped for trial in trials for _, fault in trial.misses)
    runner = runner.but(steps=STEPS)
    is_textbook = not stops and _is_right_on_the_textbook_case(runner, trials[0])
    works = is_textbook or any(map(_is_mostly_right, trials))
    for trial in (each for each in trials if not each.passed):
        check = trial.check
        blamed = [
            next((each for each in found if each.explains(check, miss)), None)
            for miss in trial.misses
        ]
        if blamed[0] and all(blamed):
            blamed[0].trials.append(trial)
            continue
        left = trial if stops else _unexplained(runner, trial, found)
        if check.rule in context.charged and not any(fault.error for _, fault in left.misses):
            cause = Cause("", slip=str(check.rule))
        elif stops:
            cause = Cause("", lambda check, miss: miss.fault.was_stopped)
        else:
            cause = _best(_tries(runner, left, trials, context, works))
            if not cause.slip and not cause.is_trivial:
                more = _description(runner, left, trials[0], context.source, is_textbook)
                cause = replace(cause, statement=" ".join([cause.statement, *more]).strip())
        if not cause.slip and trial is trials[0]:
            # Until the main check passes, the others can show nothing new.
            cause = replace(cause, explains=lambda check, miss: True)
        found.append(Diagnosis(cause, left, [trial]))
        runner = cause.mended or runner
    works |= any(each.cause.shows_work for each in found)
    return found, works or _has_a_right_part(runner, trials[0]) or (
        not stops and _is_right_beyond_guessing(runner, trials[0])
    )


def _best(tries: Iterable[Cause | None]) -> Cause:
    """The first that accounts for the whole check; or else the first that says anything."""
    partial = []
    for cause in filter(None, tries):
        if cause.slip or cause.is_trivial:
            return cause
        partial.append(cause)
    return max(partial, key=lambda cause: cause.shows_work, default=Cause(""))


def _tries(
    runner: Runner, trial: Trial, trials: Sequence[Trial], context: Context, works: bool
) -> Iterator[Cause | None]:
    """The surest and cheapest means first."""
    yield known.own_mistake(runner, trial, trials)
    yield results.no_work(runner, trial) if trials[0].check is trial.check else None
    yield remedies.kept_between_calls(runner, trial, trials)
    yield known.named_by_property(trial)
    yield known.inherited_mistake(runner, trial, trials, context.charged)
    yield known.symptom(runner, trial)
    yield results.related(runner, trial)
    yield remedies.other_arguments(runner, trial, trials)
    yield traits.right_when(runner, trial, trials, works)
    if context.may_edit:
        yield remedies.small_edit(runner, trial, trials, context.source, context.earlier)
    yield results.related_to_a_mistake(runner, trial)


def _unexplained(runner: Runner, trial: Trial, found: Sequence[Diagnosis]) -> Trial:
    """The check with its ladder, run with the mends so far, less what the other causes explain."""
    check, scored = trial.check, trial.scored
    if any(each.cause.mended for each in found):
        scored = runner.outcomes(check, check.public + check.hidden)

    def is_new(outcome: Outcome) -> bool:
        case, fault = outcome
        return not fault or not any(e.explains(check, Miss(case, fault)) for e in found)

    ladder = runner.outcomes(check, check.public_ladder + check.hidden_ladder)
    finished = (each for each in ladder if not (each.fault and each.fault.was_stopped))
    left = Trial(check, tuple(filter(is_new, scored)), tuple(filter(is_new, finished)))
    return trial if left.passed else left


def _description(
    runner: Runner, trial: Trial, main: Trial, source: str, is_textbook: bool
) -> Iterator[str]:
    """What can still be said when no one slip was found."""
    is_main = trial.check is main.check
    if not is_main:
        start = "It is right on ordinary calls, but" if main.passed else "It also"
        yield f'{start} fails the check "{trial.check.claim}"'
    elif is_textbook:
        yield "It is right on our simplest calls, but not on all the others."
    if is_main and (unused := [f"`{name}`" for name in remedies.unused_arguments(runner, trial)]):
        yield f"Its result stays the same when we change {listed(unused)}."
    crashes = Counter(fault.crash[1] for _, fault in trial.misses if fault.crash)
    for line, count in crashes.most_common(1):
        yield f"In {count} of our calls, it stops with an error at {place(source, line)}."
        if trait := traits.never_with(runner, trial, lambda fault: bool(fault.error)):
            yield f"That never happens when {trait}."
    yield from results.right_parts(runner, trial)
    if is_main:  # The other checks have special inputs, on which a sign can show by chance.
        yield from results.signs(runner, trial)


def _is_right_on_the_textbook_case(runner: Runner, first: Trial) -> bool:
    ladder = first.check.public_ladder + first.check.hidden_ladder
    cases = [case for case in ladder if case.is_textbook]
    if len(cases) < _LEAST_TEXTBOOK_CASES or len({case.outputs for case in cases}) < 2:
        return False
    return first.passed or not any(fault for _, fault in runner.outcomes(first.check, cases))


def _is_mostly_right(trial: Trial) -> bool:
    """Most cases right, with several different answers: more than a constant or a look-up gives.

    The staff run counts hidden cases only. Checks of one rule have too few answers to guess from.
    """
    if trial.check.is_property or trial.check.rule:
        return False
    outcomes = trial.scored[len(trial.check.public) if trial.check.hidden else 0 :]
    right = [case.outputs for case, fault in outcomes if not fault]
    return 3 * len(right) >= 2 * len(outcomes) and len(set(right)) >= SEVERAL


def _is_right_beyond_guessing(runner: Runner, first: Trial) -> bool:
    """Several different answers with decimals in them, on cases that the student has not seen."""
    check = first.check
    cases = (check.hidden + check.hidden_ladder) or check.public
    right = {case.outputs[0] for case, fault in runner.outcomes(check, cases) if not fault}
    worked = [each for each in right if any(n and n % 1 for n in numbers_in(unpack(each)))]
    return not check.is_property and len(worked) >= SEVERAL


def _has_a_right_part(runner: Runner, first: Trial) -> bool:
    """One that is neither a constant nor an argument."""
    wrong, size = results.wrong_parts(runner, first)
    pairs = [(unpack(case.inputs), unpack(case.outputs[0])) for case, _ in first.misses]
    for at in set(range(size)).difference(wrong):
        worked = {
            pack(right[at]) for given, right in pairs if pack(right[at]) not in map(pack, given)
        }
        if len(worked) >= SEVERAL:
            return True
    return False
