#include "ui/editor/state/document.hpp"

#include "engine/core/text/text.hpp"
#include "engine/recipe/development.hpp"
#include "engine/render/refit.hpp"
#include "ui/common/state/qt_text.hpp"

#include <QFile>
#include <QScopedValueRollback>
#include <QTemporaryDir>

namespace lorikeet::ui {
namespace fs = std::filesystem;

Document::Document(const DeviceSettings& device, Edits& edits) : device_(device), edits_(edits) {
    connect(&steps_, &StepStack::changed, this, [this] {
        if (!is_switching_) {
            Q_EMIT changed();
        }
    });
    connect(&steps_, &StepStack::edited_photo, this, &Document::store);
    connect(&edits, &Edits::steps_changed, this, &Document::follow);
    connect(&steps_, &StepStack::refused, this, &Document::failed);
    connect(&device_, &Device::changed, this, &Document::changed);
    connect(this, &Document::changed, this, &Document::state_changed);
    connect(&loading_, &Worker::busy_changed, this, &Document::state_changed);
    connect(&loading_, &Worker::failed, this, [this](const QString& message) {
        cache_.forget(asked_for_); // It may open the next time.
        Q_EMIT failed(message);
    });
}

void Document::open(const fs::path& file) {
    std::error_code missing;
    const fs::path folder = fs::canonical(fs::absolute(file).parent_path(), missing);
    const fs::path name = missing ? fs::absolute(file) : folder / file.filename();
    load(name, [photo = cache_.get(name)] { return photo.get(); }, false);
}

void Document::open_sample() {
    const auto read = [] {
        const QTemporaryDir folder;
        const QString copy = folder.filePath("dandelions.jpg");
        QFile::copy(":/sample/dandelions.jpg", copy);
        return std::make_shared<const io::Photo>(io::load_photo(as_path(copy)));
    };
    load("dandelions.jpg", read, false);
}

void Document::open_unsaved(std::function<io::Photo()> read) {
    load(
        as_path(tr("pasted") + ".png"), [read = std::move(read)] { return std::make_shared<const io::Photo>(read()); },
        true);
}

void Document::load(const fs::path& name, std::function<PhotoPtr()> read, bool is_unsaved) {
    asked_for_ = name;
    loading_.cancel();
    loading_.append([this, name, is_unsaved, read = std::move(read)](const std::stop_token&) {
        const PhotoPtr photo = read();
        return [=, this, edit = name.is_absolute() ? edits_.read_for_editing(name) : recipe::Edit()] {
            photo_is_unsaved_ = is_unsaved;
            show(name, photo, edit);
        };
    });
}

void Document::show(const fs::path& name, PhotoPtr photo, const recipe::Edit& edit) {
    recipe::Recipe before = steps_.recipe();
    // Steps that were made before there was any photo are meant for this one.
    const bool is_first = !photo_;
    const bool carries = !StepStack::is_blank(before) && name != file_ &&
                         (is_first || (keeps_steps_ && edit.steps.empty() && edit.problem.empty()));
    try {
        before = carries && !is_first
                     ? render::refitted(before, photo_->picture.pixels.size(), photo->picture.pixels.size())
                     : before;
    } catch (const Error&) {
        before = steps_.recipe(); // The preview says what does not fit.
    }
    photo_ = std::move(photo);
    file_ = name;
    {
        const QScopedValueRollback switching(is_switching_, true);
        if (is_first) {
            steps_.history().clear();
        }
        steps_.show(name, edit.steps.empty() ? blank() : edit.steps);
        if (carries) {
            edit.steps.empty()
                ? steps_.replace(sensor() != nullptr ? recipe::with_development(before) : before, tr("Keep the Steps"))
                : steps_.add(before, tr("Steps"));
        }
    }
    Q_EMIT opened();
    Q_EMIT changed();
    if (!edit.problem.empty()) {
        Q_EMIT warned(tr("The photo is shown without its edit, which will be kept: %1").arg(to_qt(edit.problem)));
    } else if (!photo_->warnings.empty()) {
        Q_EMIT warned(tr("%1: %2").arg(path_text(name.filename()), to_qt(join(photo_->warnings, "; "))));
    }
}

const recipe::Recipe& Document::blank() const {
    return sensor() != nullptr ? StepStack::blank_for_raw() : StepStack::blank();
}

void Document::store(const fs::path& photo, const recipe::Recipe& steps) {
    if (!photo.is_absolute()) {
        return;
    }
    // Without its development, a RAW photo is not as it would open.
    const bool is_unedited = photo == file_ ? steps == blank() : StepStack::is_blank(steps);
    edits_.set_steps(photo, is_unedited ? recipe::Recipe() : steps);
    if (photo != file_) {
        open(photo); // What is undone should be seen.
    }
}

void Document::follow(const fs::path& photo, const recipe::Recipe& steps) {
    if (photo == file_ && steps != steps_.recipe() && !(steps.empty() && steps_.recipe() == blank())) {
        steps_.show(photo, steps.empty() ? blank() : steps);
    } else if (photo != file_ && photo == asked_for_ && is_opening()) {
        open(photo);
    }
}

bool Document::has_unsaved_work() const {
    const recipe::Recipe& recipe = steps_.recipe();
    return photo_is_unsaved_ || (!file_.is_absolute() && !recipe::have_same_effect(recipe, {}) &&
                                 !recipe::have_same_effect(recipe, saved_steps_));
}

void Document::mark_saved(const Snapshot& saved) {
    saved_steps_ = saved.recipe;
    photo_is_unsaved_ = photo_is_unsaved_ && saved.photo != photo_;
    Q_EMIT state_changed();
}

} // namespace lorikeet::ui
