#pragma once

#include "engine/core/stopwatch.hpp"
#include "engine/recipe/sidecar.hpp"
#include "ui/common/state/worker.hpp"

#include <QTimer>

#include <set>

namespace lorikeet::ui {

/// Every photo's steps and marks. A change counts at once, and is in the photo's sidecar a moment later.
class Edits : public QObject {
    Q_OBJECT

public:
    /// Windows take turns at writing by `lock_file`.
    explicit Edits(QString lock_file);
    ~Edits() override;

    // Any thread may call these three.

    [[nodiscard]] recipe::Edit read(const std::filesystem::path& photo) const;
    /// For steps that may be changed. If the sidecar has others by then, a copy of those is kept.
    recipe::Edit read_for_editing(const std::filesystem::path& photo);
    /// Without the steps themselves.
    [[nodiscard]] recipe::Edit glance(const std::filesystem::path& photo) const;

    void set_steps(const std::filesystem::path& photo, const recipe::Recipe& steps);
    /// What `marks` does not say stays.
    void set_marks(const std::filesystem::path& photo, const io::Marks& marks);
    /// Writes now what is still to be written, and returns whether all is safe.
    bool flush();

Q_SIGNALS:
    void steps_changed(const std::filesystem::path& photo, const lorikeet::recipe::Recipe& steps);
    void marks_changed(const std::filesystem::path& photo, const lorikeet::io::Marks& marks);
    void warned(const QString& message);
    void failed(const QString& message);

private:
    struct Unwritten : recipe::EditChange {
        /// Tells whether it has changed again while it was being written.
        int changes = 0;
    };

    [[nodiscard]] Unwritten unwritten_of(const std::filesystem::path& photo) const;
    void change(const std::filesystem::path& photo, const std::function<void(Unwritten&)>& how);
    /// Returns what tells the user about it.
    Worker::Delivery write_all();
    Warnings write(const std::filesystem::path& photo);

    recipe::Sidecars sidecars_;
    QString lock_file_;
    mutable std::mutex mutex_;
    std::map<std::filesystem::path, Unwritten> unwritten_;
    /// Of the steps that this window last read for editing, or wrote.
    std::map<std::filesystem::path, std::string> stamps_;
    /// Held while files are written. It also guards `told_`.
    std::mutex writing_;
    std::set<std::string> told_;
    QTimer delay_;
    Stopwatch waiting_;
    Worker writer_;
};

} // namespace lorikeet::ui
