#pragma once

#include "ui/masks/state/mask_thumbnails.hpp"
#include "ui/shell/state/workspace.hpp"

#include <QScrollArea>

class QLabel;
class QListWidget;
class QMenu;
class QProgressBar;
class QPushButton;
class QToolButton;

namespace lorikeet::ui {

class PartForm;

/// The photo's masks, the parts of the chosen one, and the settings of the chosen part.
class MasksPanel : public QScrollArea {
    Q_OBJECT

public:
    explicit MasksPanel(Workspace& workspace);

private:
    QWidget* make_kind_buttons();
    QWidget* make_details();
    /// `combine` is as in MaskEditor::add().
    void add(const filters::MaskKind& kind, const std::optional<std::string>& combine);
    void fill_kinds_menu(QMenu& menu, const std::optional<std::string>& combine, bool only_rare);
    void show_masks();
    void show_parts();
    void show_finder();

    MaskEditor& editor_;
    MaskThumbnails thumbnails_;
    QListWidget* masks_;
    QListWidget* parts_;
    PartForm* form_;
    QToolButton* overlay_;
    QLabel* hint_;
    QLabel* status_;
    QProgressBar* progress_;
    QPushButton* download_;
    QWidget* details_ = nullptr;
};

} // namespace lorikeet::ui
