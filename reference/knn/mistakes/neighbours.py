"""Known mistakes in `nearest_neighbours`."""

import numpy as np

from autograder.definitions import mistake
from reference.knn.solution import nearest_neighbours, pairwise_distances

Array = np.ndarray


def distances_to(points: Array, query: Array) -> Array:
    return np.asarray(pairwise_distances(query[None], points)[0])


def in_order(points: Array, query: Array) -> Array:
    return np.argsort(distances_to(points, query), kind="stable")


@mistake("nearest_neighbours", "any_query")
def farthest_first(points: Array, query: Array, k: int) -> object:
    """These are the farthest points. Sort from small to large, and take the first K."""
    return in_order(points, query)[::-1][:k]


@mistake("nearest_neighbours", "any_query", name="farthest-first")
def last_k(points: Array, query: Array, k: int) -> object:
    return in_order(points, query)[-k:]


@mistake("nearest_neighbours", "any_query")
def distances_not_indices(points: Array, query: Array, k: int) -> object:
    """You return the distances. Return the indices of their rows: see `np.argsort`."""
    return np.sort(distances_to(points, query))[:k]


@mistake("nearest_neighbours", "any_query", name="distances-not-indices")
def squares_not_indices(points: Array, query: Array, k: int) -> object:
    return np.sort(distances_to(points, query))[:k] ** 2


@mistake("nearest_neighbours", "any_query")
def points_not_indices(points: Array, query: Array, k: int) -> object:
    """You return the nearest points themselves. Return the indices of their rows."""
    return points[nearest_neighbours(points, query, k)]


@mistake("nearest_neighbours", "any_query")
def skips_nearest(points: Array, query: Array, k: int) -> object:
    """You skip the nearest point. Start from position 0: the nearest point is a neighbour."""
    return in_order(points, query)[1 : k + 1]


@mistake("nearest_neighbours", "any_query")
def one_too_few(points: Array, query: Array, k: int) -> object:
    """You use K - 1 neighbours. A slice `[:k]` already stops after K items."""
    return in_order(points, query)[: k - 1]


@mistake("nearest_neighbours", "any_query")
def one_too_many(points: Array, query: Array, k: int) -> object:
    """You use K + 1 neighbours. A slice `[:k]` gives exactly K items."""
    return in_order(points, query)[: k + 1]


@mistake("nearest_neighbours", "any_query")
def slice_before_sort(points: Array, query: Array, k: int) -> object:
    """You sort only the first K rows. Sort all the rows, and then take K."""
    return in_order(points[:k], query)


@mistake("nearest_neighbours", "any_query")
def ranks_not_indices(points: Array, query: Array, k: int) -> object:
    """You return the rank of each row. Return the rows in rank order: one `argsort` is enough."""
    return np.argsort(in_order(points, query))[:k]


@mistake("nearest_neighbours", "any_query")
def one_based_indices(points: Array, query: Array, k: int) -> object:
    """Your indices start at 1. In Python the first row has the index 0."""
    return nearest_neighbours(points, query, k) + 1


@mistake("nearest_neighbours", "any_query")
def k_ignored(points: Array, query: Array, k: int) -> object:
    """You always use the same number of neighbours. Use the K that you are given."""
    return in_order(points, query)[:3]


@mistake("nearest_neighbours", "any_query", name="k-ignored")
def always_five(points: Array, query: Array, k: int) -> object:
    return in_order(points, query)[:5]


@mistake("nearest_neighbours", "any_query", name="k-ignored")
def every_row(points: Array, query: Array, k: int) -> object:
    return in_order(points, query)


@mistake("nearest_neighbours", "any_query", name="manhattan-distance")
def ranks_by_added_gaps(points: Array, query: Array, k: int) -> object:
    return np.argsort(np.abs(points - query).sum(axis=1), kind="stable")[:k]


@mistake("nearest_neighbours", "any_query")
def neighbours_not_in_order(points: Array, query: Array, k: int) -> object:
    """These are the right rows, but they must come nearest first."""
    return np.sort(nearest_neighbours(points, query, k))


@mistake("nearest_neighbours", "many_points", name="neighbours-not-in-order")
def in_order_only_when_short(points: Array, query: Array, k: int) -> object:
    # On some processors, argpartition happens to sort short tables.
    if len(points) <= 32:
        return nearest_neighbours(points, query, k)
    return np.argpartition(distances_to(points, query), k - 1)[:k]


@mistake("nearest_neighbours", "equal_distances")
def repeats_tied_index(points: Array, query: Array, k: int) -> object:
    """`list.index` always finds the first of equal distances, so one row comes back twice.
    Sort the indices, not the distances."""
    distances = list(distances_to(points, query))
    return [distances.index(nearest) for nearest in sorted(distances)[:k]]


@mistake("nearest_neighbours", "equal_distances")
def distance_as_dict_key(points: Array, query: Array, k: int) -> object:
    """Rows at equal distances overwrite each other, as they do in a dict with distances as its
    keys. Keep every row."""
    rows = {gap: row for row, gap in enumerate(distances_to(points, query))}
    return [rows[gap] for gap in sorted(rows)[:k]]


@mistake("nearest_neighbours", "equal_distances")
def distance_tie_order(points: Array, query: Array, k: int) -> object:
    """Rows at equal distances must come lower index first. Look at how you choose between them.
    If you use `np.argsort`, it keeps that order only with `kind="stable"`."""
    return np.argsort(distances_to(points, query))[:k]


@mistake("nearest_neighbours", "extremes")
def drops_zero_distance(points: Array, query: Array, k: int) -> object:
    """You leave out a point that is equal to the query. It is the nearest neighbour."""
    distances = distances_to(points, query)
    return [row for row in in_order(points, query) if distances[row] > 0][:k]


def by_marking_used_rows(points: Array, query: Array, k: int, used: float) -> list[int]:
    distances, rows = distances_to(points, query), []
    for _ in range(k):
        rows.append(int(np.argmin(distances)))
        distances[rows[-1]] = used
    return rows


@mistake("nearest_neighbours", "any_query")
def small_sentinel(points: Array, query: Array, k: int) -> object:
    """You mark a used row with a large number, but a real distance can be larger. Use `np.inf`."""
    return by_marking_used_rows(points, query, k, 100)


@mistake("nearest_neighbours", "any_query", name="small-sentinel")
def sentinel_of_a_thousand(points: Array, query: Array, k: int) -> object:
    return by_marking_used_rows(points, query, k, 1000)


@mistake("nearest_neighbours", "extremes", name="small-sentinel")
def sentinel_of_four_nines(points: Array, query: Array, k: int) -> object:
    return by_marking_used_rows(points, query, k, 9999)


@mistake("nearest_neighbours", "any_query")
def ranks_rounded_distances(points: Array, query: Array, k: int) -> object:
    """You round the distances before you sort them, so different distances look equal."""
    return np.argsort(distances_to(points, query).round(2), kind="stable")[:k]


@mistake("nearest_neighbours", "any_query")
def indices_shift_after_removal(points: Array, query: Array, k: int) -> object:
    """When you delete a distance, the later ones move up, so their indices are no longer right."""
    distances, rows = list(distances_to(points, query)), []
    for _ in range(k):
        rows.append(distances.index(min(distances)))
        distances.pop(rows[-1])
    return rows


@mistake("nearest_neighbours", "any_query")
def running_best_unsorted(points: Array, query: Array, k: int) -> object:
    """You treat the last of your best K as the worst, before you have sorted them. Sort the
    first K rows before you compare any other row with them."""
    distances, best = distances_to(points, query), list(range(k))
    for row in range(k, len(points)):
        if distances[row] < distances[best[-1]]:
            best = sorted([*best[:-1], row], key=distances.__getitem__)
    return best


@mistake("nearest_neighbours", "any_query", name="running-best-unsorted")
def running_best_sorted_at_the_end(points: Array, query: Array, k: int) -> object:
    distances, best = distances_to(points, query), list(range(k))
    for row in range(k, len(points)):
        if distances[row] < distances[best[-1]]:
            best = sorted([*best[:-1], row], key=distances.__getitem__)
    return sorted(best, key=distances.__getitem__)


@mistake("nearest_neighbours", "extremes")
def argpartition_at_k_equals_n(points: Array, query: Array, k: int) -> object:
    """Position K does not exist when K is the number of points. Partition at K - 1, or sort."""
    np.argpartition(distances_to(points, query), k)
    return nearest_neighbours(points, query, k)


@mistake("nearest_neighbours", "any_query", trivial=True)
def sorts_wrong_axis(points: Array, query: Array, k: int) -> object:
    """The distances are sorted along the wrong axis. Sort within the row of each query."""
    return np.argsort(distances_to(points, query)[None], axis=0)[0, :k]
