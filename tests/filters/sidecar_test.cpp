#include "engine/io/glance.hpp"
#include "engine/recipe/preset.hpp"
#include "engine/recipe/sidecar.hpp"
#include "tests/support/files.hpp"
#include "tests/support/rendering.hpp"

namespace lorikeet::test {
namespace {

namespace fs = std::filesystem;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Steps texts_of(const recipe::Recipe& steps) {
    Steps texts;
    std::ranges::transform(steps, std::back_inserter(texts), &recipe::Step::text);
    return texts;
}

class Sidecar : public testing::Test {
protected:
    /// As a window would, which has just read it.
    Warnings edit(const Steps& steps) {
        return sidecars.write(photo, {recipe(steps), sidecars.read(photo).stamp}).notes;
    }
    Warnings mark(const io::Marks& marks) { return sidecars.write(photo, {.marks = marks}).notes; }
    Steps steps() { return texts_of(sidecars.read(photo).steps); }

    Folder folder;
    Folder spare;
    recipe::Sidecars sidecars{spare.path()};
    std::string photo = folder.save("a.jpg", solid(rgb(10, 20, 30)));
    std::string file = photo + ".lorikeet";
};

TEST_F(Sidecar, OfVersion1Opens) {
    const recipe::Edit read = sidecars.read(source_folder() / "tests/samples/sidecar-v1.jpg");
    EXPECT_EQ(read.marks, (io::Marks{4, "Green"}));
    ASSERT_EQ(read.steps.size(), 2U) << read.problem;
    EXPECT_EQ(read.steps[0].text(), "exposure:stops=0.5");
    EXPECT_FALSE(read.steps[1].enabled);
}

TEST_F(Sidecar, IsAPresetAndKeepsKeysThatItDoesNotKnow) {
    folder.write("a.jpg.lorikeet", "\xEF\xBB\xBF{\"version\": 1, \"steps\": [], \"later\": {\"a\": [1]}}\r\n");
    EXPECT_THAT(edit({"invert"}), IsEmpty());
    EXPECT_THAT(mark({.rating = 3}), IsEmpty());
    EXPECT_THAT(texts_of(recipe::read_preset(file).recipe), ElementsAre("invert"));
    edit({});
    mark({.rating = 0});
    EXPECT_THAT(bytes_of(file), HasSubstr("later"));
}

TEST_F(Sidecar, GoesWhenItSaysNothingThatThePhotoDoesNot) {
    edit({"invert"});
    mark({.label = "Red"});
    edit({});
    mark({.label = ""});
    EXPECT_THAT(folder.contents(), ElementsAre("a.jpg"));
    output_of({"exiftool", "-overwrite_original", "-XMP:Rating=2", "-XMP:Label=Blue", photo});
    EXPECT_EQ(io::glance_at(photo).marks, (io::Marks{2, "Blue"}));
    mark({.rating = 0});
    EXPECT_EQ(sidecars.read(photo).marks.rating, 0);
}

TEST_F(Sidecar, FindsFilesThatMovedAlongAndFilesThatStayed) {
    const std::string cube = "LUT_1D_SIZE 2\n1 1 1\n0 0 0\n";
    photo = folder.save("shoot/a.jpg", solid({}));
    edit({"lut:file=" + folder.write("shoot/inside.cube", cube), "lut:file=" + folder.write("outside.cube", cube)});
    fs::create_directory(folder / "archive");
    fs::rename(folder / "shoot", folder / "archive/2026");
    photo = folder / "archive/2026/a.jpg";
    EXPECT_THAT(steps(), ElementsAre(HasSubstr("2026/inside.cube"), HasSubstr("outside.cube")));
}

TEST_F(Sidecar, ThatCannotBeUsedIsNamedAndKept) {
    for (int copy = 2;
         const char* const text : {R"({"version": 1, "steps": [{"fil)",
                                   R"({"version": 1, "steps": [{"filter": "lut", "params": {"file": "gone.cube"}}]})",
                                   R"({"version": 1, "steps": [], "rating": "many"})"}) {
        folder.write("a.jpg.lorikeet", text);
        EXPECT_THAT(sidecars.read(photo).problem, HasSubstr("a.jpg.lorikeet"));
        const std::string kept = fmt::format("a.jpg.{}.lorikeet", copy++);
        EXPECT_THAT(edit({"invert"}), ElementsAre(HasSubstr(kept)));
        EXPECT_EQ(bytes_of(folder / kept), text);
        EXPECT_THAT(steps(), ElementsAre("invert"));
    }
}

TEST_F(Sidecar, OfANewerVersionIsNeverTouched) {
    const std::string newer = R"({"version": 3, "steps": [{"filter": "future"}]})";
    folder.write("a.jpg.lorikeet", newer);
    mark({.rating = 1});
    EXPECT_THAT(sidecars.read(photo).problem, HasSubstr("newer Lorikeet"));
    EXPECT_THAT(edit({"invert"}), ElementsAre(HasSubstr(spare.path().string())));
    mark({.rating = 5});
    EXPECT_EQ(bytes_of(file), newer);
    EXPECT_THAT(steps(), ElementsAre("invert"));
}

TEST_F(Sidecar, ThatCannotBeWrittenIsKeptElsewhereUntilItCan) {
    fs::create_directory(file); // Permissions would not stop root.
    EXPECT_THAT(edit({"invert"}), ElementsAre(HasSubstr("is kept in")));
    EXPECT_THAT(steps(), ElementsAre("invert"));
    fs::remove(file);
    EXPECT_THAT(mark({.rating = 1}), IsEmpty());
    EXPECT_THAT(texts_of(recipe::read_preset(file).recipe), ElementsAre("invert"));
    EXPECT_THAT(spare.contents(), testing::Not(Contains(HasSubstr("a.jpg"))));
}

TEST_F(Sidecar, LosesNothingWhileItsFolderIsAway) {
    photo = folder.save("card/a.jpg", solid({}));
    edit({"sepia"});
    mark({.label = "Blue"});
    const std::string seen = sidecars.read(photo).stamp;
    const auto while_away = [&](const recipe::EditChange& change) {
        fs::rename(folder / "card", folder / "away");
        EXPECT_THAT(sidecars.write(photo, change).notes, ElementsAre(HasSubstr("no longer there")));
        fs::rename(folder / "away", folder / "card");
    };
    while_away({.marks = {4}});
    EXPECT_THAT(steps(), ElementsAre("sepia"));
    EXPECT_EQ(sidecars.read(photo).marks, (io::Marks{4, "Blue"}));
    while_away({recipe({"sepia", "flip"}), seen});
    EXPECT_THAT(mark({.rating = 5}), IsEmpty());
    EXPECT_THAT(texts_of(recipe::read_preset(photo + ".lorikeet").recipe), ElementsAre("sepia", "flip"));
    EXPECT_EQ(sidecars.read(photo).marks, (io::Marks{5, "Blue"}));
}

TEST_F(Sidecar, LosesNothingOfTwoWriters) {
    edit({"sepia"});
    const std::string seen_by_both = sidecars.read(photo).stamp;
    edit({"invert"});
    EXPECT_THAT(mark({.rating = 4}), IsEmpty());
    EXPECT_THAT(steps(), ElementsAre("invert"));
    EXPECT_THAT(sidecars.write(photo, {recipe({"flip"}), seen_by_both}).notes,
                ElementsAre(HasSubstr("another window")));
    EXPECT_THAT(steps(), ElementsAre("flip"));
    EXPECT_EQ(sidecars.read(photo).marks.rating, 4);
    EXPECT_THAT(texts_of(recipe::read_preset(photo + ".2.lorikeet").recipe), ElementsAre("invert"));
}

std::string lightroom_preset(const std::string& attributes, const std::string& elements = "") {
    return R"(<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">)"
           R"(<rdf:Description rdf:about="" xmlns:crs="http://ns.adobe.com/camera-raw-settings/1.0/" )" +
           attributes + ">" + elements + "</rdf:Description></rdf:RDF></x:xmpmeta>";
}

TEST(LightroomPreset, BecomesTheNearestStepsAndListsTheRest) {
    const Folder folder;
    const recipe::Preset preset = recipe::read_preset(folder.write(
        "Matte.XMP",
        "\xEF\xBB\xBF" +
            lightroom_preset(
                R"(crs:PresetType="Normal" crs:Version="15.0" crs:WhiteBalance="As Shot" crs:Exposure2012="+0.50" )"
                R"(crs:Highlights2012="-40" crs:Saturation="-100" crs:Vibrance="0" crs:SaturationAdjustmentBlue="+20" )"
                R"(crs:LuminanceSmoothing="25" crs:ColorNoiseReduction="0" crs:ParametricShadowSplit="25" crs:Dehaze="lots")",
                "<crs:Shadows2012>+30</crs:Shadows2012><crs:ToneCurvePV2012><rdf:Seq><rdf:li>0, 51</rdf:li>"
                "<rdf:li>255, 255</rdf:li></rdf:Seq></crs:ToneCurvePV2012><crs:ToneCurvePV2012Red><rdf:Seq><rdf:li>0, "
                "0</rdf:li>"
                R"(<rdf:li>255, 255</rdf:li></rdf:Seq></crs:ToneCurvePV2012Red><crs:Look><rdf:Description crs:Name="Vintage"/></crs:Look>)")));
    EXPECT_THAT(texts_of(preset.recipe),
                ElementsAre("exposure:stops=0.5", "tone:highlights=-0.4,shadows=0.3", "saturation:amount=0",
                            "curves:master=0 0.2 1 1", testing::EndsWith("saturation=1.2")));
    EXPECT_THAT(preset.left_out, ElementsAre("Dehaze", "Look", "LuminanceSmoothing"));
    EXPECT_THAT([&] { recipe::read_preset(folder.write("a.xmp", lightroom_preset(""))); },
                throws<FileError>("no settings"));
    EXPECT_THAT([&] { recipe::read_preset(folder.write("b.xmp", "<x:xmpm")); }, throws<FileError>("damaged"));
}

} // namespace
} // namespace lorikeet::test
