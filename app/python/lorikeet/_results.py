from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal


@dataclass(frozen=True)
class FileResult:
    """What a batch made of one file."""

    input: Path
    output: Path | None
    status: Literal["ok", "failed", "skipped"]
    reason: str
    """Why it failed or was skipped."""
    warnings: tuple[str, ...]
    device: str | None
    """Where the steps ran. This and the next two are None unless a file was written."""
    decoder: Literal["cpu", "gpu"] | None
    encoder: Literal["cpu", "gpu"] | None


def file_result(given: dict[str, Any]) -> FileResult:
    is_written = given["status"] == "ok" and given["device"]
    return FileResult(
        Path(given["input"]),
        Path(given["output"]) if given["output"] else None,
        given["status"],
        given["reason"],
        tuple(given["warnings"]),
        *(given[key] if is_written else None for key in ("device", "decoder", "encoder")),
    )


@dataclass(frozen=True)
class Timing:
    """Medians in milliseconds, by the names that `lorikeet-cli bench --json` has. What was not measured is None."""

    gpu: str | None
    """The Vulkan device that was timed. Its name says if it is a software one."""
    cpu_ms: float | None
    upload_ms: float | None
    gpu_ms: float | None
    download_ms: float | None
    end_to_end_ms: float | None
    """Through the GPU and back, in memory that it reaches."""
    end_to_end_unpooled_ms: float | None
    """The same in ordinary memory, such as an array's."""
    max_diff: float | None
    """Between the CPU's result and the GPU's, in levels of 255."""
