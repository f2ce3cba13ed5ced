"""Certified solvers for the Elastic Net and the leaky hockey stick classifier.

Importing this package loads numpy only. docs/solvers.md is the manual.
"""

from solutions.cross_validation import CrossValidation, cv_enet, cv_lhsc
from solutions.datasets import Dataset, load_breast_cancer, load_bupa, load_diabetes
from solutions.elastic_net.certificate import enet_gap
from solutions.elastic_net.formulas import (
    enet_gradient,
    enet_lipschitz,
    enet_objective,
    enet_penalty,
    enet_prox,
    enet_update,
    lambda_max,
)
from solutions.elastic_net.path import EnetPath, enet_path
from solutions.hockey_stick.fit import LhscPath, lhsc
from solutions.hockey_stick.loss import kernel_lhsc_objective, lhs_grad, lhs_loss, lhsc_objective
from solutions.kernels import (
    anovadot,
    besseldot,
    laplacedot,
    polydot,
    rbfdot,
    sigest,
    splinedot,
    vanilladot,
)
from solutions.paths import ConvergenceWarning
from solutions.plots import plot_boundary, plot_cv, plot_path
from solutions.proximal import fista, fista_steps, soft_threshold

__all__ = [
    "ConvergenceWarning",
    "CrossValidation",
    "Dataset",
    "EnetPath",
    "LhscPath",
    "anovadot",
    "besseldot",
    "cv_enet",
    "cv_lhsc",
    "enet_gap",
    "enet_gradient",
    "enet_lipschitz",
    "enet_objective",
    "enet_path",
    "enet_penalty",
    "enet_prox",
    "enet_update",
    "fista",
    "fista_steps",
    "kernel_lhsc_objective",
    "lambda_max",
    "laplacedot",
    "lhs_grad",
    "lhs_loss",
    "lhsc",
    "lhsc_objective",
    "load_breast_cancer",
    "load_bupa",
    "load_diabetes",
    "plot_boundary",
    "plot_cv",
    "plot_path",
    "polydot",
    "rbfdot",
    "sigest",
    "soft_threshold",
    "splinedot",
    "vanilladot",
]
