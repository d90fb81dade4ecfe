#include "ui/editor/state/exporter.hpp"

#include "engine/batch/convert.hpp"
#include "engine/core/text/text.hpp"
#include "engine/recipe/preset.hpp"
#include "ui/common/state/qt_images.hpp"
#include "ui/common/state/qt_text.hpp"

#include <QBuffer>

namespace lorikeet::ui {
namespace fs = std::filesystem;

Exporter::Exporter(Document& document) : document_(document) {
    connect(&writing_, &Worker::busy_changed, this, &Exporter::busy_changed);
    connect(&writing_, &Worker::failed, this, &Exporter::failed);
}

bool Exporter::may_write(const fs::path& file) {
    if (document_.file().is_absolute() && platform::is_same_file(file, document_.file())) {
        Q_EMIT failed(tr("%1 is the original, which is never replaced. Choose another name.").arg(path_text(file)));
        return false;
    }
    if (recipe::reads_file(document_.steps().recipe(), file)) {
        Q_EMIT failed(tr("%1 is read by one of the steps. Choose another name.").arg(path_text(file)));
        return false;
    }
    return true;
}

OnProgress Exporter::reporter(const QString& stage, const std::stop_token& stop) {
    return [this, stage, stop, last = std::make_shared<std::atomic<int>>(-1)](double share) {
        if (const int percent = int(100 * share); percent > *last) {
            *last = percent;
            writing_.post(stop, [this, stage, percent] { Q_EMIT progressed(stage, percent); });
        }
    };
}

void Exporter::export_photo(const fs::path& file, const io::SaveOptions& options, IfExists if_exists) {
    if (document_.photo() == nullptr || !may_write(file)) {
        return;
    }
    writing_.append([this, file, options, if_exists, now = document_.snapshot(),
                     engine = document_.device().export_engine(), codec = document_.device().codec(),
                     original = document_.file()](const std::stop_token& stop) {
        PendingFile pending(file, if_exists);
        batch::Conversion conversion{
            now.recipe,
            {options.format, options.quality, options.strip, stop, reporter(tr("Writing"), stop)},
            {.on_progress = reporter(tr("Rendering"), stop)},
            codec};
        conversion.options.marks = original.is_absolute() ? document_.edits().glance(original).marks : io::Marks();
        // The photo's own warnings were shown when it was opened.
        const io::StreamedPhoto source = io::StreamedPhoto::of({now.photo->picture, now.photo->origin});
        const Warnings warnings = batch::convert(*engine, source, conversion, pending.draft(), file).warnings;
        pending.publish();
        return [this, file, now, warnings] {
            document_.mark_saved(now);
            Q_EMIT saved(file);
            if (!warnings.empty()) {
                Q_EMIT warned(tr("%1: %2").arg(path_text(file.filename()), to_qt(join(warnings, "; "))));
            }
        };
    });
}

void Exporter::copy_photo() {
    if (document_.photo() == nullptr) {
        return;
    }
    writing_.append([this, now = document_.snapshot()](const std::stop_token& stop) {
        const render::Request request{.depth = Depth::u8, .stop = stop, .on_progress = reporter(tr("Copying"), stop)};
        const QImage image = to_qimage(now.engine->render(now.photo->picture, now.recipe, request).picture);
        // Otherwise Qt would encode it on the GUI thread, whenever another program asks.
        QBuffer png;
        constexpr int light_compression = 80;
        image.save(&png, "PNG", light_compression);
        return [this, image, bytes = png.data()] { Q_EMIT copied(image, bytes); };
    });
}

void Exporter::save_preset(const fs::path& file) {
    if (!may_write(file)) {
        return;
    }
    writing_.append([this, file, recipe = document_.steps().recipe()](const std::stop_token&) {
        PendingFile pending(file, IfExists::replace);
        recipe::write_preset(recipe, pending);
        return [this, file, recipe] {
            document_.mark_saved({.recipe = recipe});
            Q_EMIT saved(file);
        };
    });
}

void Exporter::save_bytes(const fs::path& file, std::function<std::string()> make) {
    if (!may_write(file)) {
        return;
    }
    writing_.append([this, file, make = std::move(make)](const std::stop_token&) {
        write_file(file, make(), IfExists::replace);
        return [this, file] { Q_EMIT saved(file); };
    });
}

} // namespace lorikeet::ui
