#pragma once

#include <QWidget>

namespace lorikeet::ui {

/// A line of colours with their meanings.
class Legend : public QWidget {
    Q_OBJECT

public:
    using Entries = std::vector<std::pair<QColor, QString>>;

    Legend();
    void set_entries(Entries entries);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Entries entries_;
};

} // namespace lorikeet::ui
