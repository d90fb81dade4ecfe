"""Checks of what callers pass, before the compiled module sees it."""

import operator
import os
from collections.abc import Sequence
from typing import TypeAlias

from ._errors import UsageError

FilePath: TypeAlias = str | os.PathLike[str]


def encoded(text: FilePath) -> bytes:
    """A file's name, or text that may hold one."""
    if not isinstance(text, str | os.PathLike):
        raise TypeError(f"a file is named by a str or a Path, not by {type(text).__name__}")
    name = os.fsencode(text)
    if b"\0" in name:
        raise UsageError(f"{os.fspath(text)[:200]!r} has a NUL in it")
    return name


def index_among(name: str, value: str, choices: Sequence[str]) -> int:
    if value not in choices:
        raise UsageError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return choices.index(value)


def integer_within(name: str, value: int, least: int, most: int) -> int:
    if not least <= operator.index(value) <= most:
        raise UsageError(f"{name} must be from {least} to {most}, not {value}")
    return int(value)
