"""Times Lorikeet's GPU compute beside PyTorch, torchvision and CuPy on an NVIDIA GPU, in one run.

Usage: python3 tests/bench/gpu_peers.py path/to/lorikeet-cli

Every side starts and ends with 24 megapixels of 8-bit colour in GPU memory. The peers get three channels, in
whichever layout suits them better; Lorikeet moves four.
"""

import json
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cupy
import numpy as np
import torch
import torchvision.transforms.v2.functional as vision
from cupyx.scipy import ndimage
from PIL import Image

WIDTH, HEIGHT = 6000, 4000
CHAIN = [
    "exposure:stops=0.3",
    "contrast:amount=1.1",
    "levels:black=0.02,white=0.98,gamma=1.1",
    "hue:degrees=10",
    "saturation:amount=1.2",
    "vibrance:amount=0.3",
    "sepia:mix=0.2",
    "vignette",
]
SEPIA = [(0.393, 0.769, 0.189), (0.349, 0.686, 0.168), (0.272, 0.534, 0.131)]

Planes = list[torch.Tensor]
Peer = Callable[[], object]


def gpu_ms(run: Peer) -> float:
    """The median by CUDA events. CuPy and PyTorch share the default stream."""
    run()
    times: list[float] = []
    while len(times) < 3 or (len(times) < 100 and sum(times) < 300):
        start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
        # Keeps the GPU busy while Python launches the work, so that launching is not timed.
        torch.cuda._sleep(1_000_000)
        start.record()
        run()
        end.record()
        end.synchronize()
        times.append(start.elapsed_time(end))
    return statistics.median(times)


def extremes(c: Planes) -> tuple[torch.Tensor, torch.Tensor]:
    return torch.minimum(torch.minimum(c[0], c[1]), c[2]), torch.maximum(torch.maximum(c[0], c[1]), c[2])


def turn_hue(c: Planes, degrees: float) -> Planes:
    r, g, b = c
    low, high = extremes(c)
    chroma = high - low
    scaled = torch.where(r == high, g - b, torch.where(g == high, b - r + 2 * chroma, r - g + 4 * chroma))
    turns = scaled / (6 * chroma + 1e-20) + degrees / 360
    sixths = 6 * (turns - turns.floor())
    ramps = [(sixths - 3).abs() - 1, 2 - (sixths - 2).abs(), 2 - (sixths - 4).abs()]
    return [low + chroma * ramp.clamp(0, 1) for ramp in ramps]


def saturate(c: Planes, amount: torch.Tensor | float) -> Planes:
    grey = 0.2126 * c[0] + 0.7152 * c[1] + 0.0722 * c[2]
    return [grey + (x - grey) * amount for x in c]


def tone(x: torch.Tensor) -> torch.Tensor:
    """Exposure, contrast and levels."""
    light = torch.where(x <= 0.04045, x / 12.92, ((x + 0.055) / 1.055) ** 2.4) * 2**0.3
    x = torch.where(light <= 0.0031308, light * 12.92, 1.055 * light ** (1 / 2.4) - 0.055)
    return ((((x - 0.5) * 1.1 + 0.5) - 0.02) / 0.96).clamp(0, 1) ** (1 / 1.1)


def chain(r: torch.Tensor, g: torch.Tensor, b: torch.Tensor) -> Planes:
    """CHAIN on separate planes, the form that torch.compile turns into a single kernel."""
    c = saturate(turn_hue([tone(x.float() / 255) for x in (r, g, b)], 10), 1.2)
    low, high = extremes(c)
    c = saturate(c, 1 + 0.3 * (1 - (high - low).clamp(0, 1)))
    c = [0.8 * x + 0.2 * (w[0] * c[0] + w[1] * c[1] + w[2] * c[2]) for x, w in zip(c, SEPIA, strict=True)]
    across, down = ((torch.arange(n, device=r.device) - (n - 1) / 2) / n for n in (WIDTH, HEIGHT))
    t = (((2 * (across[None] ** 2 + down[:, None] ** 2)).sqrt() - 0.4) / 0.6).clamp(0, 1)
    return [((x * (1 - 0.5 * t * t * (3 - 2 * t))).clamp(0, 1) * 255 + 0.5).to(torch.uint8) for x in c]


def lorikeet(cli: str, arguments: list[str], steps: list[str]) -> str:
    options = [part for step in steps for part in ("-f", step)]
    command = [cli, *arguments, *options, "--device", "gpu", "--json"]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def peers_by_steps(planar: torch.Tensor) -> list[tuple[list[str], dict[str, list[Peer]]]]:
    interleaved = planar.permute(1, 2, 0).contiguous().permute(2, 0, 1)
    array = cupy.asarray(planar)
    compiled = torch.compile(chain)
    planes = [plane.clone() for plane in planar]

    def in_both_layouts(function: Callable[..., object], *arguments: object) -> list[Peer]:
        return [lambda: function(planar, *arguments), lambda: function(interleaved, *arguments)]

    def blur(sigma: int) -> dict[str, list[Peer]]:
        peers: dict[str, list[Peer]] = {
            "CuPy": [lambda: ndimage.gaussian_filter(array, (0, sigma, sigma), mode="nearest", truncate=3.5)]
        }
        if sigma < 10:  # torchvision's blur is not separable, and takes seconds beyond this.
            peers["torchvision"] = in_both_layouts(vision.gaussian_blur, [7 * sigma + 1] * 2, [float(sigma)] * 2)
        return peers

    quarter = [HEIGHT // 4, WIDTH // 4]
    return [
        (["hue"], {"torchvision": in_both_layouts(vision.adjust_hue, 0.1)}),
        (CHAIN, {"torch.compile": [lambda: compiled(*planes)]}),
        (["blur:sigma=4"], blur(4)),
        (["blur:sigma=50"], blur(50)),
        (["median:radius=2"], {"CuPy": [lambda: ndimage.median_filter(array, (1, 5, 5), mode="nearest")]}),
        (["bilateral:radius=4"], {}),
        (
            ["resize:scale=0.25"],
            {"torchvision bicubic": in_both_layouts(vision.resize, quarter, vision.InterpolationMode.BICUBIC)},
        ),
    ]


def main(cli: str, folder: Path) -> None:
    pixels = np.random.default_rng(0).integers(0, 256, (HEIGHT, WIDTH, 3), dtype=np.uint8)
    source, result = str(folder / "in.tif"), str(folder / "out.tif")
    Image.fromarray(pixels).save(source)
    planar = torch.from_numpy(pixels).cuda().permute(2, 0, 1).contiguous()
    print(f"{torch.cuda.get_device_name()}; PyTorch {torch.__version__}; CuPy {cupy.__version__}")

    lorikeet(cli, ["apply", source, "-o", result], CHAIN)
    theirs = torch.stack(chain(*planar), dim=2).cpu().numpy().astype(int)
    print(f"The two chains differ by at most {np.abs(np.asarray(Image.open(result)) - theirs).max()} of 255")

    print("| Steps | Dispatches | Lorikeet | Peers | Difference from the CPU |")
    for steps, peers in peers_by_steps(planar):
        row: dict[str, Any] = json.loads(lorikeet(cli, ["bench", source], steps))["rows"][0]
        times = ", ".join(f"{name} {min(map(gpu_ms, runs)):.3g}" for name, runs in peers.items())
        name = steps[0] if len(steps) == 1 else f"{len(steps)} colour steps"
        print(f"| {name} | {len(row['passes'])} | {row['gpu_ms']:.3g} | {times} | {row['max_diff']} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], Path(scratch))
