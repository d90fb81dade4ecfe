#include "engine/core/version.hpp"
#include "engine/io/libraries.hpp"
#include "ui/main_window.hpp"
#include "ui/qt_text.hpp"
#include "ui/theme.hpp"

#include <QApplication>
#include <QCommandLineParser>
#include <QLibraryInfo>
#include <QTranslator>

#include <iostream>

namespace {

void install_translation(const QString& name, const QString& folder) {
    auto* const translator = new QTranslator(qApp);
    if (translator->load(QLocale(), name, "_", folder)) {
        QApplication::installTranslator(translator);
    }
}

} // namespace

int main(int argc, char** argv) {
    using namespace lorikeet;
    io::use_bundled_plugins();
    const QApplication application(argc, argv);
    QApplication::setApplicationName("lorikeet");
    QApplication::setApplicationDisplayName("Lorikeet");
    QApplication::setApplicationVersion(ui::to_qt(version()));
    QApplication::setDesktopFileName("org.lorikeet.Lorikeet");
    install_translation("qtbase", QLibraryInfo::path(QLibraryInfo::TranslationsPath));
    install_translation("lorikeet", QApplication::applicationDirPath() + "/../share/lorikeet/translations");

    QCommandLineParser parser;
    parser.setApplicationDescription("Photo filters on any Vulkan GPU, or on none.");
    parser.addHelpOption();
    parser.addVersionOption();
    parser.addOption({"device", "auto, cpu, gpu, or an index or name from 'lorikeet-cli devices'.", "DEVICE"});
    parser.addPositionalArgument("FILE", "Photos, folders, presets, LUTs, kernels or networks, as if dropped.",
                                 "[FILE...]");
    parser.process(application);

    try {
        const std::optional<QString> device =
            parser.isSet("device") ? std::optional(parser.value("device")) : std::nullopt;
        if (device) {
            render::choose_device(device->toStdString()); // One that was typed must exist.
        }
        ui::Workspace workspace(ui::Preferences::usual_file(), device);
        ui::apply_theme(workspace.preferences.system_theme);
        ui::MainWindow window(workspace);
        window.show();
        std::vector<std::filesystem::path> files;
        std::ranges::transform(parser.positionalArguments(), std::back_inserter(files), ui::as_path);
        workspace.take(files);
        return QApplication::exec();
    } catch (const std::exception& error) {
        std::cerr << "lorikeet: " << describe(error) << '\n';
        return dynamic_cast<const UsageError*>(&error) != nullptr ? 2 : 1;
    }
}
