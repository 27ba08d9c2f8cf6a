from collections import Counter

def knn_classify(points, labels, queries, k):
    order = np.argsort(pairwise_distances(queries, points), axis=1)[:, :k]
    return [Counter(row).most_common(1)[0][0] for row in labels[order]]
