#include "ui/editor/state/edits.hpp"

#include "engine/core/text/text.hpp"
#include "ui/common/state/qt_text.hpp"

#include <QLockFile>

#include <ranges>

namespace lorikeet::ui {
namespace fs = std::filesystem;
namespace {

QString summary_of(const QStringList& messages) {
    return messages.size() == 1 ? messages.front()
                                : Edits::tr("%1 (and %L2 more like it)").arg(messages.front()).arg(messages.size() - 1);
}

} // namespace

Edits::Edits(QString lock_file) : lock_file_(std::move(lock_file)) {
    delay_.setSingleShot(true);
    delay_.setInterval(250);
    connect(&delay_, &QTimer::timeout, this,
            [this] { writer_.append([this](const std::stop_token&) { return write_all(); }); });
    connect(&writer_, &Worker::failed, this, &Edits::failed);
}

Edits::~Edits() {
    blockSignals(true);
    try {
        flush();
    } catch (const std::exception& error) {
        qWarning("%s", error.what());
    }
}

Edits::Unwritten Edits::unwritten_of(const fs::path& photo) const {
    const std::scoped_lock lock(mutex_);
    const auto found = unwritten_.find(photo);
    return found != unwritten_.end() ? found->second : Unwritten();
}

recipe::Edit Edits::read(const fs::path& photo) const {
    const Unwritten newer = unwritten_of(photo); // First, or it could be written between the two.
    recipe::Edit edit = newer.steps ? sidecars_.glance(photo) : sidecars_.read(photo);
    edit.marks = newer.marks.over(edit.marks);
    if (newer.steps) {
        edit.steps = *newer.steps;
        edit.problem.clear();
    }
    return edit;
}

recipe::Edit Edits::read_for_editing(const fs::path& photo) {
    const bool is_stored = !unwritten_of(photo).steps;
    recipe::Edit edit = read(photo);
    if (is_stored) {
        const std::scoped_lock lock(mutex_);
        stamps_[photo] = edit.stamp;
    }
    return edit;
}

recipe::Edit Edits::glance(const fs::path& photo) const {
    const Unwritten newer = unwritten_of(photo);
    recipe::Edit edit = sidecars_.glance(photo);
    edit.marks = newer.marks.over(edit.marks);
    return edit;
}

void Edits::change(const fs::path& photo, const std::function<void(Unwritten&)>& how) {
    const std::scoped_lock lock(mutex_);
    Unwritten& unwritten = unwritten_[photo];
    how(unwritten);
    ++unwritten.changes;
    // Writing thousands of strokes would slow the brush, so it waits for a pause, but not for ever.
    constexpr double longest_wait_ms = 400;
    if (!delay_.isActive()) {
        waiting_ = {};
    }
    if (waiting_.milliseconds() < longest_wait_ms) {
        delay_.start();
    }
}

void Edits::set_steps(const fs::path& photo, const recipe::Recipe& steps) {
    change(photo, [&](Unwritten& unwritten) { unwritten.steps = steps; });
    Q_EMIT steps_changed(photo, steps);
}

void Edits::set_marks(const fs::path& photo, const io::Marks& marks) {
    change(photo, [&](Unwritten& unwritten) { unwritten.marks = marks.over(unwritten.marks); });
    Q_EMIT marks_changed(photo, marks);
}

bool Edits::flush() {
    write_all()();
    const std::scoped_lock lock(mutex_);
    return unwritten_.empty();
}

Warnings Edits::write(const fs::path& photo) {
    std::unique_lock lock(mutex_);
    Unwritten change = unwritten_.at(photo);
    change.stamp = stamps_[photo];
    lock.unlock();
    QLockFile turn(lock_file_);
    turn.setStaleLockTime(std::chrono::seconds(1));
    turn.tryLock(std::chrono::seconds(2)); // An edit is worth more than the turn.
    const recipe::Sidecars::Written written = sidecars_.write(photo, change);
    lock.lock();
    if (change.steps) {
        stamps_[photo] = written.stamp;
    }
    if (unwritten_.at(photo).changes == change.changes) {
        unwritten_.erase(photo);
    }
    return written.notes;
}

Worker::Delivery Edits::write_all() {
    const std::scoped_lock alone(writing_);
    std::vector<fs::path> photos;
    {
        const std::scoped_lock lock(mutex_);
        std::ranges::copy(std::views::keys(unwritten_), std::back_inserter(photos));
    }
    QStringList notes;
    QStringList failures;
    for (const fs::path& photo : photos) {
        const auto tell = [&](QStringList& list, const std::string& what) {
            if (told_.insert(to_utf8(photo) + what).second) {
                list.push_back(tr("%1: %2").arg(path_text(photo.filename()), to_qt(what)));
            }
        };
        try {
            std::ranges::for_each(write(photo), std::bind_front(tell, std::ref(notes)));
        } catch (const std::exception& error) {
            tell(failures, tr("its edit could not be saved: ").toStdString() + describe(error));
        }
    }
    return [this, notes, failures] {
        if (!failures.empty()) {
            Q_EMIT failed(summary_of(failures));
        } else if (!notes.empty()) {
            Q_EMIT warned(summary_of(notes));
        }
    };
}

} // namespace lorikeet::ui
