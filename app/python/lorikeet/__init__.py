"""Lorikeet's filters, masks and networks on arrays, on any Vulkan GPU or on none.

>>> sharp = lorikeet.apply(pixels, "hue:degrees=36", "sharpen")
"""

from . import filters
from ._engine import Engine, devices
from ._engine import default_engine as _default_engine
from ._errors import BatchError, DeviceError, Error, FileError, LorikeetWarning, UsageError
from ._lib import _native
from ._model import Model, ModelInput
from ._pictures import DeviceImage, Photo
from ._recipe import Recipe
from ._results import FileResult, Timing

# An engine's methods as functions, on one engine that the whole process shares.
apply = _default_engine.apply
batch = _default_engine.batch
bench = _default_engine.bench
read = _default_engine.read
show_mask = _default_engine.show_mask
upload = _default_engine.upload
write = _default_engine.write

__version__ = _native.version()

__all__ = [
    "BatchError",
    "DeviceError",
    "DeviceImage",
    "Engine",
    "Error",
    "FileError",
    "FileResult",
    "LorikeetWarning",
    "Model",
    "ModelInput",
    "Photo",
    "Recipe",
    "Timing",
    "UsageError",
    "apply",
    "batch",
    "bench",
    "devices",
    "filters",
    "read",
    "show_mask",
    "upload",
    "write",
]

# Tracebacks and pickles then use the public names.
for _name in __all__:
    if isinstance(_public := globals()[_name], type):
        _public.__module__ = __name__
