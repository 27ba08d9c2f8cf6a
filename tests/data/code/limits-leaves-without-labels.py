def grow_tree(points, labels, max_depth):
    if max_depth == 0 or gini(labels) == 0:
        return
    col, cut = best_split(points, labels)
    low = points[:, col] <= cut
    sides = [grow_tree(points[side], labels[side], max_depth - 1) for side in (low, ~low)]
    return (col, cut, *sides)
