#include "engine/core/text/text.hpp"
#include "engine/core/threads/abandonable.hpp"
#include "engine/core/threads/host.hpp"
#include "engine/core/version.hpp"
#include "ui/common/state/qt_text.hpp"
#include "ui/common/theme.hpp"
#include "ui/shell/main_window.hpp"

#include <QApplication>
#include <QCommandLineParser>
#include <QLibraryInfo>
#include <QTranslator>

#include <iostream>

using namespace lorikeet;

namespace {

void install_translation(const QString& name, const QString& folder) {
    auto* const translator = new QTranslator(qApp);
    if (translator->load(QLocale(), name, "_", folder)) {
        QApplication::installTranslator(translator);
    }
}

/// Ends the program after --help, --version or a mistake.
void read_arguments(QCommandLineParser& parser, int argc, char** argv) {
    parser.setApplicationDescription("Photo filters on any Vulkan GPU, or on none.");
    parser.addHelpOption();
    parser.addVersionOption();
    parser.addOption({"device", "auto, cpu, gpu, or an index or name from 'lorikeet-cli devices'.", "DEVICE"});
    parser.addPositionalArgument("FILE", "Photos, folders, presets, LUTs, kernels or networks, as if dropped.",
                                 "[FILE...]");
    // These need no display. All else waits for the application, which takes Qt's own options away first.
    const auto asks_for_text = [](std::string_view word) {
        return word == "-v" || word == "--version" || word == "-h" || word == "--help";
    };
    if (std::any_of(argv + 1, std::find(argv + 1, argv + argc, std::string_view("--")), asks_for_text)) {
        parser.process(QCoreApplication(argc, argv));
    }
}

/// Qt's text of an argument has lost the bytes that are not UTF-8, so each is looked up among the program's own.
std::vector<std::filesystem::path> files_among(const QStringList& texts, std::span<char*> arguments) {
    std::multimap<QString, std::string_view> originals;
    for (const char* const argument : arguments) {
        originals.emplace(QString::fromLocal8Bit(argument), argument);
    }
    std::vector<std::filesystem::path> files;
    for (const QString& text : texts) {
        const auto original =
            text.contains(QChar::ReplacementCharacter) ? originals.extract(text) : decltype(originals)::node_type();
        files.push_back(original ? to_path(original.mapped()) : ui::as_path(text));
    }
    return files;
}

int run(int argc, char** argv) {
    QCoreApplication::setApplicationName("lorikeet");
    QCoreApplication::setApplicationVersion(ui::to_qt(version()));
    QCommandLineParser parser;
    read_arguments(parser, argc, argv);
    const QApplication application(argc, argv);
    QApplication::setApplicationDisplayName("Lorikeet");
    QApplication::setDesktopFileName("org.lorikeet.Lorikeet");
    install_translation("qtbase", QLibraryInfo::path(QLibraryInfo::TranslationsPath));
    install_translation("lorikeet", QApplication::applicationDirPath() + "/../share/lorikeet/translations");
    parser.process(application);

    const std::optional<QString> device = parser.isSet("device") ? std::optional(parser.value("device")) : std::nullopt;
    if (device) {
        render::choose_device(device->toStdString()); // One that was typed must exist.
    }
    ui::Workspace workspace(ui::Preferences::usual_file(), device);
    ui::apply_theme(workspace.preferences.system_theme);
    ui::MainWindow window(workspace);
    window.show();
    workspace.take(files_among(parser.positionalArguments(), {argv, std::size_t(argc)}));
    return QApplication::exec();
}

} // namespace

int main(int argc, char** argv) {
    try {
        platform::let_writes_fail();
        const Host::Scope host(std::make_shared<Host>());
        return exit_if_work_is_abandoned(run(argc, argv));
    } catch (const std::exception& error) {
        std::cerr << "lorikeet: " << describe(error) << '\n';
        return dynamic_cast<const UsageError*>(&error) != nullptr ? 2 : 1;
    }
}
