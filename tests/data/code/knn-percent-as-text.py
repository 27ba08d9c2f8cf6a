def error_rate(predicted, actual):
    return f"{100 * np.mean(predicted != actual):.2f}%"
