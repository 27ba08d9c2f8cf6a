"""The reference solution."""

import numpy as np


def centre(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    mean = points.mean(axis=0)
    return points - mean, mean


def covariance(points: np.ndarray) -> np.ndarray:
    centred, _ = centre(points)
    return np.asarray(centred.T @ centred / (len(points) - 1))


def fit_pca(points: np.ndarray, n_components: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    centred, mean = centre(points)
    _, singular_values, directions = np.linalg.svd(centred, full_matrices=False)
    variances = singular_values**2 / (len(points) - 1)
    return mean, directions[:n_components], variances[:n_components]


def encode(points: np.ndarray, mean: np.ndarray, components: np.ndarray) -> np.ndarray:
    return np.asarray((points - mean) @ components.T)


def decode(codes: np.ndarray, mean: np.ndarray, components: np.ndarray) -> np.ndarray:
    return np.asarray(mean + codes @ components)


def variance_captured(points: np.ndarray, n_components: int) -> float:
    _, _, variances = fit_pca(points, n_components)
    return float(variances.sum() / np.trace(covariance(points)))


def reconstruction_error(points: np.ndarray, mean: np.ndarray, components: np.ndarray) -> float:
    rebuilt = decode(encode(points, mean, components), mean, components)
    return float(np.sum((points - rebuilt) ** 2))
