"""Formulas are read as people type them. Python's own evaluation is the independent evidence."""

import contextlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.student.formulas.operations import evaluate
from grader.student.formulas.parser import readings
from grader.student.formulas.tokens import Unreadable
from grader.student.formulas.typeset import typeset

rng = np.random.default_rng(0)
AT = {"rho": rng.uniform(-3, 3, 50), "lam": rng.uniform(0.1, 2, 50), "alpha": rng.uniform(0, 1, 50)}
rho, lam, alpha = AT.values()
UPDATE = np.sign(rho) * np.maximum(abs(rho) - lam * alpha, 0) / (1 + lam * (1 - alpha))


def values(text):
    return [evaluate(parts[0], AT) for parts in readings(text, list(AT))]


@pytest.mark.parametrize(
    "text",
    [
        "S(rho, lam*alpha) / (1 + lam*(1 - alpha))",
        "S(ρ, λα)/(1 + λ(1 − α))",
        "w_j = S(rho_j, lambda alpha) / (1 + lambda (1-alpha))",
        "w* = sgn(ρ)(|ρ| − λα)_+ / (1 + λ − λα).",
        "np.sign(rho) * np.maximum(np.abs(rho) - lam * alpha, 0) / (1 + lam - lam * alpha)",
        "sign(rho)max(|rho|-lam alpha,0)(1+lam(1-alpha))^-1",
        "sign(rho) · max{|rho| − lambda_·alpha, 0} × (1 + lam(1 − alpha))⁻¹",
        "rho * max([0, 1 - lam*alpha/|rho|]) / [1 + lam*(1 - alpha)]",
        "(max(rho - lam*alpha, 0) + min(rho + lam*alpha, 0)) / (1 + lam*(1-alpha))",
        "(rho - np.clip(rho, -lam*alpha, lam*alpha)) / (1 + lam*(1-alpha))",
        "np.where(abs(rho) > lam*alpha, rho - sign(rho)*lam*alpha, 0) / (1 + lam*(1-alpha))",
        "0 if -lam alpha <= rho <= lam alpha else (rho - lam alpha sign rho)/(1 + lam(1-alpha))",
        "((rho > lam*alpha) | (rho < -lam*alpha)) * (rho - sign(rho) λα) / (1 + lam*(1-alpha))",
        r"$\frac{\operatorname{sign}(\rho)\max\left(|\rho|-\lambda\alpha,0\right)}{1+\lambda(1-\alpha)}$",
        "\frac{S(\rho, \\lambda \alpha)}{1 + \\lambda(1 - \alpha)}",
        "soft_threshold(Rho, Lambda*Alpha) / (1e0 + lam*(1 - alpha))",
        "S(𝜌, 𝜆𝛼) / (1 + 𝜆(1 – 𝛼))",
    ],
)
def test_spellings_of_the_update(text):
    np.testing.assert_allclose(values(text)[0], UPDATE, atol=1e-14)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-rho^2", -(rho**2)),
        ("2^-lam", 2**-lam),
        ("2^lam^2", 2 ** (lam**2)),
        ("||rho| - 1|", abs(abs(rho) - 1)),
        ("2|rho||lam|", 2 * abs(rho) * lam),
        ("e^{-lam rho²}", np.exp(-lam * rho**2)),
        ("rho/lam*alpha", rho / lam * alpha),
        ("ln lam + √lam", np.log(lam) + np.sqrt(lam)),
        ("(rho > 0) log(rho)", np.log(np.where(rho > 0, rho, 1))),
    ],
)
def test_precedence(text, expected):
    (only,) = values(text)
    np.testing.assert_allclose(only, expected)


def test_a_product_after_a_slash_has_both_readings():
    np.testing.assert_allclose(values("rho/2lam"), [rho / 2 * lam, rho / (2 * lam)])


@pytest.mark.parametrize(
    ("text", "spot"),
    [
        ("rho / (1 + lam", "rho / ⟨here⟩(1 + lam"),
        ("rho + * lam", "rho + ⟨here⟩* lam"),
        ("rho + beta", "rho + ⟨here⟩beta"),
        ("max(rho)", "⟨here⟩max"),
        ("rho) + 1", "rho⟨here⟩)"),
        ("rho + 1 000", "1 ⟨here⟩000"),
        ("__import__('os')", "⟨here⟩"),
        ("rho.real", "rho.⟨here⟩real"),
    ],
)
def test_an_unreadable_formula_is_pointed_at(text, spot):
    with pytest.raises(Unreadable) as error:
        values(text)
    assert spot in str(error.value)


def test_the_question_itself_is_not_an_answer():
    with pytest.raises(Unreadable, match="without S"):
        readings("soft_threshold(rho, lam)", list(AT), banned=["S"])


expressions = st.recursive(
    st.sampled_from(["rho", "lam", "alpha", "2.0", "0.5"]),
    lambda inner: st.one_of(
        st.tuples(inner, st.sampled_from([" + ", " - ", "*", "/", "*-"]), inner).map("".join),
        inner.map("({})".format),
        inner.map("abs({})**2".format),
    ),
    max_leaves=12,
)


@settings(derandomize=True, deadline=None)
@given(expressions)
def test_python_arithmetic_means_what_python_means(text):
    with np.errstate(all="ignore"), contextlib.suppress(ZeroDivisionError):
        np.testing.assert_allclose(values(text)[0], eval(text, dict(AT)), rtol=1e-9)


pieces = st.sampled_from(
    [*"()[]{}|+-*/^,.<>=_\\² ", "rho", "S", "max", "if", "else", "not", "1", "frac"]
)


@settings(derandomize=True, deadline=None, max_examples=1000)
@given(st.one_of(st.text(), st.lists(pieces, max_size=40).map("".join)))
def test_any_text_is_read_or_refused(text):
    with contextlib.suppress(Unreadable):
        for parts in readings(text, list(AT)):
            assert all(evaluate(part, AT).shape == (50,) and typeset(part) for part in parts)


@pytest.mark.parametrize(
    "piece", ["(", "-", "|", "not ", "2^", "abs ", "rho ", "1+", "1<", "frac", "1 if 1 else "]
)
@pytest.mark.parametrize("count", [70, 140, 290, 100_000])
def test_long_and_deep_text_is_read_or_refused(piece, count):
    with contextlib.suppress(Unreadable):
        (node,) = readings(piece * count + "1", list(AT))[0]
        assert evaluate(node, AT).shape == (50,) and typeset(node)
