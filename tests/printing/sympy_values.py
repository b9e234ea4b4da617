"""The value of what `to_sympy` returns.

Numbers go in at the leaves and SymPy works out each node. Its ``subs`` and ``doit`` on the whole
expression give the same, but write every sum out first, which is far too slow for many tests.
"""

import numpy as np
import sympy
from sympy.core.function import AppliedUndef

from mlnotes._printing import name_indices


def sympy_value(expression, shape, model, values, functions=None):
    """The array of ``shape`` (in size names) whose entry is ``expression``.

    ``values`` holds the inputs and the sizes by name. ``functions`` holds a SymPy function, such
    as ``sympy.tanh``, for each unknown one.
    """
    given = {name: values[name] for name in (*model.inputs, *model.sizes)}
    known = {model.symbols.get(name, sympy.Symbol(name)): value for name, value in given.items()}
    known |= functions or {}
    letters = [sympy.Symbol(letter) for letter in name_indices(shape, model)]
    result = np.empty([eval(str(size), dict(values)) for size in shape])
    for at in np.ndindex(result.shape):
        moving = [k for k, size in zip(at, shape, strict=True) if size != 1]
        result[at] = float(_value(expression, known | dict(zip(letters, moving, strict=True))))
    return result


def _value(node, known):
    match node:
        case sympy.Symbol():
            return sympy.sympify(np.asarray(known[node]).item())
        case sympy.Indexed():
            at = tuple(int(_value(index, known)) for index in node.indices)
            return sympy.Float(known[node.base.label][at])
        case sympy.Sum():
            indices = [index for index, _, _ in node.limits]
            assert not known.keys() & set(indices), "an index is bound twice"
            assert all(first == 0 for _, first, _ in node.limits)
            counts = [int(_value(last, known)) + 1 for _, _, last in node.limits]
            places = (dict(zip(indices, at, strict=True)) for at in np.ndindex(*counts))
            return sympy.Add(*(_value(node.function, known | place) for place in places))
        case sympy.FunctionMatrix():
            (i, j), entry = node.lamda.args
            size = _value(node.rows, known)
            return sympy.Matrix(size, size, lambda a, b: _value(entry, known | {i: a, j: b}))
        case sympy.Subs():
            return _value(node.expr, known | {node.variables[0]: _value(node.point[0], known)})
        case sympy.Derivative():
            chosen = known[node.expr.name](*node.expr.args)
            return _value(chosen.diff(*node.variables), known)
        case AppliedUndef():
            return known[node.name](_value(node.args[0], known))
    return node.func(*(_value(arg, known) for arg in node.args)).doit() if node.args else node
