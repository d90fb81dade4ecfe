"""How long a peer's work takes."""

import statistics
import time
from collections.abc import Callable
from typing import TypeAlias

import torch

Work: TypeAlias = Callable[[], object]


def wall_ms(work: Work) -> float:
    """The median, after a warm-up."""
    work()
    times: list[float] = []
    while len(times) < 3 or (len(times) < 100 and sum(times) < 500):
        start = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def gpu_ms(work: Work) -> float:
    """The median by the GPU's clock, once that has risen. CuPy and PyTorch share the default stream."""
    work()
    warm = time.perf_counter() + 0.3
    while time.perf_counter() < warm:
        work()
        torch.cuda.synchronize()
    times: list[float] = []
    while len(times) < 3 or (len(times) < 30 and sum(times) < 200):
        start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
        # Keeps the GPU busy while Python launches the work, so that launching is not timed.
        torch.cuda._sleep(2_000_000)
        start.record()
        work()
        end.record()
        end.synchronize()
        times.append(start.elapsed_time(end))
    return statistics.median(times)
