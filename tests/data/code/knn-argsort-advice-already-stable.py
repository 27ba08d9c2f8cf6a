def nearest_neighbours(points, query, k):
    gaps = np.array([distance(p, query) for p in points])
    kept = list(range(k))
    for row in range(k, len(points)):
        worst = max(range(k), key=lambda slot: gaps[kept[slot]])
        if gaps[row] < gaps[kept[worst]]:
            kept[worst] = row
    return np.array(kept)[np.argsort(gaps[kept], kind="stable")]
