"""What a photographer waits for: from a file in the system's cache to a file on the disk."""

import os
import shutil
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import torch
from torchvision.io import decode_jpeg, encode_jpeg, read_file

from performance.clock import wall_ms
from performance.page import Row
from performance.setup import CORES, Setup, step_options
from performance.torch_filters import CHAIN, chain

BATCH = 300
ALL_CORES = f"{len(CORES)} cores"
TORCH = "nvJPEG with `torch.compile`"
VIPS = "libvips with no edit"


def edit_with_torch(files: list[Path]) -> list[torch.Tensor]:
    photos = decode_jpeg([read_file(str(file)) for file in files], device="cuda")
    edited = [torch.stack(chain(*photo)) for photo in photos]
    torch.cuda.synchronize()  # The encoder has a stream of its own.
    return [encoded.cpu() for encoded in encode_jpeg(edited, quality=90)]


def store(file: Path, encoded: torch.Tensor) -> None:
    with file.open("wb") as output:
        output.write(encoded.numpy().data)
        output.flush()
        os.fsync(output.fileno())


def torch_batch_ms(files: list[Path], output: Path) -> float:
    """For each file. Other threads write while the GPU works on the next 16."""
    edit_with_torch(files[:16])
    start = time.perf_counter()
    with ThreadPoolExecutor(8) as writers:
        stored = [
            writers.submit(store, output / file.name, encoded)
            for first in range(0, len(files), 16)
            for file, encoded in zip(files[first:], edit_with_torch(files[first : first + 16]), strict=False)
        ]
    for each in stored:
        each.result()
    return 1000 * (time.perf_counter() - start) / len(files)


class Exports:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        (setup.folder / "shoot").mkdir()
        self.shoot = [setup.folder / f"shoot/{number}.jpg" for number in range(BATCH)]
        for file in self.shoot:
            file.hardlink_to(setup.photo)

    def output(self) -> Path:
        folder = self.setup.folder / "out"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        return folder

    def one(self, work: str, file: Path, steps: list[str], peers: dict[str, float]) -> Row:
        options = [file, "--format", "jpg", *step_options(steps)]
        both = self.setup.bench(*options, "--device", "gpu")["rows"][0]
        few = self.setup.bench(*options, "--device", "cpu", cores=2)["rows"][0]
        times = (both["gpu_file_to_file_ms"], both["cpu_file_to_file_ms"], few["file_to_file_ms"])
        return Row(work, dict(zip(("GPU", ALL_CORES, "2 cores"), times, strict=True)), peers)

    def command_ms(self, count: int, device: str, steps: list[str], cores: int | None = None) -> float:
        """For each file, with the program's start."""
        options = ["-o", f"{self.output()}/", "--device", device, *step_options(steps)]
        start = time.perf_counter()
        self.setup.run("cli", "apply", *self.shoot[:count], *options, cores=cores)
        return 1000 * (time.perf_counter() - start) / count

    def vips_ms(self, count: int) -> float:
        return float(self.setup.run("vips-copy", self.output(), *self.shoot[:count])) / count

    def rows(self) -> list[Row]:
        photo, result = self.setup.photo, self.setup.folder / "torch.jpg"
        single = {
            TORCH: wall_ms(lambda: store(result, edit_with_torch([photo])[0])),
            VIPS: statistics.median(self.vips_ms(1) for _ in range(3)),
        }
        cold = {on: statistics.median(self.command_ms(1, on, CHAIN) for _ in range(3)) for on in ("gpu", "cpu")}
        denoised = self.setup.bench(photo, "-f", "denoise", "--device", "gpu", "--no-cpu")["rows"][0]["file_to_file_ms"]
        return [
            self.one("A JPEG, with eight colour steps", photo, CHAIN, single),
            Row(
                f"Each of {BATCH} such JPEGs in a batch",
                {
                    "GPU": self.command_ms(BATCH, "gpu", CHAIN),
                    ALL_CORES: self.command_ms(6 * len(CORES), "cpu", CHAIN),
                    "2 cores": self.command_ms(8, "cpu", CHAIN, cores=2),
                },
                {TORCH: torch_batch_ms(self.shoot, self.output()), VIPS: self.vips_ms(6 * len(CORES))},
            ),
            Row("One such JPEG, with the program's start", {"GPU": cold["gpu"], ALL_CORES: cold["cpu"]}),
            self.one("A RAW file, developed", self.setup.raw_file, ["develop"], {}),
            Row("A JPEG, denoised", {"GPU": denoised, ALL_CORES: self.command_ms(1, "cpu", ["denoise"])}),
        ]


def measure(setup: Setup) -> list[Row]:
    return Exports(setup).rows()
