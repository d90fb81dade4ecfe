#include "engine/gpu/compiler.hpp"
#include "tests/support/dng.hpp"
#include "tests/support/files.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/rendering.hpp"

#include <nlohmann/json.hpp>

namespace lorikeet::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::IsEmpty;

/// The command line on lavapipe, which the mock layer disguises and the validation layer watches.
class Mock : public testing::TestWithParam<std::string> {
protected:
    Finished on_mock(const std::vector<std::string>& arguments, std::vector<std::string> more = {}) {
        const std::filesystem::path layers = std::filesystem::path(cli_path()).parent_path() / "../tests/layers";
        more.insert(more.end(),
                    {"LORIKEET_MOCK=" + GetParam(), "LORIKEET_VALIDATE=1", "XDG_CACHE_HOME=" + folder / "cache",
                     "VK_LOADER_DRIVERS_SELECT=*lvp*", "VK_ADD_LAYER_PATH=" + layers.string(),
                     "VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation:VK_LAYER_LORIKEET_mock"});
        return cli(arguments, more);
    }

    /// Returns the line of JSON, having checked the pixels against the CPU's.
    json apply(const std::string& file, const std::string& output, const Steps& options, double levels,
               const Steps& environment = {}) {
        const auto command = [&](const std::string& device) {
            Steps all{"apply", file, "-o", folder / (device + output), "--overwrite", "--json", "--device", device};
            all.insert(all.end(), options.begin(), options.end());
            all.insert(all.end(), {"--codec", device});
            return all;
        };
        const Finished run = on_mock(command("gpu"), environment);
        EXPECT_EQ(run.status, 0) << run.err;
        EXPECT_EQ(cli(command("cpu")).status, 0);
        EXPECT_TRUE(are_close(load(folder / ("gpu" + output)), load(folder / ("cpu" + output)), levels))
            << testing::PrintToString(options);
        return json::parse(run.out);
    }

    std::map<std::string, std::string> fast_paths(const std::string& option, const Steps& environment = {}) {
        std::map<std::string, std::string> states;
        const json report = json::parse(on_mock({"devices", "--json", option}, environment).out);
        for (const json& path : report["gpus"].at(0)["fast_paths"]) {
            states[path["name"]] = path["state"];
        }
        return states;
    }

    Folder folder;
    std::string jpeg = folder.save("in.jpg", random_image({301, 203}, Depth::u8, false, 1));
};

TEST_P(Mock, GivesTheCpusPixelsWithNoValidationMessage) {
    const std::string small = folder.save("small.png", random_image({41, 30}, Depth::u8, false, 2));
    const std::string raw = folder.write("in.dng", Camera().shoot(random_image({120, 80}, Depth::f32, false, 3)));
    // Large enough to go through in several tiles.
    const std::string large = folder.save("large.tif", random_image({1501, 1103}, Depth::u16, true, 4));
    const json both_codecs = apply(jpeg, ".jpg", {"-f", "flip"}, 0);
    EXPECT_EQ(both_codecs["decoder"], "gpu");
    EXPECT_EQ(both_codecs["encoder"], "gpu");
    for (const json& line : {both_codecs, apply(large, ".tif", {"-f", "hue:degrees=20"}, 1),
                             apply(large, ".tif", {"-f", "blur:sigma=3", "-f", "rotate", "--gpu-memory", "24M"}, 1),
                             apply(jpeg, ".png",
                                   {"--mask", "m=radial", "-f", "median:radius=3,mask=m", "-f",
                                    "heal:spots=0.5 0.5 0.05", "-f", "sharpen"},
                                   1),
                             apply(raw, ".tif", {"-f", "develop"}, 1),
                             apply(small, ".png", {"-f", "upscale:scale=2", "--precision", "fp16"}, 2)}) {
        EXPECT_THAT(line["device"].get<std::string>(), HasSubstr("-like mock"));
        EXPECT_THAT(line["warnings"], IsEmpty());
    }
    EXPECT_THAT(fast_paths("--no-check"), testing::AllOf(testing::Contains(testing::Key("networks in fp32")),
                                                         testing::Each(testing::Pair(testing::_, "on"))));
}

INSTANTIATE_TEST_SUITE_P(, Mock, testing::Values("intel", "amd"));

class SelfCheck : public Mock {};

TEST_P(SelfCheck, SwitchesOffAFastPathThatGivesWrongPixels) {
    for (const auto& [name, text] : gpu::shader_files()) {
        std::string source(text);
        if (name == "jpeg/decode/planes_to_pixels.glsl") {
            source.insert(source.find('{', source.find("void main")) + 1,
                          "if (gl_GlobalInvocationID.y == 7) { return; }");
        }
        folder.write("shaders/" + std::string(name), source);
    }
    const Steps spoilt{"LORIKEET_SHADERS=" + folder / "shaders"};
    for (int run = 0; run < 2; ++run) {
        const json line = apply(jpeg, ".jpg", {"-f", "flip"}, 0, spoilt);
        EXPECT_EQ(line["decoder"], "cpu");
        EXPECT_EQ(line["encoder"], "gpu");
        EXPECT_THAT(line["warnings"].dump(), HasSubstr("'JPEG decoder' is switched off, since it gave wrong results"));
    }
    EXPECT_THAT(on_mock({"devices", "--no-check"}, spoilt).out, HasSubstr("JPEG decoder: switched off"));
    EXPECT_EQ(apply(jpeg, ".jpg", {"-f", "flip"}, 0)["decoder"], "gpu") << "other shaders are tried anew";
}

TEST_P(SelfCheck, SwitchesOffAFastPathThatCrashedUntilItIsRechecked) {
    EXPECT_NE(on_mock({"apply", jpeg, "-o", folder / "never.jpg", "--device", "gpu", "--codec", "gpu"},
                      {"LORIKEET_MOCK_CRASH=1"})
                  .status,
              0);
    const json line = apply(jpeg, ".jpg", {"-f", "flip"}, 0);
    EXPECT_EQ(line["encoder"], "cpu");
    EXPECT_THAT(line["warnings"].dump(), HasSubstr("'JPEG encoder' is switched off, since it crashed"));
    EXPECT_EQ(fast_paths("--no-check")["JPEG encoder"], "crashed");
    EXPECT_EQ(fast_paths("--recheck")["JPEG encoder"], "on");
}

INSTANTIATE_TEST_SUITE_P(, SelfCheck, testing::Values("amd"));

} // namespace
} // namespace lorikeet::test
