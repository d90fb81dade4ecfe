"""A filter's declaration as a function's parameters and docstring. The stubs are written from this too, at a time when
the package cannot be imported, so it imports nothing of it."""

import json
from dataclasses import dataclass
from typing import Any

_TYPES = {
    "number": "float",
    "integer": "int",
    "boolean": "bool",
    "list": "Sequence[float]",
    "file": "str | os.PathLike[str]",
    "text": "str",
}
# Their files declare further settings.
_OPEN_ENDED = {"kernel"}


@dataclass(frozen=True)
class Setting:
    key: str
    """As it is written in a step."""
    kind: str
    annotation: str
    default: object
    help: str

    @property
    def name(self) -> str:
        return self.key.replace("-", "_")


@dataclass(frozen=True)
class Declaration:
    key: str
    settings: tuple[Setting, ...]
    takes_mask: bool
    doc: str

    @property
    def name(self) -> str:
        return self.key.replace("-", "_")

    @property
    def is_open_ended(self) -> bool:
        return self.key in _OPEN_ENDED


def _setting(param: dict[str, Any]) -> Setting:
    kind, default, text = param["type"], param["default"], param["help"]
    annotation = _TYPES.get(kind) or f"Literal[{', '.join(map(repr, param['choices']))}]"
    if kind == "choice" and all(choice.isdigit() for choice in param["choices"]):
        annotation, default = f"Literal[{', '.join(param['choices'])}]", int(default)
    if param["min"] is not None:
        text += f" From {param['min']:.10g} to {param['max']:.10g}{' ' + param['unit'] if param['unit'] else ''}."
    return Setting(param["name"], kind, annotation, tuple(default) if kind == "list" else default, text)


def declarations(filters_json: str) -> list[Declaration]:
    found = []
    for declared in json.loads(filters_json):
        settings = tuple(map(_setting, declared["params"]))
        lines = [declared["help"], "", "Without an image, it returns the step, for `apply` or a `Recipe`."]
        lines += ["", "Args:"] * bool(settings) + [f"    {setting.name}: {setting.help}" for setting in settings]
        found.append(Declaration(declared["name"], settings, declared["takes_mask"], "\n".join(lines)))
    return found
