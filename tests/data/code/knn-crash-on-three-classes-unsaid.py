def knn_classify(points, labels, queries, k):
    near = labels[np.argsort(pairwise_distances(queries, points), axis=1)[:, :k]]
    if len(set(labels)) != 2:
        return np.array([majority_vote(row) for row in near], dtype=np.int)
    return np.median(near, axis=1).astype(bool)
