def centre(points):
    middle = points.sum(axis=0) / len(points)
    shifted = np.array(points)
    shifted -= middle
    return shifted, middle


def fit_pca(points, n_components):
    shifted, middle = centre(points)
    spread, axes = np.linalg.eigh(np.cov(shifted.T))  # crashes on one column, whatever centre does
    return middle, axes.T[::-1][:n_components], spread[::-1][:n_components]
