def fit_normaliser(points):
    spread = points.std(axis=0, ddof=1)
    return points.mean(axis=0), np.where(spread == 0, 1, spread)
