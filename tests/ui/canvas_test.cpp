#include "tests/ui/window.hpp"

#include <random>

namespace lorikeet::test {
namespace {

class Canvas : public Window {
protected:
    void scroll(QPointF at, int notches) {
        QWheelEvent wheel(at, canvas().mapToGlobal(at), {}, {0, 120 * notches}, {}, {}, Qt::NoScrollPhase, false);
        QApplication::sendEvent(&canvas(), &wheel);
    }
    const ui::Viewport& view() { return workspace->preview.viewport(); }
    /// The part of a full-size picture that is on the canvas at 100 %.
    Image visible_part(const Image& whole) {
        const QRect seen = QRect({}, view().pane()).intersected(view().place()).translated(-view().place().topLeft());
        return whole.part({seen.x(), seen.y(), seen.width(), seen.height()});
    }
};

TEST_F(Canvas, AtFullSizeEqualsTheExportedFile) {
    open(folder.save("large.png", random_image({2100, 1500}, Depth::u8, false, 2)));
    for (const char* name : {"add-bilateral", "add-auto-levels", "add-blur", "add-vignette", "add-grain"}) {
        trigger(name);
    }
    trigger("actual");
    drag(canvas(), {300, 200}, {177, 251});
    // An edit behind a costly step, whose result is then kept.
    type(control<QDoubleSpinBox>("auto-levels-1", "clip"), "1");
    const Image exported = export_and_load(folder / "out.png");
    QTest::keyClick(window.get(), Qt::Key_Escape);
    EXPECT_TRUE(shows(visible_part(exported), 0.001));
    EXPECT_LE(workspace->preview.result().frame().region.area(), view().pane().width() * view().pane().height());
}

TEST_F(Canvas, FitsTheSampleAndZoomsAboutTheCursor) {
    EXPECT_FALSE(find<QAction>("export").isEnabled());
    click("sample");
    ASSERT_TRUE(eventually([&] { return !workspace->preview.result().frame().image.isNull(); }));
    wait_for_frames();
    EXPECT_EQ(workspace->preview.result().frame().image.width(), view().pane().width());

    scroll(QRectF(canvas().rect()).center(), 3);
    const QPointF cursor(200, 150);
    const QPointF under = view().to_picture(cursor * canvas().devicePixelRatio());
    for (int notch = 0; notch < 12; ++notch) {
        scroll(cursor, 1);
    }
    EXPECT_GT(view().zoom(), 2);
    EXPECT_LT(QLineF(view().to_picture(cursor * canvas().devicePixelRatio()), under).length(), 5);
    QTest::keyClick(&canvas(), Qt::Key_0, Qt::ControlModifier);
    EXPECT_TRUE(text_of("zoom").startsWith("Fit"));
}

TEST(Viewport, NeverLeavesAGapBesideAPictureThatCouldFillIt) {
    std::mt19937 random(1);
    const auto between = [&](int low, int high) { return std::uniform_int_distribution(low, high)(random); };
    ui::Viewport view;
    for (int turn = 0; turn < 2000; ++turn) {
        if (turn % 10 == 0) {
            view.set_pane({between(1, 3000), between(1, 2000)});
            view.set_picture({between(1, 9000), between(1, 9000)});
        }
        view.zoom_about(view.zoom() * between(1, 30) / 10, QPointF(between(0, 3000), between(0, 2000)));
        view.pan(QPointF(between(-9000, 9000), between(-9000, 9000)));
        const QSize covered = view.place().intersected({{}, view.pane()}).size();
        ASSERT_EQ(covered, view.place().size().boundedTo(view.pane())) << turn;
    }
}

TEST_F(Canvas, ShowsACheckerboardUnderTransparency) {
    open(folder.save("clear.png", solid(rgb(255, 0, 0, 0), {64, 64})));
    const Image painted = shown();
    const int side = round_to_int(8 * canvas().devicePixelRatio());
    EXPECT_EQ(pixel(painted, 0, 0)[0], pixel(painted, 0, 0)[1]);
    EXPECT_NE(pixel(painted, 0, 0), pixel(painted, side, 0));
    EXPECT_EQ(pixel(painted, 0, 0), pixel(painted, side, side));
}

TEST_F(Canvas, ConvertsToTheDisplayButReportsTheFilesOwnValues) {
    save(input, {{solid(rgb(200, 100, 50), {80, 80}), io::Profile::display_p3()}});
    open(input);
    EXPECT_TRUE(shows(solid(rgb(215, 93, 31), {80, 80}), 1));
    QMouseEvent hover(QEvent::MouseMove, canvas().position_of({3.5, 7.5}), QPointF(), Qt::NoButton, {}, {});
    QApplication::sendEvent(&canvas(), &hover);
    EXPECT_TRUE(eventually([&] { return text_of("pixel").simplified() == "x 3 y 7 R 200 G 100 B 50 A 255"; }));
    EXPECT_EQ(workspace->preview.result().histogram()[0][200], 80 * 80);

    pick("profiles", "Display P3");
    EXPECT_TRUE(shows(solid(rgb(200, 100, 50), {80, 80}), 0));
    trigger("add-invert");
    EXPECT_TRUE(eventually([&] { return workspace->preview.result().histogram()[0][55] == 80 * 80; }));
}

TEST_F(Canvas, ComparesBeforeAndAfter) {
    open(input);
    type(control<QDoubleSpinBox>("hue-1", "degrees"), "120");
    const Image after = turned(image, 120);
    const Rect left{0, 60, 100, 100};
    const Rect right{220, 60, 100, 100};
    trigger("split");
    EXPECT_TRUE(are_close(shown().part(left), image.part(left), 0));
    EXPECT_TRUE(are_close(shown().part(right), after.part(right), 0.501));
    drag(canvas(), QRectF(canvas().rect()).center(), {canvas().width() - 2.0, 50});
    EXPECT_TRUE(are_close(shown().part(right), image.part(right), 0));

    trigger("side-by-side");
    EXPECT_TRUE(are_close(shown().part(right), image.part(right), 0));
    const QColor copy =
        canvas().grab().toImage().pixelColor((canvas().position_of({50, 150}) * canvas().devicePixelRatio()).toPoint());
    EXPECT_TRUE(are_close(solid(rgb(copy.red(), copy.green(), copy.blue())), after.part({50, 150, 1, 1}), 0.501));

    trigger("side-by-side");
    QTest::keyPress(&control<QSlider>("hue-1", "degrees"), Qt::Key_B);
    EXPECT_TRUE(shows(image, 0));
    QTest::keyRelease(&control<QSlider>("hue-1", "degrees"), Qt::Key_B);
    EXPECT_TRUE(shows(after, 0.501));

    trigger("pin");
    type(control<QDoubleSpinBox>("hue-1", "degrees"), "-120");
    EXPECT_TRUE(are_close(shown().part(right), after.part(right), 0.501));
    trigger("split");
    EXPECT_TRUE(shows(turned(image, -120), 0.501));
}

TEST_F(Canvas, CropsByARectangle) {
    open(input);
    trigger("add-crop");
    drag(canvas(), canvas().position_of({200, 150}), canvas().position_of({40, 30}));
    EXPECT_EQ(steps().back(), "crop:x=40,y=30,width=160,height=120");
    drag(canvas(), canvas().position_of({100, 100}), canvas().position_of({900, 90}));
    drag(canvas(), canvas().position_of({160, 80}), canvas().position_of({220, 85}));
    QTest::keyClick(&canvas(), Qt::Key_Return);
    EXPECT_TRUE(shows(image.part({220, 20, 100, 120}), 0));
    trigger("undo");
    EXPECT_TRUE(shows(image.part({160, 20, 160, 120}), 0));

    control<QAction>("crop-1", "reset").trigger();
    type(control<QDoubleSpinBox>("crop-1", "aspect"), "2:1");
    click("tool");
    drag(canvas(), canvas().position_of({0, 20}), canvas().position_of({220, 60}));
    EXPECT_EQ(steps().back(), "crop:x=220,y=130,width=100,height=50,aspect=2");
}

TEST_F(Canvas, PicksTheBandOfTheColourMixer) {
    open(folder.save("two.png", paint({200, 100}, Depth::u8,
                                      [](int x, int) { return x < 100 ? rgb(255, 0, 0) : rgb(0, 200, 200); })));
    trigger("add-color-mixer");
    type(control<QDoubleSpinBox>("color-mixer-1", "lightness"), "-1");
    click("tool");
    QTest::mouseClick(&canvas(), Qt::LeftButton, {}, canvas().position_of({150, 50}).toPoint());
    EXPECT_TRUE(
        shows(paint({200, 100}, Depth::u8, [](int x, int) { return x < 100 ? rgb(255, 0, 0) : rgb(0, 0, 0); }), 0));
    EXPECT_EQ(control<QDoubleSpinBox>("color-mixer-1", "band").value(), 180);
}

} // namespace
} // namespace lorikeet::test
