"""Writes the stubs of lorikeet.filters from the engine's registry.

Usage: write_stubs.py PACKAGE
"""

import importlib
import sys
import textwrap
from pathlib import Path
from typing import Any

HEAD = """\
# Written by app/python/write_stubs.py.
import os
from collections.abc import Sequence
from typing import Literal, overload

from ._arrays import Array, ArrayLike
from ._engine import Carried, Out, Picture
"""

# What comes before the settings, what comes after them, and the result.
OVERLOADS = [
    ("image: Carried, /, ", "out: None = None", "Carried"),
    ("image: ArrayLike, /, ", "out: None = None", "Array"),
    ("image: Picture, /, ", "out: Out", "Out"),
]


def stub(declaration: Any) -> str:  # noqa: ANN401
    settings = [f"{each.name}: {each.annotation} = {each.default!r}" for each in declaration.settings]
    further = ["**settings: float | Sequence[float]"] * declaration.is_open_ended
    doc = textwrap.indent('"""' + declaration.doc.replace("\\", "\\\\").replace('"""', "'''") + '\n"""', "    ")
    as_step = ("", "mask: str | None = None" if declaration.takes_mask else "", "str")
    text = ""
    for before, after, result in [*OVERLOADS, as_step]:
        keywords = ", ".join(filter(None, [*settings, after, *further]))
        text += f"\n@overload\ndef {declaration.name}({before}*, {keywords}) -> {result}:\n{doc}\n"
    return text


def main(package: Path) -> None:
    # The package itself needs NumPy, which a build does not have.
    sys.path[:0] = [str(package), str(package / "_lib")]
    registry = importlib.import_module("_native").filters_json()
    declarations = importlib.import_module("_signatures").declarations(registry)
    names = [declaration.name for declaration in declarations]
    (package / "filters.pyi").write_text(f"{HEAD}\n__all__ = {names}\n{''.join(map(stub, declarations))}", "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
