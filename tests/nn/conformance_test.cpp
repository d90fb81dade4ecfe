// ONNX's own test cases, from Debian's libonnx-testdata or the folder LORIKEET_ONNX_CASES.

#include "engine/core/text/text.hpp"
#include "engine/nn/model/onnx_file.hpp"
#include "engine/nn/operators/operators.hpp"
#include "tests/support/files.hpp"
#include "tests/support/models.hpp"

#include <onnx/onnx_pb.h>

namespace lorikeet::test {
namespace {

namespace fs = std::filesystem;

bool has_only_our_operators(const onnx::GraphProto& graph) {
    return std::ranges::all_of(graph.node(), [](const onnx::NodeProto& node) {
        return node.domain().empty() && nn::operators().contains(node.op_type()) &&
               std::ranges::all_of(node.attribute(), has_only_our_operators, &onnx::AttributeProto::g);
    });
}

/// Every input and output is a tensor of numbers, and every operator is one of ours. Outputs are float32, or what
/// networks work with beside it: indices, conditions, and quantised integers.
bool is_in_scope(const fs::path& folder) {
    // Here ONNX Runtime, which we follow, differs from ONNX's answer: it does not count what lies past the padding.
    if (folder.filename() == "test_averagepool_3d_dilations_large_count_include_pad_is_1_ceil_mode_is_True") {
        return false;
    }
    // ONNX 1.17's answers wrap around where the operator saturates. Its later ones agree with ours.
    if (testing::Value(to_utf8(folder.filename()), testing::ContainsRegex("^test_qlinearmatmul_.D_int8"))) {
        return false;
    }
    onnx::ModelProto model;
    EXPECT_TRUE(model.ParseFromString(bytes_of(folder / "model.onnx")));
    const auto type = [](const onnx::ValueInfoProto& value) { return value.type().tensor_type().elem_type(); };
    const auto is_numbers = [&](const onnx::ValueInfoProto& value) {
        return type(value) >= onnx::TensorProto::FLOAT && type(value) <= onnx::TensorProto::UINT64 &&
               type(value) != onnx::TensorProto::STRING;
    };
    const auto is_in_use = [&](const onnx::ValueInfoProto& value) {
        using Proto = onnx::TensorProto;
        const bool is_quantised =
            model.graph().node_size() == 1 &&
            testing::Value(model.graph().node(0).op_type(), testing::ContainsRegex("Linear|Integer"));
        return type(value) == Proto::FLOAT || type(value) == Proto::INT64 || type(value) == Proto::BOOL ||
               (is_quantised && is_numbers(value));
    };
    return std::ranges::all_of(model.graph().output(), is_in_use) &&
           std::ranges::all_of(model.graph().input(), is_numbers) && has_only_our_operators(model.graph());
}

std::vector<nn::Tensor> read_all(const fs::path& folder, std::string_view role) {
    std::vector<nn::Tensor> tensors;
    const auto next = [&] { return folder / "test_data_set_0" / fmt::format("{}_{}.pb", role, tensors.size()); };
    while (fs::exists(next())) {
        tensors.push_back(nn::read_onnx_tensor(next()));
    }
    return tensors;
}

/// What a case is refused with, if it is outside what inference on images needs.
std::optional<std::string> refusal_of(const std::string& name) {
    if (name.starts_with("test_Conv3d") || name == "test_convtranspose_3d") {
        return "one or two dimensions";
    }
    if (name.starts_with("test_training_dropout") && name.find("zero_ratio") == std::string::npos) {
        return "at random";
    }
    if (name.starts_with("test_maxpool_with_argmax")) {
        return "optional outputs";
    }
    if (name == "test_scan_sum") {
        return "before opset 9";
    }
    return std::nullopt;
}

/// Returns whether it ran, rather than being refused as expected.
bool check(const fs::path& folder, Way way) {
    SCOPED_TRACE(folder.filename());
    const auto run = [&] { return infer(nn::read_onnx(folder / "model.onnx"), read_all(folder, "input"), way); };
    if (const std::optional<std::string> refusal = refusal_of(to_utf8(folder.filename()))) {
        EXPECT_THAT(run, throws<Error>(*refusal));
        return false;
    }
    try {
        const std::vector<nn::Tensor> actual = run();
        const std::vector<nn::Tensor> expected = read_all(folder, "output");
        EXPECT_EQ(actual.size(), expected.size());
        for (std::size_t i = 0; i < expected.size(); ++i) {
            // ONNX's own tolerances.
            EXPECT_TRUE(are_close(actual.at(i), expected[i], 1e-7, 1e-3)) << "output " << i;
        }
    } catch (const Error& error) {
        ADD_FAILURE() << error.what();
    }
    return true;
}

class Conformance : public testing::TestWithParam<Way> {};

TEST_P(Conformance, EveryCaseInScopePasses) {
    const fs::path root =
        to_path(platform::environment("LORIKEET_ONNX_CASES").value_or("/usr/share/libonnx-testdata/data"));
    int passed = 0;
    for (const char* const group : {"node", "pytorch-converted", "pytorch-operator"}) {
        for (const fs::directory_entry& entry : fs::directory_iterator(root / group)) {
            passed += is_in_scope(entry.path()) && check(entry.path(), GetParam()) ? 1 : 0;
        }
    }
    fmt::print("{} cases\n", passed);
    EXPECT_GE(passed, 650) << "docs/models.md gives the count";
}

TEST(Operators, AreAllInTheManual) {
    const std::string manual = bytes_of(source_folder() / "docs/models.md");
    for (const auto& entry : nn::operators()) {
        EXPECT_THAT(manual, testing::ContainsRegex(fmt::format(" {}(,| \\|)", entry.first)));
    }
}

INSTANTIATE_TEST_SUITE_P(, Conformance, testing::Values(Way::cpu, Way::fp32), testing::PrintToStringParamName());

} // namespace
} // namespace lorikeet::test
