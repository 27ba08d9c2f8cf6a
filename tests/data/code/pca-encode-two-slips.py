def encode(points, mean, components):
    return points @ components
