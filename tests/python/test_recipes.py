import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import STORED, cli, photo

import lorikeet

SKY = "sky=linear:x1=0,y1=0,x2=0,y2=0.6"


def from_command_line(folder: Path, *options: object) -> np.ndarray:
    Image.fromarray(photo()).save(folder / "in.png")
    cli("apply", folder / "in.png", "-o", folder / "out.png", "--device", "cpu", "--overwrite", *options)
    return np.asarray(Image.open(folder / "out.png"))


@pytest.mark.parametrize("preset", ["film", STORED / "preset-v1.json", STORED / "preset-v2.json"])
def test_a_preset_and_its_pickle_give_the_command_lines_pixels(
    cpu: lorikeet.Engine, preset: str, tmp_path: Path
) -> None:
    recipe = lorikeet.Recipe.from_preset(preset)
    expected = from_command_line(tmp_path, "--preset", preset, "-f", "sharpen")
    for each in recipe, pickle.loads(pickle.dumps(recipe)):
        np.testing.assert_array_equal(cpu.apply(photo(), each, "sharpen"), expected)


def test_a_stored_pickle_still_opens() -> None:
    recipe = pickle.loads((STORED / "recipe-v1.pickle").read_bytes())
    assert recipe.steps == ("hue:degrees=10", "exposure:stops=-1,mask=sky")


def test_a_sidecar_gives_what_edits_does(cpu: lorikeet.Engine, tmp_path: Path) -> None:
    shutil.copy(STORED / "warm.cube", tmp_path)
    shutil.copy(STORED / "sidecar-v1.jpg.lorikeet", tmp_path / "in.png.lorikeet")
    expected = from_command_line(tmp_path, "--edits")
    assert not np.array_equal(expected, photo())
    np.testing.assert_array_equal(cpu.apply(photo(), lorikeet.Recipe.from_sidecar(tmp_path / "in.png")), expected)
    assert lorikeet.Recipe.from_sidecar(tmp_path / "out.png").steps == ()
    with pytest.raises(lorikeet.FileError, match=r"missing\.png"):
        lorikeet.Recipe.from_sidecar(tmp_path / "missing.png")


def test_masks_work_and_can_be_seen(cpu: lorikeet.Engine, tmp_path: Path) -> None:
    masks = [SKY, "sky=luminance:combine=intersect"]
    options = ["--mask", masks[0], "--mask", masks[1], "-f", "exposure:stops=-1,mask=sky"]
    # The masks outlast a pickle before any step uses them.
    declared = pickle.loads(pickle.dumps(lorikeet.Recipe(masks=masks)))
    recipe = lorikeet.Recipe(declared, lorikeet.filters.exposure(stops=-1, mask="sky"))
    np.testing.assert_array_equal(cpu.apply(photo(), recipe), from_command_line(tmp_path, *options))
    shown = from_command_line(tmp_path, *options, "--show-mask", "sky")
    np.testing.assert_array_equal(cpu.show_mask(photo(), recipe, "sky"), shown, strict=True)


def test_two_recipes_keep_their_own_masks_of_one_name(cpu: lorikeet.Engine) -> None:
    top = lorikeet.Recipe("invert:mask=sky", masks=SKY)
    middle = lorikeet.Recipe("invert:mask=sky", masks="sky=radial:x=0.5,y=0.5,radius=0.2")
    pixels = photo(dtype=np.float32)
    np.testing.assert_allclose(cpu.apply(pixels, top, middle), cpu.apply(cpu.apply(pixels, top), middle), atol=1e-6)


def test_a_recipe_reads_its_files_once_and_a_step_each_time(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    black, step = np.zeros((4, 4, 3), np.uint8), "overlay:file=logo.png,size=1,margin=0"
    Image.new("RGB", (4, 4), "red").save("logo.png")
    recipe = lorikeet.Recipe(step)
    assert lorikeet.apply(black, step)[1, 1].tolist() == [255, 0, 0]
    Image.new("RGB", (4, 4), "blue").save("logo.png")
    assert lorikeet.apply(black, step)[1, 1].tolist() == [0, 0, 255]
    assert lorikeet.apply(black, recipe)[1, 1].tolist() == [255, 0, 0]
    pickled = pickle.dumps(recipe)
    monkeypatch.chdir("/usr")
    assert pickle.loads(pickled).steps == recipe.steps


@pytest.mark.parametrize(
    ("step", "error", "cause"),
    [
        ("heu", lorikeet.UsageError, "the nearest is 'hue'"),
        ("hue:degrees=999", ValueError, "degrees must be"),
        ("blur:mask=sky", lorikeet.UsageError, "sky"),
        ("lut:file=missing\udcff.cube", OSError, "missing\udcff.cube"),
        ("lut:file=a\0b", ValueError, "NUL"),
        ("crop:x=500", lorikeet.Error, "outside the picture"),
        (["hue"], TypeError, "not list"),
    ],
)
def test_a_wrong_step_is_refused_by_its_cause(step: str, error: type, cause: str) -> None:
    with pytest.raises(error, match=cause) as caught:
        lorikeet.apply(photo(), step)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"device": "abacus"}, "the choices are"), ({"precision": "fp8"}, "fp16"), ({"threads": 0}, "threads must be")],
)
def test_a_wrong_engine_is_refused_by_its_cause(options: dict, cause: str) -> None:
    with pytest.raises(lorikeet.UsageError, match=cause):
        lorikeet.Engine(**options)


def test_an_engine_keeps_its_options_through_a_pickle(gpu: lorikeet.Engine) -> None:
    assert pickle.loads(pickle.dumps(gpu)).device == gpu.device
    assert gpu.device in lorikeet.devices()
    with pytest.raises(lorikeet.Error, match="limit of 1 megapixel"):
        pickle.loads(pickle.dumps(lorikeet.Engine("cpu", max_megapixels=1))).apply(photo(), "resize:scale=10")


def test_bench_times_both_sides(cpu: lorikeet.Engine, gpu: lorikeet.Engine) -> None:
    timing = gpu.bench(photo(), "hue")
    assert timing.gpu == gpu.device
    assert min(timing.cpu_ms, timing.gpu_ms, timing.end_to_end_ms, timing.end_to_end_unpooled_ms) > 0
    assert timing.max_diff <= 1
    assert cpu.bench(photo(), "hue").gpu_ms is None
