"""Draws each check's inputs once, with witnesses for the known mistakes, and freezes them."""

import hashlib
import random
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass

import hypothesis
import msgspec
from hypothesis.errors import NoSuchExample, Unsatisfiable

from autograder.course.release.ladder import draw_ladder
from autograder.course.release.reference import Reference
from autograder.definitions.checks import Check, Mistake
from autograder.definitions.inputs import Arguments, strategy
from autograder.marking.comparing import Comparer
from autograder.marking.mistakes import SEVERAL, exposes, wrong_output
from autograder.model.assignment import Assignment
from autograder.model.release import Case, Exercise, FrozenCheck, Hint, Tolerance, has_raised
from autograder.sandbox.values import Other, pack, parts_of, unpack_call

# For each tier, public and hidden.
VALUE_CASES = 14
PROPERTY_CASES = 6

_SETTINGS = hypothesis.settings(
    database=None,
    deadline=None,
    derandomize=False,
    suppress_health_check=list(hypothesis.HealthCheck),
    verbosity=hypothesis.Verbosity.quiet,
)


@dataclass(frozen=True)
class _Job:
    reference: Reference
    mistakes: list[Mistake]
    comparer: Comparer
    seed: int

    @property
    def check(self) -> Check:
        return self.reference.check

    def wrong_output(self, mistake: Mistake, inputs: bytes, expected: bytes) -> bytes | None:
        return wrong_output(mistake.function, self.comparer, inputs, expected)

    def raises(self, mistake: Mistake, inputs: bytes) -> bool:
        return has_raised(self.wrong_output(mistake, inputs, pack(None)))

    def exposes(self, mistake: Mistake, inputs: bytes) -> bool:
        expected = next(iter(self.reference.calls(inputs).values()))
        return exposes(mistake.function, self.check.test, self.comparer, inputs, expected)


def freeze_exercise(
    assignment: Assignment, name: str, seed: str, tolerance: Tolerance, earlier: Exercise | None
) -> Exercise:
    """Inputs in `earlier` are kept. Outputs are always worked out afresh."""
    mistakes = [m for m in assignment.declared(Mistake) if m.exercise == name]
    comparer = Comparer(tolerance, assignment.aligner(name))
    kept = {c.name: c for c in earlier.checks if _is_whole(c)} if earlier else {}
    checks: list[FrozenCheck] = []
    with warnings.catch_warnings(action="ignore"):  # Mistakes divide by zero, and worse.
        for check in assignment.checks(name):
            digest = hashlib.sha256(f"{seed}:{name}:{check.name}".encode()).digest()
            job = _Job(
                Reference(assignment, check), mistakes, comparer, int.from_bytes(digest[:16])
            )
            frozen = _freeze_check(job, assignment.is_public(check), kept.get(check.name))
            checks.append(_with_ladder(job, frozen, kept.get(check.name), is_first=not checks))
    hints = {m.name: m.hint for m in reversed(assignment.declared(Mistake)) if m.hint}
    return Exercise(
        name,
        sum(check.points for check in checks),
        tuple(_without_repeats(checks)),
        tuple(Hint(m.name, m.hint or hints.get(m.name, ""), m.trivial) for m in mistakes),
        assignment.settings.points_for(name),
    )


def _is_whole(check: FrozenCheck) -> bool:
    """Format 1 stored words about an argument that it could not carry."""
    parts = (part for case in check.hidden for part in parts_of(unpack_call(case.inputs)))
    return not any(isinstance(part, Other) for part in parts)


def _freeze_check(job: _Job, is_public: bool, earlier: FrozenCheck | None) -> FrozenCheck:
    check = job.check
    count = VALUE_CASES if check.test is None else PROPERTY_CASES
    if earlier:
        public, hidden = (
            [job.reference.again(c.inputs) for c in tier]
            for tier in (earlier.public, earlier.hidden)
        )
    else:
        public, hidden = _draw(job, job.seed, count) if is_public else [], []
        hidden = _draw(job, job.seed + 1, count if is_public else 2 * count)
    for inputs in public + hidden:
        job.reference.refuse_a_misfit(inputs, is_released=earlier is not None)
    if not is_public:
        public, hidden = [], public + hidden
    shown = public if is_public else hidden
    for mistake in job.mistakes:
        if mistake.caught_by == check.name:
            shown += _witnesses(job, mistake, shown, shrink_anyway=earlier is None)
    return FrozenCheck(
        check.name,
        check.claim,
        check.points,
        check.test is not None,
        check.rule,
        tuple(_case(job, inputs, is_public=True) for inputs in sorted(set(public), key=_size)),
        tuple(_case(job, inputs, is_public=False) for inputs in sorted(set(hidden), key=_size)),
    )


def _with_ladder(
    job: _Job, check: FrozenCheck, earlier: FrozenCheck | None, is_first: bool
) -> FrozenCheck:
    if earlier and earlier.hidden_ladder:
        tiers = [
            [(job.reference.again(case.inputs), case.is_textbook) for case in tier]
            for tier in (earlier.public_ladder, earlier.hidden_ladder)
        ]
    else:
        drawn = draw_ladder(job.reference.draw, job.seed, is_first and not check.is_property)
        taken = {case.inputs for case in check.hidden}
        new = [each for each in drawn.items() if each[0] not in taken]
        tiers = [new[::2], new[1::2]] if check.public else [[], new]
    public = tuple(_rungs(job, tiers[0], is_public=True))
    hidden = tuple(_rungs(job, tiers[1], is_public=False))
    return msgspec.structs.replace(check, public_ladder=public, hidden_ladder=hidden)


def _rungs(job: _Job, drawn: list[tuple[bytes, bool]], is_public: bool) -> Iterator[Case]:
    for inputs, is_textbook in drawn:
        with suppress(Exception):  # The reference was not written for these inputs either.
            yield msgspec.structs.replace(_case(job, inputs, is_public), is_textbook=is_textbook)


def _draw(job: _Job, seed: int, count: int) -> list[bytes]:
    """Hypothesis starts small and repeats itself, so draw extra and keep a spread of sizes."""
    drawn: set[bytes] = set()

    @hypothesis.seed(seed)
    @hypothesis.settings(_SETTINGS, max_examples=3 * count, phases=[hypothesis.Phase.generate])
    @hypothesis.given(strategy(job.reference.draw, _salt(seed)))
    def collect(inputs: Arguments) -> None:
        drawn.add(job.reference.packed(inputs, "draws"))

    try:
        collect()
    except Unsatisfiable:
        raise job.reference.fault("rejects all of its own inputs. Loosen its `assume`.") from None
    return random.Random(seed).sample(sorted(drawn), min(count, len(drawn)))


def _witnesses(job: _Job, mistake: Mistake, have: list[bytes], shrink_anyway: bool) -> list[bytes]:
    """Enough further inputs for the mistake to be caught and named."""
    found: list[bytes] = []
    missing = SEVERAL - sum(job.exposes(mistake, inputs) for inputs in set(have))

    def is_new_witness(inputs: bytes) -> bool:
        is_taken = inputs in found or (missing > 0 and inputs in have)
        return not is_taken and job.exposes(mistake, inputs)

    for attempt in range(max(missing, shrink_anyway)):
        found += _find(job, attempt, is_new_witness)
    # Code that raises on nearly every input cannot be told from other broken code.
    if job.check.test is None:
        runs = [inputs for inputs in {*have, *found} if not job.raises(mistake, inputs)]
        if len(runs) < SEVERAL and not any(job.exposes(mistake, inputs) for inputs in runs):
            found += _find(
                job, SEVERAL, lambda x: job.exposes(mistake, x) and not job.raises(mistake, x)
            )
    return found


def _find(job: _Job, attempt: int, is_wanted: Callable[[bytes], bool]) -> list[bytes]:
    """One input, shrunk on the first attempt; or none, which `verify` will report if it matters."""
    phases = [hypothesis.Phase.generate, hypothesis.Phase.shrink][: 1 if attempt else 2]
    try:
        witness = hypothesis.find(
            strategy(job.reference.draw, _salt(job.seed + 2 * attempt)),
            lambda inputs: is_wanted(pack(inputs)),
            settings=hypothesis.settings(_SETTINGS, max_examples=300, phases=phases),
            random=random.Random(job.seed + attempt),
        )
    except NoSuchExample:
        return []
    return [pack(witness)]


def _case(job: _Job, inputs: bytes, is_public: bool) -> Case:
    """Staff run the known mistakes themselves. A student's check needs their stored outputs."""
    calls = job.reference.calls(inputs)
    mistakes = job.mistakes if is_public and not job.check.test else []
    outputs = (job.wrong_output(mistake, inputs, calls[inputs]) for mistake in mistakes)
    wrong = {at: output for at, output in enumerate(outputs) if output is not None}
    return Case(inputs, tuple(calls), tuple(calls.values()), wrong)


def _without_repeats(checks: list[FrozenCheck]) -> list[FrozenCheck]:
    """A case that is public in any check is not hidden."""
    public = {case.inputs for check in checks for case in check.public}
    return [
        msgspec.structs.replace(c, hidden=tuple(h for h in c.hidden if h.inputs not in public))
        for c in checks
    ]


def _salt(seed: int) -> int:
    """Unrelated from one seed to the next, so that public inputs say nothing of hidden ones."""
    return int.from_bytes(hashlib.sha256(str(seed).encode()).digest()[:8])


def _size(inputs: bytes) -> tuple[int, int, bytes]:
    return (
        len(inputs),
        len(repr([getattr(a, "tolist", int)() for a in unpack_call(inputs)])),
        inputs,
    )
