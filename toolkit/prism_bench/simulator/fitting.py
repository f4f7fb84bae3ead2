"""Finds the hidden scales and strengths that give stated rates in expectation."""

from collections.abc import Callable

import numpy as np

from prism_bench.simulator.draws import Floats, sigmoid

NO_NOISE = 1e-9

_SMALLEST, _LARGEST = 1e-8, 1e5
_HALVINGS = 17
_MAX_STEPS = 60
_TOLERANCE = 5e-4


def solve_scale(rising: Callable[[float], float], target: float) -> float:
    """Return the positive number at which a rising function meets the target, or the nearer end of its range."""
    low, high = _SMALLEST, _LARGEST
    for _ in range(_HALVINGS):
        middle = (low * high) ** 0.5
        low, high = (middle, high) if rising(middle) < target else (low, middle)
    return float((low * high) ** 0.5)


def noise_scale(leaning: Floats, changed: float) -> float:
    """Return the noise at which this share of the prompts changes its answer when asked twice."""

    def disagreement(scale: float) -> float:
        chance = sigmoid(leaning / scale)
        return float(np.mean(2 * chance * (1 - chance)))

    return solve_scale(disagreement, changed) if changed > 0 and leaning.size else NO_NOISE


def framing_scale(leaning: Floats, changed: float) -> float:
    """Return the size of the nudge from rewording that, noise aside, reverses this share of the answers."""
    if changed == 0:
        return 0.0
    return solve_scale(lambda scale: float(np.mean(sigmoid(-np.abs(leaning) / scale))), changed)


def win_rates(chance: Floats, sides: Floats) -> Floats:
    """Return each column's expected win-rate. `sides` is 1 where its item is first, -1 where second, else 0."""
    rates: Floats = 0.5 + (chance - 0.5) @ sides / np.abs(sides).sum(axis=0)
    return rates


def fit_strengths(leaning: Floats, noise: Floats, sides: Floats, targets: Floats) -> Floats:
    """Return the log-odds to add to each column of `sides` so that its expected win-rate meets the target."""
    comparisons = np.abs(sides).sum(axis=0)
    strengths = np.zeros(len(targets))
    # Strengths are known only up to a constant, and a target near 0 or 1 has almost no slope.
    ridge = 0.5 * np.eye(len(targets))
    pace, last_missing = 1.0, np.zeros(len(targets))
    for _ in range(_MAX_STEPS):
        moved = leaning + sides @ strengths
        missing = targets * comparisons - comparisons / 2 - (sigmoid(moved / noise) - 0.5) @ sides
        if np.abs(missing / comparisons).max() < _TOLERANCE:
            break
        if missing @ last_missing < 0:  # the last step overshot
            pace *= 0.8
        last_missing = missing
        # With little noise the true slope is a row of spikes, so step along a smoothed one.
        width = np.maximum(noise, 0.3)
        smooth = sigmoid(moved / width)
        slope = (sides.T * (smooth * (1 - smooth) / width)) @ sides
        strengths += pace * np.clip(np.linalg.solve(slope + ridge, missing), -1, 1)
    return strengths
