def best_split(points, labels):
    scored = []
    for col, values in enumerate(points.T):
        scored += [(split_impurity(values, labels, cut), col, cut) for cut in np.unique(values)[:-1]]
    return sorted(scored)[0][1:]


def grow_tree(points, labels, max_depth):
    if max_depth == 0 or gini(labels) == 0:
        return int(np.bincount(labels).argmax())
    col, cut = best_split(points, labels)
    low = points[:, col] <= cut
    sides = [grow_tree(points[side], labels[side], max_depth - 1) for side in (low, ~low)]
    return (col, cut, *sides)
