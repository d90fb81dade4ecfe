#include "ui/main_window.hpp"

#include "engine/filters/preset.hpp"
#include "ui/canvas/canvas.hpp"
#include "ui/dialogs.hpp"
#include "ui/document/step_files.hpp"
#include "ui/panels/notice_bar.hpp"
#include "ui/panels/steps_panel.hpp"
#include "ui/panels/timing_panel.hpp"
#include "ui/qt_text.hpp"

#include <QApplication>
#include <QDockWidget>
#include <QDropEvent>
#include <QLabel>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QPushButton>
#include <QStackedWidget>
#include <QStatusBar>
#include <QToolBar>
#include <QVBoxLayout>

namespace lorikeet::ui {
namespace {

QStringList local_files(const QMimeData& data) {
    QStringList files;
    for (const QUrl& url : data.urls()) {
        if (url.isLocalFile()) {
            files << url.toLocalFile();
        }
    }
    return files;
}

} // namespace

MainWindow::MainWindow(render::Renderer& renderer)
    : document_(renderer), notices_(new NoticeBar), pages_(new QStackedWidget), canvas_(new Canvas),
      steps_(new StepsPanel(document_)) {
    pages_->addWidget(make_welcome());
    pages_->addWidget(canvas_);
    auto* const centre = new QWidget;
    auto* const layout = new QVBoxLayout(centre);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(notices_);
    layout->addWidget(pages_, 1);
    setCentralWidget(centre);
    add_docks();
    add_menus();
    follow_document();
    setAcceptDrops(true);
    resize(1280, 720);
}

QWidget* MainWindow::make_welcome() {
    auto* const icon = new QLabel;
    icon->setPixmap(QIcon(":/icons/lorikeet.png").pixmap(96));
    auto* const heading = new QLabel(tr("Drop a photo here"));
    heading->setStyleSheet("font-size: 20pt");
    auto* const open = new QPushButton(tr("Open a Photo…"));
    auto* const sample = new QPushButton(tr("Try the Sample Photo"));
    sample->setObjectName("sample");
    connect(open, &QPushButton::clicked, this, &MainWindow::ask_to_open);
    connect(sample, &QPushButton::clicked, &document_, &Document::open_sample);

    auto* const page = new QWidget;
    page->setBackgroundRole(QPalette::Base);
    page->setAutoFillBackground(true);
    auto* const layout = new QVBoxLayout(page);
    layout->setSpacing(12);
    layout->addStretch();
    for (QWidget* const widget : std::initializer_list<QWidget*>{icon, heading, open, sample}) {
        layout->addWidget(widget, 0, Qt::AlignHCenter);
    }
    layout->addStretch();
    open->setMinimumSize(200, 32);
    sample->setMinimumSize(200, 32);
    return page;
}

void MainWindow::add_docks() {
    const auto add_dock = [this](const QString& title, QWidget* panel) {
        auto* const dock = new QDockWidget(title);
        dock->setFeatures(QDockWidget::DockWidgetMovable);
        dock->setWidget(panel);
        dock->setMinimumWidth(fontMetrics().averageCharWidth() * 56);
        addDockWidget(Qt::RightDockWidgetArea, dock);
    };
    auto* const timing = new TimingPanel(document_);
    timing->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    add_dock(tr("Steps"), steps_);
    add_dock(tr("CPU against GPU"), timing);
}

void MainWindow::add_menus() {
    QMenu* const file = menuBar()->addMenu(tr("&File"));
    QAction* const open = file->addAction(tr("&Open…"), QKeySequence::Open, this, &MainWindow::ask_to_open);
    open->setObjectName("open");
    file->addAction(tr("Open &Sample Photo"), &document_, &Document::open_sample);
    QAction* const save = file->addAction(tr("&Export…"), this, &MainWindow::ask_to_export);
    save->setObjectName("export");
    save->setShortcuts({QKeySequence(tr("Ctrl+E")), QKeySequence::Save});
    const auto update_save = [this, save] {
        save->setEnabled(document_.photo() != nullptr && !document_.is_exporting());
    };
    connect(&document_, &Document::opened, this, update_save);
    connect(&document_, &Document::exporting_changed, this, update_save);
    update_save();
    file->addSeparator();
    file->addAction(tr("&Quit"), QKeySequence(tr("Ctrl+Q")), this, &QWidget::close);

    menuBar()->addMenu(steps_->add_menu());
    add_preset_menu();
    menuBar()->addMenu(tr("&Help"))->addAction(tr("&About Lorikeet"), this, [this] {
        QMessageBox::about(this, tr("About Lorikeet"),
                           tr("Lorikeet %1\nPhoto filters on any Vulkan GPU, or on none. MIT licence.\n\n"
                              "The sample photo is “Seeding” by Clemens Engelhardt (CC0).")
                               .arg(QApplication::applicationVersion()));
    });

    QToolBar* const tools = addToolBar(tr("Tools"));
    tools->setMovable(false);
    tools->addActions({open, save});
    setContextMenuPolicy(Qt::NoContextMenu);
}

void MainWindow::add_preset_menu() {
    QMenu* const menu = menuBar()->addMenu(tr("&Presets"));
    menu->setToolTipsVisible(true);
    for (const filters::Preset& preset : filters::built_in_presets()) {
        QAction* const action =
            menu->addAction(to_qt(preset.name), this, [this, &preset] { document_.set_recipe(preset.recipe); });
        action->setObjectName("preset-" + to_qt(preset.name));
        action->setToolTip(to_qt(preset.description));
    }
    menu->addSeparator();
    menu->addAction(
            tr("&Load…"), this,
            [this] { ask_for_preset(this, [this](const QString& file) { document_.load_preset(as_path(file)); }); })
        ->setObjectName("load-preset");
    menu->addAction(
            tr("&Save…"), this,
            [this] { ask_to_save_preset(this, [this](const QString& file) { document_.save_preset(as_path(file)); }); })
        ->setObjectName("save-preset");
}

void MainWindow::follow_document() {
    auto* const view = new QLabel;
    statusBar()->addPermanentWidget(view);
    connect(canvas_, &Canvas::viewport_changed, &document_, &Document::set_viewport);
    connect(&document_, &Document::opened, this, [this] {
        notices_->hide();
        pages_->setCurrentWidget(canvas_);
        setWindowTitle(path_text(document_.file().filename()).replace("[*]", "[*][*]"));
    });
    connect(&document_, &Document::preview_ready, this, [this, view](const QImage& image, Size full_size) {
        canvas_->set_image(image);
        view->setText(tr("%1 × %2 pixels, shown at %3 %")
                          .arg(full_size.width)
                          .arg(full_size.height)
                          .arg(100.0 * image.width() / full_size.width, 0, 'f', 0));
    });
    connect(&document_, &Document::exporting_changed, this,
            [this] { statusBar()->showMessage(document_.is_exporting() ? tr("Exporting…") : QString()); });
    connect(&document_, &Document::exported, this,
            [this](const QString& file) { statusBar()->showMessage(tr("Saved %1").arg(file)); });
    connect(&document_, &Document::exported, this, [this] {
        if (close_when_exported_) {
            close();
        }
    });
    connect(&document_, &Document::failed, this, [this] { close_when_exported_ = false; });
    connect(&document_, &Document::warned, notices_, &NoticeBar::show_warning);
    connect(&document_, &Document::failed, notices_, &NoticeBar::show_error);
    connect(steps_, &StepsPanel::failed, notices_, &NoticeBar::show_error);
    connect(&document_, &Document::recipe_replaced, notices_, &QWidget::hide);
    connect(steps_, &StepsPanel::edited, notices_, &QWidget::hide);
}

void MainWindow::open_files(const QStringList& files) {
    std::vector<std::filesystem::path> photos;
    std::vector<std::filesystem::path> steps;
    for (const QString& file : files) {
        (is_step_file(as_path(file)) ? steps : photos).push_back(as_path(file));
    }
    if (!steps.empty()) {
        document_.add_step_files(steps);
    }
    if (!photos.empty()) {
        document_.open(photos.front());
    }
    if (photos.size() > 1) {
        statusBar()->showMessage(
            tr("Opening the first of %1 files; lorikeet-cli apply takes many.").arg(photos.size()));
    }
}

void MainWindow::closeEvent(QCloseEvent* event) {
    // If the export fails, there must still be a window to say so.
    close_when_exported_ = document_.is_exporting();
    event->setAccepted(!close_when_exported_);
    if (close_when_exported_) {
        statusBar()->showMessage(tr("Closing when the export is done…"));
    }
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (!local_files(*event->mimeData()).empty()) {
        // Accepting a move would let the file manager delete the original.
        event->setDropAction(Qt::CopyAction);
        event->accept();
    }
}

void MainWindow::dropEvent(QDropEvent* event) {
    open_files(local_files(*event->mimeData()));
    event->setDropAction(Qt::CopyAction);
    event->accept();
}

void MainWindow::ask_to_open() {
    ask_for_photo(this, document_.file(), [this](const QString& file) { open_files({file}); });
}

void MainWindow::ask_to_export() {
    ask_for_export(this, document_.file(), [this](const QString& file) {
        notices_->hide();
        document_.export_to(as_path(file));
    });
}

} // namespace lorikeet::ui
