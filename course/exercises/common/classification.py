"""Small two-class problems for the classifiers' cases, and the BUPA example."""

from typing import Any

import numpy as np

from solutions import load_bupa

EXAMPLE_LAMBDAS = np.logspace(3, -3, 10)
"""The grid of the R package's BUPA example."""


def two_classes(
    rng: np.random.Generator,
    positives: int = 8,
    negatives: int = 4,
    features: int = 3,
    separation: float = 1.0,
) -> tuple[np.ndarray, np.ndarray]:
    """Shuffled rows X, to two decimals and not centred, and integer labels y of −1 and 1.

    The class means lie `separation` deviations either side of the middle. With classes of
    different sizes some margin exceeds 1 at the optimum, which makes the intercept unique.
    """
    y = rng.permutation(np.repeat([1, -1], [positives, negatives]))
    direction = rng.normal(size=features)
    direction *= separation / np.linalg.norm(direction)
    middle = rng.choice([-1, 1], features) * rng.uniform(0.2, 0.5, features)
    X = rng.normal(size=(len(y), features))
    for label in (-1, 1):
        X[y == label] += middle + label * direction - X[y == label].mean(axis=0)
    return X.round(2), y


def bupa() -> dict[str, Any]:
    """For `load`: columns scaled by the sample deviation, and the example's λ grid."""
    data = load_bupa().scaled()
    return {
        "X": data.X,
        "y": data.y,
        "names": list(data.feature_names),
        "lambdas": EXAMPLE_LAMBDAS,
        "credit": data.credit,
    }
