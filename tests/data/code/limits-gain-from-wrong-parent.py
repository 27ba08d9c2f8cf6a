def mixedness(items):
    tally = np.unique(items, return_counts=True)[1]
    return 1 - ((tally / len(items)) ** 2).sum()


def best_split(points, labels):
    answer, top = None, 0
    for col in range(points.shape[1]):
        seen = np.unique(points[:, col])
        for cut in (seen[1:] + seen[:-1]) / 2:
            drop = mixedness(points) - split_impurity(points[:, col], labels, cut)
            if drop > top:
                answer, top = (col, cut), drop
    return answer
