#pragma once

#include "ui/shell/window_input.hpp"

#include <QMainWindow>

namespace lorikeet::ui {

class Canvas;
class GalleryPanel;
class NoticeBar;
class Stage;

/// Lays the panels out, and guards the way out. The workspace must outlive it.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(Workspace& workspace);

protected:
    void closeEvent(QCloseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void make_stage();
    void make_docks();
    QDockWidget* add_timing_dock(QDockWidget& filters);
    QDockWidget* add_dock(const QString& name, const QString& title, Qt::DockWidgetArea area, QWidget* content);
    void make_menus();
    void make_tool_bar();
    void connect_notices();
    void restore_layout();
    void show_title();
    /// It first saves what it can.
    [[nodiscard]] bool has_unsaved_work() const;
    [[nodiscard]] bool is_working() const;
    void ask_before_closing();

    Workspace& workspace_;
    WindowInput input_;
    Canvas* canvas_;
    GalleryPanel* gallery_;
    Stage* stage_ = nullptr;
    NoticeBar* notices_ = nullptr;
    /// The window closes once the export under way has succeeded.
    bool closes_after_export_ = false;
    bool may_discard_ = false;
};

} // namespace lorikeet::ui
