"""A tree as an expression of stock SymPy, in the model's inputs."""

from __future__ import annotations

from typing import Any

import sympy
from sympy.matrices.expressions.matexpr import MatrixElement

from .._language import sizes, tree
from .._language.errors import ModelError
from .._language.limits import MAX_DEPTH, MAX_FORMULA_SIZE
from .._language.model import Model
from .._language.shapes import Index, Indices, Size, present
from .._language.tree import Expr
from .symbols import entries_for

_SHALLOW = 8  # SymPy tidies expressions up to this depth; see `_as_it_stands`


def to_sympy(expr: Expr, model: Model) -> Any:
    """A scalar in plain symbols, or an array's entry at the letters that `name_indices` gives.

    Entries count from 0. Raises `ModelError` when the result would be past the size limit.
    """
    if tree.is_zero(expr):
        return sympy.S.Zero
    converter = _Converter(model)
    at, entry = converter.entries.typical(_in_inputs(expr, model))
    return converter.convert(entry, present(at))


def _in_inputs(expr: Expr, model: Model) -> Expr:
    """Substitute the definitions, and spell out the functions that SymPy does not have."""
    written: dict[str, Expr] = {}

    def expand(node: Expr) -> Expr:
        node = written.get(node.name, node) if node.op == "name" else tree.spelled_out(node)
        if node.size > MAX_FORMULA_SIZE or node.depth > MAX_DEPTH:
            raise ModelError(
                "Written out in the model's inputs, this gradient passes the limit of "
                f"{MAX_FORMULA_SIZE} operations, or of {MAX_DEPTH} inside one another. "
                "Use its steps or numpy_source(), which keep the model's names."
            )
        return node

    needed = model.upstream(tree.names_in(expr))
    for name, definition in model.definitions.items():
        if name in needed:
            written[name] = tree.rewrite(definition, expand)
    return tree.rewrite(expr, expand)


class _Converter:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.entries = entries_for(model)

    def convert(self, node: Expr, scope: Indices) -> Any:
        """``scope`` holds the indices in use around the node, which it must not bind again."""
        if node.op in tree.INDEXED:
            return self._indexed(node, scope)
        operands = [self.convert(arg, scope) for arg in node.args]
        match node.op:
            case "number":
                return sympy.Rational(node.value.numerator, node.value.denominator)
            case "name":
                return self._symbol(node.name)
            case "pi":
                return sympy.pi
            case "unknown":
                return self._unknown(node, *operands)
        scalar = node.operation.scalar
        assert scalar is not None
        if node.depth > _SHALLOW:
            places = sympy.symbols(f"x:{len(operands)}", cls=sympy.Dummy)
            return _as_it_stands(scalar(*places), dict(zip(places, operands, strict=True)))
        return scalar(*operands)

    def _symbol(self, name: Size) -> Any:
        if isinstance(name, int):
            return sympy.Integer(name)
        if isinstance(name, sizes.Compound):
            return sizes.folded(name, self._symbol)
        return self.model.symbols.get(name, sympy.Symbol(name))

    def _unknown(self, node: Expr, operand: Any) -> Any:
        function = self.model.symbols.get(node.name, sympy.Function(node.name))
        if not node.order:
            return function(operand)
        if isinstance(operand, sympy.Symbol):
            return sympy.Derivative(function(operand), (operand, node.order))
        xi = sympy.Dummy("xi")
        return sympy.Subs(sympy.Derivative(function(xi), (xi, node.order)), xi, operand)

    def _indexed(self, node: Expr, scope: Indices) -> Any:
        at = [_index(index) for index in node.indices]
        if node.op == "delta":
            return sympy.KroneckerDelta(*at)
        if node.op == "selects":
            moves = (self._symbol(s) * i for s, i in zip(node.selection.steps, at[1:], strict=True))
            return sympy.KroneckerDelta(at[0], sum(moves, self._symbol(node.selection.start)))
        if node.op == "over" or node.args[0].op == "hardmax":
            raise ModelError(
                "SymPy has no maximum along an axis. Use formula() or numpy_source() instead."
            )
        if node.op == "sum_over":
            limits = [
                (_index(k), 0, self._symbol(k.size) - 1) for k in reversed(present(node.indices))
            ]
            return sympy.Sum(self.convert(node.args[0], scope + present(node.indices)), *limits)
        (array,) = node.args
        if array.op == "onehot":
            label = self.entries.entry(array.args[0], node.indices[:-1], scope)
            return sympy.KroneckerDelta(at[-1], self.convert(label, scope))
        if array.op == "tril":
            return sympy.Heaviside(at[0] - at[1], 1)
        if array.op == "name":
            return sympy.IndexedBase(array.name)[tuple(at)]
        matrix = self._matrix(array.args[0], scope)
        if array.op == "inv":
            return MatrixElement(sympy.Inverse(matrix), *at)
        determinant = sympy.Determinant(matrix)
        return determinant if array.op == "det" else sympy.log(sympy.Abs(determinant))

    def _matrix(self, node: Expr, scope: Indices) -> Any:
        """A square matrix given by its entries, so that each input has just one symbol."""
        at = present(self.entries.free_indices((2, 2), scope))
        entry = self.convert(self.entries.entry(node, at, scope + at), scope + at)
        size = self._symbol(node.shape[0])
        return sympy.FunctionMatrix(size, size, sympy.Lambda(tuple(map(_index, at)), entry))


def _as_it_stands(pattern: Any, operands: dict[Any, Any]) -> Any:
    """Put in the operands without SymPy's search for special cases.

    That search asks for the sign of every inner sum, and its time grows steeply with depth.
    """
    if not pattern.args:
        return operands.get(pattern, pattern)
    args = [_as_it_stands(arg, operands) for arg in pattern.args]
    if pattern.is_Add or not any(map(_is_costly, args)):
        return pattern.func(*args)
    if not pattern.is_Mul:
        return pattern.func(*args, evaluate=False)
    factors = [factor for arg in args for factor in sympy.Mul.make_args(arg)]
    plain = sympy.Mul.make_args(sympy.Mul(*(f for f in factors if not _is_costly(f))))
    return sympy.Mul(*(f for f in plain if f != 1), *filter(_is_costly, factors), evaluate=False)


def _is_costly(part: Any) -> bool:
    return bool(part.has(sympy.Function, sympy.Sum))


def _index(index: Index | None) -> Any:
    return sympy.S.Zero if index is None else sympy.Symbol(index.letter)
