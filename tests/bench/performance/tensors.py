"""The arithmetic of training, beside PyTorch's, in fp32 with TF32 off."""

import re

import torch
from torch import nn

from performance.clock import gpu_ms
from performance.page import Row
from performance.setup import Setup


def uniform(*shape: int) -> torch.Tensor:
    return torch.rand(*shape, device="cuda") - 0.5


def convolution_ms(name: str, layout: torch.memory_format) -> float:
    inputs, outputs, side, batch = map(int, re.findall(r"\b\d+\b", name))
    torch.backends.cudnn.benchmark = True
    x = uniform(batch, inputs, side, side).to(memory_format=layout)
    weights = uniform(outputs, inputs, 3, 3).to(memory_format=layout)
    if "forward" in name:
        return gpu_ms(lambda: nn.functional.conv2d(x, weights, padding=1))
    gradient = uniform(batch, outputs, side, side).to(memory_format=layout)
    one, wanted = [1, 1], [True, True, False]
    return gpu_ms(
        lambda: torch.ops.aten.convolution_backward(gradient, x, weights, None, one, one, one, False, [0, 0], 1, wanted)
    )


def pytorch_ms(name: str) -> float:
    if name.startswith("conv2d"):
        return min(convolution_ms(name, layout) for layout in (torch.contiguous_format, torch.channels_last))
    *batch, side = map(int, re.findall(r"\d+", name))
    left, right = uniform(*batch, side, side), uniform(*batch, side, side)
    return gpu_ms(lambda: left @ right)


def measure(setup: Setup) -> list[Row]:
    torch.backends.cuda.matmul.allow_tf32 = False
    torch.backends.cudnn.allow_tf32 = False
    return [
        Row(f"Training: {timing['name']}", {"Lorikeet": timing["gpu_ms"]}, {"PyTorch": pytorch_ms(timing["name"])})
        for only in ("matmul 4096", "64:256:28")
        for timing in setup.bench("--suite", "tensor", "--only", only, "--device", "gpu", "--no-cpu")["rows"]
    ]
