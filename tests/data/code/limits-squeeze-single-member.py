def kmeans_step(points, centres):
    owner = cluster_codes(points, centres).argmax(axis=1)
    moved = centres.astype(float)
    for c in set(owner):
        moved[c] = np.mean(points[owner == c].squeeze(), axis=0)
    return moved
