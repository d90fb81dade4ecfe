#include "engine/models/store.hpp"
#include "tests/ui/window.hpp"
#include "ui/common/state/qt_images.hpp"

namespace lorikeet::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Masks : public Window {
public:
    ~Masks() override { qunsetenv("XDG_DATA_HOME"); }

protected:
    Masks() { qputenv("XDG_DATA_HOME", data.path().c_str()); }

    /// Of a fraction of the original, on the canvas.
    QPointF at(double x, double y) {
        const Point place = workspace->preview.placement().from_fractions().forwards({x, y});
        return canvas().position_of({place.x, place.y});
    }
    void click_at(double x, double y, Qt::KeyboardModifiers modifiers = {}) {
        QTest::mouseClick(&canvas(), Qt::LeftButton, modifiers, at(x, y).toPoint());
    }
    void hover_at(double x, double y) {
        QMouseEvent move(QEvent::MouseMove, at(x, y), at(x, y), Qt::NoButton, Qt::NoButton, {});
        QApplication::sendEvent(&canvas(), &move);
    }
    void new_mask(const QString& kind) {
        click("show-masks");
        click("new-" + kind);
    }
    void set_basic(const QString& title, const QString& value) { type(control<QDoubleSpinBox>("basic", title), value); }
    const recipe::MaskPart& part() { return *workspace->masks.part(); }

    /// Of the frame, which has no handles on it.
    Color shown_at(double x, double y) {
        wait_for_frames();
        const Image frame = ui::to_photo(workspace->preview.result().frame().image).picture.pixels;
        return pixel(frame, int(x * frame.width()), int(y * frame.height()));
    }

    Image applied_edits(const std::string& photo) {
        const Finished result =
            cli({"apply", photo, "--edits", "-o", home / "cli.png", "--overwrite"}, {"XDG_DATA_HOME=" + home / "none"});
        EXPECT_EQ(result.status, 0) << result.err;
        return load(home / "cli.png");
    }

    /// Goes through all that a photographer does, with `select_subject` making the second mask.
    void edit_and_export(const std::string& photo, const std::function<void()>& select_subject) {
        open(photo);
        new_mask("linear");
        drag(canvas(), at(0.2, 0.1), at(0.2, 0.4));
        set_basic("Exposure", "-1");
        set_basic("Highlights", "-0.3");
        select_subject();
        set_basic("Exposure", "0.7");
        click("heal");
        click_at(0.3, 0.8);
        click_at(0.6, 0.85);
        click("crop");
        drag(canvas(), at(0, 0), at(0.1, 0.05));
        QTest::keyClick(&canvas(), Qt::Key_Return);
        const Steps made = steps();
        EXPECT_THAT(made, ElementsAre(HasSubstr("heal:spots="), "exposure:stops=-1,mask=Linear",
                                      "tone:highlights=-0.3,mask=Linear,grouped=true",
                                      HasSubstr("exposure:stops=0.7,mask="), HasSubstr("crop:x="), HasSubstr("hue")));
        EXPECT_EQ(workspace->document.steps().recipe().front().settings().list("sources").size(), 4U);
        window->close();
        restart();
        open(photo);
        EXPECT_EQ(steps(), made);
        EXPECT_TRUE(are_close(export_and_load(home / "window.png"), applied_edits(photo), 0));
    }

    Folder data;
};

TEST_F(Masks, AWholeEditExportsAsTheCommandLineDoes) {
    edit_and_export(input, [&] {
        new_mask("radial");
        drag(canvas(), at(0.7, 0.6), at(0.8, 0.6));
    });
}

TEST_F(Masks, AnObjectLightsUpIsSelectedIsKeptAndIsFoundAgainAfterAPaste) {
    LORIKEET_NEEDS_OUTSIDE_DATA();
    const std::string photo = folder / "parrots.png";
    std::filesystem::copy_file(outside_data() / "eval/Kodak24/kodim23.png", photo);
    using State = ui::ObjectFinder::State;
    const auto is_idle = [&] { return !workspace->masks.objects().is_busy(); };
    try {
        models::fetch_model(models::object_selector());
    } catch (const Error& error) {
        GTEST_SKIP() << error.what();
    }
    edit_and_export(photo, [&] {
        new_mask("object");
        EXPECT_TRUE(find<QProgressBar>("object-progress").isVisible());
        ASSERT_TRUE(eventually([&] { return workspace->masks.objects().state() == State::ready; }));
        const Color plain = shown_at(0.8, 0.8);
        hover_at(0.72, 0.55);
        EXPECT_TRUE(eventually([&] { return shown_at(0.8, 0.8)[0] > plain[0] + 0.1; }));
        EXPECT_TRUE(part().settings().list("points").empty());
        click_at(0.72, 0.55);
        ASSERT_TRUE(eventually(is_idle));
        click_at(0.25, 0.6, Qt::AltModifier);
        ASSERT_TRUE(eventually(is_idle));
        EXPECT_EQ(part().settings().list("exclude").size(), 2U);
    });
    const auto outline = [&] {
        return recipe::masks_of(workspace->document.steps().recipe()).back().parts.front().selection;
    };
    const filters::SelectionPtr of_parrot = outline();
    ASSERT_NE(of_parrot, nullptr);
    workspace->selection_edits.copy();
    open(input);
    workspace->selection_edits.paste_all();
    ASSERT_TRUE(eventually([&] { return steps().size() > 1 && outline() != nullptr; }));
    EXPECT_NE(outline()->outline, of_parrot->outline);
}

TEST_F(Masks, WithoutANetworkTheObjectToolSaysWhatItNeeds) {
    open(input);
    const QByteArray hub = qgetenv("HF_ENDPOINT");
    qputenv("HF_ENDPOINT", "unknown-scheme://nowhere");
    new_mask("object");
    EXPECT_THAT(text_of("object-status").toStdString(), HasSubstr("156 MB"));
    click("download-selector");
    EXPECT_TRUE(notices("That did not work"));
    EXPECT_TRUE(find<QPushButton>("download-selector").isVisible());
    hub.isEmpty() ? qunsetenv("HF_ENDPOINT") : qputenv("HF_ENDPOINT", hub);
}

TEST_F(Masks, TheBrushHasSizeKeysPressureErasingAndAnUndoForEachStroke) {
    open(folder.save("grey.png", solid(rgb(100, 100, 100), {400, 300})));
    new_mask("brush");
    QTest::keyClick(&canvas(), Qt::Key_BracketRight);
    drag(canvas(), at(0.2, 0.3), at(0.8, 0.3));
    QTest::keyClick(&find<QListWidget>("mask-list"), Qt::Key_BracketLeft);
    const QPointingDevice pen("pen", 1, QInputDevice::DeviceType::Stylus, QPointingDevice::PointerType::Pen,
                              QInputDevice::Capability::Pressure, 1, 1);
    QTabletEvent lightly(QEvent::TabletPress, &pen, {}, {}, 0.25, 0, 0, 0, 0, 0, {}, Qt::LeftButton, Qt::LeftButton);
    QApplication::sendEvent(&canvas(), &lightly);
    drag(canvas(), at(0.2, 0.7), at(0.8, 0.7));
    ASSERT_EQ(part().strokes.size(), 2U);
    EXPECT_NEAR(part().strokes[0].brush().radius, 0.036, 1e-5);
    EXPECT_NEAR(part().strokes[1].brush().radius, 0.03, 1e-5);
    // The overlay is half of the way to red, until a slider moves.
    EXPECT_NEAR(255 * shown_at(0.5, 0.3)[0], 100 + 155 * 0.5, 1);
    EXPECT_NEAR(255 * shown_at(0.5, 0.7)[0], 100 + 155 * 0.125, 1);
    EXPECT_EQ(workspace->preview.result().histogram()[0][178], 0) << "it counts the photo, not the overlay";
    set_basic("Exposure", "-3");
    EXPECT_LT(shown_at(0.5, 0.3)[0], 0.2);
    EXPECT_NEAR(255 * shown_at(0.5, 0.5)[0], 100, 0.1);
    click_at(0.5, 0.3, Qt::AltModifier);
    EXPECT_TRUE(part().strokes.back().brush().erases);
    for (const std::size_t left : {2U, 2U, 1U, 0U}) {
        trigger("undo");
        EXPECT_EQ(part().strokes.size(), left);
    }
    trigger("undo");
    EXPECT_FALSE(workspace->preview.tool());
    EXPECT_TRUE(workspace->masks.masks().empty());
}

TEST_F(Masks, HandlesFollowTheSubjectThroughATurn) {
    open(input);
    workspace->document.steps().replace(recipe({"rotate", "flip"}), {});
    new_mask("radial");
    drag(canvas(), at(0.5, 0.5), at(0.3, 0.4));
    drag(canvas(), at(0.55, 0.4), at(0.4, 0.56));
    EXPECT_NEAR(part().settings().number("x"), 0.3, 0.005);
    EXPECT_NEAR(part().settings().number("radius"), std::sqrt(0.02), 0.005);
    EXPECT_NEAR(part().settings().number("degrees"), 45, 1);
}

TEST_F(Masks, ThePanelAddsPartsRenamesGivesAStepAMaskAndRemoves) {
    open(input);
    new_mask("color");
    click_at(0.5, 0.5);
    EXPECT_TRUE(eventually([&] { return part().settings().list("color") != std::vector{0.4, 0.6, 0.9}; }));
    Q_EMIT find<QMenu>("part-menu").actions()[1]->menu()->aboutToShow();
    pick("part-menu", "Subtract > Linear");
    EXPECT_EQ(find<QListWidget>("part-list").item(1)->text(), "minus Linear");
    auto& list = find<QListWidget>("mask-list");
    EXPECT_TRUE(eventually([&] { return !list.item(1)->icon().isNull(); }));
    list.item(1)->setText("<b>Tür");
    auto& choice = control<QComboBox>("hue-1", "step-mask");
    QTest::keyClick(&choice, Qt::Key_Down);
    EXPECT_THAT(steps(), ElementsAre("exposure:mask=<b>Tür", "hue:degrees=0,mask=<b>Tür,grouped=true"));
    list.item(1)->setText("a,b");
    EXPECT_TRUE(notices("without a comma"));
    trigger("remove-mask");
    EXPECT_THAT(steps(), ElementsAre());
}

TEST_F(Masks, ASpotsSourceCanBeMovedAndTheSpotRemoved) {
    open(input);
    click("heal");
    click_at(0.5, 0.5);
    const auto list = [&](const char* name) {
        return workspace->document.steps().recipe().front().settings().list(name);
    };
    drag(canvas(), at(list("sources")[0], list("sources")[1]), at(0.1, 0.2));
    EXPECT_NEAR(list("sources")[0], 0.1, 0.005);
    const double radius = list("spots")[2];
    hover_at(0.5, 0.5);
    QTest::keyClick(&canvas(), Qt::Key_BracketRight);
    EXPECT_NEAR(list("spots")[2], 1.2 * radius, 1e-5);
    drag(canvas(), at(0.7, 0.3), at(0.9, 0.3));
    EXPECT_GT(list("spots").size(), 6U);
    QTest::keyClick(&canvas(), Qt::Key_Delete);
    EXPECT_EQ(list("spots").size(), 3U);
}

} // namespace
} // namespace lorikeet::test
