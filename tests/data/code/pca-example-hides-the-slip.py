def centre(points):
    middle = np.average(points)
    return points - middle, middle
