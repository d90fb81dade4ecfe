"""Measures every figure of docs/performance.md in one run, and writes its tables.

Usage: python3 tests/bench/write_performance.py path/to/bin

The peers need an NVIDIA GPU, with PyTorch, torchvision, Transformers, CuPy, onnx, ONNX Runtime, Pillow and tifffile.
SAM 2.1 tiny is downloaded if need be. It takes about ten minutes, half of them in torch.compile.
"""

import sys
import tempfile
from pathlib import Path

from performance import cpu_filters, file_to_file, inference, kernels, tensors, window
from performance.page import Page
from performance.setup import Setup


def main(programs: Path, folder: Path) -> None:
    setup = Setup(programs, folder)
    page = Page(Path(__file__).parents[2] / "docs/performance.md")
    page.put("machine", setup.describe())
    page.put_table("file to file", file_to_file.measure(setup))
    page.put_table("window", window.measure(setup))
    page.put_table("kernels", kernels.measure(setup))
    page.put_table("networks", inference.measure(setup) + tensors.measure(setup))
    page.put_table("cpu", cpu_filters.measure(setup) + inference.measure_on_cpu(setup))
    page.put_losses("losses")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    # Not in the temporary folder, which may be in memory.
    with tempfile.TemporaryDirectory(dir=sys.argv[1]) as scratch:
        main(Path(sys.argv[1]).resolve(), Path(scratch).resolve())
