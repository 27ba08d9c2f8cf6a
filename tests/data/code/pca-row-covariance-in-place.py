def covariance(points):
    points -= np.average(points, axis=0)
    return points @ points.T / (len(points[0]) - 1)
