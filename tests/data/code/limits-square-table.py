def pooled_chances(inputs, classes):
    size = np.max([inputs, classes]) + 1
    tally = np.zeros((size, size))
    np.add.at(tally, (inputs, classes), 1)
    return tally / tally.sum(axis=1)[:, None]
