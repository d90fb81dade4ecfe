"""Trains all bundled networks side by side for so many seconds, and saves their last weights as NAME.pt.

Usage: python3 train.py PHOTO_FOLDER SECONDS OUTPUT_FOLDER [NAME ...]
"""

import functools
import random
import sys
import time
from collections.abc import Callable
from pathlib import Path

import architectures
import examples
import mosaics
import torch
from optimiser import Optimiser
from photos import Photos
from pixels import luma_of
from torch import Tensor, nn

SEED = 1
ON_GPU = torch.cuda.is_available()
DEVICE = "cuda" if ON_GPU else "cpu"
STEPS_A_ROUND = 24 if ON_GPU else 2
# Gradients must not vanish in fp16. Neither optimiser cares about their scale.
LOSS_SCALE = 1024


class Pool:
    """The latest examples. Making one costs as much as learning from it, so each is used a few times."""

    def __init__(self, make: Callable[[int], list[Tensor]]) -> None:
        self.fresh = 256 if ON_GPU else 32
        self.make = make
        self.parts = [torch.cat(part) for part in zip(*(make(self.fresh) for _ in range(32)), strict=True)]
        self.next = 0

    def refresh(self) -> None:
        for part, made in zip(self.parts, self.make(self.fresh), strict=True):
            part[self.next : self.next + self.fresh] = made
        self.next = (self.next + self.fresh) % len(self.parts[0])

    def draw(self, count: int, alike: int = 1) -> list[Tensor]:
        firsts = torch.randint(len(self.parts[0]) // alike, (count if ON_GPU else 4, 1), device=DEVICE) * alike
        drawn = [part[(firsts + torch.arange(alike, device=DEVICE)).flatten()] for part in self.parts]
        return [part / 255 if part.dtype == torch.uint8 else part for part in drawn]


def pool_for(name: str, folder: Path) -> Pool:
    photos = Photos(folder, DEVICE, pages=70 if name == "denoise-meter" else 0)
    if name.startswith("demosaic-"):
        masks = mosaics.color_masks(mosaics.PATTERNS[name.removeprefix("demosaic-")], mosaics.SIDE).to(DEVICE)
        return Pool(functools.partial(mosaics.mosaic_examples, photos, masks=masks))
    if name.startswith("upscale-"):
        return Pool(functools.partial(examples.small_examples, photos, scale=int(name.removeprefix("upscale-"))))
    return Pool(functools.partial(examples.noisy_examples, photos))


def mean_psnr_loss(result: Tensor, wanted: Tensor, floor: float) -> Tensor:
    """The floor keeps flat pictures from counting most."""
    return ((result - wanted).square().mean((1, 2, 3)) + floor).log().mean()


def loss_of(network: nn.Module, pool: Pool) -> Tensor:
    if isinstance(network, architectures.Upscaler):
        small, large = pool.draw({2: 44, 4: 20}[network.scale])
        if network.scale == 4:
            return mean_psnr_loss(network(small), large, 4e-4)
        # At 2x, finer errors can be seen, and those of luma most.
        result, wanted = (torch.cat([x, 1.5 * luma_of(x)], 1) for x in (network(small), large))
        return mean_psnr_loss(result, wanted, 8e-5)
    if isinstance(network, architectures.Demosaicer):
        mosaic, colors, weight = pool.draw(40 if network.period == 2 else 24)
        # The program gives it a margin of real samples.
        result, wanted = ((x * weight)[..., 8:-8, 8:-8] for x in (network(mosaic), colors))
        return mean_psnr_loss(result, wanted, 2e-5)
    if isinstance(network, architectures.NoiseMeter):
        noisy, _, levels, _ = pool.draw(16, examples.SQUARES_A_PHOTO)
        levels = levels[:: examples.SQUARES_A_PHOTO]
        side = architectures.BLOCK_SIDE
        blocks = noisy.unfold(2, side, side).unfold(3, side, side).permute(0, 2, 3, 1, 4, 5).flatten(0, 2)
        error = network.log_levels(blocks, len(levels)) - (levels + 1).log()
        # Noise that is left shows more than a little too much smoothing, so a low estimate costs more.
        return torch.maximum(0.3 * error, -0.7 * error).mean()
    noisy, clean, _, told = pool.draw(32)
    return mean_psnr_loss(network(noisy, told), clean, 8e-5)


class Trainee:
    def __init__(self, name: str, pool: Pool, pace: Tensor) -> None:
        self.network = architectures.make(name).to(DEVICE)
        self.pool = pool
        self.optimiser = Optimiser(self.network, pace)
        self.loss = torch.zeros((), device=DEVICE)
        if ON_GPU:
            # The networks are so small that Python would otherwise take longer than the GPU.
            self.stream = torch.cuda.Stream()
            self.stream.wait_stream(torch.cuda.current_stream())
            with torch.cuda.stream(self.stream):
                for _ in range(3):
                    self.step()
            self.graph = torch.cuda.CUDAGraph()
            with torch.cuda.graph(self.graph, stream=self.stream):
                self.step()

    def step(self) -> None:
        self.network.zero_grad()
        with torch.autocast(DEVICE, torch.float16, enabled=ON_GPU, cache_enabled=False):
            loss = loss_of(self.network, self.pool)
        (loss * LOSS_SCALE).backward()
        for parameter in self.network.parameters():
            assert parameter.grad is not None
            parameter.grad.nan_to_num_(0, 0, 0)
        nn.utils.clip_grad_norm_(self.network.parameters(), LOSS_SCALE)
        self.optimiser.step()
        self.loss.lerp_(loss.detach(), 0.002)


def run_round(trainees: list[Trainee]) -> None:
    if not ON_GPU:
        for trainee in trainees * STEPS_A_ROUND:
            trainee.step()
        return
    main = torch.cuda.current_stream()
    main.synchronize()
    for trainee in trainees * STEPS_A_ROUND:
        with torch.cuda.stream(trainee.stream):
            trainee.graph.replay()
    for trainee in trainees:
        main.wait_stream(trainee.stream)


def train(folder: Path, seconds: float, names: list[str]) -> dict[str, Trainee]:
    random.seed(SEED)
    torch.manual_seed(SEED)
    torch.backends.cudnn.benchmark = True
    pools = {name: pool_for(name, folder) for name in names}
    pace = torch.zeros((), device=DEVICE)
    trainees = {name: Trainee(name, pools[name], pace) for name in names}
    start, steps, told = time.monotonic(), 0, 0
    while (done := (time.monotonic() - start) / seconds) < 1:
        steps += STEPS_A_ROUND
        pace.fill_(min(1, steps / 300) * (1 - done))
        run_round(list(trainees.values()))
        for pool in pools.values():
            pool.refresh()
        if done * 10 > told + 1:
            told += 1
            print(steps, {name: round(float(trainee.loss), 4) for name, trainee in trainees.items()}, flush=True)
    print(f"{steps} steps")
    return trainees


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    wanted = sys.argv[4:] or [
        "denoise",
        "denoise-meter",
        "upscale-2",
        "upscale-4",
        "demosaic-bayer",
        "demosaic-x-trans",
    ]
    for trained_name, trained in train(Path(sys.argv[1]), float(sys.argv[2]), wanted).items():
        torch.save(trained.network.cpu().state_dict(), Path(sys.argv[3], f"{trained_name}.pt"))
