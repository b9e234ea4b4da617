"""The leaves of a formula in LaTeX: numbers, names, entries, derivatives, names of functions."""

from __future__ import annotations

from collections import deque
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

from .._language import sizes, tree
from .._language.entries import Entries, letters, unbounded
from .._language.index_arithmetic import is_computed, is_fixed, place
from .._language.model import Model
from .._language.notation import key
from .._language.operations import OPERATIONS
from .._language.shapes import WHOLE, Axes, Shape, Size, present
from .._language.text import is_decimal, number_text
from .._language.tree import Expr
from .boxes import Box, between, bracket, fraction, glyph, join, script
from .names import Names, base, index_list, subscript, superscript
from .products import Binding, Multiplicand, Product, single


def number(value: Fraction) -> Product:
    if not is_decimal(value):
        top, bottom = glyph(str(value.numerator)), glyph(str(value.denominator))
        return single(fraction(top, bottom), Binding.TIGHT)
    text = number_text(value)
    if "e" not in text and not text.endswith("000000"):
        return single(glyph(text), Binding.NUMBER)
    digits, exponent = f"{Decimal(text):e}".split("e")
    digits = digits.rstrip("0").rstrip(".")
    power = Multiplicand(script(glyph("10"), "^", glyph(str(int(exponent)))), Binding.TIGHT, False)
    return Product(
        (power,) if digits == "1" else (Multiplicand(glyph(digits), Binding.NUMBER, False), power)
    )


def indicator(left: Box, right: Box, sign: str = "=") -> Box:
    """1 where the two are equal, and 0 elsewhere."""
    return bracket(join(left, glyph(f" {sign} ", 0.55 + 0.8 * len(sign)), right), "[", "]")


def entries_for(model: Model, names: Names | None = None) -> Entries:
    spellings = (names or Names(model)).notations.values()
    # With a name such as x_k in the model, an index k would make two things look alike.
    taken = model.names | {part for each in spellings for part in each.subscripts}
    return Entries(taken, model.sizes, model.style.letters)


def name_indices(shape: Shape, model: Model) -> list[str]:
    """The letters that stand for the axes of a result, in every entry-by-entry form."""
    return letters(entries_for(model).free_indices(shape))


class Symbols:
    """A standard symbol, such as σ for the sigmoid, gives way when the model has taken it."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.names = Names(model)
        self.entries = entries_for(model, self.names)
        self._taken = model.names
        self._d = r"\mathrm{d}" if _is_one_chain(model) else r"\partial "

    def name(self, name: str, shape: Shape = (), at: Axes = ()) -> Box:
        """An array or a row is bold. An entry is a scalar, and is not."""
        if any(map(is_computed, at)):
            return self.at_places(self.name(name), at)
        notation, indices = self.names[name], letters(at)
        while indices[-1:] == [WHOLE.letter]:
            indices.pop()
        bold, upper = bool(shape) and (not at or WHOLE in at), superscript(notation)
        if indices and notation.entry_stem:
            notation = replace(notation, stem=notation.entry_stem)
        if indices and notation.by_example and not upper and indices[0] != WHOLE.letter:
            upper = f"({index_list([indices.pop(0)])})"
        box, lower = glyph(base(notation, bold)), subscript(notation, indices)
        box = script(box, "_", glyph(lower)) if lower else box
        # In braces, it can take a power or a transpose as well.
        return join(glyph("{"), script(box, "^", glyph(upper)), glyph("}")) if upper else box

    def name_term(self, node: Expr, at: Axes = ()) -> Product:
        kind = Binding.WORD if self.names[node.name].is_word else Binding.ATOM
        is_array = bool(node.shape) and (not at or WHOLE in at)
        return single(self.name(node.name, node.shape, at), kind, is_array)

    def is_name(self, name: str, lower: str) -> bool:
        """Whether the name with this subscript is another of the model's."""
        return any(key(other) == key(f"{name}_{lower}") for other in self._taken)

    def at_places(self, array: Box, at: Axes) -> Box:
        """Arithmetic on indices goes in square brackets, where places count from 0."""
        items = (
            glyph(":") if index is WHOLE else self.size(index.letter if index else 0)
            for index in at
        )
        return join(array, glyph(bracket(between(glyph(", "), items), "[", "]").tex))

    def size(self, size: Size) -> Box:
        if isinstance(size, sizes.Floor):
            top, bottom = map(self.factor, (size.top, size.bottom))
            return join(
                glyph(r"\lfloor ", 0.45), top, glyph(" / "), bottom, glyph(r" \rfloor", 0.45)
            )
        if not isinstance(size, sizes.Compound):
            return self.name(size) if isinstance(size, str) else glyph(str(size))
        parts: list[Box] = []
        for monomial, count in size.terms.items():
            factors: list[Size] = [abs(count)] * (abs(count) != 1 or not monomial)
            sign = (" - " if parts else "-") if count < 0 else " + " * bool(parts)
            term = between(glyph(" "), map(self.size, (*factors, *monomial)))
            parts += [glyph(sign, 1.2 * bool(sign)), term]
        return join(*parts)

    def factor(self, size: Size) -> Box:
        """In brackets, if it is more than one symbol."""
        return bracket(self.size(size)) if isinstance(size, sizes.Compound) else self.size(size)

    def sizes(self, shape: Shape) -> Box:
        parts = (
            self.factor(n) if shape[1:] and len(sizes.terms_of(n)) > 1 else self.size(n)
            for n in shape
        )
        return between(glyph(r" \times "), parts)

    def space(self, shape: Shape, entries: str = r"\mathbb{R}") -> Box:
        return script(glyph(entries), "^", self.sizes(shape)) if shape else glyph(entries)

    def derivative(self, node: Expr, at: Axes = ()) -> Box:
        """∂L/∂W, or its entry. The output's indices come first, then the variable's."""
        name, order, of = node.name, node.order, node.of or self.model.output
        shape = self.model.shape(name)
        output = node.shape[: len(node.shape) - order * len(shape)]
        d, rest = glyph(self._d), at[len(output) :]
        if self.model.style.has_bars and order == 1 and not (node.of or output):
            bare = self.name(name, shape, rest)
            return glyph(rf"\overline{{{bare.tex}}}", bare.width)
        top = self.name(of, output, at[: len(output)])
        if order == 1:
            return fraction(join(d, top), join(d, self.name(name, shape, rest)))
        first = self.name(name, shape, rest[: len(shape)])
        second = self.name(name, shape, rest[len(shape) :])
        if not shape:
            bottom = script(join(d, first), "^", glyph("2"))
        else:
            bottom = join(d, first, glyph(r" \, "), d, second)
            bottom = bottom if at else script(bottom, "^", glyph(r"\top"))
        return fraction(join(script(glyph(self._d.strip()), "^", glyph("2")), top), bottom)

    def operator(self, node: Expr, at: Axes = ()) -> Box:
        """∂/∂w by itself."""
        power = glyph("^{2}" * (node.order == 2))
        variable = self.name(node.name, self.model.shape(node.name), at)
        return fraction(join(glyph(self._d), power), join(glyph(self._d), variable, power))

    def constant(self, node: Expr) -> Product:
        """``pi``, ``eye`` or ``ones``."""
        if node.op == "pi":
            return single(glyph(r"\mathrm{np.pi}" if self.names.uses(r"\pi") else r"\pi"))
        if node.op == "ones":
            return single(script(glyph(r"\mathbf{1}"), "_", self.sizes(node.shape)), is_array=True)
        size = self.size(node.shape[0])
        if self.names.uses("I"):
            return single(join(self.function("eye"), bracket(size)), is_array=True)
        return single(script(glyph(r"\mathbf{I}"), "_", size), is_array=True)

    def delta(self, at: Axes) -> Box:
        if self.names.uses(r"\delta"):
            first, second = map(self.name, letters(at))
            return indicator(first, second)
        return script(glyph(r"\delta"), "_", glyph(index_list(letters(at))))

    def selects(self, node: Expr, is_from_zero: bool) -> Box:
        """A fixed place counts from 1, as on paper. After ``==`` it counts from 0, as in code."""
        long, *short = node.indices
        left = self.size(long.letter if long else 0)
        form = place(node.selection, tuple(short))
        if not is_fixed(node, self.model.sizes):
            return indicator(left, self.size(form))
        if is_from_zero:
            return indicator(left, self.size(form), "==")
        return indicator(left, self.size(sizes.plus(form, 1)))

    def over(self, node: Expr) -> Box:
        """A maximum with its indices, and with the bounds of those that need them."""
        bare = unbounded(node) if node.name != "hardmax" else []
        items = (
            rf"0 \le {index_list([k.letter])} < {self.size(k.size).tex}"
            if k in bare
            else index_list([k.letter])
            for k in present(node.indices)
        )
        return script(self.function(node.name), "_", glyph(",".join(items)))

    def function(self, op: str) -> Box:
        tex = OPERATIONS[op].latex if op in OPERATIONS else ""
        if op in self._taken and op not in tree.EXTREMA:
            tex = rf"\operatorname{{np.{op}}}".replace("_", r"\_")
        word = op.replace("_", r"\_")
        return glyph(tex if tex and not self.names.uses(tex) else rf"\operatorname{{{word}}}")


_latest: deque[Symbols] = deque(maxlen=1)


def symbols_of(model: Model) -> Symbols:
    """Steps are printed one by one, and spelling every name anew for each would be quadratic."""
    symbols = next((known for known in tuple(_latest) if known.model is model), None)
    _latest.append(symbols := symbols or Symbols(model))
    return symbols


def _is_one_chain(model: Model) -> bool:
    """One scalar passed from function to function: the place for d, as in a first course."""
    steps = model.definitions.values()
    is_scalar = not any(model.shape(name) for name in (*model.inputs, *model.definitions))
    return len(model.inputs) == 1 and is_scalar and all(len(tree.names_in(e)) < 2 for e in steps)
