import pickle
from pathlib import Path

import numpy as np
import pytest
from support import onnx_file

import lorikeet

GRAPH = """g (float[N,4] x, float[4,3] weights) => (float[N,3] scores, int64[N] best, bool[N,3] wins) {
    product = MatMul(x, weights)
    scores = Relu(product)
    best = ArgMax<axis=1, keepdims=0>(product)
    zero = Constant<value=float {0}>()
    wins = Greater(product, zero)
}"""


@pytest.fixture
def file(tmp_path: Path) -> Path:
    return onnx_file(tmp_path / "net.onnx", GRAPH)


@pytest.mark.parametrize("rows", [1, 5])
def test_gives_numpys_answers(device: str, file: Path, rows: int) -> None:
    model = lorikeet.Model(file, lorikeet.Engine(device, precision="fp32"))
    random = np.random.default_rng(rows)
    x, weights = random.normal(size=(4, rows)).T, random.normal(size=(4, 3)).astype(">f4")
    outputs = model.run(x, weights=weights)
    assert {name: str(each.dtype) for name, each in outputs.items()} == {
        "scores": "float32",
        "best": "int64",
        "wins": "bool",
    }
    np.testing.assert_allclose(outputs["scores"], (x @ weights).clip(0), atol=1e-5)
    np.testing.assert_array_equal(outputs["best"], (x @ weights).argmax(1))
    np.testing.assert_array_equal(outputs["wins"], x @ weights > 0)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(model))(x, weights), outputs["scores"])


def test_describes_itself(file: Path) -> None:
    model = lorikeet.Model(file)
    assert model.inputs[0] == lorikeet.ModelInput("x", (None, 4), "float32")
    assert model.outputs == ("scores", "best", "wins")


def test_mistakes_are_refused_by_their_cause(file: Path) -> None:
    model, weights = lorikeet.Model(file), np.zeros((4, 3))
    with pytest.raises(lorikeet.UsageError, match="takes x, weights, but was given 1 in order, weight"):
        model(np.zeros((1, 4)), weight=weights)
    with pytest.raises(lorikeet.Error, match="1x5"):
        model(np.zeros((1, 5)), weights)
    with pytest.raises(TypeError, match="complex"):
        model(np.zeros((1, 4), complex), weights)
    with pytest.raises(lorikeet.FileError, match=r"missing\.onnx"):
        lorikeet.Model(file.with_name("missing.onnx"))
    with pytest.raises(lorikeet.Error, match="TopK"):
        lorikeet.Model(onnx_file(file, "g (float[4] x, int64[1] k) => (float[N] y) { y, i = TopK(x, k) }"))
