#include "tests/support/models.hpp"
#include "tests/ui/editor.hpp"
#include "tests/ui/window.hpp"

namespace lorikeet::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Batch : public Window {
protected:
    Batch() {
        trigger("remove-all");
        find<QLineEdit>("batch-output").setText(to_qt(output.path().string()));
    }

    QAbstractItemModel& queue() { return *find<QTableView>("queue").model(); }

    std::vector<std::string> column(int place) {
        std::vector<std::string> texts(queue().rowCount());
        for (int row = 0; std::string& text : texts) {
            text = queue().index(row++, place).data().toString().toStdString();
        }
        return texts;
    }

    void drop_and_wait(const std::vector<std::string>& files) {
        drop(files);
        ASSERT_TRUE(eventually([&] { return !workspace->batch.is_searching(); }));
    }

    void run(const QString& button = "start-batch") {
        click(button);
        ASSERT_TRUE(eventually([&] { return !workspace->batch.is_running(); }));
    }

    void select(const QString& box, const QString& text) {
        auto& choice = find<QComboBox>(box);
        QTest::keyClick(&choice, Qt::Key_Home);
        const int wanted = choice.findText(text, Qt::MatchStartsWith);
        ASSERT_GE(wanted, 0);
        for (int step = 0; step < wanted; ++step) {
            QTest::keyClick(&choice, Qt::Key_Down);
        }
    }

    void make_photos(int count) {
        for (int i = 0; i < count; ++i) {
            photos.write(fmt::format("{}.png", i), bytes_of(input));
        }
    }

    Folder photos;
    Folder output;
};

TEST_F(Batch, GivesADroppedFolderTheEditorsStepsAndGoesOnPastBadFiles) {
    const QAbstractItemModelTester tester(&queue(), QAbstractItemModelTester::FailureReportingMode::Fatal);
    for (const char* name : {"#day 2/写真.PNG", "100%.png", "a[1] é.png"}) {
        photos.save(name, image);
    }
    photos.write("cut.jpg", bytes_of(folder.save("whole.jpg", image)).substr(0, 2000));
    photos.write("desktop.ini", "[.ShellClassInfo]");
    photos.write("empty.png", "");
    trigger("add-flip");
    drop_and_wait({photos.path().string()});
    EXPECT_TRUE(find<QTableView>("queue").isVisible());
    run();
    EXPECT_THAT(column(1), ElementsAre("Done", "Done", "Done", "Failed", "Skipped", "Failed"));
    EXPECT_THAT(column(3)[3], HasSubstr("truncated"));
    EXPECT_THAT(column(2)[0], testing::EndsWith(" s"));
    EXPECT_TRUE(notices("3 done, 2 failed, 1 skipped"));
    EXPECT_EQ(window->findChild<QDialog*>(), nullptr);
    EXPECT_THAT(output.contents(), ElementsAre("#day 2/写真.PNG", "100%.png", "a[1] é.png"));
    EXPECT_TRUE(are_close(load(output / "100%.png"), magick(input, {"-flop"}), 0.001));

    photos.save("cut.jpg", image);
    run("retry-failed");
    EXPECT_THAT(column(1), ElementsAre("Done", "Done", "Done", "Done", "Skipped", "Failed"));

    trigger("queue-again");
    EXPECT_THAT(column(1), testing::Each("Waiting"));
    EXPECT_TRUE(find<QPushButton>("start-batch").isEnabled());
}

TEST_F(Batch, AsksForAFolderAndFollowsEverySetting) {
    const std::string source = photos / "wide.jpg";
    save(source, {{solid(rgb(200, 100, 50), {32, 32}), io::Profile::display_p3()}});
    output_of({"exiftool", "-overwrite_original", "-Artist=Kept", "-GPSLatitude=43.5", source});
    drop_and_wait({photos.path().string()});
    const std::string result = output.write("0001-wide.webp", "old");
    find<QLineEdit>("batch-output").clear();
    find<QLineEdit>("batch-name").setText("{seq}-{name}");
    select("batch-format", "WebP");
    type(find<QSpinBox>("batch-quality"), "100");
    select("batch-metadata", "Remove GPS");
    find<QCheckBox>("batch-srgb").click();
    click("start-batch");
    answer_file_dialog(output.path().string());
    ASSERT_TRUE(eventually([&] { return column(1)[0] == "Skipped" && !workspace->batch.is_running(); }));
    EXPECT_EQ(bytes_of(result), "old");

    select("batch-existing", "Replace");
    drop_and_wait({photos.path().string()});
    run();
    // Display P3's (200, 100, 50), by the matrices of CSS Color 4.
    EXPECT_TRUE(are_close(load(result), solid(rgb(215, 93, 31), {32, 32}), 2));
    EXPECT_EQ(output_of({"exiftool", "-s3", "-Artist", "-GPSLatitude", result}), "Kept\n");
}

TEST_F(Batch, TakesAPresetFileAndSortsByAClassifier) {
    drop_and_wait(
        {photos.save("a.png", solid(rgb(250, 9, 9), {32, 32})), photos.save("b.png", solid(rgb(9, 9, 250), {32, 32}))});
    select("batch-steps", "A preset file");
    answer_file_dialog(folder.write("look.json", R"({"version": 1, "steps": [{"filter": "invert"}]})"));
    select("batch-sorter", "By a classifier");
    answer_file_dialog(folder.write("colours.onnx", to_onnx(mean_color_classifier())));
    run();
    ASSERT_THAT(output.contents(), ElementsAre("0/a.png", "2/b.png"));
    EXPECT_TRUE(are_close(load(output / "0/a.png"), solid(rgb(5, 246, 246), {32, 32}), 0));
}

TEST_F(Batch, ReportsAWrongPatternAndKeepsTheQueue) {
    make_photos(2);
    drop_and_wait({photos.path().string()});
    find<QLineEdit>("batch-name").setText("{nmae}");
    run();
    EXPECT_TRUE(notices("{nmae}"));
    EXPECT_THAT(column(1), ElementsAre("Waiting", "Waiting"));
}

TEST_F(Batch, PausesLetsEditingGoOnAndTakesChangesToTheQueue) {
    make_photos(100);
    open(input);
    drop_and_wait({photos.path().string()});
    click("start-batch");
    click("start-batch");
    EXPECT_EQ(find<QPushButton>("start-batch").text(), "Resume");
    find<QTableView>("queue").selectRow(99);
    trigger("remove-from-queue");
    trigger("add-flip");
    EXPECT_TRUE(shows(magick(input, {"-flop"}), 0.001));
    drop_and_wait({folder.save("late.png", image), photos / "0.png"});
    EXPECT_THAT(text_of("batch-progress").toStdString(), HasSubstr("paused"));
    run();
    EXPECT_EQ(output.contents().size(), 100);
    EXPECT_THAT(output.contents(), testing::Not(testing::Contains("99.png")));
    EXPECT_TRUE(are_close(load(output / "late.png"), image, 0)) << "the steps are those of the start";
}

TEST_F(Batch, IsOfferedAgainAfterARestartWithItsStepsAndNumbers) {
    make_photos(2);
    trigger("add-flip");
    find<QLineEdit>("batch-name").setText("{seq}");
    drop_and_wait({photos.path().string()});
    run();
    photos.save("later\xE9.png", image);
    drop_and_wait({photos.path().string()});
    // The two that were dropped again wait again, and will be skipped.
    restart();
    ASSERT_TRUE(notices("3 to go"));
    EXPECT_TRUE(find<QTableView>("queue").isVisible());
    run();
    EXPECT_THAT(column(1), ElementsAre("Skipped", "Skipped", "Done"));
    EXPECT_TRUE(are_close(load(output / "0003.png"), magick(input, {"-flop"}), 0.001));
    restart();
    EXPECT_THAT(home.contents(), testing::Not(testing::Contains(testing::EndsWith(".json"))));
}

TEST_F(Batch, ReadsAQueueOfVersion1AndLeavesOneThatItCannotRead) {
    QString sample = to_qt(bytes_of(source_folder() / "tests/samples/queue-v1.json"));
    photos.save("day 2/é.png", solid(rgb(250, 9, 9), {32, 32}));
    home.write(
        "queues/b.json",
        sample.replace("/photos", photos.path().c_str()).replace("/results", output.path().c_str()).toStdString());
    const std::string newer = home.write("queues/a.json", R"({"version": 2})");
    restart();
    ASSERT_TRUE(notices("a.json"));
    EXPECT_THAT(column(1), ElementsAre("Done, but…", "Failed", "Skipped", "Waiting"));
    EXPECT_EQ(workspace->batch.settings(),
              (ui::BatchSettings{output.path().c_str(), "{seq}-{name}", "webp", 100, true, "gps", "fail", "", false}));
    run();
    EXPECT_TRUE(are_close(load(output / "day 2/0003-é.webp"), solid(rgb(5, 246, 246), {32, 32}), 0));
    EXPECT_EQ(bytes_of(newer), R"({"version": 2})");
}

TEST_F(Batch, ADamagedQueueIsSetAsideWithAMessage) {
    const std::string deep =
        R"({"version": 1, "steps": )" + std::string(500'000, '[') + std::string(500'000, ']') + "}";
    home.write("queues/a.json", deep);
    restart();
    EXPECT_TRUE(notices("set aside"));
    EXPECT_EQ(bytes_of(home / "queues/a.json.damaged"), deep);
    EXPECT_FALSE(std::filesystem::exists(home / "queues/a.json"));
}

TEST_F(Batch, OfAnOpenWindowIsNotOfferedToAnother) {
    make_photos(2);
    drop_and_wait({photos.path().string()});
    ASSERT_TRUE(
        eventually([&] { return testing::Value(home.contents(), testing::Contains(testing::EndsWith(".json"))); }));
    Warnings problems;
    EXPECT_FALSE(ui::QueueFile(home / "queues").adopt(problems));
    window.reset();
    workspace.reset();
    EXPECT_TRUE(ui::QueueFile(home / "queues").adopt(problems));
}

TEST_F(Batch, TriesThreeWithoutSavingThem) {
    for (int i = 0; i < 5; ++i) { // Small enough to be shown as they are.
        photos.save(fmt::format("{}.png", i), image.part({0, 0, 200, 150}));
    }
    trigger("add-invert");
    drop_and_wait({photos.path().string()});
    click("try-three");
    ASSERT_TRUE(eventually([&] { return window->findChild<QDialog*>() != nullptr; }));
    EXPECT_EQ(window->findChildren<QLabel*>("after").size(), 3);
    const QImage after = find<QLabel>("after").pixmap().toImage();
    EXPECT_EQ(after.pixelColor(5, 5).red(), std::lround(255 - 255 * pixel(image, 5, 5)[0]));
    EXPECT_THAT(text_of("estimate").toStdString(), HasSubstr("All 5 would take about"));
    EXPECT_THAT(output.contents(), ElementsAre());
    run("start-after-trial");
    EXPECT_EQ(output.contents().size(), 5);
}

TEST_F(Batch, WatchesADroppedFolderUntilItIsCancelled) {
    make_photos(2);
    drop_and_wait({photos.path().string()});
    find<QTableView>("queue").selectRow(1);
    trigger("remove-from-queue");
    find<QCheckBox>("batch-watch").click();
    click("start-batch");
    photos.save("new.png", image);
    ASSERT_TRUE(eventually([&] { return column(1) == std::vector<std::string>{"Done", "Done"}; }));
    EXPECT_TRUE(workspace->batch.is_running());
    run("cancel-batch");
    EXPECT_THAT(output.contents(), ElementsAre("0.png", "new.png"));
}

TEST_F(Batch, TakesTenThousandFilesAndLeavesTheRestWaitingWhenCancelled) {
    const std::string tiny = bytes_of(folder.save("tiny.png", solid(rgb(255, 0, 0), {60, 40})));
    std::vector<std::string> files(10'000);
    std::ranges::generate(files, [&, i = 0]() mutable { return photos.write(fmt::format("{}.png", i++), tiny); });
    drop_and_wait(files);
    EXPECT_EQ(queue().rowCount(), 10'000);
    EXPECT_TRUE(eventually(
        [&] { return queue().index(0, 0).data(Qt::DecorationRole).value<QImage>().pixelColor(42, 28) == Qt::red; }));
    click("start-batch");
    ASSERT_TRUE(eventually([&] { return text_of("batch-progress").contains("left"); }));
    run("cancel-batch");
    const std::vector<std::string> states = column(1);
    EXPECT_EQ(std::ranges::count(states, "Done"), output.contents().size());
    EXPECT_EQ(std::ranges::count(states, "Waiting"), 10'000 - output.contents().size());
    trigger("clear-queue");
    EXPECT_EQ(queue().rowCount(), 0);
}

TEST_F(Batch, KeepsNamesAsTextAndShowsTheirFolder) {
    drop_and_wait({photos.save("=1+1.png", image), photos.write("<b>bold.png", "broken")});
    run();
    EXPECT_THAT(column(0), ElementsAre("=1+1.png", "<b>bold.png"));
    EXPECT_THAT(queue().index(1, 0).data(Qt::ToolTipRole).toString().toStdString(), HasSubstr("&lt;b&gt;bold"));
    choose("batch-report", folder / "report.csv");
    ASSERT_TRUE(notices("Saved"));
    EXPECT_THAT(bytes_of(folder / "report.csv"), HasSubstr("\r\n\"'=1+1.png\","));

    Editor file_manager;
    QDesktopServices::setUrlHandler("file", &file_manager, "open");
    find<QTableView>("queue").selectRow(0);
    trigger("show-in-folder");
    QDesktopServices::unsetUrlHandler("file");
    EXPECT_EQ(file_manager.opened.toLocalFile(), output.path().c_str());
}

TEST_F(Batch, FollowsTheChosenPixelLimit) {
    workspace->document.steps().add(recipe({"resize:width=16000"}), {});
    drop_and_wait({input, folder.save("b.png", image)});
    pick("limit", "100 ");
    run();
    EXPECT_THAT(column(3), testing::Each(HasSubstr("limit of 100 megapixels")));
}

} // namespace
} // namespace lorikeet::test
