from __future__ import annotations

import atexit
import os
import threading
import weakref
from collections.abc import Callable, Iterable
from typing import Any, Literal, SupportsIndex, TypeAlias, TypeVar, overload

from ._arguments import FilePath, encoded, index_among, integer_within
from ._arrays import Array, ArrayLike, view_of, with_channels, writable_view_of
from ._errors import BatchError, UsageError, warn
from ._lib import _native
from ._pictures import DeviceImage, Photo, about_pillow, as_array
from ._recipe import Recipe, Step, joined
from ._results import FileResult, Timing, file_result

Picture: TypeAlias = "ArrayLike | Photo | DeviceImage"
Carried = TypeVar("Carried", Photo, DeviceImage)
Out = TypeVar("Out", bound="ArrayLike")
Strip: TypeAlias = Literal["nothing", "gps", "everything"]
_Options: TypeAlias = tuple[str, str, int | None, int | None, int | None]

# In the order of the engine's enumerations.
_STRIPS = ("nothing", "gps", "everything")
_EXISTING = ("fail", "overwrite", "skip")

_engines: weakref.WeakSet[Engine] = weakref.WeakSet()


class Engine:
    """A device, its threads and its loaded networks. Threads may share one; a fork or a pickle gets its own.

    `device` is "auto", "cpu", "gpu", an index into `devices()` or part of a name. With "auto", light work on arrays
    stays on the CPU, which is done with it before the pixels would have reached the GPU. `precision` is that of
    networks. `gpu_memory` is in bytes, and `threads` is the most that the CPU uses.
    """

    def __init__(
        self,
        device: str | int = "auto",
        *,
        precision: Literal["auto", "fp32", "fp16"] = "auto",
        gpu_memory: int | None = None,
        threads: int | None = None,
        max_megapixels: int | None = None,
    ) -> None:
        def limit(name: str, value: int | None, least: int, most: int) -> int | None:
            return None if value is None else integer_within(name, value, least, most)

        self.__setstate__(
            (
                str(device),
                precision,
                limit("gpu_memory", gpu_memory, 2**20, 2**50),
                limit("threads", threads, 1, 2**16),
                limit("max_megapixels", max_megapixels, 1, 2000),
            )
        )
        self._opened()

    def __getstate__(self) -> _Options:
        return self._options

    def __setstate__(self, options: _Options) -> None:
        self._options = options
        self._native: _native.Engine | None = None
        self._opening = threading.Lock()
        self._was_on_cpu = False
        _engines.add(self)

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[Any, ...]:
        # The shared one stands for the other process's own, which would otherwise open a device for each task.
        return (get_default_engine, ()) if self is default_engine else super().__reduce_ex__(protocol)

    def _opened(self) -> _native.Engine:
        if self._native is None:
            with self._opening:
                if self._native is None:
                    self._native = _native.Engine(*self._options)
                    if not self._was_on_cpu and (warning := self._native.fork_warning()):
                        warn([warning])
        return self._native

    @property
    def device(self) -> str:
        """The name of the GPU, or CPU."""
        return self._opened().label()

    def _given(self, image: Picture) -> tuple[Array | _native.Pixels | None, _native.About | None, bool]:
        """Its pixels, what is known about them, and whether a grey result has no axis of channels."""
        if isinstance(image, DeviceImage):
            if image._owner is not self._native:
                raise UsageError("this DeviceImage belongs to another engine, or to the process before a fork")
            return image._pixels, image._about, image._is_flat
        about: _native.About | None
        if isinstance(image, Photo):
            view, about = image._pixels, image._about
        else:
            view = view_of(image, "the image")
            about = None if view is image else about_pillow(image)
        if view is None:
            return None, about, True
        return with_channels(view, "the image"), about, view.shape[2:] != (1,)

    def _run(self, steps: _native.Steps, image: Picture, out: ArrayLike | None) -> Picture:
        if isinstance(image, DeviceImage):
            if self is default_engine and image._engine is not self:
                return image._engine._run(steps, image, out)
            if out is None:
                return self._keep(steps, image)
        given, about, is_flat = self._given(image)
        pixels, about, warnings = self._opened().apply(
            steps, given, about, None if out is None else writable_view_of(out)
        )
        warn(warnings)
        if out is not None:
            return out
        array = as_array(pixels, is_flat)
        return Photo._of(array, about) if about and isinstance(image, Photo) else array

    def _keep(self, steps: _native.Steps, image: Picture) -> DeviceImage:
        given, about, is_flat = self._given(image)
        pixels, about, warnings = self._opened().keep(steps, given, about)
        warn(warnings)
        return DeviceImage(self, pixels, about, is_flat)

    def _download(self, image: DeviceImage) -> Photo:
        given, about, is_flat = self._given(image)
        pixels, _, warnings = self._opened().apply(joined(()), given, about, None)
        warn(warnings)
        return Photo._of(as_array(pixels, is_flat), image._about)

    @overload
    def apply(self, array: Carried, *steps: Step, out: None = None) -> Carried: ...
    @overload
    def apply(self, array: ArrayLike, *steps: Step, out: None = None) -> Array: ...
    @overload
    def apply(self, array: Picture, *steps: Step, out: Out) -> Out: ...
    def apply(self, array: Picture, *steps: Step, out: ArrayLike | None = None) -> Picture:
        """Runs the steps, each written as after `-f` or a `Recipe`, and returns the result.

        `array` is height x width, with 1, 3 or 4 channels of uint8, uint16 or float32. The result has that type, and
        gains channels only if it has colour or transparency that needs them. A `Photo` gives a `Photo`, and a
        `DeviceImage` a `DeviceImage`. If `out` is given, it is filled and returned; it may overlap `array`.
        """
        return self._run(joined(steps), array, out)

    @overload
    def show_mask(self, array: Carried, recipe: Recipe, name: str) -> Carried: ...
    @overload
    def show_mask(self, array: ArrayLike, recipe: Recipe, name: str) -> Array: ...
    def show_mask(self, array: Picture, recipe: Recipe, name: str) -> Picture:
        """The weights of one of the recipe's masks, as a grey picture that is cut and turned as its result is."""
        return self._run(joined((recipe,)).showing_mask(name), array, None)

    def upload(self, array: Picture, *steps: Step) -> DeviceImage:
        """As `apply`, but the result stays on the device. If that is the CPU, it stays in the engine's own layout."""
        return self._keep(joined(steps), array)

    def read(self, file: FilePath) -> Photo:
        """Any image that the command line reads, upright and at its own depth."""
        pixels, about, warnings = self._opened().read(encoded(file))
        warn(warnings)
        return Photo._of(None, about, self) if pixels is None else Photo._of(as_array(pixels, True), about)

    def write(
        self, file: FilePath, array: Picture, *, quality: int = 90, strip: Strip = "nothing", overwrite: bool = False
    ) -> None:
        """In the format that the extension names. The file appears complete or not at all.

        A `Photo` keeps its profile, and its metadata but for what `strip` names. It never replaces its original.
        """
        given, about, _ = self._given(array.download() if isinstance(array, DeviceImage) else array)
        options = integer_within("quality", quality, 1, 100), index_among("strip", strip, _STRIPS), bool(overwrite)
        warn(self._opened().write(given, about, encoded(file), *options))

    def batch(
        self,
        inputs: FilePath | Iterable[FilePath],
        output: FilePath,
        *steps: Step,
        format: str | None = None,
        name: str | None = None,
        quality: int = 90,
        strip: Strip = "nothing",
        existing: Literal["fail", "overwrite", "skip"] = "fail",
        edits: bool = False,
        codec: Literal["auto", "cpu", "gpu"] = "auto",
        jobs: int | None = None,
        dry_run: bool = False,
        on_result: Callable[[FileResult], object] | None = None,
    ) -> list[FileResult]:
        """Takes files and folders through the steps into `output`, as `lorikeet-cli apply` does with these options.

        JPEGs are decoded and encoded on the GPU, so their pixels never reach the host. `on_result` is called on this
        thread as each file ends. Raises `BatchError` at the end if any file failed.
        """
        index_among("codec", codec, ("auto", "cpu", "gpu"))
        options = {
            "inputs": [*map(encoded, [inputs] if isinstance(inputs, str | os.PathLike) else inputs)],
            "output": encoded(output),
            "format": format,
            "name": name,
            "quality": integer_within("quality", quality, 1, 100),
            "strip": index_among("strip", strip, _STRIPS),
            "existing": index_among("existing", existing, _EXISTING),
            "edits": bool(edits),
            "codec": codec,
            "jobs": None if jobs is None else integer_within("jobs", jobs, 1, 256),
            "dry_run": bool(dry_run),
        }
        by_number: dict[int, FileResult] = {}

        def note(number: int, given: dict[str, Any]) -> None:
            by_number[number] = file_result(given)
            if on_result:
                on_result(by_number[number])

        self._opened().batch(joined(steps), options, note)
        results = [by_number[number] for number in sorted(by_number)]
        if any(result.status == "failed" for result in results):
            raise BatchError(results)
        return results

    def bench(self, array: Picture, *steps: Step) -> Timing:
        """Times the steps on the CPU and on this engine's Vulkan device, and compares the two results."""
        given, about, _ = self._given(array.download() if isinstance(array, DeviceImage) else array)
        figures, warnings = self._opened().bench(joined(steps), given, about)
        warn(warnings)
        return Timing(**figures)

    def __repr__(self) -> str:
        return f"<Engine on {self.device}>"


# Behind the package's functions. It loads Vulkan at its first use, so a fork before that still has the GPU.
default_engine = Engine.__new__(Engine)
default_engine.__setstate__(("auto", "auto", None, None, None))


def get_default_engine() -> Engine:
    return default_engine


def devices() -> list[str]:
    """The Vulkan devices, in the order of their indices."""
    return _native.device_labels()


def _note_fork() -> None:
    _native.note_fork()
    for engine in _engines:
        if engine._native:
            engine._was_on_cpu = engine._native.label() == "CPU"
        engine._native, engine._opening = None, threading.Lock()


_native.set_main_thread(threading.main_thread().ident or 0)
os.register_at_fork(after_in_child=_note_fork)
atexit.register(_native.end_calls)
