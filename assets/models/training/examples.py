"""Training examples, drawn and spoilt on the device without waiting for it, so that a CUDA graph can replay it all."""

import itertools
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from torch import Tensor
from torch.nn import functional


def read_photos(share: Path, use: str) -> list[Image.Image]:
    rows = [line.split("\t") for line in Path(__file__).with_name("photos.tsv").read_text("utf-8").splitlines()]
    with ThreadPoolExecutor() as pool:
        return list(pool.map(lambda row: Image.open(share / row[1]).convert("RGB"), [r for r in rows if r[0] == use]))


def reduced(photo: Image.Image, factor: float, device: str) -> Tensor:
    """At half its size or less, a photo has lost its own noise and its JPEG blocks."""
    size = (round(photo.width / factor), round(photo.height / factor))
    return torch.from_numpy(np.array(photo.resize(size, Image.Resampling.LANCZOS))).to(device).permute(2, 0, 1) / 255


def cut_squares(photos: list[Image.Image], side: int, count: int, device: str) -> Tensor:
    """Every way round and from several sizes. Those with more detail are likelier, since wallpapers are mostly blur."""
    factors = (2, 2.5, 3.2, 4, 5.5)
    wanted = [(photo, f) for photo in photos for f in factors if min(photo.size) / f > side]
    with ThreadPoolExecutor() as pool:
        pictures = list(pool.map(lambda pair: reduced(pair[0], pair[1], device), wanted))
    stride = side // 4
    cut = [p.unfold(1, side, stride).unfold(2, side, stride).flatten(1, 2).transpose(0, 1).half() for p in pictures]
    detail = [(c.diff(dim=2).abs() + c.diff(dim=3).abs().transpose(2, 3)).mean((1, 2, 3)).float() for c in cut]
    # A small picture has fewer squares, but more that is new in each.
    weights = torch.cat([(0.003 + d.clamp(max=0.05)) / len(d) ** 0.5 for d in detail])
    squares = torch.cat(cut)[torch.multinomial(weights, count, replacement=True)]
    for part, (turns, mirrored) in zip(squares.chunk(8), itertools.product(range(4), (False, True)), strict=True):
        turned = part.rot90(turns, (2, 3))
        part.copy_(turned.flip(3) if mirrored else turned.clone())
    return squares


def uniform(like: Tensor, low: float, high: float, channels: int = 1) -> Tensor:
    """A value for each picture."""
    return low + (high - low) * torch.rand(len(like), channels, 1, 1, device=like.device)


def draw(squares: Tensor, count: int) -> Tensor:
    """So few photos need more colours and more edges: tones vary, and some get a piece of another pasted in."""
    device = squares.device
    first, second = (squares[torch.randint(len(squares), (count,), device=device)].float() for _ in range(2))
    shape = torch.randn(count, 1, 7, 7, device=device)
    field = functional.interpolate(shape, first.shape[2:], mode="bicubic") * first.shape[2] / 7
    cover = (field / uniform(first, 0.8, 2.5) + 0.5).clamp(0, 1) * (uniform(first, 0, 1) < 0.3)
    picture = torch.lerp(first, second, cover).clamp(1e-4, 1)
    order = uniform(picture, 0, 1, 3).argsort(1).expand_as(picture)
    picture = torch.where(uniform(picture, 0, 1) < 0.5, picture.gather(1, order), picture)
    picture = torch.lerp(picture.mean(1, keepdim=True), picture, uniform(picture, 0.4, 1.15)).clamp(1e-4, 1)
    return (picture ** uniform(picture, 0.6, 1.15) * uniform(picture, 0.85, 1.25)).clamp(0, 1)


def rounded(picture: Tensor) -> Tensor:
    return (picture.clamp(0, 1) * 255).round() / 255


def blurred(x: Tensor, amount: Tensor) -> Tensor:
    """By [1 2 1] each way, for an amount of 1."""
    x = torch.lerp(x, (x.roll(1, 2) + x.roll(-1, 2)) / 2, amount / 2)
    return torch.lerp(x, (x.roll(1, 3) + x.roll(-1, 3)) / 2, amount / 2)


def noise_level(noise: Tensor) -> Tensor:
    """As the engine measures it: the stronger of the diagonal Haar details at two scales. White noise has its sigma."""

    def detail(x: Tensor) -> Tensor:
        diagonal = (x[..., ::2, ::2] + x[..., 1::2, 1::2] - x[..., ::2, 1::2] - x[..., 1::2, ::2]) / 2
        return diagonal.square().mean((1, 2, 3), keepdim=True).sqrt()

    return torch.maximum(detail(noise), detail(2 * functional.avg_pool2d(noise, 2)))


def camera_noise(clean: Tensor) -> Tensor:
    """Demosaicing and JPEG smear it, more in colour than in brightness; and its strength follows the signal."""
    white = torch.randn_like(clean)
    grey = white.mean(1, keepdim=True)
    smear = uniform(clean, 0, 1)
    color = blurred(blurred(white - grey, smear.sqrt()), uniform(clean, 0, 1))
    noise = blurred(grey, smear) + color * uniform(clean, 0.3, 1.5) * uniform(clean, 0.8, 1.2, 3)
    strength = (clean + uniform(clean, 0.05, 0.5)) ** uniform(clean, -0.5, 0.5)
    noise = noise * strength
    # The engine measures where the noise is weakest, so that it is often stronger than it is said to be.
    return noise / noise_level(noise) * uniform(clean, 0.95, 1.35)


def with_noise(clean: Tensor) -> tuple[Tensor, Tensor]:
    is_camera = uniform(clean, 0, 1) < 0.35
    sigma = torch.where(is_camera, 0.5 + 24 * uniform(clean, 0, 1) ** 1.5, uniform(clean, 0.5, 52))
    noise = torch.where(is_camera, camera_noise(clean), torch.randn_like(clean))
    return rounded(clean + noise * sigma / 255), sigma.flatten()


def shrunk(picture: Tensor, scale: int) -> Tensor:
    return rounded(functional.interpolate(picture, scale_factor=1 / scale, mode="bicubic", antialias=True))
