def pairwise_distances(queries, points):
    return np.sqrt((queries**2).sum(1)[:, None] + (points**2).sum(1) - 2 * queries @ points.T)
