"""Arrays with more than two axes: new axes for broadcasting, and einsum for everything else."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from . import tree
from .shapes import Index, Indices
from .tree import Expr, build

Labelled = tuple[Expr, Indices]  # an array, and the index on each of its axes

_LETTERS = "ijklmnpqrsuvwxyzabcdefghtoABCDEFGHIJKLMNOPQRSTUVWXYZ"
_LONGEST = 60  # the size of an expression that is looked into for a cheaper way


def einsum(operands: Sequence[Labelled], result: Indices) -> Expr:
    """The product of the operands, summed over every index that the result lacks."""
    if len(operands) == 1:
        ((array, own),) = operands
        if own == result:
            return array
        if array.op == "einsum" and sorted(own) == sorted(result):  # only its output is reordered
            inputs, output = array.options.pattern.split("->")
            output = "".join(output[own.index(index)] for index in result)
            if inputs == output:
                return array.args[0]
            return build("einsum", *array.args, pattern=f"{inputs}->{output}")
        if sorted(own) == sorted(result) and (
            moved := _within(array, lambda a: einsum([(a, own)], result))
        ):
            return moved
    letters = _letters([*result, *(index for _, own in operands for index in own)])
    *inputs_, output = (
        "".join(letters[i] for i in own) for own in (*(o for _, o in operands), result)
    )
    return build(
        "einsum", *(array for array, _ in operands), pattern=f"{','.join(inputs_)}->{output}"
    )


def _within(array: Expr, change: Callable[[Expr], Expr]) -> Expr | None:
    """A change of axes, made to the operands of an entrywise operation if it is free there."""
    is_even = all(arg.shape in ((), array.shape) for arg in array.args)
    if not (array.is_entrywise and is_even) or array.size > _LONGEST:
        return None
    changed = tree.with_args(array, (change(arg) if arg.shape else arg for arg in array.args))
    return changed if changed.size <= array.size else None


def _letters(indices: list[Index]) -> dict[Index, str]:
    """The initial of its size for each index, where that is free."""
    chosen: dict[Index, str] = {}
    for index in dict.fromkeys(indices):
        initial = str(index.size)[0].lower() if str(index.size).isidentifier() else ""
        wishes = (initial if initial in _LETTERS else "") + _LETTERS
        chosen[index] = next(letter for letter in wishes if letter not in chosen.values())
    return chosen


def expanded(array: Expr, is_own: Sequence[bool]) -> Expr:
    """With a new axis wherever it has none, except in front, where broadcasting adds them."""
    pattern = "".join(":" if own else "+" for own in is_own).lstrip("+")
    if (
        len(is_own) > 2
        and array.op == "sum"
        and [n != 1 for n in array.args[0].shape] == list(is_own)
    ):
        return array.args[0]  # these axes were dropped from it
    if "+" not in pattern:
        return (
            len(is_own) > len(pattern) and _within(array, lambda a: expanded(a, is_own))
        ) or array
    if array.op in ("sum", "mean", "logsumexp") and not array.keepdims and pattern != ":+":
        kept = build(array.op, *array.args, axis=array.axis, keepdims=True)
        if [size != 1 for size in kept.shape] == list(is_own):
            return kept
    if len(is_own) > 2 and (inside := _within(array, lambda a: expanded(a, is_own))):
        return inside
    if pattern == ":+":
        return build("column", array)
    return build("expand", array, pattern=pattern)


def swapped_axes(node: Expr) -> tuple[int, ...]:
    """The two axes that an einsum exchanges, if that is all it does."""
    inputs, _, output = node.options.pattern.partition("->")
    if node.op != "einsum" or sorted(inputs) != sorted(output) or len(output) < 3:
        return ()
    moved = tuple(k for k, letter in enumerate(inputs) if letter != output[k])
    return moved if len(moved) == 2 else ()


def with_matmul(root: Expr) -> Expr:
    """Write ``@`` for each einsum that is a product of stacks of matrices."""
    return tree.rewrite(root, _as_matmul) if root.has_einsum else root


def _as_matmul(node: Expr) -> Expr:
    if node.op != "einsum" or len(node.args) != 2 or len(node.shape) < 3:
        return node
    *inputs, output = node.options.pattern.replace("->", ",").split(",")
    inner = "".join(sorted(set("".join(inputs)) - set(output)))
    batch, row, column = output[:-2], output[-2], output[-1]
    operands = list(zip(node.args, inputs, strict=True))
    for first, second in (operands, operands[::-1]):
        left, right = _stack(*first, batch, row + inner), _stack(*second, batch, inner + column)
        if left and right and len(inner) == 1:
            return build("@", left, right)
    return node


def _stack(array: Expr, own: str, batch: str, wanted: str) -> Expr | None:
    """The array as a stack of matrices with the wanted last axes, if it is one."""
    if own[:-2] not in (batch, "") or own[-2:] not in (wanted, wanted[::-1]):
        return None
    if own[-2:] == wanted:
        return array
    return (
        build("einsum", array, pattern=f"{own}->{batch}{wanted}") if own[:-2] else build("T", array)
    )
