"""Known mistakes in `centre`, `covariance` and `fit_pca`."""

from typing import Any

import numpy as np

from autograder.definitions import mistake
from reference.pca.solution import centre, covariance, fit_pca

Array = np.ndarray


@mistake("centre", "decimal_columns")
def centres_by_global_mean(points: Array) -> object:
    """You subtract one mean for the whole table. Each column needs its own: `axis=0`."""
    return points - points.mean(), points.mean()


@mistake("centre", "decimal_columns", name="centres-by-global-mean")
def global_mean_for_each_column(points: Array) -> object:
    return points - points.mean(), np.full(points.shape[1], points.mean())


@mistake("centre", "decimal_columns")
def centres_rows(points: Array) -> object:
    """You subtract the mean of each row. Subtract the mean of each column: `axis=0`."""
    return points - points.mean(axis=1, keepdims=True), points.mean(axis=1)


@mistake("centre", "decimal_columns", name="centres-rows")
def centres_rows_keeping_dimensions(points: Array) -> object:
    return points - points.mean(axis=1, keepdims=True), points.mean(axis=1, keepdims=True)


@mistake("centre", "decimal_columns", name="centres-rows")
def subtracts_row_means_from_columns(points: Array) -> object:
    return points - points.mean(axis=1), points.mean(axis=1)


@mistake("centre", "decimal_columns")
def standardises_unasked(points: Array) -> object:
    """You also divide each column by its spread. Here we only subtract the mean."""
    return centre(points)[0] / points.std(axis=0), points.mean(axis=0)


@mistake("centre", "decimal_columns")
def not_centred(points: Array) -> object:
    """The points are not centred. Subtract the mean of each column first."""
    return points, points.mean(axis=0)


@mistake("centre", "decimal_columns")
def results_swapped(points: Array) -> object:
    """The results are right, but in the wrong order. Check the order in the docstring."""
    return centre(points)[::-1]


@mistake("centre", "whole_number_columns")
def integer_truncation(points: Array) -> object:
    """The result is stored in an array of whole numbers, which cuts off the decimals.
    A copy of `points` has the same type as `points`, so use `points.astype(float)`."""
    return centre(points)[0].astype(points.dtype), points.mean(axis=0)


@mistake("centre", "whole_number_columns")
def overwrites_input(points: Array) -> object:
    """You change the array that you were given. `x -= y` does that; `x = x - y` does not."""
    mean = points.mean(axis=0)
    points -= mean
    return points, mean


@mistake("covariance", "several_features")
def covariance_of_rows(points: Array) -> object:
    """This compares points with points. Compare features: the result is p by p. Note that
    `np.cov` treats each row as a feature, unless you tell it otherwise."""
    return np.cov(points)


@mistake("covariance", "several_features", name="covariance-of-rows")
def product_the_wrong_way(points: Array) -> object:
    return centre(points)[0] @ centre(points)[0].T / (len(points) - 1)


@mistake("covariance", "several_features")
def variance_over_n(points: Array) -> object:
    """You divide by m, the number of points. PCA divides by m - 1."""
    return covariance(points) * (len(points) - 1) / len(points)


@mistake("covariance", "several_features")
def minus_one_without_brackets(points: Array) -> object:
    """Python divides before it subtracts, so `/ m - 1` divides by m, and then takes 1 away.
    Write `/ (m - 1)`."""
    return covariance(points) * (len(points) - 1) / len(points) - 1


@mistake("covariance", "several_features")
def star_for_matrix_product(points: Array) -> object:
    """`*` multiplies two arrays entry by entry. For the matrix product, write `@`."""
    return centre(points)[0].T * centre(points)[0] / (len(points) - 1)


@mistake("covariance", "several_features")
def variance_not_divided(points: Array) -> object:
    """These are sums of squares. Divide them by m - 1."""
    return covariance(points) * (len(points) - 1)


@mistake("covariance", "several_features")
def divides_by_features(points: Array) -> object:
    """You divide by the number of features minus 1. Use the number of points minus 1."""
    return covariance(points) * (len(points) - 1) / (points.shape[1] - 1)


@mistake("covariance", "several_features", name="not-centred")
def covariance_not_centred(points: Array) -> object:
    return points.T @ points / (len(points) - 1)


@mistake("covariance", "several_features", name="standardises-unasked")
def correlation_matrix(points: Array) -> object:
    return np.corrcoef(points.T)


@mistake("covariance", "one_feature")
def single_number_not_matrix(points: Array) -> object:
    """With one column, the covariance must be a 1 by 1 matrix. If you use `np.cov`, it gives a
    single number there: see `np.atleast_2d`."""
    return np.cov(points, rowvar=False)


def by_svd(table: Array, mean: Any, count: int) -> object:
    _, s, vt = np.linalg.svd(table, full_matrices=False)
    return mean, vt[:count], s[:count] ** 2 / (len(table) - 1)


def with_variances(points: Array, count: int, of_singular_values: Any) -> object:
    mean, components, variances = fit_pca(points, count)
    return mean, components, of_singular_values(np.sqrt(variances * (len(points) - 1)))


def with_components(points: Array, count: int, components: Array) -> object:
    mean, _, variances = fit_pca(points, count)
    return mean, components, variances


def sorted_by(solver: Any, points: Array) -> tuple[Array, Array]:
    values, vectors = solver(covariance(points))
    return np.argsort(values)[::-1], vectors


@mistake("fit_pca", "decimal_points", name="not-centred")
def svd_of_raw_points(points: Array, count: int) -> object:
    return by_svd(points, points.mean(axis=0), count)


@mistake("fit_pca", "decimal_points", name="centres-by-global-mean")
def svd_after_global_mean(points: Array, count: int) -> object:
    return by_svd(points - points.mean(), points.mean(), count)


@mistake("fit_pca", "decimal_points", name="centres-by-global-mean")
def global_mean_only_inside(points: Array, count: int) -> object:
    return by_svd(points - points.mean(), points.mean(axis=0), count)


@mistake("fit_pca", "decimal_points", name="centres-rows")
def svd_after_row_means(points: Array, count: int) -> object:
    return by_svd(points - points.mean(axis=1, keepdims=True), points.mean(axis=1), count)


@mistake("fit_pca", "decimal_points", name="centres-rows")
def row_means_only_inside(points: Array, count: int) -> object:
    return by_svd(points - points.mean(axis=1, keepdims=True), points.mean(axis=0), count)


@mistake("fit_pca", "decimal_points", name="standardises-unasked")
def svd_of_z_scores(points: Array, count: int) -> object:
    return by_svd(centre(points)[0] / points.std(axis=0), points.mean(axis=0), count)


@mistake("fit_pca", "decimal_points", name="standardises-unasked")
def svd_of_sample_z_scores(points: Array, count: int) -> object:
    return by_svd(centre(points)[0] / points.std(axis=0, ddof=1), points.mean(axis=0), count)


@mistake("fit_pca", "decimal_points")
def columns_of_vt(points: Array, count: int) -> object:
    """You take columns of the last result of `svd`. The directions are its rows."""
    vt = np.linalg.svd(centre(points)[0], full_matrices=False)[2]
    return with_components(points, count, vt.T[:count])


@mistake("fit_pca", "decimal_points", name="columns-of-vt")
def columns_left_as_columns(points: Array, count: int) -> object:
    vt = np.linalg.svd(centre(points)[0], full_matrices=False)[2]
    return with_components(points, count, vt[:, :count])


@mistake("fit_pca", "decimal_points")
def components_as_columns(points: Array, count: int) -> object:
    """The directions are right, but they are in columns. Return them as rows."""
    return with_components(points, count, fit_pca(points, count)[1].T)


@mistake("fit_pca", "decimal_points")
def uses_u_as_components(points: Array, count: int) -> object:
    """You take directions from U, the first result of `svd`. They are rows of the last result."""
    u = np.linalg.svd(centre(points)[0], full_matrices=False)[0]
    return with_components(points, count, u.T[:count])


@mistake("fit_pca", "decimal_points", name="uses-u-as-components")
def uses_rows_of_u(points: Array, count: int) -> object:
    u = np.linalg.svd(centre(points)[0], full_matrices=False)[0]
    return with_components(points, count, u[:count])


@mistake("fit_pca", "decimal_points")
def sorts_eigenvector_rows(points: Array, count: int) -> object:
    """You sort the rows of the eigenvector matrix, but its vectors are the columns. The SVD of
    the centred points gives them as rows, already in order."""
    order, vectors = sorted_by(np.linalg.eigh, points)
    return with_components(points, count, vectors[order][:count])


@mistake("fit_pca", "decimal_points", name="sorts-eigenvector-rows")
def sorts_rows_takes_columns(points: Array, count: int) -> object:
    order, vectors = sorted_by(np.linalg.eigh, points)
    return with_components(points, count, vectors[order].T[:count])


@mistake("fit_pca", "decimal_points", name="sorts-eigenvector-rows")
def sorts_rows_of_eig(points: Array, count: int) -> object:
    order, vectors = sorted_by(np.linalg.eig, points)
    return with_components(points, count, vectors[order][:count])


@mistake("fit_pca", "decimal_points")
def smallest_component_first(points: Array, count: int) -> object:
    """You start from the direction with the least variance. `eigh` sorts from small to large;
    `svd` sorts from large to small."""
    values, vectors = np.linalg.eigh(covariance(points))
    return points.mean(axis=0), vectors.T[:count], values[:count]


@mistake("fit_pca", "decimal_points", name="smallest-component-first")
def right_components_reversed(points: Array, count: int) -> object:
    mean, components, variances = fit_pca(points, count)
    return mean, components[::-1], variances[::-1]


@mistake("fit_pca", "decimal_points")
def eig_assumed_sorted(points: Array, count: int) -> object:
    """`eig` does not sort its results. `svd` on the centred points does."""
    values, vectors = np.linalg.eig(covariance(points))
    return points.mean(axis=0), vectors.T[:count], values[:count]


@mistake("fit_pca", "decimal_points")
def rows_of_eig(points: Array, count: int) -> object:
    """You take rows of the matrix from `eig`, but its vectors are the columns. The SVD of the
    centred points gives them as rows, already in order."""
    values, vectors = np.linalg.eig(covariance(points))
    return points.mean(axis=0), vectors[:count], values[:count]


@mistake("fit_pca", "decimal_points", name="rows-of-eig")
def sorts_columns_takes_rows(points: Array, count: int) -> object:
    order, vectors = sorted_by(np.linalg.eig, points)
    return with_components(points, count, vectors[:, order][:count])


@mistake("fit_pca", "decimal_points")
def index_not_slice(points: Array, count: int) -> object:
    """You return one direction: the one at the position `n_components`. To get all the rows before
    that position, use a slice, with a colon: `[:n_components]`."""
    vt = np.linalg.svd(centre(points)[0])[2]
    return with_components(points, count, vt[count])


@mistake("fit_pca", "decimal_points", name="index-not-slice")
def index_for_both(points: Array, count: int) -> object:
    _, s, vt = np.linalg.svd(centre(points)[0])
    return points.mean(axis=0), vt[count], s[count] ** 2 / (len(points) - 1)


@mistake("fit_pca", "awkward_tables", name="single-number-not-matrix")
def decomposes_a_single_number(points: Array, count: int) -> object:
    np.linalg.eigh(np.cov(points, rowvar=False))
    return fit_pca(points, count)


@mistake("fit_pca", "decimal_points")
def eig_outputs_swapped(points: Array, count: int) -> object:
    """Your components are eigenvalues, and your variances are vectors. `eigh` returns the values
    first. Better still, use `svd` on the centred points."""
    vectors, values = np.linalg.eigh(covariance(points))
    return points.mean(axis=0), vectors[::-1][:count], values[::-1][:count]


@mistake("fit_pca", "equal_variances")
def sorts_value_vector_pairs(points: Array, count: int) -> object:
    """When two values are equal, sorting (value, vector) pairs compares the arrays, and that
    fails. `svd` needs no sorting."""
    values, vectors = np.linalg.eigh(covariance(points))
    pairs = sorted(zip(values, vectors.T, strict=True), reverse=True)[:count]
    variances, components = map(np.array, zip(*pairs, strict=True))
    return points.mean(axis=0), components, variances


@mistake("fit_pca", "decimal_points")
def absolute_value_loadings(points: Array, count: int) -> object:
    """You make every entry positive, which changes the direction. Leave the signs as they are."""
    return with_components(points, count, np.abs(fit_pca(points, count)[1]))


@mistake("fit_pca", "decimal_points")
def keeps_every_component(points: Array, count: int) -> object:
    """You return all the components or all the variances. Keep the first `n_components`."""
    return fit_pca(points, points.shape[1])


@mistake("fit_pca", "decimal_points", name="keeps-every-component")
def keeps_every_variance(points: Array, count: int) -> object:
    return *fit_pca(points, count)[:2], fit_pca(points, points.shape[1])[2]


@mistake("fit_pca", "decimal_points", name="variance-over-n")
def variances_over_n(points: Array, count: int) -> object:
    return with_variances(points, count, lambda s: s**2 / len(points))


@mistake("fit_pca", "decimal_points", name="minus-one-without-brackets")
def variances_without_brackets(points: Array, count: int) -> object:
    return with_variances(points, count, lambda s: s**2 / len(points) - 1)


@mistake("fit_pca", "decimal_points")
def singular_values_as_variances(points: Array, count: int) -> object:
    """These are the singular values. Square each one and divide by m - 1."""
    return with_variances(points, count, lambda s: s)


@mistake("fit_pca", "decimal_points", name="variance-not-divided")
def variances_not_divided(points: Array, count: int) -> object:
    return with_variances(points, count, lambda s: s**2)


@mistake("fit_pca", "decimal_points")
def variance_not_squared(points: Array, count: int) -> object:
    """The singular values are not squared. A variance is s² / (m - 1)."""
    return with_variances(points, count, lambda s: s / (len(points) - 1))


@mistake("fit_pca", "decimal_points")
def squares_eigenvalues(points: Array, count: int) -> object:
    """You decompose the covariance matrix, whose values are variances already, and then square
    them. Take the SVD of the centred points instead."""
    return with_variances(points, count, lambda s: s**4 / (len(points) - 1) ** 3)


@mistake("fit_pca", "small_variances_survive")
def formed_covariance(points: Array, count: int) -> object:
    """A covariance matrix loses small variances beside a huge one. Use the SVD of the points."""
    values, vectors = np.linalg.eigh(covariance(points))
    return points.mean(axis=0), vectors.T[::-1][:count], values[::-1][:count]


@mistake("fit_pca", "small_variances_survive")
def works_in_float32(points: Array, count: int) -> object:
    """float32 loses small variances beside a huge one. Work in float64."""
    _, spreads, rows = np.linalg.svd(centre(points)[0].astype(np.float32), full_matrices=False)
    return points.mean(axis=0), rows[:count], spreads[:count] ** 2 / (len(points) - 1)
