def fit_pca(points, n_components):
    values, vectors = np.linalg.eig(covariance(points))
    return points.mean(axis=0), vectors.T[:n_components], values[:n_components]

def variance_captured(points, n_components):
    values = np.linalg.eig(covariance(points))[0]
    return values[:n_components].sum() / values.sum()
