#include "ui/models/models_dialog.hpp"

#include "ui/common/file_dialogs.hpp"
#include "ui/common/theme.hpp"
#include "ui/common/widgets.hpp"

#include <QHeaderView>
#include <QProgressBar>
#include <QTreeWidget>

namespace lorikeet::ui {
namespace fs = std::filesystem;
using Origin = models::ModelEntry::Origin;
namespace {

QString state_of(const models::ModelEntry& model) {
    if (model.origin == Origin::hub) {
        return model.is_ready ? ModelsDialog::tr("Downloaded") : ModelsDialog::tr("Not downloaded");
    }
    return model.origin == Origin::bundled ? ModelsDialog::tr("Built in") : ModelsDialog::tr("In your folder");
}

QString details_of(const models::ModelEntry& model) {
    const QString place = model.is_ready
                              ? path_text(model.file)
                              : ModelsDialog::tr("From %1").arg(to_qt(model.weights.url).section("/resolve/", 0, 0));
    return (translated(model.description) + '\n' + place).trimmed();
}

} // namespace

ModelsDialog::ModelsDialog(Workspace& workspace, QWidget* parent, std::string wanted)
    : QDialog(parent), workspace_(workspace), wanted_(std::move(wanted)),
      list_(described(new QTreeWidget, "models", tr("Networks"))), details_(make_hint({}, "model-details")),
      problem_(make_label({}, "model-problem")), bar_(described(new QProgressBar, "download-bar", tr("Download"))),
      use_(make_button(tr("&Use"), "use-model", tr("Add it to the steps, or let it say what the photo shows"),
                       [this] { use(); })),
      download_(make_button(tr("&Download"), "download-model", {}, [this] { download(); })),
      remove_(make_button(tr("&Remove"), "remove-model", tr("Delete the download"), [this] {
          refresh([model = *selected()](const std::stop_token&) { models::remove_model(model); });
      })) {
    setWindowTitle(tr("Networks"));
    setAttribute(Qt::WA_DeleteOnClose);
    resize(620, 380);
    list_->setHeaderLabels({tr("Name"), tr("State"), tr("Size"), tr("Licence")});
    list_->setRootIsDecorated(false);
    list_->header()->setSectionResizeMode(QHeaderView::Stretch);
    details_->setMinimumHeight(3 * fontMetrics().lineSpacing());
    details_->setAlignment(Qt::AlignTop);
    problem_->setWordWrap(true);
    set_text_color(*problem_, colors::error);
    QPushButton* const folder =
        make_button(tr("Your &Folder…"), "models-folder", tr("Also list the ONNX files of a folder"), [this] {
            ask_for_folder(this, tr("Folder of Networks"), [this](const fs::path& chosen) {
                workspace_.preferences.models_folder = path_text(chosen);
                refresh();
            });
        });
    QPushButton* const close = make_button(tr("Close"), "close-models", {}, [this] { reject(); });
    setLayout(column({{list_, 1}, details_, problem_, bar_, row({folder, {}, remove_, download_, use_, close})}, 12));

    connect(list_, &QTreeWidget::currentItemChanged, this, &ModelsDialog::show_state);
    connect(list_, &QTreeWidget::itemDoubleClicked, use_, &QPushButton::click);
    connect(&working_, &Worker::busy_changed, this, &ModelsDialog::show_state);
    connect(&working_, &Worker::failed, this, [this](const QString& message) {
        problem_->setText(message);
        problem_->show();
    });
    refresh();
}

void ModelsDialog::refresh(const std::function<void(const std::stop_token&)>& change) {
    problem_->hide();
    if (const models::ModelEntry* const model = selected()) {
        wanted_ = model->name;
    }
    working_.append(
        [this, change, folder = as_path(workspace_.preferences.models_folder)](const std::stop_token& stop) {
            if (change) {
                change(stop);
            }
            // A folder on a drive that is not there today hides no other network.
            std::error_code missing;
            return [this, models = models::ModelStore(fs::exists(folder, missing) ? folder : fs::path()).list()] {
                show_list(models);
            };
        });
}

void ModelsDialog::show_list(std::vector<models::ModelEntry> models) {
    list_->clear();
    models_ = std::move(models);
    for (const models::ModelEntry& model : models_) {
        const QString size = QLocale().formattedDataSize(qint64(model.bytes), 1, QLocale::DataSizeSIFormat);
        auto* const item = new QTreeWidgetItem(list_, {to_qt(model.name), state_of(model), size, to_qt(model.licence)});
        if (model.name == wanted_ || list_->currentItem() == nullptr) {
            list_->setCurrentItem(item);
        }
    }
}

const models::ModelEntry* ModelsDialog::selected() const {
    const int index = list_->indexOfTopLevelItem(list_->currentItem());
    return index >= 0 ? &models_.at(index) : nullptr;
}

void ModelsDialog::show_state() {
    const models::ModelEntry* const model = selected();
    const bool is_free = model != nullptr && !working_.is_busy();
    details_->setText(model != nullptr ? details_of(*model) : QString());
    use_->setEnabled(is_free && model->is_ready);
    download_->setEnabled(is_free && !model->is_ready);
    remove_->setEnabled(is_free && model->is_ready && model->origin == Origin::hub);
    (download_->isEnabled() ? download_ : use_)->setDefault(true);
    if (!working_.is_busy()) {
        bar_->hide();
    }
}

void ModelsDialog::download() {
    bar_->setValue(0);
    bar_->show();
    refresh([this, model = *selected()](const std::stop_token& stop) {
        int shown = 0;
        const auto on_progress = [&](double share) {
            if (const int percent = int(100 * share); std::exchange(shown, percent) != percent) {
                working_.post(stop, [this, percent] { bar_->setValue(percent); });
            }
        };
        models::fetch_model(model, on_progress, stop);
    });
}

void ModelsDialog::use() {
    if (const models::ModelEntry& model = *selected(); model.origin == Origin::bundled) {
        const recipe::Step step(filters::find_filter(model.name));
        workspace_.document.steps().add({step}, title_of(step));
    } else if (!model.companions.empty()) {
        workspace_.masks.add(filters::find_mask_kind("object"), {});
        Q_EMIT workspace_.masks_wanted();
    } else {
        workspace_.step_files.add(model.file);
    }
    accept();
}

} // namespace lorikeet::ui
