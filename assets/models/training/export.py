"""Writes trained weights as ONNX, with the large ones stored in fp16.

Usage: python3 export.py NAME weights.pt model.onnx
"""

import io
import sys

import architectures
import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper


def export(name: str, weights: str) -> onnx.ModelProto:
    network = architectures.make(name)
    network.load_state_dict(torch.load(weights))
    inputs = {"image": torch.rand(1, 3, 64, 64)} | ({"numbers": torch.ones(1, 5)} if name == "denoise" else {})
    open_axes = {"image": {2: "height", 3: "width"}, "result": {2: "result_height", 3: "result_width"}}
    if name.startswith("demosaic-"):
        inputs = {"image": torch.rand(1, 3, 60, 60)}
    if name == "denoise-meter":
        inputs = {"blocks": torch.rand(4, 3, architectures.BLOCK_SIDE, architectures.BLOCK_SIDE)}
        open_axes = {"blocks": {0: "count"}}
    file = io.BytesIO()
    torch.onnx.export(
        network.eval(),
        tuple(inputs.values()),
        file,
        input_names=list(inputs),
        output_names=["result"],
        dynamic_axes=open_axes,
        opset_version=13,
        dynamo=False,
    )
    model = onnx.load_from_string(file.getvalue())
    for stored in model.graph.initializer:
        # The first layer runs in fp32, and must keep its sums of zero.
        if stored.data_type == onnx.TensorProto.FLOAT and len(stored.raw_data) > 16_384:
            full = stored.name
            stored.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(stored).astype(np.float16), f"{full}.fp16"))
            model.graph.node.insert(0, helper.make_node("Cast", [stored.name], [full], to=onnx.TensorProto.FLOAT))
    onnx.checker.check_model(model)
    return model


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    onnx.save(export(sys.argv[1], sys.argv[2]), sys.argv[3])
