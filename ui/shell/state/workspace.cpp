#include "ui/shell/state/workspace.hpp"

#include "engine/core/text/text.hpp"
#include "engine/core/threads/host.hpp"
#include "ui/canvas/state/display_profile.hpp"
#include "ui/common/state/qt_images.hpp"
#include "ui/common/state/qt_text.hpp"

#include <QMimeData>
#include <QUrl>

namespace lorikeet::ui {
namespace fs = std::filesystem;
namespace {

std::vector<fs::path> files_in(const QMimeData& data) {
    std::vector<fs::path> files;
    for (const QUrl& url : data.urls()) {
        if (url.isLocalFile()) {
            // A name on Linux is any bytes, and as text it would lose those that are not UTF-8.
            const QByteArray bytes = QByteArray::fromPercentEncoding(url.path(QUrl::FullyEncoded).toLatin1());
            files.push_back(bytes.isValidUtf8() ? as_path(url.toLocalFile()) : to_path(bytes.toStdString()));
        }
    }
    return files;
}

} // namespace

Workspace::Workspace(QString preferences_file, const std::optional<QString>& device)
    : preferences(Preferences::read(preferences_file)), edits(preferences_file + ".edits-lock"),
      document({device.value_or(preferences.device.name), preferences.device.precision, preferences.device.memory_mib,
                preferences.device.export_name, preferences.device.codec},
               edits),
      batch(document, preferences.batch, as_path(preferences_file).parent_path() / "queues"),
      preferences_file_(std::move(preferences_file)) {
    Host::current()->set_megapixel_limit(preferences.max_megapixels);
    document.set_keeps_steps(preferences.keeps_steps);
    if (!preferences.problem.isEmpty()) {
        QMetaObject::invokeMethod(this, [this] { Q_EMIT warned(preferences.problem); }, Qt::QueuedConnection);
    }
    connect(&batch, &BatchQueue::restored, this, &Workspace::batch_wanted);
    connect(&document, &Document::failed, this, &Workspace::failed);
    connect(&step_files, &StepFiles::failed, this, &Workspace::failed);
    connect(&preview, &Preview::failed, this, &Workspace::failed);
    connect(&exporter, &Exporter::failed, this, &Workspace::failed);
    connect(&classes, &Classes::failed, this, &Workspace::failed);
    connect(&batch, &BatchQueue::failed, this, &Workspace::failed);
    connect(&edits, &Edits::failed, this, &Workspace::failed);
    connect(&library, &Library::failed, this, &Workspace::failed);
    connect(&selection_edits, &SelectionEdits::failed, this, &Workspace::failed);
    connect(&shoot_export, &ShootExport::failed, this, &Workspace::failed);
    connect(&auto_adjuster, &AutoAdjuster::failed, this, &Workspace::failed);
    connect(&masks, &MaskEditor::warned, this, &Workspace::warned);
    connect(&masks, &MaskEditor::failed, this, &Workspace::failed);
    connect(&masks.objects(), &ObjectFinder::warned, this, &Workspace::warned);
    connect(&edits, &Edits::warned, this, &Workspace::warned);
    connect(&step_files, &StepFiles::warned, this, &Workspace::warned);
    connect(&document, &Document::warned, this, &Workspace::warned);
    connect(&exporter, &Exporter::warned, this, &Workspace::warned);
    for (const Layer* const layer : {&preview.result(), &preview.other()}) {
        connect(layer, &Layer::warned, this, &Workspace::warned);
        connect(layer, &Layer::requested, &bench, &Bench::make_way);
    }
    connect(&preview, &Preview::changed, &bench,
            [this] { bench.set_canvas_size({preview.viewport().pane().width(), preview.viewport().pane().height()}); });
    connect(&library, &Library::folder_opened, &bench, &Bench::expect_browsing);
    connect(&step_files, &StepFiles::classifier_read, &classes, &Classes::use);

    const auto hold_bench = [this] {
        bench.set_held(exporter.is_busy() || batch.is_running() || batch.is_trying() || shoot_export.is_running() ||
                       library.photos().thumbnails().is_busy() || document.is_opening());
    };
    connect(&exporter, &Exporter::busy_changed, this, hold_bench);
    connect(&batch, &BatchQueue::state_changed, this, hold_bench);
    connect(&library.photos().thumbnails(), &Thumbnails::made, this, hold_bench);
    connect(&shoot_export, &ShootExport::state_changed, this, hold_bench);
    connect(&document, &Document::state_changed, this, hold_bench);

    connect(&document, &Document::opened, this, [this] {
        for (const fs::path& file : std::exchange(for_next_photo_, {})) {
            step_files.add(file);
        }
        // Settings hold text, which not every name is.
        const bool is_next_door =
            as_path(preferences.recent_files.value(0)).parent_path() == document.file().parent_path();
        if (document.file().is_absolute() && as_path(path_text(document.file())) == document.file() && !is_next_door) {
            preferences.add_recent(path_text(document.file()));
        }
    });
    connect(&document, &Document::failed, this, [this] { for_next_photo_.clear(); });
    connect(&document.device(), &Device::changed, this, [this] {
        preferences.device = document.device().settings();
        save_preferences();
    });
}

void Workspace::take(const std::vector<fs::path>& files) {
    std::vector<fs::path> images;
    std::vector<fs::path> for_steps;
    std::size_t sidecars = 0;
    for (const fs::path& file : files) {
        const std::string extension = lower_case(to_utf8(file.extension()));
        if (StepFiles::takes(file, files.size() == 1)) {
            for_steps.push_back(file);
        } else if (extension == ".json" || extension == ".xmp" || recipe::is_sidecar(file)) {
            ++sidecars;
        } else {
            images.push_back(file);
        }
    }
    if (sidecars > 0 && sidecars == files.size()) {
        Q_EMIT failed(tr("That is neither a photo nor a preset. A photo's .xmp file is read along with the photo."));
    }
    std::error_code unknown;
    if (images.size() == 1 && !fs::is_directory(images.front(), unknown)) {
        for_next_photo_ = for_steps;
        document.open(images.front());
        return;
    }
    for (const fs::path& file : for_steps) {
        step_files.add(file);
    }
    if (!images.empty()) {
        batch.add(images);
        Q_EMIT batch_wanted();
    }
}

bool Workspace::can_take(const QMimeData& data) {
    return data.hasImage() || data.hasFormat("image/png") || std::ranges::any_of(data.urls(), &QUrl::isLocalFile);
}

void Workspace::take(const QMimeData& data) {
    if (const std::vector<fs::path> files = files_in(data); !files.empty()) {
        take(files);
    } else if (const QByteArray png = data.data("image/png"); !png.isEmpty()) {
        document.open_unsaved([png] { return to_photo(QImage::fromData(png, "PNG")); });
    } else {
        document.open_unsaved([image = data.imageData().value<QImage>()] { return to_photo(image); });
    }
}

void Workspace::use_display_profile(const QString& choice) {
    try {
        preview.set_display_profile(display_profile(choice));
        preferences.display_profile = choice;
    } catch (const Error& error) {
        Q_EMIT failed(to_qt(error.what()));
    }
}

} // namespace lorikeet::ui
