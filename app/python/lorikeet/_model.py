from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from ._arguments import FilePath, encoded
from ._arrays import Array, ArrayLike, view_of
from ._engine import Engine, default_engine
from ._errors import UsageError, warn
from ._lib import _native


@dataclass(frozen=True)
class ModelInput:
    """As the file declares it."""

    name: str
    shape: tuple[int | None, ...] | None
    """None stands for a length, or a whole shape, that is left open."""
    dtype: str


def _as_tensor(value: ArrayLike, name: str) -> tuple[Array, str]:
    array = view_of(value, name)
    if array.dtype.kind not in "biuf" or array.itemsize > 8:
        raise TypeError(f"{name} must be of floats, integers or booleans, not {array.dtype}")
    return np.asarray(array, array.dtype.name, order="C"), array.dtype.name


class Model:
    """Any ONNX network, on tensors. To run one on a photo of any size, use the step `model:file=...`.

    `file` may also be a name that `lorikeet-cli infer` knows, which is downloaded at first use.
    """

    def __init__(self, file: FilePath, engine: Engine | None = None) -> None:
        self._native = _native.Model(encoded(file))
        self._engine = engine or default_engine
        self.inputs = tuple(
            ModelInput(name, None if shape is None else tuple(n if n >= 0 else None for n in shape), dtype)
            for name, shape, dtype in self._native.inputs()
        )
        self.outputs = tuple(self._native.outputs())

    def run(self, /, *in_order: ArrayLike, **by_name: ArrayLike) -> dict[str, Array]:
        """Every output by its name, as float32, int64 or bool."""
        names = [each.name for each in self.inputs]
        if len(in_order) > len(names) or by_name.keys() != set(names[len(in_order) :]):
            given = [f"{len(in_order)} in order"] * bool(in_order) + [*by_name]
            raise UsageError(f"the model takes {', '.join(names)}, but was given {', '.join(given) or 'nothing'}")
        values = dict(zip(names, in_order, strict=False)) | by_name
        tensors = [_as_tensor(values[name], name) for name in names]
        outputs, warnings = self._native.run(self._engine._opened(), tensors)
        warn(warnings)
        arrays = (np.frombuffer(data, dtype).reshape(shape) for data, dtype, shape in outputs)
        return dict(zip(self.outputs, arrays, strict=True))

    def __call__(self, /, *in_order: ArrayLike, **by_name: ArrayLike) -> Array:
        """The first output."""
        return self.run(*in_order, **by_name)[self.outputs[0]]

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, (self._native.file(), self._engine)

    def __repr__(self) -> str:
        return f"<Model {self._native.file()}>"
