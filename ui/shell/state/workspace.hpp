#pragma once

#include "ui/batch/state/batch_queue.hpp"
#include "ui/canvas/state/preview.hpp"
#include "ui/editor/state/auto_adjuster.hpp"
#include "ui/editor/state/classes.hpp"
#include "ui/editor/state/exporter.hpp"
#include "ui/editor/state/step_files.hpp"
#include "ui/library/state/selection_edits.hpp"
#include "ui/library/state/shoot_export.hpp"
#include "ui/masks/state/mask_editor.hpp"
#include "ui/timing/state/bench.hpp"

class QMimeData;

namespace lorikeet::ui {

/// All that one window works on, wired together. It has no widgets.
class Workspace : public QObject {
    Q_OBJECT

public:
    /// `device` is used in place of the remembered one, without being remembered itself.
    explicit Workspace(QString preferences_file, const std::optional<QString>& device = {});

    /// One image opens; presets, LUTs, kernels and networks join the steps; several images or a folder go to the batch.
    void take(const std::vector<std::filesystem::path>& files);
    /// Files or a picture, dropped or pasted.
    static bool can_take(const QMimeData& data);
    void take(const QMimeData& data);

    void use_display_profile(const QString& choice);
    void save_preferences() const { preferences.write(preferences_file_); }

    Preferences preferences;
    Edits edits;
    Document document;
    Library library{document};
    SelectionEdits selection_edits{document, library};
    ShootExport shoot_export{document};
    AutoAdjuster auto_adjuster{document};
    StepFiles step_files{document.steps()};
    Preview preview{document};
    MaskEditor masks{document, preview};
    Exporter exporter{document};
    Bench bench{document, preferences};
    Classes classes{document};
    BatchQueue batch;

Q_SIGNALS:
    void batch_wanted();
    void masks_wanted();
    void warned(const QString& message);
    void failed(const QString& message);

private:
    QString preferences_file_;
    /// Step files that came with a photo, and wait for it to open.
    std::vector<std::filesystem::path> for_next_photo_;
};

} // namespace lorikeet::ui
