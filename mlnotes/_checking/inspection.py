"""What can be learnt of a person's function besides its results: its numbers, and its effort."""

from __future__ import annotations

import inspect
import math
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from types import CodeType, FrameType
from typing import Any

from .._language import tree
from .._language.tree import Expr
from .._numeric.work import TooLargeError, Work

_MOST_LINES = 30_000


def numbers_in(fn: Callable[..., Any]) -> tuple[Expr, ...]:
    """The numbers that it names. A cap or a batch size among them says how far out to test."""
    if not inspect.isfunction(fn):
        return ()
    outer = [fn.__globals__.get(name) for name in fn.__code__.co_names]
    values = [*_constants(fn.__code__), *(fn.__defaults__ or ()), *outer]
    numbers = {abs(v) for v in values if isinstance(v, int | float) and abs(v) < math.inf}
    return tuple(
        tree.number(Fraction(number))
        for number in sorted(numbers)
        if 1e-100 < number < 1e100 or not number
    )


def _constants(code: CodeType) -> Iterator[Any]:
    for constant in code.co_consts:
        yield from _constants(constant) if isinstance(constant, CodeType) else (constant,)


@contextmanager
def bounded(work: Work) -> Iterator[None]:
    """Stop after so many lines of Python: three nested loops over 1,000 would take an hour."""
    lines = 0

    def count(frame: FrameType, event: str, argument: Any) -> Any:
        nonlocal lines
        lines += 1
        if lines > _MOST_LINES:
            raise TooLargeError
        return count

    previous = sys.gettrace()
    sys.settrace(count)
    try:
        yield
    finally:
        sys.settrace(previous)
        work.add(lines / 5)
