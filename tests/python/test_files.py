import io
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageCms
from support import SAMPLE, cli, photo, public_file

import lorikeet


@pytest.fixture
def tagged(tmp_path: Path) -> Path:
    """A JPEG in Display P3 that lies on its side, with an artist and a place."""
    cli("apply", SAMPLE, "-o", tmp_path / "p3.png", "-f", "resize:width=90", "-f", "convert-profile:to=display-p3")
    image, exif = Image.open(tmp_path / "p3.png"), Image.Exif()
    exif[ExifTags.Base.Artist], exif[ExifTags.Base.Orientation] = "Somebody", 6
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSLatitudeRef: "N"}
    image.save(tmp_path / "tagged.jpg", exif=exif, icc_profile=image.info["icc_profile"])
    return tmp_path / "tagged.jpg"


def test_read_gives_pillows_pixels_upright(tagged: Path) -> None:
    read, image = lorikeet.read(tagged), Image.open(tagged)
    np.testing.assert_array_equal(read.pixels, np.rot90(np.asarray(image), -1), strict=True)
    assert read.profile == image.info["icc_profile"]
    exif = Image.Exif()
    exif.load(read.exif)
    assert (exif[ExifTags.Base.Artist], exif.get(ExifTags.Base.Orientation, 1)) == ("Somebody", 1)


@pytest.mark.parametrize("extension", ["jpg", "png", "tif", "webp"])
def test_a_photo_keeps_its_profile_and_metadata(engine: lorikeet.Engine, tagged: Path, extension: str) -> None:
    edited = engine.apply(engine.read(tagged), "hue")
    for name, each in {"a": edited, "b": edited.with_pixels(photo()), "c": engine.upload(edited)}.items():
        file = tagged.with_name(f"{name}.{extension}")
        engine.write(file, each, strip="gps" if name == "b" else "nothing")
        image = Image.open(file)
        assert image.info["icc_profile"] == Image.open(tagged).info["icc_profile"]
        assert image.getexif()[ExifTags.Base.Artist] == "Somebody"
        assert bool(image.getexif().get_ifd(ExifTags.IFD.GPSInfo)) == (name != "b")


def test_steps_know_the_profile(cpu: lorikeet.Engine, tagged: Path) -> None:
    image = Image.open(tagged)
    own = ImageCms.ImageCmsProfile(io.BytesIO(image.info["icc_profile"]))
    expected = np.asarray(ImageCms.profileToProfile(image, own, ImageCms.createProfile("sRGB"), 1))
    assert np.abs(expected.astype(int) - image).max() > 5
    for source in image, lorikeet.Photo(np.asarray(image), own.tobytes()):
        np.testing.assert_allclose(cpu.apply(source, "convert-profile:to=srgb"), expected.astype(int), atol=1)
    with pytest.raises(lorikeet.UsageError, match="profile is damaged"):
        lorikeet.Photo(photo(), b"nonsense")


@pytest.mark.parametrize("channels", [1, 3, 4])
@pytest.mark.parametrize(("name", "dtype"), [("a.png", "uint8"), ("a.png", "uint16"), ("a.tif", "float32")])
def test_an_array_comes_back_from_a_file(name: str, dtype: str, channels: int, tmp_path: Path) -> None:
    pixels = photo(channels=channels, dtype=dtype)[::-1]
    lorikeet.write(tmp_path / name, pixels)
    np.testing.assert_allclose(lorikeet.read(tmp_path / name).pixels, pixels, rtol=0, atol=1e-5, strict=True)
    if dtype == "uint8":
        np.testing.assert_array_equal(Image.open(tmp_path / name), pixels)


def test_write_loses_nothing(tagged: Path) -> None:
    before, other = tagged.read_bytes(), tagged.with_name("other.png")
    with pytest.raises(lorikeet.FileError, match="originals are never replaced"):
        lorikeet.write(tagged, lorikeet.apply(lorikeet.read(tagged), "invert"), overwrite=True)
    with pytest.raises(lorikeet.FileError, match="already exists"):
        lorikeet.write(tagged, photo())
    assert tagged.read_bytes() == before
    lorikeet.write(other, photo())
    lorikeet.write(other, photo(9, 9), overwrite=True)
    assert Image.open(other).size == (9, 9)
    with pytest.raises(lorikeet.UsageError, match="gif"):
        lorikeet.write(tagged.with_suffix(".gif"), photo())
    with pytest.warns(lorikeet.LorikeetWarning, match="laid over white") as caught:
        lorikeet.write(tagged.with_name("flat.jpg"), photo(channels=4))
    assert caught[0].filename == __file__


def test_a_damaged_file_is_named(tmp_path: Path) -> None:
    (tmp_path / "cut.jpg").write_bytes(SAMPLE.read_bytes()[:200])
    with pytest.raises(lorikeet.FileError, match=r"cut\.jpg: "):
        lorikeet.read(tmp_path / "cut.jpg")


def test_raw_data_is_developed_as_on_the_command_line(cpu: lorikeet.Engine, tmp_path: Path) -> None:
    step = "develop:exposure=1"
    raw = public_file("formats/raw/colorchart.dng") or pytest.skip("LORIKEET_TEST_DATA is not set")
    cli("apply", raw, "-o", tmp_path / "expected.tif", "-f", step, "--device", "cpu")
    read = cpu.read(raw)
    np.testing.assert_array_equal(cpu.apply(read, step).pixels, cpu.read(tmp_path / "expected.tif").pixels)
    # The plain development is LibRaw's, of which a wheel has another version than the command line.
    cpu.batch(raw, tmp_path / "plain.tif")
    np.testing.assert_array_equal(read.pixels, cpu.read(tmp_path / "plain.tif").pixels)
    assert not read.pixels.flags.writeable
    with pytest.warns(lorikeet.LorikeetWarning, match="develop did nothing"):
        cpu.apply(cpu.apply(read, "flip"), "develop")


def test_a_pillow_image_in_cmyk_goes_by_its_profile() -> None:
    file = public_file("formats/icc/pizza-cmyk8-usswop.jpg") or pytest.skip("LORIKEET_TEST_DATA is not set")
    # Without the profile, they are 7 levels apart.
    assert np.abs(lorikeet.apply(Image.open(file)).astype(int) - lorikeet.read(file).pixels).mean() < 1


def test_a_batch_of_one_goes_into_a_folder(tagged: Path, tmp_path: Path) -> None:
    assert lorikeet.batch([tagged], tmp_path / "out")[0].output == tmp_path / "out/tagged.jpg"
    with pytest.raises(lorikeet.BatchError, match="missing"):
        lorikeet.batch(tmp_path / "missing", tmp_path / "other")


def test_a_batch_writes_the_command_lines_files_with_the_gpus_codec(gpu: lorikeet.Engine, tmp_path: Path) -> None:
    (tmp_path / "in/deep").mkdir(parents=True)
    names = ["a.jpg", "b.jpg", "deep/c.jpg"]
    for width, name in enumerate(names, 100):
        Image.fromarray(photo(width)).save(tmp_path / "in" / name)
    cli("apply", tmp_path / "in", "-o", tmp_path / "expected", "-f", "hue", "--device", "gpu", "--codec", "gpu")
    told = []
    results = gpu.batch(tmp_path / "in", tmp_path / "out", "hue", codec="gpu", on_result=told.append)
    assert [each.output for each in results] == [tmp_path / "out" / name for name in names]
    assert set(told) == set(results)
    for name, result in zip(names, results, strict=True):
        assert (result.status, result.decoder, result.encoder, result.device) == ("ok", "gpu", "gpu", gpu.device)
        assert result.output.read_bytes() == (tmp_path / "expected" / name).read_bytes()
    again = gpu.batch([tmp_path / "in"], tmp_path / "out", "hue", existing="skip")
    assert [(each.status, each.device) for each in again] == [("skipped", None)] * 3


def test_a_batch_finishes_the_rest_before_it_raises(tagged: Path, tmp_path: Path) -> None:
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.jpg").write_bytes(SAMPLE.read_bytes()[:200])
    shutil.copy(tagged, tmp_path / "in/b.jpg")
    with pytest.raises(lorikeet.BatchError, match=r"1 of 2 files failed; the first: .*a\.jpg") as caught:
        lorikeet.batch(tmp_path / "in", tmp_path / "out", format="png", name="{name}-new")
    assert [each.status for each in pickle.loads(pickle.dumps(caught.value)).results] == ["failed", "ok"]
    assert [file.name for file in (tmp_path / "out").iterdir()] == ["b-new.png"]
    with pytest.raises(ZeroDivisionError):
        lorikeet.batch(tagged, tmp_path / "one.png", on_result=lambda _: 1 / 0)
    with pytest.raises(lorikeet.BatchError, match="never replaced"):
        lorikeet.batch(tagged, tagged, existing="overwrite")
