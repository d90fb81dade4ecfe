#include "ui/main_window.hpp"
#include "ui/theme.hpp"

#include <QApplication>
#include <QCommandLineParser>

#include <iostream>

int main(int argc, char** argv) {
    using namespace lorikeet;
    const QApplication application(argc, argv);
    QApplication::setApplicationName("lorikeet");
    QApplication::setApplicationDisplayName("Lorikeet");
    QApplication::setApplicationVersion(LORIKEET_VERSION);

    QCommandLineParser parser;
    parser.setApplicationDescription("Photo filters on any Vulkan GPU, or on none.");
    parser.addHelpOption();
    parser.addVersionOption();
    parser.addOption({"device", "auto, cpu, gpu, or an index or name from 'lorikeet-cli devices'.", "DEVICE", "auto"});
    parser.addPositionalArgument("FILE", "A photo to open, and presets, LUTs or kernels to add.", "[FILE...]");
    parser.process(application);

    try {
        render::Renderer renderer(render::choose_device(parser.value("device").toStdString()));
        ui::apply_theme();
        ui::MainWindow window(renderer);
        window.show();
        window.open_files(parser.positionalArguments());
        return QApplication::exec();
    } catch (const std::exception& error) {
        std::cerr << "lorikeet: " << describe(error) << '\n';
        return dynamic_cast<const UsageError*>(&error) != nullptr ? 2 : 1;
    }
}
