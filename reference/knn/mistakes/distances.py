"""Known mistakes in `distance` and `pairwise_distances`."""

import numpy as np

from autograder.definitions import mistake
from reference.knn.solution import distance, pairwise_distances

Array = np.ndarray


@mistake("distance", "decimal_points")
def forgot_root(a: Array, b: Array) -> object:
    """This is the sum of the squared gaps. Take its square root as the last step."""
    return ((a - b) ** 2).sum()


@mistake("distance", "decimal_points")
def square_of_sum(a: Array, b: Array) -> object:
    """You add the gaps and then square, so opposite gaps cancel. Square each gap first."""
    return np.sqrt(np.sum(a - b) ** 2)


@mistake("distance", "decimal_points")
def manhattan_distance(a: Array, b: Array) -> object:
    """This adds the sizes of the gaps. Add their squares, then take one root of the total."""
    return np.sum(np.abs(a - b))


@mistake("distance", "decimal_points")
def root_before_square(a: Array, b: Array) -> object:
    """You take the root of each gap, and a negative gap has none. Square, add, then root."""
    return np.sum(np.sqrt(a - b) ** 2)


@mistake("distance", "decimal_points", name="root-before-square")
def root_before_and_after(a: Array, b: Array) -> object:
    return np.sqrt(np.sum(np.sqrt(a - b) ** 2))


@mistake("distance", "decimal_points")
def forgot_square(a: Array, b: Array) -> object:
    """The gaps are not squared. Square each one before you add them."""
    return np.sqrt(np.sum(np.abs(a - b)))


@mistake("distance", "decimal_points", name="forgot-square")
def root_of_signed_gaps(a: Array, b: Array) -> object:
    return np.sqrt(np.sum(a - b))


@mistake("distance", "decimal_points")
def mean_instead_of_sum(a: Array, b: Array) -> object:
    """You take the mean of the squared gaps. Take their sum."""
    return np.sqrt(np.mean((a - b) ** 2))


@mistake("distance", "decimal_points")
def forgot_sum(a: Array, b: Array) -> object:
    """You return one gap for each coordinate. Add the squares up before you take the root."""
    return np.sqrt((a - b) ** 2)


@mistake("distance", "decimal_points")
def difference_of_squares(a: Array, b: Array) -> object:
    """You square each point and then subtract. Subtract first, then square the gaps."""
    return np.sqrt(np.sum(a**2 - b**2))


@mistake("distance", "decimal_points", name="difference-of-squares")
def size_of_difference_of_squares(a: Array, b: Array) -> object:
    return np.sqrt(np.abs(np.sum(a**2 - b**2)))


@mistake("distance", "decimal_points", name="difference-of-squares")
def sizes_of_differences_of_squares(a: Array, b: Array) -> object:
    return np.sqrt(np.sum(np.abs(a**2 - b**2)))


@mistake("distance", "decimal_points")
def difference_of_norms(a: Array, b: Array) -> object:
    """This compares how far each point is from the origin. Subtract the points first."""
    return abs(np.linalg.norm(a) - np.linalg.norm(b))


@mistake("distance", "decimal_points", name="difference-of-norms")
def signed_difference_of_norms(a: Array, b: Array) -> object:
    return np.linalg.norm(a) - np.linalg.norm(b)


@mistake("distance", "decimal_points")
def added_points(a: Array, b: Array) -> object:
    """You add the two points. A gap is one coordinate minus the other."""
    return np.sqrt(np.sum((a + b) ** 2))


@mistake("distance", "decimal_points")
def caret_as_power(a: Array, b: Array) -> object:
    """In Python, `^` does not mean "to the power of". Use `**`."""
    return np.sqrt(np.sum((a - b) ^ 2))


@mistake("distance", "decimal_points", name="caret-as-power")
def caret_on_sizes(a: Array, b: Array) -> object:
    return np.sqrt(np.sum(np.abs(a - b) ^ 2))


@mistake("distance", "decimal_points")
def half_power_precedence(a: Array, b: Array) -> object:
    """`x ** 1/2` means `(x ** 1) / 2`, which halves x. Write `x ** 0.5` for the root."""
    return np.sum((a - b) ** 2) ** 1 / 2


@mistake("distance", "decimal_points")
def two_features_only(a: Array, b: Array) -> object:
    """You use only the first two coordinates. A point can have any number of them."""
    return np.hypot(a[0] - b[0], a[1] - b[1])


@mistake("distance", "decimal_points")
def drops_last_feature(a: Array, b: Array) -> object:
    """You leave out the last coordinate. It is a feature like the others, not a label."""
    return distance(a[:-1], b[:-1])


@mistake("pairwise_distances", "decimal_tables")
def transposed_matrix(queries: Array, points: Array) -> object:
    """Your table has one row for each point. It needs one row for each query."""
    return pairwise_distances(points, queries)


@mistake("pairwise_distances", "decimal_tables")
def squared_matrix(queries: Array, points: Array) -> object:
    """These are squared distances. Take the square root of every entry."""
    return pairwise_distances(queries, points) ** 2


@mistake("pairwise_distances", "decimal_tables", name="manhattan-distance")
def manhattan_table(queries: Array, points: Array) -> object:
    return np.abs(queries[:, None] - points).sum(axis=2)


def expanded(queries: Array, points: Array, cross: int) -> Array:
    squares = (queries**2).sum(axis=1)[:, None] + (points**2).sum(axis=1)
    return np.asarray(np.sqrt(squares + cross * queries @ points.T))


@mistake("pairwise_distances", "zero_from_itself")
def unclamped_expansion(queries: Array, points: Array) -> object:
    """Rounding can make the expanded square slightly negative. Raise it to 0 before the root."""
    return expanded(queries, points, -2)


@mistake("pairwise_distances", "decimal_tables")
def cross_term_plus(queries: Array, points: Array) -> object:
    """These distances use a + b, where they need a - b. If you expand the square, the middle
    term is negative: (a - b)² is a² - 2ab + b²."""
    return expanded(queries, points, 2)


@mistake("pairwise_distances", "decimal_tables")
def cross_term_not_doubled(queries: Array, points: Array) -> object:
    """The middle term has lost its 2: (a - b)² is a² - 2ab + b²."""
    return expanded(queries, points, -1)


@mistake("pairwise_distances", "decimal_tables")
def norms_on_wrong_axis(queries: Array, points: Array) -> object:
    """The squared lengths of the queries are added along the wrong axis. Make them a column."""
    return np.sqrt((queries**2).sum(axis=1) + (points**2).sum(axis=1) - 2 * queries @ points.T)


@mistake("pairwise_distances", "decimal_tables", name="norms-on-wrong-axis")
def clamped_norms_on_wrong_axis(queries: Array, points: Array) -> object:
    squares = (queries**2).sum(axis=1) + (points**2).sum(axis=1)
    return np.sqrt(np.maximum(squares - 2 * queries @ points.T, 0))


@mistake("pairwise_distances", "decimal_tables")
def paired_rows_only(queries: Array, points: Array) -> object:
    """You compare query i only with point i. Compare every query with every point."""
    return np.linalg.norm(queries - points, axis=1)


@mistake("pairwise_distances", "decimal_tables", name="paired-rows-only")
def zipped_rows(queries: Array, points: Array) -> object:
    return [distance(a, b) for a, b in zip(queries, points, strict=False)]


@mistake("pairwise_distances", "decimal_tables")
def sum_over_wrong_axis(queries: Array, points: Array) -> object:
    """You add the squares over the points. Add them over the features: the last axis."""
    return np.linalg.norm(queries[:, None] - points, axis=1)


@mistake("pairwise_distances", "decimal_tables")
def norm_without_axis(queries: Array, points: Array) -> object:
    """One total is used for a whole row. Give the sum or the norm an `axis`."""
    return [[np.linalg.norm(query - points)] * len(points) for query in queries]


@mistake("pairwise_distances", "decimal_tables", name="norm-without-axis")
def one_norm_for_each_query(queries: Array, points: Array) -> object:
    return [np.linalg.norm(query - points) for query in queries]


@mistake("pairwise_distances", "whole_number_tables")
def integer_result_array(queries: Array, points: Array) -> object:
    """The distances are stored in an array of whole numbers, which cuts off their decimals.
    Make the result array with `dtype=float`."""
    return pairwise_distances(queries, points).astype(queries.dtype)


@mistake("pairwise_distances", "decimal_tables", name="integer-result-array")
def always_integer_array(queries: Array, points: Array) -> object:
    return pairwise_distances(queries, points).astype(int)


@mistake("pairwise_distances", "decimal_tables")
def assumes_symmetry(queries: Array, points: Array) -> object:
    """You copy entry [i, j] to [j, i]. That is right only if the queries are the points."""
    table = pairwise_distances(queries, points)
    for i, j in zip(*np.triu_indices(min(table.shape)), strict=True):
        table[j, i] = table[i, j]
    return table


@mistake("pairwise_distances", "decimal_tables", name="assumes-symmetry")
def symmetric_with_empty_diagonal(queries: Array, points: Array) -> object:
    upper = np.triu(pairwise_distances(queries, points), 1)
    return upper + upper.T


@mistake("pairwise_distances", "decimal_tables", name="assumes-symmetry")
def mirrors_in_a_loop(queries: Array, points: Array) -> object:
    table = np.zeros((len(queries), len(points)))
    for i, j in zip(*np.triu_indices(len(queries), m=len(points)), strict=True):
        table[i, j] = table[j, i] = distance(queries[i], points[j])
    return table
