def fit_pca(points, n_components):
    values, vectors = np.linalg.eigh(np.cov(points, rowvar=False))
    return points.mean(axis=0), vectors.T[::-1][:n_components], values[::-1][:n_components]
