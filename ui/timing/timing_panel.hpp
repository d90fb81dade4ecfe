#pragma once

#include "ui/shell/state/workspace.hpp"

#include <QWidget>

class QLabel;
class QPushButton;
class QStackedWidget;

namespace lorikeet::ui {

class DevicePicker;
class TimingPage;

/// The pages that set the CPU against the GPU, with what they share: the devices, starting and export.
class TimingPanel : public QWidget {
    Q_OBJECT

public:
    /// Races are replayed on `canvas`.
    TimingPanel(Workspace& workspace, QWidget& canvas);

    /// Nothing is timed unasked while it is not. A dock behind another counts as visible, so it has to be told.
    void set_in_view(bool in_view);

private:
    [[nodiscard]] TimingPage& page() const;
    QWidget* make_automatic_box();
    QPushButton* make_export_button();
    void export_as(const QString& extension,
                   const std::function<std::string(const bench::Report&, const QImage&)>& encode);
    void follow_edits();
    void show_state();

    Workspace& workspace_;
    DevicePicker* picker_;
    QStackedWidget* pages_;
    /// What a PNG shows.
    QWidget* sheet_;
    QLabel* devices_;
    QLabel* status_;
    QPushButton* start_;
    QPushButton* export_;
    QString last_problem_;
    QString activity_;
    bool is_in_view_ = false;
};

} // namespace lorikeet::ui
