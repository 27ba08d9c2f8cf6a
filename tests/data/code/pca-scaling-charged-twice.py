def spectrum(points):
    z = (points - points.mean(axis=0)) / points.std(axis=0)
    _, s, vt = np.linalg.svd(z, full_matrices=False)
    return s**2 / (len(points) - 1), vt


def fit_pca(points, n_components):
    spread, vt = spectrum(points)
    return points.mean(axis=0), vt[:n_components].T, spread[:n_components]


def variance_captured(points, n_components):
    spread, _ = spectrum(points)
    return spread[:n_components].sum() / spread.sum()
