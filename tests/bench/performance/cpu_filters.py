"""The CPU's filters beside OpenCV and libvips."""

from performance.page import Row
from performance.setup import Setup

ALWAYS_SHOWN = ("hue", "blur:sigma=4", "median:radius=2", "resize:scale=0.25")


def measure(setup: Setup) -> list[Row]:
    lines = [line.split("\t") for line in setup.run("peers").splitlines()]
    return [
        Row(f"`{step}` on the CPU", {"Lorikeet": float(ours)}, {peer: float(theirs)}, step not in ALWAYS_SHOWN)
        for step, ours, peer, theirs in lines
    ]
