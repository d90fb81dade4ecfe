#include "tests/ui/window.hpp"
#include "ui/library/paste_dialog.hpp"
#include "ui/library/shoot_export_dialog.hpp"

#include <random>

namespace lorikeet::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Shoot : public Window {
protected:
    void make_photos(int count) {
        for (int i = 0; i < count; ++i) {
            photos.push_back(
                shoot.save(fmt::format("IMG_{}.jpg", i + 1), random_image({240, 160}, Depth::u8, false, i)));
        }
    }

    void open_folder() {
        choose("open-folder", shoot.path().string());
        wait_for(0);
        ASSERT_TRUE(eventually([&] { return !workspace->library.photos().is_reading(); }));
    }

    void wait_for(int photo) {
        ASSERT_TRUE(eventually([&] {
            return workspace->document.file() == photos.at(photo) && !workspace->document.is_opening();
        })) << photo
            << ": " << workspace->document.file();
    }

    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) {
        window->activateWindow();
        EXPECT_TRUE(QTest::qWaitForWindowActive(window.get()));
        QTest::keyClick(window->focusWidget(), key, modifiers);
    }

    void click_tile(int row, Qt::KeyboardModifiers modifiers = {}) {
        auto& grid = find<QListView>("grid");
        auto& view = grid.isVisible() ? grid : find<QListView>("filmstrip");
        view.scrollTo(view.model()->index(row, 0));
        QTest::mouseClick(view.viewport(), Qt::LeftButton, modifiers,
                          view.visualRect(view.model()->index(row, 0)).center());
    }

    void adjust(const QString& title, const QString& value) { type(control<QDoubleSpinBox>("basic", title), value); }

    static void select(QComboBox& box, const QString& text) {
        box.setCurrentIndex(box.findText(text, Qt::MatchStartsWith));
        Q_EMIT box.activated(box.currentIndex());
        Q_EMIT box.textActivated(box.currentText());
    }

    Steps stored_steps(int photo) {
        EXPECT_TRUE(eventually([&] { return !workspace->selection_edits.is_busy(); }));
        workspace->edits.flush();
        Steps texts;
        for (const recipe::Step& step : recipe::Sidecars().read(photos.at(photo)).steps) {
            if (step.has_effect()) {
                texts.push_back(step.text());
            }
        }
        return texts;
    }

    std::vector<std::string> names_shown() {
        std::vector<std::string> names(workspace->library.rowCount());
        for (int row = 0; std::string& name : names) {
            name = workspace->library.photo_at(workspace->library.index(row++, 0)).file.stem().string();
        }
        return names;
    }

    Folder shoot;
    std::vector<std::string> photos;
};

TEST_F(Shoot, IsRatedEditedAndExportedAsTheCommandLineDoes) {
    make_photos(30);
    open_folder();
    press(Qt::Key_E);
    for (int photo = 0; photo < 30; ++photo) {
        wait_for(photo);
        press(Qt::Key(Qt::Key_0 + photo % 6));
        press(Qt::Key_Right);
    }
    const std::vector<std::pair<QString, QString>> edits{{"Exposure", "0.7"},
                                                         {"Highlights", "-0.8"},
                                                         {"Temperature", "8000"},
                                                         {"Saturation", "0.2"},
                                                         {"Clarity", "0.5"}};
    for (int i = 0; const auto& [title, value] : edits) {
        const int photo = 3 + i / 3 * 6 + i % 3;
        click_tile(photo);
        wait_for(photo);
        adjust(title, value);
        ++i;
    }
    press(Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
    click_tile(15);
    click_tile(24, Qt::ShiftModifier);
    press(Qt::Key_V, Qt::ControlModifier | Qt::ShiftModifier);
    ASSERT_TRUE(notices("10 photos"));
    ASSERT_TRUE(window->close());

    restart();
    open_folder();
    select(find<QComboBox>("show-kind"), "3 stars");
    EXPECT_EQ(text_of("photo-count"), "15 of 30 shown");
    trigger("export-photos");
    auto& dialog = find<ui::ShootExportDialog>();
    select(find<QComboBox>("named", &dialog), "Web");
    find<QSpinBox>("long-edge", &dialog).setValue(200);
    find<QLineEdit>("watermark-text", &dialog).setText("© <b>Me</b>");
    QTest::mouseClick(&find<QPushButton>("start", &dialog), Qt::LeftButton);
    ASSERT_TRUE(notices("15 done, 0 failed"));

    std::vector<std::string> command{
        "apply",
        "--edits",
        "-o",
        folder / "cli/",
        "--quality",
        "85",
        "--strip-gps",
        "-f",
        "resize:width=200,height=200,enlarge=false",
        "-f",
        "sharpen:amount=0.8,sigma=0.7,spare-smooth=0.1,spare-color=1",
        "-f",
        "text:text=© <b>Me</b>,size=0.03,opacity=0.8",
        "-f",
        "convert-profile",
        "--device",
        workspace->document.device().export_engine()->choice().backend == Backend::gpu ? "gpu" : "cpu"};
    std::ranges::copy_if(photos, std::inserter(command, command.begin() + 1),
                         [photo = 0](const auto&) mutable { return photo++ % 6 >= 3; });
    ASSERT_EQ(cli(command).status, 0);
    int compared = 0;
    for (const auto& entry : std::filesystem::directory_iterator(shoot / "Export")) {
        EXPECT_TRUE(bytes_of(entry) == bytes_of(folder.path() / "cli" / entry.path().filename())) << entry.path();
        ++compared;
    }
    EXPECT_EQ(compared, 15);
    EXPECT_THAT(stored_steps(3), ElementsAre("exposure:stops=0.7"));
    EXPECT_THAT(stored_steps(9), ElementsAre("saturation:amount=0.2"));
    EXPECT_THAT(stored_steps(24), ElementsAre("tone:clarity=0.5"));
    EXPECT_FALSE(std::filesystem::exists(photos[6] + ".lorikeet")) << "it was only looked at";
    EXPECT_EQ(output_of({"exiftool", "-s3", "-Rating", shoot / "Export/IMG_6.jpg"}), "5\n");
}

TEST_F(Shoot, UndoesAcrossPhotosAndPastesChosenSteps) {
    make_photos(3);
    open_folder();
    adjust("Exposure", "1");
    adjust("Contrast", "1.2");
    trigger("copy-edit");
    trigger("next");
    wait_for(1);
    adjust("Exposure", "-1");
    adjust("Saturation", "0");
    trigger("select-all");
    trigger("paste-some");
    auto& dialog = find<ui::PasteDialog>();
    find<QListWidget>("paste-steps", &dialog).item(1)->setCheckState(Qt::Unchecked);
    dialog.accept();
    EXPECT_THAT(stored_steps(1), ElementsAre("exposure:stops=1", "saturation:amount=0"));
    EXPECT_THAT(stored_steps(2), ElementsAre("exposure:stops=1"));
    EXPECT_EQ(control<QDoubleSpinBox>("basic", "Exposure").value(), 1);

    trigger("undo");
    EXPECT_THAT(stored_steps(1), ElementsAre("exposure:stops=-1", "saturation:amount=0"));
    for (int i = 0; i < 4; ++i) {
        trigger("undo");
    }
    wait_for(0);
    EXPECT_EQ(control<QDoubleSpinBox>("basic", "Exposure").value(), 0);
    workspace->edits.flush();
    EXPECT_EQ(shoot.contents().size(), 3U);
}

TEST_F(Shoot, ATypedValueNeitherTakesTheNextRatingNorGetsLost) {
    make_photos(2);
    open_folder();
    auto& field = control<QDoubleSpinBox>("basic", "Exposure");
    field.setFocus();
    type(field, "0.4");
    press(Qt::Key_4);
    EXPECT_EQ(workspace->library.photos().at(0).rating, 4);
    EXPECT_THAT(stored_steps(0), ElementsAre("exposure:stops=0.4"));
    field.setFocus();
    field.selectAll();
    QTest::keyClicks(&field, "0.6");
    trigger("next");
    wait_for(1);
    EXPECT_THAT(stored_steps(0), ElementsAre("exposure:stops=0.6"));
    EXPECT_THAT(stored_steps(1), ElementsAre());
}

TEST_F(Shoot, ACropIsScaledToEachPhotoAndOutlastsALook) {
    photos = {shoot.save("a.png", solid({}, {400, 200})), shoot.save("b.png", solid({}, {100, 100}))};
    open_folder();
    workspace->document.steps().replace(recipe({"crop:x=200,y=50,width=100,height=100", "invert"}), {});
    trigger("copy-edit");
    trigger("select-all");
    trigger("paste-edit");
    EXPECT_THAT(stored_steps(1), ElementsAre("crop:x=50,y=25,width=25,height=50", "invert"));
    trigger("preset-noir");
    EXPECT_EQ(steps().front(), "crop:x=200,y=50,width=100,height=100");
    EXPECT_THAT(steps(), testing::Not(testing::Contains("invert")));
}

TEST_F(Shoot, KeepsTheStepsOnlyIfAskedAndNeverOverAnEdit) {
    make_photos(3);
    shoot.write("IMG_3.jpg.lorikeet", R"({"version": 1, "steps": [{"filter": "invert"}]})");
    open_folder();
    adjust("Exposure", "1");
    trigger("keep-steps");
    for (const int photo : {1, 2}) {
        trigger("next");
        wait_for(photo);
    }
    EXPECT_THAT(stored_steps(1), ElementsAre("exposure:stops=1"));
    EXPECT_THAT(steps(), ElementsAre("invert"));
}

TEST_F(Shoot, SortsAndFiltersByMarksFromAnywhere) {
    make_photos(4);
    output_of({"exiftool", "-overwrite_original", "-XMP:Rating=2", "-DateTimeOriginal=2001:01:01 00:00:00", photos[2]});
    output_of({"exiftool", "-XMP:Rating=5", "-XMP:Label=Green", shoot / "IMG_4.xmp"});
    open_folder();
    press(Qt::Key_X);
    press(Qt::Key_8);
    select(find<QComboBox>("order"), "By rating");
    EXPECT_THAT(names_shown(), ElementsAre("IMG_4", "IMG_3", "IMG_2", "IMG_1"));
    select(find<QComboBox>("order"), "By time");
    EXPECT_EQ(names_shown().front(), "IMG_3");
    select(find<QComboBox>("show-label"), "Green");
    EXPECT_THAT(names_shown(), testing::UnorderedElementsAre("IMG_1", "IMG_4"));
    select(find<QComboBox>("show-kind"), "Not rejected");
    EXPECT_THAT(names_shown(), ElementsAre("IMG_4"));
    wait_for(3);
}

TEST_F(Shoot, ShowsEditsInThumbnailsAtTheirTrueScale) {
    const auto halves = [](int x, int /*y*/) { return x < 2000 ? rgb(200, 200, 200) : rgb(0, 0, 200); };
    photos = {shoot.save("a.jpg", image), shoot.save("b.jpg", paint({3000, 2000}, Depth::u8, halves))};
    shoot.write("b.jpg.lorikeet",
                R"({"version": 1, "steps": [{"filter": "crop", "params": {"x": 2100}}, {"filter": "invert"}]})");
    open_folder();
    const auto thumbnail = [&](int row) {
        return workspace->library.index(row, 0).data(Qt::DecorationRole).value<QImage>();
    };
    ASSERT_TRUE(eventually([&] { return !thumbnail(1).isNull(); }));
    EXPECT_EQ(thumbnail(1).size(), QSize(79, 176));
    EXPECT_NEAR(thumbnail(1).pixelColor(2, 80).blue(), 55, 3);
    adjust("Exposure", "-10");
    EXPECT_TRUE(eventually([&] { return !thumbnail(0).isNull() && thumbnail(0).pixelColor(50, 50).value() < 5; }));
}

TEST_F(Shoot, SaysWhatBecameOfADamagedSidecarAndOfAnotherWindowsEdit) {
    make_photos(1);
    shoot.write("IMG_1.jpg.lorikeet", "{\"ver");
    open(photos[0]);
    EXPECT_TRUE(notices("without its edit"));
    ui::Workspace other(to_qt(home / "settings.ini"));
    other.document.open(photos[0]);
    ASSERT_TRUE(eventually([&] { return other.document.photo() != nullptr; }));
    other.document.steps().replace(recipe({"invert"}), {});
    ASSERT_TRUE(other.edits.flush());
    adjust("Exposure", "1");
    EXPECT_TRUE(notices("IMG_1.jpg.3.lorikeet"));
    EXPECT_EQ(bytes_of(shoot / "IMG_1.jpg.2.lorikeet"), "{\"ver");
    drop({shoot / "IMG_1.jpg.3.lorikeet"});
    EXPECT_TRUE(eventually([&] { return steps().back() == "invert"; }));
}

TEST_F(Shoot, RemembersNamedExportSettings) {
    make_photos(2);
    open_folder();
    trigger("export-photos");
    find<QLineEdit>("watermark-text").setText("a, \"b\" 写真");
    click("save-named");
    find<QInputDialog>().setTextValue("Client / proofs");
    find<QInputDialog>().accept();
    restart();
    EXPECT_EQ(workspace->preferences.named_exports.value("Client / proofs").watermark_text, "a, \"b\" 写真");
    EXPECT_EQ(workspace->preferences.named_exports.value("Web").long_edge, 2048);
}

// The next test runs this in a process of its own. It prints each seed once the window has taken it.
TEST_F(Shoot, DISABLED_EditsUntilItIsKilled) {
    open(qEnvironmentVariable("PHOTO").toStdString());
    workspace->document.steps().replace(recipe({"grain"}), {});
    for (int seed = 1; seed < 5000; ++seed) {
        workspace->document.steps().set("grain-1", {{"seed", double(seed)}});
        std::cout << "seed " << seed << '\n' << std::flush;
        QTest::qWait(5);
    }
}

TEST_F(Shoot, LosesAtMostASecondWhenItIsKilled) {
    make_photos(1);
    std::mt19937 random(7);
    for (int round = 0; round < 6; ++round) {
        QProcess editor;
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("PHOTO", to_qt(photos[0]));
        environment.insert("TMPDIR", to_qt(folder.path().string()));
        editor.setProcessEnvironment(environment);
        editor.start(QCoreApplication::applicationFilePath(),
                     {"--gtest_also_run_disabled_tests", "--gtest_filter=*UntilItIsKilled"});
        QByteArray printed;
        const auto last_seed = [&] {
            printed += editor.readAll();
            return printed.contains("seed ") ? printed.mid(printed.lastIndexOf("seed ") + 5).trimmed().toInt() : 0;
        };
        ASSERT_TRUE(eventually([&] { return last_seed() > 0; }));
        QTest::qWait(int(random() % 700));
        const int a_second_before = last_seed();
        QTest::qWait(1000);
        editor.kill();
        editor.waitForFinished();
        const recipe::Edit edit = recipe::Sidecars().read(photos[0]);
        ASSERT_EQ(edit.steps.size(), 1U) << edit.problem;
        EXPECT_GE(edit.steps[0].settings().integer("seed"), a_second_before);
        EXPECT_LE(edit.steps[0].settings().integer("seed"), last_seed() + 1);
        EXPECT_THAT(shoot.contents(), testing::Not(testing::Contains(HasSubstr(".2."))));
    }
}

} // namespace
} // namespace lorikeet::test
