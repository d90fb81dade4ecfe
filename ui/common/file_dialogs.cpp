#include "ui/common/file_dialogs.hpp"

#include "engine/io/format.hpp"
#include "ui/common/state/qt_text.hpp"

#include <QFileDialog>

namespace lorikeet::ui {
namespace {

QString image_patterns() {
    QStringList patterns;
    for (const std::string_view extension : io::readable_extensions()) {
        patterns << "*." + to_qt(extension);
    }
    return patterns.join(' ');
}

/// GNOME's dialog tells cases apart, and cameras write in capitals.
QString in_both_cases(const QString& name_filter) {
    const qsizetype open = name_filter.lastIndexOf('(');
    const QString patterns = name_filter.mid(open + 1).remove(')');
    return QString("%1(%2 %3)").arg(name_filter.left(open), patterns.toLower(), patterns.toUpper());
}

QFileDialog* make_dialog(QWidget* parent, const QString& title, QFileDialog::FileMode mode, const OnChosen& chosen) {
    auto* const dialog = new QFileDialog(parent, title);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(mode);
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, [=](const QString& file) { chosen(as_path(file)); });
    return dialog;
}

} // namespace

void ask_for_file(QWidget* parent, const QString& title, const QString& name_filter,
                  const std::filesystem::path& beside, const OnChosen& chosen) {
    QFileDialog* const dialog = make_dialog(parent, title, QFileDialog::ExistingFile, chosen);
    if (beside.is_absolute()) {
        dialog->setDirectory(path_text(beside.parent_path()));
    }
    dialog->setOption(QFileDialog::HideNameFilterDetails);
    dialog->setNameFilters({in_both_cases(name_filter), QObject::tr("All files (*)")});
    dialog->open();
}

void ask_for_photo(QWidget* parent, const std::filesystem::path& beside, const OnChosen& chosen) {
    ask_for_file(parent, QObject::tr("Open Photo"), QObject::tr("Images (%1)").arg(image_patterns()), beside, chosen);
}

void ask_for_step_file(QWidget* parent, const filters::Filter& filter, const OnChosen& chosen) {
    QStringList patterns;
    for (const filters::Param& param : filter.params) {
        for (const auto* const extensions : {&param.own_extensions, &param.other_extensions}) {
            for (const std::string& extension : *extensions) {
                patterns.append('*' + to_qt(extension));
            }
        }
    }
    ask_for_file(
        parent, translated(filter.title),
        QString("%1 (%2)").arg(translated(filter.title), patterns.isEmpty() ? image_patterns() : patterns.join(' ')),
        {}, chosen);
}

void ask_for_folder(QWidget* parent, const QString& title, const OnChosen& chosen) {
    QFileDialog* const dialog = make_dialog(parent, title, QFileDialog::Directory, chosen);
    dialog->setOption(QFileDialog::ShowDirsOnly);
    dialog->open();
}

void ask_where_to_save(QWidget* parent, const QString& title, const QString& suggested, const OnChosen& chosen) {
    QFileDialog* const dialog = make_dialog(parent, title, QFileDialog::AnyFile, chosen);
    // A native dialog asks about replacing the name as typed, before Qt adds the extension to it.
    dialog->setOption(QFileDialog::DontUseNativeDialog);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix(QFileInfo(suggested).suffix());
    dialog->setNameFilter("*." + dialog->defaultSuffix());
    dialog->selectFile(suggested);
    dialog->open();
}

} // namespace lorikeet::ui
