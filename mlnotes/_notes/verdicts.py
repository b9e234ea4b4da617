"""What is said of one link."""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

from .._language.errors import ModelError

Status = Literal["proved", "checked", "wrong", "definition", "skipped"]
HOLDS = ("proved", "checked")


class Judgement(NamedTuple):
    status: Status
    message: str = ""
    is_unread: bool = False  # so another reading may do better


def skipped(reason: str | ModelError) -> Judgement:
    message = re.sub(r"^Line \d+, column \d+: ", "", str(reason)).split("\n")[0]
    return Judgement("skipped", message, isinstance(reason, ModelError))


def unread(reason: str) -> Judgement:
    return Judgement("skipped", reason, is_unread=True)
