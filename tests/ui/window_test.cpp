#include "tests/support/files.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/rendering.hpp"
#include "ui/canvas/canvas.hpp"
#include "ui/main_window.hpp"
#include "ui/qt_text.hpp"

#include <QApplication>
#include <QDropEvent>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMimeData>
#include <QPushButton>
#include <QSlider>
#include <QTest>

namespace lorikeet::test {
namespace {

using ui::to_qt;

class Window : public testing::Test {
protected:
    Window() { window.show(); }

    template <class Kind>
    Kind& find(const QString& name = {}) {
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        Kind* const found = window.findChild<Kind*>(name);
        return found != nullptr ? *found : throw std::runtime_error("there is no " + name.toStdString());
    }

    static bool eventually(const std::function<bool()>& condition) { return QTest::qWaitFor(condition, 60'000); }

    void drop(const std::string& file) {
        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(to_qt(file))});
        QDragEnterEvent enter({50, 50}, Qt::CopyAction | Qt::MoveAction, &data, Qt::LeftButton, Qt::ShiftModifier);
        QApplication::sendEvent(&window, &enter);
        ASSERT_TRUE(enter.isAccepted());
        QDropEvent release({50, 50}, Qt::CopyAction | Qt::MoveAction, &data, Qt::LeftButton, Qt::ShiftModifier);
        QApplication::sendEvent(&window, &release);
        EXPECT_EQ(release.dropAction(), Qt::CopyAction);
    }

    /// Triggers a menu entry and types a name into its dialog.
    void choose(const QString& action, const std::string& file) {
        find<QAction>(action).trigger();
        auto& dialog = find<QFileDialog>();
        dialog.setOption(QFileDialog::DontConfirmOverwrite);
        auto* const name = dialog.findChild<QLineEdit*>("fileNameEdit");
        name->setText(to_qt(file));
        QTest::keyClick(name, Qt::Key_Return);
    }

    Image shown() {
        const QImage picture = find<ui::Canvas>().image();
        return picture.isNull() ? solid({}) : paint({picture.width(), picture.height()}, Depth::u8, [&](int x, int y) {
            const QColor color = picture.pixelColor(x, y);
            return rgb(color.red(), color.green(), color.blue(), color.alpha());
        });
    }

    bool shows(const Image& expected, double levels) {
        return eventually([&] { return bool(are_close(shown(), expected, levels)); });
    }

    bool notices(const QString& text) {
        auto& notice = find<QLabel>("notice");
        return eventually([&] { return notice.isVisible() && notice.text().contains(text); });
    }

    Folder folder;
    Image image = random_image({320, 200}, Depth::u8, true, 1);
    std::string input = folder.save("in.png", image);
    ui::MainWindow window{renderer()};
};

TEST_F(Window, OpensTurnsTheHueAndExports) {
    choose("open", input);
    ASSERT_TRUE(shows(image, 0));
    for (int press = 0; press < 36; ++press) {
        QTest::keyClick(&find<QSlider>("degrees"), Qt::Key_Right);
    }
    const Image expected = reference::map(image, [](const Color& color) { return reference::turn_hue(color, 36); });
    ASSERT_TRUE(shows(expected, 0.501));

    choose("export", folder / "out.png");
    ASSERT_TRUE(eventually([&] { return std::filesystem::exists(folder / "out.png"); }));
    EXPECT_TRUE(are_close(magick(folder / "out.png"), expected, 0.501));
    EXPECT_TRUE(are_close(load(folder / "out.png"), shown(), 0));
}

TEST_F(Window, TimesADroppedPhotoOnBothSides) {
    drop(input);
    find<QSlider>("degrees").setValue(100);
    ASSERT_TRUE(eventually([&] { return find<QLabel>("timing-status").text().startsWith("Medians"); }));
    for (const char* name : {"cpu", "upload", "compute", "download", "end-to-end"}) {
        EXPECT_THAT(find<QLabel>(name).text().toStdString(), testing::MatchesRegex("[0-9.]+ ms")) << name;
    }
    for (const char* name : {"compute-speedup", "end-to-end-speedup"}) {
        EXPECT_THAT(find<QLabel>(name).text().toStdString(), testing::MatchesRegex("[0-9.]+× (faster|slower)")) << name;
    }
    EXPECT_THAT(find<QLabel>("difference").text().toStdString(), testing::MatchesRegex("[01] of 255"));
}

TEST_F(Window, OffersTheSampleAndFitsItToTheCanvas) {
    EXPECT_FALSE(find<QAction>("export").isEnabled());
    QTest::mouseClick(&find<QPushButton>("sample"), Qt::LeftButton);
    auto& canvas = find<ui::Canvas>();
    ASSERT_TRUE(eventually([&] { return canvas.image().width() > canvas.width() * 9 / 10; }));
    EXPECT_LE(canvas.image().width(), canvas.width());
}

TEST_F(Window, KeepsThePhotoWhenAnotherCannotBeOpened) {
    drop(input);
    ASSERT_TRUE(shows(image, 0));
    drop(folder.write("<b>notes.png", "text"));
    EXPECT_TRUE(notices("<b>notes.png: is not an image"));
    EXPECT_EQ(find<QLabel>("notice").textFormat(), Qt::PlainText);
    EXPECT_TRUE(are_close(shown(), image, 0));
}

TEST_F(Window, NeverExportsOverTheOriginal) {
    drop(input);
    ASSERT_TRUE(shows(image, 0));
    find<QSlider>("degrees").setValue(100);
    choose("export", input);
    EXPECT_TRUE(notices("is the original"));
    EXPECT_TRUE(are_close(load(input), image, 0));
}

TEST_F(Window, ClosesOnlyOnceAnExportHasSucceeded) {
    drop(input);
    ASSERT_TRUE(shows(image, 0));
    auto& canvas = find<ui::Canvas>();
    choose("export", folder / "out.doc");
    EXPECT_FALSE(window.close());
    EXPECT_TRUE(notices("cannot write the format"));
    choose("export", folder / "out.png");
    EXPECT_FALSE(window.close());
    EXPECT_TRUE(eventually([&] { return !canvas.isVisible(); }));
    EXPECT_TRUE(are_close(load(folder / "out.png"), image, 0));
}

TEST_F(Window, ShowsAWideGamutPhotoInSrgb) {
    save(input, {{solid(rgb(200, 100, 50), {8, 8}), io::Profile::display_p3()}});
    drop(input);
    EXPECT_TRUE(shows(solid(rgb(215, 93, 31), {8, 8}), 1));
}

TEST_F(Window, AddsAFilterWithItsControls) {
    drop(input);
    find<QAction>("add-saturation").trigger();
    find<QSlider>("amount").setValue(0);
    EXPECT_TRUE(shows(run(image, Steps{"saturation:amount=0"}, Backend::cpu), 1));
}

TEST_F(Window, TurnsADroppedKernelsSettingsIntoSliders) {
    drop(input);
    drop((source_folder() / "assets/kernels/hue.glsl").string());
    ASSERT_TRUE(eventually([&] { return window.findChild<QWidget*>("kernel-1") != nullptr; }));
    find<QWidget>("kernel-1").findChild<QSlider*>("degrees")->setValue(360 + 120);
    EXPECT_TRUE(
        shows(reference::map(image, [](const Color& color) { return reference::turn_hue(color, 120); }), 0.501));
    EXPECT_TRUE(eventually([&] { return find<QLabel>("cpu").text().contains("shader on CPU"); }));
}

TEST_F(Window, SharesPresetsWithTheCommandLine) {
    drop(input);
    find<QAction>("preset-crisp").trigger();
    choose("save-preset", folder / "look.json");
    ASSERT_EQ(
        cli({"apply", input, "-o", folder / "out.png", "--preset", folder / "look.json", "--device", "gpu"}).status, 0);
    EXPECT_TRUE(shows(load(folder / "out.png"), 0));

    ASSERT_EQ(
        cli({"apply", input, "-o", folder / "flipped.png", "-f", "flip", "--save-preset", folder / "flip.json"}).status,
        0);
    choose("load-preset", folder / "flip.json");
    EXPECT_TRUE(shows(load(folder / "flipped.png"), 0));
}

} // namespace
} // namespace lorikeet::test

int main(int argc, char** argv) {
    testing::InitGoogleTest(&argc, argv);
    // File dialogs remember their folders; those of a test are not the user's.
    const lorikeet::test::Folder settings;
    qputenv("XDG_CONFIG_HOME", settings.path().c_str());
    const QApplication application(argc, argv);
    return RUN_ALL_TESTS();
}
