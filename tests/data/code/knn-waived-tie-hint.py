from collections import Counter

def nearest_neighbours(points, query, k):
    return np.argsort(np.linalg.norm(points - query, axis=1))[:k]

def knn_classify(points, labels, queries, k):
    return [Counter(labels[nearest_neighbours(points, q, k)]).most_common(1)[0][0] for q in queries]
