"""Times Lorikeet's tensor arithmetic and training beside PyTorch's, in one run, in fp32 with TF32 off.

Usage: python3 tests/bench/training_peers.py path/to/lorikeet-cli path/to/fashion-mnist

It needs PyTorch with CUDA. Each of PyTorch's convolutions gets the better of its two memory layouts.
"""

import gzip
import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from torch import nn

Work = Callable[[], object]


def lorikeet(*arguments: object) -> list[Any]:
    command = [sys.argv[1], *map(str, arguments), "--json", "--device", "gpu"]
    return [json.loads(line) for line in subprocess.check_output(command).splitlines()]


def gpu_ms(work: Work) -> float:
    """The median by the GPU's clock. The GPU is kept busy meanwhile, so Python's time to launch is not counted."""
    start = time.perf_counter()
    while time.perf_counter() - start < 0.7:
        work()
        torch.cuda.synchronize()
    times = []
    for _ in range(15):
        begin, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
        torch.cuda._sleep(2_000_000)
        begin.record()
        work()
        end.record()
        torch.cuda.synchronize()
        times.append(begin.elapsed_time(end))
    return float(statistics.median(times))


def uniform(*shape: int) -> torch.Tensor:
    return torch.rand(*shape, device="cuda") - 0.5


def convolution_ms(name: str, layout: torch.memory_format) -> float:
    inputs, outputs, side, batch = map(int, re.findall(r"\b\d+\b", name))
    # cuDNN's search for the fastest algorithm takes minutes on channels-last tensors this large.
    torch.backends.cudnn.benchmark = layout == torch.contiguous_format or side < 100
    x = uniform(batch, inputs, side, side).to(memory_format=layout)
    weights = uniform(outputs, inputs, 3, 3).to(memory_format=layout)
    if "forward" in name:
        return gpu_ms(lambda: nn.functional.conv2d(x, weights, padding=1))
    gradient = uniform(batch, outputs, side, side).to(memory_format=layout)
    one, wanted = [1, 1], [True, True, False]
    return gpu_ms(
        lambda: torch.ops.aten.convolution_backward(gradient, x, weights, None, one, one, one, False, [0, 0], 1, wanted)
    )


def pytorch_ms(name: str) -> float | None:
    if name.startswith("conv2d"):
        return min(convolution_ms(name, layout) for layout in (torch.contiguous_format, torch.channels_last))
    if "matmul" in name:
        *batch, side = map(int, re.findall(r"\d+", name))
        left, right = uniform(*batch, side, side), uniform(*batch, side, side)
        return gpu_ms(lambda: left @ right)
    x, y, result = uniform(8192, 8192), uniform(8192, 8192), uniform(8192, 8192)
    works: dict[str, Work] = {
        "copy": lambda: result.copy_(x),
        "vector add": lambda: torch.add(x, y, out=result),
        "x += y": lambda: x.add_(y),
        "relu": lambda: torch.relu(x),
        "transpose": lambda: result.copy_(x.T),
    }
    work = works.get(name.removesuffix(" 256 MiB"))
    return gpu_ms(work) if work else None


def race_tensors() -> None:
    report = lorikeet("bench", "--suite", "tensor")[0]
    print(report["gpu"]["name"], "and", report["cpu"]["threads"], "threads of", report["cpu"]["name"])
    for row in report["rows"]:
        line = f"{row['name']:42} {row['gpu_rate']:9.0f} {row['unit']:8}"
        if theirs := pytorch_ms(row["name"]):
            ours = row["gpu_ms"]
            line += f" CPU {row['cpu_ms']:8.2f} GPU {ours:7.3f} PyTorch {theirs:7.3f} ms, ratio {ours / theirs:.2f}"
            line += f", CPU and GPU differ by {row['max_diff']:.1g}"
        print(line, flush=True)
        torch.cuda.empty_cache()


def read_idx(file: Path, header: int) -> torch.Tensor:
    return torch.frombuffer(bytearray(gzip.decompress(file.read_bytes())[header:]), dtype=torch.uint8).cuda()


def pytorch_lenet_seconds(folder: Path) -> float:
    """The fastest of three epochs, with the data already on the GPU and a fused optimiser."""
    torch.backends.cudnn.benchmark = True
    images = read_idx(folder / "train-images-idx3-ubyte.gz", 16).view(-1, 1, 28, 28) / 255
    labels = read_idx(folder / "train-labels-idx1-ubyte.gz", 8).long()
    features = [nn.Conv2d(1, 6, 5, padding=2), nn.MaxPool2d(2), nn.ReLU(), nn.Conv2d(6, 16, 5), nn.MaxPool2d(2)]
    dense = [nn.Linear(400, 120), nn.ReLU(), nn.Linear(120, 84), nn.ReLU(), nn.Linear(84, 10)]
    network = nn.Sequential(*features, nn.ReLU(), nn.Flatten(), *dense).cuda()
    optimiser = torch.optim.AdamW(network.parameters(), 0.003, fused=True)
    times = []
    for _ in range(3):
        start = time.perf_counter()
        for batch in torch.randperm(len(labels), device="cuda").split(64):
            optimiser.zero_grad()
            nn.functional.cross_entropy(network(images[batch]), labels[batch]).backward()
            optimiser.step()
        torch.cuda.synchronize()
        times.append(time.perf_counter() - start)
    return min(times)


def race_training(folder: Path) -> None:
    for architecture in ("mlp", "lenet", "convnet"):
        with tempfile.TemporaryDirectory() as scratch:
            epochs = lorikeet(
                "train", "classifier", "--data", folder, "--arch", architecture, "-o", f"{scratch}/a.onnx"
            )
        seconds = statistics.median(epoch["seconds"] for epoch in epochs)
        print(f"{architecture:8} {seconds:.3f} s an epoch, {epochs[-1]['test_accuracy']:.2%} after {len(epochs)}")
    print(f"PyTorch's lenet {pytorch_lenet_seconds(folder):.3f} s an epoch")


if __name__ == "__main__":
    torch.backends.cuda.matmul.allow_tf32 = False
    torch.backends.cudnn.allow_tf32 = False
    race_tensors()
    race_training(Path(sys.argv[2]))
