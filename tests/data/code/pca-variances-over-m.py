def fit_pca(points, n_components):
    centred, mean = centre(points)
    u, s, _ = np.linalg.svd(centred.T @ centred / len(points))
    return mean, u.T[:n_components], s[:n_components]
