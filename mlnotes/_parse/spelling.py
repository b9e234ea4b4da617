"""What people type: the other spellings that are read, and advice on those that are not."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

import sympy

from .._language import operations
from .._language.notation import GREEK


def each(table: dict[str, str]) -> dict[str, str]:
    """Give each of the words in a key its own entry."""
    return {word: value for words, value in table.items() for word in words.split()}


# `·`, `×` and `^` stay apart from `*` and `**`, because what they mean depends on the shapes.
SIGNS = {sign: sign for sign in "+-*/@^()[]{}⟨⟩,:;=<>.|'·×⊗√‖∂∇±≻"} | each({
    "− – — ‐ ‑ ‒": "-",
    "∗ ⊙ ∘ ◦ .*": "*",
    "÷ ∕ ⁄ ⊘ ./": "/",
    "** .^": "**",
    "ˆ": "^",
    "⋅ ∙ •": "·",
    "✕ ⨯": "×",
    "′ ’ ‘ ´ ʹ ʼ": "'",
    "″": "''",
    "|| ∥": "‖",
    "∣": "|",
    ":= ≔ ≡ ≜": "=",
    "〈": "⟨",
    "〉": "⟩",
    "→ ↦ ->": "→",
    "… ... ..": "…",
    "∀": "for",
    "∈": ":",
    "==": "==",
    "<= ≤ ⩽ ≦": "<=",
    ">= ≥ ⩾ ≧": ">=",
    "!= ≠": "!=",
    "//": "//",
})  # fmt: skip
UPDATES = {f"{sign}=": sign for sign in ("+", "-", "*", "/", "@", "**")} | {"−=": "-"}

UNROLL = "Loops are not read. Unroll two or three steps, each with names of its own: `h1`, `h2`."
OUTSIDE = {
    "integral": "There are no integrals, only finite sums.",
    "expectation": "There are no expectations. Write the sum or the mean over a sample.",
    "probability": "There are no distributions. Write the probability out, or give it a name.",
    "limit": "There are no limits, and every value is finite.",
    "argmax": "It has no useful derivative; `softmax` is its smooth stand-in.",
    "dots": "Write every term out, or write a sum over an index.",
}
REFUSED_SIGNS = each({
    "←": "A model is one forward pass, so give the new value a new name: `J = L + lam * R`.",
    "\\": "A backslash starts a command of LaTeX, such as `\\frac`.",
    "%": "Divide with `/`, and start a comment with `#`.",
    "!": "There are no factorials. Give the constant a name.",
    "∏": "Write a product of positive entries as `exp(sum(log(p)))`.",
    "∫ ∬ ∮": OUTSIDE["integral"],
    "∼": OUTSIDE["probability"],
    "∞": OUTSIDE["limit"],
    "≈ ∝ ≪ ≫": "The relations are `=`, `<`, `<=`, `>` and `>=`.",
    "⪰ ≽": "Declare a positive definite matrix as `A: spd(D)`.",
    '" “ ”': "Leave out the quotation marks.",
})  # fmt: skip

PREFIXES = {"np", "numpy", "jnp", "jax", "torch", "tf", "math", "scipy", "sympy", "sp", "nn", "F"}
SUBMODULES = {
    "linalg",
    "special",
    "nn",
    "functional",
    "math",
    "numpy",
    "scipy",
    "lax",
    "lib",
    "stride_tricks",
}

_WORDS = {"identity": "eye", "π": "pi"}


def function(word: str) -> str:
    """The name in the language of the function or constant that this word stands for."""
    return _WORDS.get(word) or operations.spelled(word)


def is_function(word: str) -> bool:
    """Whether this is a function of mathematics, which needs no brackets: ``log y``."""
    is_letter = word in ("σ", "sigma", "Σ", "∑")
    return not is_letter and (function(word) in operations.functions() or word in COMPOSITES)


def is_callable(word: str) -> bool:
    """Whether this, with brackets after it, is a function of the language or of a library."""
    return function(word) in (*operations.OPERATIONS, *_CALLED) and word not in (
        "T",
        "row",
        "column",
    )


_CALLED = (
    "dot", "transpose", "permute", "swapaxes", "ones", "eye", "grad", "hessian", "len", "reshape",
    "one_hot",
)  # fmt: skip

# Functions of a library that the language writes in other words.
COMPOSITES: dict[str, Callable[[Any], Any]] = {
    "square": lambda a: a**2,
    "rsqrt": lambda a: 1 / sympy.sqrt(a),
    "reciprocal": lambda a: 1 / a,
    "log1p": lambda a: sympy.log(1 + a),
    "expm1": lambda a: sympy.exp(a) - 1,
    "log2": lambda a: sympy.log(a) / sympy.log(2),
    "log10": lambda a: sympy.log(a) / sympy.log(10),
    "log_2": lambda a: sympy.log(a) / sympy.log(2),
    "log_10": lambda a: sympy.log(a) / sympy.log(10),
    "tan": lambda a: sympy.sin(a) / sympy.cos(a),
    "sinh": lambda a: (sympy.exp(a) - sympy.exp(-a)) / 2,
    "cosh": lambda a: (sympy.exp(a) + sympy.exp(-a)) / 2,
    "sech": lambda a: 2 / (sympy.exp(a) + sympy.exp(-a)),
}

IDENTITY = re.compile(r"I|Id|I_[A-Za-z]|I_\d+")
LIKE_IDENTITY = re.compile(rf"{IDENTITY.pattern}|I[A-Za-z\d]|[^A-Z]+I")  # λI has lost its sign

OPTIONS = {"dim": "axis", "keepdim": "keepdims", "p": "ord"}

TORCH_OPTIONS = ("dim", "keepdim", "unbiased")
# Options that could be taken for a name with a subscript.
KEYWORDS = {
    "a_min", "a_max", "attn_mask", "ceil_mode", "constant_values", "count_include_pad", "dropout_p",
    "end_dim", "ignore_index", "is_causal", "kernel_size", "label_smoothing", "negative_slope",
    "normalized_shape", "num_classes", "pad_width", "pos_weight", "start_dim", "window_shape",
}  # fmt: skip

REFUSED_FUNCTIONS = each({
    "heaviside Heaviside": "Write `step(z)`, which is 1 where `z > 0`, and 0 elsewhere.",
    "solve": "Write `inv(A) @ b`.",
    "slogdet": "Write `logdet(A)`.",
    "inner vdot kron": "Write it with `@`, `*`, `outer` and `sum`.",
    "mse": "Write `mean((y - t)**2)`.",
    "dropout": "Declare its mask as `m: binary(N, D)`, and write `x * m / (1 - p)`.",
    "arange range": "It is read only as an index, in `probs[np.arange(N), y]`.",
    "cumsum scan": UNROLL,
    "argmax argmin": OUTSIDE["argmax"],
    "E 𝔼 Var Cov": OUTSIDE["expectation"],
    "p P Pr KL": OUTSIDE["probability"],
    "tensor randn rand": "A model holds no data. Declare a shape instead: `x: (D,)`.",
})  # fmt: skip

REFUSED_WORDS = each({
    "if else": "Choose with `where`, `maximum`, `minimum` or a mask such as `(z > 0)`.",
    "for while": f"{UNROLL} Sum a whole array with `sum(...)`.",
    "import from": "Leave the imports out: `np.exp` and the like are read without them.",
    "def return class": "Write only the definitions, one a line: `L = (y - t)**2`.",
})  # fmt: skip

# Names in their own right, even where they could be two of a model's names run together.
WORDS = {*GREEK, "lr", "wd", "cost", "loss", "dt"}

# Letters of other alphabets that look like Latin ones.
HOMOGLYPHS = str.maketrans("аеорсухАВЕКМНОРСТХΑΒΕΖΗΙΚΜΝΟΡΤΥΧο", "aeopcyxABEKMHOPCTXABEZHIKMNOPTYXo")
