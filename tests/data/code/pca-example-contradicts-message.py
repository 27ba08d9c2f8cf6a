def covariance(points):
    return np.atleast_2d(np.corrcoef(points.T))


def fit_pca(points, n_components):
    spread, axes = np.linalg.eigh(covariance(points))
    return points.mean(axis=0), axes[:, ::-1][:n_components], spread[::-1][:n_components]
