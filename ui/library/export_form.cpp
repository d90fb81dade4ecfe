#include "ui/library/export_form.hpp"

#include "engine/filters/compositing/lay_over.hpp"
#include "ui/common/file_dialogs.hpp"
#include "ui/common/widgets.hpp"
#include "ui/editor/export_dialog.hpp"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QSpinBox>

namespace lorikeet::ui {

ExportForm::ExportForm()
    : folder_(described(new QLineEdit, "folder", tr("Folder"))),
      name_(
          described(new QLineEdit, "name", tr("Name"),
                    tr("{name} is the photo's name, {date} the day it was taken, and {seq} its number in this export. "
                       "A / makes a folder."))),
      existing_(described(new QComboBox, "existing", tr("If the file exists"), tr("An original is never replaced"))),
      format_(described(new QComboBox, "format", tr("Format"))),
      quality_(described(new QSpinBox, "quality", tr("Quality"), tr("For lossy formats"))),
      long_edge_(described(new QSpinBox, "long-edge", tr("Long edge"), tr("A smaller photo is not enlarged"))),
      sharpening_(described(new QComboBox, "sharpening", tr("Sharpening"), tr("After the change of size"))),
      srgb_(described(new QCheckBox(tr("Convert to sRGB")), "srgb", {}, tr("Otherwise each photo keeps its profile"))),
      metadata_(make_metadata_choice({})), watermark_text_(described(new QLineEdit, "watermark-text", tr("Watermark"))),
      watermark_image_(described(new QLineEdit, "watermark-image", tr("Watermark's image"))),
      watermark_corner_(described(new QComboBox, "watermark-corner", tr("Watermark's place"))) {
    for (const filters::Param corners = filters::corner_param(); const std::string& corner : corners.choices) {
        watermark_corner_->addItem(translated(corner), to_qt(corner));
    }
    existing_->addItem(tr("Skip it"), "skip");
    existing_->addItem(tr("Replace it"), "overwrite");
    for (const io::FormatInfo& info : io::formats()) {
        format_->addItem(to_qt(info.name), to_qt(info.extensions.front()));
    }
    for (const auto& [title, key] :
         {std::pair(tr("None"), "none"), {tr("Low"), "low"}, {tr("Standard"), "standard"}, {tr("High"), "high"}}) {
        sharpening_->addItem(title, key);
    }
    quality_->setRange(1, 100);
    quality_->setPrefix(tr("Quality "));
    long_edge_->setRange(0, 65'500);
    long_edge_->setSingleStep(100);
    long_edge_->setSuffix(tr(" px at most"));
    long_edge_->setSpecialValueText(tr("Full size"));
    watermark_text_->setPlaceholderText(tr("A text, such as © and your name"));
    watermark_image_->setPlaceholderText(tr("An image, such as your logo"));
    lay_out();
    for (const QLineEdit* const field : {folder_, name_, watermark_text_, watermark_image_}) {
        connect(field, &QLineEdit::textChanged, this, &ExportForm::changed);
    }
    for (const QComboBox* const box : {existing_, format_, sharpening_, metadata_, watermark_corner_}) {
        connect(box, &QComboBox::currentIndexChanged, this, &ExportForm::changed);
    }
    connect(quality_, &QSpinBox::valueChanged, this, &ExportForm::changed);
    connect(long_edge_, &QSpinBox::valueChanged, this, &ExportForm::changed);
    connect(srgb_, &QCheckBox::toggled, this, &ExportForm::changed);
}

void ExportForm::lay_out() {
    const auto into = [](QLineEdit* field) {
        return [field](const std::filesystem::path& chosen) { field->setText(path_text(chosen)); };
    };
    QToolButton* const folder = make_tool("open", "browse", tr("Choose the folder"));
    connect(folder, &QToolButton::clicked, this,
            [=, this] { ask_for_folder(window(), tr("Export to"), into(folder_)); });
    QToolButton* const image = make_tool("open", "browse-image", tr("Choose the image"));
    connect(image, &QToolButton::clicked, this, [=, this] { ask_for_photo(window(), {}, into(watermark_image_)); });
    auto* const form = new QFormLayout(this);
    form->setContentsMargins({});
    form->addRow(tr("Folder"), row({{folder_, 1}, folder}));
    form->addRow(tr("Name"), row({{name_, 1}, make_label(tr("If it exists")), existing_}));
    form->addRow(tr("Format"), row({{format_, 1}, quality_, srgb_}));
    form->addRow(tr("Long edge"), row({{long_edge_, 1}, make_label(tr("Sharpening")), sharpening_}));
    form->addRow(tr("Metadata"), metadata_);
    form->addRow(tr("Watermark"), row({{watermark_text_, 1}, watermark_corner_}));
    form->addRow("", row({{watermark_image_, 1}, image}));
}

ExportSettings ExportForm::settings() const {
    return {{.folder = folder_->text(),
             .name = name_->text(),
             .format = format_->currentData().toString(),
             .quality = quality_->value(),
             .srgb = srgb_->isChecked(),
             .strip = metadata_->currentData().toString(),
             .existing = existing_->currentData().toString()},
            long_edge_->value(),
            sharpening_->currentData().toString(),
            watermark_text_->text(),
            watermark_image_->text(),
            watermark_corner_->currentData().toString()};
}

void ExportForm::show_settings(const ExportSettings& settings) {
    const auto select = [](QComboBox& box, const QString& value) {
        box.setCurrentIndex(std::max(box.findData(value), 0));
    };
    folder_->setText(settings.batch.folder);
    name_->setText(settings.batch.name);
    select(*existing_, settings.batch.existing);
    select(*format_, settings.batch.format);
    quality_->setValue(settings.batch.quality);
    long_edge_->setValue(settings.long_edge);
    select(*sharpening_, settings.sharpening);
    srgb_->setChecked(settings.batch.srgb);
    select(*metadata_, settings.batch.strip);
    watermark_text_->setText(settings.watermark_text);
    watermark_image_->setText(settings.watermark_image);
    select(*watermark_corner_, settings.watermark_corner);
}

} // namespace lorikeet::ui
