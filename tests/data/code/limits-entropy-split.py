def spread(labels):
    shares = np.unique(labels, return_counts=True)[1] / len(labels)
    return -len(labels) * np.sum(shares * np.log(shares))

def best_split(points, labels):
    options = []
    for feature, values in enumerate(points.T):
        distinct = np.unique(values)
        for cut in (distinct[1:] + distinct[:-1]) / 2:
            options.append((spread(labels[values <= cut]) + spread(labels[values > cut]), feature, cut))
    return min(options)[1:] if options else None
