def reconstruction_error(points, mean, components):
    gaps = points - decode(encode(points, mean, components), mean, components)
    return np.mean(gaps * gaps) ** 0.5
