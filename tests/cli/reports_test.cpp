#include "tests/support/files.hpp"

#include <nlohmann/json.hpp>

namespace lorikeet::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

json json_of(std::vector<std::string> arguments) {
    arguments.emplace_back("--json");
    const Finished result = cli(arguments);
    EXPECT_EQ(result.status, 0) << result.err;
    return json::parse(result.out);
}

TEST(Cli, HasHelpAndAVersion) {
    EXPECT_THAT(cli({"--help"}).out, HasSubstr("apply"));
    EXPECT_THAT(cli({"apply", "--help"}).out, HasSubstr("--gpu-memory"));
    EXPECT_THAT(cli({"--version"}).out, testing::MatchesRegex("lorikeet-cli [0-9.]+\n"));
    EXPECT_EQ(cli({}).status, 2);
    EXPECT_THAT(cli({"aply", "a.jpg"}).err, HasSubstr("nearest is 'apply'"));
}

TEST(Cli, LinksNoQt) {
    EXPECT_THAT(output_of({"ldd", cli_path()}), testing::Not(HasSubstr("libQt")));
}

TEST(Cli, ListsFiltersWithTheirSettings) {
    const json all = json_of({"filters"});
    const auto hue = std::ranges::find_if(all, [](const json& filter) { return filter["name"] == "hue"; });
    ASSERT_NE(hue, all.end());
    const json& degrees = hue->at("params").at(0);
    EXPECT_EQ(json({degrees["name"], degrees["type"], degrees["default"], degrees["min"], degrees["max"]}),
              json({"degrees", "number", 36, -360, 360}));
}

TEST(Cli, SaysWhenADeviceIsSoftware) {
    const json gpus = json_of({"devices", "--no-check"})["gpus"];
    ASSERT_FALSE(gpus.empty());
    for (const json& gpu : gpus) {
        const std::string name = gpu["name"];
        EXPECT_EQ(gpu["software"].get<bool>(), name.starts_with("llvmpipe"));
        EXPECT_EQ(gpu["software"].get<bool>(),
                  testing::Value(cli({"devices", "--no-check"}).out, HasSubstr(name + " (software)")));
    }
}

TEST(Cli, ChecksThePixelsOfEachDevice) {
    const json report = json_of({"devices"});
    EXPECT_EQ(report["cpu"]["check"]["passed"], true) << report;
    EXPECT_EQ(report["gpus"].at(0)["check"]["passed"], true) << report;
    EXPECT_THAT(report["formats"].dump(), testing::AllOf(HasSubstr("JPEG XL"), HasSubstr("HEIF"), HasSubstr("BMP")));
    EXPECT_THAT(report["libraries"].dump(), HasSubstr("libvips 8."));
}

TEST(Cli, SaysWhenADeviceComputesWrongPixels) {
    const Folder shaders;
    std::filesystem::copy(source_folder() / "shaders", shaders.path(), std::filesystem::copy_options::recursive);
    std::string hue = bytes_of(shaders / "filters/hue.glsl");
    shaders.write("filters/hue.glsl", hue.replace(hue.find("+ turns"), 7, "- turns"));
    const std::string report = cli({"devices"}, {"LORIKEET_SHADERS=" + shaders / ""}).out;
    EXPECT_THAT(report, testing::ContainsRegex("CPU: +pixels are right"));
    EXPECT_THAT(report, testing::ContainsRegex("Device 0: +FAULTY: hue:degrees=36 is off by"));
}

TEST(Cli, BenchReportsBothSidesAndNullForWhatItDidNotMeasure) {
    const json both = json_of({"bench", "--size", "64x48", "-f", "hue", "-f", "blur", "--device", "gpu"});
    EXPECT_TRUE(both["cpu"]["name"].is_string() && both["gpu"]["software"].is_boolean());
    const json& row = both["rows"].at(0);
    EXPECT_EQ(row["name"], "hue + blur");
    for (const char* key : {"cpu_ms", "gpu_ms", "upload_ms", "end_to_end_ms"}) {
        EXPECT_GT(row.at(key).get<double>(), 0) << key;
    }
    EXPECT_TRUE(row.at("download_ms").is_number());
    EXPECT_LE(row.at("max_diff").get<double>(), 1);

    const json gpu_only = json_of({"bench", "--size", "8x8", "--no-cpu"})["rows"].at(0);
    EXPECT_TRUE(gpu_only.at("cpu_ms").is_null() && gpu_only.at("max_diff").is_null());
    const json cpu_only = json_of({"bench", "--size", "8x8", "--device", "cpu"});
    EXPECT_TRUE(cpu_only.at("gpu").is_null() && cpu_only["rows"].at(0).at("gpu_ms").is_null());
}

} // namespace
} // namespace lorikeet::test
