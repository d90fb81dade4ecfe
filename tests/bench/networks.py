"""The benchmarked architectures as ONNX files, with seeded random weights."""

from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import onnx
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float32]


class Writer:
    """Writes a graph whose one input is "input". Each method returns the name of the value that it adds."""

    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.constants: dict[str, Floats] = {}
        self.random = np.random.default_rng(1)

    def constant(self, values: object) -> str:
        name = f"c{len(self.constants)}"
        self.constants[name] = np.asarray(values, np.float32)
        return name

    def node(self, kind: str, *inputs: str, **attributes: object) -> str:
        name = f"n{len(self.nodes)}"
        self.nodes.append(onnx.helper.make_node(kind, inputs, [name], **attributes))
        return name

    def conv(self, x: str, inputs: int, outputs: int, side: int = 3, stride: int = 1, gain: float = 1) -> str:
        weights = self.random.normal(0, gain * (2 / (inputs * side * side)) ** 0.5, (outputs, inputs, side, side))
        bias = self.random.normal(0, 0.02, outputs)
        return self.node(
            "Conv", x, self.constant(weights), self.constant(bias), pads=[side // 2] * 4, strides=[stride] * 2
        )

    def enlarge(self, x: str, scale: int) -> str:
        return self.node("Resize", x, "", self.constant([1, 1, scale, scale]))

    def save(self, file: Path, input_shape: list[int | str]) -> Path:
        graph = onnx.helper.make_graph(
            self.nodes,
            file.stem,
            [onnx.helper.make_tensor_value_info("input", onnx.TensorProto.FLOAT, input_shape)],
            [onnx.helper.make_tensor_value_info(self.nodes[-1].output[0], onnx.TensorProto.FLOAT, None)],
            [onnx.numpy_helper.from_array(values, name) for name, values in self.constants.items()],
        )
        onnx.save(onnx.helper.make_model(graph, opset_imports=[onnx.helper.make_opsetid("", 17)], ir_version=8), file)
        return file


ANY_SIZE: list[int | str] = [1, 3, "height", "width"]


def compact(folder: Path) -> tuple[Path, list[Floats]]:
    """The 4x upscaler, and its weights, biases and slopes in the order of its layers."""
    g = Writer()
    x = "input"
    for inputs in [3] + [64] * 16:
        x = g.node("PRelu", g.conv(x, inputs, 64), g.constant(g.random.uniform(0, 0.25, (64, 1, 1))))
    x = g.node("DepthToSpace", g.conv(x, 64, 48, gain=0.1), blocksize=4, mode="CRD")
    weights = list(g.constants.values())
    g.node("Add", x, g.enlarge("input", 4))
    return g.save(folder / "compact.onnx", ANY_SIZE), weights


def resnet18(folder: Path) -> Path:
    """As PyTorch exports it, with the batch normalisations in the convolutions."""
    g = Writer()
    x = g.node(
        "MaxPool", g.node("Relu", g.conv("input", 3, 64, 7, 2)), kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4
    )
    inputs = 64
    for channels in (64, 64, 128, 128, 256, 256, 512, 512):
        stride = channels // inputs
        change = g.conv(g.node("Relu", g.conv(x, inputs, channels, 3, stride)), channels, channels, gain=0.5)
        x = g.node("Relu", g.node("Add", change, x if stride == 1 else g.conv(x, inputs, channels, 1, stride)))
        inputs = channels
    x = g.node("Flatten", g.node("GlobalAveragePool", x))
    g.node("Gemm", x, g.constant(g.random.normal(0, 0.04, (1000, 512))), g.constant(np.zeros(1000)), transB=1)
    return g.save(folder / "resnet18.onnx", [1, 3, 224, 224])


def esrgan(folder: Path, blocks: int = 23) -> Path:
    """RRDBNet, which enlarges four times."""
    g = Writer()

    def leaky(x: str) -> str:
        return g.node("LeakyRelu", x, alpha=0.2)

    def residual(x: str, change: str) -> str:
        return g.node("Add", g.node("Mul", change, g.constant(0.2)), x)

    def dense_block(x: str) -> str:
        parts = [x]
        for i in range(4):
            parts.append(leaky(g.conv(g.node("Concat", *parts, axis=1) if i else x, 64 + 32 * i, 32, gain=0.3)))
        return residual(x, g.conv(g.node("Concat", *parts, axis=1), 192, 64, gain=0.3))

    x = first = g.conv("input", 3, 64)
    for _ in range(blocks):
        x = residual(x, dense_block(dense_block(dense_block(x))))
    x = g.node("Add", first, g.conv(x, 64, 64, gain=1.2**-blocks))
    for _ in range(2):
        x = leaky(g.conv(g.enlarge(x, 2), 64, 64))
    g.node("Add", g.conv(leaky(g.conv(x, 64, 64)), 64, 3, gain=0.1), g.constant(0.5))
    return g.save(folder / "esrgan.onnx", ANY_SIZE)
