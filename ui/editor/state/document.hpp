#pragma once

#include "engine/io/photo.hpp"
#include "ui/editor/state/edits.hpp"
#include "ui/editor/state/photo_cache.hpp"
#include "ui/editor/state/step_stack.hpp"

namespace lorikeet::ui {

/// All that a background job needs, unaffected by what the user does next.
struct Snapshot {
    std::shared_ptr<render::Engine> engine;
    std::shared_ptr<const io::Photo> photo;
    recipe::Recipe recipe;
};

/// The open photo, its steps, and the device that runs them.
class Document : public QObject {
    Q_OBJECT

public:
    Document(const DeviceSettings& device, Edits& edits);

    Device& device() { return device_; }
    Edits& edits() { return edits_; }
    StepStack& steps() { return steps_; }
    PhotoCache& cache() { return cache_; }
    /// Null until one is open.
    [[nodiscard]] const io::Photo* photo() const { return photo_.get(); }
    /// Null unless it is RAW data.
    [[nodiscard]] const io::Sensor* sensor() const { return photo_ ? photo_->picture.sensor.get() : nullptr; }
    /// Only a name, for a photo that came from no file.
    [[nodiscard]] const std::filesystem::path& file() const { return file_; }
    [[nodiscard]] Snapshot snapshot() const { return {device_.engine(), photo_, steps_.recipe()}; }

    /// The steps that it opens with if it has no edit.
    [[nodiscard]] const recipe::Recipe& blank() const;

    /// With its own steps. If it fails, the photo that was open stays open.
    void open(const std::filesystem::path& file);
    void open_sample();
    /// A picture that exists nowhere else. `read` runs in the background.
    void open_unsaved(std::function<io::Photo()> read);
    [[nodiscard]] bool is_opening() const { return loading_.is_busy(); }

    /// Whether a photo that has no edit gets the steps of the one before.
    void set_keeps_steps(bool keeps) { keeps_steps_ = keeps; }

    /// Steps that have no sidecar to go to and were neither exported nor saved as a preset, or a pasted picture that
    /// was not exported.
    [[nodiscard]] bool has_unsaved_work() const;
    /// Without a photo, only the steps were saved.
    void mark_saved(const Snapshot& saved);

Q_SIGNALS:
    void opened();
    /// The photo, the steps or the device.
    void changed();
    /// Any of the questions above may have another answer.
    void state_changed();
    void warned(const QString& message);
    void failed(const QString& message);

private:
    using PhotoPtr = std::shared_ptr<const io::Photo>;

    void load(const std::filesystem::path& name, std::function<PhotoPtr()> read, bool is_unsaved);
    void show(const std::filesystem::path& name, PhotoPtr photo, const recipe::Edit& edit);
    void store(const std::filesystem::path& photo, const recipe::Recipe& steps);
    void follow(const std::filesystem::path& photo, const recipe::Recipe& steps);

    Device device_;
    Edits& edits_;
    StepStack steps_;
    PhotoCache cache_{device_};
    std::shared_ptr<const io::Photo> photo_;
    std::filesystem::path file_;
    bool photo_is_unsaved_ = false;
    recipe::Recipe saved_steps_;
    bool keeps_steps_ = false;
    /// While the photo and the steps do not belong together yet.
    bool is_switching_ = false;
    std::filesystem::path asked_for_;
    Worker loading_;
};

} // namespace lorikeet::ui
