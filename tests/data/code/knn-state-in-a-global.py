out = []

def knn_classify(points, labels, queries, k):
    for query in queries:
        out.append(majority_vote(labels[nearest_neighbours(points, query, k)]))
    return np.array(out)
