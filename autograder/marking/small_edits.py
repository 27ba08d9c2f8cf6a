"""The small edits that are tried on a wrong function. Counts decide how many there are."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from autograder.marking.trials import Runner, Trial
from autograder.model.release import Case, FrozenCheck
from autograder.sandbox.limits import FEW_STEPS
from autograder.sandbox.messages import MAX_EDITS, WhichEdit

_MOST_STOPS = 10  # Of a worker, in a loop that sleeps or that catches the limit on steps.


@dataclass(frozen=True)
class SmallEdit:
    which: WhichEdit
    runner: Runner  # Runs the function with this edit.

    def line(self) -> int:
        """Returns the line that it changes, or 0 if it adds an import."""
        return self.runner.session.edit(self.which.function, self.which.number).line


def small_edits(runner: Runner, first_case: Case) -> Iterator[SmallEdit]:
    """Yields each edit of the function, and then of its helpers, once it has run on the case.

    Earlier exercises are not edited, since they have marks of their own.
    """
    session, name = runner.session, runner.exercise.name
    order = runner.release.frozen.functions
    reached = session.loaded.reached_from(name, stop_at=order[: order.index(name)])
    helpers = sorted(reached.intersection(session.loaded.helpers) - {name})
    stops = 0
    for function in [name, *helpers]:
        most = MAX_EDITS if function == name else MAX_EDITS // len(helpers)
        for number in range(min(session.edit(function, 0).count, most)):
            if session.is_out_of_time or stops == _MOST_STOPS:
                return
            which = WhichEdit(function, number)
            edited = runner.but(edit=which)
            edited.call(first_case.calls, FEW_STEPS)
            yield SmallEdit(which, edited)
            stops += any(each.error and each.error.stopped for each in edited.replies.values())


def simplest_first(trial: Trial) -> list[Case]:
    """Returns the check's cases, starting with those that rule a useless edit out soonest."""
    wrong = sorted(trial.misses, key=lambda miss: len(miss.fault.call))
    return [case for case, _ in wrong] + [case for case, fault in trial.scored if not fault]


def passes(runner: Runner, check: FrozenCheck, cases: Sequence[Case]) -> bool:
    """Returns whether every case is right. They are run in growing batches, to stop early."""
    batches = (cases[:1], cases[1:2], cases[2:6], cases[6:])
    return not any(fault for batch in batches for _, fault in runner.outcomes(check, batch))
