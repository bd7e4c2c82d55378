"""Distances on the globe."""

import numpy as np

from dateline.arrays import Array

EARTH_RADIUS_KM = 6371.0
# 100 miles: the field's usual tolerance for calling an answer right.
NEAR_KM = 161.0


def unit_vectors(lat: Array, lon: Array) -> Array:
    """Points as rows of x, y, z. Sums and distances need no trigonometry and no care at the date line."""
    lat, lon = np.radians(lat), np.radians(lon)
    vectors = np.empty((*np.shape(lat), 3))
    vectors[..., 0], vectors[..., 1], vectors[..., 2] = (
        np.cos(lat) * np.cos(lon),
        np.cos(lat) * np.sin(lon),
        np.sin(lat),
    )
    return vectors


def distance_km(lat1: Array, lon1: Array, lat2: Array, lon2: Array) -> Array:
    """Great-circle distance, element by element."""
    chord = np.linalg.norm(unit_vectors(lat1, lon1) - unit_vectors(lat2, lon2), axis=-1)
    return np.asarray(2 * EARTH_RADIUS_KM * np.arcsin(np.minimum(chord / 2, 1)))
