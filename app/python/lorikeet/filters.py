"""Every filter as a function.

`hue(image, degrees=36)` is `apply(image, "hue:degrees=36")`, and `hue(degrees=36)` is that step's text.
"""

import os
from collections.abc import Callable, Iterable
from inspect import Parameter, Signature
from typing import Any

from ._engine import default_engine
from ._errors import UsageError
from ._lib import _native
from ._signatures import Declaration, Setting, declarations


def _written(value: object, setting: Setting | None) -> str:
    if isinstance(value, str | os.PathLike):
        text = os.fspath(value)
        if '"' in text and not (setting and setting.kind == "text"):
            raise UsageError(f"a step cannot hold {text!r}, since it has a double quote")
        return '"' + text.replace('"', '""') + '"'
    if isinstance(value, Iterable):
        return '"' + " ".join(_written(each, None).strip('"') for each in value) + '"'
    return str(value).lower()


def _function(declaration: Declaration) -> Callable[..., Any]:
    settings = {setting.name: setting for setting in declaration.settings}
    keywords = [(each.name, each.default, each.annotation) for each in declaration.settings]
    keywords += [("mask", None, "str | None")] * declaration.takes_mask + [("out", None, "ArrayLike | None")]
    signature = Signature(
        [
            Parameter("image", Parameter.POSITIONAL_ONLY, default=None),
            *(
                Parameter(name, Parameter.KEYWORD_ONLY, default=value, annotation=kind)
                for name, value, kind in keywords
            ),
            *[Parameter("settings", Parameter.VAR_KEYWORD)] * declaration.is_open_ended,
        ]
    )

    def function(image: Any = None, /, *, out: Any = None, **given: object) -> Any:  # noqa: ANN401 (see the stubs)
        typed = []
        for name, value in given.items():
            if name not in signature.parameters and not declaration.is_open_ended:
                raise TypeError(f"{declaration.name}() has no setting {name!r}; it has {', '.join(settings)}")
            if value is not None:
                setting = settings.get(name)
                typed.append(f"{setting.key if setting else name}={_written(value, setting)}")
        step = f"{declaration.key}:{','.join(typed)}" if typed else declaration.key
        return step if image is None and out is None else default_engine.apply(image, step, out=out)

    function.__name__ = function.__qualname__ = declaration.name
    function.__doc__ = declaration.doc
    function.__dict__["__signature__"] = signature
    return function


_functions = {each.name: _function(each) for each in declarations(_native.filters_json())}
globals().update(_functions)
__all__ = list(_functions)
