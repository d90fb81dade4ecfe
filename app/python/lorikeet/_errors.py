from __future__ import annotations

import inspect
import warnings
from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._results import FileResult


class Error(Exception):
    """Work that failed. The message names the cause."""


class UsageError(Error, ValueError):
    """A step, an option or the shape of an array is wrong."""


class FileError(Error, OSError):
    """A file cannot be read or written. The message starts with its name."""


class DeviceError(Error, RuntimeError):
    """The GPU failed, and the CPU could not take over."""


class BatchError(Error):
    """Some files of a batch failed. All others are finished, and `results` has every one."""

    def __init__(self, results: list[FileResult]) -> None:
        super().__init__(results)
        self.results = results

    def __str__(self) -> str:
        reasons = [result.reason for result in self.results if result.status == "failed"]
        return f"{len(reasons)} of {len(self.results)} files failed; the first: {reasons[0]}"


class LorikeetWarning(UserWarning):
    """Something went differently than asked, in work that still succeeded."""


def warn(messages: Iterable[str]) -> None:
    """Each warning points at the line that called the package."""
    for message in messages:
        level, frame = 1, inspect.currentframe()
        while frame and frame.f_globals.get("__package__") == __package__:
            level, frame = level + 1, frame.f_back
        warnings.warn(message, LorikeetWarning, stacklevel=level)
