"""Properties that any right solution has, and the signs of some common mistakes."""

from typing import Any

import numpy as np

from autograder.definitions import Arguments, Draw, Function, aligns, holds, require, symptom

Array = np.ndarray


def right_angles(draw: Draw, count: int, columns: int) -> Array:
    """Rows of length 1, at right angles to each other."""
    if columns > 1 and draw.choice((True, False, False)):  # These are short to write down.
        rows = np.eye(columns)
        rows[:2, :2] = [[0.6, 0.8], [0.8, -0.6]]
        return rows[:count, draw.rng.permutation(columns)]
    return np.linalg.qr(draw.rng.normal(size=(columns, count)))[0].T


def one_table(draw: Draw) -> Arguments:
    points = draw.numbers(draw.integer(5, 8), draw.integer(2, 4))
    draw.assume(np.ptp(points, axis=0).min() > 0)
    return (points,)


def mean_and_components(draw: Draw) -> Arguments:
    columns = draw.integer(2, 5)
    return draw.decimals(columns) / 2, right_angles(draw, draw.integer(1, columns - 1), columns)


def one_huge_spread(draw: Draw) -> Arguments:
    corners = np.array([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]])
    return ((corners * [1e8, 1, 0.5]) @ right_angles(draw, 3, 3),)


@holds("centre", points=1, given=one_table)
def columns_add_to_zero(centre: Function, points: Array) -> None:
    """Each centred column adds up to 0."""
    require(np.allclose(centre(points)[0].sum(axis=0), 0, atol=1e-2), "A column does not.")


@holds("covariance", points=2, given=one_table)
def moving_changes_nothing(covariance: Function, points: Array) -> None:
    """The matrix is symmetric, and it stays the same if all the points move together."""
    matrix = covariance(points // 2)
    require(matrix.shape == (points.shape[1],) * 2, "It needs a row and a column for each feature.")
    slack = 1e-4 * np.abs(matrix).max() + 1e-6
    require(np.allclose(matrix, matrix.T, atol=slack), "The matrix is not symmetric.")
    moved = covariance(points // 2 + 7 * np.arange(1, points.shape[1] + 1))
    require(np.allclose(moved, matrix, atol=slack), "Moving the points changed the matrix.")


@holds("fit_pca", points=1, given=one_table)
def unit_rows_at_right_angles(fit_pca: Function, points: Array) -> None:
    """The components have length 1 and are at right angles, with the largest variance first."""
    _, rows, variances = fit_pca(points, 2)
    require(np.allclose(rows @ rows.T, np.eye(2), atol=1e-5), "Check their lengths and angles.")
    require(variances[0] >= variances[1], "The largest variance must come first.")


@holds("fit_pca", points=2, given=one_huge_spread)
def small_variances_survive(fit_pca: Function, points: Array) -> None:
    """Small variances are still right when another one is huge, as they are with the SVD."""
    most, middle, least = fit_pca(points, 3)[2]
    survive = np.isclose(middle / least, 4, rtol=1e-3)
    require(
        survive or not most or float(np.float32(most)) != most,
        "Your variances are in float32, which keeps only about 7 digits. These points have spreads "
        "of 100000000, 1 and 0.5, so the small ones are lost. Work in float64.",
        "works-in-float32",
    )
    require(
        survive,
        "These points have spreads of 100000000, 1 and 0.5, so the second variance is 4 times the "
        "third. A covariance matrix squares the spreads, and a float keeps only about 16 digits, "
        "so the small ones are lost. Take the SVD of the centred points themselves.",
        mistake="formed-covariance",
    )


@holds("encode", points=2, given=mean_and_components)
def one_step_has_code_one(encode: Function, mean: Array, components: Array) -> None:
    """A point one step from the mean along a component has the code 1 there, and 0 elsewhere."""
    codes = encode(mean + components, mean, components)
    wanted = np.eye(len(components))
    require(codes.shape == wanted.shape, "There must be one column for each component.")
    require(np.allclose(codes, wanted, atol=1e-3), "Each row should be a single 1 among zeros.")


@holds("decode", points=2, given=mean_and_components)
def doubling_goes_twice_as_far(decode: Function, mean: Array, components: Array) -> None:
    """The code 0 stands for the mean, and twice the code is twice as far from it."""
    zero, one, two = decode(np.outer([0.0, 1, 2], np.ones(len(components))), mean, components)
    require(np.allclose(zero, mean, atol=1e-3), "The first row should be the mean.")
    require(
        np.allclose(two - one, one - zero, atol=1e-3), "The steps between rows should be equal."
    )


@holds("variance_captured", points=2, given=one_table)
def grows_to_one(variance_captured: Function, points: Array) -> None:
    """More components capture more, and all of them together capture everything."""
    shares = [variance_captured(points, count + 1) for count in range(points.shape[1])]
    require(np.all(np.diff([0, *shares]) > -1e-6), "One more component captured less.")
    require(np.isclose(shares[-1], 1), "With every component, the share should be 1.")


@holds("reconstruction_error", points=2, given=mean_and_components)
def no_error_along_components(
    reconstruction_error: Function, mean: Array, components: Array
) -> None:
    """Points that lie along the components, starting from the mean, have no error."""
    error = reconstruction_error(mean + 3 * components, mean, components)
    require(abs(error) < 1e-3, "The error should be 0.")


def flat(mean: Any, expected: Array) -> Any:
    """A mean that was made with `keepdims=True` is right too."""
    return mean[0] if np.shape(mean) == (1, *np.shape(expected)) else mean


@aligns("centre")
def allow_keepdims(actual: Any, expected: Any) -> Any:
    centred, mean = actual
    return centred, flat(mean, expected[1])


@aligns("fit_pca")
def allow_any_sign_or_basis(actual: Any, expected: Any) -> Any:
    mean, components, variances = actual
    rows, wanted = np.array(components, dtype=float), expected[1]
    if rows.shape == wanted.shape and np.isfinite(rows).all():
        rows[np.einsum("ij,ij->i", rows, wanted) < 0] *= -1
        spreads = np.asarray(expected[2])
        is_repeat = np.abs(np.diff(spreads)) <= 1e-9 * spreads[0]
        if is_repeat.any():
            for group in np.split(np.arange(len(rows)), np.flatnonzero(~is_repeat) + 1):
                # The turn that brings these rows nearest to the expected ones.
                left, _, right = np.linalg.svd(wanted[group] @ rows[group].T)
                rows[group] = left @ right @ rows[group]
    return flat(mean, expected[0]), rows, variances


@symptom("fit_pca", "decimal_points")
def wrong_directions(arguments: Arguments, actual: Any, expected: Any) -> object:
    """The variances are right, but the directions are not. Does each direction stay with its own
    variance? Are rows and columns mixed up? `svd` gives the directions as the rows of its last
    result, but `eig` and `eigh` give them as columns."""
    rows = np.asarray(actual[1])
    is_unit = rows.shape == expected[1].shape and np.allclose(rows @ rows.T, np.eye(len(rows)))
    if not is_unit or np.allclose(np.abs(np.sum(rows * expected[1], axis=1)), 1, rtol=1e-9):
        return False
    return np.allclose(actual[0], expected[0]) and np.allclose(actual[2], expected[2])


@symptom("fit_pca", "decimal_points")
def eig_outputs_swapped(arguments: Arguments, actual: Any, expected: Any) -> object:
    """Your components are eigenvalues, and your variances are vectors. `eigh` returns the values
    first. Better still, use `svd` on the centred points."""
    return np.ndim(actual[1]) == 1 and np.ndim(actual[2]) == 2
