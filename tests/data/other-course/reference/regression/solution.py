from assignments.regression.regression import with_ones
from scipy import linalg, stats


class Line:
    def __init__(self):
        self.intercept = self.slope = 0.0

    def fit(self, x, y):
        self.intercept, self.slope = linalg.lstsq(with_ones(x), y)[0]
        return self

    def predict(self, x):
        return self.intercept + self.slope * x


def slope_error(x, y):
    return stats.linregress(x, y).stderr
