"""Compares `lorikeet-cli infer` with ONNX Runtime on a photo, and fails if they differ too much.

Usage: python3 tests/bench/match_onnxruntime.py path/to/lorikeet-cli PHOTO WAY[,WAY...] MODEL.onnx[:RANGE]...

A way is cpu, fp32 or fp16; the last two use the GPU. RANGE is what the model calls white, 1 unless given. In fp32
the limit is 1e-4 of the output's range. In fp16 it is 2 levels of 255.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from networks import Floats
from PIL import Image

OPEN_SIDE = 96


def widened(file: Path) -> Any:  # noqa: ANN401
    """The model with fp32 wherever it has fp16."""
    model = onnx.load(file)
    half, single = onnx.TensorProto.FLOAT16, onnx.TensorProto.FLOAT
    attributes = [attribute for node in model.graph.node for attribute in node.attribute]
    for tensor in [*model.graph.initializer, *(attribute.t for attribute in attributes)]:
        if tensor.data_type == half:
            tensor.CopyFrom(onnx.numpy_helper.from_array(onnx.numpy_helper.to_array(tensor).astype("f4"), tensor.name))
    for attribute in attributes:
        if attribute.name == "to" and attribute.i == half:
            attribute.i = single
    del model.graph.value_info[:]
    for value in [*model.graph.input, *model.graph.output]:
        if value.type.tensor_type.elem_type == half:
            value.type.tensor_type.elem_type = single
    return model


def as_input(photo: Path, declared: list[int | str | None], white: float) -> Floats:
    shape = [length if isinstance(length, int) else OPEN_SIDE for length in declared]
    channels_last = shape[3] in (1, 3)
    channels, height, width = (shape[3], shape[1], shape[2]) if channels_last else shape[1:]
    image = Image.open(photo).convert("L" if channels == 1 else "RGB").resize((width, height))
    pixels = np.asarray(image, np.float32).reshape(1, height, width, -1) * np.float32(white / 255)
    return np.ascontiguousarray(pixels if channels_last else pixels.transpose(0, 3, 1, 2))


def matches(cli: str, photo: Path, ways: list[str], model: str, folder: Path) -> bool:
    name, _, given_range = model.partition(":")
    white = float(given_range or 1)
    session = onnxruntime.InferenceSession(widened(Path(name)).SerializeToString(), providers=["CPUExecutionProvider"])
    declared = session.get_inputs()[0]
    pixels = as_input(photo, declared.shape, white)
    expected = session.run(None, {declared.name: pixels})[0]
    np.save(folder / "input.npy", pixels)
    all_match = True
    for way in ways:
        where = ["--device", "cpu"] if way == "cpu" else ["--device", "gpu", "--precision", way]
        command = [
            cli,
            "infer",
            name,
            "-i",
            str(folder / "input.npy"),
            "-o",
            str(folder),
            "--overwrite",
            "--json",
            *where,
        ]
        report = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
        actual = np.load(folder / "output_0.npy")
        difference = np.abs(actual - expected).max() if actual.shape == expected.shape else np.inf
        is_picture = expected.size > max(expected.shape)
        if report["precision"] == "fp16":
            figure, limit, unit = 255 * difference / (white if is_picture else np.ptp(expected)), 2.0, "levels"
        else:
            figure, limit, unit = difference / np.ptp(expected), 1e-4, "of the range"
        verdict = "ok" if figure <= limit else "TOO FAR"
        print(
            f"{Path(name).stem:32} {report['device'][:12]:12} {report['precision']} {figure:8.2g} {unit:12} {verdict}",
            *report["warnings"],
            flush=True,
        )
        all_match &= verdict == "ok"
    return all_match


if __name__ == "__main__":
    onnxruntime.set_default_logger_severity(3)
    with tempfile.TemporaryDirectory() as scratch:
        results = [
            matches(sys.argv[1], Path(sys.argv[2]), sys.argv[3].split(","), model, Path(scratch))
            for model in sys.argv[4:]
        ]
    sys.exit(0 if all(results) else 1)
