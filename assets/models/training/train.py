"""Trains one of the bundled networks for so many seconds, and saves its last weights.

Usage: python3 train.py denoise|upscale-2|upscale-4 SECONDS /usr/share weights.pt
"""

import math
import sys
import time
from collections.abc import Callable
from pathlib import Path

import architectures
import examples
import torch
from torch import Tensor, nn

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
PEAK_RATE = 1.2e-3


def squared_error(network: nn.Module, clean: Tensor) -> Tensor:
    """Of each picture."""
    if isinstance(network, architectures.Upscaler):
        inputs = [examples.shrunk(clean, network.scale)]
    else:
        inputs = list(examples.with_noise(clean))
    inputs[0] = inputs[0].contiguous(memory_format=torch.channels_last)
    with torch.autocast(DEVICE, torch.bfloat16, enabled=DEVICE == "cuda", cache_enabled=False):
        result = network(*inputs)
    return (result.float() - clean).square().mean((1, 2, 3))


def replayable(step: Callable[[], None]) -> Callable[[], None]:
    """The networks are so small that Python would otherwise take longer than the GPU."""
    if DEVICE != "cuda":
        return step
    side = torch.cuda.Stream()
    side.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(side):
        for _ in range(3):
            step()
    torch.cuda.current_stream().wait_stream(side)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        step()
    return lambda: graph.replay()


def train(name: str, seconds: float, share: Path) -> nn.Module:
    torch.manual_seed(1)
    torch.backends.cudnn.benchmark = True
    on_gpu = DEVICE == "cuda"
    network = architectures.make(name).to(DEVICE, memory_format=torch.channels_last)
    side = {"denoise": 128, "upscale-2": 96, "upscale-4": 160}[name]
    squares = examples.cut_squares(examples.read_photos(share, "train"), side, 120_000 if on_gpu else 800, DEVICE)
    check = examples.reduced(examples.read_photos(share, "check")[0], 4, DEVICE)[None, :, :640, :1280]
    rate = torch.zeros((), device=DEVICE)
    optimiser = torch.optim.AdamW(
        network.parameters(), rate, (0.9, 0.99), weight_decay=0.02, fused=on_gpu, capturable=on_gpu
    )

    def step() -> None:
        optimiser.zero_grad()
        # The mean PSNR, but for a floor that keeps flat pictures from counting most.
        (squared_error(network, examples.draw(squares, 32 if on_gpu else 4)) + 1e-4).log().mean().backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()

    run = replayable(step)
    start, steps = time.monotonic(), 0
    while (done := (time.monotonic() - start) / seconds) < 1:
        rate.fill_(PEAK_RATE * min(1, (steps + 1) / 500) * (1 + math.cos(math.pi * done)) / 2)
        run()
        steps += 1
        if on_gpu and steps % 20 == 0:
            torch.cuda.synchronize()
    if isinstance(network, architectures.Upscaler):
        inputs = [examples.shrunk(check, network.scale)]
    else:
        inputs = [examples.rounded(check + torch.randn_like(check) * 25 / 255), torch.tensor([25.0], device=DEVICE)]
    with torch.no_grad():
        psnr = -10 * (network(*inputs) - check).square().mean().log10()
    print(f"{name}: {steps} steps; {psnr:.2f} dB on the photo that was held out")
    return network


if __name__ == "__main__":
    if len(sys.argv) != 5:
        sys.exit(__doc__)
    torch.save(train(sys.argv[1], float(sys.argv[2]), Path(sys.argv[3])).cpu().state_dict(), sys.argv[4])
