"""Ground truth for the tests: a model's text run as Python, and differentiated by autograd.

Nothing here comes from mlnotes. The text goes through ``eval``, so it is for our own models only.
"""

import copy
import inspect
import json
import re
from pathlib import Path

import autograd
import autograd.numpy as anp
import autograd.scipy.special
import numpy as np

from tests.layers import LAYERS

CASES = Path(__file__).parent / "cases"


def load_cases(*names):
    return [c for name in names for c in json.loads((CASES / name).read_text(encoding="utf-8"))]


def _logsumexp(z, axis=-1, keepdims=False):
    return anp.log(anp.sum(anp.exp(z), axis=axis, keepdims=keepdims))


def _log_softmax(z, axis=-1):
    return z - _logsumexp(z, axis, keepdims=True)


def _as_numpy_has_them():
    names = "exp log sqrt abs sin cos tanh sign maximum minimum sum mean outer diag trace eye ones"
    names += " einsum transpose swapaxes array where arange"
    return {name: getattr(anp, name) for name in names.split()}


FUNCTIONS = (
    _as_numpy_has_them()
    | LAYERS
    | {
        "pi": np.pi,
        "erf": autograd.scipy.special.erf,
        "sigmoid": lambda z: (1 + anp.tanh(z / 2)) / 2,
        "softplus": lambda z: anp.logaddexp(z, 0.0),
        "relu": lambda z: z * (z > 0),
        "step": lambda z: 1.0 * (z > 0),
        "logsumexp": _logsumexp,
        "log_softmax": _log_softmax,
        "softmax": lambda z, axis=-1: anp.exp(_log_softmax(z, axis)),
        "inv": anp.linalg.inv,
        "det": anp.linalg.det,
        "logdet": lambda a: anp.log(anp.abs(anp.linalg.det(a))),
        "norm": lambda z: anp.sum(z * z) ** 0.5,
    }
)


def wave(z):
    """Stands in for every unknown function."""
    return anp.sin(z + 1) + z / 2


def _python(text):
    return text.replace("'", "_prime")


class Reference:
    def __init__(self, text, seed=0, sizes=(5, 4, 3, 2, 3, 4, 5, 2)):
        self.rng = np.random.default_rng(seed)
        self.inputs, self.definitions = {}, {}
        self._unused_sizes = list(sizes)
        for line in re.split(r"[;\n]", text):
            if "=" in line:
                name, expression = line.split("=", 1)
                self.definitions[name.strip()] = _python(expression.strip())
            elif line.strip():
                name, declaration = map(str.strip, line.split(":"))
                self._declare(name, declaration)
        unquoted = re.sub('".*?"', "", " ".join(self.definitions.values()))
        used = re.findall(r"(?<![\w.])[A-Za-z]\w*\b(?!=)", unquoted)
        for name in used:
            if name not in (*self.inputs, *self.definitions, *FUNCTIONS, "None", "True"):
                self.inputs[name] = self.rng.uniform(0.2, 0.8)

    def _declare(self, name, declaration):
        if declaration == "function":
            function = wave
            for primes in range(4):
                self.inputs[name + "_prime" * primes] = function
                function = autograd.elementwise_grad(function)
            return
        kind, sizes = re.fullmatch(r"(\w*)\((.*)\)", declaration).groups()
        shape = tuple(self._size(size) for size in sizes.split(",") if size.strip())
        if kind == "label":
            self.inputs[name] = self.rng.integers(shape[-1], size=shape[:-1])
        else:
            self.inputs[name] = self._draw(kind, shape)

    def _size(self, size):
        for name in re.findall(r"[A-Za-z]\w*", size):
            if name not in self.inputs:
                self.inputs[name] = self._unused_sizes.pop(0)
        return eval(size, dict(self.inputs))

    def _draw(self, kind, shape):
        if kind in ("symmetric", "spd"):
            a = self._draw("", shape * 2)
            return a + a.T if kind == "symmetric" else a @ a.T + np.eye(shape[0])
        real = np.asarray(self.rng.normal(scale=0.7, size=shape))
        if kind == "onehot":
            return 1.0 * (real == real.max(axis=-1, keepdims=True))
        if kind == "simplex":
            return FUNCTIONS["softmax"](real)
        forms = {"": real, "positive": np.exp(real), "binary": 1.0 * (real > 0)}
        return np.sign(real) if kind == "signs" else forms[kind]

    def without_detach(self):
        other = copy.copy(self)
        other.definitions = {n: text.replace("detach", "") for n, text in self.definitions.items()}
        return other

    def scope(self, nudged=None, nudge=0.0):
        scope = FUNCTIONS | self.inputs
        if nudged in self.inputs:
            scope[nudged] = scope[nudged] + nudge
        for name, expression in self.definitions.items():
            scope[name] = eval(expression, scope) + (nudge if name == nudged else 0.0)
        return scope

    def derivative(self, name, order=1):
        output = list(self.definitions)[-1]

        def function(nudge):
            return self.scope(name, nudge)[output] + 0 * anp.sum(nudge)

        for _ in range(order):
            function = autograd.jacobian(function)
        return np.asarray(function(np.zeros(np.shape(self.scope()[name]))))

    def value(self, formula):
        """A formula's value, with ``grad(z)`` as autograd finds it."""
        formula = re.sub(r"grad\((\w+)\)", r'grad("\1")', _python(formula))
        return np.asarray(eval(formula, self.scope() | {"grad": self.derivative}), dtype=float)

    def run(self, source):
        """Call generated code on the inputs."""
        scope = {}
        exec(source, scope)
        names = inspect.signature(scope["gradients"]).parameters
        return scope["gradients"](**{name: self.inputs[name] for name in names})


def assert_close(got, expected, what=""):
    assert np.shape(got) == np.shape(expected), what
    scale = max(1.0, np.max(np.abs(expected)))
    np.testing.assert_allclose(got, expected, rtol=1e-6, atol=1e-7 * scale, err_msg=what)
