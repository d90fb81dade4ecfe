#include "engine/nn/npy.hpp"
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
    EXPECT_THAT(command({"classify", photo, "--model", "sam2.1-tiny"}).err, HasSubstr("it selects objects"));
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

/// Of the first `count` channels, as 1 x count x H x W.
nn::Tensor planes_of(const Image& image, int count) {
    const nn::Shape shape{1, count, image.height(), image.width()};
    std::vector<double> values;
    nn::for_each_index(shape,
                       [&](const nn::Shape& i) { values.push_back(pixel(image, int(i[3]), int(i[2])).at(i[1])); });
    return nn::Tensor::of(shape, nn::Kind::real, values);
}

double intersection_over_union(std::span<const float> found, float edge, std::span<const float> wanted) {
    double both = 0;
    double either = 0;
    for (std::size_t i = 0; i < wanted.size(); ++i) {
        both += int(found[i] > edge && wanted[i] > 0.5);
        either += int(found[i] > edge || wanted[i] > 0.5);
    }
    return both / either;
}

TEST_F(ModelStore, FetchesSamAtFirstUseAndItSelectsAParrot) {
    LORIKEET_NEEDS_OUTSIDE_DATA();
    const auto squeezed = [&](const char* file, int side, int channels) {
        command({"apply", (outside_data() / file).string(), "-o", own / "square.png", "--overwrite", "--device", "cpu",
                 "-f", fmt::format("resize:width={0},height={0},keep-aspect=false,method=linear", side)});
        return planes_of(load(own / "square.png"), channels);
    };
    const Finished encoded =
        command({"infer", "sam2.1-tiny", "--device", "cpu", "-o", own / "features", "-i",
                 own.write("image.npy", nn::to_npy(squeezed("eval/Kodak24/kodim23.png", 1024, 3)))});
    if (testing::Value(encoded.err, testing::ContainsRegex("offline|HTTP status (403|429|5)"))) {
        GTEST_SKIP() << encoded.err;
    }
    const Finished decoded =
        command({"infer", "sam2.1-tiny-decoder", "--device", "gpu", "-o", own / "out", "-i",
                 own / "features/output_0.npy", own / "features/output_1.npy", own / "features/output_2.npy",
                 own.write("points.npy", nn::to_npy(nn::Tensor::of_reals({1, 2}, {0.72F, 0.55F}))),
                 own.write("labels.npy", nn::to_npy(nn::Tensor::of_reals({1}, {1})))});
    ASSERT_EQ(decoded.status, 0) << encoded.err << decoded.err;

    // The first mask is for several prompts; one click takes the best of the other three.
    const std::vector<float> scores = nn::read_npy(own / "out/output_1.npy").floats();
    const auto best = std::max_element(scores.begin() + 1, scores.end()) - scores.begin();
    const std::vector<float> logits = nn::read_npy(own / "out/output_0.npy").floats();
    const std::vector<float> wanted = squeezed("eval/objects/kodim23_0.72_0.55.png", 256, 1).floats();
    EXPECT_GT(intersection_over_union(std::span(logits).subspan(best * wanted.size()), 0, wanted), 0.97);
    for (const auto& [photo, x, y] :
         {std::tuple("kodim21", 0.43, 0.36), {"kodim21", 0.8, 0.15}, {"kodim23", 0.72, 0.55}}) {
        command({"apply", (outside_data() / fmt::format("eval/Kodak24/{}.png", photo)).string(), "-o", own / "mask.png",
                 "--overwrite", "--mask", fmt::format("m=object:points={} {}", x, y), "--show-mask", "m"});
        const Image reference = load(outside_data() / fmt::format("eval/objects/{}_{}_{}.png", photo, x, y));
        EXPECT_GT(intersection_over_union(planes_of(load(own / "mask.png"), 1).floats(), 0.5F,
                                          planes_of(reference, 1).floats()),
                  0.9)
            << photo;
    }
    EXPECT_EQ(command({"models", "--remove", "sam2.1-tiny"}).status, 0);
    EXPECT_THAT(data.contents(), ElementsAre("lorikeet/models"));
}

} // namespace
} // namespace lorikeet::test
