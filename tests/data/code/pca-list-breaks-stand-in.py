def fit_pca(points, n_components):
    values, vectors = np.linalg.eigh(covariance(points))
    return points.mean(axis=0), vectors.T[::-1][:n_components], list(values[::-1][:n_components])

def variance_captured(points, n_components):
    return fit_pca(points, n_components)[2].sum() / np.trace(covariance(points))
