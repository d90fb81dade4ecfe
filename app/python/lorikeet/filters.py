"""Every filter as a function.

`hue(image, degrees=36)` is `apply(image, "hue:degrees=36")`, and `hue(degrees=36)` is that step's text.
"""

import os
from collections.abc import Callable
from inspect import Parameter, Signature
from typing import Any

import numpy as np

from ._engine import default_engine
from ._errors import UsageError
from ._lib import _native
from ._signatures import Declaration, Setting, declarations


class _NoImage:
    """Unlike None, no failed read gives it."""

    def __repr__(self) -> str:
        return "<no image>"


_NO_IMAGE = _NoImage()


def _written(value: object, setting: Setting | None) -> str:
    if isinstance(value, str | os.PathLike):
        text = os.fspath(value)
        if '"' in text and not (setting and setting.kind == "text"):
            raise UsageError(f"a step cannot hold {text!r}, since it has a double quote")
        return '"' + text.replace('"', '""') + '"'
    if isinstance(value, bool):
        return str(value).lower()
    return " ".join(map(str, np.asarray(value).flat))


def _step(declaration: Declaration, settings: dict[str, Setting], given: dict[str, Any]) -> str:
    if not isinstance(given.get("mask"), str | None):
        raise TypeError("mask must be the name of one of a Recipe's masks")
    # A list has no rows, so a matrix would lose its shape.
    if "columns" in settings and np.ndim(given.get("matrix", ())) == 2:
        given.setdefault("columns", np.shape(given["matrix"])[1])
    typed = [
        f"{settings[name].key if name in settings else name}={_written(value, settings.get(name))}"
        for name, value in given.items()
        if value is not None
    ]
    return f"{declaration.key}:{','.join(typed)}" if typed else declaration.key


def _function(declaration: Declaration) -> Callable[..., Any]:
    settings = {setting.name: setting for setting in declaration.settings}
    keywords = [(each.name, each.default, each.annotation) for each in declaration.settings]
    keywords += [("mask", None, "str | None")] * declaration.takes_mask + [("out", None, "ArrayLike | None")]
    signature = Signature(
        [
            Parameter("image", Parameter.POSITIONAL_ONLY, default=_NO_IMAGE),
            *(
                Parameter(name, Parameter.KEYWORD_ONLY, default=value, annotation=kind)
                for name, value, kind in keywords
            ),
            *[Parameter("settings", Parameter.VAR_KEYWORD)] * declaration.is_open_ended,
        ]
    )

    def function(image: Any = _NO_IMAGE, /, *, out: Any = None, **given: object) -> Any:  # noqa: ANN401 (see the stubs)
        if not declaration.is_open_ended and (unknown := given.keys() - signature.parameters.keys()):
            raise TypeError(f"{declaration.name}() has no setting {min(unknown)!r}; it has {', '.join(settings)}")
        step = _step(declaration, settings, given)
        return step if image is _NO_IMAGE and out is None else default_engine.apply(image, step, out=out)

    function.__name__ = function.__qualname__ = declaration.name
    function.__doc__ = declaration.doc
    function.__dict__["__signature__"] = signature
    return function


_functions = {each.name: _function(each) for each in declarations(_native.filters_json())}
globals().update(_functions)
__all__ = list(_functions)
