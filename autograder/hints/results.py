"""Says how a function's wrong results differ from the right ones, part by part."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from autograder.definitions.inputs import Arguments
from autograder.definitions.typeset import listed
from autograder.hints import relations
from autograder.hints.clue import Clue
from autograder.hints.relations import UNCHANGED, Relation
from autograder.marking.comparing import WRONG_SHAPE, aligned
from autograder.marking.mistakes import SEVERAL, as_match, own_suspects
from autograder.marking.near_miss import right_parts
from autograder.marking.trials import Fault, Miss, Runner, Trial
from autograder.model.release import Case, FrozenCheck, has_raised
from autograder.sandbox.values import Other, pack, unpack, unpack_call
from autograder.text import printable

_WHOLE = None  # In place of the number of a part.
_Found = dict[int | None, Relation]


class _Pair(NamedTuple):
    got: Any
    wanted: Any
    call: Arguments


def no_work(runner: Runner, trial: Trial) -> Clue | None:
    """Returns a clue if the result is a constant, or an argument that is handed back."""
    pairs = [_pair(runner, *each) for each in trial.outcomes if _has_a_value(each.fault)]
    if trial.check.is_property or len(pairs) < SEVERAL:
        return None
    found = _first(relations.echoes(runner.parameters(trial.check), pairs[0].got), pairs, _WHOLE)
    if not found or pairs[0].got is None:  # That has words of its own.
        return None
    start = "The result" if len(pairs) == len(trial.outcomes) else "Where there is a result, it"
    words = f"is {pairs[0].got}." if isinstance(pairs[0].got, Other) else found.words
    statement = f"{start} {printable(words, 200)}"
    return Clue(statement, shows_on=_has_a_result, explains=lambda check, m: _has_a_result(m))


def related(runner: Runner, trial: Trial) -> Clue | None:
    """Returns a clue if each result is the right one transposed, say."""
    pairs = [_pair(runner, *each) for each in trial.scored if _has_a_value(each.fault)]
    found = _is_evidence(trial, pairs) and _relations(runner.parameters(trial.check), pairs)
    if not found:
        return None

    def shows_on(miss: Miss) -> bool:
        pair = _pair(runner, *miss)
        return _has_a_result(miss) and all(_holds(r, pair, at) for at, r in found.items())

    def explains(check: FrozenCheck, miss: Miss) -> bool:
        return not miss.fault.mistake if check.is_property else shows_on(miss)

    name = next((each.name for each in found.values() if each.name), None)
    return Clue(_words(found), name, shows_on, explains)


def related_to_a_mistake(runner: Runner, trial: Trial) -> Clue | None:
    """Returns a clue for two slips at once: what a listed mistake gives, but transposed, say."""
    matches = []
    suspects = own_suspects(runner.release, runner.exercise.name)
    for suspect in () if trial.check.is_property else suspects:
        outputs = [(*each, suspect.output(each.case)) for each in trial.scored]
        if suspect.hint.trivial or sum(bool(output) for *_, output in outputs) < SEVERAL:
            continue
        usable = [each for each in outputs if _has_a_value(each[1]) and not has_raised(each[2])]
        pairs = [_pair(runner, *each) for each in usable]
        found = _is_evidence(trial, pairs) and _relations(runner.parameters(trial.check), pairs)
        if found:
            matches.append((suspect, found))
    fewest = min((len(found) for _, found in matches), default=0)
    best = [(suspect, found) for suspect, found in matches if len(found) == fewest]
    if len({suspect.hint.name for suspect, _ in best}) != 1:
        return None
    suspect, found = best[0]
    statement = f"{suspect.hint.hint} With that mended, there is a second slip. {_words(found)}"
    return Clue(statement, suspect.hint.name, _has_a_result, as_match(suspect, runner).explains)


def parts_that_are_right(runner: Runner, trial: Trial) -> Clue | None:
    right, size = _parts(runner, trial)
    if not right:
        return None
    good = listed(f"`result[{at}]`" for at in sorted(right))
    others = listed(f"`result[{at}]`" for at in range(size) if at not in right)
    return Clue(f"In this check it always gets {good} right, but not {others}.")


def sign(runner: Runner, trial: Trial) -> Clue | None:
    """Returns something that many of the wrong results have in common."""
    right, size = _parts(runner, trial)
    pairs = {miss.fault.call: _pair(runner, *miss) for miss in trial.misses if _has_a_result(miss)}
    parts: list[int | None] = [at for at in range(size) if at not in right]
    for at in () if trial.check.is_property else parts or [_WHOLE]:
        off = {call: pair for call, pair in pairs.items() if not _holds(UNCHANGED, pair, at)}
        for each in relations.signs(runner.parameters(trial.check)):
            calls = [call for call, pair in off.items() if _holds(each, pair, at)]
            if len(calls) >= max(SEVERAL, len(off) * each.least_share):
                subject = "the result" if at is _WHOLE else f"`result[{at}]`"
                statement = (
                    f"In {len(calls)} of our {len(trial.scored)} calls, {subject} {each.words}"
                )
                return Clue(statement, shows_on=_is_one_of(calls))
    return None


def _is_one_of(calls: Sequence[bytes]) -> Callable[[Miss], bool]:
    return lambda miss: miss.fault.call in calls


def _parts(runner: Runner, trial: Trial) -> tuple[set[int], int]:
    """Returns the right parts of the result and its size, if it is always such a tuple."""
    results = [unpack(case.outputs[0]) for case, _ in trial.misses]
    results += [fault.actual for _, fault in trial.misses]
    sizes = {len(each) if isinstance(each, tuple) else 0 for each in results}
    if trial.check.is_property or len(sizes) != 1:
        return set(), 0
    right, size = right_parts(runner, trial.scored), sizes.pop()
    return (right, size) if len(right) < size else (set(), 0)


def _has_a_result(miss: Miss) -> bool:
    return _has_a_value(miss.fault)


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
