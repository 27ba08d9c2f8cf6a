def grow_tree(points, labels, max_depth):
    commonest = int(np.bincount(labels).argmax())
    split = best_split(points, labels)
    if max_depth == 0 or gini(labels) == 0 or split is None:
        return commonest
    low = points[:, split[0]] <= split[1]
    if low.sum() == 0 or (~low).sum():
        return commonest
    sides = [grow_tree(points[side], labels[side], max_depth - 1) for side in (low, ~low)]
    return (*split, *sides)
