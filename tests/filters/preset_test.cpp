#include "engine/recipe/preset.hpp"
#include "tests/support/files.hpp"
#include "tests/support/models.hpp"
#include "tests/support/rendering.hpp"

#include <nlohmann/json.hpp>

namespace lorikeet::test {
namespace {

using nlohmann::json;
using recipe::Recipe;

void write(const Recipe& steps, const std::string& file) {
    PendingFile pending(file, IfExists::replace);
    recipe::write_preset(steps, pending);
}

TEST(Preset, KeepsEverySettingOfEveryFilter) {
    const Folder folder;
    Recipe steps =
        recipe({"lut:file=" + folder.write("a.cube", "LUT_1D_SIZE 2\n1 1 1\n0 0 0\n"), "hue:degrees=0.1234567890123",
                "model:range=255,mean=1 2 3,file=" + folder.write("net.onnx", to_onnx(mean_color_classifier()))});
    for (const filters::Filter& filter : filters::registry()) {
        if (filter.name != "lut" && filter.name != "model") {
            recipe::append(steps, example_with_file(filter));
        }
    }
    steps[1].enabled = false;
    write(steps, folder / "a.json");
    const Recipe again = recipe::read_preset(folder / "a.json").recipe;
    const json saved = json::parse(bytes_of(folder / "a.json"));
    ASSERT_EQ(again.size(), steps.size());
    for (std::size_t i = 0; i < steps.size(); ++i) {
        EXPECT_EQ(again[i].text(), steps[i].text());
        EXPECT_EQ(again[i].id, steps[i].id);
        EXPECT_EQ(again[i].enabled, steps[i].enabled);
        EXPECT_EQ(saved["steps"][i]["params"].size(), steps[i].params().size());
    }
}

TEST(Preset, FindsItsFilesAfterTheirFolderMoves) {
    const Folder folder;
    write(recipe({"lut:file=" + folder.write("old/luts/a.cube", "LUT_1D_SIZE 2\n1 1 1\n0 0 0\n")}),
          folder / "old/looks/a.json");
    std::filesystem::rename(folder / "old", folder / "new");
    EXPECT_TRUE(
        are_close(run(solid(rgb(10, 20, 30)), recipe::find_preset(folder / "new/looks/a.json").recipe, Backend::cpu),
                  solid(rgb(245, 235, 225)), 0));
}

TEST(Preset, OfVersionOneOpensWhole) {
    const std::filesystem::path file = source_folder() / "tests/samples/preset-v1.json";
    const Folder folder;
    write(recipe::read_preset(file).recipe, folder / "a.json");
    const json stored = json::parse(bytes_of(file))["steps"];
    const json opened = json::parse(bytes_of(folder / "a.json"))["steps"];
    ASSERT_EQ(opened.size(), stored.size());
    for (const auto& change : json::diff(stored, opened)) {
        // Later versions may add settings, and the paths are relative to another folder.
        EXPECT_TRUE(change["op"] == "add" || change["path"].get<std::string>().ends_with("/file")) << change;
    }
}

TEST(Preset, MayBeWrittenByHand) {
    const Folder folder;
    const std::string file = folder.write(
        "a.json", "\xEF\xBB\xBF{\r\n// warm\r\n\"steps\": [{\"filter\": \"sepia\"},\r\n"
                  R"({"filter": "curves", "params": {"master": "0 0 1 0.5", "mix": "0.5"}}], "version": 1.0})");
    const Recipe steps = recipe::read_preset(file).recipe;
    ASSERT_EQ(steps.size(), 2);
    EXPECT_EQ(steps[1].text(), "curves:master=0 0 1 0.5,mix=0.5");
}

TEST(Preset, IsRefusedWithTheReason) {
    const Folder folder;
    const auto with_step = [](const std::string& step) {
        return R"({"version": 1, "steps": [{"filter": "hue"}, )" + step + "]}";
    };
    const std::map<std::string, std::string> messages{
        {R"({"version": 3, "layers": []})", "version 3, from a newer Lorikeet"},
        {R"({"steps": []})", "needs \"version\""},
        {"{\n\"version\": 1,,}", "line 2"},
        {std::string(100'000, '['), "nested too deeply"},
        {with_step(R"({"filter": "hologram"})"), "step 2: there is no filter 'hologram'"},
        {with_step(R"({"filter": "hue", "params": {"degres": 1}})"), "nearest is 'degrees'"},
        {with_step(R"({"filter": "hue", "params": {"degrees": 999}})"), "from -360 to 360"},
        {with_step(R"({"filter": "hue", "params": {"degrees": [1]}})"), "must be a number"},
        {with_step(R"({"filter": "hue", "params": {"mix": 1, "mix": 0}})"), "given twice"},
        {with_step(R"({"filter": "hue", "enable": false})"), "nearest is 'enabled'"},
        {with_step(R"({"filter": "hue", "enabled": "no"})"), "boolean"},
        {with_step(R"({"filter": "lut", "params": {"file": "gone.cube"}})"), "gone.cube: no such file"},
    };
    for (const auto& entry : messages) {
        EXPECT_THAT([&] { recipe::read_preset(folder.write("a.json", entry.first)); }, throws<FileError>(entry.second));
    }
}

TEST(Preset, BuiltInOnesAreFoundByNameAndAllDiffer) {
    const Image image = random_image({60, 40}, Depth::u8, false, 1);
    std::vector<Image> looks{image};
    for (const char* name : {"crisp", "faded", "film", "golden", "noir", "nordic", "teal-orange", "Vivid"}) {
        const Image look = run(image, recipe::find_preset(name).recipe, Backend::cpu);
        EXPECT_TRUE(std::ranges::none_of(looks, [&](const Image& other) {
            return bool(are_close(look, other, 3, 0.5));
        })) << name;
        looks.push_back(look);
    }
    EXPECT_THAT([] { recipe::find_preset("vivd"); }, throws<UsageError>("nearest is 'vivid'"));
}

} // namespace
} // namespace lorikeet::test
