#include "ui/dialogs.hpp"

#include "engine/core/text.hpp"
#include "engine/io/format.hpp"
#include "ui/qt_text.hpp"

#include <QFileDialog>

namespace lorikeet::ui {
namespace {

QString name_filter(const QString& title, const std::vector<std::string_view>& extensions) {
    QStringList patterns;
    for (const std::string_view extension : extensions) {
        patterns << "*." + to_qt(extension);
    }
    return title + " (" + patterns.join(' ') + ")";
}

QFileDialog* make_dialog(QWidget* parent, const QString& title, const std::filesystem::path& folder,
                         const OnChosen& chosen) {
    auto* const dialog = new QFileDialog(parent, title, path_text(folder));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFile);
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, chosen);
    return dialog;
}

void prepare_to_save(QFileDialog& dialog, const QString& name, const QString& extension) {
    // A native dialog asks about replacing the name as typed, before Qt adds the extension to it.
    dialog.setOption(QFileDialog::DontUseNativeDialog);
    dialog.setFileMode(QFileDialog::AnyFile);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(extension);
    dialog.selectFile(name + "." + extension);
}

} // namespace

void ask_for_photo(QWidget* parent, const std::filesystem::path& beside, const OnChosen& chosen) {
    QFileDialog* const dialog = make_dialog(parent, QObject::tr("Open Photo"), beside.parent_path(), chosen);
    dialog->setNameFilters(
        {name_filter(QObject::tr("Images"), io::readable_extensions()), QObject::tr("All files (*)")});
    dialog->open();
}

void ask_for_export(QWidget* parent, const std::filesystem::path& original, const OnChosen& chosen) {
    const io::FormatInfo* const own = io::find_format(to_utf8(original.extension()));
    const io::FormatInfo& suggested = own != nullptr ? *own : io::info(io::Format::png);
    QStringList filters;
    for (const io::FormatInfo& format : io::formats()) {
        filters << name_filter(to_qt(format.name), format.extensions);
    }
    QFileDialog* const dialog = make_dialog(parent, QObject::tr("Export Photo"), original.parent_path(), chosen);
    dialog->setNameFilters(filters);
    dialog->selectNameFilter(filters[int(suggested.format)]);
    prepare_to_save(*dialog, path_text(original.stem()) + "-edited", to_qt(suggested.extensions.front()));
    QObject::connect(dialog, &QFileDialog::filterSelected, dialog, [=](const QString& filter) {
        dialog->setDefaultSuffix(to_qt(io::formats()[std::size_t(filters.indexOf(filter))].extensions.front()));
    });
    dialog->open();
}

void ask_for_preset(QWidget* parent, const OnChosen& chosen) {
    QFileDialog* const dialog = make_dialog(parent, QObject::tr("Load Preset"), {}, chosen);
    dialog->setNameFilters({QObject::tr("Presets (*.json)"), QObject::tr("All files (*)")});
    dialog->open();
}

void ask_to_save_preset(QWidget* parent, const OnChosen& chosen) {
    QFileDialog* const dialog = make_dialog(parent, QObject::tr("Save Preset"), {}, chosen);
    dialog->setNameFilter(QObject::tr("Presets (*.json)"));
    prepare_to_save(*dialog, QObject::tr("my-look"), "json");
    dialog->open();
}

} // namespace lorikeet::ui
