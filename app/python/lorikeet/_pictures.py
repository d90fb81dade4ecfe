"""Pixels that are more than an array."""

from __future__ import annotations

import contextlib
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np
from numpy.typing import DTypeLike

from ._arrays import PIXEL_TYPES, Array, ArrayLike, is_pillow_image, view_of, with_channels
from ._errors import UsageError
from ._lib import _native

if TYPE_CHECKING:
    from ._engine import Engine


def as_array(pixels: Any, is_flat: bool) -> Array:  # noqa: ANN401 (its stub cannot say that it is a buffer)
    """A result. If `is_flat`, a grey one has no axis of channels."""
    array = np.asarray(pixels)
    return array[:, :, 0] if is_flat and array.shape[2] == 1 else array


def about_pillow(image: Any) -> _native.About | None:  # noqa: ANN401
    # The profile of a CMYK image says nothing of the RGB that Pillow converts it to.
    with contextlib.suppress(UsageError):
        if is_pillow_image(image) and (profile := image.info.get("icc_profile")):
            return _native.About(profile)
    return None


class Photo:
    """Pixels with their colour profile and metadata, which `apply` carries along and `write` stores.

    `read` gives one. `profile` is an ICC profile; without it, the pixels are sRGB or a Pillow image's own.
    """

    __slots__ = ("_about", "_developed", "_engine", "_pixels")

    def __init__(self, pixels: ArrayLike, profile: bytes | None = None) -> None:
        view = view_of(pixels, "pixels")
        with_channels(view, "pixels")
        # RAW data has none, and needs an engine to make some.
        self._pixels: Array | None = view
        self._about = _native.About(profile) if profile else about_pillow(pixels) or _native.About(b"")
        self._engine: Engine | None = None
        self._developed: Photo | None = None

    @classmethod
    def _of(cls, pixels: Array | None, about: _native.About, engine: Engine | None = None) -> Photo:
        photo = cls.__new__(cls)
        photo._pixels, photo._about, photo._engine, photo._developed = pixels, about, engine, None
        return photo

    def _with_own_pixels(self) -> Photo:
        if self._engine is not None and self._developed is None:
            self._developed = self._engine.apply(self)
            self._developed.pixels.flags.writeable = False
        return self._developed or self

    @property
    def pixels(self) -> Array:
        """Upright, and without an axis of channels if grey. Of a RAW file, a plain development that is read-only."""
        pixels = self._with_own_pixels()._pixels
        assert pixels is not None
        return pixels

    @property
    def profile(self) -> bytes | None:
        """The ICC profile that the pixels are in. None stands for sRGB."""
        return self._with_own_pixels()._about.profile() or None

    @property
    def exif(self) -> bytes | None:
        """A TIFF structure, which `PIL.Image.Exif.load` reads."""
        height, width = self.pixels.shape[:2]
        return self._about.exif(width, height) or None

    @property
    def xmp(self) -> bytes | None:
        """The XMP packet."""
        return self._about.xmp() or None

    def with_pixels(self, pixels: ArrayLike) -> Photo:
        """Other pixels, with this photo's profile and metadata."""
        return Photo._of(Photo(pixels).pixels, self._with_own_pixels()._about)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        return np.array(self.pixels, dtype, copy=copy)

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Photo cannot be pickled; send the name of its file, or its pixels")

    def __repr__(self) -> str:
        if self._pixels is None:
            return "<Photo of RAW data>"
        return f"<Photo {' x '.join(map(str, self._pixels.shape))} {self._pixels.dtype}>"


class DeviceImage:
    """Pixels that stay in the GPU's memory from one `apply` to the next. `Engine.upload` makes one."""

    __slots__ = ("_about", "_engine", "_is_flat", "_owner", "_pixels")

    def __init__(self, engine: Engine, pixels: _native.Pixels, about: _native.About, is_flat: bool) -> None:
        self._engine, self._pixels, self._about, self._is_flat = engine, pixels, about, is_flat
        self._owner = engine._opened()

    @property
    def height(self) -> int:
        return self._pixels.describe()[0]

    @property
    def width(self) -> int:
        return self._pixels.describe()[1]

    @property
    def dtype(self) -> np.dtype[Any]:
        return PIXEL_TYPES[self._pixels.describe()[2]]

    def download(self) -> Photo:
        """A copy on the host."""
        return self._engine._download(self)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        if copy is False:
            raise ValueError("a DeviceImage becomes an array only by a copy")
        return np.asarray(self.download().pixels, dtype)

    def __reduce__(self) -> NoReturn:
        raise TypeError("a DeviceImage cannot be pickled; download it first")

    def __repr__(self) -> str:
        return f"<DeviceImage {self.height} x {self.width} {self.dtype} on {self._owner.label()}>"
