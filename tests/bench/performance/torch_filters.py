"""Lorikeet's filters in the forms that PyTorch runs fastest. All take and give planes of 8 bits."""

from collections.abc import Callable
from typing import TypeAlias

import torch
from torch.nn import functional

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

Planes: TypeAlias = list[torch.Tensor]


def to_bytes(levels: torch.Tensor) -> torch.Tensor:
    return (levels.clamp(0, 255) + 0.5).to(torch.uint8)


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


@torch.compile(dynamic=False)
def chain(r: torch.Tensor, g: torch.Tensor, b: torch.Tensor) -> Planes:
    """CHAIN on separate planes, the form that torch.compile turns into a single kernel."""
    c = saturate(turn_hue([tone(x.float() / 255) for x in (r, g, b)], 10), 1.2)
    low, high = extremes(c)
    c = saturate(c, 1 + 0.3 * (1 - (high - low).clamp(0, 1)))
    c = [0.8 * x + 0.2 * (w[0] * c[0] + w[1] * c[1] + w[2] * c[2]) for x, w in zip(c, SEPIA, strict=True)]
    across, down = ((torch.arange(n, device=r.device) - (n - 1) / 2) / n for n in reversed(r.shape))
    t = (((2 * (across[None] ** 2 + down[:, None] ** 2)).sqrt() - 0.4) / 0.6).clamp(0, 1)
    return [to_bytes(x * (1 - 0.5 * t * t * (3 - 2 * t)) * 255) for x in c]


@torch.compile(dynamic=False)
def hue(r: torch.Tensor, g: torch.Tensor, b: torch.Tensor) -> Planes:
    return [to_bytes(x) for x in turn_hue([x.float() for x in (r, g, b)], 36)]


def shifted(planes: torch.Tensor, axis: int, offset: int) -> torch.Tensor:
    """With the edge repeated."""
    length = planes.shape[axis]
    return planes.index_select(axis, (torch.arange(length, device=planes.device) + offset).clamp(0, length - 1))


def gaussian(sigma: int) -> torch.Tensor:
    radius = round(3.5 * sigma)
    weights = torch.exp(-0.5 * (torch.arange(-radius, radius + 1) / sigma) ** 2)
    return weights / weights.sum()


def compiled_blur(sigma: int) -> Callable[[torch.Tensor], torch.Tensor]:
    taps = gaussian(sigma).tolist()

    def along(planes: torch.Tensor, axis: int) -> torch.Tensor:
        return sum(tap * shifted(planes, axis, i - len(taps) // 2).float() for i, tap in enumerate(taps))

    # Compiled apart, since otherwise one pass is repeated for each tap of the other.
    across = torch.compile(lambda planes: along(planes, 2).half(), dynamic=False)
    down = torch.compile(lambda planes: to_bytes(along(planes, 1)), dynamic=False)
    return lambda planes: down(across(planes))


def blur_by_products(sigma: int, height: int, width: int) -> Callable[[torch.Tensor], torch.Tensor]:
    """On the matrix units, where the time does not depend on sigma."""
    taps = gaussian(sigma).cuda()

    def band(length: int) -> torch.Tensor:
        places = torch.arange(length, device="cuda")[:, None] + torch.arange(len(taps), device="cuda") - len(taps) // 2
        empty = torch.zeros(length, length, device="cuda")
        return empty.scatter_add(1, places.clamp(0, length - 1), taps.expand(length, -1)).half()

    down, across = band(height), band(width).T.contiguous()
    blur: Callable[[torch.Tensor], torch.Tensor] = torch.compile(
        lambda planes: to_bytes(down @ (planes.half() @ across)), dynamic=False
    )
    return blur


@torch.compile(dynamic=False)
def quarter(planes: torch.Tensor) -> torch.Tensor:
    """Bicubic, which has fewer taps than Lanczos."""
    return to_bytes(functional.interpolate(planes[None].float(), scale_factor=0.25, mode="bicubic", antialias=True))
