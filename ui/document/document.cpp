#include "ui/document/document.hpp"

#include "engine/core/text.hpp"
#include "engine/filters/preset.hpp"
#include "engine/jobs/export.hpp"
#include "ui/document/step_files.hpp"
#include "ui/qt_text.hpp"

#include <QFile>
#include <QTemporaryDir>

#include <utility>

namespace lorikeet::ui {

Document::Document(render::Renderer& renderer) : renderer_(renderer), previewer_(renderer) {
    filters::append(recipe_, filters::Step::parse("hue:degrees=0"));

    // Timing takes over the machine, so it waits until the user pauses.
    constexpr int pause_ms = 500;
    settled_.setSingleShot(true);
    settled_.setInterval(pause_ms);
    connect(&settled_, &QTimer::timeout, this, &Document::measure_if_affordable);

    connect(&loading_, &Worker::failed, this, &Document::failed);
    connect(&reading_steps_, &Worker::failed, this, &Document::failed);
    connect(&previewing_, &Worker::failed, this, &Document::failed);
    connect(&timing_, &Worker::failed, this, &Document::timing_failed);
    connect(&saving_, &Worker::failed, this, [this](const QString& message) {
        set_exporting(false);
        Q_EMIT failed(message);
    });
}

void Document::open(const std::filesystem::path& file) {
    load(std::filesystem::absolute(file), [file] { return io::load_photo(file); });
}

void Document::open_sample() {
    load("dandelions.jpg", [] {
        const QTemporaryDir folder;
        const QString copy = folder.filePath("dandelions.jpg");
        QFile::copy(":/sample/dandelions.jpg", copy);
        return io::load_photo(as_path(copy));
    });
}

void Document::load(const std::filesystem::path& name, std::function<io::Photo()> read) {
    loading_.cancel();
    loading_.submit([this, name, read = std::move(read)](const std::stop_token&) {
        return [this, name, photo = std::make_shared<const io::Photo>(read())] {
            previewing_.cancel();
            photo_ = photo;
            file_ = name;
            Q_EMIT opened();
            warn(photo->warnings);
            edited();
        };
    });
}

void Document::set_recipe(filters::Recipe recipe) {
    recipe_ = std::move(recipe);
    Q_EMIT recipe_replaced();
    edited();
}

void Document::add_step_files(const std::vector<std::filesystem::path>& files) {
    reading_steps_.submit([this, files](const std::stop_token&) {
        filters::Recipe added;
        for (const std::filesystem::path& file : files) {
            std::ranges::move(read_step_file(file), std::back_inserter(added));
        }
        return [this, added] {
            filters::Recipe recipe = recipe_;
            for (const filters::Step& step : added) {
                filters::append(recipe, step);
            }
            set_recipe(std::move(recipe));
        };
    });
}

void Document::load_preset(const std::filesystem::path& file) {
    reading_steps_.submit([this, file](const std::stop_token&) {
        return [this, preset = filters::read_preset(file)] { set_recipe(preset.recipe); };
    });
}

void Document::save_preset(const std::filesystem::path& file) {
    try {
        if (is_original(file) || filters::reads_file(recipe_, file)) {
            throw FileError(file, "is in use as an input; choose another name");
        }
        PendingFile pending(file, IfExists::replace);
        filters::write_preset(recipe_, pending);
        Q_EMIT exported(path_text(file));
    } catch (const std::exception& error) {
        Q_EMIT failed(to_qt(describe(error)));
    }
}

bool Document::is_original(const std::filesystem::path& file) const {
    return file_.is_absolute() && platform::is_same_file(file, file_);
}

void Document::update_step(std::size_t index, filters::Step step) {
    recipe_.at(index) = std::move(step);
    edited();
}

void Document::set_viewport(Size viewport) {
    if (std::exchange(viewport_, viewport) != viewport) {
        update_preview();
    }
}

void Document::edited() {
    if (photo_) {
        timing_.cancel();
        Q_EMIT timing_outdated();
        settled_.start();
        update_preview();
    }
}

void Document::update_preview() {
    if (!photo_ || viewport_.area() == 0) {
        return;
    }
    previewing_.submit([this, photo = photo_, recipe = recipe_, viewport = viewport_](const std::stop_token& stop) {
        return [this, preview = previewer_.render(photo->picture, recipe, viewport, stop)] {
            Q_EMIT preview_ready(preview.image, preview.full_size);
            warn(preview.warnings);
        };
    });
}

void Document::measure_if_affordable() {
    // Timing holds three more images of the photo's size.
    if (photo_ && photo_->picture.pixels.block().bytes().size() > 512 * mebibyte) {
        Q_EMIT timing_failed(tr("A photo this large is timed only on request."));
    } else {
        measure();
    }
}

void Document::measure() {
    settled_.stop();
    timing_.cancel();
    if (!photo_ || exporting_) {
        return;
    }
    Q_EMIT timing_outdated();
    timing_.submit([this, photo = photo_, recipe = recipe_](const std::stop_token& stop) {
        const jobs::BenchmarkOptions options{.unpooled = false, .budget_ms = 150, .stop = stop};
        return
            [this, timing = jobs::measure(renderer_, photo->picture, recipe, options)] { Q_EMIT timing_ready(timing); };
    });
}

void Document::export_to(const std::filesystem::path& file) {
    if (!photo_ || exporting_) {
        return;
    }
    set_exporting(true);
    saving_.submit(
        [this, photo = photo_, over_original = is_original(file), recipe = recipe_, file](const std::stop_token&) {
            if (over_original) {
                throw FileError(file, "is the original, which is never replaced; choose another name");
            }
            const io::SaveOptions options{.format = io::require_format(to_utf8(file.extension())).format};
            PendingFile pending(file, IfExists::replace);
            return [this, file, result = jobs::export_photo(renderer_, *photo, recipe, options, pending)] {
                set_exporting(false);
                Q_EMIT exported(path_text(file));
                warn(result.warnings);
            };
        });
}

void Document::set_exporting(bool exporting) {
    exporting_ = exporting;
    // An encoder running beside a timing would distort it.
    exporting ? timing_.cancel() : settled_.start();
    Q_EMIT exporting_changed();
}

void Document::warn(const Warnings& warnings) {
    if (!warnings.empty()) {
        Q_EMIT warned(tr("%1: %2").arg(path_text(file_.filename()), to_qt(join(warnings, "; "))));
    }
}

} // namespace lorikeet::ui
