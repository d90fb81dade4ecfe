#pragma once

#include "engine/render/engine.hpp"

#include <QImage>

namespace lorikeet::ui {

/// How many pixels have each level of red, green and blue.
using Histogram = std::array<std::array<int, 256>, 3>;

constexpr QColor clipped_shadow(40, 110, 255);
constexpr QColor clipped_highlight(255, 40, 40);

/// A part of a picture, ready to paint.
struct Frame {
    QImage image;
    /// Where it lies in the picture at the scale of the render, and that picture's size.
    Rect region;
    Size scaled;
    Size full_size;

    [[nodiscard]] bool is_whole() const { return region == Rect::of(scaled); }
};

/// A picture that the canvas can show, and all that it takes to make it. Any thread may use a copy.
struct Scene {
    std::shared_ptr<render::Engine> engine;
    io::Picture source;
    recipe::Recipe recipe;
    /// If set, the picture is a heat map of where `source` differs from this.
    Image compared_with;
    io::Profile display;
    std::optional<std::size_t> edited;
    /// Whether pixels that have a channel at black or at white are painted over.
    bool shows_clipping = false;

    [[nodiscard]] bool looks_like(const Scene& other) const;
    /// Throws an Error if the steps do not fit the picture.
    [[nodiscard]] Size size() const { return render::output_size(recipe, source.pixels.size()); }
    /// Whether a step measures what a network makes, so that no part is ready before all of it is.
    [[nodiscard]] bool measures_a_network() const;
    /// With a plain enlargement in place of each network.
    [[nodiscard]] Scene without_networks() const;

    [[nodiscard]] render::Rendered render(const render::Request& request) const;
    /// Nothing if a network has not made that part yet.
    [[nodiscard]] std::optional<render::Rendered> render_without_networks(const render::Request& request) const;
    /// For the screen, of what has been rendered in 8 bits.
    [[nodiscard]] QImage image_of(const io::Picture& picture) const;
    /// Of the whole picture. `shown` is counted instead if it is the whole, or if a network has not made the rest.
    [[nodiscard]] Histogram histogram(const Image& shown, bool is_whole, bool is_draft,
                                      const std::stop_token& stop) const;
};

} // namespace lorikeet::ui
