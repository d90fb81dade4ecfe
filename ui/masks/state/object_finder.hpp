#pragma once

#include "ui/editor/state/document.hpp"

namespace lorikeet::ui {

/// Finds objects in the open photo, in the background. It also gives a selection to every object part that has none, as
/// after a paste, so that the edit keeps it.
class ObjectFinder : public QObject {
    Q_OBJECT

public:
    enum class State : std::uint8_t { idle, needs_model, downloading, encoding, ready };
    using Answer = std::function<void(const filters::SelectionPtr&)>;

    explicit ObjectFinder(Document& document);

    [[nodiscard]] State state() const { return state_; }
    /// Of the download or the encoding, from 0 to 1.
    [[nodiscard]] double progress() const { return progress_; }
    /// For the user: what it is doing, or what it needs. Empty if neither.
    [[nodiscard]] QString status() const;
    [[nodiscard]] bool is_busy() const { return working_.is_busy() || glancing_.is_busy(); }

    /// Encodes the photo, unless that has been done or the model is missing.
    void prepare();
    void download();

    // Once it is ready.
    void find(const recipe::MaskPart& part, Answer answer);
    /// The same for the pointer's place, of which the newest wins.
    void glance(const recipe::MaskPart& part, Answer answer);
    void stop_glancing() { glancing_.cancel(); }

Q_SIGNALS:
    void changed();
    void warned(const QString& message);

private:
    void set_state(State state);
    void start_over();
    /// To be called on the worker's thread.
    OnProgress progress_reporter(const std::stop_token& stop);
    [[nodiscard]] Worker::Job job_for(const recipe::MaskPart& part, Answer answer);
    void complete_masks();

    Document& document_;
    /// One of its own, so that the preview goes on while a photo is encoded.
    std::shared_ptr<render::Engine> engine_;
    State state_ = State::idle;
    double progress_ = 0;
    QString problem_;
    Worker working_;
    Worker glancing_;
};

} // namespace lorikeet::ui
