#pragma once

#include <QObject>
#include <QUrl>

namespace lorikeet::test {

/// Stands in for the system's text editor.
class Editor : public QObject {
    Q_OBJECT

public:
    Q_INVOKABLE void open(const QUrl& file) { opened = file; }

    QUrl opened;
};

} // namespace lorikeet::test
