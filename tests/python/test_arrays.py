"""Types, shapes, strides and `out`."""

import array
import mmap
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from support import full_scale, photo, python

import lorikeet

dtypes = st.sampled_from([np.uint8, np.uint16, np.float32])
shapes = st.builds(
    lambda height, width, channels: (height, width, *channels),
    st.integers(1, 9),
    st.integers(1, 40) | st.sampled_from([63, 64, 65, 511, 513, 1030]),
    st.sampled_from([(), (1,), (3,), (4,)]),
)


def inverted(pixels: np.ndarray) -> np.ndarray:
    result = full_scale(pixels.dtype) - pixels
    if pixels.shape[2:] == (4,):
        result[:, :, 3] = pixels[:, :, 3]
    return result


# Steps whose answers NumPy knows, and some more that take other ways through the engine.
KNOWN: dict[tuple[str, ...], Callable[[np.ndarray], np.ndarray]] = {
    (): lambda a: a,
    ("invert",): inverted,
    ("flip",): lambda a: a[:, ::-1],
    ("flip:direction=vertical", "invert"): lambda a: inverted(a[::-1]),
    ("rotate",): lambda a: np.rot90(a, -1),
    ("rotate", "flip"): lambda a: a.swapaxes(0, 1),
}
OTHERS = [
    ("hue",),
    ("exposure:stops=1",),
    ("blur:sigma=1",),
    ("median",),
    ("dilate:radius=9",),
    ("clahe",),
    ("sharpen",),
]


@st.composite
def views(draw: st.DrawFn, shape: tuple[int, ...], dtype: type, memory: np.ndarray | None = None) -> np.ndarray:
    """Of that shape, with its axes in any order and direction, with gaps, and at any address."""
    is_plain = draw(st.booleans())
    order = range(len(shape)) if is_plain else draw(st.permutations(range(len(shape))))
    steps = [1 if is_plain else draw(st.sampled_from([1, 1, -1, 2, -2])) for _ in shape]
    room = [n * abs(step) for n, step in zip(shape, steps, strict=True)]
    room[1] += draw(st.sampled_from([0, 0, 1, 3]))
    offset = draw(st.sampled_from([0, 0, 0, 1, 2, 4, 12]))
    if memory is None:
        memory = np.zeros(offset + np.prod(room) * np.dtype(dtype).itemsize, np.uint8)
    whole = np.ndarray([room[axis] for axis in order], dtype, memory, offset).transpose(np.argsort(order))
    return whole[tuple(slice(None, None, step) for step in steps)][tuple(map(slice, shape))]


def filled(view: np.ndarray, seed: int) -> np.ndarray:
    # Sixteenths are exact in floats.
    random = np.random.default_rng(seed)
    is_float = view.dtype == np.float32
    view[:] = (
        random.integers(0, 17, view.shape) / 16
        if is_float
        else random.integers(0, 1 + full_scale(view.dtype), view.shape)
    )
    return view


@given(st.data(), shapes, dtypes, st.sampled_from(list(KNOWN)), st.booleans())
def test_any_array_gives_numpys_answer(
    engine: lorikeet.Engine, data: st.DataObject, shape: tuple, dtype: type, steps: tuple, is_writable: bool
) -> None:
    source = filled(data.draw(views(shape, dtype)), 1)
    source.flags.writeable = is_writable
    before = source.copy()
    result = engine.apply(source, *steps)
    np.testing.assert_array_equal(result, KNOWN[steps](before), strict=True)
    np.testing.assert_array_equal(source, before)
    assert result.flags.writeable
    assert not np.shares_memory(result, source)


@given(st.data(), shapes, dtypes, st.sampled_from([*KNOWN, *OTHERS]), st.booleans())
def test_out_may_lie_anywhere_and_overlap_the_input(
    cpu: lorikeet.Engine, data: st.DataObject, shape: tuple, dtype: type, steps: tuple, overlaps: bool
) -> None:
    size = 16 + 16 * (2 * shape[0] + 3) * (2 * shape[1] + 3) * 2
    memory = np.full(size, 7, np.uint8)
    source = filled(data.draw(views(shape, dtype, memory if overlaps else None)), 2)
    expected = cpu.apply(np.array(source, order="C"), *steps)
    out = data.draw(views(expected.shape, dtype, memory))
    # All that is not in `out` must stay as it is.
    wanted = memory.copy()
    np.ndarray(out.shape, dtype, wanted, out.ctypes.data - memory.ctypes.data, out.strides)[:] = expected
    assert cpu.apply(source, *steps, out=out) is out
    np.testing.assert_array_equal(memory, wanted)


@pytest.mark.parametrize("steps", [*KNOWN, *OTHERS], ids=" ".join)
@pytest.mark.parametrize("channels", [1, 3, 4])
def test_a_large_array_is_worked_on_in_place(engine: lorikeet.Engine, steps: tuple, channels: int) -> None:
    pixels = photo(701, 701, channels)
    expected = engine.apply(pixels, *steps)
    np.testing.assert_array_equal(engine.apply(pixels, *steps, out=pixels), expected)


def test_nothing_beyond_an_array_is_touched() -> None:
    python(
        """
        import ctypes, itertools, mmap, numpy as np, lorikeet
        page, engine = mmap.PAGESIZE, lorikeet.Engine("cpu")
        def fenced():
            memory = np.frombuffer(mmap.mmap(-1, 12 * page), np.uint8)
            for offset in (0, 11 * page):
                assert ctypes.CDLL(None).mprotect(ctypes.c_void_p(memory.ctypes.data + offset), page, 0) == 0
            return memory[page:-page]
        rooms = fenced(), fenced()
        steps = "hue", "exposure:stops=1", "blur:sigma=1", "sharpen", "median", "dilate", "flip", "rotate", "crop"
        kinds = itertools.product(steps, ("u1", "u2", "f4"), (1, 3, 4), (1, 2, 5, 8, 64, 67), (False, True))
        for step, kind, channels, width, at_end in kinds:
            size = 3 * width * channels * int(kind[1])
            source, out = ((room[-size:] if at_end else room[:size]).view(kind) for room in rooms)
            shape = (width, 3, channels) if step == "rotate" else (3, width, channels)
            engine.apply(source.reshape(3, width, channels), step, out=out.reshape(shape))
        """
    )


@pytest.mark.parametrize("channels", [1, 3, 4])
@pytest.mark.parametrize("step", ["blur", "median", "flip", "curves:master=0 1 1 0", "clahe", "auto-levels"])
def test_floats_that_are_not_finite_are_mended(engine: lorikeet.Engine, step: str, channels: int) -> None:
    pixels = photo(40, 30, channels, np.float32)
    pixels.flat[::7] = np.resize([np.nan, np.inf, -np.inf, -np.nan, 1e30, -2], pixels.flat[::7].size)
    clean = np.nan_to_num(pixels).clip(-65504, 65504)
    if channels == 4:
        clean[:, :, 3] = clean[:, :, 3].clip(0, 1)
    np.testing.assert_array_equal(engine.apply(pixels, step), engine.apply(clean, step))


def test_channels_are_added_only_where_the_result_needs_them(engine: lorikeet.Engine) -> None:
    grey, rgb = photo(channels=1), photo()
    assert engine.apply(grey, "hue", "blur").shape == (70, 150)
    assert engine.apply(photo(channels=1, dtype=np.float32), "hue", "saturation:amount=2").shape == (70, 150)
    assert engine.apply(grey[:, :, None], "blur").shape == (70, 150, 1)
    assert engine.apply(grey, "sepia").shape == (70, 150, 3)
    assert engine.apply(rgb, "grayscale").shape == (70, 150, 3)
    assert engine.apply(rgb, "rotate:degrees=5").shape[2] == 4
    assert engine.apply(rgb, "rotate:degrees=5,crop=true").shape[2] == 3
    wide = engine.apply(grey, "blur:sigma=1", out=np.zeros((70, 150, 4), np.uint8))
    np.testing.assert_array_equal(wide, np.dstack([engine.apply(grey, "blur:sigma=1")] * 3 + [np.full_like(grey, 255)]))


@pytest.mark.parametrize(
    ("source", "error", "cause"),
    [
        *((np.zeros(shape, "u1"), lorikeet.UsageError, "is empty") for shape in [(0, 5), (5, 0, 3), (0, 0, 4)]),
        *((np.zeros(shape, "u1"), ValueError, "1, 3 or 4 channels") for shape in [(), (5,), (5, 5, 2), (5, 5, 0)]),
        (np.zeros((3, 8, 8), "u1"), ValueError, "move its channels to the end"),
        *((np.zeros((2, 2), kind), TypeError, "uint8, uint16 or float32") for kind in ["f8", "f2", "i2", ">u2", "?"]),
        *((value, TypeError, "must be an array") for value in ["photo.jpg", None, [[1, 2]]]),
        (np.broadcast_to(np.uint8(0), (10**6, 10**6)), lorikeet.Error, "limit of 500 megapixels"),
        (np.broadcast_to(np.uint8(0), (1, 2**32 + 1)), lorikeet.Error, "limit of 500 megapixels"),
    ],
)
def test_a_wrong_array_is_refused_by_its_cause(source: object, error: type, cause: str) -> None:
    with pytest.raises(error, match=cause):
        lorikeet.apply(source, "invert")


@pytest.mark.parametrize(
    ("out", "step", "cause"),
    [
        (np.zeros((5, 4), "u1"), "invert", "out is 5 high and 4 wide, but the result is 4 high and 5 wide"),
        (np.zeros((4, 5), "f4"), "invert", "out is float32, but the result is uint8"),
        (np.zeros((4, 5), "u1"), "sepia", "the result has colour and needs 3"),
        (np.zeros((4, 5, 3), "u1"), "perspective:degrees=30,crop=false", "the result has alpha and needs 4"),
        (np.zeros((0, 5), "u1"), "invert", "out is empty"),
        (np.frombuffer(bytes(20), "u1").reshape(4, 5), "invert", "read-only"),
        (np.lib.stride_tricks.as_strided(np.zeros(5, "u1"), (4, 5), (0, 1)), "invert", "broadcast"),
    ],
)
def test_a_wrong_out_is_refused_by_its_cause(out: np.ndarray, step: str, cause: str) -> None:
    with pytest.raises(lorikeet.UsageError, match=cause):
        lorikeet.apply(photo(5, 4, 1), step, out=out)


def test_a_failure_in_place_leaves_the_input() -> None:
    grey = photo(channels=1)
    with pytest.raises(lorikeet.UsageError):
        lorikeet.apply(grey, "sepia", out=grey)
    np.testing.assert_array_equal(grey, photo(channels=1))


class OnlyDLPack:
    def __init__(self, pixels: np.ndarray) -> None:
        self.__dlpack__, self.__dlpack_device__ = pixels.__dlpack__, pixels.__dlpack_device__


def test_takes_buffers_dlpack_and_mapped_files(tmp_path: Path) -> None:
    pixels = photo(8, 4)
    expected = 255 - pixels
    for source in [memoryview(pixels.tobytes()).cast("B", pixels.shape), OnlyDLPack(pixels)]:
        np.testing.assert_array_equal(lorikeet.apply(source, "invert"), expected)
    floats = memoryview(array.array("f", [0, 0.25])).cast("B").cast("f", (1, 2))
    assert lorikeet.apply(floats, "invert").tolist() == [[1, 0.75]]

    out = np.zeros_like(pixels)
    lorikeet.apply(pixels, "invert", out=OnlyDLPack(out))
    np.testing.assert_array_equal(out, expected)
    lorikeet.apply(pixels, "invert", out=np.memmap(tmp_path / "out", np.uint8, "w+", shape=pixels.shape)).flush()
    assert (tmp_path / "out").read_bytes() == expected.tobytes()
    with mmap.mmap(-1, pixels.nbytes) as memory:  # It cannot be closed while a view of it is left.
        lorikeet.apply(pixels, "invert", out=memoryview(memory).cast("B", pixels.shape))
        assert memory[:] == expected.tobytes()


@pytest.mark.parametrize(
    ("mode", "meant"),
    [
        ("RGB", "RGB"),
        ("RGBA", "RGBA"),
        ("L", "L"),
        ("1", "L"),
        ("P", "RGB"),
        ("LA", "RGBA"),
        ("CMYK", "RGB"),
        ("HSV", "RGB"),
    ],
)
def test_takes_a_pillow_image_by_its_colours(mode: str, meant: str) -> None:
    image = Image.fromarray(photo(channels=4 if "A" in mode else 3)).convert(mode)
    np.testing.assert_array_equal(lorikeet.apply(image, "flip"), np.asarray(image.convert(meant))[:, ::-1])


def test_takes_deep_pillow_images() -> None:
    deep = photo(channels=1, dtype=np.uint16)
    np.testing.assert_array_equal(lorikeet.apply(Image.fromarray(deep.astype(">u2")), "invert"), 65535 - deep)
    with pytest.raises(TypeError, match="Pillow image does not share"):
        lorikeet.apply(deep, "invert", out=Image.fromarray(deep))


@pytest.mark.parametrize("channels", [1, 3, 4])
def test_results_stay_on_the_device(engine: lorikeet.Engine, channels: int) -> None:
    pixels = photo(channels=channels)
    first = engine.upload(pixels, "invert")
    second = lorikeet.filters.rotate(first)
    assert isinstance(second, lorikeet.DeviceImage)
    assert (second.height, second.width, second.dtype) == (150, 70, np.uint8)
    np.testing.assert_array_equal(np.asarray(second), np.rot90(inverted(pixels), -1), strict=True)
    np.testing.assert_array_equal(engine.apply(first, "invert", out=np.zeros_like(pixels)), pixels)
    for step in ["auto-levels", "upscale", "sepia"]:
        small = engine.apply(first, "crop:width=24,height=16")
        np.testing.assert_array_equal(engine.apply(small, step), engine.apply(np.asarray(small), step))
    with pytest.raises(lorikeet.UsageError, match="another engine"):
        lorikeet.Engine("cpu").apply(first, "invert")
