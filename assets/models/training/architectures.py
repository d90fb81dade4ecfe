"""The bundled networks. Pictures are RGB from 0 to 1, and each network predicts only the change.

Noise is told by three levels: fine luma, coarse luma and chroma. White noise has its sigma, in levels of 255, in each.
"""

import torch
from mosaics import PATTERNS, color_masks
from pixels import TO_RGB
from torch import Tensor, nn
from torch.nn import functional

WIDTH = 64
INNER_WIDTH = 96
BLOCK_SIDE = 32


def kernels(count: int, outputs: int, inputs: int, side: int, gain: float = 1) -> nn.Parameter:
    """Channels last. Kernels of one shape share a parameter, so that the optimiser treats them all at once."""
    return nn.Parameter(gain * torch.randn(count, outputs, side, side, inputs) / (inputs * side * side) ** 0.5)


def convolve(x: Tensor, kernel: Tensor, stride: int = 1) -> Tensor:
    return functional.conv2d(x, kernel.permute(0, 3, 1, 2), stride=stride, padding=kernel.shape[1] // 3)


def residual_blocks(x: Tensor, weights: list[Tensor]) -> Tensor:
    for first, second in zip(weights[::2], weights[1::2], strict=True):
        x = x + convolve(convolve(x, first).relu_(), second)
    return x


class Entry(nn.Module):
    """The first layer. Differences between neighbours count far more than their mean, which makes learning faster."""

    def __init__(self, outputs: int, side: int, stride: int) -> None:
        super().__init__()
        self.stride = stride
        self.detail = nn.Parameter(torch.randn(outputs, 3, side, side) / (3 * side * side) ** 0.5)
        self.base = nn.Parameter(0.2 * torch.randn(outputs, 3, 1, 1))
        self.bias = nn.Parameter(0.2 * torch.randn(outputs))

    def kernels(self) -> tuple[Tensor, Tensor]:
        detail = self.detail - self.detail.mean((2, 3), keepdim=True)
        return detail, self.base.expand_as(detail) / detail[0, 0].numel()

    def forward(self, image: Tensor, gain: Tensor | float, bias: Tensor | float = 0) -> Tensor:
        detail, base = self.kernels()
        x = functional.pad(image - 0.5, (1, 1, 1, 1), mode="replicate")
        if not self.training:
            return functional.conv2d(x, detail * gain + base, (self.bias + bias).flatten(), self.stride)
        # Each picture has a gain of its own. Eight channels suit cuDNN, and one of them carries the bias.
        x = torch.cat([x * gain, x, torch.ones_like(x[:, :2])], 1).contiguous(memory_format=torch.channels_last)
        constant = self.bias.view(-1, 1, 1, 1).expand_as(base[:, :2]) / base[0, :2].numel()
        y = functional.conv2d(x, torch.cat([detail, base, constant], 1), stride=self.stride)
        return y + bias[..., None, None].to(y.dtype) if isinstance(bias, Tensor) else y


class Denoiser(nn.Module):
    """A U-Net at a half and a quarter of the size. When it is not training, it takes one picture at a time."""

    to_rgb: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.enter = Entry(WIDTH, 4, 2)
        self.embed = nn.Sequential(nn.Linear(3, 32), nn.Tanh(), nn.Linear(32, WIDTH))
        self.outer = kernels(14, WIDTH, WIDTH, 3, 0.6)
        self.down = kernels(1, INNER_WIDTH, WIDTH, 2)
        self.inner = kernels(6, INNER_WIDTH, INNER_WIDTH, 3, 0.6)
        self.up = kernels(1, 4 * WIDTH, INNER_WIDTH, 1, 0.3)
        self.leave = nn.Parameter(torch.zeros(3, 4, 3, 3, WIDTH))
        self.register_buffer("to_rgb", TO_RGB.clone(), persistent=False)

    def forward(self, image: Tensor, numbers: Tensor) -> Tensor:
        """`numbers` are the levels and, when it is not training, how much luma noise and chroma noise to remove."""
        levels = numbers[:, :3]
        gain = 128 / (levels.mean(1).view(-1, 1, 1, 1) + 2)
        outer = list(self.outer.unbind())
        x = residual_blocks(self.enter(image, gain, self.embed((levels + 1).log() - 2)), outer[:6])
        inner = residual_blocks(convolve(x, self.down[0], 2), list(self.inner.unbind()))
        x = residual_blocks(x + functional.pixel_shuffle(convolve(inner, self.up[0]), 2), outer[6:])
        # Luma and chroma change in units of their own noise, so that a level of 0 changes nothing at all.
        units = torch.cat([(levels[:, :1] + levels[:, 1:2]) / 2, levels[:, 2:], levels[:, 2:]], 1) / (4 * 255)
        mixing = self.to_rgb * units[:, None]
        if not self.training:
            shares = torch.cat([numbers[0, 3:], numbers[0, 4:]])
            kernel = (mixing[0] * shares @ self.leave.flatten(1)).view(12, 3, 3, WIDTH)
            return image + functional.pixel_shuffle(convolve(x, kernel), 2)
        padded = functional.pad(self.leave.flatten(0, 1), (0, 0, 0, 0, 0, 0, 0, 4))
        change = functional.pixel_shuffle(convolve(x, padded)[:, :12], 2)
        with torch.autocast(image.device.type, enabled=False):
            return image + (mixing @ change.float().flatten(2)).view_as(image)


class NoiseMeter(nn.Module):
    """From blocks of a photo to its levels. It learns which blocks to trust, and how far."""

    def __init__(self) -> None:
        super().__init__()
        self.enter = Entry(32, 4, 2)
        self.fine = kernels(1, 32, 32, 3, 1.4)
        self.middle = kernels(1, 32, 32, 3, 1.4)
        self.coarse = kernels(1, 32, 32, 3, 1.4)
        self.judge = nn.Sequential(nn.Linear(3 * 32 + 3, 96), nn.GELU(), nn.Linear(96, 2 * 32))
        self.conclude = nn.Sequential(nn.Linear(32, 64), nn.GELU(), nn.Linear(64, 3))

    def log_levels(self, blocks: Tensor, photos: int) -> Tensor:
        x = self.enter(blocks, 32.0)
        energies = []
        for kernel, stride in ((self.fine, 1), (self.middle, 2), (self.coarse, 2)):
            x = convolve(x, kernel[0], stride).relu()
            energies.append((x.mean((2, 3)).float() + 0.01).log() / 2)
        judged = self.judge(torch.cat([*energies, blocks.mean((2, 3)) * 4 - 2], 1)).float().view(photos, -1, 64)
        return self.conclude((judged[..., :32] * (3 * judged[..., 32:]).softmax(1)).sum(1)).float() + 1.5

    def forward(self, blocks: Tensor) -> Tensor:
        return (self.log_levels(blocks, 1).exp() - 1).relu()


class Upscaler(nn.Module):
    def __init__(self, scale: int) -> None:
        super().__init__()
        self.scale = scale
        self.enter = Entry(WIDTH, 3, 1)
        self.body = kernels({2: 12, 4: 16}[scale], WIDTH, WIDTH, 3, 0.6)
        self.leave = nn.Parameter(torch.zeros(3 * scale * scale, 3, 3, WIDTH))

    def forward(self, image: Tensor) -> Tensor:
        x = residual_blocks(self.enter(image, 16.0), list(self.body.unbind()))
        count = 3 * self.scale**2
        kernel = functional.pad(self.leave, (0, 0, 0, 0, 0, 0, 0, -count % 8)) if self.training else self.leave
        change = convolve(x, kernel)[:, :count] if self.training else convolve(x, kernel)
        return (
            functional.interpolate(image, scale_factor=self.scale) + functional.pixel_shuffle(change, self.scale) / 64
        )


class Demosaicer(nn.Module):
    """Works on cells of 2x2 or 3x3 samples. It has no biases, so it treats all exposures alike."""

    masks: Tensor
    smooth: Tensor

    def __init__(self, pattern: Tensor) -> None:
        super().__init__()
        self.period = len(pattern)
        cell, blocks = (2, 7) if self.period == 2 else (3, 6)
        self.cells = self.period // cell
        self.margin = cell
        side = self.period + 2 * self.margin
        self.register_buffer("masks", color_masks(pattern, side, -self.margin), persistent=False)
        self.register_buffer("smooth", self.interpolation(side, 0.35 * cell), persistent=False)
        self.detail = nn.Parameter(torch.randn(self.cells**2 * WIDTH, 1, side, side) / side)
        self.base = nn.Parameter(0.2 * torch.randn(self.cells**2 * WIDTH, 3))
        self.body = kernels(2 * blocks, WIDTH, WIDTH, 3, 0.7)
        self.leave = kernels(1, 3 * self.period**2, WIDTH, self.cells + 2, 0.01)

    def interpolation(self, side: int, sigma: float) -> Tensor:
        """Kernels that give each pixel of a period its own sample, or else a mean of that colour's nearest."""
        near = (-0.5 * ((torch.arange(side) - self.margin - torch.arange(self.period)[:, None]) / sigma) ** 2).exp()
        weights = near[:, None, :, None] * near[None, :, None, :]
        weights = (weights + 1e9 * (weights == 1)) * self.masks[:, None, None]
        return (weights / weights.sum((3, 4), keepdim=True)).reshape(-1, 1, side, side)

    def forward(self, mosaic: Tensor) -> Tensor:
        means = self.masks / self.masks.sum((1, 2), keepdim=True)
        # As in Entry, but for each colour of the mosaic.
        detail = self.detail - torch.einsum("oc,chw->ohw", (self.detail * means).sum((2, 3)), self.masks)[:, None]
        entry = 16 * detail + torch.einsum("oc,chw->ohw", self.base, means)[:, None]
        with torch.autocast(mosaic.device.type, enabled=False):
            x = functional.conv2d(mosaic[:, :1], entry.float(), stride=self.period, padding=self.margin)
            plain = functional.conv2d(mosaic[:, :1], self.smooth, stride=self.period, padding=self.margin)
        x = functional.pixel_shuffle(x, self.cells) if self.cells > 1 else x
        if self.training:
            x = x.to(torch.float16 if x.is_cuda else x.dtype, memory_format=torch.channels_last)
        x = residual_blocks(x, list(self.body.unbind()))
        change = convolve(x, self.leave[0] / 64, self.cells)
        return functional.pixel_shuffle(plain + change, self.period)


def make(name: str) -> nn.Module:
    if name.startswith("demosaic-"):
        return Demosaicer(PATTERNS[name.removeprefix("demosaic-")])
    if name.startswith("upscale-"):
        return Upscaler(int(name.removeprefix("upscale-")))
    return {"denoise": Denoiser, "denoise-meter": NoiseMeter}[name]()
