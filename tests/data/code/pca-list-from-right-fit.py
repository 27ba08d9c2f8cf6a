def fit_pca(points, n_components):
    centred, mean = centre(points)
    _, s, vt = np.linalg.svd(centred, full_matrices=False)
    return mean, vt[:n_components], list(s[:n_components] ** 2 / (len(points) - 1))

def variance_captured(points, n_components):
    return fit_pca(points, n_components)[2].sum() / np.trace(covariance(points))
