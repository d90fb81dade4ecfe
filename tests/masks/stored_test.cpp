// Masks in presets and sidecars, on the command line, and from one edit to another.

#include "engine/recipe/basic.hpp"
#include "engine/recipe/preset.hpp"
#include "engine/recipe/sidecar.hpp"
#include "tests/support/files.hpp"
#include "tests/support/rendering.hpp"

#include <nlohmann/json.hpp>

namespace lorikeet::test {
namespace {

using nlohmann::json;
using recipe::Recipe;
using testing::ElementsAre;
using testing::HasSubstr;

Steps texts_of(const Recipe& steps) {
    Steps texts;
    std::ranges::transform(steps, std::back_inserter(texts), &recipe::Step::text);
    return texts;
}

class StoredMasks : public testing::Test {
protected:
    Finished apply(std::vector<std::string> options, const std::string& input = {}) {
        options.insert(options.begin(), {"apply", input.empty() ? photo : input, "-o", folder / "out.png",
                                         "--overwrite", "--device", "cpu"});
        return cli(options, {"XDG_DATA_HOME=" + data.path().string()});
    }
    Image applied(const std::vector<std::string>& options, const std::string& input = {}) {
        const Finished result = apply(options, input);
        EXPECT_EQ(result.status, 0) << result.err;
        return load(folder / "out.png");
    }

    Folder folder;
    Folder data;
    Image image = random_image({90, 60}, Depth::u8, false, 1);
    std::string photo = folder.save("photo.png", image);
    recipe::Sidecars sidecars{data.path()};
};

TEST_F(StoredMasks, OfVersion2Open) {
    const recipe::Preset preset = recipe::read_preset(source_folder() / "tests/samples/preset-v2.json");
    const Steps masks{"sky=linear:y1=0.1,y2=0.45", "sky=mask:name=face,combine=subtract",
                      "face=radial:x=0.4,y=0.3,radius=0.2,aspect=0.8",
                      "face=brush:points=0.1 0.8 0.6 0.9,pressures=0.5 1,radius=0.05,flow=0.7"};
    const Recipe typed = recipe(
        {"exposure:stops=-1,mask=sky", "saturation:amount=1.3,mask=sky,grouped=true", "exposure:stops=0.5,mask=face"},
        masks);
    EXPECT_EQ(texts_of(preset.recipe), texts_of(typed));
    EXPECT_TRUE(are_close(run(image, preset.recipe, Backend::cpu), run(image, typed, Backend::cpu), 0));
}

TEST_F(StoredMasks, AKeptObjectNeedsNoModelOnItsOwnPhotoOnly) {
    std::filesystem::copy_file(source_folder() / "assets/sample/dandelions.jpg", folder / "renamed.jpg");
    for (const std::string& name : {folder / "renamed.jpg", photo}) {
        std::filesystem::copy_file(source_folder() / "tests/samples/sidecar-v2.jpg.lorikeet", name + ".lorikeet");
    }
    const Image mask = applied({"--edits", "--show-mask", "Object", "-f", "resize:width=100"}, folder / "renamed.jpg");
    EXPECT_EQ(pixel(mask, 22, 16)[0], 1) << "the large seed head";
    EXPECT_EQ(pixel(mask, 82, 43)[0], 0) << "a small one";
    EXPECT_THAT(apply({"--edits"}).err, HasSubstr("models --download sam2.1-tiny"));
}

TEST_F(StoredMasks, SurviveAPresetAndASidecarWhoseFolderMoves) {
    const std::string ramp = folder.save("masks/ramp.png", random_image({9, 6}, Depth::u8, false, 2));
    const Image expected =
        applied({"--mask", "a=image:refine=0.5,file=" + ramp, "--mask",
                 "b=brush:points=0.1 0.2 0.9 0.7,pressures=0.3 1,radius=0.1", "--mask",
                 "b=brush:points=0.5 0.5,radius=0.1,erase", "--mask", "b=mask:name=a,mix=0.4", "-f", "invert:mask=b",
                 "-f", "blur:mask=b,grouped=true", "--save-preset", folder / "p.json"});
    EXPECT_EQ(json::parse(bytes_of(folder / "p.json"))["version"], 2);
    EXPECT_TRUE(are_close(applied({"--preset", folder / "p.json"}), expected, 0));
    std::ignore = sidecars.write(photo, {recipe::read_preset(folder / "p.json").recipe});
    const Folder elsewhere;
    std::filesystem::copy_file(photo + ".lorikeet", elsewhere / "photo.png.lorikeet");
    EXPECT_TRUE(are_close(applied({"--edits"}, elsewhere.save("photo.png", image)), expected, 0));
    EXPECT_THAT(cli({"apply", photo, "--edits", "-o", ramp, "--overwrite"}).err,
                HasSubstr("inputs are never replaced"));

    std::ignore = sidecars.write(photo, {recipe({"invert"}), sidecars.read(photo).stamp});
    const json plain = json::parse(bytes_of(photo + ".lorikeet"));
    EXPECT_EQ(plain["version"], 1);
    EXPECT_THAT(plain.dump(), testing::Not(HasSubstr("mask")));
}

TEST_F(StoredMasks, OfAnotherWindowAreNotLost) {
    std::ignore = sidecars.write(photo, {recipe({"invert:mask=m"}, {"m=radial"})});
    const std::string stamp = sidecars.read(photo).stamp;
    std::ignore = sidecars.write(photo, {recipe({"invert:mask=m"}, {"m=linear"}), stamp});
    EXPECT_THAT(sidecars.write(photo, {recipe({"invert:mask=m"}, {"m=color"}), stamp}).notes,
                ElementsAre(HasSubstr("photo.png.2.lorikeet")));
}

TEST_F(StoredMasks, OfAPhotoServeTheCommandsStepsUnlessThoseHaveTheirOwn) {
    folder.write("photo.png.lorikeet", R"({"version": 2, "steps": [{"filter": "sepia", "mask": "m"}],
                                           "masks": {"m": [{"kind": "radial"}], "idle": [{"kind": "linear"}]}})");
    EXPECT_TRUE(are_close(applied({"--edits", "-f", "invert:mask=idle"}),
                          run(image, recipe({"sepia:mask=m", "invert:mask=i"}, {"m=radial", "i=linear"}), Backend::cpu),
                          0));
    EXPECT_TRUE(are_close(applied({"--edits", "-f", "invert:mask=m", "--mask", "m=linear"}),
                          run(image, recipe({"sepia:mask=m", "invert:mask=i"}, {"m=radial", "i=linear"}), Backend::cpu),
                          0));
    EXPECT_THAT(apply({"--edits", "-f", "invert:mask=lost"}).err,
                HasSubstr("there is no mask 'lost'; the masks are: m, idle"));
}

TEST_F(StoredMasks, AreShownInGreyAsTheResultIsCutAndTurned) {
    const Image shown = applied({"--mask", "m=linear:x1=0.499,x2=0.501,y1=0,y2=0", "-f", "sepia:mask=m", "-f",
                                 "crop:x=15", "-f", "rotate", "-f", "invert", "--show-mask", "m"});
    EXPECT_TRUE(are_close(
        shown, paint({60, 75}, Depth::u8, [](int /*x*/, int y) { return y < 30 ? rgb(255, 255, 255) : rgb(0, 0, 0); }),
        0));
    EXPECT_EQ(output_of({"exiftool", "-s3", "-ColorType", folder / "out.png"}), "Grayscale\n");
}

TEST_F(StoredMasks, AreRefusedBeforeAnyWork) {
    json strokes = json::array();
    strokes.insert(strokes.end(), recipe::max_strokes / 2 + 1, json{{"points", {0.5, 0.5}}});
    const json brush = json::array({{{"kind", "brush"}, {"strokes", strokes}}});
    const std::string many = folder.write(
        "many.json", json{{"version", 2}, {"steps", json::array()}, {"masks", {{"a", brush}, {"b", brush}}}}.dump());
    std::vector<std::string> doubling{"--mask", "0=radial"};
    for (int i = 2; i < 80; ++i) {
        doubling.insert(doubling.end(), {"--mask", fmt::format("{}=mask:name={}", i / 2, i / 2 - 1)});
    }
    const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
        {{"-f", "invert:mask=sky"}, "there is no mask 'sky'"},
        {{"--mask", "a=radial", "--show-mask", "b"}, "the masks are: a"},
        {{"--mask", "a=mask:name=b", "--mask", "b=mask:name=a"}, "cycle a -> b -> a"},
        {{"--edits", "--mask", "a=mask:name=a"}, "cycle a -> a"},
        {{"--preset", many}, "too many strokes: 5002"},
        {doubling, "the limit is 64"},
        {{"--mask", "radial:x=0.5"}, "NAME=KIND"},
        {{"--mask", "a=radiel"}, "the nearest is 'radial'"},
        {{"--mask", "a=radial:x=300"}, "mask 'a': radial: x must be a number from -2 to 3"},
        {{"--mask", "a=object"}, "needs points"},
        {{"--mask", "a=brush:points=0.5"}, "x and y for each point"},
        {{"--mask", "a=radial", "-f", "upscale:mask=a"}, "keeps the size"},
    };
    for (const auto& [options, cause] : cases) {
        const Finished result = apply(options);
        EXPECT_THAT(result.err, HasSubstr(cause));
        EXPECT_NE(result.status, 0);
    }
    EXPECT_THAT(folder.contents(), ElementsAre("many.json", "photo.png"));
}

TEST(MaskNames, AreKeptApartWhenRecipesJoin) {
    Recipe steps = recipe({"sepia:mask=a"}, {"a=radial"});
    const Recipe other = recipe({"invert:mask=a", "hue:mask=b", "blur:mask=a"}, {"a=linear", "b=mask:name=a,invert"});
    for (const recipe::Step& step : other) {
        recipe::append(steps, step);
    }
    EXPECT_THAT(texts_of(steps), ElementsAre("sepia:mask=a", "invert:mask=a 2", "hue:mask=b", "blur:mask=a 2"));
    EXPECT_EQ(steps[2].masking().mask->parts.front().settings().text("name"), "a 2");
}

TEST(MaskedAdjustments, FormAGroupBetweenTheGlobalStepsAndTheCrop) {
    Recipe steps = recipe({"contrast:amount=1.1", "crop:x=1"});
    for (const char* const name : {"a", "b"}) {
        recipe::add_mask(steps, recipe::linked_mask(typed_masks({"a=radial", "b=linear"}), name));
    }
    recipe::adjustment("Saturation").set_in(steps, 0.5, {"a"});
    recipe::adjustment("Tint").set_in(steps, 0.1, {"a"});
    recipe::adjustment("Exposure").set_in(steps, 1);
    EXPECT_THAT(texts_of(steps),
                ElementsAre("exposure:stops=1", "contrast:amount=1.1", HasSubstr("tint=0.1"),
                            "exposure:mask=a,grouped=true", "saturation:amount=0.5,mask=a,grouped=true",
                            "exposure:mask=b", "crop:x=1"));
    EXPECT_EQ(recipe::adjustment("Saturation").value_in(steps), 1);
    EXPECT_THAT(texts_of(recipe::with_steps(steps, recipe({"contrast:amount=2,mask=a"}, {"a=color"}))),
                ElementsAre("exposure:stops=1", "contrast:amount=1.1", "exposure:mask=b", "contrast:amount=2,mask=a",
                            "crop:x=1"));
}

} // namespace
} // namespace lorikeet::test
