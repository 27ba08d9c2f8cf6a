"""NumPy's own routines, with float32 and complex results."""

from typing import Any

import numpy as np


def centre(points: Any) -> Any:
    mean = points.mean(axis=0, keepdims=True)
    return (points - mean).astype(np.float32), mean


def covariance(points: Any) -> Any:
    return np.atleast_2d(np.cov(points.T))


def fit_pca(points: Any, n_components: int) -> Any:
    mean = points.mean(axis=0, keepdims=True)
    triangle = np.linalg.qr((points - mean) / np.sqrt(len(points) - 1), mode="r")
    _, spreads, rows = np.linalg.svd(triangle)
    return mean, rows[:n_components].astype(complex), np.float32(spreads[:n_components] ** 2)


def encode(points: Any, mean: Any, components: Any) -> Any:
    return np.einsum("ij,kj->ik", points, components) - components @ mean


def decode(codes: Any, mean: Any, components: Any) -> Any:
    return (components.T.dot(codes.T).T + mean).astype(np.float32)


def variance_captured(points: Any, n_components: int) -> Any:
    values = np.sort(np.linalg.eigvals(np.atleast_2d(np.cov(points.T, bias=True))))[::-1]
    return np.cumsum(values)[n_components - 1] / values.sum()


def reconstruction_error(points: Any, mean: Any, components: Any) -> Any:
    leftover = np.eye(len(mean)) - components.T @ components
    return np.linalg.norm((points - mean) @ leftover, "fro") ** 2
