// Times the real window on a folder of 5,000 photos, which are links to the one that is given.
// Usage: lorikeet-shoot-bench PHOTO. It needs a screen, such as Xvfb's, or QT_QPA_PLATFORM=offscreen, and fills it.

#include "engine/core/threads/host.hpp"
#include "tests/bench/event_loop.hpp"
#include "ui/canvas/canvas.hpp"
#include "ui/common/state/qt_text.hpp"
#include "ui/common/theme.hpp"
#include "ui/shell/main_window.hpp"

#include <QtWidgets>

#include <sys/resource.h>

namespace {

using namespace lorikeet;
namespace fs = std::filesystem;

/// Every tenth is rated and edited.
void fill(const fs::path& folder, const fs::path& photo) {
    const fs::path first = folder / ("0" + photo.extension().string());
    fs::copy_file(photo, first);
    for (int i = 1; i < 5000; ++i) {
        const fs::path name = folder / (std::to_string(i) + photo.extension().string());
        fs::create_hard_link(first, name);
        if (i % 10 == 2) {
            write_file(fs::path(name) += ".lorikeet",
                       R"({"version": 1, "rating": 3, "steps": [{"filter": "exposure", "params": {"stops": 0.5}},
                           {"filter": "tone", "params": {"shadows": 0.5}}, {"filter": "vibrance"}]})",
                       IfExists::fail);
        }
    }
}

void rest(int milliseconds) {
    QEventLoop loop;
    QTimer::singleShot(milliseconds, &loop, &QEventLoop::quit);
    loop.exec();
}

void report_scrolling(const QListView& grid) {
    QScrollBar* const bar = grid.verticalScrollBar();
    QTimer frames;
    // It speeds up, from a row a second to a screen a frame.
    frames.callOnTimeout(
        [bar, step = 2.0]() mutable { bar->setValue(bar->value() + int(step = std::min(step * 1.02, 600.0))); });
    report_stalls("scrolling", [&] { frames.start(16); }, [&] { return bar->value() == bar->maximum(); });
}

void report_neighbours(ui::Workspace& workspace, ui::MainWindow& window) {
    window.findChild<QAction*>("one-photo")->trigger();
    std::vector<double> times;
    for (int i = 0; i < 20; ++i) {
        rest(900);
        run_until([&] { return !workspace.document.cache().is_busy(); });
        const fs::path before = workspace.document.file();
        bool is_shown = false;
        const QObject listener;
        QObject::connect(window.findChild<ui::Canvas*>(), &ui::Canvas::painted, &listener, [&] {
            is_shown = workspace.document.file() != before && !workspace.preview.result().frame().image.isNull();
        });
        const Stopwatch watch;
        window.findChild<QAction*>("next")->trigger();
        run_until([&] { return is_shown; });
        times.push_back(watch.milliseconds());
    }
    std::ranges::sort(times);
    fmt::print("to the next photo: {:.0f} ms, and at most {:.0f}\n", times[times.size() / 2], times.back());
}

void run(const fs::path& photo) {
    const QTemporaryDir folder;
    const QTemporaryDir home;
    fill(ui::as_path(folder.path()), photo);
    ui::Workspace workspace(home.filePath("settings.ini"));
    ui::apply_theme(false);
    ui::MainWindow window(workspace);
    window.resize(window.screen()->availableSize());
    window.show();
    rest(1500);
    const auto* const grid = window.findChild<QListView*>("grid");
    const ui::Thumbnails& thumbnails = workspace.library.photos().thumbnails();
    int made = 0;
    QObject::connect(&thumbnails, &ui::Thumbnails::made, grid, [&] { ++made; });
    report_stalls(
        "first screen", [&] { workspace.library.open_folder(ui::as_path(folder.path())); },
        [&] { return made > 0 && grid->isVisible() && !thumbnails.is_busy(); });
    fmt::print("that is {} thumbnails in a window of {} x {}\n", made, window.width(), window.height());
    report_scrolling(*grid);
    // Until the cache of thumbnails has been filled once over.
    for (int screen = 0; screen < 50; ++screen) {
        grid->verticalScrollBar()->setValue(screen * grid->viewport()->height());
        rest(20);
        run_until([&] { return !thumbnails.is_busy(); });
    }
    report_neighbours(workspace, window);
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    fmt::print("peak memory: {:.0f} MB\n", double(usage.ru_maxrss) * 1024 / 1e6);
}

} // namespace

int main(int argc, char** argv) {
    const lorikeet::Host::Scope host(std::make_shared<lorikeet::Host>());
    const QApplication application(argc, argv);
    try {
        run(lorikeet::ui::as_path(QApplication::arguments().value(1)));
    } catch (const std::exception& error) {
        qCritical("%s", error.what());
        return 1;
    }
}
