"""Loops and lists, with the other sign and another basis for equal variances."""

from typing import Any

import numpy as np


def centre(points: Any) -> Any:
    mean = [sum(column) / len(column) for column in points.T]
    return [[x - mean[j] for j, x in enumerate(row)] for row in points], mean


def covariance(points: Any) -> Any:
    columns = list(zip(*centre(points)[0], strict=True))
    return [[np.dot(a, b) / (len(points) - 1) for a in columns] for b in columns]


def fit_pca(points: Any, n_components: int) -> Any:
    centred, mean = centre(points)
    left, spreads, _ = np.linalg.svd(np.transpose(centred))
    rows = [-left[:, i] for i in range(n_components)]
    for i in range(n_components - 1):
        if np.isclose(spreads[i], spreads[i + 1]):
            rows[i : i + 2] = 0.6 * rows[i] + 0.8 * rows[i + 1], 0.8 * rows[i] - 0.6 * rows[i + 1]
    return [mean, rows, [s * s / (len(points) - 1) for s in spreads[:n_components]]]


def encode(points: Any, mean: Any, components: Any) -> Any:
    return [[np.dot(point - mean, row) for row in components] for point in points]


def decode(codes: Any, mean: Any, components: Any) -> Any:
    return [mean + sum(z * row for z, row in zip(code, components, strict=True)) for code in codes]


def variance_captured(points: Any, n_components: int) -> Any:
    variances = fit_pca(points, min(len(points) - 1, len(points[0])))[2]
    return sum(variances[:n_components]) / sum(variances)


def reconstruction_error(points: Any, mean: Any, components: Any) -> Any:
    return ((points - mean) ** 2).sum() - (np.array(encode(points, mean, components)) ** 2).sum()
