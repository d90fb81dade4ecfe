"""Times a batch beside libvips and ImageMagick, and measures how its time and memory grow.

Usage: python3 tests/bench/batch_peers.py path/to/bin speed|growth [options of lorikeet-cli]
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

PHOTO = Path(__file__).parents[2] / "assets/sample/dandelions.jpg"
CORES = len(os.sched_getaffinity(0))


@dataclass
class Run:
    seconds: float
    peak_mb: float
    output: bytes


def run(command: list[str | Path]) -> Run:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        output = process.stdout.read() if process.stdout else b""
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{command[:3]} failed")
    return Run(time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6, output)


class Bench:
    def __init__(self, programs: Path, options: list[str], folder: Path) -> None:
        self.programs = programs
        self.options = options
        self.folder = folder

    def apply(self, source: Path, output: Path, *more: str) -> Run:
        return run([self.programs / "lorikeet-cli", "apply", source, "-o", output, "--json", *self.options, *more])

    def photos(self, count: int, width: int, height: int) -> Path:
        """A folder of copies of the sample, with grain so that they are as large as a camera's."""
        first = self.folder / f"{width}.jpg"
        if not first.exists():
            self.apply(PHOTO, first, "-f", f"resize:width={width},height={height},keep-aspect=false", "-f", "grain")
        folder = self.folder / f"{count}-{width}"
        folder.mkdir()
        for number in range(count):
            (folder / f"{number}.jpg").hardlink_to(first)
        return folder

    def fresh_output(self) -> Path:
        output = self.folder / "out"
        shutil.rmtree(output, ignore_errors=True)
        output.mkdir()
        return output

    def speed(self) -> None:
        photos = self.photos(max(48, 12 * CORES), 4000, 3000)
        files = sorted(photos.iterdir())
        hue = ["-modulate", "100,100,120", "-quality", "90", "-sampling-factor", "4:4:4"]
        ours, vips = [], []
        for _ in range(3):
            ours.append(self.apply(photos, self.fresh_output(), "-f", "hue"))
            vips.append(run([self.programs / "lorikeet-vips-copy", self.fresh_output(), *files]))
        seconds = statistics.median(each.seconds for each in ours)
        peers = {"libvips, decoding and encoding only": statistics.median(each.seconds for each in vips)}
        # It takes one file after the other, so a few tell its rate.
        peers["mogrify"] = run(["mogrify", "-path", self.fresh_output(), *hue, *files[:8]]).seconds * len(files) / 8
        lines = [json.loads(line) for line in ours[-1].output.splitlines()]
        print(f"{len(files)} files of {files[0].stat().st_size / 1e6:.1f} MB, {CORES} cores, {lines[0]['device']}")
        print(f"Lorikeet: {seconds:.2f} s, peak {ours[-1].peak_mb:.0f} MB")
        for name, theirs in peers.items():
            print(f"{name}: {theirs:.2f} s, ratio {seconds / theirs:.3f}")
        for stage in ("read_ms", "render_ms", "write_ms"):
            print(f"{stage} of a file: {statistics.median(line[stage] for line in lines):.1f}")

    def growth(self) -> None:
        for count, width, height in ((50, 2000, 1500), (1000, 2000, 1500), (1, 6000, 4000), (1, 19200, 12500)):
            result = self.apply(self.photos(count, width, height), self.fresh_output(), "-f", "hue")
            print(f"{count} x {width * height / 1e6:.0f} MP: {result.seconds:.2f} s, peak {result.peak_mb:.0f} MB")


def main() -> None:
    if len(sys.argv) < 3 or sys.argv[2] not in ("speed", "growth"):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(sys.argv[1]).resolve(), sys.argv[3:], Path(folder))
        bench.speed() if sys.argv[2] == "speed" else bench.growth()


if __name__ == "__main__":
    main()
