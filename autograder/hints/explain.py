"""Finds as few causes as account for a function's failed checks, and puts each into words."""

from dataclasses import dataclass, field, replace

from autograder.definitions.typeset import listed
from autograder.hints import means
from autograder.hints.clue import OVERWRITES, Clue
from autograder.hints.examples import Shown, find_example, plainness
from autograder.marking.items import Cause
from autograder.marking.mistakes import listed_mistake
from autograder.marking.rule import CHANGES_AN_ARGUMENT, MISFITS, FunctionMark
from autograder.marking.showing import awkwardness, show_call, show_error, show_lines
from autograder.marking.trials import STEPS, Miss, Trial
from autograder.model.release import FrozenCheck
from autograder.model.result import Example, Reason
from autograder.sandbox.values import unpack_call

_FOR_AN_EXAMPLE = 8  # So many of the simpler cases are enough, once the mistake is known.
_OVERWRITES_ANY = (
    "Your function changes something that it was given, so the caller loses their data. "
    "Make a copy first, and change that."
)


def explain(mark: FunctionMark, source: str) -> list[Cause]:
    """Returns the cause of each cost, and any other slip that is certain."""
    explainer = _Explainer(mark, source)
    with mark.checked.runner.session.experimenting():
        if mark.near_miss:
            explainer.main_check()
        explainer.other_checks()
        explainer.other_error()
        explainer.misfit()
    explainer.changed_argument()
    return explainer.causes


@dataclass
class _Explainer:
    mark: FunctionMark
    source: str
    causes: list[Cause] = field(default_factory=list)
    shown: list[Shown] = field(default_factory=list)  # For each of those.

    def __post_init__(self) -> None:
        checked = self.mark.checked
        self.runner, self.trials = checked.runner.but(steps=STEPS), checked.trials
        self.changes_arguments = bool(checked.runner.changed)

    def main_check(self) -> None:
        near_miss, trial = self.mark.near_miss, self.trials[0]
        assert near_miss
        if clue := means.named(near_miss.mistake, near_miss.main, self.changes_arguments):
            clue = means.with_line(clue, near_miss.edit, self.source)
            self.add(clue, self.with_ladder(trial, _FOR_AN_EXAMPLE))
        elif trial.was_stopped:
            self.add(means.endless(near_miss.main, near_miss.edit, self.source), trial)
        else:
            trial, edit = self.with_ladder(trial), near_miss.edit
            if near_miss.mistake and not edit:  # Marking had no need to look for one.
                edit = means.mending_edit(self.runner, trial, [])
            self.add(means.unnamed(self.runner, trial, self.trials, edit, self.source), trial)

    def other_checks(self) -> None:
        """Names listed mistakes first, since one of those may account for several checks."""
        failed = [trial for trial in self.trials[1:] if not trial.passed]
        if self.mark.near_miss and not (self.mark.near_miss.mistake and self.shown[0].clue.name):
            return  # Two slips together can look like a third, unless the first one is known.
        for trial in failed:
            if not self.joins_a_cause(trial):
                mistake = listed_mistake(self.runner, trial, self.trials)
                clue = means.named(mistake, trial, self.changes_arguments)
                if clue and all(clue.name != each.clue.name for each in self.shown):
                    self.add(clue, self.with_ladder(trial, _FOR_AN_EXAMPLE))
        for trial in () if self.mark.near_miss else failed:
            if not self.joins_a_cause(trial):
                self.unnamed(trial)

    def unnamed(self, trial: Trial) -> None:
        if trial.was_stopped:
            self.add(Clue(""), trial)
            return
        trial = self.with_ladder(trial)
        edit = means.mending_edit(self.runner, trial, self.trials)
        self.add(means.unnamed(self.runner, trial, self.trials, edit, self.source), trial)

    def other_error(self) -> None:
        """Adds one kind of error that no cause has shown or accounts for."""
        said = {each.miss.fault.error.name for each in self.shown if each.miss.fault.error}
        unsaid = (
            (trial, miss.fault.crash)
            for trial in self.trials
            for miss in trial.misses
            if miss.fault.crash and miss.fault.crash[0] not in said and not miss.fault.was_stopped
            if not any(_accounts_for(each, trial.check, miss) for each in self.shown)
        )
        if found := next(unsaid, None):
            words = "This error happens on some calls, apart from what is said above."
            self.add(Clue(words, shows_on=lambda miss: miss.fault.crash == found[1]), found[0])

    def misfit(self) -> None:
        if misfits := self.mark.checked.misfits:
            words = f"It works with our {listed(misfits)}, but not with yours."
            failed = [trial for trial in self.mark.checked.own.trials() if not trial.passed]
            for trial in failed[:1]:
                self.add(Clue(words), trial)
                self.causes[-1].breaks[:] = [MISFITS]

    def changed_argument(self) -> None:
        runner = self.mark.checked.runner
        if same := [each for each in self.causes if each.reason.mistake == OVERWRITES.name]:
            same[0].breaks.append(CHANGES_AN_ARGUMENT)
        elif runner.changed:
            call = min(runner.changed, key=awkwardness)
            has_others = any(isinstance(each, list | set | dict) for each in unpack_call(call))
            words = _OVERWRITES_ANY if has_others else OVERWRITES.hint
            example = Example(show_call(runner.exercise.name, call), "", "")
            reason = Reason(words, mistake=OVERWRITES.name, example=example)
            self.causes.append(Cause(reason, [CHANGES_AN_ARGUMENT], statement=words))

    def joins_a_cause(self, trial: Trial) -> bool:
        """Returns whether the causes so far account for the check, which then joins one."""
        if any(trial.check.name in cause.breaks for cause in self.causes):
            return True
        pairs = list(zip(self.causes, self.shown, strict=True))
        blamed = [
            next((cause for cause, shown in pairs if _accounts_for(shown, trial.check, miss)), None)
            for miss in trial.misses
        ]
        if blamed[0] and all(blamed):
            blamed[0].breaks.append(trial.check.name)
        return all(blamed)

    def add(self, clue: Clue, trial: Trial) -> None:
        self.shown.append(shown := find_example(clue, trial, self.mark.checked.own))
        clue, fault = shown.clue, shown.miss.fault
        said = "" if clue.name else fault.message
        if fault.error:
            # A name that a failed line would have set is explained with that line.
            problems = self.runner.session.loaded.problems
            is_known = clue.name or any(fault.error.missing in each.names for each in problems)
            said = show_error(fault.error, with_advice=not is_known)
        lines = [clue.line] if clue.line else fault.error.lines if fault.error else []
        reason = Reason(
            f"{said} {clue.statement}".strip(),
            check=trial.check.name,
            mistake=clue.name,
            example=shown.example,
            traceback=show_lines(self.source, lines),
        )
        line = lines[-1] if lines else None
        self.causes.append(Cause(reason, [trial.check.name], line, clue.statement or said))

    def with_ladder(self, trial: Trial, most: int | None = None) -> Trial:
        """Returns the trial with its simpler cases too, unless the function may never end."""
        check = trial.check
        cases = sorted(check.public_ladder + check.hidden_ladder, key=plainness)
        cases = [] if trial.was_stopped else cases[:most]
        ladder = self.runner.outcomes(check, cases)
        finished = (each for each in ladder if not (each.fault and each.fault.was_stopped))
        return replace(trial, ladder=tuple(finished))


def _accounts_for(shown: Shown, check: FrozenCheck, miss: Miss) -> bool:
    """Returns whether the clue explains the miss, or showed the same error at the same line."""
    if miss.fault.crash and miss.fault.crash == shown.miss.fault.crash:
        return True
    return bool(shown.clue.explains and shown.clue.explains(check, miss))
