#include "engine/bench/heat_map.hpp"
#include "tests/support/models.hpp"
#include "tests/ui/window.hpp"

#include <nlohmann/json.hpp>

#include <set>

namespace lorikeet::test {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;

class Timing : public Window {
protected:
    enum class Tab : std::uint8_t { summary, steps, race, sizes, suites };

    Timing() {
        trigger("timing");
        // It is not chosen by itself if it is software.
        const gpu::Adapter& adapter = engine().scheduler().adapter();
        auto& second = find<QComboBox>("second-device");
        second.setCurrentIndex(second.findText(to_qt(adapter.name), Qt::MatchEndsWith));
    }
    void turn_to(Tab tab) { find<QTabBar>("timing-tabs").setCurrentIndex(int(tab)); }
    void start_on(Tab tab) {
        turn_to(tab);
        click("start-timing");
    }
    void wait_for_timing() {
        ASSERT_TRUE(eventually([&] { return !workspace->bench.running(); }));
    }
    Steps rows() {
        Steps names;
        auto& bars = find<QTreeWidget>("step-bars");
        for (int i = 1; i < bars.topLevelItemCount(); ++i) {
            names.push_back(bars.topLevelItem(i)->text(0).toStdString());
        }
        return names;
    }
    std::string exported(const QString& extension) {
        const std::string file = folder / ("timings." + extension.toStdString());
        choose("timing-" + extension, file);
        EXPECT_TRUE(notices(to_qt(file)));
        return bytes_of(file);
    }
};

TEST_F(Timing, OpensWithWhichDeviceToUseAndPinsARun) {
    open(input);
    trigger("add-blur");
    start_on(Tab::summary);
    wait_for_timing();
    for (const auto& [name, deed] : {std::pair{"file-advice", "exports this photo in"},
                                     {"frame-advice", "renders a slider's frame in"},
                                     {"batch-advice", "exports 100 such photos in"}}) {
        EXPECT_THAT(text_of(name).toStdString(), testing::AllOf(ContainsRegex("^(Use|Either)"), HasSubstr(deed)));
    }
    const auto bars = [&] { return find<QWidget>("file-bars").accessibleDescription().toStdString(); };
    EXPECT_THAT(bars(), ContainsRegex("CPU: .*read .*decode .*blur .*encode .*write .*copy "));
    EXPECT_THAT(folder.contents(), testing::Each(testing::StartsWith("in.png")));

    click("pin-run");
    trigger("add-median");
    start_on(Tab::summary);
    wait_for_timing();
    EXPECT_THAT(bars(), ContainsRegex("CPU: .*median .*CPU, pinned: .*blur "));
    EXPECT_THAT(bars(), testing::Not(ContainsRegex("pinned: .*median")));
    EXPECT_THAT(exported("html"),
                testing::AllOf(HasSubstr("in.png"), HasSubstr("exports this photo"), HasSubstr("<svg")));
}

TEST_F(Timing, TimesNoSoftwareDeviceUnaskedAndTakesNoRoomFromThePhoto) {
    restart();
    window->resize(1366, 736);
    open(input);
    const QSize room = canvas().size();
    trigger("timing");
    start_on(Tab::summary);
    wait_for_timing();
    const bool has_gpu = !engine().scheduler().adapter().software();
    EXPECT_EQ(text_of("file-advice").startsWith("There is no GPU here. The CPU exports"), !has_gpu);
    EXPECT_EQ(workspace->bench.devices().size(), has_gpu ? 2 : 1);
    for (const Tab tab : {Tab::summary, Tab::steps, Tab::race, Tab::sizes, Tab::suites}) {
        turn_to(tab);
        QCoreApplication::processEvents();
        EXPECT_EQ(canvas().size(), room);
    }
    EXPECT_EQ(window->size(), QSize(1366, 736));
}

TEST_F(Timing, GivesWayToASlider) {
    open(input);
    start_on(Tab::summary);
    ASSERT_TRUE(workspace->bench.running());
    type(control<QDoubleSpinBox>("hue-1", "degrees"), "10");
    EXPECT_FALSE(workspace->bench.running());
}

TEST_F(Timing, FollowsEditsWithFusedGroupsOrEachStepApart) {
    open(input);
    turn_to(Tab::steps);
    type(control<QDoubleSpinBox>("hue-1", "degrees"), "10");
    for (const char* name : {"add-invert", "add-blur", "add-sepia"}) {
        trigger(name);
    }
    find<QCheckBox>("automatic").click();
    ASSERT_TRUE(eventually([&] { return !rows().empty(); }));
    EXPECT_THAT(rows(), ElementsAre("hue + invert", "blur + sepia"));
    EXPECT_THAT(text_of("verdict").toStdString(), ContainsRegex("[0-9.]+× (faster|slower)"));
    EXPECT_THAT(text_of("compute-speedup").toStdString(), ContainsRegex("[0-9.]+× (faster|slower)"));
    EXPECT_THAT(find<QLabel>("verdict").toolTip().toStdString(),
                ContainsRegex("CPU [0-9.]+ ms .[0-9.]+ to [0-9.]+ ms in [0-9]+ runs; warm-up"));
    EXPECT_THAT(text_of("difference").toStdString(),
                ContainsRegex("identical|at most 1 of 255 levels; PSNR [0-9.]+ dB"));
    const gpu::Adapter& adapter = engine().scheduler().adapter();
    EXPECT_TRUE(text_of("devices").contains(to_qt(adapter.name)));
    EXPECT_EQ(text_of("verdict").startsWith("Software Vulkan"), adapter.software());

    find<QCheckBox>("steps-apart").click();
    wait_for_timing();
    EXPECT_THAT(rows(), ElementsAre("hue", "invert", "blur", "sepia"));
    find<QSpinBox>("threads").setValue(1);
    EXPECT_TRUE(eventually([&] { return text_of("devices").contains("threads: 1\n"); }));
}

TEST_F(Timing, NamesThePhotoOfFiguresThatItDoesNotRenew) {
    open(folder.save("first.png", image));
    find<QCheckBox>("automatic").click();
    ASSERT_TRUE(eventually([&] { return text_of("file-advice").contains("this photo"); }));
    open(folder.save("second.png", image));
    EXPECT_TRUE(eventually([&] { return text_of("file-advice") == "These figures are of first.png, as it was."; }));
}

TEST_F(Timing, ShowsAGpuThatLosesLosing) {
    const bench::Report report{gpu::Adapter{.name = "Slow"}, 4, {}, {{.cpu_ms = 10, .gpu_ms = 2, .end_to_end_ms = 25}}};
    Q_EMIT workspace->bench.steps_timed(report);
    EXPECT_EQ(text_of("verdict"), "GPU with its copies: 2.50× slower");
    EXPECT_EQ(text_of("compute-speedup"), "Without them: 5.00× faster");
}

TEST_F(Timing, UnfoldsANetworkIntoLayersOnRequest) {
    open(input);
    find<QCheckBox>("automatic").click();
    drop({folder.write("net.onnx", to_onnx(models::compact_upscaler(1, 1, 4)))});
    ASSERT_TRUE(eventually([&] { return text_of("timing-status").contains("press Start"); }));
    start_on(Tab::steps);
    wait_for_timing();
    ASSERT_THAT(rows(), ElementsAre("net.onnx"));
    const QTreeWidgetItem& network = *find<QTreeWidget>("step-bars").topLevelItem(1);
    ASSERT_GE(network.childCount(), 3);
    for (int i = 0; i < network.childCount(); ++i) {
        EXPECT_THAT(network.child(i)->data(0, Qt::AccessibleTextRole).toString().toStdString(),
                    ContainsRegex("CPU [0-9.]+ ms.*(GPU|Software) [0-9.]+ ms"));
    }
}

TEST_F(Timing, ShowsBothResultsAndTheirDifferenceOnTheCanvas) {
    open(input);
    trigger("add-invert");
    start_on(Tab::steps);
    wait_for_timing();
    click("show-heat-map");
    const auto [red, green, blue] = bench::heat_scale.front().color;
    const Rect clear_of_tags{160, 130, 160, 70};
    EXPECT_TRUE(are_close(shown().part(clear_of_tags), solid(rgb(red, green, blue), clear_of_tags.size()), 0));

    // Results that cannot be told apart would not show which side is which.
    Q_EMIT workspace->bench.steps_timed({.rows = {{.cpu_result = {solid(rgb(255, 0, 0), {200, 50})},
                                                   .gpu_result = {solid(rgb(0, 0, 255), {200, 50})}}}});
    click("show-both");
    EXPECT_EQ(pixel(shown(), 10, 25), rgb(255, 0, 0));
    EXPECT_EQ(pixel(shown(), 190, 25), rgb(0, 0, 255));
    trigger("undo");
    EXPECT_TRUE(shows(image, 0));
    EXPECT_FALSE(find<QPushButton>("show-both").isEnabled());
}

TEST_F(Timing, RacesASetting) {
    open(input);
    start_on(Tab::race);
    wait_for_timing();
    auto& race = find<QWidget>("race");
    EXPECT_EQ(race.size(), canvas().size());
    EXPECT_THAT(race.accessibleDescription().toStdString(), ContainsRegex("CPU: .* frames a second.* frames a second"));
    for (const int side : {-20, 20}) {
        const auto color = [&] { return race.grab().toImage().pixel(race.rect().center() + QPoint(side, 0)); };
        const QRgb first = color();
        EXPECT_TRUE(eventually([&] { return color() != first; }));
    }
    QTest::mouseClick(&race, Qt::LeftButton);
    EXPECT_TRUE(race.isHidden());
    EXPECT_THAT(exported("md"), HasSubstr("hue degrees from -360 to 360"));
}

TEST_F(Timing, SweepsSizesUntilItIsCancelled) {
    open(input);
    start_on(Tab::sizes);
    ASSERT_TRUE(eventually([&] { return text_of("crossover").contains("wins"); }));
    EXPECT_EQ(find<QPushButton>("start-timing").text(), "Cancel");
    click("start-timing");
    EXPECT_EQ(find<QPushButton>("start-timing").text(), "Start");
    EXPECT_THAT(exported("csv"), testing::AllOf(HasSubstr("0.1 MP (387x258)"), testing::Not(HasSubstr("48 MP"))));
}

TEST_F(Timing, SortsASuiteByNumber) {
    find<QComboBox>("suite-size").setCurrentIndex(0);
    start_on(Tab::suites);
    auto& table = find<QTreeWidget>("suite-table");
    ASSERT_TRUE(eventually([&] { return table.topLevelItemCount() >= 7; }));
    click("start-timing");
    const QHeaderView& header = *table.header();
    QTest::mouseClick(header.viewport(), Qt::LeftButton, {}, {header.sectionViewportPosition(1) + 20, 5});
    std::vector<double> times(table.topLevelItemCount());
    for (int i = 0; i < std::ssize(times); ++i) {
        times[i] = table.topLevelItem(i)->text(1).trimmed().section(' ', 0, 0).toDouble();
    }
    EXPECT_GT(times.front(), 0);
    EXPECT_TRUE(std::ranges::is_sorted(times));
}

TEST_F(Timing, ExportsWhatTheCommandLineWouldPrint) {
    open(input);
    trigger("add-blur");
    EXPECT_FALSE(find<QPushButton>("export-timing").isEnabled());
    start_on(Tab::steps);
    wait_for_timing();
    const auto keys = [](const std::string& json) {
        const nlohmann::json flat = nlohmann::json::parse(json).flatten();
        std::set<std::string> names;
        for (const auto& entry : flat.items()) {
            // The lengths of lists are up to the run.
            names.insert(to_qt(entry.key()).remove(QRegularExpression("/\\d+")).toStdString());
        }
        return names;
    };
    EXPECT_EQ(keys(exported("json")), keys(cli({"bench", input, "-f", "blur", "--json"}).out));
    EXPECT_THAT(exported("csv"), HasSubstr("total,\"hue:degrees=0 + blur\","));
    EXPECT_THAT(exported("md"), HasSubstr("| hue:degrees=0 + blur |"));
    EXPECT_GT(QImage::fromData(QByteArray::fromStdString(exported("png"))).width(), 200);
}

} // namespace
} // namespace lorikeet::test
