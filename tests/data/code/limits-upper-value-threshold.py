def best_split(points, labels):
    options = []
    for feature, values in enumerate(points.T):
        for value in np.unique(values)[1:]:
            low, high = labels[values < value], labels[values >= value]
            options.append((len(low) * gini(low) + len(high) * gini(high), feature, value))
    return min(options)[1:] if options else None
