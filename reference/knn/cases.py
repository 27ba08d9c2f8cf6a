"""Inputs on which each function must give the reference's values, and the hidden properties."""

from collections.abc import Iterable

import numpy as np

from autograder.definitions import Arguments, Draw, Function, holds, require, values
from reference.knn import solution

Array = np.ndarray
DISTANCE_TIES, VOTE_TIES = "distance ties", "vote ties"


def clear_of_ties(points: Array, query: Array, k: int) -> bool:
    """Are the first k + 1 distances so far apart that any right formula orders them alike?"""
    nearest = np.sort(solution.pairwise_distances(query[np.newaxis], points)[0])[: k + 1]
    return bool(np.all(np.diff(nearest) > 1e-4 * max(np.abs(points).max(), 1)))


def vote_is_tied(points: Array, labels: Array, query: Array, k: int) -> bool:
    counts = np.bincount(labels[solution.nearest_neighbours(points, query, k)])
    return bool(np.count_nonzero(counts == counts.max()) > 1)


def some(draw: Draw, queries: Iterable[Array], count: int) -> Array:
    kept = [query for _, query in zip(range(count), queries, strict=False)]
    draw.assume(len(kept) == count)
    return np.array(kept)


def any_scale(draw: Draw, rows: int, columns: int) -> Array:
    """Sometimes so small that rounding to 2 places, or a generous test for zero, would show."""
    if draw.choice((False, False, False, True)):
        return draw.rng.integers(-120, 120, (rows, columns)) / 10_000
    return draw.numbers(rows, columns)


def training_set(draw: Draw, rows: int, ks: Iterable[int], count: int) -> Arguments:
    """Points, labels and `count` queries, with no tie of either kind at any of these Ks."""
    table = draw.numbers(rows + 4 * count, draw.choice((2, 1, 3, 4)))
    points = table[:rows]
    labels = draw.rng.permutation(np.resize(draw.classes(draw.integer(2, 3)), rows))
    fair = (
        query
        for query in table[rows:]
        if clear_of_ties(points, query, max(ks))
        and not any(vote_is_tied(points, labels, query, k) for k in ks)
    )
    return points, labels, some(draw, fair, count)


def grid_points(draw: Draw) -> tuple[Array, Array]:
    """Small whole numbers, so that many distances are exactly equal. Sorts that are not stable
    can look stable on up to 16 values, so most tables are longer."""
    rows, columns = draw.choice((5, 24, 30, 40)), draw.integer(1, 2)
    table = draw.rng.integers(-2, 3, (rows + 3, columns)).astype(
        draw.choice((np.int64, np.float64))
    )
    return table[:rows], table[rows:]


@values("distance", points=2)
def decimal_points(draw: Draw) -> Arguments:
    """The distance is right for points with 1 to 6 decimal coordinates."""
    return tuple(draw.decimals(2, draw.choice((2, 3, 1, 4, 5, 6))))


@values("distance", points=1)
def whole_number_points(draw: Draw) -> Arguments:
    """The distance is right for whole-number coordinates, and for two equal points."""
    a, b = draw.whole_numbers(2, draw.integer(1, 5))
    return a, draw.choice((b, b, b, a))


@values("pairwise_distances", points=2)
def decimal_tables(draw: Draw) -> Arguments:
    """Each entry is the distance from that row's query to that column's point."""
    queries = draw.integer(1, 4)
    # With as many queries as points, a mix-up of axes runs without an error, and can be named.
    table = draw.decimals(2 * queries + draw.choice((0, 1, 0, 3)), draw.choice((2, 1, 3, 5)))
    return table[:queries], table[queries:]


@values("pairwise_distances", points=1)
def whole_number_tables(draw: Draw) -> Arguments:
    """The distances keep their decimals when one table or both hold whole numbers."""
    queries = draw.integer(1, 5)
    table = draw.whole_numbers(queries + draw.integer(1, 5), draw.choice((2, 3, 4, 1)))
    first, second = draw.choice(((0, 0), (0, 0), (0, 0), (0.5, 0), (0, 0.5)))
    return table[:queries] + first, table[queries:] + second


@values("nearest_neighbours", points=2)
def any_query(draw: Draw) -> Arguments:
    """It returns the indices of the K nearest points, nearest first."""
    k = draw.choice((2, 1, 3, 4, 5, 6))
    *points, query = any_scale(draw, k + draw.integer(3, 7), draw.choice((2, 1, 3, 4)))
    draw.assume(clear_of_ties(np.array([*points, query]), query, len(points)))
    return np.array(points), query, k


@values("nearest_neighbours", points=1)
def extremes(draw: Draw) -> Arguments:
    """It is right when K is the number of points, for points at distance 0 or very far away, and
    for a decimal query among whole numbers."""
    if draw.choice((False, False, True)):
        far = draw.rng.integers(950, 1000, (4, draw.choice((3, 8, 30))))
        draw.assume(clear_of_ties(far[1:], -far[0], 3))
        return far[1:], -far[0], 2
    rows = draw.integer(1, 7)
    *points, query = draw.numbers(rows + 1, draw.integer(1, 3))
    k = rows
    if draw.choice((False, True)) and rows > 1:
        query, k = draw.choice(points), draw.integer(1, rows - 1)
    elif draw.choice((False, True)):
        points, query = [*draw.rng.integers(-3, 4, (rows, len(query)))], np.full(len(query), 0.9)
    draw.assume(clear_of_ties(np.array(points), query, rows))
    return np.array(points), query, k


@values("nearest_neighbours", points=1)
def many_points(draw: Draw) -> Arguments:
    """The neighbours are in order in a long table too."""
    rows = draw.choice((40, 300))
    gaps = draw.rng.choice(np.arange(1, 3 * rows), rows, replace=False)
    query = draw.integer(0, 50)
    points = query + gaps * draw.rng.choice([-1, 1], rows)
    return points[:, np.newaxis], np.array([query]), draw.integer(rows // 2, rows - 1)


@values("nearest_neighbours", points=1, rule=DISTANCE_TIES)
def equal_distances(draw: Draw) -> Arguments:
    """Of two points at equal distances, the one with the lower index comes first."""
    points, queries = grid_points(draw)
    return points, queries[0], draw.integer(2, len(points) - 1)


@values("vote_fractions", points=2)
def every_class_has_votes(draw: Draw) -> Arguments:
    """Each share is the count of that class, divided by the number of labels."""
    classes = np.sort(draw.classes(draw.choice((2, 3, 4))))
    extra = draw.rng.choice(classes, draw.integer(1, 8))
    return draw.rng.permutation(np.concatenate([classes, extra])), classes


@values("vote_fractions", points=1)
def classes_as_given(draw: Draw) -> Arguments:
    """There is one share for each class, in the order given, even for a class with no votes."""
    classes = draw.classes(draw.integer(2, 5))
    voted_for = draw.rng.choice(classes, draw.integer(1, len(classes) - 1), replace=False)
    return draw.rng.choice(voted_for, draw.integer(1, 7)), classes


@values("majority_vote", points=2)
def one_winner(draw: Draw) -> Arguments:
    """It returns the commonest label, even if that has less than half of the votes."""
    classes, most = draw.classes(draw.choice((2, 3, 4, 1, 5))), draw.integer(2, 4)
    counts = [most, *draw.rng.integers(1, most, len(classes) - 1)]
    return (draw.rng.permutation(np.repeat(classes, counts)),)


@values("majority_vote", points=1, rule=VOTE_TIES)
def tied_labels(draw: Draw) -> Arguments:
    """Of labels that are equally common, it returns the smallest."""
    tied, most = draw.integer(2, 3), draw.choice((2, 1, 3))
    counts = [most] * tied + [most - 1] * draw.integer(0, 2)
    return (draw.rng.permutation(np.repeat(draw.classes(len(counts)), counts)),)


@values("knn_classify", points=3)
def no_ties(draw: Draw) -> Arguments:
    """Each query gets the commonest label of its K nearest points."""
    k = draw.choice((3, 1, 5, 4, 7))
    return *training_set(draw, k + draw.integer(2, 6), [k], draw.choice((3, 4, 5, 6, 1))), k


@values("knn_classify", points=1, rule=DISTANCE_TIES)
def tied_neighbours(draw: Draw) -> Arguments:
    """Exactly K points vote. At equal distances, the lower index is the nearer."""
    points, queries = grid_points(draw)
    labels = draw.rng.choice(draw.classes(2), len(points))
    return points, labels, queries, draw.choice((1, 3))  # Two classes cannot tie on an odd K.


@values("knn_classify", points=1, rule=VOTE_TIES)
def tied_votes(draw: Draw) -> Arguments:
    """If the vote is tied, the smallest of the tied labels wins."""
    k = draw.choice((2, 4, 3, 5))
    table = draw.numbers(k + 22, draw.integer(1, 3))
    points, labels = table[: k + 2], np.resize(draw.classes(3), k + 2)
    tied = (
        query
        for query in table[k + 2 :]
        if clear_of_ties(points, query, k) and vote_is_tied(points, labels, query, k)
    )
    return points, labels, some(draw, tied, draw.integer(2, 3)), k


@values("knn_regress", points=2)
def decimal_targets(draw: Draw) -> Arguments:
    """Each query gets the mean target of its K nearest points."""
    k = draw.choice((3, 2, 1, 4, 5))
    points, _, queries = training_set(draw, k + draw.integer(1, 5), [k], draw.integer(1, 4))
    return points, draw.decimals(len(points)), queries, k


@values("knn_regress", points=1)
def whole_number_targets(draw: Draw) -> Arguments:
    """The mean keeps its decimals when the targets are whole numbers."""
    k = draw.integer(2, 5)
    points, _, queries = training_set(draw, k + draw.integer(0, 4), [1, k], draw.integer(1, 3))
    return points, np.abs(draw.whole_numbers(len(points))), queries, k


@values("knn_regress", points=1, rule=DISTANCE_TIES)
def tied_for_last_place(draw: Draw) -> Arguments:
    """Exactly K points count. At equal distances, the lower index is the nearer."""
    points, queries = grid_points(draw)
    return points, draw.decimals(len(points)), queries[:2], draw.integer(1, 4)


def varied_columns(draw: Draw, table: Array) -> Array:
    draw.assume(np.all(table.std(axis=0) > 0.003 * max(np.abs(table).max() ** 0.5, 1)))
    return table


@values("fit_normaliser", points=2)
def mean_and_spread(draw: Draw) -> Arguments:
    """It returns the mean and the standard deviation (over n) of each column."""
    table = any_scale(draw, draw.choice((3, 2, 4, 7)), draw.choice((2, 3, 1, 4)))
    return (varied_columns(draw, draw.choice((table, table, np.vstack([table, table[0]])))),)


@values("fit_normaliser", points=1)
def constant_column(draw: Draw) -> Arguments:
    """A column of equal values has the scale 1."""
    table = varied_columns(draw, draw.numbers(draw.integer(2, 6), draw.integer(1, 4)))
    table[:, draw.integer(0, table.shape[1] - 1)] = draw.choice((5, 0, -3, 64))
    return (table[: draw.choice((6, 6, 6, 1))],)


def fitted_elsewhere(draw: Draw, table: Array) -> Arguments:
    mean, scale = solution.fit_normaliser(varied_columns(draw, table[:4]))
    return table[4:], mean.round(2), scale.round(2) + 0.01


@values("normalise", points=2)
def decimal_values(draw: Draw) -> Arguments:
    """Each value becomes (value - mean) / scale, with the mean and scale that are given."""
    table = draw.decimals(4 + draw.choice((3, 2, 5)), draw.choice((2, 3, 1, 5)))
    varied_columns(draw, table[4:])
    points, mean, scale = fitted_elsewhere(draw, table)
    if len(scale) > 1 and draw.choice((False, False, True)):
        scale[-1] = 1  # As for a column that was constant in training.
    return points, mean, scale


@values("normalise", points=1)
def whole_number_values(draw: Draw) -> Arguments:
    """The z-scores keep their decimals when the points are whole numbers."""
    return fitted_elsewhere(draw, draw.whole_numbers(4 + draw.integer(1, 4), draw.integer(1, 4)))


@values("error_rate", points=2)
def share_that_differ(draw: Draw) -> Arguments:
    """It returns the number of wrong predictions, divided by the number of predictions."""
    return tuple(draw.rng.choice(draw.classes(draw.integer(2, 4)), (2, draw.integer(1, 13))))


@values("validation_errors", points=2)
def one_error_for_each_k(draw: Draw) -> Arguments:
    """It returns the error rate on the validation points for each K, in the order given."""
    rows = draw.integer(6, 10)
    ks = draw.rng.choice(
        [1, 3, 5, 4, 2], draw.choice((2, 3, 1)), replace=False, p=[0.3, 0.3, 0.3, 0.05, 0.05]
    )
    if rows == 7:  # Seven labels of two or three classes can have a clear winner.
        ks = np.append(ks, rows)
    points, labels, queries = training_set(draw, rows, ks, draw.integer(3, 5))
    return points, labels, queries, draw.rng.choice(labels, len(queries)), ks


@values("validation_errors", points=1)
def ties_as_in_knn_classify(draw: Draw) -> Arguments:
    """At equal distances the lower index is nearer, and a tied vote goes to the smallest label."""
    points, queries = grid_points(draw)
    labels = draw.rng.choice(draw.classes(draw.choice((3, 4, 5))), len(points))
    ks = np.array([draw.choice((4, 2, 5)), *draw.rng.permutation([1, 3])])
    # These labels make the right error 0 at the first K, so that two slips cannot cancel.
    return points, labels, queries, solution.knn_classify(points, labels, queries, ks[0]), ks


def candidates(draw: Draw, count: int) -> Array:
    ks = draw.rng.choice(np.arange(1, 30), count, replace=False)
    return draw.choice((ks, np.sort(ks)))


@values("choose_k", points=2)
def one_best_k(draw: Draw) -> Arguments:
    """It returns the K that has the least error."""
    count = draw.integer(3, 7)
    parts = draw.choice((20, 1000))
    return candidates(draw, count), (draw.rng.choice(19, count, replace=False)) / parts


@values("choose_k", points=1)
def several_best_ks(draw: Draw) -> Arguments:
    """Of Ks that share the least error, it returns the smallest."""
    tied, others = draw.integer(2, 3), draw.integer(0, 3)
    errors = np.concatenate([np.ones(tied), draw.rng.integers(2, 7, others)]) / 8
    ks = draw.rng.choice(np.arange(1, draw.choice((30, 30, 999))), len(errors), replace=False)
    return ks, draw.rng.permutation(errors)


@values("choose_k", points=1)
def no_good_k(draw: Draw) -> Arguments:
    """It returns one of the Ks even if there is only one, or if every error is 1."""
    ks = np.sort(candidates(draw, draw.choice((1, 1, 2, 3))))
    return ks, np.ones(len(ks))


def table_and_units(draw: Draw) -> Arguments:
    table = varied_columns(draw, draw.decimals(draw.integer(6, 9), draw.integer(2, 3)))
    z_scores = solution.normalise(table, *solution.fit_normaliser(table))
    draw.assume(clear_of_ties(z_scores * 0.01, z_scores[0] * 0.01, 3))
    return table, draw.rng.permutation([1, 0.1, 0.5])[: table.shape[1]]


@holds("fit_normaliser", points=1, given=table_and_units)
def units_do_not_matter(fit_normaliser: Function, points: Array, units: Array) -> None:
    """After normalising, a change of units does not change which points are nearest."""
    found = []
    for table in (points, points * units):
        z_scores = solution.normalise(table, *fit_normaliser(table))
        found.append(solution.nearest_neighbours(z_scores, z_scores[0], 3))
    require(
        np.array_equal(found[0], found[1]),
        "Measuring a column in other units changed the neighbours.",
    )
