#pragma once

#include "ui/canvas/state/frames.hpp"
#include "ui/canvas/state/viewport.hpp"
#include "ui/common/state/worker.hpp"

#include <QTimer>

namespace lorikeet::ui {

/// One side of the canvas. It renders the part of a scene that can be seen, at the scale at which it is seen.
class Layer : public QObject {
    Q_OBJECT

public:
    explicit Layer(bool counts_levels);

    /// Does nothing if that is shown already. Unless `runs_networks`, what they have not made yet is shown without
    /// them.
    void show(const Scene& scene, const Viewport& viewport, bool runs_networks);
    void clear();

    /// The newest, which may be of an earlier view. After a failure it is the last good one.
    [[nodiscard]] const Frame& frame() const { return frame_; }
    /// The whole of the same picture if that has been seen, to fill what a pan or a zoom uncovers.
    [[nodiscard]] const Frame& backdrop() const { return backdrop_; }
    [[nodiscard]] const Histogram& histogram() const { return histogram_; }
    /// How much of the frame its networks have made; nothing if that is all.
    [[nodiscard]] std::optional<double> network_progress() const { return network_progress_; }
    [[nodiscard]] bool is_busy() const { return rendering_.is_busy() || settling_.isActive(); }

    /// Where a picture of this size lies: as the viewport's own does, or within that if its shape is another.
    static QRect place_of(Size picture, const Viewport& viewport);

Q_SIGNALS:
    void requested();
    void frame_changed();
    void histogram_changed();
    /// How long the engine took for a frame, as wall time.
    void rendered(double milliseconds);
    void warned(const QString& message);
    void failed(const QString& message);

private:
    struct Order {
        Scene scene;
        double scale = 1;
        /// Without its image.
        Frame frame;
        bool runs_networks = true;
        bool allows_draft = false;

        [[nodiscard]] render::Request request(const Rect& region, std::stop_token stop) const;
    };

    void submit(const Order& order);

    // On the worker's thread.
    void fulfil(const Order& order, const std::stop_token& stop);
    void fill_in(const Order& order, const std::stop_token& stop);
    void deliver(const Order& order, const render::Rendered& made, std::optional<double> progress,
                 const std::stop_token& stop);

    void warn(const Warnings& warnings);

    bool counts_levels_;
    std::optional<Order> order_;
    Frame frame_;
    Frame backdrop_;
    Histogram histogram_{};
    std::optional<double> network_progress_;
    Warnings last_warnings_;
    /// After a draft, waits for the slider or the brush to rest.
    QTimer settling_;
    Worker rendering_;
};

} // namespace lorikeet::ui
