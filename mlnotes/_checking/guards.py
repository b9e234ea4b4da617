"""Guards: the tiny numbers that keep code away from log(0) and 1 / 0.

A guard makes a function a little wrong on purpose. So the function is judged without it.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from functools import partial
from types import CellType, CodeType, FunctionType
from typing import Any

import numpy as np

from .._numeric.point import Array, largest

VANISHING = 1e-300  # what takes the place of a guard
_TINY = 1e-5


def _smallness(value: Any) -> float:
    """1e-8 for itself, and for the 1 - 1e-8 that Python has worked out. Otherwise 0."""
    gap = min(value, 1 - value) if isinstance(value, float) else 0.0
    return float(f"{gap:.2g}") if 0 < gap <= 1.01 * _TINY else 0.0


def tiny_numbers(fn: Any, known: Collection[float]) -> list[float]:
    """Those that a function names, or the functions that it calls, and the model does not."""
    found: dict[float, None] = {}

    def noted(value: Any) -> Any:
        found[_smallness(value)] = None
        return value

    _rebuilt(fn, noted, {})
    return [small for small in found if small and small not in known]


def with_guards(fn: Any, guards: Mapping[float, float]) -> Any:
    """A copy of the function, with other numbers in place of these."""

    def replaced(value: Any) -> Any:
        new = guards.get(_smallness(value))
        return value if new is None else new if value < 0.5 else 1 - new

    return _rebuilt(fn, replaced, {})


def _rebuilt(
    value: Any, change: Callable[[Any], Any], done: dict[int, Any], module: Any = None
) -> Any:
    """With every number changed that the function can reach within its own module."""

    def again(part: Any) -> Any:
        return _rebuilt(part, change, done, module)

    if isinstance(value, partial):
        keywords = {key: again(each) for key, each in value.keywords.items()}
        return partial(again(value.func), *map(again, value.args), **keywords)
    if isinstance(value, CodeType):
        return value.replace(co_consts=tuple(map(again, value.co_consts)))
    if not isinstance(value, FunctionType):
        return change(value)
    if id(value) in done or (module is not None and value.__globals__ is not module):
        return done.get(id(value), value)
    done[id(value)], module = value, value.__globals__
    used = {name: again(module[name]) for name in _names(value.__code__) if name in module}
    cells = tuple(
        CellType(again(cell.cell_contents)) if _is_filled(cell) else cell
        for cell in value.__closure__ or ()
    )
    defaults = tuple(map(again, value.__defaults__ or ()))
    copy = FunctionType(
        again(value.__code__), module | used, value.__name__, defaults or None, cells or None
    )
    copy.__kwdefaults__ = {key: again(each) for key, each in (value.__kwdefaults__ or {}).items()}
    copy.__dict__.update(value.__dict__)
    done[id(value)] = copy
    return copy


def _is_filled(cell: CellType) -> bool:
    with suppress(ValueError):
        return cell.cell_contents is not cell
    return False


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        yield from _names(constant) if isinstance(constant, CodeType) else ()


def is_guard(small: float, result_with: Callable[[float], Array]) -> bool:
    """Inside a logarithm or under a bar, a number bends the result. A stray term only shifts it."""
    typed, without = result_with(small), result_with(VANISHING)
    if not largest(typed - without) <= 0.02 * largest(typed):  # the step of a finite difference
        return False
    low, middle, high = map(result_with, (0.1, 0.25, 0.4))
    bend = np.nan_to_num(low - 2 * middle + high, nan=1.0)
    return largest(bend) > 1e-6 * largest(np.nan_to_num(high - low)) > 0 or largest(bend) > 1e-3
