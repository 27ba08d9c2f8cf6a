"""Inputs on which each function must give the reference's values, and the hidden properties."""

import numpy as np

from assignments.pca.checks import right_angles
from autograder.definitions import Arguments, Draw, Function, holds, require, values
from reference.pca import solution

Array = np.ndarray


def well_separated(draw: Draw, points: Array) -> Array:
    """Each variance is clearly below the one before, so the data fixes each direction."""
    rank = min(len(points) - 1, points.shape[1])
    spreads = np.linalg.svd(solution.centre(points)[0], compute_uv=False)[:rank]
    draw.assume(spreads[-1] > 0.03 * spreads[0] > 0 and np.all(spreads[1:] < 0.9 * spreads[:-1]))
    return points


def tall_shape(draw: Draw) -> tuple[int, int]:
    columns = draw.choice((3, 4, 2, 5))
    return columns + draw.integer(1, 5), columns


def with_count(draw: Draw, points: Array) -> Arguments:
    return well_separated(draw, points), draw.integer(1, min(len(points) - 1, points.shape[1]))


def projection(draw: Draw, table: Array) -> Arguments:
    """Points, with a mean and directions that were not fitted to them."""
    columns = table.shape[1]
    # With as many directions as features, a missing transpose runs, and so it can be named.
    count = draw.choice((draw.integer(1, columns), draw.integer(1, columns), columns))
    return table[1:], table[0] * 1.0, right_angles(draw, count, columns)


@values("centre", points=3)
def decimal_columns(draw: Draw) -> Arguments:
    """It returns the points minus the mean of each column, and that mean."""
    return (draw.decimals(draw.choice((3, 2, 4, 6)), draw.choice((2, 3, 4, 1))),)


@values("centre", points=1)
def whole_number_columns(draw: Draw) -> Arguments:
    """The results keep their decimals when the points are whole numbers."""
    return (draw.whole_numbers(draw.integer(1, 6), draw.integer(1, 4)),)


@values("covariance", points=4)
def several_features(draw: Draw) -> Arguments:
    """Each entry is the covariance of two columns, dividing by m - 1."""
    points = draw.numbers(draw.choice((3, 2, 4, 7)), draw.integer(2, 4))
    draw.assume(np.ptp(points, axis=0).min() > 0)
    return (points,)


@values("covariance", points=1)
def one_feature(draw: Draw) -> Arguments:
    """With one column, the result is a 1 by 1 matrix. A column that never changes gives zeros."""
    points = well_separated(draw, draw.numbers(draw.integer(2, 6), 1))
    return (draw.choice((points, points, points, np.insert(points, 1, 5, axis=1))),)


@values("fit_pca", points=5)
def decimal_points(draw: Draw) -> Arguments:
    """It returns the mean, the leading directions as rows, and the variance along each."""
    return with_count(draw, draw.decimals(*tall_shape(draw)))


@values("fit_pca", points=1)
def equal_variances(draw: Draw) -> Arguments:
    """It is right when two variances are equal."""
    low = draw.integer(1, 9)
    reach = draw.choice(([low, low], [low, low, low + 3], [low + 2, low, low + 2]))
    points = np.vstack([np.diag(reach), -np.diag(reach)]) + draw.rng.integers(-9, 9, len(reach))
    return draw.rng.permutation(points) * 1.0, len(reach)


@values("fit_pca", points=2)
def awkward_tables(draw: Draw) -> Arguments:
    """It is right for whole numbers, for one feature, and for more features than points."""
    rows = draw.integer(2, 5)
    return with_count(draw, draw.whole_numbers(rows, draw.choice((rows + 1, rows, 1, 7))))


@values("fit_pca", points=1)
def constant_feature(draw: Draw) -> Arguments:
    """It is right when one feature never changes."""
    points, count = with_count(draw, draw.decimals(draw.integer(4, 7), 2))
    return np.insert(points, draw.integer(0, 2), 5, axis=1), count


@values("encode", points=3)
def decimal_codes(draw: Draw) -> Arguments:
    """Each code is the dot product of a component with the point minus the given mean."""
    return projection(draw, draw.decimals(draw.integer(3, 6), draw.choice((2, 3, 4, 5))))


@values("encode", points=1)
def whole_number_codes(draw: Draw) -> Arguments:
    """It is right for whole-number points, and for a single point."""
    table = draw.whole_numbers(draw.integer(2, 4), draw.integer(1, 4))
    points, mean, components = projection(draw, table)
    return points, mean + 0.5, components


@values("decode", points=4)
def points_from_codes(draw: Draw) -> Arguments:
    """Each point is the mean, plus each code times its component."""
    codes, mean, components = projection(draw, draw.numbers(draw.integer(2, 6), draw.integer(2, 5)))
    return codes[:, : len(components)], mean, components


@values("variance_captured", points=4)
def share_of_variance(draw: Draw) -> Arguments:
    """It returns the sum of the leading variances, divided by the sum of them all."""
    points = well_separated(draw, draw.numbers(*tall_shape(draw)))
    return points, draw.integer(1, points.shape[1] - 1)


@values("variance_captured", points=1)
def repeated_variances(draw: Draw) -> Arguments:
    """It is right for equal variances, for one feature, and for more features than points."""
    if draw.choice((False, False, True)):
        return equal_variances.inputs(draw)[0], 1
    rows = draw.integer(3, 5)
    return with_count(draw, draw.numbers(rows, draw.choice((rows + 1, 1, rows + 3))))


@values("reconstruction_error", points=4)
def total_squared_error(draw: Draw) -> Arguments:
    """It adds up the squared errors of all the points, for the given mean and directions."""
    table = draw.numbers(draw.integer(3, 7), draw.integer(2, 5))
    points, mean, components = projection(draw, table)
    return points, mean, components[: table.shape[1] - 1]


def points_and_rivals(draw: Draw) -> Arguments:
    points = well_separated(draw, draw.decimals(*tall_shape(draw)))
    return points, np.array([right_angles(draw, 1, points.shape[1]) for _ in range(3)])


@holds("fit_pca", points=1, given=points_and_rivals)
def codes_are_uncorrelated(fit_pca: Function, points: Array, rivals: Array) -> None:
    """The codes of the training points are uncorrelated."""
    mean, components, _ = fit_pca(points, 2)
    correlation = np.corrcoef(solution.encode(points, mean, components).T)[0, 1]
    require(abs(correlation) < 1e-4, f"The two codes have the correlation {correlation:.3f}.")


@holds("fit_pca", points=2, given=points_and_rivals)
def no_direction_does_better(fit_pca: Function, points: Array, rivals: Array) -> None:
    """No other direction reconstructs the points better than the first component."""
    mean, first, _ = fit_pca(points, 1)
    error = solution.reconstruction_error(points, mean, first)
    for rival in (*rivals, solution.fit_pca(points, 1)[1]):
        other = solution.reconstruction_error(points, points.mean(axis=0), rival)
        require(error <= other * 1.001, "Another direction has a smaller reconstruction error.")
