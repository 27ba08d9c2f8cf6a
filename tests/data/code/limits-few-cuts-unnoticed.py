def best_split(points, labels):
    tried = []
    for col, values in enumerate(points.T):
        seen = np.unique(values)[1:]
        step = max(1, len(seen) // 3)
        for cut in seen[::step]:  # only a few cuts, and each is a data value
            low, high = labels[values < cut], labels[values >= cut]
            tried.append((len(low) * gini(low) + len(high) * gini(high), col, cut))
    return min(tried)[1:] if tried else None
