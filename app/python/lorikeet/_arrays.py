"""From whatever holds pixels to a NumPy view of it."""

import importlib
import io
import sys
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._errors import UsageError

if TYPE_CHECKING:
    from typing_extensions import Buffer

Array: TypeAlias = NDArray[Any]


class _HasDLPack(Protocol):
    def __dlpack_device__(self) -> object: ...


class _HasArrayInterface(Protocol):
    @property
    def __array_interface__(self) -> object: ...


ArrayLike: TypeAlias = "Array | Buffer | _HasDLPack | _HasArrayInterface"

# In the order of the engine's depths.
PIXEL_TYPES = (np.dtype(np.uint8), np.dtype(np.uint16), np.dtype(np.float32))


def is_pillow_image(value: object) -> bool:
    pillow = sys.modules.get("PIL.Image")
    return pillow is not None and isinstance(value, pillow.Image)


def _from_pillow(image: Any) -> Array:  # noqa: ANN401 (Pillow is no dependency)
    if image.mode.startswith("I;16"):
        return np.asarray(image).astype(np.uint16, copy=False)
    if image.mode in {"I", "F"}:
        return np.asarray(image)
    if image.mode == "CMYK" and (profile := image.info.get("icc_profile")):
        cms = importlib.import_module("PIL.ImageCms")
        intent, flags = cms.Intent.RELATIVE_COLORIMETRIC, cms.Flags.BLACKPOINTCOMPENSATION
        image = cms.profileToProfile(image, io.BytesIO(profile), cms.createProfile("sRGB"), intent, "RGB", flags=flags)
    if image.mode[-1] in "Aa" or "transparency" in image.info:
        mode = "RGBA"
    else:
        mode = "L" if image.mode in {"1", "L"} else "RGB"
    return np.asarray(image if image.mode == mode else image.convert(mode))


def view_of(value: Any, name: str) -> Array:  # noqa: ANN401
    """The same memory, or for a Pillow image a copy."""
    if isinstance(value, np.ndarray):
        return np.asarray(value)
    if is_pillow_image(value):
        return _from_pillow(value)
    if hasattr(value, "__dlpack__"):
        try:
            view: Array = np.from_dlpack(value)
        except (BufferError, RuntimeError) as error:
            raise TypeError(f"{name} must be in the CPU's memory, in a type that NumPy has: {error}") from error
        return view
    if hasattr(value, "__array_interface__"):
        return np.asarray(value)
    try:
        return np.asarray(memoryview(value))
    except TypeError:
        kind = f"{type(value).__module__}.{type(value).__name__}".removeprefix("builtins.")
        raise TypeError(f"{name} must be an array or a Pillow image, not {kind}") from None


def with_channels(array: Array, name: str) -> Array:
    """As height x width x channels, if the engine can take it."""
    if array.dtype not in PIXEL_TYPES:
        raise TypeError(f"{name} must be of uint8, uint16 or float32, not {array.dtype}")
    shape = array.shape
    if len(shape) != 2 and (len(shape) != 3 or shape[2] not in {1, 3, 4}):
        hint = "; move its channels to the end" if len(shape) == 3 and shape[0] in {1, 3, 4} else ""
        raise UsageError(f"{name} must be height x width, with 1, 3 or 4 channels, but its shape is {shape}{hint}")
    if not array.size:
        raise UsageError(f"{name} is empty: its shape is {shape}")
    return array if len(shape) == 3 else array[:, :, None]


def writable_view_of(out: ArrayLike) -> Array:
    if is_pillow_image(out):
        raise TypeError("out must be an array, since a Pillow image does not share its memory")
    view = with_channels(view_of(out, "out"), "out")
    if not view.flags.writeable:
        raise UsageError("out is read-only")
    if 0 in view.strides and any(step == 0 and n > 1 for step, n in zip(view.strides, view.shape, strict=True)):
        raise UsageError("out is broadcast, so its pixels share their memory")
    return view
