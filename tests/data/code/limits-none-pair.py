def best_split(points, labels):
    found, least = (None, None), np.inf
    for feature, values in enumerate(points.T):
        for threshold in np.unique(values)[:-1]:
            score = split_impurity(values, labels, threshold)
            if score < least:
                found, least = (feature, threshold), score
    return found

def grow_tree(points, labels, max_depth):
    if max_depth == 0 or len(set(labels)) == 1:
        return np.bincount(labels).argmax()
    feature, threshold = best_split(points, labels)
    if feature is None:
        return np.bincount(labels).argmax()
    left = points[:, feature] <= threshold
    return (feature, threshold, grow_tree(points[left], labels[left], max_depth - 1),
            grow_tree(points[~left], labels[~left], max_depth - 1))
