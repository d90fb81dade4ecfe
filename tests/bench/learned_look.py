"""Learns a known look from the first five photos of a folder, and scores it on the others.

Usage: python3 tests/bench/learned_look.py path/to/lorikeet-cli FOLDER [OPTION OF train look]...
"""

import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

LOOK = ("-f", "curves:master=0 0 0.25 0.18 0.75 0.84 1 1", "-f", "hue:degrees=20", "-f", "sharpen")


def lorikeet(*arguments: object) -> Any:  # noqa: ANN401
    command = [sys.argv[1], *map(str, arguments), "--json"]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout.splitlines()[-1])


def main(work: Path) -> None:
    photos = sorted(Path(sys.argv[2]).glob("*.png"))
    (work / "before").mkdir()
    for photo in photos[:5]:
        shutil.copy(photo, work / "before")
    lorikeet("apply", work / "before", "-o", work / "after", *LOOK, "--device", "cpu")
    start = time.perf_counter()
    model = work / "look.onnx"
    last = lorikeet("train", "look", "--before", work / "before", "--after", work / "after", "-o", model, *sys.argv[3:])
    seconds = time.perf_counter() - start
    lorikeet("apply", *photos[5:], "-o", work / "true", *LOOK, "--device", "cpu")
    lorikeet("apply", *photos[5:], "-o", work / "learned", "-f", f"model:file={model}", "--device", "cpu")

    def psnr(photo: Path) -> float:
        return float(lorikeet("compare", work / "true" / photo.name, work / "learned" / photo.name)["psnr"])

    with ThreadPoolExecutor() as pool:
        scores = list(pool.map(psnr, photos[5:]))
    print(
        f"{last['device']}: {last['steps']} steps, {seconds:.1f} s in all; on {len(scores)} other photos "
        f"{statistics.mean(scores):.2f} dB, the worst {min(scores):.2f}"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
