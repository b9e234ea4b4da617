"""Tell a mistake from the rounding of floating-point numbers."""

from __future__ import annotations

import numpy as np
from numpy.random import Generator

from .._language import tree
from .._language.rearranging import is_view
from .._language.tree import Expr
from .jacobians import EPSILON, is_entrywise
from .point import Array, Point, largest


class Rounded(Point):
    """A point whose every operation rounds at random, to show how much rounding matters."""

    def __init__(self, point: Point, rng: Generator) -> None:
        super().__init__(point.graph, point.inputs, region=point.region)
        self.rng = rng

    def apply(self, node: Expr, operands: list[Array]) -> Array:
        whole = (value := tree.constant(node)) is not None and value.denominator == 1
        is_exact = node.operation.has_kink or node.operation.is_exact or is_view(node)
        if whole or is_exact or node.op in ("name", "neg", "onehot", "ones"):
            return super().apply(node, operands)
        if operands and not is_entrywise(node):  # a sum can cancel within itself
            operands = [self.shaken(operand, 8 * EPSILON * operand) for operand in operands]
        result = super().apply(node, operands)
        # A zero may be a tiny number that has underflowed, unless a zero went in, or it is a sum.
        may_underflow = node.op not in ("+", "-", "sum", "mean") and all(map(np.any, operands))
        underflow = 1e-320 if may_underflow else 0.0
        return self.shaken(result, 8 * EPSILON * np.abs(result) + underflow)

    def shaken(self, value: Array, by: Array | float) -> Array:
        return np.asarray(value + by * self.rng.uniform(-1, 1, np.shape(value)))


def is_saturated(point: Point, logit: float = 12.0) -> bool:
    """Whether a right formula may overflow here, or lose its digits in ``1 - y``."""
    nodes = (node for node in point.values if node.operation.saturates)
    logits = (point.values[node.args[0]] for node in nodes)
    # What a mask has set to -1e9 or the like is simply left out of a softmax.
    return any(largest(z[z > -1e7] if point.graph.has_mask else z) > logit for z in logits)
