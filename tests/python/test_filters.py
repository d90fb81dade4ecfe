"""Every filter gives the command line's pixels."""

import inspect
import json
from multiprocessing.shared_memory import SharedMemory
from pathlib import Path

import numpy as np
import pytest
import tifffile
from PIL import Image, ImageCms
from support import SOURCE, STORED, cli, onnx_file, photo

import lorikeet

# For the filters whose defaults change nothing, or that need a file.
SETTINGS = {
    "color-mixer": "band=80,width=60,hue=150",
    "contrast": "amount=1.5",
    "convert-profile": "to=display-p3",
    "convolve": "matrix=-2 -1 0 -1 1 1 0 1 2",
    "crop": "aspect=1",
    "curves": "master=0 0 0.25 0.15 0.75 0.88 1 1,blue=0 0.1 1 0.9",
    "denoise": "sigma=25",
    "exposure": "stops=1",
    "heal": "spots=0.5 0.4 0.08",
    "kernel": f'file="{SOURCE}/assets/kernels/motion-blur.glsl"',
    "lens": "profile=false,distortion=1,vignetting=1",
    "levels": "black=0.05,white=0.8,gamma=1.3",
    "lut": f'file="{STORED}/warm.cube"',
    "model": 'file="{model}"',
    "overlay": f'file="{SOURCE}/assets/icons/lorikeet.png"',
    "perspective": "vertical=20",
    "resize": "scale=0.6",
    "rotate": "degrees=12",
    "saturation": "amount=1.8",
    "text": "text=Lorikeet,size=0.2",
    "tone": "highlights=-0.7,shadows=0.7,clarity=0.6",
    "white-balance": "temperature=9000",
}
NAMES = [declared["name"] for declared in json.loads(cli("filters", "--json"))]
STEPS = [f"{name}:{SETTINGS.get(name, '')}" for name in NAMES] + ["blur:sigma=1", "median:radius=4", "rotate"]
SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()


def pictures(device: str) -> dict[str, np.ndarray]:
    # A software GPU compiles for each depth, and the layouts are converted on the host.
    if device == "gpu":
        return {"rgb": photo(67, 33), "grey": photo(67, 33, 1)}
    kinds = {f"{n} {kind}": photo(channels=n, dtype=kind) for n in (1, 3, 4) for kind in ("uint8", "uint16", "float32")}
    return kinds | {"rgb": photo(531, 9), "opaque": np.dstack([photo(), np.full((70, 150), 255, np.uint8)])}


def save(file: Path, pixels: np.ndarray) -> None:
    # Without a profile, the command line would take floats for linear light.
    tifffile.imwrite(
        file,
        np.dstack([pixels] * 3) if pixels.ndim == 2 and pixels.dtype == np.float32 else pixels,
        photometric="minisblack" if pixels.ndim == 2 and pixels.dtype != np.float32 else "rgb",
        extrasamples=["unassalpha"] * (pixels.shape[2:] == (4,)),
        iccprofile=SRGB if pixels.dtype == np.float32 else None,
    )


def as_rgba(pixels: np.ndarray) -> np.ndarray:
    pixels = np.atleast_3d(pixels)
    full = 1 if pixels.dtype == np.float32 else np.iinfo(pixels.dtype).max
    color = pixels[:, :, :3] if pixels.shape[2] >= 3 else pixels[:, :, [0, 0, 0]]
    return np.dstack([color, pixels[:, :, -1] if pixels.shape[2] in (2, 4) else np.full_like(pixels[:, :, 0], full)])


@pytest.mark.parametrize("step", STEPS, ids=[step.split(",")[0].split(":file")[0] for step in STEPS])
def test_gives_the_command_lines_pixels(engine: lorikeet.Engine, device: str, step: str, tmp_path: Path) -> None:
    graph = "g (float[1,3,H,W] x) => (float[1,3,H,W] y) { y = AveragePool<kernel_shape=[3,3], pads=[1,1,1,1]>(x) }"
    step = step.format(model=onnx_file(tmp_path / "smooth.onnx", graph))
    given = pictures(device)
    (tmp_path / "in").mkdir()
    for name, pixels in given.items():
        save(tmp_path / f"in/{name}.tif", pixels)
    cli("apply", tmp_path / "in", "-o", tmp_path / "out", "-f", step, "--device", device)

    for name, pixels in given.items():
        expected = as_rgba(tifffile.imread(tmp_path / f"out/{name}.tif"))
        source = lorikeet.Photo(pixels, SRGB) if pixels.dtype == np.float32 else pixels
        made = np.asarray(engine.apply(source, step))
        assert made.dtype == pixels.dtype
        assert made.flags.c_contiguous
        # A deep grey stays grey through what rounding leaves of a colour.
        slack = {"1 uint16": 127, "1 float32": 1 / 512}.get(name, 0) if made.ndim == 2 else 0
        np.testing.assert_allclose(as_rgba(made), expected, rtol=0, atol=slack, err_msg=name)

    expected = tifffile.imread(tmp_path / "out/rgb.tif")
    memory = SharedMemory(create=True, size=given["rgb"].nbytes + expected.nbytes)
    try:
        source = np.ndarray(given["rgb"].shape, np.uint8, memory.buf)[::-1, ::-1, ::-1]
        out = np.ndarray(expected.shape, np.uint8, memory.buf, source.nbytes)[::-1, ::-1, ::-1]
        source[:] = given["rgb"]
        assert engine.apply(source, step, out=out) is out
        np.testing.assert_array_equal(out, expected)
    finally:
        memory.unlink()


def test_every_filter_is_a_function_with_its_settings() -> None:
    for declared in json.loads(cli("filters", "--json")):
        function = getattr(lorikeet.filters, declared["name"].replace("-", "_"))
        assert function.__doc__.startswith(declared["help"])
        for param in declared["params"]:
            name = param["name"].replace("-", "_")
            assert f"{name}: {param['help']}" in function.__doc__
            assert name in inspect.signature(function).parameters


def test_the_functions_defaults_are_the_filters_own() -> None:
    for name in set(lorikeet.filters.__all__) - {"kernel", "lut", "model", "overlay"}:
        function = getattr(lorikeet.filters, name)
        defaults = {key: each.default for key, each in inspect.signature(function).parameters.items() if key != "image"}
        assert lorikeet.Recipe(function(**defaults)).steps == (name.replace("_", "-"),)


def test_a_function_applies_its_filter() -> None:
    red = np.full((2, 2, 3), (255, 0, 0), np.uint8)
    assert lorikeet.filters.hue(red, degrees=120)[0, 0].tolist() == [0, 255, 0]
    assert lorikeet.filters.curves(red, master=np.array([0, 1, 1, 0]), out=red) is red
    assert red[0, 0].tolist() == [0, 255, 255]
    with pytest.raises(TypeError, match="no setting 'degree'"):
        lorikeet.filters.hue(red, degree=1)


def test_settings_may_be_arrays_and_keep_their_shape() -> None:
    assert lorikeet.filters.blur(sigma=np.array([1.5], np.float32)) == "blur:sigma=1.5"
    assert lorikeet.filters.crop(width=np.array(20)) == "crop:width=20"
    assert lorikeet.filters.curves(master=[(0, 1), (1, 0)]) == "curves:master=0 1 1 0"
    dot = np.zeros((5, 11), np.uint8)
    dot[2, 5] = 90
    streak = np.zeros_like(dot)
    streak[2, 1:10] = 10
    np.testing.assert_array_equal(lorikeet.filters.convolve(dot, matrix=np.ones((1, 9))), streak)
    with pytest.raises(TypeError, match="not NoneType"):
        lorikeet.filters.blur(None)
    with pytest.raises(TypeError, match="mask must be the name"):
        lorikeet.filters.blur(dot, mask=dot)


def test_text_and_names_of_files_stay_what_they_are(tmp_path: Path) -> None:
    words = ' a "b", size=0.5 '
    assert lorikeet.Recipe(lorikeet.filters.text(text=words)).steps == ('text:text=" a ""b"", size=0.5 "',)
    logo = tmp_path / "a, b=é.png"
    Image.new("RGB", (4, 4), "red").save(logo)
    assert lorikeet.filters.overlay(np.zeros((4, 4, 3), np.uint8), file=logo, size=1, margin=0)[1, 1, 0] == 255
    with pytest.raises(lorikeet.UsageError, match="double quote"):
        lorikeet.filters.lut(file='a",mix="0')
