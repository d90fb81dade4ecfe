#include "tests/support/dng.hpp"
#include "tests/ui/window.hpp"

namespace lorikeet::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class RawPhoto : public Window {
protected:
    Image applied(const std::vector<std::string>& options) {
        std::vector<std::string> command{"apply", raw, "-o", home / "cli.png", "--overwrite"};
        command.insert(command.end(), options.begin(), options.end());
        EXPECT_EQ(cli(command).status, 0);
        return load(home / "cli.png");
    }

    /// Its left half is a warm grey.
    std::string raw =
        folder.write("shot.dng", Camera{.neutral = {0.5, 1, 0.7}}.shoot(paint({240, 160}, Depth::f32, [](int x, int y) {
            return x < 120 ? Color{0.16, 0.12, 0.1, 1} : Color{0.3, y / 300.0, 0.05, 1};
        })));
};

TEST_F(RawPhoto, OpensDevelopedAndTheBasicPanelReachesItsData) {
    open(raw);
    EXPECT_THAT(steps(), ElementsAre("develop", HasSubstr("hue")));
    EXPECT_TRUE(shows(applied({"-f", "develop"}), 1));
    EXPECT_TRUE(workspace->edits.flush());
    EXPECT_THAT(folder.contents(), ElementsAre("in.png", "shot.dng"));
    type(control<QDoubleSpinBox>("basic", "Exposure"), "-1");
    type(control<QDoubleSpinBox>("basic", "Highlights"), "-0.5");
    click("pick-white");
    QTest::mouseClick(&canvas(), Qt::LeftButton, {}, canvas().position_of({50, 80}).toPoint());
    EXPECT_THAT(steps(), ElementsAre(testing::MatchesRegex("develop:exposure=-1,temperature=.*,highlight-gain=-0.5"),
                                     HasSubstr("hue")));
    const Color grey = pixel(shown(), 50, 80);
    EXPECT_NEAR(grey[0], grey[2], 0.005);
    EXPECT_NEAR(grey[0], grey[1], 0.005);
    EXPECT_TRUE(workspace->edits.flush());
    EXPECT_TRUE(are_close(export_and_load(home / "window.png"), applied({"--edits"}), 0.01));
}

TEST_F(RawPhoto, CardsSayWhatSuitsThePhoto) {
    output_of({"exiftool", "-overwrite_original", "-Make=Canon", "-Model=Canon EOS 550D",
               "-LensModel=EF-S18-55mm f/3.5-5.6 IS", "-FocalLength=18", raw});
    workspace->document.set_keeps_steps(true);
    open(raw);
    trigger("add-lens");
    EXPECT_EQ(control<QLabel>("lens-1", "remark").text(), "Canon EF-S 18-55mm f/3.5-5.6 IS");
    EXPECT_EQ(control<QLabel>("develop-1", "remark").text(), "");
    open(input);
    EXPECT_THAT(control<QLabel>("lens-1", "remark").text().toStdString(), HasSubstr("does not say what camera"));
    EXPECT_THAT(control<QLabel>("develop-1", "remark").text().toStdString(), HasSubstr("no RAW data"));
}

TEST_F(RawPhoto, DrawnLinesBecomeUpright) {
    open(raw);
    trigger("add-perspective");
    const std::array<std::array<Point, 2>, 2> lines{{{{{50, 140}, {62, 30}}}, {{{190, 140}, {182, 30}}}}};
    for (const auto& [from, to] : lines) {
        drag(canvas(), canvas().position_of({from.x, from.y}), canvas().position_of({to.x, to.y}));
    }
    for (const auto& [from, to] : lines) {
        EXPECT_NEAR(workspace->preview.placement().place_of(from * (1.0 / 240)).x,
                    workspace->preview.placement().place_of(to * (1.0 / 240)).x, 0.2);
    }
}

TEST_F(RawPhoto, WithAnEditFromBeforeDevelopKeepsItsLook) {
    folder.write("shot.dng.lorikeet", R"({"version": 1, "steps": [{"filter": "sepia"}]})");
    open(raw);
    EXPECT_THAT(steps(), ElementsAre("sepia"));
    EXPECT_TRUE(shows(applied({"-f", "sepia"}), 1));
}

} // namespace
} // namespace lorikeet::test
