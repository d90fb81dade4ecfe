"""Times batches of 12 MP photos.

Usage: python3 tests/bench/batch_peers.py path/to/bin speed|auto|growth [options of lorikeet-cli]

speed     hue, beside libvips and ImageMagick
auto      --device auto beside cpu and gpu
growth    time and memory for more files and for larger ones

LORIKEET_PHOTO names a photo to use in place of the sample.
"""

import json
import math
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

PHOTO = Path(__file__).parents[2] / "assets/sample/dandelions.jpg"
CORES = len(os.sched_getaffinity(0))


@dataclass
class Run:
    seconds: float
    peak_mb: float
    cpu_seconds: float
    output: bytes


def run(command: list[str | Path], most_seconds: float = 3600) -> Run:
    """One that is given up takes for ever."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        limit = threading.Timer(most_seconds, process.kill)
        limit.start()
        output = process.stdout.read() if process.stdout else b""
        _, status, usage = os.wait4(process.pid, 0)
        limit.cancel()
    seconds = time.perf_counter() - start
    if status != 0 and seconds < most_seconds:
        sys.exit(f"{command[:3]} failed")
    return Run(
        seconds if status == 0 else math.inf, usage.ru_maxrss * 1024 / 1e6, usage.ru_utime + usage.ru_stime, output
    )


def print_stages(result: Run) -> None:
    lines = [json.loads(line) for line in result.output.splitlines()]
    for way, count in Counter((line["decoder"], line["device"], line["encoder"]) for line in lines).items():
        print(f"{count} files: decoder {way[0]}, steps on {way[1]}, encoder {way[2]}")
    for stage in ("read_ms", "render_ms", "write_ms"):
        print(f"{stage} of a file: {statistics.median(line[stage] for line in lines):.1f}")
    print(f"{result.cpu_seconds / result.seconds:.1f} of {CORES} cores busy, peak {result.peak_mb:.0f} MB")


class Bench:
    def __init__(self, programs: Path, options: list[str], folder: Path) -> None:
        self.programs = programs
        self.options = options
        self.folder = folder

    def apply(self, source: Path, output: Path, *more: str, most_seconds: float = 3600) -> Run:
        command: list[str | Path] = [self.programs / "lorikeet-cli", "apply", source, "-o", output, "--json"]
        return run([*command, *self.options, *more], most_seconds)

    def photos(self, count: int, width: int, height: int) -> Path:
        """A folder of copies of the sample in 4:2:0, with grain so that they are as large as a camera's."""
        first = self.folder / f"{width}.jpg"
        if given := os.environ.get("LORIKEET_PHOTO"):
            shutil.copy(given, first)
        elif not first.exists():
            size = f"resize:width={width},height={height},keep-aspect=false"
            self.apply(PHOTO, first, "-f", size, "-f", "grain", "--quality", "89")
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
        print(f"{len(files)} files of {files[0].stat().st_size / 1e6:.1f} MB: Lorikeet {seconds:.2f} s")
        for name, theirs in peers.items():
            print(f"{name}: {theirs:.2f} s, ratio {seconds / theirs:.3f}")
        print_stages(ours[-1])

    def auto(self) -> None:
        for count, repeats in ((1, 5), (200, 1)):
            photos = self.photos(count, 4000, 3000)
            for step in ("hue", "blur:sigma=20", "denoise"):
                times: dict[str, list[float]] = {"gpu": [], "auto": [], "cpu": []}
                for _ in range(repeats):
                    for device, taken in times.items():
                        # The CPU is given up once it has clearly lost.
                        most = 1 + min(times["gpu"]) if device == "cpu" else 3600
                        if math.inf not in taken:
                            arguments = ("-f", step, "--device", device)
                            taken.append(self.apply(photos, self.fresh_output(), *arguments, most_seconds=most).seconds)
                gpu, auto, cpu = (statistics.median(taken) for taken in times.values())
                print(f"{count} x {step}: cpu {cpu:.2f} s, gpu {gpu:.2f}, auto {auto:.2f}, {auto / min(cpu, gpu):.2f}x")

    def growth(self) -> None:
        for count, width, height in ((50, 2000, 1500), (1000, 2000, 1500), (1, 6000, 4000), (1, 19200, 12500)):
            result = self.apply(self.photos(count, width, height), self.fresh_output(), "-f", "hue")
            print(f"{count} x {width * height / 1e6:.0f} MP: {result.seconds:.2f} s, peak {result.peak_mb:.0f} MB")


def main() -> None:
    if len(sys.argv) < 3 or sys.argv[2] not in ("speed", "auto", "growth"):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(sys.argv[1]).resolve(), sys.argv[3:], Path(folder))
        getattr(bench, sys.argv[2])()


if __name__ == "__main__":
    main()
