#include "ui/shell/main_window.hpp"

#include "ui/batch/batch_panel.hpp"
#include "ui/canvas/canvas.hpp"
#include "ui/common/icons.hpp"
#include "ui/common/widgets.hpp"
#include "ui/editor/classes_panel.hpp"
#include "ui/editor/export_dialog.hpp"
#include "ui/editor/histogram_view.hpp"
#include "ui/editor/steps_panel.hpp"
#include "ui/gallery/gallery_panel.hpp"
#include "ui/masks/masks_panel.hpp"
#include "ui/shell/menus/menus.hpp"
#include "ui/shell/notice_bar.hpp"
#include "ui/shell/stage.hpp"
#include "ui/shell/status_bar.hpp"
#include "ui/timing/timing_panel.hpp"

#include <QCloseEvent>
#include <QDesktopServices>
#include <QDockWidget>
#include <QGuiApplication>
#include <QMenuBar>
#include <QMessageBox>
#include <QScreen>
#include <QToolBar>
#include <QUrl>

namespace lorikeet::ui {

MainWindow::MainWindow(Workspace& workspace)
    : workspace_(workspace), input_(*this, workspace), canvas_(new Canvas(workspace.document, workspace.preview)),
      gallery_(new GalleryPanel(workspace)) {
    setWindowIcon(QIcon(":/icons/lorikeet.png"));
    setAcceptDrops(true);
    make_stage();
    make_docks();
    make_menus();
    make_tool_bar();
    auto* const status = new StatusBar(workspace);
    setStatusBar(status);
    connect(canvas_, &Canvas::hovered, status, &StatusBar::show_pixel);
    connect(&workspace.document, &Document::state_changed, this, &MainWindow::show_title);
    connect_notices();
    restore_layout();
    workspace.use_display_profile(workspace.preferences.display_profile);
}

void MainWindow::make_stage() {
    stage_ = new Stage(workspace_, *canvas_, [this](const QString& action) { findChild<QAction*>(action)->trigger(); });
    setCentralWidget(stage_);
    notices_ = new NoticeBar(stage_->pages());
    // What was said of devices at the start is not about the photo before.
    connect(&workspace_.document, &Document::opened, this,
            [this, keeps = !workspace_.document.device().note().isEmpty()]() mutable {
                if (!std::exchange(keeps, false)) {
                    notices_->hide();
                }
            });
    connect(stage_, &Stage::page_changed, notices_, &QWidget::raise);
    // Another program, or another window, may have changed the folder meanwhile.
    connect(qGuiApp, &QGuiApplication::applicationStateChanged, this, [this](Qt::ApplicationState state) {
        if (state == Qt::ApplicationActive) {
            workspace_.library.refresh();
        }
    });
}

QDockWidget* MainWindow::add_dock(const QString& name, const QString& title, Qt::DockWidgetArea area,
                                  QWidget* content) {
    auto* const dock = new QDockWidget(title, this);
    dock->setObjectName(name);
    dock->setAcceptDrops(true);
    dock->setWidget(content);
    addDockWidget(area, dock);
    return dock;
}

void MainWindow::make_docks() {
    setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
    QDockWidget* const filters = add_dock("filters-dock", tr("Filters"), Qt::LeftDockWidgetArea, gallery_);
    QDockWidget* const masks = add_dock("masks-dock", tr("Masks"), Qt::LeftDockWidgetArea, new MasksPanel(workspace_));
    tabifyDockWidget(filters, masks);
    connect(&workspace_, &Workspace::masks_wanted, masks, [masks] {
        masks->show();
        masks->raise();
    });
    auto* const side = new QWidget;
    side->setLayout(column(
        {new HistogramView(workspace_.preview), new ClassesPanel(workspace_.classes), {new StepsPanel(workspace_), 1}},
        4));
    QDockWidget* const steps = add_dock("steps-dock", tr("Steps"), Qt::RightDockWidgetArea, side);
    QDockWidget* const timing = add_timing_dock(*filters);
    QDockWidget* const batch =
        add_dock("batch-dock", tr("Batch"), Qt::BottomDockWidgetArea, new BatchPanel(workspace_));
    batch->hide();
    // Their tabs name them, and height is scarce.
    for (QDockWidget* const dock : {filters, masks, timing}) {
        dock->setTitleBarWidget(new QWidget);
    }
    filters->raise();
    connect(&workspace_, &Workspace::batch_wanted, batch, [batch] {
        batch->show();
        batch->raise();
    });
    resizeDocks({filters, steps}, {280, 330}, Qt::Horizontal);
    resizeDocks({batch}, {250}, Qt::Vertical);
}

/// It shares the filters' place, so it takes no room from the photo, and the sliders stay in reach.
QDockWidget* MainWindow::add_timing_dock(QDockWidget& filters) {
    auto* const panel = new TimingPanel(workspace_, *canvas_);
    QDockWidget* const dock = add_dock("timing-dock", tr("Timing"), Qt::LeftDockWidgetArea, panel);
    tabifyDockWidget(&filters, dock);
    auto* const action = new QAction(icon("timing"), tr("CPU against GPU"), this);
    action->setObjectName("timing");
    action->setShortcut(Qt::CTRL | Qt::Key_T);
    action->setCheckable(true);
    connect(action, &QAction::triggered, dock, [dock, &filters](bool is_wanted) {
        QDockWidget& front = is_wanted ? *dock : filters;
        front.show();
        front.raise();
    });
    connect(dock, &QDockWidget::visibilityChanged, action, &QAction::setChecked);
    connect(dock, &QDockWidget::visibilityChanged, panel, &TimingPanel::set_in_view);
    connect(&workspace_.bench, &Bench::raced, stage_, &Stage::show_photo);
    return dock;
}

void MainWindow::make_menus() {
    fill_file_menu(*menuBar()->addMenu(tr("&File")), *this, workspace_);
    fill_edit_menu(*menuBar()->addMenu(tr("&Edit")), workspace_);
    fill_photo_menu(*menuBar()->addMenu(tr("&Photo")), *this, workspace_, *stage_);
    fill_steps_menu(*menuBar()->addMenu(tr("&Steps")), *this, workspace_, *gallery_);
    fill_view_menu(*menuBar()->addMenu(tr("&View")), *this, workspace_, *canvas_);
    QMenu* const devices = menuBar()->addMenu(tr("&Device"));
    devices->setObjectName("device-menu");
    fill_device_menu(*devices, workspace_.document.device());
    fill_help_menu(*menuBar()->addMenu(tr("&Help")), *this, workspace_.document.device());
}

void MainWindow::make_tool_bar() {
    QToolBar* const bar = addToolBar(tr("Tool Bar"));
    bar->setObjectName("tool-bar");
    bar->setMovable(false);
    bar->setIconSize({18, 18});
    bar->toggleViewAction()->setVisible(false);
    for (const QStringList& group : {QStringList{"open", "grid", "previous", "next", "export"},
                                     {"undo", "redo"},
                                     {"fit", "actual"},
                                     {"split", "side-by-side", "eye", "pin"},
                                     {"timing"}}) {
        for (const QString& name : group) {
            auto* const action = findChild<QAction*>(name);
            bar->addAction(action);
            if (QStringList{"previous", "next", "undo", "redo", "actual"}.contains(name)) {
                continue;
            }
            action->setIconText(action->iconText().section('\t', 0, 0).remove("…"));
            dynamic_cast<QToolButton&>(*bar->widgetForAction(action)).setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        }
        bar->addSeparator();
    }
    findChild<QAction*>("pin")->setToolTip(tr("Keep this result as the other side, to compare the next ones with"));
    findChild<QAction*>("eye")->setToolTip(tr("Or hold the B key"));
}

void MainWindow::connect_notices() {
    connect(&workspace_, &Workspace::failed, notices_, &NoticeBar::show_error);
    connect(&workspace_, &Workspace::warned, notices_, &NoticeBar::show_warning);
    connect(&workspace_.preview, &Preview::recovered, notices_, &QWidget::hide);
    connect(&workspace_.exporter, &Exporter::saved, this,
            [this](const std::filesystem::path& file) { notices_->show_news(tr("Saved %1").arg(path_text(file))); });
    connect(&workspace_.exporter, &Exporter::copied, this,
            [this] { notices_->show_news(tr("The result is on the clipboard.")); });
    connect(&workspace_.step_files, &StepFiles::kernel_made, this, [this](const std::filesystem::path& file) {
        notices_->show_news(tr("Edit %1 and save it: the photo follows.").arg(path_text(file)));
        if (!QDesktopServices::openUrl(QUrl::fromLocalFile(path_text(file)))) {
            notices_->show_warning(tr("No editor could be started. Open %1 in one.").arg(path_text(file)));
        }
    });
    connect(&workspace_.batch, &BatchQueue::restored, this, [this](std::size_t waiting) {
        notices_->show_warning(
            tr("A batch was left unfinished, with %L1 to go. Press Start to go on with it.").arg(waiting));
    });
    const auto sum_up = [this](const QString& work, const batch::BatchTally& tally) {
        const QString summary = tr("%1: %L2 done, %L3 failed, %L4 skipped, in %5.")
                                    .arg(work)
                                    .arg(tally.done)
                                    .arg(tally.failed)
                                    .arg(tally.skipped)
                                    .arg(to_qt(batch::duration_text(tally.seconds)));
        tally.failed > 0 || tally.done == 0 ? notices_->show_warning(summary) : notices_->show_news(summary);
    };
    connect(&workspace_.batch, &BatchQueue::finished, this,
            [=](const batch::BatchTally& tally) { sum_up(tr("Batch"), tally); });
    connect(&workspace_.shoot_export, &ShootExport::finished, this,
            [=](const batch::BatchTally& tally) { sum_up(tr("Export"), tally); });
    connect(&workspace_.selection_edits, &SelectionEdits::has_copied, this,
            [this] { notices_->show_news(tr("The edit is copied. Select photos, and press Ctrl+Shift+V.")); });
    connect(&workspace_.selection_edits, &SelectionEdits::pasted, this, [this](std::size_t photos) {
        notices_->show_news(photos == 1 ? tr("Pasted.") : tr("Pasted onto %L1 photos.").arg(photos));
    });
    connect(&workspace_.exporter, &Exporter::failed, this, [this] { closes_after_export_ = false; });
    connect(&workspace_.exporter, &Exporter::warned, this, [this] { closes_after_export_ = false; });
    connect(&workspace_.exporter, &Exporter::busy_changed, this, [this] {
        if (!workspace_.exporter.is_busy() && std::exchange(closes_after_export_, false)) {
            close();
        }
    });
    if (const QString& note = workspace_.document.device().note(); !note.isEmpty()) {
        notices_->show_warning(note);
    }
}

void MainWindow::restore_layout() {
    if (!restoreGeometry(workspace_.preferences.geometry)) {
        constexpr QSize wanted(1560, 960);
        resize(wanted.boundedTo(screen()->availableSize() - QSize(0, 32)));
        // Wayland does not say how much room the desktop's bars leave.
        if (size() != wanted && QGuiApplication::platformName().startsWith("wayland")) {
            setWindowState(Qt::WindowMaximized);
        }
    }
    restoreState(workspace_.preferences.layout);
    // An older layout has no place for the masks, and has the timing panel under the photo, over an empty batch.
    auto* const filters = findChild<QDockWidget*>("filters-dock");
    if (dockWidgetArea(findChild<QDockWidget*>("timing-dock")) == Qt::BottomDockWidgetArea) {
        findChild<QDockWidget*>("batch-dock")->hide();
    }
    for (const char* const name : {"masks-dock", "timing-dock"}) {
        if (auto* const dock = findChild<QDockWidget*>(name); !tabifiedDockWidgets(filters).contains(dock)) {
            tabifyDockWidget(filters, dock);
            dock->show();
            filters->raise();
        }
    }
}

void MainWindow::show_title() {
    if (const Document& document = workspace_.document; document.photo() != nullptr) {
        setWindowTitle(path_text(document.file().filename()).replace("[*]", "[*][*]") + " [*]");
        setWindowModified(document.has_unsaved_work());
    }
}

void MainWindow::keyPressEvent(QKeyEvent* event) {
    // A field keeps the keys otherwise, and would take the next rating for a value.
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
        stage_->take_keys();
    } else if (event->key() == Qt::Key_Escape) {
        stage_->take_keys();
        notices_->hide();
        workspace_.preview.use_tool({});
    } else if ((event->key() == Qt::Key_Left || event->key() == Qt::Key_Right) && !workspace_.preview.tool()) {
        workspace_.library.open_neighbour(event->key() == Qt::Key_Left ? -1 : 1);
    } else {
        QMainWindow::keyPressEvent(event);
    }
}

void MainWindow::closeEvent(QCloseEvent* event) {
    event->ignore();
    if (workspace_.exporter.is_busy()) {
        closes_after_export_ = true;
        notices_->show_news(tr("Lorikeet will close once the file is written."));
    } else if ((has_unsaved_work() || is_working()) && !may_discard_) {
        ask_before_closing();
    } else {
        workspace_.preferences.geometry = saveGeometry();
        workspace_.preferences.layout = saveState();
        workspace_.save_preferences();
        event->accept();
    }
}

bool MainWindow::has_unsaved_work() const {
    return !workspace_.edits.flush() || workspace_.document.has_unsaved_work();
}

bool MainWindow::is_working() const {
    return workspace_.batch.is_running() || workspace_.shoot_export.is_running();
}

void MainWindow::ask_before_closing() {
    const bool is_unsaved = has_unsaved_work();
    auto* const question = new QMessageBox(QMessageBox::Warning, tr("Close Lorikeet?"),
                                           is_unsaved ? tr("Your work has been neither exported nor saved as a preset.")
                                                      : tr("The batch is still running."),
                                           QMessageBox::Cancel, this);
    question->setAttribute(Qt::WA_DeleteOnClose);
    const auto add_answer = [&](const QString& name, const QString& text, QMessageBox::ButtonRole role,
                                const std::function<void()>& action) {
        QPushButton* const button = question->addButton(text, role);
        button->setObjectName(name);
        connect(button, &QPushButton::clicked, this, action, Qt::QueuedConnection);
    };
    if (is_unsaved && is_working()) {
        question->setInformativeText(tr("The batch is still running."));
    }
    if (is_unsaved && workspace_.document.photo() != nullptr) {
        add_answer("export-first", tr("&Export…"), QMessageBox::AcceptRole, [this] {
            auto* const dialog = new ExportDialog(workspace_, this);
            connect(dialog, &QDialog::accepted, this, [this] { closes_after_export_ = workspace_.exporter.is_busy(); });
            dialog->open();
        });
    }
    add_answer("discard", tr("Close &Anyway"), QMessageBox::DestructiveRole, [this] {
        may_discard_ = true;
        close();
    });
    question->setDefaultButton(QMessageBox::Cancel);
    question->open();
}

} // namespace lorikeet::ui
