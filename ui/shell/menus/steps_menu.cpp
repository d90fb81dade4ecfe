#include "engine/recipe/preset.hpp"
#include "ui/common/file_dialogs.hpp"
#include "ui/common/widgets.hpp"
#include "ui/gallery/gallery_panel.hpp"
#include "ui/looks/look_dialog.hpp"
#include "ui/models/models_dialog.hpp"
#include "ui/shell/menus/menus.hpp"

#include <QDockWidget>
#include <QMainWindow>

namespace lorikeet::ui {
namespace {

void add_filters(QMenu& menu, GalleryPanel& gallery) {
    const std::array titles{QObject::tr("&Tone"), QObject::tr("&Colour"), QObject::tr("&Detail"),
                            QObject::tr("&Effects"), QObject::tr("&Geometry")};
    std::array<QMenu*, titles.size()> categories{};
    std::ranges::transform(titles, categories.begin(), [&](const QString& title) { return menu.addMenu(title); });
    for (int row = 0; row < gallery.model().rowCount({}); ++row) {
        if (const GalleryModel::Entry& entry = gallery.model().entry(row); entry.filter != nullptr) {
            add_action(*categories.at(std::size_t(entry.filter->category)), "add-" + to_qt(entry.filter->name),
                       without_mnemonic(entry.title) + (entry.steps.empty() ? "…" : ""),
                       [&gallery, row] { gallery.add(row); });
        }
    }
}

} // namespace

void fill_steps_menu(QMenu& menu, QMainWindow& window, Workspace& workspace, GalleryPanel& gallery) {
    StepStack& steps = workspace.document.steps();
    const auto find = [&] {
        auto& dock = dynamic_cast<QDockWidget&>(*gallery.parentWidget());
        dock.show();
        dock.raise();
        gallery.begin_search();
    };
    add_action(menu, "find-filter", QObject::tr("&Find a Filter"), find, QKeySequence::Find);
    add_filters(menu, gallery);
    add_action(menu, "new-kernel", QObject::tr("New &Kernel"), [&] { workspace.step_files.new_kernel(); });
    menu.addSeparator();
    add_action(menu, "classify", QObject::tr("&What Is in the Photo?"), [&] {
        const models::ModelEntry model = models::default_classifier();
        model.is_ready ? workspace.step_files.add(model.file)
                       : (new ModelsDialog(workspace, &window, model.name))->open();
    });
    add_action(menu, "networks", QObject::tr("&Networks…"), [&] { (new ModelsDialog(workspace, &window))->open(); });
    add_action(menu, "learn-look", QObject::tr("Le&arn a Look…"),
               [&] { (new LookDialog(workspace, &window))->open(); });
    menu.addSeparator();
    QMenu* const looks = menu.addMenu(QObject::tr("Replace with a L&ook"));
    for (const recipe::Preset& preset : recipe::built_in_presets()) {
        add_action(*looks, "preset-" + to_qt(preset.name), translated(preset.name), [&] {
            steps.replace(recipe::with_look(steps.recipe(), preset.recipe), QObject::tr("Load Preset"));
        });
    }
    add_action(
        menu, "load-preset", QObject::tr("&Load Preset…"),
        [&] {
            ask_for_file(&window, QObject::tr("Load Preset"), QObject::tr("Presets (*.json *.xmp *.lorikeet)"), {},
                         [&](const std::filesystem::path& file) { workspace.step_files.load_preset(file); });
        },
        Qt::CTRL | Qt::SHIFT | Qt::Key_O);
    add_action(
        menu, "save-preset", QObject::tr("&Save Preset…"),
        [&] {
            ask_where_to_save(&window, QObject::tr("Save Preset"), QObject::tr("my-look") + ".json",
                              [&](const std::filesystem::path& file) { workspace.exporter.save_preset(file); });
        },
        Qt::CTRL | Qt::SHIFT | Qt::Key_S);
    menu.addSeparator();
    add_action(menu, "remove-all", QObject::tr("&Remove All"), [&] {
        steps.replace(workspace.document.sensor() != nullptr ? workspace.document.blank() : recipe::Recipe(),
                      QObject::tr("Remove All Steps"));
    });
}

} // namespace lorikeet::ui
