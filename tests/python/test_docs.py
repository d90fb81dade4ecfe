"""The examples of docs/python.md run, and mypy reads the package's types."""

import re
import subprocess
import sys
from pathlib import Path

from PIL import Image
from support import SOURCE, onnx_file, photo, python

EXAMPLES = "\n".join(re.findall(r"```python\n(.*?)```", (SOURCE / "docs/python.md").read_text(), re.DOTALL))


def test_the_examples_run(tmp_path: Path) -> None:
    (tmp_path / "shoot").mkdir()
    for name in "photo.jpg", "shoot/a.jpg", "shoot/b.jpg":
        Image.fromarray(photo(300, 200)).save(tmp_path / name)
    onnx_file(tmp_path / "net.onnx", "g (float[N,3,H,W] x) => (float[N,3,1,1] y) { y = GlobalAveragePool(x) }")
    python(f"import os; os.chdir({str(tmp_path)!r})\n{EXAMPLES}")
    assert {file.name for file in tmp_path.rglob("*.jpg")} >= {"edited.jpg", "a-web.jpg", "b-web.jpg"}


def test_mypy_passes_the_examples_and_finds_mistakes(tmp_path: Path) -> None:
    mistakes = [
        "lorikeet.filters.hue(pixels, degrees='ten')",
        "lorikeet.filters.blur(pixels, radius=2)",
        "lorikeet.filters.flip(direction='sideways')",
        "lorikeet.filters.heu",
        "lorikeet.apply(pixels, 'hue').pixels",
        "lorikeet.apply(lorikeet.read('a.jpg'), 'hue').shape",
    ]
    # --strict also objects to each of these comments that is not needed.
    (tmp_path / "use.py").write_text(EXAMPLES + "".join(f"{line}  # type: ignore\n" for line in mistakes))
    done = subprocess.run(
        [sys.executable, "-m", "mypy", "--strict", "-m", "use", "-p", "lorikeet"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout
