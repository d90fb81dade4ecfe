"""Measures `develop` through the command line.

Usage: python3 tests/bench/raw_peers.py path/to/lorikeet-cli quality FOLDER_OF_PHOTOS
       python3 tests/bench/raw_peers.py path/to/lorikeet-cli speed OUTPUT_FOLDER

quality  PSNR as in the papers on demosaicing, beside LibRaw's default
speed    a DNG of 24 megapixels to JPEG on the CPU, beside darktable-cli and rawtherapee-cli

It needs NumPy, Pillow and tifffile, and for `quality` rawpy.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import TypeAlias

import numpy as np
import tifffile
from numpy.typing import NDArray
from PIL import Image

Floats: TypeAlias = NDArray[np.float64]

SAMPLE = Path(__file__).parents[2] / "assets/sample/dandelions.jpg"
XYZ_TO_SRGB = np.array([[3.2406, -1.5372, -0.4986], [-0.9689, 1.8758, 0.0415], [0.0557, -0.2040, 1.0570]])
BAYER = np.array([[0, 1], [1, 2]])
X_TRANS = np.array([list(map(int, row)) for row in ["110112", "112110", "201021", "112110", "110112", "021201"]])


def to_linear(encoded: Floats) -> Floats:
    return np.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)


def write_dng(file: Path, light: Floats, pattern: NDArray[np.int64], to_camera: Floats) -> None:
    """`to_camera` takes linear sRGB to what the sensor measures."""
    rows, columns = np.indices(light.shape[:2], sparse=True)
    samples = (light @ to_camera.T)[rows, columns, pattern[rows % len(pattern), columns % len(pattern)]]

    def fractions(values: Floats) -> list[int]:
        return [part for value in values.flat for part in (round(value * 10_000), 10_000)]

    tags = [
        (271, "s", 0, "Lorikeet"),
        (272, "s", 0, "Benchmark"),
        (33421, "H", 2, pattern.shape),
        (33422, "B", pattern.size, bytes(pattern.astype(np.uint8))),
        (50706, "B", 4, bytes([1, 4, 0, 0])),
        (50708, "s", 0, "Lorikeet Benchmark"),
        (50717, "I", 1, 65535),
        (50721, "2i", 9, fractions(to_camera @ XYZ_TO_SRGB)),
        (50728, "2I", 3, fractions(to_camera.sum(1))),
        (50778, "H", 1, 21),
    ]
    stored = np.round(samples.clip(0, 1) * 65535).astype(np.uint16)
    tifffile.imwrite(file, stored, photometric="cfa", extratags=tags, metadata=None, subfiletype=0)


def write_camera_file(file: Path, pattern: NDArray[np.int64] = BAYER) -> None:
    """The sample at 24 megapixels, with a camera's pale colours, its noise and some clipped highlights."""
    photo = Image.open(SAMPLE).resize((6000, 4000), Image.Resampling.LANCZOS)
    light = 0.7 * to_linear(np.arange(256) / 255)[np.asarray(photo)]
    light += 0.6 * light**6
    light += np.random.default_rng(1).normal(0, 0.006, (4000, 6000, 1)) * np.sqrt(light)
    mixing = np.array([[0.62, 0.31, 0.07], [0.1, 0.72, 0.18], [0.03, 0.3, 0.67]])
    write_dng(file, light, pattern, np.diag([0.48, 1, 0.68]) @ mixing)


def psnr(made: Floats, wanted: Floats) -> float:
    return float(-10 * np.log10(np.mean((made.clip(0, 1) - wanted)[10:-10, 10:-10] ** 2)))


def quality(cli: str, photos: Path, folder: Path) -> None:
    import rawpy

    wanted = {file.stem: np.asarray(Image.open(file).convert("RGB")) / 255 for file in sorted(photos.iterdir())}
    for name, pattern in (("Bayer", BAYER), ("X-Trans", X_TRANS)):
        files = [folder / f"{stem}.dng" for stem in wanted]
        for file in files:
            write_dng(file, wanted[file.stem], pattern, np.eye(3))
        linear = {"gamma": (1, 1), "no_auto_bright": True, "output_bps": 16, "use_camera_wb": True}
        made = {"LibRaw": [rawpy.imread(str(file)).postprocess(**linear) / 65535 for file in files]}
        for method in ("fast", "network"):
            step = f"develop:tone=none,highlights=clip,demosaic={method}"
            output = folder / name / method
            command: list[str | Path] = [cli, "apply", *files, "-o", output, "--format", "tif", "-f", step]
            subprocess.run(command, check=True, capture_output=True)
            made[method] = [to_linear(tifffile.imread(output / f"{stem}.tif") / 65535) for stem in wanted]
        means = {method: statistics.mean(map(psnr, results, wanted.values())) for method, results in made.items()}
        print(name, *(f"{method} {mean:.2f} dB" for method, mean in means.items()), sep=", ", flush=True)


def speed(cli: str, results: Path, folder: Path) -> None:
    raw = folder / "shot.dng"
    write_camera_file(raw)
    settings = ["--configdir", str(folder), "--library", ":memory:", "--conf", "plugins/imageio/format/jpeg/quality=90"]
    commands: dict[str, list[str | Path]] = {
        "Lorikeet": [cli, "apply", raw, "-o", results / "Lorikeet.jpg", "-f", "develop", "--device", "cpu"],
        "darktable": ["darktable-cli", raw, results / "darktable.jpg", "--core", *settings],
        "RawTherapee": ["rawtherapee-cli", "-o", results / "RawTherapee.jpg", "-d", "-j90", "-c", raw],
    }
    times: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(3):
        for name, command in commands.items():
            (results / f"{name}.jpg").unlink(missing_ok=True)
            start = time.perf_counter()
            subprocess.run(command, check=True, capture_output=True)
            times[name].append(time.perf_counter() - start)
    print(*(f"{name} {statistics.median(taken):.2f} s" for name, taken in times.items()), sep=", ")


if __name__ == "__main__":
    if len(sys.argv) != 4 or sys.argv[2] not in ("quality", "speed"):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        {"quality": quality, "speed": speed}[sys.argv[2]](sys.argv[1], Path(sys.argv[3]), Path(scratch))
