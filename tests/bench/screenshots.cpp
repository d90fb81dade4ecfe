// Saves a picture of each view of the timing panel on a laptop's screen, dark and light, with this computer's figures.
// Usage: lorikeet-screenshots-bench PHOTO FOLDER. The photo is opened with its edit, among its neighbours.

#include "engine/core/threads/host.hpp"
#include "tests/bench/event_loop.hpp"
#include "ui/common/state/qt_text.hpp"
#include "ui/common/theme.hpp"
#include "ui/shell/main_window.hpp"

#include <QtWidgets>

namespace {

using namespace lorikeet;

void let_pass(int milliseconds) {
    QEventLoop loop;
    QTimer::singleShot(milliseconds, &loop, &QEventLoop::quit);
    loop.exec();
}

void run(const QString& photo, const QDir& output) {
    const QTemporaryDir folder;
    ui::Preferences{.time_automatically = false}.write(folder.filePath("settings.ini"));
    ui::Workspace workspace(folder.filePath("settings.ini"));
    QObject::connect(&workspace, &ui::Workspace::failed,
                     [](const QString& message) { qFatal("%s", qPrintable(message)); });
    ui::apply_theme(false);
    ui::MainWindow window(workspace);
    window.resize(1366, 736); // The title bar has the rest.
    window.show();
    workspace.take({ui::as_path(photo)});
    run_until([&] { return !workspace.preview.result().frame().image.isNull(); });
    window.findChild<QAction*>("timing")->trigger();
    let_pass(1500);

    const auto save = [&](const QString& view) {
        for (const bool is_light : {true, false}) {
            ui::apply_theme(is_light);
            let_pass(300);
            window.grab().save(output.filePath(view + (is_light ? "-light.png" : "-dark.png")));
        }
    };
    auto* const tabs = window.findChild<QTabBar*>("timing-tabs");
    for (int tab = 0; tab < tabs->count(); ++tab) {
        tabs->setCurrentIndex(tab);
        if (tab != 1) { // The summary's run has timed the steps.
            window.findChild<QPushButton*>("start-timing")->click();
        }
        for (const QDeadlineTimer limit(tab < 3 ? 60'000 : 8000); workspace.bench.running() && !limit.hasExpired();) {
            let_pass(100);
        }
        workspace.bench.cancel();
        save(tabs->tabText(tab).toLower());
        if (auto* const heat_map = window.findChild<QPushButton*>("show-heat-map"); tab == 1 && heat_map->isEnabled()) {
            heat_map->click();
            save("heat-map");
            heat_map->click();
        }
    }
}

} // namespace

int main(int argc, char** argv) {
    const lorikeet::Host::Scope host(std::make_shared<lorikeet::Host>());
    const QApplication application(argc, argv);
    try {
        run(QApplication::arguments().value(1), QApplication::arguments().value(2));
    } catch (const std::exception& error) {
        qCritical("%s", error.what());
        return 1;
    }
}
