"""Audits that a function which could do an earlier one's job is held to that one's rules."""

from collections.abc import Iterator

from autograder.definitions.checks import Function, Mistake
from autograder.marking.comparing import comparer_for
from autograder.marking.mistakes import exposes
from autograder.marking.right_code import callers_of, with_one_replaced
from autograder.model.release import Exercise, Release


def rule_breakers(release: Release) -> Iterator[tuple[Exercise, Mistake, str, Function]]:
    """Yields each later function, written with a mistake inside it that breaks an earlier rule."""
    exercises = {exercise.name: exercise for exercise in release.frozen.exercises}
    rules = {(e.name, c.name): c.rule for e in exercises.values() for c in e.checks}
    for mistake in release.assignment.declared(Mistake):
        if rule := rules.get((mistake.exercise, mistake.caught_by)):
            for name, solution in callers_of(release, mistake.exercise).items():
                wrong = with_one_replaced(solution, mistake.exercise, mistake.function)[name]
                yield exercises[name], mistake, rule, wrong


def claim(release: Release) -> str:
    pairs = dict.fromkeys(f"{e.name} ({rule})" for e, _, rule, _ in rule_breakers(release))
    return f"later functions are checked on earlier rules: {', '.join(pairs)}" if pairs else ""


def faults(release: Release) -> Iterator[str]:
    for exercise, mistake, rule, wrong in rule_breakers(release):
        if not _is_caught(release, exercise, wrong):
            yield (
                f"{release.assignment.place_of(mistake.function.__name__)}: {exercise.name} earns "
                f"full marks if it does the job of {mistake.exercise} itself, with the mistake "
                f'{mistake.name}. Give {exercise.name} a check of the rule "{rule}".'
            )


def _is_caught(release: Release, exercise: Exercise, wrong: Function) -> bool:
    comparer = comparer_for(release, exercise.name)
    tests = {check.name: check.test for check in release.assignment.checks(exercise.name)}
    return any(
        exposes(wrong, tests[check.name], comparer, case.inputs, case.outputs[0])
        for check in exercise.checks
        for case in check.public + check.hidden
    )
