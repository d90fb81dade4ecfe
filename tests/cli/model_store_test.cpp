#include "tests/support/files.hpp"
#include "tests/support/images.hpp"
#include "tests/support/models.hpp"

#include <nlohmann/json.hpp>

namespace lorikeet::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;

class ModelStore : public testing::Test {
protected:
    Finished command(const std::vector<std::string>& arguments) {
        return cli(arguments, {"XDG_DATA_HOME=" + data.path().string(), "LORIKEET_MODELS=" + own.path().string()});
    }

    std::vector<std::string> ready_names() {
        std::vector<std::string> names;
        for (const json& model : json::parse(command({"models", "--json"}).out)) {
            if (model["ready"] == true) {
                names.push_back(model["name"]);
            }
        }
        return names;
    }

    Folder data;
    Folder own;
};

TEST_F(ModelStore, ListsAndUsesOnesOwnButNeverRemovesThem) {
    own.write("colours.v2.onnx", to_onnx(mean_color_classifier()));
    const std::string photo = own.save("blue.png", solid(rgb(0, 0, 255), {32, 32}));
    EXPECT_THAT(ready_names(), ElementsAre("denoise", "upscale", "colours.v2"));
    EXPECT_EQ(json::parse(command({"classify", photo, "--model", "colours.v2", "--json"}).out)["top"][0]["index"], 2);
    EXPECT_THAT(command({"classify", photo, "--model", "resnet"}).err, HasSubstr("the nearest is 'resnet18'"));
    EXPECT_EQ(command({"classify", photo, "--model", "denoise"}).status, 2);
    EXPECT_EQ(command({"models", "--remove", "colours.v2"}).status, 2);
    EXPECT_THAT(own.contents(), ElementsAre("blue.png", "colours.v2.onnx"));
}

TEST_F(ModelStore, FetchesAClassifierAtFirstUseThatKnowsACatAndAMacaw) {
    LORIKEET_NEEDS_OUTSIDE_DATA();
    const Finished first =
        command({"classify", (outside_data() / "models/inputs/kitten_224.png").string(), "--json", "--device", "cpu"});
    if (testing::Value(first.err, testing::ContainsRegex("offline|HTTP status (403|429|5)"))) {
        GTEST_SKIP() << first.err;
    }
    // torchvision 0.25's ResNet-18 with the same weights.
    const std::vector<std::pair<int, double>> expected{
        {281, 0.8831}, {282, 0.0283}, {285, 0.0233}, {283, 0.0041}, {700, 0.0032}};
    const json top = json::parse(first.out)["top"];
    for (std::size_t i = 0; i < expected.size(); ++i) {
        EXPECT_EQ(top.at(i)["index"], expected[i].first);
        EXPECT_NEAR(top.at(i)["score"].get<double>(), expected[i].second, 1e-4);
    }
    EXPECT_EQ(top[0]["label"], "tabby");

    const Finished second = command({"apply", (outside_data() / "eval/Kodak24/kodim23.png").string(), "-o", own / "out",
                                     "--sort-by", "resnet18", "--device", "cpu"});
    EXPECT_EQ(second.err, "");
    EXPECT_THAT(own.contents(), ElementsAre("out/macaw/kodim23.png"));
    EXPECT_THAT(ready_names(), testing::Contains("resnet18"));
    EXPECT_EQ(command({"models", "--remove", "resnet18"}).status, 0);
    EXPECT_THAT(data.contents(), ElementsAre("lorikeet/models"));
}

} // namespace
} // namespace lorikeet::test
