"""Goes through a function's failed checks, and finds as few causes as explain them all."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field, replace

from autograder.definitions.typeset import listed
from autograder.marking.diagnosis import known, real_work, remedies, results, traits
from autograder.marking.diagnosis.cause import MORE, Cause
from autograder.marking.showing import place
from autograder.marking.trials import Miss, Outcome, Runner, Trial
from autograder.model.release import FrozenCheck

STEPS = 1_000_000  # In one call. An experiment must not wait on a loop that never ends.
_ENDLESS_STEPS = 100_000


@dataclass(frozen=True)
class Context:
    """What is known of the rest of the file."""

    source: str
    earlier: Sequence[str]  # The exercises before this one.
    charged: Container[str]  # The slips and rules that have cost points in those.
    may_edit: bool = True  # Trying edits is by far the slowest means.


@dataclass(frozen=True, eq=False)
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
    """The causes, and whether the function holds real work."""
    main, runner, found = trials[0], runner.but(steps=STEPS), list[Diagnosis]()
    stops = any(fault.was_stopped for trial in trials for _, fault in trial.misses)
    is_textbook = not stops and real_work.is_right_on_the_textbook_case(runner, main)
    works = is_textbook or any(map(real_work.is_mostly_right, trials))
    for trial in (each for each in trials if not each.passed):
        blamed = [
            next((each for each in found if each.explains(trial.check, miss)), None)
            for miss in trial.misses
        ]
        if blamed[0] and all(blamed):
            blamed[0].trials.append(trial)
            continue
        left = trial if stops else _unexplained(runner, trial, found)
        if trial.check.rule in context.charged and not any(f.error for _, f in left.misses):
            cause = Cause("", slip=str(trial.check.rule))
        elif stops:
            cause = known.own_mistake(runner, left, trials) or _endless(
                runner, left, context.source
            )
        else:
            cause = _cause(runner, left, trials, context, works, is_textbook)
        if trial is main and not cause.slip:
            # Until the main check passes, the others can show nothing new.
            cause = replace(cause, explains=lambda check, miss: True)
        found.append(Diagnosis(cause, left, [trial]))
        runner = cause.mended or runner
    first = found[0].cause
    if main.passed or first.is_trivial:
        return found, main.passed
    works = (
        works or bool(first.slip) or first.shows_work or real_work.has_a_right_part(runner, main)
    )
    return found, works or (not stops and real_work.is_right_beyond_guessing(runner, main))


def _cause(
    runner: Runner,
    trial: Trial,
    trials: Sequence[Trial],
    context: Context,
    works: bool,
    is_textbook: bool,
) -> Cause:
    """The first that accounts for the whole check; or else all that can be said of it."""
    is_main = trial.check is trials[0].check
    unused = remedies.unused_arguments(runner, trial) if is_main else []
    named = known.own_mistake(runner, trial, trials)
    if named and len(unused) > 1:  # So much is left out that this is more than a slip.
        return replace(named, slip="", shows_work=runner.parameters(trial.check)[0] not in unused)
    if named:
        return named
    if trivial := results.no_work(runner, trial) if is_main else None:
        # Real work can give a constant too, as with `is` for `==`.
        edit = remedies.small_edit(runner, trial, trials, context.source, context.earlier)
        return edit if edit and edit.slip else trivial
    partial = []
    for cause in filter(
        None, _tries(runner, trial, trials, context, works) if len(unused) < 2 else ()
    ):
        if cause.slip:
            return cause
        partial.append(cause)
    best = max(partial, key=lambda cause: cause.shows_work, default=Cause(""))
    more = _description(runner, trial, trials[0], context.source, is_textbook, unused)
    return replace(best, statement=" ".join([best.statement, *more]).strip())


def _endless(runner: Runner, trial: Trial, source: str) -> Cause:
    stopped = [miss for miss in trial.misses if miss.fault.was_stopped]
    fault = (
        runner.but(steps=_ENDLESS_STEPS).fault(trial.check, stopped[0].case) if stopped else None
    )
    statement = ""
    if fault and fault.crash and fault.was_stopped:
        where = place(source, fault.crash[1])
        statement = f"After {_ENDLESS_STEPS:,} steps, it was still running near {where}."
    return Cause(statement, lambda check, miss: miss.fault.was_stopped)


def _tries(
    runner: Runner, trial: Trial, trials: Sequence[Trial], context: Context, works: bool
) -> Iterator[Cause | None]:
    """The surest and cheapest means first."""
    yield remedies.kept_between_calls(runner, trial, trials)
    yield known.named_by_property(runner, trial)
    yield known.inherited_mistake(runner, trial, trials, context.charged)
    yield known.symptom(runner, trial)
    yield results.related(runner, trial)
    yield remedies.other_arguments(runner, trial, trials)
    yield traits.right_when(runner, trial, trials, works)
    if context.may_edit:
        yield remedies.small_edit(runner, trial, trials, context.source, context.earlier)
    yield results.related_to_a_mistake(runner, trial)
    # On the textbook cases, one of two slips may show alone.
    simplest = Trial(trial.check, tuple(each for each in trial.ladder if each.case.is_textbook))
    if simplest.misses and (
        first := known.own_mistake(runner, simplest, [simplest])
        or known.inherited_mistake(runner, simplest, [simplest], context.charged)
        or results.related(runner, simplest)
    ):
        statement = f"{first.statement} {MORE}"
        yield Cause(
            statement, name=first.name, shows_work=not first.is_trivial, shows_on=first.shows_on
        )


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
    runner: Runner, trial: Trial, main: Trial, source: str, is_textbook: bool, unused: list[str]
) -> Iterator[str]:
    """What can still be said when no one slip was found."""
    is_main = trial.check is main.check
    if not is_main:
        start = "It is right on ordinary calls, but" if main.passed else "It also"
        yield f'{start} fails the check "{trial.check.claim}"'
    elif is_textbook:
        yield "It is right on our simplest calls, but not on all the others."
    if names := [f"`{name}`" for name in unused]:
        yield f"Its result stays the same when we change {listed(names)}."
    crashes = Counter(fault.crash[1] for _, fault in trial.misses if fault.crash)
    for line, count in crashes.most_common(1):
        yield f"In {count} of our calls, it stops with an error at {place(source, line)}."
        if trait := traits.never_with(runner, trial, lambda fault: bool(fault.error)):
            yield f"That never happens when {trait}."
    yield from results.right_parts(runner, trial)
    if is_main:  # The other checks have special inputs, on which a sign can show by chance.
        yield from results.signs(runner, trial)
