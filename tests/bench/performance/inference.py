"""Whole networks, beside PyTorch on the GPU and ONNX Runtime on the CPU."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

import networks
import numpy as np
import onnxruntime
import torch
import torchvision
import transformers
from torch.nn import functional

from performance.clock import gpu_ms, wall_ms
from performance.page import Row
from performance.setup import CORES, Setup

Network: TypeAlias = Callable[[torch.Tensor], Any]


def sam_file(setup: Setup) -> Path:
    listed = json.loads(setup.run("cli", "models", "--download", "sam2.1-tiny", "--json"))
    return next(Path(model["file"]) for model in listed if model["name"] == "sam2.1-tiny")


def halves(values: networks.Floats) -> torch.Tensor:
    tensor = torch.from_numpy(values).to("cuda", torch.float16)
    return tensor.contiguous(memory_format=torch.channels_last) if tensor.dim() == 4 else tensor


def replayed_ms(network: Network, shape: tuple[int, ...]) -> float:
    """From a CUDA graph, so that Python's own time does not count."""
    x = halves(np.random.default_rng(1).random(shape, np.float32))
    with torch.no_grad():
        for _ in range(3):
            network(x)
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            network(x)
    return gpu_ms(graph.replay)


def torch_compact(weights: list[networks.Floats]) -> Network:
    w = list(map(halves, weights))

    def run(x: torch.Tensor) -> torch.Tensor:
        y = x
        for i in range(0, len(w) - 2, 3):
            y = functional.prelu(functional.conv2d(y, w[i], w[i + 1], padding=1), w[i + 2].flatten())
        y = functional.pixel_shuffle(functional.conv2d(y, w[-2], w[-1], padding=1), 4)
        return y + functional.interpolate(x, scale_factor=4)

    return run


def fused_inner_layers(weights: list[networks.Floats]) -> Network:
    """cuDNN's convolution, bias and activation in one call. It has no PReLU there, so it gets the cheaper ReLU."""
    w = list(map(halves, weights[3:-2]))

    def run(x: torch.Tensor) -> torch.Tensor:
        for kernel, bias in zip(w[::3], w[1::3], strict=True):
            x = torch.cudnn_convolution_relu(x, kernel, bias, (1, 1), (1, 1), (1, 1), 1)
        return x

    return run


def torch_resnet() -> Network:
    network: Network = torchvision.models.resnet18().eval().to("cuda", torch.half, memory_format=torch.channels_last)
    return network


def torch_sam() -> Network:
    """Transformers' defaults are the tiny model. Its weights are random, which takes as long."""
    encoder: Network = transformers.Sam2Model(transformers.Sam2Config()).eval().cuda().half().get_image_features
    return encoder


def torch_ms(network: Network, width: int, height: int) -> dict[str, float]:
    torch.backends.cudnn.benchmark = True
    forms = {"PyTorch": network, "`torch.compile`": torch.compile(network, dynamic=False)}
    return {name: replayed_ms(form, (1, 3, height, width)) for name, form in forms.items()}


def measure(setup: Setup) -> list[Row]:
    def row(work: str, file: Path, network: Network, width: int, height: int) -> Row:
        options = ("--size", f"{width}x{height}", "--device", "gpu", "--no-cpu", "--precision", "fp16")
        ours = setup.bench("--model", file, *options)["rows"][0]["gpu_ms"]
        return Row(work, {"Lorikeet": ours}, torch_ms(network, width, height))

    compact, weights = networks.compact(setup.folder)
    upscaler = row("A compact 4x upscaler on 1920x1080", compact, torch_compact(weights), 1920, 1080)
    upscaler.peers["cuDNN's fused inner layers alone"] = replayed_ms(fused_inner_layers(weights), (1, 64, 1080, 1920))
    return [
        upscaler,
        row("SAM 2.1 tiny's encoder", sam_file(setup), torch_sam(), 1024, 1024),
        row("ResNet-18", networks.resnet18(setup.folder), torch_resnet(), 224, 224),
    ]


def measure_on_cpu(setup: Setup) -> list[Row]:
    def row(work: str, file: Path, width: int, height: int) -> Row:
        ours = setup.bench("--model", file, "--size", f"{width}x{height}", "--device", "cpu")["rows"][0]["cpu_ms"]
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = len(CORES)
        session = onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])
        feed = {session.get_inputs()[0].name: np.random.default_rng(1).random((1, 3, height, width), np.float32)}
        theirs = wall_ms(partial(session.run, None, feed))
        return Row(f"{work} on the CPU", {"Lorikeet": ours}, {f"ONNX Runtime {onnxruntime.__version__}": theirs})

    return [
        row("The upscaler at 640x360", networks.compact(setup.folder)[0], 640, 360),
        row("SAM's encoder", sam_file(setup), 1024, 1024),
        row("ResNet-18", networks.resnet18(setup.folder), 224, 224),
    ]
