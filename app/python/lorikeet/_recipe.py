from __future__ import annotations

import functools
from collections.abc import Iterable
from typing import TypeAlias

from ._arguments import FilePath, encoded
from ._errors import warn
from ._lib import _native


class Recipe:
    """Steps that are checked once, with their files read, and can then be used any number of times.

    Each of `steps` is written as after `-f`, or is another recipe. Each of `masks` is written as after `--mask`. A
    recipe never changes. Its pickle is a preset, which names files by their full paths.
    """

    __slots__ = ("_steps",)
    _steps: _native.Steps

    def __init__(self, *steps: Step, masks: str | Iterable[str] = ()) -> None:
        for step in steps:
            if not isinstance(step, str | Recipe):
                raise TypeError(f"a step must be a str or a Recipe, not {type(step).__name__}")
        parts = [encoded(step) if isinstance(step, str) else step._steps for step in steps]
        self._steps = _native.Steps.join(parts, [*map(encoded, [masks] if isinstance(masks, str) else masks)])

    @classmethod
    def from_preset(cls, name_or_file: FilePath) -> Recipe:
        """A built-in preset by its name, or the file of a preset, of a sidecar or of Lightroom's .xmp."""
        recipe = cls._of(_native.Steps.of_preset(encoded(name_or_file)))
        if warning := recipe._steps.warning():
            warn([warning])
        return recipe

    @classmethod
    def from_sidecar(cls, photo: FilePath) -> Recipe:
        """The edit that the window has stored for the photo in this file. Without one, it has no steps."""
        return cls._of(_native.Steps.of_photo(encoded(photo)))

    @classmethod
    def _of(cls, steps: _native.Steps) -> Recipe:
        recipe = cls.__new__(cls)
        recipe._steps = steps
        return recipe

    @property
    def steps(self) -> tuple[str, ...]:
        """Those that are switched on, as they are written after `-f`."""
        return tuple(self._steps.texts())

    def __getstate__(self) -> str:
        return self._steps.stored()

    def __setstate__(self, preset: str) -> None:
        self._steps = _native.Steps.from_stored(preset)

    def __repr__(self) -> str:
        return f"<Recipe {' '.join(self.steps) or 'without steps'}>"


Step: TypeAlias = str | Recipe


@functools.lru_cache(maxsize=64)
def _remembered(steps: tuple[Step, ...]) -> _native.Steps:
    return Recipe(*steps)._steps


def joined(steps: tuple[Step, ...]) -> _native.Steps:
    """Text is parsed once, unless it names a file, which may have changed."""
    if len(steps) == 1 and isinstance(steps[0], Recipe):
        return steps[0]._steps
    if all(isinstance(step, str) and "file" not in step for step in steps):
        return _remembered(steps)
    return Recipe(*steps)._steps
