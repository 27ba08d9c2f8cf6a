"""The last question, which joins normalising, PCA and kNN. Students bring their own functions."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from assignments.common.penguins import penguins
from autograder.definitions import SHARE, Cell, Numbers, count_of, listed, question
from reference.limits.questions import slips

KS = (1, 3, 5, 7)


@dataclass(frozen=True)
class Outcome:
    captured: float
    captured_raw: float
    validation: dict[int, int]  # The mistakes, for each K.
    test: dict[int, int]
    test_size: int
    is_clear: bool  # Of near ties, which right solutions could break differently.


@cache
def outcome(every: int, first: int, components: int) -> Outcome:
    points, labels = penguins()
    rows = np.arange(len(labels))
    trains = rows % every == first
    scaled = points / points[trains].std(axis=0)
    variances, directions = np.linalg.eigh(np.cov(scaled[trains].T))
    raw = np.linalg.eigvalsh(np.cov(points[trains].T))
    codes = scaled @ directions[:, -components:]  # Centring would not change a distance.
    distances = np.linalg.norm(codes[:, np.newaxis] - codes[trains], axis=2)
    votes = np.eye(3)[labels[trains][distances.argsort()]].cumsum(axis=1)
    is_wrong = {k: votes[:, k - 1].argmax(axis=1) != labels for k in KS}
    validates, tests = ~trains & (rows % 2 == 0), ~trains & (rows % 2 == 1)
    return Outcome(
        float(variances[-components:].sum() / variances.sum()),
        float(raw[-components:].sum() / raw.sum()),
        {k: int(is_wrong[k][validates].sum()) for k in KS},
        {k: int(is_wrong[k][tests].sum()) for k in KS},
        int(tests.sum()),
        bool(np.diff(np.sort(distances[~trains]))[:, [k - 1 for k in KS]].min() > 1e-6),
    )


@question("B", practise=False)
def all_together(numbers: Numbers) -> tuple[str, list[Cell]]:
    """Normalising, PCA and kNN together."""
    every = numbers.choice("every", (7, 9, 11, 13, 15, 17, 19))
    first, components = numbers.integer("first", 0, every - 1), numbers.integer("components", 1, 2)
    found = outcome(every, first, components)
    best = min(KS, key=found.validation.__getitem__)
    numbers.require(found.is_clear)
    numbers.spread("k", best, KS)
    statement = (
        "Follow the four steps at the end of the lesson. With `rows = np.arange(342)`, your "
        f"training points are those where `rows % {every} == {first}`. Of the other points, those "
        "where `rows % 2 == 0` are for validation, and the rest are for the test. Keep "
        f"{('1 component', '2 components')[components - 1]}."
    )
    return statement, [
        Cell(
            "joined_share",
            "What share of the normalised training points' variance do you keep?",
            f"{found.captured:.15f}",
            f"After normalising, the share is {found.captured:.4f}.",
            points=2,
            slips={slips.NOT_NORMALISED: f"{found.captured_raw:.15f}"},
            expects=SHARE,
        ),
        Cell(
            "joined_k",
            f"Of K = {listed(KS)}, which makes the fewest mistakes on the validation points? If "
            "several do, give the smallest.",
            best,
            f"They make {listed(found.validation.values())} mistakes, so choose K = {best}.",
        ),
        Cell(
            "joined_wrong",
            f"With that K, how many of the {found.test_size} test points are wrong?",
            found.test[best],
            f"With K = {best}, the count is {found.test[best]}. The test points took no part in "
            "any choice, so this is a fair figure.",
            slips={slips.ACCURACY: found.test_size - found.test[best]},
            follows=lambda joined_k: found.test[joined_k],
            expects=count_of(found.test_size),
        ),
    ]
