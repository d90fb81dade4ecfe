#include "ui/common/file_dialogs.hpp"
#include "ui/common/icons.hpp"
#include "ui/common/widgets.hpp"
#include "ui/editor/export_dialog.hpp"
#include "ui/library/shoot_export_dialog.hpp"
#include "ui/shell/menus/menus.hpp"

#include "engine/core/threads/host.hpp"

#include <QActionGroup>
#include <QDir>
#include <QMainWindow>

namespace lorikeet::ui {
namespace {

void fill_recent_menu(QMenu& menu, Workspace& workspace) {
    menu.clear();
    QStringList& files = workspace.preferences.recent_files;
    for (const QString& file : files) {
        add_action(menu, "recent-file", without_mnemonic(QDir::toNativeSeparators(file)),
                   [&workspace, file] { workspace.document.open(as_path(file)); });
    }
    menu.addSeparator();
    add_action(menu, "clear-recent", QObject::tr("&Clear the List"), [&files] {
        files.clear();
    })->setEnabled(!files.empty());
}

void fill_limit_menu(QMenu& menu, Preferences& preferences) {
    auto* const group = new QActionGroup(&menu);
    for (const int megapixels : {100, usual_megapixel_limit, 1000, highest_megapixel_limit}) {
        QAction* const action =
            add_action(menu, {}, QObject::tr("%L1 Megapixels").arg(megapixels), [&preferences, megapixels] {
                Host::current()->set_megapixel_limit(preferences.max_megapixels = megapixels);
            });
        action->setCheckable(true);
        action->setChecked(preferences.max_megapixels == megapixels);
        group->addAction(action);
    }
}

} // namespace

void fill_file_menu(QMenu& menu, QMainWindow& window, Workspace& workspace) {
    Document& document = workspace.document;
    const auto open = [&] {
        const std::filesystem::path beside =
            document.file().is_absolute() ? document.file() : as_path(workspace.preferences.recent_files.value(0));
        ask_for_photo(&window, beside, [&](const std::filesystem::path& file) { workspace.take({file}); });
    };
    add_action(menu, "open", QObject::tr("&Open…"), open, QKeySequence::Open)->setIcon(icon("open"));
    const auto open_folder = [&] {
        ask_for_folder(&window, QObject::tr("Open a Folder of Photos"),
                       [&](const std::filesystem::path& folder) { workspace.library.open_folder(folder); });
    };
    add_action(menu, "open-folder", QObject::tr("Open a &Folder…"), open_folder, Qt::CTRL | Qt::SHIFT | Qt::Key_F);
    QMenu* const recent = menu.addMenu(QObject::tr("Open &Recent"));
    recent->setObjectName("recent");
    QObject::connect(recent, &QMenu::aboutToShow, recent,
                     [recent, &workspace] { fill_recent_menu(*recent, workspace); });
    menu.addSeparator();
    QAction* const save = add_action(menu, "export", QObject::tr("&Export…"), [&] {
        workspace.library.selected().size() > 1 ? (new ShootExportDialog(workspace, &window))->open()
                                                : (new ExportDialog(workspace, &window))->open();
    });
    save->setShortcuts({Qt::CTRL | Qt::Key_E, QKeySequence::Save});
    save->setIcon(icon("export"));
    QAction* const save_many = add_action(
        menu, "export-photos", QObject::tr("Export &Photos with Their Edits…"),
        [&] { (new ShootExportDialog(workspace, &window))->open(); }, Qt::CTRL | Qt::SHIFT | Qt::Key_E);
    add_action(menu, "batch-folder", QObject::tr("Add a Folder to the &Batch…"), [&] {
        ask_for_folder(&window, QObject::tr("Add to the Batch"),
                       [&](const std::filesystem::path& folder) { workspace.take({folder}); });
    });
    QMenu* const limit = menu.addMenu(QObject::tr("&Largest Photo"));
    limit->setObjectName("limit");
    fill_limit_menu(*limit, workspace.preferences);
    menu.addSeparator();
    add_action(menu, "quit", QObject::tr("&Quit"), [&] { window.close(); }, Qt::CTRL | Qt::Key_Q);

    const auto show_state = [=, &document] {
        save_many->setEnabled(document.file().is_absolute());
        save->setEnabled(document.photo() != nullptr);
    };
    QObject::connect(&document, &Document::state_changed, &menu, show_state);
    show_state();
}

} // namespace lorikeet::ui
