#include "tests/support/files.hpp"
#include "tests/support/images.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace lorikeet::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

json last_line(const Finished& finished) {
    EXPECT_EQ(finished.status, 0) << finished.err;
    return json::parse(finished.out.substr(finished.out.rfind('\n', finished.out.size() - 2) + 1));
}

TEST(Train, MakesAClassifierThatClassifiesAndSorts) {
    const Folder folder;
    for (int i = 0; i < 10; ++i) {
        folder.save(fmt::format("data/warm \"red\"/{}.png", i), solid(rgb(150 + 10 * i, 90 - 5 * i, 40), {24, 20}));
        folder.save(fmt::format("data/kühl/{}.png", i), solid(rgb(40, 50 + 9 * i, 240 - 8 * i), {20, 24}));
    }
    const std::string photo = folder.save("new/sea.png", solid(rgb(30, 100, 200), {50, 30}));
    for (const std::string architecture : {"mlp", "lenet", "convnet"}) {
        const std::string model = folder / (architecture + ".onnx");
        const json last = last_line(cli({"train", "classifier", "--data", folder / "data", "--arch", architecture,
                                         "--size", "18", "--epochs", "8", "-o", model, "--device", "cpu", "--json"}));
        EXPECT_EQ(json({last["epoch"], last["test_accuracy"], last["output"]}), json({8, 1, model}));
        EXPECT_EQ(last_line(cli({"classify", photo, "--model", model, "--json"}))["top"][0]["label"], "kühl");
    }
    EXPECT_EQ(cli({"apply", photo, "-o", folder / "sorted/", "--sort-by", folder / "lenet.onnx"}).status, 0);
    EXPECT_THAT(folder.contents(), testing::Contains("sorted/kühl/sea.png"));
}

class TrainLook : public testing::Test {
protected:
    TrainLook() {
        folder.save("before/a.png", random_image({48, 40}, Depth::u8, false, 1));
        cli({"apply", folder / "before", "-o", folder / "after", "-f", "sepia"});
    }

    Folder folder;
    std::string model = folder / "look.onnx";
    std::vector<std::string> command{cli_path(), "train",          "look", "--before", folder / "before",
                                     "--after",  folder / "after", "-o",   model,      "--device",
                                     "cpu",      "--json"};
};

TEST_F(TrainLook, WritesAModelAndNeverReplacesOneUnasked) {
    command.insert(command.end(), {"--steps", "3"});
    const json last = last_line(execute(command));
    EXPECT_EQ(json({last["steps"], last["output"]}), json({3, model}));
    const Finished again = execute(command);
    EXPECT_EQ(again.status, 1);
    EXPECT_THAT(again.err, HasSubstr("already exists"));
    EXPECT_EQ(again.out, "");
}

TEST_F(TrainLook, SavesWhatItHasWhenInterrupted) {
    // Ctrl-C comes with the first line of results.
    command.insert(command.begin(),
                   {"bash", "-c", R"(exec "$@" --seconds 10 > >(read -r; kill -TERM $$; cat))", "bash"});
    EXPECT_THAT(execute(command).err, HasSubstr("stopped early"));
    EXPECT_EQ(cli({"apply", folder / "before/a.png", "-o", folder / "out.png", "-f", "model:file=" + model}).status, 0);
}

TEST(TensorSuite, ReportsRatesAndComparesTheResults) {
    const auto rows = [](const char* only) {
        return last_line(cli({"bench", "--suite", "tensor", "--tensors", "small", "--only", only, "--json"}))["rows"];
    };
    const json sum = rows("x += y").at(0);
    EXPECT_EQ(json({sum["unit"], sum["max_diff"]}), json({"GB/s", 0}));
    EXPECT_DOUBLE_EQ(sum["gpu_rate"].get<double>() * sum["gpu_ms"].get<double>(), 3 * 16 * 1.048576);
    EXPECT_LT(rows("data pipeline").at(0).at("max_diff").get<double>(), 1e-5);
    EXPECT_EQ(cli({"bench", "--suite", "tensor", "--only", "no such row"}).status, 2);
    EXPECT_EQ(cli({"bench", "--suite", "tensor", "-f", "hue"}).status, 2);
}

} // namespace
} // namespace lorikeet::test
