#pragma once

#include "ui/document/document.hpp"

#include <QWidget>

class QGridLayout;
class QLabel;

namespace lorikeet::ui {

class TimingBars;

/// Whether the GPU is used, whether it is faster, and whether it is right, for the photo at full size.
class TimingPanel : public QWidget {
    Q_OBJECT

public:
    explicit TimingPanel(Document& document, QWidget* parent = nullptr);

private:
    static void add_figure(QGridLayout& grid, const char* name, const QString& label, const QString& tip,
                           QColor color = {});
    void show_timing(const jobs::Timing& timing);
    void set_figure(const char* name, const QString& text);

    Document& document_;
    QWidget* figures_;
    TimingBars* bars_;
    QLabel* status_;
};

} // namespace lorikeet::ui
