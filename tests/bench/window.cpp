// Times the real window: from a slider's move to the painted frame, and the longest that the event loop is held up.
// Usage: lorikeet-window-bench [DEVICE]. It needs a screen of 2560x1600, such as Xvfb's, or QT_QPA_PLATFORM=offscreen.

#include "engine/bench/repetition.hpp"
#include "engine/bench/workloads.hpp"
#include "engine/core/stopwatch.hpp"
#include "engine/core/threads/host.hpp"
#include "tests/bench/event_loop.hpp"
#include "ui/canvas/canvas.hpp"
#include "ui/common/state/qt_text.hpp"
#include "ui/common/theme.hpp"
#include "ui/shell/main_window.hpp"

#include <QtWidgets>
#include <fmt/format.h>

#include <fstream>

namespace {

using namespace lorikeet;

void report_drag(const char* zoom, ui::MainWindow& window, const ui::Layer& layer) {
    struct Sample {
        double engine_ms = -1;
        double painted_ms = -1;
    };
    auto* const slider = window.findChild<QSlider*>("stops");
    std::vector<Sample> samples;
    for (int move = 0; move < 200; ++move) {
        run_until([&] { return !layer.is_busy(); });
        Sample sample;
        const Stopwatch watch;
        const QObject listener;
        QObject::connect(&layer, &ui::Layer::rendered, &listener, [&](double ms) { sample.engine_ms = ms; });
        QObject::connect(window.findChild<ui::Canvas*>(), &ui::Canvas::painted, &listener, [&] {
            if (sample.engine_ms >= 0) {
                sample.painted_ms = 0;
            }
        });
        slider->setValue(slider->maximum() / 2 + 5 + move % 10);
        run_until([&] { return sample.painted_ms == 0; });
        sample.painted_ms = watch.milliseconds();
        samples.push_back(sample);
    }
    const auto [fastest, slowest] = std::ranges::minmax(samples, {}, &Sample::painted_ms);
    fmt::print("drag at {:6} slider to painted frame {:.1f} ms ({:.1f} to {:.1f}), of which the engine {:.2f} ms\n",
               zoom, bench::median(samples, &Sample::painted_ms), fastest.painted_ms, slowest.painted_ms,
               bench::median(samples, &Sample::engine_ms));
}

void report_batch(ui::Workspace& workspace, const std::filesystem::path& folder) {
    PendingFile pending(folder / "small.jpg", IfExists::fail);
    io::save_photo(io::Picture{bench::test_pattern({160, 120})}, {}, {.format = io::Format::jpeg}, pending);
    std::vector<std::filesystem::path> files(10'000);
    for (int number = 0; std::filesystem::path& file : files) {
        std::filesystem::create_hard_link(pending.destination(), file = folder / fmt::format("{}.jpg", ++number));
    }
    ui::BatchQueue& batch = workspace.batch;
    batch.set_settings({.folder = ui::path_text(folder / "out")});
    report_stalls("drop 10,000", [&] { workspace.take(files); }, [&] { return !batch.is_searching(); });
    report_stalls("their batch", [&] { batch.start(); }, [&] { return !batch.is_running(); });
}

double resident_mib() {
    std::size_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return double(pages) * 4096 / mebibyte;
}

/// Of photos of many sizes, as after crops, since memory that is kept for one size may not serve the next.
void report_memory(ui::Workspace& workspace, const std::filesystem::path& folder) {
    std::vector<std::filesystem::path> photos;
    for (int i = 0; i < 20; ++i) {
        PendingFile pending(photos.emplace_back(folder / fmt::format("shoot/{}.jpg", i)), IfExists::fail);
        io::save_photo(io::Picture{bench::test_pattern({2000 + 50 * i, 2400 - 40 * i})}, {},
                       {.format = io::Format::jpeg}, pending);
    }
    fmt::print("resident MiB after each 20 photos:");
    for (int round = 0; round < 8; ++round) {
        for (const std::filesystem::path& photo : photos) {
            workspace.take({photo});
            run_until([&] { return !workspace.document.is_opening() && !workspace.preview.result().is_busy(); });
        }
        fmt::print(" {:.0f}", resident_mib());
    }
    fmt::print("\n");
}

void run(const QString& device) {
    const QTemporaryDir folder;
    const std::filesystem::path photo = ui::as_path(folder.filePath("photo.jpg"));
    PendingFile pending(photo, IfExists::fail);
    io::save_photo(io::Picture{bench::test_pattern({6000, 4000})}, {}, {.format = io::Format::jpeg}, pending);

    ui::Workspace workspace(folder.filePath("settings.ini"), device);
    QObject::connect(&workspace, &ui::Workspace::failed,
                     [](const QString& message) { qFatal("%s", qPrintable(message)); });
    recipe::Recipe steps;
    for (const char* step :
         {"exposure:stops=0.3", "contrast:amount=1.1", "blur:sigma=4", "saturation:amount=1.2", "vignette"}) {
        recipe::append(steps, recipe::Step::parse(step));
    }
    workspace.document.steps().replace(steps, {});
    ui::apply_theme(false);
    ui::MainWindow window(workspace);
    window.centralWidget()->setFixedSize(1920, 1080);
    window.show();
    const Stopwatch settling;
    QTimer pulse;
    pulse.start(50);
    run_until([&] { return settling.milliseconds() > 500; });
    fmt::print("{}\n", workspace.document.device().summary().toStdString());

    const ui::Layer& layer = workspace.preview.result();
    report_stalls("load", [&] { workspace.take({photo}); }, [&] { return !layer.frame().image.isNull(); });
    report_drag("fit", window, layer);
    window.findChild<ui::Canvas*>()->zoom_to(1);
    report_drag("100 %", window, layer);
    report_stalls(
        "export", [&] { workspace.exporter.export_photo(ui::as_path(folder.filePath("out.png")), {}, IfExists::fail); },
        [&] { return !workspace.exporter.is_busy(); });
    report_stalls("timing", [&] { workspace.bench.time_steps(); }, [&] { return !workspace.bench.running(); });
    report_stalls(
        "next photo", [&] { workspace.take({photo}); },
        [&] { return !workspace.document.is_opening() && !layer.is_busy(); });
    report_memory(workspace, photo.parent_path());
    report_batch(workspace, photo.parent_path());
}

} // namespace

int main(int argc, char** argv) {
    const lorikeet::Host::Scope host(std::make_shared<lorikeet::Host>());
    const QApplication application(argc, argv);
    try {
        run(QApplication::arguments().value(1, "auto"));
    } catch (const std::exception& error) {
        qCritical("%s", error.what());
        return 1;
    }
}
