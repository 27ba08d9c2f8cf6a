def variance_captured(points, n_components):
    values = np.linalg.eigvalsh(np.cov(points, rowvar=False))[::-1]
    return values[:n_components].sum() / values.sum()
