"""Measures the bundled networks through the command line: their PSNR on Kodak24, PolyU and Set5.

Usage: python3 tests/bench/bundled_networks.py path/to/lorikeet-cli EVAL_FOLDER [options of lorikeet-cli]

It needs NumPy and Pillow.
"""

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

Pixels: TypeAlias = NDArray[np.float64]


def cli(*arguments: str | Path) -> str:
    return subprocess.run([sys.argv[1], *arguments, *sys.argv[3:]], check=True, capture_output=True, text=True).stdout


def read(file: Path) -> Pixels:
    return np.asarray(Image.open(file).convert("RGB"), dtype=np.float64)


def psnr(a: Pixels, b: Pixels) -> float:
    return float(10 * np.log10(255**2 / max(np.mean((a - b) ** 2), 1e-6)))


def luma(pixels: Pixels, border: int) -> Pixels:
    result: Pixels = np.round(16 + pixels @ np.array([65.481, 128.553, 24.966]) / 255)
    return result[border:-border, border:-border]


def processed(files: list[Path], step: str) -> list[Pixels]:
    with tempfile.TemporaryDirectory() as folder:
        cli("apply", *files, "-o", f"{folder}/", "--format", "png", "-f", step)
        return [read(Path(folder, f"{file.stem}.png")) for file in files]


def report(name: str, values: list[float]) -> None:
    print(f"{name}: {np.mean(values):.2f} dB; the worst of {len(values)} has {min(values):.2f}", flush=True)


def denoising(kodak: Path) -> None:
    files = sorted(kodak.glob("*.png"))
    clean = [read(file) for file in files]
    random = np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as folder:
        noisy = [Path(folder, file.name) for file in files]
        for pixels, file in zip(clean, noisy, strict=True):
            spoilt = np.clip(np.round(pixels + random.normal(0, 25, pixels.shape)), 0, 255)
            Image.fromarray(spoilt.astype(np.uint8)).save(file, compress_level=1)
        for step in ("denoise:sigma=25", "denoise"):
            report(f"Kodak24, sigma 25, {step}", list(map(psnr, processed(noisy, step), clean)))
    report("Kodak24, clean, denoise", list(map(psnr, processed(files, "denoise"), clean)))


def real_denoising(polyu: Path) -> None:
    files = sorted(polyu.glob("*_real.JPG"))
    means = [read(file.with_name(file.name.replace("_real", "_mean"))) for file in files]
    for step in ("denoise", "denoise:sigma=10"):
        report(f"PolyU, {step}", list(map(psnr, processed(files, step), means)))


def upscaling_jpegs(kodak: Path) -> None:
    """Each photo is reduced by each kernel. Every other is then sharpened, and the qualities go round from 70 to 90."""
    photos = [Image.open(file).convert("RGB") for file in sorted(kodak.glob("*.png"))]
    kernels = (Image.Resampling.BOX, Image.Resampling.BILINEAR, Image.Resampling.LANCZOS)
    cases = [(photo, kernel) for photo in photos for kernel in kernels]
    for scale in (2, 4):
        with tempfile.TemporaryDirectory() as folder:
            files = [Path(folder, f"{i}.jpg") for i in range(len(cases))]
            for i, (photo, kernel) in enumerate(cases):
                small = photo.resize((photo.width // scale, photo.height // scale), kernel)
                (small.filter(ImageFilter.UnsharpMask(1, 60, 0)) if i % 2 else small).save(
                    files[i], quality=70 + i % 5 * 5
                )
            gains = []
            for (photo, _), file, made in zip(cases, files, processed(files, f"upscale:scale={scale}"), strict=True):
                wanted = np.asarray(photo, np.float64)
                plain = np.asarray(Image.open(file).resize(photo.size, Image.Resampling.LANCZOS), np.float64)
                gains.append(psnr(made, wanted) - psnr(plain, wanted))
        report(f"Kodak24 as JPEGs, upscale:scale={scale}, above Lanczos", gains)


def upscaling(set5: Path) -> None:
    for scale in (2, 4):
        files = sorted(set5.glob(f"x{scale}/*_LR.png"))
        wanted = [luma(read(file.with_name(file.name.replace("LR", "HR"))), scale) for file in files]
        for step in (f"upscale:scale={scale}", f"resize:scale={scale},method=cubic"):
            report(f"Set5, {step}", list(map(psnr, [luma(made, scale) for made in processed(files, step)], wanted)))


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    upscaling(Path(sys.argv[2], "Set5"))
    upscaling_jpegs(Path(sys.argv[2], "Kodak24"))
    denoising(Path(sys.argv[2], "Kodak24"))
    real_denoising(Path(sys.argv[2], "PolyU"))
