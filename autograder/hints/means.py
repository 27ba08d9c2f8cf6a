"""Tries each means of diagnosis on one failed check, the surest first."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from autograder.hints import results, traits
from autograder.hints.clue import OVERWRITES, Clue
from autograder.marking.mistakes import MatchedMistake
from autograder.marking.near_miss import textbook_cases
from autograder.marking.showing import place
from autograder.marking.small_edits import SmallEdit, passes, simplest_first, small_edits
from autograder.marking.trials import Runner, Trial
from autograder.sandbox.messages import TOO_MANY_STEPS


def named(mistake: MatchedMistake | None, trial: Trial, changes_arguments: bool) -> Clue | None:
    """Returns a listed mistake as a clue, if its own effect is seen. Not any crash will do."""
    if not mistake or not any(map(mistake.shows_on, trial.misses)):
        return None
    if mistake.hint.name == OVERWRITES.name and not changes_arguments:
        return None
    return Clue(mistake.hint.hint, mistake.hint.name, mistake.shows_on, mistake.explains)


def mending_edit(runner: Runner, trial: Trial, trials: Sequence[Trial]) -> SmallEdit | None:
    """Returns an edit that makes this check pass, and spoils no other."""
    checks = [(t.check, simplest_first(t)) for t in (trial, *trials) if t is trial or t.passed]
    for edit in small_edits(runner, simplest_first(trial)[0]):
        if all(passes(edit.runner, check, cases) for check, cases in checks):
            return edit
    return None


def unnamed(
    runner: Runner, trial: Trial, trials: Sequence[Trial], edit: SmallEdit | None, source: str
) -> Clue:
    """Returns what can be said of a slip that no author listed."""
    is_main = trial.check is trials[0].check
    if edit:
        related = results.related(runner, trial) or traits.right_when(runner, trial, trials)
        return with_line(related or Clue(""), edit, source)
    return (
        (results.no_work(runner, trial) if is_main else None)
        or results.related(runner, trial)
        or results.related_to_a_mistake(runner, trial)
        or _joined([*_observations(runner, trial, trials)])
    )


def with_line(clue: Clue, edit: SmallEdit | None, source: str) -> Clue:
    return _joined([clue, _look_at(edit, source)]) if edit else clue


def endless(main: Trial, edit: SmallEdit | None, source: str) -> Clue:
    """Returns where a function that was stopped was still running, or what would end it."""
    if edit:
        return _look_at(edit, source)
    for crash in (fault.crash for _, fault in main.misses):
        if crash and crash[0] == TOO_MANY_STEPS:
            return Clue(f"It was still running near {place(source, crash[1])}.")
    return Clue("")


def _look_at(edit: SmallEdit, source: str) -> Clue:
    """Returns the line, but never the edit itself: one that passes can be absurd."""
    line = edit.line()
    is_in_file = 1 <= line <= source.count("\n") + 1
    where = place(source, line) if is_in_file else "your imports"
    return Clue(
        f"Look at {where}: one small change there makes this check pass.",
        explains=lambda check, miss: not edit.runner.fault(check, miss.case),
        line=line if is_in_file else None,
    )


def _observations(runner: Runner, trial: Trial, trials: Sequence[Trial]) -> Iterator[Clue | None]:
    """Yields what can still be said when the cause was not found."""
    is_main, plain = trial.check is trials[0].check, textbook_cases(trial.check)
    if not is_main:
        yield Clue(f'It is right on ordinary calls, but fails the check "{trial.check.claim}"')
    if trait := traits.right_when(runner, trial, trials):
        yield trait
    elif plain and passes(runner, trial.check, plain):
        yield Clue("It is right on our simplest calls, but not on all the others.")
    yield results.parts_that_are_right(runner, trial)
    if is_main:  # The other checks have special inputs, on which a sign can show by chance.
        yield results.sign(runner, trial)


def _joined(clues: Sequence[Clue | None]) -> Clue:
    """Returns the last clue, with the words of them all, and only examples that show them all."""
    found = [Clue(""), *filter(None, clues)]
    return replace(
        found[-1],
        statement=" ".join(clue.statement for clue in found).strip(),
        name=next((clue.name for clue in found if clue.name), None),
        shows_on=lambda miss: all(clue.shows_on(miss) for clue in found),
    )
