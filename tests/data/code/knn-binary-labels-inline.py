def knn_classify(points, labels, queries, k):
    return [int(labels[nearest_neighbours(points, q, k)].mean() > 0.5) for q in queries]
