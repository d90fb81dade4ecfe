"""The programs and the photos that all parts share."""

import json
import os
import subprocess
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeAlias

import raw_peers

Json: TypeAlias = dict[str, Any]

WIDTH, HEIGHT = 6000, 4000
CORES = sorted(os.sched_getaffinity(0))


def step_options(steps: list[str]) -> list[str]:
    return [part for step in steps for part in ("-f", step)]


class Setup:
    def __init__(self, programs: Path, folder: Path) -> None:
        self.programs = programs
        self.folder = folder

    def run(self, program: str, *arguments: object, cores: int | None = None) -> str:
        allowed = ",".join(map(str, CORES[:cores]))
        command = ["taskset", "-c", allowed, str(self.programs / f"lorikeet-{program}"), *map(str, arguments)]
        return subprocess.check_output(command, text=True, env=os.environ | {"QT_QPA_PLATFORM": "offscreen"})

    def bench(self, *arguments: object, cores: int | None = None) -> Json:
        report: Json = json.loads(self.run("cli", "bench", "--json", *arguments, cores=cores))
        return report

    @cached_property
    def photo(self) -> Path:
        """The sample in 4:2:0, with grain so that it is as large as a camera's."""
        file = self.folder / "photo.jpg"
        steps = step_options([f"resize:width={WIDTH},height={HEIGHT},keep-aspect=false", "grain"])
        self.run("cli", "apply", raw_peers.SAMPLE, "-o", file, "--quality", 89, *steps)
        return file

    @cached_property
    def raw_file(self) -> Path:
        raw_peers.write_camera_file(self.folder / "shot.dng")
        return self.folder / "shot.dng"

    def describe(self) -> str:
        report = self.bench("--device", "gpu", "--no-cpu", "-f", "denoise")
        gpu, cpu = report["gpu"], report["cpu"]
        limits = gpu["limits"]
        return (
            f"The GPU is an {gpu['name']} ({gpu['driver']}). Its measured limits are {limits['gb_s']:,.0f} GB/s,\n"
            f"{limits['gflop_s'] / 1000:.0f} TFLOP/s in fp32, and {limits['network_gflop_s'] / 1000:.0f} in fp16 "
            f"convolutions. The CPU is {cpu['threads']} threads of {cpu['name']}.\n"
            f"The peers are PyTorch {version('torch')} and torchvision {version('torchvision')}, among others. "
            f"The JPEG has {self.photo.stat().st_size / 1e6:.1f} MB."
        )
