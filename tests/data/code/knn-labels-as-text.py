def knn_classify(points, labels, queries, k):
    order = np.argsort(pairwise_distances(queries, points), axis=1)
    return np.array([majority_vote(labels[row[:k]]) for row in order]).astype(str)
