#pragma once

#include <QLabel>

namespace lorikeet::ui {

/// Colours with their meanings, on as many lines as it takes.
class Legend : public QLabel {
    Q_OBJECT

public:
    using Entries = std::vector<std::pair<QColor, QString>>;

    Legend();
    void set_entries(const Entries& entries);
};

} // namespace lorikeet::ui
