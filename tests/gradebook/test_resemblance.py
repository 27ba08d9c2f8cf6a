"""The chance of a resemblance, against a count of every possible sheet."""

from itertools import product

import numpy as np
from numpy.testing import assert_allclose

from autograder.gradebook.resemblance import Fit, rarity


def test_the_chances_are_those_of_all_the_sheets():
    rng = np.random.default_rng(0)
    fits = [Fit(pool, rng.random(10) < share) for pool in range(3) for share in (0.2, 0.5, 0)]
    scores, chances = rarity(fits, np.array(list(product(range(10), repeat=3))))
    assert len(set(scores)) > 5
    assert_allclose(chances[scores], [np.mean(scores >= score) for score in scores])
