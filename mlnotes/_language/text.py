"""Print a tree in the model language."""

from __future__ import annotations

from collections.abc import Collection
from decimal import Decimal, localcontext
from fractions import Fraction

from . import rearranging, sizes
from .entries import letters, unbounded
from .index_arithmetic import has_arithmetic, place, with_arithmetic
from .limits import MAX_DIGITS
from .selections import Selection
from .shapes import Axes, Size, present, shape_text
from .tensors import swapped_axes
from .tree import INDEXED, Expr, number

# Python's order of operations, loosest first.
SUM, PRODUCT, NEGATION, POWER, ATOM = range(5)
_LEVELS = {"+": SUM, "-": SUM, "*": PRODUCT, "/": PRODUCT, "@": PRODUCT, "//": PRODUCT, "**": POWER}
_WORDS = {"amax": "max", "amin": "min"}
_SUFFIXES = {"T": ".T", "column": "[:, None]", "row": "[None, :]"}


def is_decimal(value: Fraction) -> bool:
    """Whether the number can be written with finitely many decimal digits."""
    return pow(10, value.denominator.bit_length(), value.denominator) == 0


def number_text(value: Fraction) -> str:
    """The exact digits of a number for which `is_decimal` holds."""
    if value.denominator == 1:
        digits = str(value.numerator)
        zeros = len(digits) - len(digits.rstrip("0"))
        return f"{digits[:-zeros]}e{zeros}" if zeros > 15 else digits
    with localcontext(prec=10 * MAX_DIGITS):
        exact = Decimal(value.numerator) / Decimal(value.denominator)
        return f"{exact:f}" if exact.adjusted() >= -4 else f"{exact:e}"


class TextPrinter:
    """The brackets of the language, which are Python's. Generated code overrides the words."""

    def __init__(self, taken: Collection[str] = ()) -> None:
        self.taken = taken

    def text(self, node: Expr, at_least: int = SUM) -> str:
        """The node's text, in brackets if it binds less tightly than ``at_least``."""
        text, level = self.layout(node)
        return text if level >= at_least else f"({text})"

    def layout(self, node: Expr) -> tuple[str, int]:
        if node.op == "sum_over" and (shown := with_arithmetic(node)) is not node:
            return self.layout(shown)
        if taken := sliced(node):
            return f"{self.text(taken[0], ATOM)}[{', '.join(taken[1])}]", ATOM
        if picked := picked_entry(node):
            array, label = picked
            return f"{self.text(array, ATOM)}[{self.text(label)}]", ATOM
        if slopes := _two_slopes(node):
            above, below = (self.text(number(value)) for value in slopes[1:])
            return f"{self.builtin('where')}({self.text(slopes[0])} > 0, {above}, {below})", ATOM
        if node.op in _LEVELS:
            return self._infix(node), _LEVELS[node.op]
        if node.op == "neg":
            return self._negation(node.args[0])
        if suffix := _suffix(node):
            return self.text(node.args[0], ATOM) + suffix, ATOM
        if node.op == "number":
            if is_decimal(node.value):
                return number_text(node.value), ATOM
            return f"{node.value.numerator} / {node.value.denominator}", PRODUCT
        if node.op == "alias":
            return self.layout(node.args[0])
        return self._indexed(node) if node.op in INDEXED else self.word(node), ATOM

    def _indexed(self, node: Expr) -> str:
        names = letters(node.indices)
        if node.op == "entry" and node.args[0].op == "onehot" and node.indices[-1]:
            label = self.text(node.args[0].args[0], ATOM) + subscript(node.indices[:-1])
            return f"({names[-1]} == {label})"
        if node.op == "entry":
            return self.text(node.args[0], ATOM) + subscript(node.indices)
        if node.op == "delta":
            taken = "delta" in self.taken or "δ" in self.taken
            return f"({' == '.join(names)})" if taken else f"delta({', '.join(names)})"
        if node.op == "selects":
            long, *short = node.indices
            return f"({long.letter if long else 0} == {place(node.selection, tuple(short))})"
        body = self.text(node.args[0])
        bare = unbounded(node) if node.name != "hardmax" else []
        if node.op == "over":
            items = [
                f"0 <= {i.letter} < {i.size}" if i in bare else i.letter
                for i in present(node.indices)
            ]
            return f"{_WORDS.get(node.name, node.name)}_{_listed(items)}({body})"
        is_compact = has_arithmetic(node)  # one sign for all the indices whose range is plain
        for index in reversed(bare if is_compact else present(node.indices)):
            limit = f", {index.letter} < {index.size}" if bare else ""
            body = f"sum_{index.letter}({body}{limit})"
        plain = [index.letter for index in present(node.indices) if index not in bare]
        return f"sum_{_listed(plain)}({body})" if is_compact and plain else body

    def _negation(self, operand: Expr) -> tuple[str, int]:
        # -(a * b) and -a * b have the same value, so a product needs no brackets.
        text, level = self.layout(operand)
        if level < PRODUCT or text.startswith("-"):
            return f"-({text})", NEGATION
        return f"-{text}", min(level, NEGATION)

    def _infix(self, node: Expr) -> str:
        left, right = node.args
        level = _LEVELS[node.op]
        if node.op == "**" and left.op == "sum_over":  # or it would read as a sum of powers
            return f"({self.text(left)})**{self.text(right, ATOM)}"
        if node.op == "**":
            return f"{self.text(left, ATOM)}**{self.text(right, ATOM)}"
        first = self.text(left, POWER if _mixes_products(node) else level)
        second = self.text(right, level + 1)
        return f"{first} {node.op} {f'({second})' if second.startswith('-') else second}"

    def word(self, node: Expr) -> str:
        """A name, a constant or a call."""
        match node.op:
            case "name":
                return node.name
            case "grad" if node.of:
                return f"(d{node.of}/d{node.name})"
            case "grad":
                return f"{'grad' if node.order == 1 else 'hessian'}({node.name})"
            case "unknown":
                return node.name + "'" * node.order + f"({self.text(node.args[0])})"
            case "pi":
                return self.builtin("pi")
            case "ones" if len(node.shape) > 1:
                return f"{self.builtin('ones')}({shape_text(node.shape)})"
            case "ones" | "eye":
                return f"{self.builtin(node.op)}({node.shape[0]})"
            case "onehot":
                return f"{self.builtin('eye')}({node.args[1].shape[0]})[{self.text(node.args[0])}]"
            case "array":
                return f"{self.builtin('array')}({self._nested(node)})"
            case "==":
                return f"({' == '.join(map(self.text, node.args))})"
            case "concatenate":
                parts, axis = ", ".join(map(self.text, node.args)), f", axis={node.axis}"
                return f"{self.builtin(node.op)}([{parts}]{axis * bool(node.axis)})"
            case "gather" | "scatter":
                return self._selected(node)
            case "einsum" if axes := swapped_axes(node):
                return (
                    f"{self.builtin('swapaxes')}({self.text(node.args[0])}, {axes[0]}, {axes[1]})"
                )
        return f"{self.builtin(_WORDS.get(node.op, node.op))}({', '.join(self.arguments(node))})"

    def _selected(self, node: Expr) -> str:
        selection, (array,) = node.selection, node.args
        function = function_for(node)
        if function == "reshape":
            array = rearranging.before_reshaping(array)
            return f"{self.text(array, ATOM)}.reshape({', '.join(map(str, node.shape))})"
        if function == "pad":
            widths = ["(0, 0)"] * len(node.shape)
            after = sizes.minus(selection.length, selection.ends[1])
            widths[int(str(node.axis))] = f"({selection.start}, {after})"
            listed = f"({', '.join(widths)})" if widths[1:] else widths[0]
            return f"{self.builtin('pad')}({self.text(array)}, {listed})"
        arguments = [
            self.text(array),
            shape_text(selection.counts) if function == "windows" else str(selection.length),
            *[f"axis={node.axis}"] * bool(node.axis),
            *[f"steps={shape_text(selection.steps)}"] * (selection.steps != (1, 1)),
            *[f"start={selection.start}"] * bool(selection.start),
        ]
        return f"{self.builtin(function)}({', '.join(arguments)})"

    def _nested(self, node: Expr) -> str:
        return (
            f"[{', '.join(map(self._nested, node.args))}]"
            if node.op == "array"
            else self.text(node)
        )

    def arguments(self, node: Expr) -> list[str]:
        arguments = [self.text(arg) for arg in node.args]
        if node.op == "einsum":
            arguments.insert(0, f'"{node.options.pattern}"')
        elif node.op == "logsumexp" and len(node.args[0].shape) > 1 and node.axis is None:
            arguments.append("axis=None")
        elif node.axis is not None:
            arguments.append(f"axis={node.axis}")
        return [*arguments, "keepdims=True"] if node.keepdims else arguments

    def builtin(self, name: str) -> str:
        """A model may take the name ``step`` for itself; ``np.step`` is still the function."""
        return f"np.{name}" if name in self.taken else name


def _listed(names: list[str]) -> str:
    return names[0] if len(names) == 1 == len(names[0]) else f"{{{','.join(names)}}}"


def _two_slopes(node: Expr) -> tuple[Expr, Fraction, Fraction] | None:
    """The switch of ``0.1 + 0.9 * step(z)``, with its values above and below 0."""
    for low, rise in (node.args, node.args[::-1]) if node.op == "+" else ():
        if (
            low.op == "number"
            and rise.op == "*"
            and [a.op for a in rise.args] == ["number", "step"]
        ):
            return rise.args[1].args[0], low.value + rise.args[0].value, low.value
    return None


def subscript(at: Axes) -> str:
    return f"[{', '.join(index.letter if index else '0' for index in at)}]" if at else ""


def _suffix(node: Expr) -> str:
    if node.op == "expand":
        return f"[{', '.join('None' if mark == '+' else ':' for mark in node.options.pattern)}]"
    return _SUFFIXES.get(node.op, "")


def function_for(node: Expr) -> str:
    """The function that a gathering or a scattering is written with. A slice needs none."""
    if node.selection.kind == "reshape":
        return "reshape"
    if node.op == "gather":
        return "" if node.selection.kind == "slice" else "windows"
    return "pad" if node.selection.is_block else "overlap_add"


def sliced(node: Expr) -> tuple[Expr, list[str]] | None:
    """The array, and what stands in square brackets after it, if the node is a slice."""
    inner = node.args[0] if node.op == "sum" and not node.keepdims else node
    if inner.op != "gather" or inner.selection.kind != "slice":
        return None
    selection, axis = inner.selection, int(str(inner.axis))
    if inner is not node and (
        selection.counts != (1,)
        or (node.axis or 0) != axis
        or len(node.shape) + 1 != len(inner.shape)
    ):
        return None
    array, items = sliced(inner.args[0]) or (inner.args[0], [])
    if len(items) > axis or not all(":" in item for item in items):
        array, items = inner.args[0], []
    own = _slice(selection) if inner is node else str(_from_the_end(selection.start, selection))
    return array, [*items, *[":"] * (axis - len(items)), own]


def _slice(selection: Selection) -> str:
    (step,) = selection.steps
    ends = ":".join("" if bound is None else str(bound) for bound in bounds(selection))
    return ends + f":{step}" * (step != 1)


def bounds(selection: Selection) -> tuple[Size | None, Size | None]:
    """Where a slice starts and stops, or None where that goes without saying."""
    (step,), (start, stop) = selection.steps, selection.ends
    if sizes.is_negative(step):
        return None, None
    to_the_end = sizes.quotient(sizes.plus(sizes.minus(selection.length, start), step, -1), step)
    last = None if (to_the_end,) == selection.counts else _from_the_end(stop, selection)
    return _from_the_end(start, selection) or None, last


def _from_the_end(bound: Size, selection: Selection) -> Size:
    """-1 for D - 1, on an axis of size D."""
    back = sizes.minus(bound, selection.length)
    return back if isinstance(back, int) and isinstance(bound, str) and back < 0 else bound


def picked_entry(node: Expr) -> tuple[Expr, Expr] | None:
    """The array and the label, if a product with a one-hot vector only picks ``array[label]``."""
    if node.op == "@":
        left, right = node.args
        if left.op == "onehot" and len(right.shape) <= 2:
            return right, left.args[0]
        if right.op == "onehot" and not node.shape:
            return left, right.args[0]
    return None


def _mixes_products(node: Expr) -> bool:
    """Python reads ``a * B @ c`` from the left, and readers do not, so it gets brackets."""
    left = node.args[0]
    while left.op == "neg":
        left = left.args[0]
    if picked_entry(left):
        return False
    if left.op == "//" or (node.op == "//" and left.op in _LEVELS and _LEVELS[left.op] == PRODUCT):
        return _LEVELS[node.op] == PRODUCT
    if node.op == "@":
        is_dot = left.op == "@" and len(left.args[1].shape) == 1  # (A @ u) @ v
        return left.op in ("*", "/") or is_dot
    if node.op == "/":
        return left.op == "@" and bool(node.args[1].shape)
    if left.op == "/" and node.op == "*":  # A @ x / N * c would leave the two side by side
        left = left.args[0]
    return node.op == "*" and left.op == "@"


def to_text(node: Expr, taken: Collection[str] = ()) -> str:
    """``taken`` holds the model's own names, which hide functions of the same name."""
    return TextPrinter(taken).text(node)
