"""What is said of one link."""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

from .._language.errors import ModelError

Status = Literal["proved", "checked", "wrong", "definition", "skipped"]
# Of a gradient by a matrix: whether it has that matrix's shape, or that of its transpose.
Layout = Literal["", "same", "transposed"]
HOLDS = ("proved", "checked")


class Judgement(NamedTuple):
    status: Status
    message: str = ""
    is_unread: bool = False  # so another reading may do better
    layout: Layout = ""


class Result(NamedTuple):
    line: int
    status: Status
    message: str
    layout: Layout = ""


def skipped(reason: str | ModelError) -> Judgement:
    message = re.sub(r"^Line \d+, column \d+: ", "", str(reason)).split("\n")[0]
    return Judgement("skipped", message, isinstance(reason, ModelError))


def unread(reason: str) -> Judgement:
    return Judgement("skipped", reason, is_unread=True)
