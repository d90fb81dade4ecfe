"""Writes ResNet-18 as an ONNX graph whose weights stay in timm's safetensors file, and its description.

Usage: python3 bind_resnet18.py model.safetensors assets/models
"""

import json
import sys
from pathlib import Path
from typing import Any

import onnx
from onnx import TensorProto, helper
from timm.data import ImageNetInfo


class Binder:
    def __init__(self, weights: Path) -> None:
        with weights.open("rb") as file:
            length = int.from_bytes(file.read(8), "little")
            self.header = json.loads(file.read(length))
        self.start = 8 + length
        self.nodes: list[onnx.NodeProto] = []
        self.tensors: list[TensorProto] = []

    def weight(self, name: str) -> str:
        entry = self.header[name]
        assert entry["dtype"] == "F32"
        begin, end = entry["data_offsets"]
        tensor = TensorProto(
            name=name, data_type=TensorProto.FLOAT, dims=entry["shape"], data_location=TensorProto.EXTERNAL
        )
        for key, value in {
            "location": "model.safetensors",
            "offset": self.start + begin,
            "length": end - begin,
        }.items():
            tensor.external_data.add(key=key, value=str(value))
        self.tensors.append(tensor)
        return name

    def node(self, kind: str, inputs: list[str], **attributes: Any) -> str:  # noqa: ANN401
        output = f"{kind.lower()}{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output

    def convolution(self, x: str, name: str, norm: str, stride: int) -> str:
        side = self.header[f"{name}.weight"]["shape"][-1]
        x = self.node("Conv", [x, self.weight(f"{name}.weight")], strides=[stride] * 2, pads=[side // 2] * 4)
        statistics = [self.weight(f"{norm}.{part}") for part in ("weight", "bias", "running_mean", "running_var")]
        return self.node("BatchNormalization", [x, *statistics])

    def block(self, x: str, name: str) -> str:
        stride = 2 if f"{name}.downsample.0.weight" in self.header else 1
        y = self.node("Relu", [self.convolution(x, f"{name}.conv1", f"{name}.bn1", stride)])
        y = self.convolution(y, f"{name}.conv2", f"{name}.bn2", 1)
        if stride == 2:
            x = self.convolution(x, f"{name}.downsample.0", f"{name}.downsample.1", stride)
        return self.node("Relu", [self.node("Add", [x, y])])

    def model(self) -> onnx.ModelProto:
        x = self.node("Relu", [self.convolution("image", "conv1", "bn1", 2)])
        x = self.node("MaxPool", [x], kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
        for index in range(8):
            x = self.block(x, f"layer{index // 2 + 1}.{index % 2}")
        x = self.node("Flatten", [self.node("GlobalAveragePool", [x])])
        x = self.node("Gemm", [x, self.weight("fc.weight"), self.weight("fc.bias")], transB=1)
        image = helper.make_tensor_value_info("image", TensorProto.FLOAT, [1, 3, 224, 224])
        scores = helper.make_tensor_value_info(x, TensorProto.FLOAT, [1, 1000])
        graph = helper.make_graph(self.nodes, "resnet18", [image], [scores], self.tensors)
        return helper.make_model(graph, ir_version=7, opset_imports=[helper.make_opsetid("", 13)])


def description() -> dict[str, object]:
    classes = ImageNetInfo()
    return {
        "version": 1,
        "name": "ResNet-18",
        "description": "timm/resnet18.a1_in1k (Apache-2.0). The labels are WordNet 3.0's words for ImageNet's classes.",
        "mean": [0.485, 0.456, 0.406],
        "deviation": [0.229, 0.224, 0.225],
        "labels": [classes.index_to_description(index).split(",")[0] for index in range(1000)],
    }


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    Path(sys.argv[2], "resnet18.onnx").write_bytes(Binder(Path(sys.argv[1])).model().SerializeToString())
    Path(sys.argv[2], "resnet18.json").write_text(json.dumps(description()) + "\n")
