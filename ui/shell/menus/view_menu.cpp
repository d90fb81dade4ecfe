#include "ui/canvas/canvas.hpp"
#include "ui/common/file_dialogs.hpp"
#include "ui/common/icons.hpp"
#include "ui/common/theme.hpp"
#include "ui/common/widgets.hpp"
#include "ui/shell/menus/menus.hpp"

#include <QDockWidget>
#include <QMainWindow>

namespace lorikeet::ui {
namespace {

void add_zooms(QMenu& menu, Preview& preview, Canvas& canvas) {
    const auto zoom_by = [&](double factor) {
        return [&preview, &canvas, factor] { canvas.zoom_to(preview.viewport().zoom() * factor); };
    };
    add_action(menu, "fit", QObject::tr("&Fit"), [&] { canvas.fit(); }, Qt::CTRL | Qt::Key_0)->setIcon(icon("fit"));
    add_action(
        menu, "actual", QObject::tr("&100 %"), [&] { canvas.zoom_to(1); }, Qt::CTRL | Qt::Key_1)
        ->setIcon(icon("actual"));
    add_action(menu, "zoom-in", QObject::tr("Zoom &In"), zoom_by(std::numbers::sqrt2))
        ->setShortcuts({Qt::CTRL | Qt::Key_Plus, Qt::CTRL | Qt::Key_Equal});
    add_action(menu, "zoom-out", QObject::tr("Zoom &Out"), zoom_by(1 / std::numbers::sqrt2), Qt::CTRL | Qt::Key_Minus);
}

void add_comparisons(QMenu& menu, Preview& preview) {
    const auto add_switch = [&](const QString& name, const QString& text, const QKeySequence& shortcut,
                                const std::function<bool()>& is_on, const std::function<void(bool)>& set) {
        QAction* const action = add_action(menu, name, text, [=] { set(!is_on()); }, shortcut);
        action->setCheckable(true);
        action->setIcon(icon(name));
        QObject::connect(&preview, &Preview::changed, action, [=] { action->setChecked(is_on()); });
    };
    const auto add_comparison = [&](const QString& name, const QString& text, const QKeySequence& shortcut,
                                    Comparison kind) {
        add_switch(
            name, text, shortcut, [&preview, kind] { return preview.comparison() == kind; },
            [&preview, kind](bool on) { preview.set_comparison(on ? kind : Comparison::off); });
    };
    add_comparison("split", QObject::tr("&Split"), Qt::CTRL | Qt::Key_B, Comparison::split);
    add_comparison("side-by-side", QObject::tr("Side &by Side"), Qt::CTRL | Qt::SHIFT | Qt::Key_B,
                   Comparison::side_by_side);
    add_switch(
        "eye", QObject::tr("Show B&efore") + '\t' + QObject::tr("Hold B"), {}, [&] { return preview.is_peeking(); },
        [&](bool on) { preview.set_peeking(on); });
    add_switch(
        "pin", QObject::tr("&Pin the Result"), Qt::CTRL | Qt::Key_K, [&] { return preview.is_pinned(); },
        [&](bool on) { preview.set_pinned(on); });
    add_switch(
        "clipping", QObject::tr("Show &Clipping"), Qt::Key_J, [&] { return preview.shows_clipping(); },
        [&](bool on) { preview.set_shows_clipping(on); });
}

void fill_profile_menu(QMenu& menu, QMainWindow& window, Workspace& workspace) {
    menu.clear();
    const QString current = workspace.preferences.display_profile;
    for (const auto& [choice, title] :
         {std::pair("system", QObject::tr("The &System's")), std::pair("srgb", QString("sRGB")),
          std::pair("display-p3", QString("Display P3")), std::pair("adobe-rgb", QString("Adobe RGB"))}) {
        const QString name = choice;
        QAction* const action =
            add_action(menu, "profile-" + name, title, [&workspace, name] { workspace.use_display_profile(name); });
        action->setCheckable(true);
        action->setChecked(current == name);
    }
    QAction* const file = add_action(menu, "profile-file", QObject::tr("From a &File…"), [&] {
        ask_for_file(&window, QObject::tr("Display Profile"), QObject::tr("ICC profiles (*.icc *.icm)"), {},
                     [&](const std::filesystem::path& chosen) { workspace.use_display_profile(path_text(chosen)); });
    });
    file->setCheckable(true);
    file->setChecked(as_path(current).is_absolute());
}

} // namespace

void fill_view_menu(QMenu& menu, QMainWindow& window, Workspace& workspace, Canvas& canvas) {
    add_zooms(menu, workspace.preview, canvas);
    menu.addSeparator();
    add_comparisons(menu, workspace.preview);
    MaskEditor& masks = workspace.masks;
    QAction* const overlay = add_action(
        menu, "mask-overlay", QObject::tr("Show the &Mask in Red"),
        [&] { masks.set_shows_overlay(!masks.shows_overlay()); }, Qt::Key_O);
    overlay->setCheckable(true);
    QObject::connect(&masks, &MaskEditor::changed, overlay,
                     [overlay, &masks] { overlay->setChecked(masks.shows_overlay()); });
    for (QAction* const action : menu.actions()) {
        action->setEnabled(false);
        QObject::connect(&workspace.document, &Document::opened, action, [action] { action->setEnabled(true); });
    }
    menu.addSeparator();
    menu.addAction(window.findChild<QAction*>("timing"));
    for (const QDockWidget* const dock : window.findChildren<QDockWidget*>()) {
        menu.addAction(dock->toggleViewAction());
    }
    add_action(
        menu, "full-screen", QObject::tr("F&ull Screen"),
        [&] { window.setWindowState(window.windowState() ^ Qt::WindowFullScreen); }, Qt::Key_F11);
    menu.addSeparator();
    bool& is_system = workspace.preferences.system_theme;
    QAction* const theme = add_action(menu, "system-theme", QObject::tr("Use the System's &Theme"), [&] {
        is_system = !is_system;
        apply_theme(is_system);
    });
    theme->setCheckable(true);
    theme->setChecked(is_system);
    QMenu* const profiles = menu.addMenu(QObject::tr("&Display Profile"));
    profiles->setObjectName("profiles");
    QObject::connect(profiles, &QMenu::aboutToShow, profiles,
                     [profiles, &window, &workspace] { fill_profile_menu(*profiles, window, workspace); });
}

} // namespace lorikeet::ui
