#include "engine/nn/model/model.hpp"
#include "engine/nn/picture/picture_model.hpp"
#include "tests/support/files.hpp"
#include "tests/support/models.hpp"

#include <onnx/onnx_pb.h>

namespace lorikeet::test {
namespace {

class OnnxFile : public testing::Test {
protected:
    void expect_refusal(const std::string& bytes, const std::string& message) const {
        EXPECT_THAT([&] { nn::PictureModel(nn::Model::load(folder_.write("model/net.onnx", bytes))); },
                    throws<Error>(message));
    }

    /// Adds a list of two numbers, which `change` may store otherwise.
    static std::string adding(const std::function<void(onnx::TensorProto&)>& change) {
        GraphWriter g({2});
        onnx::ModelProto model;
        EXPECT_TRUE(model.ParseFromString(to_onnx(g.finish(g.node("Add", {GraphWriter::input, g.random({2}, 0, 1)})))));
        onnx::TensorProto& tensor = *model.mutable_graph()->mutable_initializer(0);
        tensor.clear_float_data();
        change(tensor);
        return model.SerializeAsString();
    }

    static std::string with_weights_in(const std::string& location, const std::string& offset = "0") {
        return adding([&](onnx::TensorProto& tensor) {
            tensor.set_data_location(onnx::TensorProto::EXTERNAL);
            for (const auto& [key, value] : {std::pair("location", location), std::pair("offset", offset)}) {
                onnx::StringStringEntryProto& entry = *tensor.add_external_data();
                entry.set_key(key);
                entry.set_value(value);
            }
        });
    }

    [[nodiscard]] std::vector<float> added_by(const std::string& bytes) const {
        const auto model = nn::Model::load(folder_.write("model/net.onnx", bytes));
        return infer(model->graph(), {nn::Tensor::of_reals({2}, {0, 0})}, Way::cpu).front().floats();
    }

    Folder folder_;
};

using namespace std::string_literals;

TEST_F(OnnxFile, MayHoldFp16Weights) {
    const std::string bytes = adding([](onnx::TensorProto& tensor) {
        tensor.set_data_type(onnx::TensorProto::FLOAT16);
        tensor.set_raw_data("\x00\xC1\x01\x00"s);
    });
    EXPECT_THAT(added_by(bytes), testing::ElementsAre(-2.5F, 0x1p-24F));
}

TEST_F(OnnxFile, TakesExternalWeightsOnlyFromItsOwnFolder) {
    const std::string weights = "skip\x00\x00\x80\x3F\x00\x00\x00\xC0"s;
    folder_.write("model/data/weights.bin", weights);
    EXPECT_THAT(added_by(with_weights_in("data/weights.bin", "4")), testing::ElementsAre(1, -2));
    expect_refusal(with_weights_in("data/weights.bin", "8"), "cut short");
    expect_refusal(with_weights_in("missing.bin"), "missing.bin");

    const std::string outside = folder_.write("model-2/weights.bin", weights);
    std::filesystem::create_symlink(outside, folder_ / "model/link.bin");
    for (const std::string& location : {outside, "../model-2/weights.bin"s, "link.bin"s}) {
        expect_refusal(with_weights_in(location), "outside the model's own folder");
    }
}

TEST_F(OnnxFile, CutShortAnywhereIsRefused) {
    const std::string whole = to_onnx(models::compact_upscaler(2, 0, 2));
    for (std::size_t length = 0; length < whole.size(); length += 7) {
        expect_refusal(whole.substr(0, length), "net.onnx");
    }
}

TEST_F(OnnxFile, WithAnyByteChangedRunsOrIsRefused) {
    const std::string whole = to_onnx(models::unet(1, 1));
    std::mt19937 random(1); // NOLINT(cert-msc32-c, cert-msc51-cpp)
    int refused = 0;
    constexpr int attempts = 600;
    for (int attempt = 0; attempt < attempts; ++attempt) {
        std::string bytes = whole;
        bytes[random() % bytes.size()] = char(random() % (attempt % 2 == 0 ? 8 : 256));
        try {
            const nn::PictureModel network(nn::Model::load(folder_.write("net.onnx", bytes)));
            infer(network.model()->graph(), {random_tensor(network.input_shape({8, 8}), 1)}, Way::cpu);
        } catch (const Error&) {
            ++refused;
        }
    }
    EXPECT_THAT(refused, testing::AllOf(testing::Gt(0), testing::Lt(attempts)));
}

TEST_F(OnnxFile, WithACycleIsRefused) {
    GraphWriter g({1, 3, -1, -1});
    expect_refusal(to_onnx(g.finish(g.node("Relu", {g.node("Add", {GraphWriter::input, "2"})}))), "cycle");
}

TEST_F(OnnxFile, ThatDeclaresAHugeTensorIsRefused) {
    expect_refusal(adding([](onnx::TensorProto& tensor) { tensor.set_dims(0, std::int64_t{1} << 40); }), "limit");
    expect_refusal(adding([](onnx::TensorProto& tensor) { tensor.set_dims(0, 400'000'000); }), "bytes");
    for (const auto& [side, message] : {std::pair(20'000, "do not fit together"), std::pair(1'000'000, "limit")}) {
        GraphWriter g({1, 3, -1, -1});
        const std::string huge = g.node("ConstantOfShape", {g.constant(nn::Tensor::of_integers({1, 3, side, side}))});
        expect_refusal(to_onnx(g.finish(g.node("Add", {GraphWriter::input, huge}))), message);
    }
    GraphWriter g({1, 3, 1'000'000, 1'000'000});
    expect_refusal(to_onnx(g.finish(g.node("Relu", {GraphWriter::input}))), "limit");
}

TEST_F(OnnxFile, NamesEveryOperatorThatIsMissing) {
    GraphWriter g({1, 3, -1, -1});
    const std::string output =
        g.node("LSTM", {g.node("Relu", {g.node("DFT", {g.node("LSTM", {GraphWriter::input})})})});
    expect_refusal(to_onnx(g.finish(output)), "does not have: DFT, LSTM");
}

TEST_F(OnnxFile, ThatIsOnlyAPointerSaysSo) {
    expect_refusal("version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n", "git lfs pull");
}

} // namespace
} // namespace lorikeet::test
