"""Says how a function's wrong results differ from the right ones, part by part."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from autograder.definitions.inputs import Arguments
from autograder.definitions.typeset import listed
from autograder.marking.comparing import WRONG_SHAPE, aligned
from autograder.marking.diagnosis import known, relations
from autograder.marking.diagnosis.cause import SEVERAL, Cause
from autograder.marking.diagnosis.relations import UNCHANGED, Relation
from autograder.marking.trials import Fault, Miss, Runner, Trial
from autograder.model.release import RAISED, Case, FrozenCheck
from autograder.sandbox.values import Other, pack, unpack, unpack_call
from autograder.text import printable

_WHOLE = None  # In place of the number of a part.
_Found = dict[int | None, Relation]


class _Pair(NamedTuple):
    got: Any
    wanted: Any
    call: Arguments


def wrong_parts(runner: Runner, trial: Trial) -> tuple[list[int], int]:
    """Which parts of a returned tuple are ever wrong, and how many there are. Else ([0], 1)."""
    if trial.check.is_property:
        return [0], 1
    wrong: set[int] = set()
    sizes = set()
    for case, fault in trial.misses:
        right = unpack(case.outputs[0])
        has_parts = isinstance(right, tuple) and isinstance(fault.actual, tuple | np.ndarray)
        if not has_parts or len(fault.actual) != len(right):
            return [0], 1
        sizes.add(len(right))
        for at, part in enumerate(fault.actual):
            alone = (*right[:at], part, *right[at + 1 :])
            if at not in wrong and runner.comparer.difference(alone, right, case.inputs):
                wrong.add(at)
    return (sorted(wrong), sizes.pop()) if wrong and len(sizes) == 1 else ([0], 1)


def no_work(runner: Runner, trial: Trial) -> Cause | None:
    """A constant, or an argument handed back. Either can be right by chance."""
    pairs = [_pair(runner, *each) for each in trial.outcomes if _has_a_value(each.fault)]
    if trial.check.is_property or len(pairs) < SEVERAL:
        return None
    found = _first(relations.echoes(runner.parameters(trial.check), pairs[0].got), pairs, _WHOLE)
    if not found:
        return None
    start = "The result" if len(pairs) == len(trial.outcomes) else "Where there is a result, it"
    words = f"is {pairs[0].got}." if isinstance(pairs[0].got, Other) else found.words
    return Cause(f"{start} {printable(words, 200)}", is_trivial=True)


def related(runner: Runner, trial: Trial) -> Cause | None:
    """The right result, but transposed, say; on every case of the check that gives a result."""
    pairs = [_pair(runner, *each) for each in trial.scored if _has_a_value(each.fault)]
    if not _is_evidence(trial, pairs) or not (
        found := _relations(runner.parameters(trial.check), pairs)
    ):
        return None

    return _as_cause(runner, found)


def _as_cause(runner: Runner, found: _Found) -> Cause:
    def shows_on(miss: Miss) -> bool:
        pair = _pair(runner, *miss)
        return not miss.fault.error and all(_holds(r, pair, at) for at, r in found.items())

    def explains(check: FrozenCheck, miss: Miss) -> bool:
        return not miss.fault.mistake if check.is_property else shows_on(miss)

    name = next((each.name for each in found.values() if each.name), None)
    cause = Cause(_words(found), explains, name or _words(found), name, shows_on=shows_on)
    # The named ones leave the numbers right.
    return replace(cause, costs_at_most=1) if all(r.name for r in found.values()) else cause


def related_to_a_mistake(runner: Runner, trial: Trial) -> Cause | None:
    """Two slips at once: what a known mistake gives, but transposed, say."""
    matches = []
    suspects = known.own_suspects(runner.release, runner.exercise.name)
    for suspect in () if trial.check.is_property else suspects:
        outputs = [(*each, suspect.output(each.case)) for each in trial.scored]
        if suspect.hint.trivial or sum(bool(output) for *_, output in outputs) < SEVERAL:
            continue
        usable = [each for each in outputs if _has_a_value(each[1]) and each[2] != RAISED]
        pairs = [_pair(runner, *each) for each in usable]
        if _is_evidence(trial, pairs) and (
            found := _relations(runner.parameters(trial.check), pairs)
        ):
            matches.append((len(found), suspect, found))
    fewest = min((count for count, *_ in matches), default=0)
    best = [(suspect, found) for count, suspect, found in matches if count == fewest]
    if not best:
        return None
    suspect, found = best[0]
    statement = f"{suspect.hint.hint} There is a second slip too. {_words(found)}"
    both = known.as_cause(suspect, runner), _as_cause(runner, found)
    return replace(
        both[0],
        statement=statement,
        explains=lambda check, miss: any(cause.explains(check, miss) for cause in both),
        slip=statement,
        count=2,
        shows_on=lambda miss: not miss.fault.error,
    )


def right_parts(runner: Runner, trial: Trial) -> Iterator[str]:
    wrong, size = wrong_parts(runner, trial)
    if right := [f"`result[{at}]`" for at in range(size) if at not in wrong]:
        others = listed(f"`result[{at}]`" for at in wrong)
        yield f"In this check it always gets {listed(right)} right, but not {others}."


def signs(runner: Runner, trial: Trial) -> Iterator[str]:
    """What many of the wrong results have in common, for each wrong part."""
    if trial.check.is_property:
        return
    wrong, size = wrong_parts(runner, trial)
    pairs = [_pair(runner, *miss) for miss in trial.misses if not miss.fault.error]
    for at in wrong if size > 1 else [_WHOLE]:
        off = [pair for pair in pairs if not _holds(UNCHANGED, pair, at)]
        for sign in relations.signs(runner.parameters(trial.check)):
            count = sum(_holds(sign, pair, at) for pair in off)
            if count >= max(SEVERAL, len(off) * sign.least_share):
                subject = "the result" if at is _WHOLE else f"`result[{at}]`"
                yield f"In {count} of our calls, {subject} {sign.words}"
                break


def _has_a_value(fault: Fault | None) -> bool:
    return not (fault and fault.error)


def _is_evidence(trial: Trial, pairs: Sequence[_Pair]) -> bool:
    # True and False cannot vary so much, so there it is the calls that must.
    is_yes_or_no = all(isinstance(pair.wanted, bool) for pair in pairs)
    seen = {fault.call if is_yes_or_no else pack(fault.actual) for _, fault in trial.misses}
    is_varied = len(seen) >= SEVERAL and (not is_yes_or_no or len({p.wanted for p in pairs}) > 1)
    return not trial.check.is_property and is_varied and 3 * len(pairs) >= len(trial.scored)


def _pair(runner: Runner, case: Case, fault: Fault | None, wanted: bytes | None = None) -> _Pair:
    right = unpack(case.outputs[0])
    target = unpack(wanted) if wanted else right
    got = aligned(fault.actual if fault else right, target, runner.comparer.align)
    return _Pair(got, target, unpack_call(case.inputs))


def _relations(parameters: Sequence[str], pairs: Sequence[_Pair]) -> _Found:
    """One for the whole result, or one for each wrong part; or none."""
    slips = [UNCHANGED, *relations.slips(parameters, pairs[0].call)]
    sizes = {len(pair.wanted) if isinstance(pair.wanted, tuple) else 0 for pair in pairs}
    size = sizes.pop() if len(sizes) == 1 else 0
    has_parts = all(isinstance(p.got, tuple | np.ndarray) and len(p.got) == size for p in pairs)
    for parts in (range(size), [_WHOLE]) if size and has_parts else ([_WHOLE],):
        found: _Found = {}
        for at in parts:
            if not (relation := _first(slips, pairs, at)):
                break
            found[at] = relation
        else:
            return {at: relation for at, relation in found.items() if relation is not UNCHANGED}
    return {}


def _words(found: _Found) -> str:
    subjects = ("The result" if at is _WHOLE else f"`result[{at}]`" for at in found)
    return " ".join(f"{s} {each.words}" for s, each in zip(subjects, found.values(), strict=True))


def _first(options: Iterable[Relation], pairs: Sequence[_Pair], at: int | None) -> Relation | None:
    return next((each for each in options if all(_holds(each, pair, at) for pair in pairs)), None)


def _holds(relation: Relation, pair: _Pair, at: int | None) -> bool:
    try:
        with np.errstate(all="ignore"):
            got, wanted = pair[:2] if at is _WHOLE else (pair.got[at], pair.wanted[at])
            if relation.is_of_numbers:
                got, wanted = relations.as_numbers(got), relations.as_numbers(wanted)
            return wanted is not None and bool(relation.holds(got, wanted, pair.call))
    except WRONG_SHAPE:
        return False
