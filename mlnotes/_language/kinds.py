"""One record for each kind of value that an input may be declared to hold."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Kind:
    name: str
    requirement: str = ""  # what an array of this kind must hold
    words: str = ""  # what a typeset declaration says of it
    entries: str = r"\mathbb{R}"  # the set of its entries, in LaTeX
    spellings: tuple[str, ...] = ()
    two_values: tuple[int, int] | None = None  # all that an entry can be
    is_positive: bool = False
    sums_to_one: bool = False
    axis: int = -1  # along which it does: 0 if each example is a column
    is_symmetric: bool = False
    is_definite: bool = False
    is_label: bool = False  # the number of a class, counted from 0

    @property
    def is_discrete(self) -> bool:
        return self.is_label or self.two_values is not None

    @property
    def is_unconstrained(self) -> bool:
        """Whether each entry can move a little without leaving the kind."""
        return not (self.is_discrete or self.sums_to_one or self.is_symmetric)

    def holds(self, value: Any) -> bool:
        """Whether the facts that a formula may rely on are true of this array."""
        return bool(
            (not self.two_values or np.isin(value, self.two_values).all())
            and (not self.sums_to_one or np.allclose(np.sum(value, axis=self.axis), 1))
            and (not self.is_positive or self.sums_to_one or (value >= 0).all())
            and (not self.is_symmetric or np.allclose(value, value.T))
            and (not self.is_label or ((value >= 0) & (value % 1 == 0)).all())
        )


REAL, POSITIVE = Kind("real"), Kind("positive", "no negative number", "positive", is_positive=True)
_KINDS = (
    REAL,
    Kind(
        "onehot", "rows of 0s with a single 1", "one-hot", r"\{0, 1\}", ("one_hot",),
        two_values=(0, 1), sums_to_one=True,
    ),
    Kind(
        "simplex", "rows that sum to 1", "probabilities that sum to 1",
        is_positive=True, sums_to_one=True,
    ),
    Kind("binary", "only 0 and 1", entries=r"\{0, 1\}", two_values=(0, 1)),
    Kind("signs", "only -1 and +1", entries=r"\{-1, +1\}", two_values=(-1, 1)),
    POSITIVE,
    Kind("symmetric", "a symmetric matrix", "symmetric", is_symmetric=True),
    Kind(
        "spd", "a symmetric matrix", "symmetric positive definite",
        is_symmetric=True, is_definite=True,
    ),
    Kind("label", "whole numbers from 0", is_label=True),
)  # fmt: skip
KINDS = {kind.name: kind for kind in _KINDS}
