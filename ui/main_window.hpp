#pragma once

#include "ui/document/document.hpp"

#include <QMainWindow>

class QStackedWidget;

namespace lorikeet::ui {

class Canvas;
class NoticeBar;
class StepsPanel;

/// Puts the canvas and the panels around a document, and owns the menus and dialogs.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(render::Renderer& renderer);

    /// As if they were dropped on the window.
    void open_files(const QStringList& files);

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    QWidget* make_welcome();
    void add_docks();
    void add_menus();
    void add_preset_menu();
    void follow_document();
    void ask_to_open();
    void ask_to_export();

    Document document_;
    NoticeBar* notices_;
    QStackedWidget* pages_;
    Canvas* canvas_;
    StepsPanel* steps_;
    bool close_when_exported_ = false;
};

} // namespace lorikeet::ui
