"""Index rules: which index runs along each axis of an operation's operands and of its result.

A matrix product is ``result[i, j] = sum over k of left[i, k] * right[k, j]``. That one statement,
its *signature*, gives the shape of the result, its typical entry, and the sums in the chain rule.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from string import ascii_letters
from typing import NamedTuple

from . import sizes
from .selections import Selection
from .shapes import (
    INNER_LABELS,
    Axes,
    Index,
    Indices,
    Shape,
    ShapeError,
    Size,
    axes_of,
    broadcast,
    present,
    shape_text,
)

Axis = int | tuple[int, ...] | None


class Options(NamedTuple):
    axis: Axis = None
    keepdims: bool = False
    pattern: str = ""  # einsum's subscripts, or ":+:" for the new axis of X[:, None, :]
    selection: Selection | None = None  # what is gathered or scattered, at ``axis``


class Signature(NamedTuple):
    """The result's own indices are ``axes_of(shape)``."""

    shape: Shape
    operands: tuple[Axes, ...] = ()
    summed: Indices = ()
    equal: tuple[tuple[Index, Index], ...] = ()  # only entries at which these agree count
    selected: Axes = ()  # the same, for the long axis of a selection and then its short ones


Rule = Callable[[Sequence[Shape], Options], Signature]


def entrywise(shapes: Sequence[Shape], options: Options) -> Signature:
    return Signature(broadcast(*shapes), tuple(map(axes_of, shapes)))


def einsum(shapes: Sequence[Shape], options: Options) -> Signature:
    return _subscripted(
        options.pattern, shapes, "it needs one letter an axis, and one size a letter"
    )


def matmul(shapes: Sequence[Shape], options: Options) -> Signature:
    """Any axes before the last two are a batch, and broadcast."""
    left, right = shapes
    rows, columns = "i" * (len(left) > 1), "j" * (len(right) > 1)
    batch = broadcast(left[:-2], right[:-2])
    first, second = (_batch_letters(shape[:-2]) for shape in shapes)
    pattern = f"{first}{rows}k,{second}k{columns}->{_batch_letters(batch)}{rows}{columns}"
    return _subscripted(pattern, shapes, "it needs arrays whose inner sizes agree")


def _batch_letters(batch: Shape) -> str:
    return "".join(
        "+" if size == 1 else chr(ord("A") + len(batch) - k) for k, size in enumerate(batch)
    )


def transpose(shapes: Sequence[Shape], options: Options) -> Signature:
    letters = ascii_letters[: len(shapes[0])]
    return _subscripted(f"{letters}->{letters[::-1]}", shapes, "")


def expand(shapes: Sequence[Shape], options: Options) -> Signature:
    result = "".join(
        "+" if mark == "+" else ascii_letters[k] for k, mark in enumerate(options.pattern)
    )
    return _subscripted(f"{result.replace('+', '')}->{result}", shapes, "it needs one `:` an axis")


def gather(shapes: Sequence[Shape], options: Options) -> Signature:
    (shape,), (axis, selection) = shapes, _selected(options)
    if shape[axis : axis + 1] != (selection.length,):
        raise ShapeError(f"it needs the size {selection.length} on axis {axis}")
    result = (*shape[:axis], *selection.counts, *shape[axis + 1 :])
    own, (long,) = axes_of(result), axes_of((selection.length,), INNER_LABELS)
    end = axis + len(selection.counts)
    operand = (*own[:axis], long, *own[end:])
    return Signature(result, (operand,), present((long,)), selected=(long, *own[axis:end]))


def scatter(shapes: Sequence[Shape], options: Options) -> Signature:
    (shape,), (axis, selection) = shapes, _selected(options)
    end = axis + len(selection.counts)
    if shape[axis:end] != selection.counts:
        raise ShapeError(f"it needs the sizes {shape_text(selection.counts)} from axis {axis} on")
    result = (*shape[:axis], selection.length, *shape[end:])
    own, short = axes_of(result), axes_of(selection.counts, INNER_LABELS)
    operand = (*own[:axis], *short, *own[axis + 1 :])
    return Signature(result, (operand,), present(short), selected=(own[axis], *short))


def _selected(options: Options) -> tuple[int, Selection]:
    assert isinstance(options.axis, int) and options.selection
    return options.axis, options.selection


def reduce(shapes: Sequence[Shape], options: Options) -> Signature:
    letters = ascii_letters[: len(shapes[0])]
    gone = reduced_axes(options.axis, len(letters))
    kept = ("+" * options.keepdims if k in gone else letter for k, letter in enumerate(letters))
    return _subscripted(f"{letters}->{''.join(kept)}", shapes, "")


def reduced_axes(axis: Axis, count: int) -> tuple[int, ...]:
    return tuple(range(count)) if axis is None else (axis,) if isinstance(axis, int) else axis


def one_of(*patterns: str, needs: str) -> Rule:
    """The rule with the first of these subscripts that has as many axes as the operand."""

    def rule(shapes: Sequence[Shape], options: Options) -> Signature:
        fitting = (p for p in patterns if len(p.split("->")[0].split(",")[0]) == len(shapes[0]))
        return _subscripted(next(fitting, patterns[0]), shapes, f"it needs {needs}")

    return rule


# In the remaining rules every entry may depend on every other, so they give only the shape.


def along(shapes: Sequence[Shape], options: Options) -> Signature:
    if not shapes[0]:
        raise ShapeError("it needs a vector or a matrix")
    return Signature(shapes[0])


def square(shapes: Sequence[Shape], options: Options) -> Signature:
    if len(shapes[0]) != 2 or shapes[0][0] != shapes[0][1]:
        raise ShapeError("it needs a square matrix")
    return Signature(shapes[0])


def square_to_scalar(shapes: Sequence[Shape], options: Options) -> Signature:
    square(shapes, options)
    return Signature(())


def to_scalar(shapes: Sequence[Shape], options: Options) -> Signature:
    return Signature(())


def classes(shapes: Sequence[Shape], options: Options) -> Signature:
    """Each label gets a last axis, as long as the second operand."""
    if len(shapes[1]) != 1:
        raise ShapeError("it needs a vector with an entry for each class")
    return Signature((*shapes[0], *shapes[1]))


def stacked(shapes: Sequence[Shape], options: Options) -> Signature:
    if len(set(shapes)) > 1:
        raise ShapeError("it needs parts of one shape")
    return Signature((len(shapes), *shapes[0]))


def joined(shapes: Sequence[Shape], options: Options) -> Signature:
    axis = options.axis
    assert isinstance(axis, int)
    if len({(len(shape), *shape[:axis], *shape[axis + 1 :]) for shape in shapes}) > 1:
        raise ShapeError(f"it needs sizes that agree, except on axis {axis}")
    length = sizes.plus(*(shape[axis] for shape in shapes))
    return Signature((*shapes[0][:axis], length, *shapes[0][axis + 1 :]))


def matrix(shapes: Sequence[Shape], options: Options) -> Signature:
    if len(shapes[0]) != 2:
        raise ShapeError("it needs a matrix")
    return Signature(shapes[0])


def _subscripted(pattern: str, shapes: Sequence[Shape], complaint: str) -> Signature:
    """The signature for subscripts as einsum has them. A ``+`` is an axis of size 1."""
    *inputs, output = pattern.replace("->", ",").split(",")
    if list(map(len, inputs)) != list(map(len, shapes)):
        raise ShapeError(complaint)
    known: dict[str, Size] = {"+": 1}
    for letters, shape in zip(inputs, shapes, strict=True):
        if any(known.setdefault(c, size) != size for c, size in zip(letters, shape, strict=True)):
            raise ShapeError(complaint)

    shape = tuple(known[letter] for letter in output)
    indices: dict[str, Index] = {}
    summed: list[Index] = []
    equal: list[tuple[Index, Index]] = []
    for letter, index in zip(output, axes_of(shape), strict=True):
        if index and indices.setdefault(letter, index) != index:
            equal.append((indices[letter], index))

    def place(letter: str, is_repeat: bool) -> Index | None:
        if known[letter] != 1 and (is_repeat or letter not in indices):
            summed.append(Index(INNER_LABELS + len(summed), known[letter]))
            if is_repeat:
                equal.append((indices[letter], summed[-1]))
            indices.setdefault(letter, summed[-1])
            return summed[-1]
        return indices.get(letter)

    operands = tuple(tuple(place(c, c in own[:k]) for k, c in enumerate(own)) for own in inputs)
    return Signature(shape, operands, tuple(summed), tuple(equal))
