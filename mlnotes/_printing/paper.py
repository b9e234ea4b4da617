"""A tree in the notation of linear algebra, where NumPy's conventions have to be spelled out.

Every vector is a column. Broadcasting and sums along an axis become products with a vector of
ones, so ``X @ W + b`` is XW + 1bᵀ and ``sum(G, axis=0)`` is Gᵀ1.
"""

from __future__ import annotations

import re
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

from .._language import sizes, tree
from .._language.entries import has_many_axes, letters, unbounded
from .._language.index_arithmetic import counts_from_zero, is_computed, with_arithmetic
from .._language.model import Model
from .._language.shapes import Axes, Shape, present
from .._language.text import picked_entry, sliced, to_text
from .._language.tree import Expr
from . import blocks, products
from .boxes import PAGE_WIDTH, TALL, Box, between, bracket, fraction, gap, glyph, grid, join, script
from .names import index_list
from .products import ONES, Binding, Product, single, transposed
from .symbols import indicator, number, symbols_of

_UNBROKEN = 0.7 * PAGE_WIDTH  # a fraction or a root wider than this takes a form that can break
_ONE = number(Fraction(1))
_COMMA = gap(", ", 0.45, 1, ", ")
# Of a square matrix, these also name something that is not taken entry by entry.
_MATRIX_FUNCTIONS = ("exp", "log", "sin", "cos", "tanh", "sign")


class Paper:
    """Prints the trees of one model. With ``as_written``, no factor changes its place."""

    def __init__(self, model: Model, *, as_written: bool = False) -> None:
        self.model = model
        self.symbols = symbols_of(model)
        self.entries = self.symbols.entries
        self._reorder = not as_written
        self._terms: dict[Expr, Product] = {}
        self._may_use_indices = True
        self._is_from_zero = False

    @cached_property
    def _inside_entries(self) -> Paper:
        """For an array under an index, as in softmax(z)ₖ, where a Σ might take k again."""
        paper = Paper(self.model, as_written=not self._reorder)
        paper._may_use_indices = False
        return paper

    @cached_property
    def _from_zero(self) -> Paper:
        """For a formula with arithmetic on its indices, all of which must then count from 0."""
        paper = Paper(self.model, as_written=not self._reorder)
        paper._may_use_indices, paper._is_from_zero = self._may_use_indices, True
        return paper

    def box(self, root: Expr) -> Box:
        if tree.is_zero(root) and (root.shape or self._reorder):
            return glyph(r"\mathbf{0}" if root.shape else "0")
        return self._whole(root).box

    def _whole(self, root: Expr) -> Product:
        """An array that vectors and matrices cannot express is given by its typical entry."""
        if not _needs_indices(root):
            return self._with_arithmetic(root)
        at, entry = self.entries.typical(root)
        if not letters(at):
            return self._with_arithmetic(entry)
        inside = bracket(self._with_arithmetic(entry).box, "[", "]")
        return single(script(inside, "_", glyph(index_list(letters(at)))), Binding.TIGHT, True)

    def _with_arithmetic(self, root: Expr) -> Product:
        shown = with_arithmetic(root)
        return (self._from_zero if counts_from_zero(shown, self.model.sizes) else self)._term(shown)

    def _term(self, root: Expr) -> Product:
        waiting = [root]
        while waiting:
            node = waiting.pop()
            operands = () if node.op in ("entry", "onehot") else node.args[node.op == "alias" :]
            if missing := [arg for arg in operands if arg not in self._terms]:
                waiting += [node, *missing]
            elif node not in self._terms:
                self._terms[node] = self._layout(node, *(self._terms[arg] for arg in operands))
        return self._terms[root]

    def _layout(self, node: Expr, *operands: Product) -> Product:
        if node.op in tree.INDEXED:
            return self._indexed(node)
        if node.op == "alias":
            name = join(self.symbols.name(node.name), glyph("'" * node.order))
            return single(_call(name, *operands).box, is_array=bool(node.shape))
        if node.op == "grad" and node.of and not node.of.isidentifier():
            return self._of_formula(node)
        if node.op == "onehot":
            return self._onehot(node)
        if node.op == "array":
            return self._array(node)
        if node.op == "gather":
            return blocks.sliced(self.symbols, node, *operands)
        if node.op in ("scatter", "concatenate"):
            return blocks.joined(self.symbols, node, operands)
        if node.op == "sum" and node.args[0].op == "gather" and sliced(node):
            return blocks.sliced(self.symbols, node, self._terms[node.args[0].args[0]])
        if (picked := picked_entry(node)) and not picked[1].shape:
            return self._picked(*picked)
        if not operands:
            return self._leaf(node)
        if len(operands) == 2:
            return self._binary(node, *operands)
        return self._unary(node, *operands)

    def _of_formula(self, node: Expr, at: Axes = ()) -> Product:
        """The derivative of a formula that has no name, with ∂/∂w in front of it."""
        formula = self.model.definitions[self.model.definitions[node.of].name]
        count = len(node.shape) - node.order * len(self.model.shape(node.name))
        operator = self.symbols.operator(node, at[count : count + len(self.model.shape(node.name))])
        inner = self._whole(tree.entry(formula, at[:count]) if at[:count] else formula)
        return single(
            join(operator, bracket(inner.box)), Binding.BIG_SUM, bool(node.shape) and not at
        )

    def _label(self, label: Expr, at: Axes = ()) -> Box:
        """On paper, entries count from 1."""
        place = tree.constant(label)
        return (
            self.symbols.name(label.name, label.shape, at)
            if place is None
            else number(place + 1).box
        )

    def _picked(self, array: Expr, label: Expr) -> Product:
        """y_c for an entry of a vector, and the same in bold for a row of a matrix."""
        is_row = len(array.shape) > 1
        is_plain = array.op == "name" and not self.symbols.names[array.name].subscripts
        is_plain = is_plain and not self.symbols.is_name(array.name, self._label(label).tex)
        base = (
            self.symbols.name(array.name, array.shape[1:]) if is_plain else bracket(self.box(array))
        )
        return single(script(base, "_", self._label(label)), is_array=is_row)

    def _onehot(self, node: Expr) -> Product:
        label = node.args[0]
        if label.op == "number":
            return self._picked(tree.eye(node.shape[0]), label)
        return single(
            join(self.symbols.function("onehot"), bracket(self._label(label))), is_array=True
        )

    def _array(self, node: Expr) -> Product:
        if len(node.shape) == 1:
            rows = [[self.box(part)] for part in node.args]
        else:  # a row that is not written out entry by entry is a vector on its side
            rows = [
                list(map(self.box, row.args))
                if row.op == "array"
                else [transposed(self._whole(row)).box]
                for row in node.args
            ]
        return single(grid(rows), is_array=True)

    def _leaf(self, node: Expr) -> Product:
        match node.op:
            case "number":
                return number(node.value)
            case "name":
                return self.symbols.name_term(node)
            case "grad":
                return single(self.symbols.derivative(node), Binding.TIGHT, bool(node.shape))
        return self.symbols.constant(node)

    def _indexed(self, node: Expr) -> Product:
        at = node.indices
        if node.op == "delta":
            return single(self.symbols.delta(at))
        if node.op == "sum_over":
            return self._big_sum(node, self._terms[node.args[0]])
        if node.op == "selects":
            return single(self.symbols.selects(node, self._is_from_zero))
        if node.op == "over":
            call = _call(self.symbols.over(node), self._terms[node.args[0]])
            return single(call.box, Binding.TIGHT, bool(node.shape))
        (array,) = node.args
        if array.op == "onehot" and at[-1]:
            return single(
                indicator(self.symbols.name(at[-1].letter), self._label(array.args[0], at[:-1]))
            )
        if array.op == "name":
            return self.symbols.name_term(array, at)
        if array.op == "grad" and array.of and not array.of.isidentifier():
            return self._of_formula(array, at)
        if array.op == "grad":
            return single(self.symbols.derivative(array, at), Binding.TIGHT, bool(node.shape))
        inside = self._inside_entries
        whole = self._of_tables(array) if _needs_indices(array) else inside._whole(array)
        if not letters(at):
            return single(whole.box, whole.kind or Binding.TIGHT)
        base = whole.box if whole.kind is Binding.ATOM else bracket(whole.box)
        if any(map(is_computed, at)):
            return single(self.symbols.at_places(base, at), is_array=bool(node.shape))
        indices = index_list(letters(at)).rstrip(":,")
        return single(script(base, "_", glyph(indices)), is_array=bool(node.shape))

    def _of_tables(self, node: Expr) -> Product:
        """A function of whole arrays, such as det, each of which is given by its entry."""
        return self._layout(node, *map(self._inside_entries._whole, node.args))

    def _big_sum(self, node: Expr, body: Product) -> Product:
        signs = rf"\sum_{{{','.join(index_list([k]) for k in letters(node.indices))}}} "
        if unbounded(node) and all(k.size for k in present(node.indices)):
            signs = self._bounded_sums(node)
        negative = body.negative and self._reorder
        body = Product(body.factors) if negative else products.unsigned(body)
        body = products.bracketed(body) if body.kind is Binding.SUM else body
        total = single(
            join(glyph(signs, 1.65 * signs.count("sum"), TALL), body.box),
            Binding.BIG_SUM,
            bool(node.shape),
        )
        return replace(total, negative=negative)

    def _bounded_sums(self, node: Expr) -> str:
        """Beside arithmetic on indices they count from 0, and only some need their bounds."""
        first = int(not self._is_from_zero)
        plain = [k for k in present(node.indices) if not first and k not in unbounded(node)]
        signs = rf"\sum_{{{','.join(index_list([k.letter]) for k in plain)}}} " * bool(plain)
        # With no place in it, a sum from 0 to 3 would not be read as a whole axis.
        is_spelled = not first and not counts_from_zero(node, self.model.sizes)
        for index in (k for k in present(node.indices) if k not in plain):
            last = self.symbols.size(sizes.plus(index.size, first - 1))
            upper = f"{self.symbols.size(index.size).tex} - 1" if is_spelled else last.tex
            signs += rf"\sum_{{{index_list([index.letter])}={first}}}^{{{upper}}} "
        return signs

    def _times(self, left: Product, right: Product) -> Product:
        return products.product(left, right, reorder=self._reorder)

    def _binary(self, node: Expr, left: Product, right: Product) -> Product:
        if not self._reorder:
            left, right = _grouped(node, left, right)
        if node.op == "@":
            return self._matmul(node, left, right)
        if node.op == "//":
            return single(self.symbols.size(self.model.size_of(node) or 0))
        if node.op == "==":
            left, right = (
                self._spread(t, a.shape, node.shape) if t.is_array else t
                for t, a in zip((left, right), node.args, strict=True)
            )
            return single(indicator(left.box, right.box), is_array=bool(node.shape))
        if node.op == "outer":
            return self._times(left, transposed(right))
        if node.op in ("*", "/") and (scaled := self._scaled(node, left, right)):
            return scaled
        # A scalar can multiply an array as it is, but is added to it as a multiple of ones.
        left, right = (
            self._spread(term, arg.shape, node.shape)
            if term.is_array or (node.op in ("+", "-") and other.is_array)
            else term
            for term, other, arg in zip((left, right), (right, left), node.args, strict=True)
        )
        match node.op:
            case "+" | "-":
                return products.added(left, node.op, right)
            case "*" if left.is_array and right.is_array:
                return products.entrywise(left, r"\odot", right, reorder=self._reorder)
            case "*":
                return self._times(left, right)
            case "/" if right.is_array:
                return self._over_array(node, left, right)
            case "/":
                return self._over_scalar(node, left, right)
            case "**":
                return self._power(node, left, right)
        return _call(self.symbols.function(node.op), left, right)

    def _scaled(self, node: Expr, left: Product, right: Product) -> Product | None:
        """A matrix times a broadcast vector is X diag(v) by columns, or diag(v) X by rows."""
        shape, other = (arg.shape for arg in node.args)
        if node.op == "*" and other == node.shape:
            left, right, shape, other = right, left, other, shape
        is_matrix = len(shape) == 2 and shape == node.shape and 1 not in shape
        if not (self._reorder and is_matrix and right.is_array) or other == shape:
            return None
        if _is_single(other):
            return None
        vector = transposed(right) if other[0] == 1 else right
        diagonal = _call(self.symbols.function("diag"), Product(vector.factors))
        diagonal = products.raised(diagonal, glyph("-1")) if node.op == "/" else diagonal
        diagonal = replace(diagonal, negative=vector.negative)
        return self._times(diagonal, left) if other[-1] == 1 else self._times(left, diagonal)

    def _spread(self, term: Product, shape: Shape, target: Shape) -> Product:
        """An operand at the full shape that broadcasting gives it."""
        if _is_single(target):
            return term
        if term == _ONE:
            return ONES  # by itself, a bold 1 has the shape of its neighbour
        if not term.is_array:
            ones = self._spread(ONES, target[:1] + (1,) * (len(target) - 1), target)
            ones = transposed(ONES) if target[0] == 1 else ones
            return (
                products.negated(ones) if term.factors == _ONE.factors else self._times(term, ones)
            )
        if len(shape) < len(target):
            term, shape = transposed(term), (1, *shape)
        if shape[0] != target[0]:
            term = products.product(ONES, term, reorder=True)
        if shape[1:] != target[1:]:
            term = self._times(term, transposed(ONES))
        return term

    def _matmul(self, node: Expr, left: Product, right: Product) -> Product:
        if len(node.args[0].shape) == 2:
            return self._times(left, right)
        if self._reorder and not node.shape and [arg.op for arg in node.args] == ["grad", "name"]:
            left, right = right, left  # yᵀ ∂L/∂y saves a pair of tall brackets
        row = self._times(transposed(left), right)
        if not node.shape:
            return products.closed(row)
        if not self._reorder:
            return transposed(row)
        return replace(self._times(transposed(right), left), mirror=row)

    def _over_array(self, node: Expr, top: Product, bottom: Product) -> Product:
        """A fraction of matrices would suggest an inverse, so they take ⊘."""
        top = ONES if top == _ONE and not _is_single(node.shape) else top
        small = all(box.height < TALL and box.width < _UNBROKEN for box in (top.box, bottom.box))
        if _is_single(node.shape) or (small and len(node.shape) == 1):
            return _fraction(top, bottom)
        top = top if top.is_array else self._times(top, ONES)
        return products.entrywise(top, r"\oslash", bottom, reorder=self._reorder)

    def _over_scalar(self, node: Expr, top: Product, bottom: Product) -> Product:
        if bottom.box.width > _UNBROKEN:
            return self._times(top, products.raised(bottom, glyph("-1")))
        is_count = set(tree.names_in(node.args[1])).issubset(self.model.sizes)
        bulky = top.box.height == TALL or (top.is_array and (is_count or len(top.factors) > 1))
        if not (bulky and self._reorder) and top.box.width < _UNBROKEN:
            return _fraction(top, bottom)
        # As in (2/N) Xᵀr: the division goes in front, with the number if there is one.
        first, *rest = top.factors
        if first.kind is Binding.NUMBER and rest:
            return self._times(
                _fraction(Product((first,), top.negative), bottom), Product(tuple(rest))
            )
        return products.product(_fraction(_ONE, bottom), top, reorder=True)

    def _power(self, node: Expr, base: Product, exponent: Product) -> Product:
        plain = to_text(node.args[1]).replace(" ", "") if tree.constant(node.args[1]) else ""
        small = glyph(plain) if re.fullmatch(r"-?\d+/\d+", plain) else exponent.box
        if not base.is_array and not exponent.is_array:
            return products.raised(base, small)
        if plain == "2" and node.args[0].op == "name" and self._reorder:
            return products.entrywise(base, r"\odot", base, reorder=True)
        if exponent.negative or exponent.kind in (Binding.SUM, Binding.HADAMARD, Binding.LOOSE):
            small = bracket(small)
        power = products.raised(base, join(glyph(r"\odot "), small))
        return single(power.box, Binding.TIGHT, True)

    def _unary(self, node: Expr, operand: Product) -> Product:
        is_matrix = len(node.args[0].shape) == 2
        match node.op:
            case "neg":
                return products.negated(operand)
            case "T":
                return products.with_transpose_sign(operand) if is_matrix else operand
            case "column":
                return operand
            case "row":
                return transposed(operand)
            case "inv":
                return products.raised(operand, glyph("-1"))
            case "sum" | "mean" if node.axis is not None:
                return self._along_axis(node, operand)
            case "sum" if self._may_use_indices and _has_plain_entries(node.args[0]):
                return self._with_arithmetic(self.entries.typical(node)[1])
            case "norm":
                bars = bracket(operand.box, r"\lVert ", r" \rVert")
                return single(script(bars, "_", glyph(r"\mathrm{F}")) if is_matrix else bars)
            case "abs" if not operand.is_array:  # bars round an array are a norm or a determinant
                return single(bracket(operand.box, r"\lvert ", r" \rvert"))
            case "sqrt":
                return _root(operand, is_matrix)
            case "exp" if self._suits_a_superscript(operand):
                return products.raised(single(glyph("e")), operand.box)
        return self._function(node, operand)

    def _suits_a_superscript(self, term: Product) -> bool:
        small = term.box.width < 4 and term.box.height < TALL and "^" not in term.box.tex
        return small and not term.is_array and not self.symbols.names.uses("e")

    def _along_axis(self, node: Expr, matrix: Product) -> Product:
        assert isinstance(node.axis, int)
        size = node.args[0].shape[node.axis]
        if size == 1:  # nothing to add up, and a vector of one 1 would mislead
            return transposed(matrix) if node.axis == 0 and not node.keepdims else matrix
        if node.axis == 1:
            total = self._times(matrix, ONES)
        else:
            row = products.product(transposed(ONES), matrix, reorder=True)
            column = replace(self._times(transposed(matrix), ONES), mirror=row)
            total = transposed(column) if node.keepdims else column
        if node.op == "sum":
            return total
        return products.product(
            _fraction(_ONE, self._term(tree.size_number(size))), total, reorder=True
        )

    def _function(self, node: Expr, operand: Product) -> Product:
        if node.op == "unknown":
            return _call(join(self.symbols.name(node.name), glyph("'" * node.order)), operand)
        name, shape = self.symbols.function(node.op), node.args[0].shape
        if len(shape) == 2 and shape[0] == shape[1] and node.op in _MATRIX_FUNCTIONS:
            name = script(name, "_", glyph(r"\odot"))
        if len(shape) > 2 and node.axis is not None:
            axis = glyph(rf"\mathrm{{axis}} = {node.axis}")
            return _call(name, operand, single(axis))
        if node.axis is not None or (len(shape) == 2 and node.op in ("softmax", "log_softmax")):
            name = script(
                name, "_", glyph(r"\mathrm{cols}" if node.axis == 0 else r"\mathrm{rows}")
            )
        elif len(shape) == 2 and node.op == "logsumexp":  # by itself it works along the rows
            name = script(name, "_", glyph(r"\mathrm{all}"))
        is_array = operand.is_array and not _is_single(node.shape)
        # log(y)² could be the square of either.
        kind = Binding.TIGHT if node.op.startswith("log") else Binding.ATOM
        call = single(_call(name, operand).box, kind, is_array)
        return transposed(call) if node.axis == 0 and node.shape[0] == 1 and node.keepdims else call


def _needs_indices(root: Expr) -> bool:
    is_bare = root.op in ("name", "grad")
    return (
        not is_bare
        and has_many_axes(root)
        and not any(node.op in tree.INDEXED for node in tree.nodes(root))
    )


def _grouped(node: Expr, left: Product, right: Product) -> tuple[Product, Product]:
    """Keep the brackets of A (B x) and (a w)ᵀ x, which may be the whole point of a claim."""
    first, second = node.args
    if node.op == "@" and first.op == "*" and len(first.shape) == 1 and len(left.factors) > 1:
        left = products.bracketed(left)
    is_product = second.op == "@" or (node.op == "@" and second.op == "*")
    if node.op in ("@", "*") and is_product and len(right.factors) > 1:
        right = products.bracketed(right)
    return left, right


def _is_single(shape: Shape) -> bool:
    return all(size == 1 for size in shape)


def _call(name: Box, *operands: Product) -> Product:
    box = join(name, bracket(between(_COMMA, (operand.box for operand in operands))))
    return single(box, is_array=any(operand.is_array for operand in operands))


def _fraction(top: Product, bottom: Product) -> Product:
    box = fraction(Product(top.factors).box, bottom.box)
    return replace(
        single(box, Binding.TIGHT, top.is_array or bottom.is_array), negative=top.negative
    )


def _root(operand: Product, is_matrix: bool) -> Product:
    inner = operand.box
    if is_matrix or inner.width > _UNBROKEN:
        return products.raised(operand, glyph(r"\odot 1/2" if operand.is_array else "1/2"))
    root = glyph(rf"\sqrt{{{inner.tex}}}", inner.width + 1, inner.height)
    return single(root, Binding.TIGHT, operand.is_array)


def _has_plain_entries(node: Expr) -> bool:
    """Whether a sum over this array reads well as Σ, with no further sums inside it."""
    plain = ("name", "number", "pi", "grad", "unknown", "row", "column")
    return bool(node.shape) and all(n.op in plain or n.is_entrywise for n in tree.nodes(node))
