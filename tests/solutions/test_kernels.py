"""Kernels beyond the reference matrices, and `sigest`."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import solutions as s

KERNELS = s.vanilladot, s.rbfdot, s.laplacedot, s.polydot, s.besseldot, s.anovadot, s.splinedot


@pytest.mark.parametrize("kernel", KERNELS)
def test_blocks_and_mirroring_agree_with_single_rows(kernel):
    x, kern = np.random.default_rng(0).random((400, 3)), kernel()
    by_row = np.vstack([kern(x[[i]], x) for i in range(0, 400, 37)])
    assert_allclose(kern(x)[::37], by_row, rtol=1e-12)
    assert_allclose(kern(x, x.copy())[::37], by_row, rtol=1e-12)


@pytest.mark.parametrize("p", [2, 60])
def test_distances_of_close_points_in_distant_clusters(p):
    rng = np.random.default_rng(1)
    x = rng.standard_normal((30, p)) / p + 1e7 * rng.integers(0, 2, (30, 1))
    assert_allclose(s.laplacedot()(x), np.exp(-np.linalg.norm(x[:, None] - x, axis=2)), rtol=1e-12)


@pytest.mark.parametrize(
    ("kernel", "name", "value"),
    [(s.rbfdot, "sigma", 0), (s.polydot, "degree", 1.5), (s.besseldot, "order", -1)],
)
def test_bad_parameters(kernel, name, value):
    with pytest.raises(ValueError, match=name):
        kernel(**{name: value})


def test_sigest_by_hand():
    # The squared distances that are not zero are 1, 1, 4, 9, 9; their quantiles are 1 and 9.
    assert s.sigest([[0], [0], [1], [3]]) == pytest.approx((1 + 1 / 9) / 2)
    with pytest.raises(ValueError, match="rows that differ"):
        s.sigest([[1], [1]])


def test_sigest_from_a_subset_is_close():
    x = np.random.default_rng(2).standard_normal((1500, 5))
    assert s.sigest(x) == pytest.approx(s.sigest(x, max_pairs=10**7), rel=0.05)
