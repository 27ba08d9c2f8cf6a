"""Known mistakes in the functions that use the components."""

import numpy as np

from autograder.definitions import mistake
from reference.pca.solution import (
    centre,
    covariance,
    decode,
    encode,
    fit_pca,
    reconstruction_error,
    variance_captured,
)

Array = np.ndarray


@mistake("encode", "decimal_codes")
def projects_uncentred(points: Array, mean: Array, components: Array) -> object:
    """The mean is not subtracted. Subtract it before you take the dot products."""
    return points @ components.T


@mistake("encode", "decimal_codes")
def projects_with_new_mean(points: Array, mean: Array, components: Array) -> object:
    """You centre these points by their own mean. Use the mean that you are given."""
    return encode(points, points.mean(axis=0), components)


@mistake("encode", "decimal_codes")
def whitened_scores(points: Array, mean: Array, components: Array) -> object:
    """You divide the codes by their spread. Leave them in the units of the points."""
    codes = encode(points, mean, components)
    return codes / codes.std(axis=0, ddof=1)


@mistake("encode", "decimal_codes", name="whitened-scores")
def whitened_over_n(points: Array, mean: Array, components: Array) -> object:
    codes = encode(points, mean, components)
    return codes / codes.std(axis=0)


@mistake("encode", "decimal_codes", name="whitened-scores")
def codes_of_length_one(points: Array, mean: Array, components: Array) -> object:
    codes = encode(points, mean, components)
    return codes / np.linalg.norm(codes, axis=0)


@mistake("encode", "decimal_codes")
def codes_transposed(points: Array, mean: Array, components: Array) -> object:
    """Your result has one column for each point. It needs one row for each point."""
    return encode(points, mean, components).T


@mistake("encode", "decimal_codes")
def components_the_wrong_way(points: Array, mean: Array, components: Array) -> object:
    """The components are rows. Encoding needs `components.T`, and decoding does not."""
    return encode(points, mean, components.T)


@mistake("decode", "points_from_codes", name="components-the-wrong-way")
def decodes_with_columns(codes: Array, mean: Array, components: Array) -> object:
    return decode(codes, mean, components.T)


@mistake("encode", "decimal_codes", name="star-for-matrix-product")
def encodes_entry_by_entry(points: Array, mean: Array, components: Array) -> object:
    return (points - mean) * components.T


@mistake("decode", "points_from_codes", name="star-for-matrix-product")
def decodes_entry_by_entry(codes: Array, mean: Array, components: Array) -> object:
    return codes * components + mean


@mistake("encode", "whole_number_codes", name="integer-truncation")
def codes_as_whole_numbers(points: Array, mean: Array, components: Array) -> object:
    return encode(points, mean, components).astype(points.dtype)


@mistake("decode", "points_from_codes")
def reconstruction_without_mean(codes: Array, mean: Array, components: Array) -> object:
    """The mean is not added back. Codes measure steps from the mean, so start there."""
    return codes @ components


@mistake("decode", "points_from_codes")
def subtracts_the_mean_again(codes: Array, mean: Array, components: Array) -> object:
    """Encoding subtracted the mean, so decoding must add it."""
    return decode(codes, -mean, components)


def spreads(points: Array) -> Array:
    return np.linalg.svd(centre(points)[0], compute_uv=False)


def shares(points: Array) -> Array:
    return np.asarray(spreads(points) ** 2 / np.sum(spreads(points) ** 2))


@mistake("variance_captured", "share_of_variance")
def ratio_of_singular_values(points: Array, count: int) -> object:
    """This is a share of the singular values. Variances go with their squares."""
    return spreads(points)[:count].sum() / spreads(points).sum()


@mistake("variance_captured", "share_of_variance", trivial=True)
def ratio_over_kept_only(points: Array, count: int) -> object:
    """Your share is always 1. Divide by the total of all the variances, not just those kept."""
    return shares(points)[:count].sum() / shares(points)[:count].sum()


@mistake("variance_captured", "share_of_variance")
def ratio_mixed_denominators(points: Array, count: int) -> object:
    """The top and the bottom of your fraction are divided by different things. Use m - 1 for
    both. Note that `np.var` divides by m unless you give it `ddof=1`."""
    return variance_captured(points, count) * (len(points) - 1)


@mistake("variance_captured", "share_of_variance", name="ratio-mixed-denominators")
def total_over_n(points: Array, count: int) -> object:
    return fit_pca(points, count)[2].sum() / points.var(axis=0).sum()


@mistake("variance_captured", "share_of_variance", name="ratio-mixed-denominators")
def total_not_divided(points: Array, count: int) -> object:
    return variance_captured(points, count) / (len(points) - 1)


@mistake("variance_captured", "share_of_variance")
def cumulative_ratio(points: Array, count: int) -> object:
    """You return a list of shares. Return one number: the share of all those kept, together."""
    return np.cumsum(shares(points))[:count]


@mistake("variance_captured", "share_of_variance", name="cumulative-ratio")
def all_running_totals(points: Array, count: int) -> object:
    return np.cumsum(shares(points))


@mistake("variance_captured", "share_of_variance", name="cumulative-ratio")
def one_share_each(points: Array, count: int) -> object:
    return shares(points)[:count]


@mistake("variance_captured", "share_of_variance")
def adds_running_totals(points: Array, count: int) -> object:
    """You add up running totals, so the early components are counted more than once."""
    return np.cumsum(shares(points))[:count].sum()


@mistake("variance_captured", "share_of_variance")
def only_the_last_component(points: Array, count: int) -> object:
    """This is the share of one component. Add the shares of all the first `n_components`."""
    return shares(points)[count - 1]


@mistake("variance_captured", "share_of_variance")
def component_count_off_by_one(points: Array, count: int) -> object:
    """You count one component too many or too few. `[:n]` takes exactly the first n."""
    return np.cumsum(shares(points))[count]


@mistake("variance_captured", "share_of_variance", name="component-count-off-by-one")
def one_component_too_few(points: Array, count: int) -> object:
    return shares(points)[: count - 1].sum()


@mistake("variance_captured", "share_of_variance")
def percent_not_fraction(points: Array, count: int) -> object:
    """This is in per cent. Give a share between 0 and 1."""
    return 100 * variance_captured(points, count)


@mistake("variance_captured", "share_of_variance", name="not-centred")
def share_of_raw_points(points: Array, count: int) -> object:
    squares = np.linalg.svd(points, compute_uv=False) ** 2
    return squares[:count].sum() / squares.sum()


@mistake("variance_captured", "share_of_variance", name="smallest-component-first")
def share_of_the_smallest(points: Array, count: int) -> object:
    return shares(points)[::-1][:count].sum()


@mistake("variance_captured", "share_of_variance", name="eig-assumed-sorted")
def share_of_the_first_from_eig(points: Array, count: int) -> object:
    values = np.linalg.eig(covariance(points))[0]
    return values[:count].sum() / values.sum()


@mistake("variance_captured", "repeated_variances")
def equal_variances_counted_once(points: Array, count: int) -> object:
    """Two equal variances count only once in your total. A set drops repeats, so use a list."""
    distinct = np.unique(shares(points).round(12))[::-1]
    return distinct[:count].sum() / distinct.sum()


@mistake("variance_captured", "repeated_variances", name="single-number-not-matrix")
def share_of_a_single_number(points: Array, count: int) -> object:
    np.linalg.eigvalsh(np.cov(points, rowvar=False))
    return variance_captured(points, count)


@mistake("reconstruction_error", "total_squared_error")
def mean_not_total(points: Array, mean: Array, components: Array) -> object:
    """This is a mean of the squared errors. Return their total."""
    return reconstruction_error(points, mean, components) / points.size


@mistake("reconstruction_error", "total_squared_error", name="mean-not-total")
def mean_for_each_point(points: Array, mean: Array, components: Array) -> object:
    return reconstruction_error(points, mean, components) / len(points)


@mistake("reconstruction_error", "total_squared_error")
def error_not_squared(points: Array, mean: Array, components: Array) -> object:
    """This is not a squared error. Add up the squared gaps, and take no root."""
    return reconstruction_error(points, mean, components) ** 0.5


@mistake("reconstruction_error", "total_squared_error", name="error-not-squared")
def adds_distances(points: Array, mean: Array, components: Array) -> object:
    return sum(reconstruction_error(point[None], mean, components) ** 0.5 for point in points)


@mistake("reconstruction_error", "total_squared_error")
def refits_the_components(points: Array, mean: Array, components: Array) -> object:
    """This is the error of the best directions. Use the directions that you are given."""
    return np.sum(spreads(points)[len(components) :] ** 2)


@mistake("reconstruction_error", "total_squared_error", name="reconstruction-without-mean")
def error_without_the_mean(points: Array, mean: Array, components: Array) -> object:
    return np.sum((points - encode(points, mean, components) @ components) ** 2)


@mistake("reconstruction_error", "total_squared_error", name="projects-with-new-mean")
def error_from_own_mean(points: Array, mean: Array, components: Array) -> object:
    return reconstruction_error(points, points.mean(axis=0), components)


@mistake("reconstruction_error", "total_squared_error", name="projects-uncentred")
def error_from_the_origin(points: Array, mean: Array, components: Array) -> object:
    return reconstruction_error(points, 0 * mean, components)


@mistake("reconstruction_error", "total_squared_error")
def square_of_sum(points: Array, mean: Array, components: Array) -> object:
    """You add the gaps and then square, so opposite gaps cancel. Square each gap first."""
    return np.sum(points - decode(encode(points, mean, components), mean, components)) ** 2


@mistake("reconstruction_error", "total_squared_error")
def pythons_own_sum(points: Array, mean: Array, components: Array) -> object:
    """You get one total for each column, as Python's own `sum` gives: it adds only the rows of a
    table together. `np.sum`, with no `axis`, adds every entry."""
    return sum((points - decode(encode(points, mean, components), mean, components)) ** 2)
