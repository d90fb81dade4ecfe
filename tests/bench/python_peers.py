"""Times the Python package beside OpenCV, Pillow, pyvips and torchvision, from array to array, for docs/python.md.

Usage: python3 tests/bench/python_peers.py cpu|gpu

It needs those packages and Lorikeet's wheel. `cpu` keeps to two cores; `gpu` needs one that PyTorch can use too.
"""

import os
import sys

# Before any library counts the cores.
if sys.argv[1:] == ["cpu"]:
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeAlias

import cv2
import numpy as np
import pyvips
import torch
import torch._inductor.config
from numpy.typing import NDArray
from performance.clock import wall_ms
from performance.page import Page, markdown, text
from PIL import Image, ImageFilter
from torchvision.transforms.v2 import functional

import lorikeet

Step: TypeAlias = Callable[[Any], Any]
Pixels: TypeAlias = NDArray[np.uint8]
SOURCE = Path(__file__).parents[2]
LEVELS = np.arange(256, dtype=np.uint8)
TURNED = LEVELS + np.uint8(26)
BRIGHTER = lorikeet.Engine("cpu").apply(LEVELS[None], "exposure:stops=1")[0]


@dataclass(frozen=True)
class Work:
    step: str
    opencv: Step
    pillow: Step
    vips: Step
    torchvision: Step | None


class Reusing:
    """An OpenCV function that writes into its last result, since fresh memory would cost it more than the work."""

    def __init__(self, function: Callable[..., Any], *arguments: object, **options: object) -> None:
        self.call: Callable[[object, object], object] = lambda source, last: function(
            source, *arguments, dst=last, **options
        )
        self.last: object = None

    def __call__(self, source: object) -> object:
        self.last = self.call(source, self.last)
        return self.last


def in_turn(*steps: Step) -> Step:
    def run(picture: object) -> object:
        for step in steps:
            picture = step(picture)
        return picture

    return run


def works() -> list[Work]:
    hue_table = np.dstack([TURNED, LEVELS, LEVELS])
    vips_tables = [pyvips.Image.new_from_array(table) for table in (hue_table, BRIGHTER[None])]
    hue = Work(
        "hue:degrees=36",
        in_turn(
            Reusing(cv2.cvtColor, cv2.COLOR_RGB2HSV_FULL),
            Reusing(cv2.LUT, hue_table),
            Reusing(cv2.cvtColor, cv2.COLOR_HSV2RGB_FULL),
        ),
        lambda image: image.convert("HSV").point(hue_table[0].T.ravel().tolist()).convert("RGB"),
        lambda image: image.sRGB2HSV().maplut(vips_tables[0]).copy(interpretation="hsv").HSV2sRGB(),
        lambda planes: functional.adjust_hue(planes, 0.1),
    )
    blur = Work(
        "blur:sigma=4",
        Reusing(cv2.GaussianBlur, (0, 0), 4),
        lambda image: image.filter(ImageFilter.GaussianBlur(4)),
        lambda image: image.gaussblur(4, min_ampl=0.01),
        lambda planes: functional.gaussian_blur(functional.gaussian_blur(planes, [25, 1], [4.0]), [1, 25], [4.0]),
    )
    resize = Work(
        "resize:scale=0.25",
        Reusing(cv2.resize, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA),
        lambda image: image.resize((image.width // 4, image.height // 4), Image.Resampling.LANCZOS),
        lambda image: image.resize(0.25),
        lambda planes: functional.resize(
            planes, [n // 4 for n in planes.shape[1:]], functional.InterpolationMode.BICUBIC
        ),
    )
    table = {device: torch.from_numpy(BRIGHTER).to(device) for device in ["cpu"] + ["cuda"] * torch.cuda.is_available()}
    exposure = Work(
        "exposure:stops=1",
        Reusing(cv2.LUT, BRIGHTER),
        lambda image: image.point(BRIGHTER.tolist() * 3),
        lambda image: image.maplut(vips_tables[1]),
        lambda planes: table[planes.device.type][planes.int()],
    )
    median = Work(
        "median:radius=2",
        Reusing(cv2.medianBlur, 5),
        lambda image: image.filter(ImageFilter.MedianFilter(5)),
        lambda image: image.median(5),
        None,
    )
    three = [hue, blur, resize]
    peers = ("opencv", "pillow", "vips", "torchvision")
    chain = Work(
        " ".join(each.step for each in three), *(in_turn(*(getattr(w, peer) for w in three)) for peer in peers)
    )
    return [hue, exposure, blur, median, resize, chain]


def torch_forms(step: Step, device: str) -> list[Step]:
    """Eager, compiled, and compiled for planes. To and from a GPU, pixels go through pinned memory."""

    def whole(pixels: torch.Tensor) -> torch.Tensor:
        return step(pixels.permute(2, 0, 1)).permute(1, 2, 0).contiguous()

    def on_arrays(form: Step) -> Step:
        def through_gpu(pixels: object) -> object:
            given = torch.from_numpy(pixels)
            made = form(torch.empty_like(given, pin_memory=True).copy_(given).cuda(non_blocking=True))
            return torch.empty_like(made, device="cpu", pin_memory=True).copy_(made).numpy()

        return through_gpu if device == "gpu" else lambda pixels: form(torch.from_numpy(pixels)).numpy()

    torch.compiler.reset()
    compiled = torch.compile(step, dynamic=False)

    def on_planes(pixels: torch.Tensor) -> torch.Tensor:
        return compiled(pixels.permute(2, 0, 1).contiguous()).permute(1, 2, 0).contiguous()

    return [on_arrays(form) for form in (whole, torch.compile(whole, dynamic=False), on_planes)]


def through_vips(step: Step, out: Pixels) -> Step:
    def wrapped(pixels: Pixels) -> pyvips.Image:
        return pyvips.Image.new_from_memory(pixels.data, pixels.shape[1], pixels.shape[0], 3, "uchar")

    def run(pixels: Pixels) -> Pixels:
        step(wrapped(pixels).copy(interpretation="srgb")).write(wrapped(out))
        return out

    return run


def peer_ms(forms: list[Step], pixels: Pixels, ours: Pixels) -> float | str:
    times = []
    for form in forms:
        start = time.perf_counter()
        made = form(pixels)
        first_ms = 1000 * (time.perf_counter() - start)
        if (apart := np.abs(made.astype(np.int16) - ours).mean()) > 3:
            raise ValueError(f"a peer does other work: it is {apart:.1f} levels from ours on average")
        # Only PyTorch, which has several forms, spends seconds on warming up.
        times.append(first_ms if first_ms > 10_000 and len(forms) == 1 else wall_ms(partial(form, pixels)))
    return min(times) if times else ""


def own_ms(engine: lorikeet.Engine, pixels: Pixels, steps: list[str]) -> list[float]:
    """A call, and the engine alone. They take turns, so that a change of the computer's pace meets both."""
    calls, alone = [], []
    for _ in range(3):
        timing = engine.bench(pixels, *steps)
        alone.append(timing.end_to_end_unpooled_ms or timing.cpu_ms or 0)
        calls.append(wall_ms(partial(engine.apply, pixels, *steps)))
    return [statistics.median(calls), statistics.median(alone)]


def line(label: str, work: Work, pixels: Pixels, device: str) -> list[str]:
    steps, engine = work.step.split(), lorikeet.Engine(device)
    ours = engine.apply(pixels, *steps)
    cells: list[float | str] = [*own_ms(engine, pixels, steps)]
    if device == "gpu":
        cells.append(wall_ms(partial(engine.apply, engine.upload(pixels), *steps)))
        cells.append(wall_ms(partial(lorikeet.Engine("cpu").apply, pixels, *steps)))
    peers = [
        [work.opencv],
        [in_turn(Image.fromarray, work.pillow, np.asarray)],
        [through_vips(work.vips, np.empty_like(ours))],
        torch_forms(work.torchvision, device) if work.torchvision else [],
    ]
    cells += [peer_ms(forms, pixels, ours) for forms in peers]
    print(label, *map(text, cells), sep="\t", flush=True)
    return [label, *map(text, cells)]


def main(device: str) -> None:
    pyvips.cache_set_max(0)
    # Its workers would still be starting while the next row is timed.
    torch._inductor.config.compile_threads = 1
    sample = lorikeet.read(SOURCE / "assets/sample/dandelions.jpg")
    large, small = (
        lorikeet.apply(sample, f"resize:width={width},height={height},keep-aspect=false", "grain").pixels
        for width, height in [(6000, 4000), (64, 64)]
    )
    lines = [line("The three in turn" if " " in w.step else f"`{w.step}`", w, large, device) for w in works()]
    lines.append(line("`hue` on 64x64", works()[0], small, device))
    own = ["Lorikeet", "The engine alone"] + ["As a `DeviceImage`", "Lorikeet's CPU"] * (device == "gpu")
    cpuinfo = Path("/proc/cpuinfo").read_text()
    processor = cpuinfo.split("model name")[1].splitlines()[0].strip("\t: ")
    machine = f"an {lorikeet.Engine(device).device} and " * (device == "gpu")
    vips = f"{pyvips.version(0)}.{pyvips.version(1)}"
    caption = (
        f"On {machine}{len(os.sched_getaffinity(0))} threads of {processor}, with OpenCV {cv2.__version__}, Pillow "
        f"{version('pillow')}, libvips {vips} and torchvision {version('torchvision')}:"
    )
    table = markdown(["Work", *own, "OpenCV", "Pillow", "pyvips", "torchvision"], lines)
    Page(SOURCE / "docs/python.md").put("gpu" if device == "gpu" else "two cores", f"{caption}\n\n{table}")


if __name__ == "__main__":
    if sys.argv[1:] not in (["cpu"], ["gpu"]):
        sys.exit(__doc__)
    main(sys.argv[1])
