#include "ui/canvas/state/layer.hpp"

#include "engine/core/text/text.hpp"
#include "ui/common/state/qt_text.hpp"

#include <QPainter>

namespace lorikeet::ui {
namespace {

/// The part of a picture of the size `scaled` that can be seen when it is painted at `place`.
Rect visible_part(Size scaled, const QRect& place, QSize pane) {
    const QRect seen = place.intersected({{}, pane}).translated(-place.topLeft());
    const double across = double(scaled.width) / place.width();
    const double down = double(scaled.height) / place.height();
    return Rect::between(int(seen.x() * across), int(seen.y() * down),
                         int(std::ceil((seen.x() + seen.width()) * across)),
                         int(std::ceil((seen.y() + seen.height()) * down)))
        .clamped(Rect::of(scaled));
}

std::vector<Rect> tiles_of(const Rect& region, int side) {
    std::vector<Rect> tiles;
    for (int y = region.y; y < region.bottom(); y += side) {
        for (int x = region.x; x < region.right(); x += side) {
            tiles.push_back(Rect{x, y, side, side}.clamped(region));
        }
    }
    return tiles;
}

} // namespace

Layer::Layer(bool counts_levels) : counts_levels_(counts_levels) {
    settling_.setSingleShot(true);
    settling_.setInterval(120);
    connect(&settling_, &QTimer::timeout, this, [this] {
        if (order_) {
            order_->allows_draft = false;
            submit(*order_);
        }
    });
    connect(&rendering_, &Worker::failed, this, [this](const QString& message) {
        network_progress_.reset();
        Q_EMIT frame_changed();
        Q_EMIT failed(message);
    });
}

QRect Layer::place_of(Size picture, const Viewport& viewport) {
    const QRect whole = viewport.place();
    if (picture == viewport.picture()) {
        return whole;
    }
    const Size size =
        picture.scaled(std::min(double(whole.width()) / picture.width, double(whole.height()) / picture.height));
    return {whole.x() + (whole.width() - size.width) / 2, whole.y() + (whole.height() - size.height) / 2, size.width,
            size.height};
}

void Layer::show(const Scene& scene, const Viewport& viewport, bool runs_networks) {
    const Size size = scene.size();
    const QRect place = place_of(size, viewport);
    const double scale =
        std::min(1.0, size == viewport.picture() ? viewport.zoom() : double(place.width()) / size.width);
    const Frame frame{{}, visible_part(size.scaled(scale), place, viewport.pane()), size.scaled(scale), size};
    if (!order_ || !order_->scene.looks_like(scene)) {
        backdrop_ = {};
    } else if (order_->scale == scale && order_->frame.region == frame.region &&
               order_->runs_networks == runs_networks) {
        return;
    }
    submit(order_.emplace(Order{scene, scale, frame, runs_networks, scene.edited.has_value()}));
}

void Layer::submit(const Order& order) {
    settling_.stop();
    Q_EMIT requested();
    rendering_.submit([this, order](const std::stop_token& stop) {
        fulfil(order, stop);
        return nullptr;
    });
}

void Layer::clear() {
    rendering_.cancel();
    settling_.stop();
    order_.reset();
    frame_ = backdrop_ = {};
    network_progress_.reset();
    last_warnings_.clear();
}

render::Request Layer::Order::request(const Rect& region, std::stop_token stop) const {
    return {.scale = scale, .region = region, .depth = Depth::u8, .stop = std::move(stop)};
}

void Layer::fulfil(const Order& order, const std::stop_token& stop) {
    render::Request request = order.request(order.frame.region, stop);
    request.allows_draft = order.allows_draft;
    if (const auto made = order.scene.render_without_networks(request)) {
        deliver(order, *made, {}, stop);
    } else {
        fill_in(order, stop);
    }
}

void Layer::fill_in(const Order& order, const std::stop_token& stop) {
    const Rect& region = order.frame.region;
    render::Rendered draft = order.scene.without_networks().render(order.request(region, stop));
    const int side = std::clamp(int(320.0 * order.frame.scaled.width / order.scene.source.pixels.width()), 48, 512);
    const std::vector<Rect> tiles = tiles_of(region, side);
    std::vector<Rect> missing;
    for (const Rect& tile : tiles) {
        if (const auto known = order.scene.render_without_networks(order.request(tile, stop))) {
            const Image& made = known->picture.pixels;
            copy_pixels(made, draft.picture.pixels.part(tile.moved(-region.x, -region.y)));
            draft.picture.pixels.set_opaque(draft.picture.pixels.opaque() && made.opaque());
        } else {
            missing.push_back(tile);
        }
    }
    std::size_t done = tiles.size() - missing.size();
    deliver(order, draft, double(done) / double(tiles.size()), stop);
    if (!order.runs_networks) {
        return;
    }
    if (done == 0 && order.scene.measures_a_network()) {
        render::Request whole = order.request(region, stop);
        whole.on_progress = [&](double share) {
            rendering_.post(stop, [this, share] {
                network_progress_ = std::max(network_progress_.value_or(0), share);
                Q_EMIT frame_changed();
            });
        };
        deliver(order, order.scene.render(whole), {}, stop);
        return;
    }
    for (const Rect& tile : missing) {
        const render::Rendered made = order.scene.render(order.request(tile, stop));
        rendering_.post(stop, [this, patch = order.scene.image_of(made.picture), warnings = made.warnings,
                               at = QPoint(tile.x - region.x, tile.y - region.y),
                               progress = double(++done) / double(tiles.size())] {
            if (patch.hasAlphaChannel()) {
                frame_.image.convertTo(patch.format());
            }
            QPainter painter(&frame_.image);
            painter.setCompositionMode(QPainter::CompositionMode_Source);
            painter.drawImage(at, patch);
            network_progress_ = progress;
            Q_EMIT frame_changed();
            warn(warnings);
        });
    }
    deliver(order, order.scene.render(order.request(region, stop)), {}, stop);
}

void Layer::deliver(const Order& order, const render::Rendered& made, std::optional<double> progress,
                    const std::stop_token& stop) {
    Frame frame = order.frame;
    frame.image = order.scene.image_of(made.picture);
    rendering_.post(stop, [this, frame, progress, scene = order.scene, is_draft = made.is_draft,
                           outcome = static_cast<const render::Outcome&>(made)] {
        frame_ = frame;
        const bool is_current = order_ && order_->scene.looks_like(scene);
        if (is_current && is_draft) {
            settling_.start();
        } else if (is_current && frame.is_whole() && !progress) {
            backdrop_ = frame;
        }
        network_progress_ = progress;
        Q_EMIT rendered(outcome.wall_ms);
        Q_EMIT frame_changed();
        warn(outcome.warnings);
    });
    if (counts_levels_ && order.scene.compared_with.empty()) {
        rendering_.post(
            stop, [this, counts = order.scene.histogram(made.picture.pixels, frame.is_whole(), made.is_draft, stop)] {
                histogram_ = counts;
                Q_EMIT histogram_changed();
            });
    }
}

void Layer::warn(const Warnings& warnings) {
    // Each frame and each tile would say the same again.
    if (!warnings.empty() && (last_warnings_.empty() || warnings.front() != last_warnings_.front())) {
        last_warnings_ = warnings;
        Q_EMIT warned(to_qt(warnings.front()));
    }
}

} // namespace lorikeet::ui
