#pragma once

#include "ui/document/workspace.hpp"

#include <QWidget>

namespace lorikeet::ui {

class BatchPanel : public QWidget {
    Q_OBJECT

public:
    explicit BatchPanel(Workspace& workspace);
};

} // namespace lorikeet::ui
