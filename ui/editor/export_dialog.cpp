#include "ui/editor/export_dialog.hpp"

#include "engine/core/text/text.hpp"
#include "ui/common/file_dialogs.hpp"
#include "ui/common/widgets.hpp"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QDir>
#include <QFormLayout>
#include <QLineEdit>
#include <QMessageBox>
#include <QSpinBox>
#include <QStandardPaths>

namespace lorikeet::ui {
namespace fs = std::filesystem;
namespace {

const io::FormatInfo* format_of(const fs::path& file) {
    return io::find_format(to_utf8(file.extension()));
}

QString folder_for(const fs::path& original) {
    const QString pictures = QStandardPaths::writableLocation(QStandardPaths::PicturesLocation);
    if (original.is_absolute()) {
        return path_text(original.parent_path());
    }
    return QDir(pictures).exists() ? pictures : QDir::homePath();
}

} // namespace

QComboBox* make_metadata_choice(const QString& current) {
    auto* const box = described(new QComboBox, "metadata", ExportDialog::tr("Metadata"),
                                ExportDialog::tr("The colour profile is always kept"));
    box->addItem(ExportDialog::tr("Keep all"), "nothing");
    box->addItem(ExportDialog::tr("Remove GPS"), "gps");
    box->addItem(ExportDialog::tr("Remove all"), "everything");
    // Something unknown was meant to remove, not to keep.
    box->setCurrentIndex(box->findData(current) >= 0 ? box->findData(current) : box->count() - 1);
    return box;
}

ExportDialog::ExportDialog(Workspace& workspace, QWidget* parent)
    : QDialog(parent), workspace_(workspace), name_(described(new QLineEdit, "name", tr("Name"))),
      folder_(described(new QLineEdit(folder_for(workspace.document.file())), "folder", tr("Folder"))),
      format_(described(new QComboBox, "format", tr("Format"))),
      quality_(described(new QSpinBox, "quality", tr("Quality"), tr("100 is lossless in WebP and JPEG XL"))),
      metadata_(make_metadata_choice(workspace.preferences.export_strip)), summary_(make_hint({}, "summary")) {
    setWindowTitle(tr("Export Photo"));
    setAttribute(Qt::WA_DeleteOnClose);
    setMinimumWidth(480);
    for (const io::FormatInfo& info : io::formats()) {
        format_->addItem(to_qt(info.name));
    }
    const fs::path& original = workspace.document.file();
    const io::FormatInfo* usual = io::find_format(workspace.preferences.export_format.toStdString());
    usual = usual != nullptr ? usual : format_of(original);
    format_->setCurrentIndex(int(usual != nullptr ? usual->format : io::Format::png));
    name_->setText(tr("%1-edited").arg(path_text(original.stem())));
    quality_->setRange(1, 100);
    quality_->setValue(workspace.preferences.export_quality);
    follow_format();
    name_->setSelection(0, int(name_->text().lastIndexOf('.')));

    QPushButton* const browse = make_button(tr("Choose…"), "browse", {}, [this] {
        ask_for_folder(this, tr("Export to"), [this](const fs::path& folder) { folder_->setText(path_text(folder)); });
    });
    browse->setAutoDefault(false);
    auto* const buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    QPushButton* const confirm = buttons->addButton(tr("Export"), QDialogButtonBox::AcceptRole);
    auto* const form = new QFormLayout;
    form->addRow(tr("&Name"), name_);
    form->addRow(tr("Folder"), row({{folder_, 1}, browse}));
    form->addRow(tr("&Format"), format_);
    form->addRow(tr("&Quality"), quality_);
    form->addRow(tr("&Metadata"), metadata_);
    setLayout(column({form, summary_, {}, buttons}, 14));
    confirm->setDefault(true);

    connect(format_, &QComboBox::currentIndexChanged, this, &ExportDialog::follow_format);
    connect(name_, &QLineEdit::textChanged, this, &ExportDialog::follow_name);
    connect(name_, &QLineEdit::textChanged, this,
            [=](const QString& name) { confirm->setEnabled(!name.trimmed().isEmpty()); });
    connect(buttons, &QDialogButtonBox::accepted, this, &ExportDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
}

const io::FormatInfo& ExportDialog::format() const {
    return io::formats()[format_->currentIndex()];
}

fs::path ExportDialog::file() const {
    fs::path result =
        fs::absolute(typed_path(folder_->text()) / "." / typed_path(name_->text().trimmed())).lexically_normal();
    if (format_of(result) != &format()) {
        result += '.';
        result += format().extensions.front();
    }
    return result;
}

void ExportDialog::follow_format() {
    if (const fs::path name = as_path(name_->text()); format_of(name) != &format()) {
        const fs::path stem = format_of(name) != nullptr ? fs::path(name).replace_extension() : name;
        name_->setText(path_text(stem) + '.' + to_qt(format().extensions.front()));
    }
    show_summary();
}

void ExportDialog::follow_name() {
    if (const io::FormatInfo* const typed = format_of(as_path(name_->text().trimmed()))) {
        const QSignalBlocker quiet(format_);
        format_->setCurrentIndex(int(typed->format));
        show_summary();
    }
}

void ExportDialog::show_summary() {
    quality_->setEnabled(format().format != io::Format::png && format().format != io::Format::tiff);
    const Image& pixels = workspace_.document.photo()->picture.pixels;
    QStringList notes;
    try {
        const Size size = render::output_size(workspace_.document.steps().recipe(), pixels.size());
        notes << tr("%1 × %2 pixels.").arg(size.width).arg(size.height);
    } catch (const Error& error) {
        notes << to_qt(error.what());
    }
    if (io::stored_depth(format().format, pixels.depth()) != pixels.depth()) {
        notes << tr("This format holds less depth than the photo has.");
    }
    if (!format().alpha && workspace_.preview.result().frame().image.hasAlphaChannel()) {
        notes << tr("Anything transparent becomes white.");
    }
    summary_->setText(notes.join(' '));
}

void ExportDialog::accept() {
    std::error_code unknown;
    if (platform::is_same_file(file(), workspace_.document.file())) {
        summary_->setText(tr("That is the original, which is never replaced. Choose another name."));
    } else if (!fs::exists(file(), unknown)) {
        start(IfExists::fail);
    } else {
        auto* const question =
            new QMessageBox(QMessageBox::Warning, tr("Replace the File?"),
                            tr("%1 exists already.").arg(path_text(file().filename())), QMessageBox::Cancel, this);
        question->setTextFormat(Qt::PlainText);
        question->setAttribute(Qt::WA_DeleteOnClose);
        QPushButton* const replace = question->addButton(tr("Replace"), QMessageBox::DestructiveRole);
        replace->setObjectName("replace");
        question->setDefaultButton(QMessageBox::Cancel);
        connect(replace, &QPushButton::clicked, this, [this] { start(IfExists::replace); });
        question->open();
    }
}

void ExportDialog::start(IfExists if_exists) {
    Preferences& preferences = workspace_.preferences;
    preferences.export_format =
        format_of(workspace_.document.file()) == &format() ? "" : to_qt(format().extensions.front());
    preferences.export_quality = quality_->value();
    preferences.export_strip = metadata_->currentData().toString();
    workspace_.exporter.export_photo(file(), {format().format, quality_->value(), io::Strip(metadata_->currentIndex())},
                                     if_exists);
    QDialog::accept();
}

} // namespace lorikeet::ui
