"""The GPU's compute alone, from 8-bit pixels in its memory to the same."""

import re
from collections.abc import Callable

import cupy
import numpy as np
import torch
import torchvision.transforms.v2.functional as vision
from cupyx.scipy import ndimage
from PIL import Image
from torchvision.io import decode_jpeg, encode_jpeg, read_file

from performance import torch_filters
from performance.clock import Work, gpu_ms, wall_ms
from performance.page import Row
from performance.setup import HEIGHT, WIDTH, Setup, step_options


def row(setup: Setup, work: str, steps: list[str], peers: dict[str, Work], *source: object) -> Row:
    timing = setup.bench("--device", "gpu", "--no-cpu", *step_options(steps), *source)["rows"][0]
    limit = next(step["gpu_limit"] for step in timing["steps"] if step["gpu_limit"])
    nearness = f"{limit['share']:.0%} of {limit['bound']}"
    return Row(work, {"Lorikeet": timing["gpu_ms"], "Limit": nearness}, {n: gpu_ms(peer) for n, peer in peers.items()})


def check_same_work(setup: Setup, planar: torch.Tensor, steps: list[str], theirs: torch.Tensor) -> None:
    source, result = setup.folder / "in.tif", setup.folder / "out.tif"
    Image.fromarray(planar.permute(1, 2, 0).cpu().numpy()).save(source)
    setup.run("cli", "apply", source, "-o", result, "--overwrite", *step_options(steps))
    difference = np.abs(np.asarray(Image.open(result), np.int16) - theirs.permute(1, 2, 0).cpu().numpy()).max()
    if difference > 2:
        raise ArithmeticError(f"the peer of {steps} is {difference} levels away")


def filter_rows(setup: Setup) -> list[Row]:
    planar = decode_jpeg(read_file(str(setup.photo)), device="cuda").contiguous()
    planes = [plane.clone() for plane in planar]
    array = cupy.asarray(planar)
    small_blur = torch_filters.compiled_blur(4)
    large_blur = torch_filters.blur_by_products(50, HEIGHT, WIDTH)
    check_same_work(setup, planar, torch_filters.CHAIN, torch.stack(torch_filters.chain(*planes)))
    check_same_work(setup, planar, ["blur:sigma=4"], small_blur(planar))

    def cupy_blur(sigma: int) -> Work:
        return lambda: ndimage.gaussian_filter(array, (0, sigma, sigma), mode="nearest", truncate=3.5)

    races: dict[str, dict[str, Work]] = {
        "hue": {
            "`torch.compile`": lambda: torch_filters.hue(*planes),
            "torchvision": lambda: vision.adjust_hue(planar, 0.1),
        },
        "blur:sigma=4": {"`torch.compile`": lambda: small_blur(planar), "CuPy": cupy_blur(4)},
        "blur:sigma=50": {"Two fp16 matrix products": lambda: large_blur(planar), "CuPy": cupy_blur(50)},
        "median:radius=2": {"CuPy": lambda: ndimage.median_filter(array, (1, 5, 5), mode="nearest")},
        "resize:scale=0.25": {"`torch.compile`, bicubic": lambda: torch_filters.quarter(planar)},
        "denoise": {},
    }
    chain: dict[str, Work] = {"`torch.compile`": lambda: torch_filters.chain(*planes)}
    return [
        row(setup, "Eight colour steps", torch_filters.CHAIN, chain),
        *(row(setup, f"`{step}`", [step], peers) for step, peers in races.items()),
        row(setup, "`upscale:scale=2` of 12 megapixels", ["upscale:scale=2"], {}, "--size", "4000x3000"),
        *(
            row(setup, f"`{step}`", [step], {}, setup.raw_file, "--size", f"{WIDTH}x{HEIGHT}")
            for step in ("develop:demosaic=fast", "develop:demosaic=network")
        ),
    ]


def jpeg_rows(setup: Setup) -> list[Row]:
    """Wall time for each photo of a batch."""
    ours = dict(re.findall(r"(.*): ([0-9.]+) ms", setup.run("jpeg-bench", setup.photo)))
    data = read_file(str(setup.photo))
    pixels = decode_jpeg(data, device="cuda")
    calls: dict[str, Callable[[int], object]] = {
        "Decoding a JPEG": lambda count: decode_jpeg([data] * count, device="cuda"),
        "Encoding a JPEG": lambda count: encode_jpeg([pixels] * count, quality=90),
    }

    def each_ms(call: Callable[[int], object], count: int) -> float:
        return wall_ms(lambda: (call(count), torch.cuda.synchronize())) / count

    return [
        Row(work, {"Lorikeet": float(ours[work])}, {"nvJPEG": min(each_ms(call, count) for count in (1, 16, 64))})
        for work, call in calls.items()
    ]


def measure(setup: Setup) -> list[Row]:
    return filter_rows(setup) + jpeg_rows(setup)
