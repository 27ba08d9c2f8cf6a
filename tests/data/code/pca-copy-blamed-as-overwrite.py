def centre(points):
    middle = points.sum(axis=0) / len(points)
    shifted = np.array(points)  # a real copy: the argument is never touched
    shifted -= middle
    return shifted, middle
