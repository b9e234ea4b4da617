"""The gradients of layers: right, in the form that a course gives, and cheap to compute."""

import random
import tracemalloc

import numpy as np
import pytest

import mlnotes
from tests.calculus.blocks import CONVOLUTIONAL, LSTM, TRANSFORMER, WEIGHTS
from tests.calculus.random_layers import compare_and_check, random_layers
from tests.calculus.random_models import compare
from tests.reference import Reference, assert_close


@pytest.mark.parametrize("seed", range(60))
def test_random_layers_agree_with_autograd(seed):
    (compare if seed % 4 else compare_and_check)(*random_layers(random.Random(seed)))


@pytest.mark.parametrize(
    "model", [LSTM, TRANSFORMER, CONVOLUTIONAL], ids=["lstm", "transformer", "cnn"]
)
def test_whole_blocks_agree_with_autograd(model):
    derivation = mlnotes.derive(model, WEIGHTS[model], upstream="dout")
    reference = Reference(f"{model}\nL = sum(dout * out)", sizes=[2, 3, 2, 3, 4])
    generated, evaluated = (
        reference.run(derivation.numpy_source()),
        derivation.evaluate(reference.inputs),
    )
    for name in derivation.wrt:
        assert_close(generated[name], reference.derivative(name), name)
        assert_close(evaluated[name], generated[name], name)


@pytest.mark.parametrize(
    ("model", "wrt", "formula"),
    [
        ("x: (N, D); w: (D, M); out = x.dot(w)", "w", "x.T @ dout"),
        (
            "x: (N, C, H); w: (C*H, M); out = x.reshape(N, -1) @ w",
            "x",
            "(dout @ w.T).reshape(N, C, H)",
        ),
        (
            "x: (N, D); var = x.var(0); xhat = (x - x.mean(0)) / np.sqrt(var + eps); "
            "out = gamma * xhat + beta",
            "x",
            "gamma * (dout - mean(dout * xhat, axis=0) * xhat - mean(dout, axis=0))"
            " / sqrt(var + eps)",
        ),
        ("x: (N, D); out = F.leaky_relu(x)", "x", "dout * where(x > 0, 1, 0.01)"),
        ("x: (N, D); out = x.max(axis=1)", "x", "hardmax(x) * dout[:, None]"),
        ("a: (2*H,); out = a[:H] * a[H:]", "a", "concatenate([dout * a[H:], dout * a[:H]])"),
        ("x: (D,); out = x[1:]", "x", "pad(dout, (1, 0))"),
        ("x: (D,); out = x + (np.sign(x) - x).detach()", "x", "dout"),
        ("Q, K: (B, T, D); out = Q @ K.mT", "K", "swapaxes(dout, 1, 2) @ Q"),
    ],
)
def test_results_are_those_of_a_course(model, wrt, formula):
    assert mlnotes.derive(model, wrt, upstream="dout").formula(wrt) == formula


def test_a_convolution_is_shown_as_a_sum_over_indices():
    model = "x: (N, C, T); w: (F, C, K); out = F.conv1d(x, w, stride=2, padding=1)"
    derivation = mlnotes.derive(model, "w", upstream="dout")
    assert "sum_{n,i}(dout[n, f, i] * x[n, c, 2*i + a - 1])" in str(derivation)
    assert r"\sum_{n,i} \mathrm{dout}_{nfi} \, x[n, c, 2 i + a - 1]" in derivation.latex()


def test_a_detached_value_stays_fixed_in_a_hessian():
    model = "x: (D,); L = sum(x**2 * x.detach())"
    derivation = mlnotes.derive(model, "x", order=2)
    assert_close(derivation.evaluate({"x": [1, 3]})["x"], np.diag([2, 6]))
    assert derivation.check()


@pytest.mark.parametrize(
    ("model", "values"),
    [
        (
            "E: (V, D); i: label(N, V); out = E[i]",
            {"E": (5000, 2), "i": (5000,), "dout": (5000, 2)},
        ),
        (
            "E: (V, D); i: label(B, T, V); out = tanh(E[i])",
            {"E": (5000, 2), "i": (50, 100), "dout": (50, 100, 2)},
        ),
        (
            "E: (N, V); i: label(N, V); out = E[range(N), i]",
            {"E": (2, 5000), "i": (2,), "dout": (2,)},
        ),
        (
            "E: (M + 2,); w: (3,); out = np.convolve(E, w, 'valid')",
            {"E": (5002,), "w": (3,), "dout": (5000,)},
        ),
        ("E: (D,); out = E[1:] * E[:-1]", {"E": (5001,), "dout": (5000,)}),
        ("E: (D, K); out = E[:, 0] * E[0, 1]", {"E": (2, 5000), "dout": (2,)}),
    ],
)
def test_code_builds_no_selection_tensor(model, values):
    scope = {}
    exec(mlnotes.derive(model, "E", upstream="dout").numpy_source(), scope)
    arrays = {name: np.ones(shape, int if name == "i" else float) for name, shape in values.items()}
    tracemalloc.start()
    gradient = scope["gradients"](**arrays)["E"]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert gradient.shape == values["E"] and peak < 2e6  # the tensor would take 200 MB


def test_a_stack_of_matrices_is_typeset_by_its_entries():
    model = 'x: (2, 4, 4); z: (D, 4, 4); L = sum(sin(einsum("cb,abc->a", x[0], z)))'
    derivation = mlnotes.derive(model, "x")
    assert "bmatrix" not in derivation.latex() and derivation.check().status == "correct"


@pytest.mark.parametrize(
    "model",
    [
        "x: (); z: (D*K,); L = z[::-1][-1] * x**2",
        "x: (D + 1,); L = ((2 + x[::-1]**2)**-1.5)[0]",
        "x: (3,); z: (1,); L = concatenate([z, x])[0]",
        "x: (3, 6); L = sum(sin(x[0][::2]))",
        "x: (K, D); L = logsumexp(max(x, axis=0))",
        "x: (1, 6); z: (6, 4); L = max(z[:, 3] - pad(x, [(0, 3), (0, 0)]))",
    ],
)
def test_indices_under_a_maximum_or_at_a_fixed_place_are_read_back(model):
    assert mlnotes.derive(model, "x").check().status == "correct"


def test_a_fixed_place_counts_from_zero_beside_arithmetic_on_indices():
    latex = mlnotes.derive("x: (D,); L = sum((x[1:] - x[:-1])**2) + x[0]**2", "x").latex()
    assert r"\partial u[d - 1]" in latex and "[d == 0]" in latex and "[d = 1]" not in latex


def test_a_factor_with_both_free_indices_is_taken_out_once():
    u = 'einsum("kd,ndk->n", x, z)'
    derivation = mlnotes.derive(f"x: (K, D); z: (N, D, K); L = sum(({u}[1:] - {u}[:-1])**2)", "x")
    values = {"x": np.ones((1, 1)), "z": np.reshape([2.0, 5.0], (2, 1, 1))}
    assert derivation.evaluate(values)["x"].tolist() == [[18]]
    assert derivation.check().status == "correct"


def test_copies_of_a_row_in_a_maximum_do_not_spoil_a_hessian():
    model = "E: (2, D); c: label(9, 2); L = sum(sin(max(E[c], axis=0)))"
    derivation = mlnotes.derive(model, "E", order=2)
    check = mlnotes.check_formula(model, {"E": f"2 * ({derivation.formula('E')})"}, order=2)
    assert derivation.check().status != "incorrect" and check.status == "incorrect"


def test_the_indices_of_many_slices_stay_apart():
    halves = [f"split(concatenate([x, z]), 2)[{k}]" for k in (0, 1)]
    model = f"x, z: (6,); L = std({halves[0]} * tanh({halves[1]}), ddof=1)"
    derivation = mlnotes.derive(model, "x")
    assert mlnotes.check_formula(model, {"x": derivation.formula("x")}).status == "correct"
