def validation_errors(train_points, train_labels, val_points, val_labels, ks):
    rates = []
    for k in ks:
        guesses = []
        for q in val_points:
            near = list(train_labels[nearest_neighbours(train_points, q, k)])
            guesses.append(max(near, key=lambda c: (near.count(c), c)))
        rates.append(error_rate(np.array(guesses), val_labels))
    return rates
