"""The data sets, the manual's examples, and what importing the package costs."""

import re
import subprocess
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from numpy.testing import assert_allclose
from sklearn import datasets

import solutions as s

ROOT = Path(__file__).parents[2]


def test_data_sets_match_their_sources():
    X, y = datasets.load_diabetes(return_X_y=True, scaled=False)
    assert_allclose(np.column_stack(tuple(s.load_diabetes())), np.column_stack([X, y]))
    X, benign = datasets.load_breast_cancer(return_X_y=True)
    assert_allclose(np.column_stack(tuple(s.load_breast_cancer())), np.c_[X, 1 - 2 * benign])
    bupa = s.load_bupa()
    assert bupa.X.shape == (345, 6) and (bupa.y == 1).sum() == 200 and "Forsyth" in bupa.credit


def test_what_grading_uses_loads_nothing_heavy():
    code = """
import sys, solutions as s
def loaded(*names): return [name for name in names if name in sys.modules]
for method in "cd", "fista":
    s.enet_path(*s.load_diabetes(), [1.0], method=method)
print(loaded("scipy"), end=" ")
s.lhsc(*s.load_bupa().scaled(), s.rbfdot(), [1.0])
print(loaded("numba", "matplotlib", "sklearn"), end="")
"""
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True) == "[] []"


def test_the_manuals_examples_print_what_they_claim(capsys):
    plt.switch_backend("agg")
    manual = (ROOT / "docs" / "solvers.md").read_text("utf-8")
    examples = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    assert examples
    for example in examples:
        exec(example, {})
        claims = re.findall(r"^print\(.*  # (.*)$", example, re.MULTILINE)
        assert capsys.readouterr().out.splitlines() == claims
    plt.close("all")
