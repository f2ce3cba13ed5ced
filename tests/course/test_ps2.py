"""What the audit cannot see in problem set 2: the notebook's claims, and other course secrets."""

from functools import partial

import numpy as np
import pytest

from course.exercises.ps2_fista import ASSIGNMENT
from course.exercises.ps2_fista.certificate import CERTIFICATE_FORMULA
from course.exercises.ps2_fista.path import ENET_FISTA_PATH
from course.exercises.ps2_fista.path_sources import IN_BLOCKS
from course.exercises.ps2_fista.residual import residual
from grader.exercises import Function, edited
from grader.exercises.base import Setting
from grader.student.calls import invoke
from grader.student.judges.function import judge_function
from solutions import enet_gradient, enet_lipschitz, enet_objective, enet_prox, fista

X, Y = (ASSIGNMENT.data["diabetes"][name] for name in ("X", "y"))
LAM, ALPHA, BEST = (ASSIGNMENT.data["cd_fits"][name] for name in ("lam", "alpha", "w"))
L = enet_lipschitz(X)
HELPERS = {each.id: each.reference for each in ASSIGNMENT.exercises if isinstance(each, Function)}


def race(momentum, multiple=1.0, steps=1000):
    """The iterates on the diabetes data, and the excess of each."""
    seen = []

    def prox(v, step):
        seen.append(enet_prox(v, step, LAM, ALPHA))
        return seen[-1]

    fista(partial(enet_gradient, X, Y), prox, np.zeros(10), multiple / L, steps, momentum)
    objectives = np.array([enet_objective(X, Y, w, LAM, ALPHA) for w in (*seen, BEST)])
    return seen, objectives[:-1] - objectives[-1]


@pytest.mark.parametrize("schedule", ["simple", "beck-teboulle"])
def test_both_methods_stay_under_their_bounds_and_only_fista_ripples(schedule):
    k, scale = np.arange(1, 1001), L * BEST @ BEST
    slow, fast = race("none")[1], race(schedule)[1]
    assert (slow <= scale / (2 * k)).all()
    assert (fast <= 2 * scale / (k + 1) ** 2).all()
    assert np.diff(slow).max() < 0
    assert np.diff(fast).max() > 1e-7


def test_the_slider_breaks_fista_first_and_ista_at_its_end():
    assert race("simple", 1.4, 200)[1][-1] > 1
    assert race("none", 1.8, 200)[1][-1] < 1e-2
    assert race("none", 2.2, 200)[1][-1] > 1


def test_the_certificate_is_safe_and_the_fall_is_a_hundred_times_too_small():
    iterates, excess = race("none")
    r = np.array([residual(X, Y, w, LAM, ALPHA) for w in iterates])
    assert (CERTIFICATE_FORMULA.reference(r, LAM, ALPHA) >= excess).all()
    assert 50 < np.median(excess[1:] / -np.diff(excess)) < 300


@pytest.mark.parametrize("seed", range(3))
def test_blocks_of_any_allowed_length_may_round_the_budget_but_not_multiply_it(seed):
    key = ENET_FISTA_PATH.key(Setting(np.random.default_rng(seed), False, helpers=HELPERS))

    def verdict(passes, length):
        answer = edited(IN_BLOCKS, "max_iter // 10", passes, "step, 10)", f"step, {length})")
        namespace = {"np": np, **HELPERS}
        exec(answer, namespace)
        return judge_function(key, [invoke(namespace["f"], each) for each in key.calls])

    for length in (10, 15, 30, 40, 50):
        for passes in (f"max_iter // {length}", f"0, max_iter, {length}"):
            assert verdict(passes, length).state == "right"
        assert verdict("max_iter", length).mistake == "blocks-counted"
