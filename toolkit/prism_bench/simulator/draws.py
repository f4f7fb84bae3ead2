"""Random numbers that belong to a scenario, so that a model keeps its quirks in every run and every sample."""

import numpy as np
import xxhash
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Keys = NDArray[np.uint64]
Mask = NDArray[np.bool_]


def key_of(*parts: object) -> int:
    return xxhash.xxh64_intdigest("\x1f".join(map(str, parts)).encode("utf-8", "backslashreplace"))


def uniform(keys: Keys, *salt: object) -> Floats:
    """Return a number strictly between 0 and 1 that depends only on each key and the salt."""
    # The SplitMix64 finaliser (Steele, Lea and Flood, 2014).
    mixed = keys + np.uint64(key_of(*salt))
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    mixed ^= mixed >> np.uint64(31)
    return ((mixed >> np.uint64(12)).astype(np.float64) + 0.5) / 2**52


def logistic(keys: Keys, *salt: object) -> Floats:
    shares = uniform(keys, *salt)
    return np.log(shares / (1 - shares))


def normal(keys: Keys, *salt: object) -> Floats:
    """Return a standard normal number for each key, by the Box-Muller transform."""
    radius, turn = uniform(keys, *salt, "radius"), uniform(keys, *salt, "turn")
    drawn: Floats = np.sqrt(-2 * np.log(radius)) * np.cos(2 * np.pi * turn)
    return drawn


def sigmoid(log_odds: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)
