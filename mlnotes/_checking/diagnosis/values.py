"""Mistakes that show in the answer's value as a whole: its sign, its scale, its shape."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial

import numpy as np

from ..._language import pieces, tree
from ..._language.shapes import Size, shape_text
from ..._language.tree import Expr
from ..._numeric.differences import FiniteDifferences
from ..._numeric.point import Array
from .evidence import Evidence, Explanation, Mistake, Trial, scaling

Change = Callable[[Array], Array]


def shapes(evidence: Evidence) -> str:
    """``it is (D, K), and W is (K, D)``, with the sizes under their names."""
    trial, model = evidence.trials[0], evidence.model
    sizes = [*(size for node in evidence.graph.order for size in node.shape), *model.sizes]
    named = tuple(size for size in sizes if isinstance(size, str))
    names: dict[int, Size] = dict(zip(trial.point.sizes(named), named, strict=True))
    given = shape_text(tuple(names.get(size, size) for size in trial.shape))
    wanted = "the Jacobian" if model.output_shape else evidence.name
    wanted = "the Hessian" if evidence.order == 2 else wanted
    return f"it is {given}, and {wanted} is {shape_text(evidence.shape)}".replace("()", "a scalar")


def in_proportion(evidence: Evidence) -> Iterator[Explanation]:
    """The gradient itself, or its transpose, times a constant factor."""
    factor = evidence.factor(_against_gradient) if evidence.has_shape else None
    if factor and factor.is_number(-1):
        message = (
            f"Your answer has the wrong sign. It points to where {evidence.model.output} falls, "
            "as a step of descent does, and the gradient points to where it rises."
        )
        yield (("sign", message if evidence.order == 1 else "Your answer has the wrong sign."),)
    elif factor:
        advice = " Check what is summed, and what is divided by a size."
        has_size = bool(factor.above or factor.below)
        mistakes = scaling(factor, "Your answer")
        yield tuple(
            (kind, text + advice * (has_size and kind == "factor")) for kind, text in mistakes
        )
    elif len(evidence.shape) == 2:
        detail = "." if evidence.has_shape else f": {shapes(evidence)}."
        message = f"Your answer is the transpose of the gradient{detail}"
        yield from _mended_by(evidence, np.transpose, ("transpose", message))


def scalar_factor(evidence: Evidence) -> Iterator[Explanation]:
    """The gradient times a factor with a scalar input in it, such as a learning rate."""
    if factor := evidence.factor(_against_gradient, evidence.scalars):
        yield scaling(factor, "Your answer")


def constant_factor(evidence: Evidence) -> Expr | None:
    """What the answer is a multiple of the gradient by, if that is made of numbers and sizes."""
    ratio = evidence.factor(_against_gradient) if evidence.has_shape else None
    if ratio is None or not {*ratio.above, *ratio.below} <= {*evidence.model.sizes}:
        return None
    number = Fraction(ratio.number).limit_denominator(12)
    above = [tree.number(number)] * (number != 1) + [tree.name(size) for size in ratio.above]
    factor = pieces.quotient(above, [tree.name(size) for size in ratio.below])
    return (
        factor
        if (number and ratio.is_number(float(number))) or ratio.above or ratio.below
        else None
    )


def _against_gradient(trial: Trial) -> tuple[Array, Array]:
    return trial.seen, trial.measured.value


def reshaped(evidence: Evidence) -> Iterator[Explanation]:
    """A column for a vector, or one number for an array that is full of it."""
    if not evidence.has_shape:
        told = shapes(evidence)
        message = f"Your answer has the right numbers, and only the shape is wrong: {told}."
        yield from _mended_by(evidence, None, ("other", message))


def misshapen(evidence: Evidence) -> Iterator[Explanation]:
    """A sum left out or put in, or one product of two vectors for another."""
    if evidence.has_shape:
        return
    name, told, axes = evidence.name, shapes(evidence), len(evidence.trials[0].shape)
    for axis in (None, 0, 1) if axes == 2 else (None,) * (axes == 1):
        message = (
            f"Your answer lacks a sum: {told}. Each use of an entry of {name} adds to its gradient."
        )
        yield from _mended_by(evidence, partial(np.sum, axis=axis), ("reduction", message))
    if axes == 2:
        message = f"Your answer multiplies every pair where only matching entries belong: {told}."
        yield from _mended_by(evidence, np.diagonal, ("product", message))
    if len(evidence.shape) == 2:
        message = f"Your answer has an inner product where an outer one belongs: {told}."
        yield from _made_by(evidence, np.trace, ("product", message))
        message = f"Your answer multiplies entry by entry where every pair is needed: {told}."
        yield from _made_by(evidence, np.diagonal, ("product", message))
    for axis in (None, 0, 1) if len(evidence.shape) == 2 else (None,) * len(evidence.shape):
        message = f"Your answer adds up entries that should stay apart: {told}."
        yield from _made_by(evidence, partial(np.sum, axis=axis), ("reduction", message))


def another_derivative(evidence: Evidence) -> Iterator[Explanation]:
    """The gradient by some other name, or the Hessian."""
    model, name = evidence.model, evidence.name
    names = [n for n in (*model.definitions, *model.inputs) if n in evidence.graph.needed]
    probes = {id(trial): FiniteDifferences(trial.point, names, 0) for trial in evidence.trials}
    later = model.downstream([name])

    def by(other: str, order: int, trial: Trial) -> tuple[Array, Array] | None:
        assert trial.got is not None
        if trial.got.shape != trial.point.sizes(model.derivative_shape(other, order)):
            return None
        measured = probes[id(trial)].measure(other, order)
        return None if measured.is_zero else (measured.view(trial.got), measured.value)

    if evidence.order == 2:
        if evidence.holds(partial(by, name, 1)):
            yield (("other", "Your answer is the first derivative. Differentiate it once more."),)
        return
    # A bias has the gradient of its layer's sum, and stopping at the sum is the likelier slip.
    for other in sorted(names, key=lambda other: other in later)[::-1]:
        if other not in (name, model.output) and evidence.holds(partial(by, other, 1)):
            message = f"Your answer is the gradient by {other}"
            if other in later:
                yield (("missing-factor", f"{message}. The chain goes on from there to {name}."),)
            else:
                yield (("wrong-variable", f"{message}, and the one by {name} was asked for."),)
    if len(evidence.shape) == 1 and evidence.holds(partial(by, name, 2)):
        yield (("other", "Your answer is the Hessian, and the first derivative was asked for."),)


def _mended_by(
    evidence: Evidence, change: Change | None, mistake: Mistake
) -> Iterator[Explanation]:
    """The answer is right once it is changed so, or (with no change) given the right shape."""

    def guess(trial: Trial) -> tuple[Array, Array] | None:
        assert trial.got is not None
        shape, got = trial.point.sizes(evidence.shape), trial.got
        if change is not None:
            got = np.asarray(change(got))
        elif got.size == 1 or np.squeeze(got).shape == tuple(n for n in shape if n != 1):
            got = np.resize(got, shape)
        return (trial.measured.view(got), trial.measured.value) if got.shape == shape else None

    if evidence.holds(guess):
        yield (mistake,)
    elif factor := evidence.factor(guess):
        yield (mistake, *scaling(factor, "Besides, the whole"))


def _made_by(evidence: Evidence, change: Change, mistake: Mistake) -> Iterator[Explanation]:
    """The answer is the gradient, changed so."""

    def guess(trial: Trial) -> tuple[Array, Array] | None:
        if trial.got is None or trial.measured.directions is not None or trial.measured.is_zero:
            return None
        gradient = trial.measured.value.reshape(trial.point.sizes(evidence.shape))
        return trial.got, np.asarray(change(gradient))

    if evidence.holds(guess):
        yield (mistake,)
