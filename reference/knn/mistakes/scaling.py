"""Known mistakes in `fit_normaliser` and `normalise`."""

import numpy as np

from autograder.definitions import mistake
from reference.knn.solution import fit_normaliser, normalise

Array = np.ndarray


@mistake("fit_normaliser", "mean_and_spread")
def sample_std(points: Array) -> object:
    """Your standard deviation divides by n - 1. In this assignment it divides by n."""
    return points.mean(axis=0), points.std(axis=0, ddof=1)


@mistake("fit_normaliser", "mean_and_spread")
def divides_by_variance(points: Array) -> object:
    """You use the variance as the scale. The scale is its square root, the standard deviation."""
    return points.mean(axis=0), fit_normaliser(points)[1] ** 2


@mistake("fit_normaliser", "mean_and_spread")
def min_max_scaling(points: Array) -> object:
    """This rescales each column to run from 0 to 1. A z-score uses the mean and the standard
    deviation instead."""
    return points.min(axis=0), np.ptp(points, axis=0)


@mistake("fit_normaliser", "mean_and_spread")
def divides_by_range(points: Array) -> object:
    """Your scale is the largest value minus the smallest. Use the standard deviation."""
    return points.mean(axis=0), np.ptp(points, axis=0)


@mistake("fit_normaliser", "mean_and_spread")
def global_statistics(points: Array) -> object:
    """You use one mean and one spread for the whole table. Each column needs its own: `axis=0`."""
    return points.mean(), points.std()


@mistake("fit_normaliser", "mean_and_spread", name="global-statistics")
def global_statistics_repeated(points: Array) -> object:
    return np.full(points.shape[1], points.mean()), np.full(points.shape[1], points.std())


@mistake("fit_normaliser", "mean_and_spread")
def row_statistics_on_columns(points: Array) -> object:
    """You work along the rows. Each column needs its own mean and scale: `axis=0`."""
    return fit_normaliser(points.T)


@mistake("fit_normaliser", "mean_and_spread", name="row-statistics-on-columns")
def unguarded_row_statistics(points: Array) -> object:
    return points.mean(axis=1), points.std(axis=1)


@mistake("fit_normaliser", "mean_and_spread")
def results_swapped(points: Array) -> object:
    """The two results are right, but in the wrong order. Check the order in the docstring."""
    return fit_normaliser(points)[::-1]


@mistake("fit_normaliser", "mean_and_spread", trivial=True)
def statistics_after_scaling(points: Array) -> object:
    """Every mean is 0 and every scale is 1. Take them from the points before any scaling."""
    return fit_normaliser(normalise(points, *fit_normaliser(points)))


@mistake("fit_normaliser", "mean_and_spread", name="centres-only")
def scale_is_always_one(points: Array) -> object:
    return points.mean(axis=0), np.ones(points.shape[1])


@mistake("fit_normaliser", "mean_and_spread")
def small_spread_becomes_one(points: Array) -> object:
    """A spread below 1 is replaced by 1. Replace only a spread of 0."""
    return points.mean(axis=0), np.maximum(points.std(axis=0), 1)


@mistake("fit_normaliser", "constant_column")
def constant_column_nan(points: Array) -> object:
    """A column of equal values got the scale 0. Give such a column the scale 1."""
    return points.mean(axis=0), points.std(axis=0)


@mistake("fit_normaliser", "constant_column")
def epsilon_swamps_spread(points: Array) -> object:
    """A column of equal values got a tiny scale. Give such a column the scale 1."""
    return points.mean(axis=0), points.std(axis=0) + 1e-8


@mistake("normalise", "decimal_values")
def centres_only(points: Array, mean: Array, scale: Array) -> object:
    """The mean is subtracted, but nothing is divided by the standard deviation."""
    return points - mean


@mistake("normalise", "decimal_values")
def scales_only(points: Array, mean: Array, scale: Array) -> object:
    """You divide by the scale, but you do not subtract the mean first."""
    return points / scale


@mistake("normalise", "decimal_values")
def missing_brackets(points: Array, mean: Array, scale: Array) -> object:
    """Division comes before subtraction, so only the mean is divided. Add brackets."""
    return points - mean / scale


@mistake("normalise", "decimal_values")
def reversed_z_score(points: Array, mean: Array, scale: Array) -> object:
    """The signs are reversed. Subtract the mean from the value."""
    return (mean - points) / scale


@mistake("normalise", "decimal_values", name="divides-by-variance")
def squares_the_scale(points: Array, mean: Array, scale: Array) -> object:
    return (points - mean) / scale**2


@mistake("normalise", "decimal_values")
def normalises_rows(points: Array, mean: Array, scale: Array) -> object:
    """You normalise each row by its own mean and spread. Use the ones that you are given."""
    return (points - points.mean(axis=1, keepdims=True)) / points.std(axis=1, keepdims=True)


@mistake("normalise", "decimal_values", name="normalises-rows")
def normalises_rows_with_a_guard(points: Array, mean: Array, scale: Array) -> object:
    return normalise(points.T, *fit_normaliser(points.T)).T


@mistake("normalise", "decimal_values")
def new_data_own_statistics(points: Array, mean: Array, scale: Array) -> object:
    """You work out a new mean and scale from these points. Use the ones that you are given,
    so that queries and training points are measured with the same ruler."""
    return normalise(points, *fit_normaliser(points))


@mistake("normalise", "decimal_values", trivial=True)
def new_data_not_scaled(points: Array, mean: Array, scale: Array) -> object:
    """The points come back as they were. Return the new array of z-scores."""
    return points


@mistake("normalise", "whole_number_values")
def integer_truncation(points: Array, mean: Array, scale: Array) -> object:
    """The result is stored in an array of whole numbers, which cuts off the decimals.
    A copy of `points` has the same type as `points`, so use `points.astype(float)`."""
    return normalise(points, mean, scale).astype(points.dtype)


@mistake("normalise", "whole_number_values")
def overwrites_input(points: Array, mean: Array, scale: Array) -> object:
    """You change the array that you were given. `x -= y` does that; `x = x - y` does not."""
    points -= mean
    points /= scale
    return points
