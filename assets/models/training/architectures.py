"""The bundled networks. Each takes and gives RGB from 0 to 1, and predicts only the change."""

import torch
from torch import Tensor, nn
from torch.nn import functional

WIDTH = 64


class Block(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.first = nn.Conv2d(width, width, 3, padding=1)
        self.second = nn.Conv2d(width, width, 3, padding=1)

    def forward(self, x: Tensor) -> Tensor:
        return x + self.second(functional.relu(self.first(x)))


def blocks(count: int, width: int = WIDTH) -> nn.Sequential:
    return nn.Sequential(*(Block(width) for _ in range(count)))


def to_pixels(scale: int) -> nn.Sequential:
    last = nn.Conv2d(WIDTH, 3 * scale * scale, 3, padding=1)
    with torch.no_grad():
        last.weight *= 0.1
        last.bias *= 0
    return nn.Sequential(last, nn.PixelShuffle(scale))


class Denoiser(nn.Module):
    """A U-Net of two levels, at a half and a quarter of the size. `sigma` is in levels of 255, one for each picture."""

    def __init__(self) -> None:
        super().__init__()
        self.enter = nn.Conv2d(3, WIDTH, 4, stride=2, padding=1)
        self.per_level = nn.Parameter(0.1 * torch.randn(1, WIDTH, 1, 1))
        self.before = blocks(2)
        self.inner = nn.Sequential(
            nn.Conv2d(WIDTH, 96, 2, stride=2), blocks(3, 96), nn.Conv2d(96, 4 * WIDTH, 1), nn.PixelShuffle(2)
        )
        self.after = blocks(3)
        self.leave = to_pixels(2)

    def forward(self, image: Tensor, sigma: Tensor) -> Tensor:
        level = sigma.reshape(-1, 1, 1, 1) / 25
        x = self.enter((image - 0.5) * 4)
        x = self.before(x + (self.per_level * level).to(x.dtype))
        # In units of the noise, so that a sigma of 0 changes nothing at all.
        return image + self.leave(self.after(x + self.inner(x))) * (level / 10)


class Upscaler(nn.Module):
    def __init__(self, scale: int) -> None:
        super().__init__()
        self.scale = scale
        self.body = nn.Sequential(nn.Conv2d(3, WIDTH, 3, padding=1), blocks(3 * scale // 2), to_pixels(scale))

    def forward(self, image: Tensor) -> Tensor:
        return functional.interpolate(image, scale_factor=self.scale) + self.body((image - 0.5) * 4) / 4


def make(name: str) -> nn.Module:
    return Denoiser() if name == "denoise" else Upscaler(int(name.removeprefix("upscale-")))
