"""What the tests share. The command line that they compare with is named by LORIKEET_CLI."""

import functools
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
import onnx
import onnx.parser
from numpy.typing import DTypeLike
from PIL import Image

SOURCE = Path(__file__).parents[2]
SAMPLE = SOURCE / "assets/sample/dandelions.jpg"
STORED = SOURCE / "tests/samples"


def cli(*arguments: object) -> str:
    return subprocess.check_output([os.environ["LORIKEET_CLI"], *map(str, arguments)], text=True)


def python(program: str, *arguments: object) -> str:
    """Runs in a process of its own, which must end well and in silence."""
    command = [sys.executable, "-B", "-c", textwrap.dedent(program), *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, ""), done.stderr
    return done.stdout


def full_scale(dtype: DTypeLike) -> int:
    return 1 if np.dtype(dtype).kind == "f" else np.iinfo(dtype).max


@functools.cache
def _sample() -> Image.Image:
    return Image.open(SAMPLE).reduce(4)


def photo(width: int = 150, height: int = 70, channels: int = 3, dtype: DTypeLike = np.uint8) -> np.ndarray:
    """The sample with a little noise. A fourth channel has every degree of transparency."""
    random = np.random.default_rng(width)
    unit = np.asarray(_sample().resize((width, height))) / 255
    unit = np.dstack([unit + random.normal(0, 0.02, unit.shape), random.uniform(-0.2, 1.5, (height, width))]).clip(0, 1)
    pixels = unit[:, :, 1] if channels == 1 else unit[:, :, :channels]
    return np.ascontiguousarray(pixels * full_scale(dtype) + (full_scale(dtype) > 1) / 2, dtype)


def onnx_file(file: Path, graph: str) -> Path:
    onnx.save(onnx.parser.parse_model(f'<ir_version: 8, opset_import: ["" : 17]> {graph}'), file)
    return file


def public_file(name: str) -> Path | None:
    folder = os.environ.get("LORIKEET_TEST_DATA")
    return Path(folder, name) if folder else None
