def fit_pca(points, n_components):
    centred, mean = centre(points)
    _, s, vt = np.linalg.svd(centred)
    return mean, vt[n_components], s[:n_components] ** 2 / (len(points) - 1)
