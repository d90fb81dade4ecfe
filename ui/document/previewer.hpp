#pragma once

#include "engine/render/renderer.hpp"

#include <QImage>

namespace lorikeet::ui {

/// Makes the picture on the canvas: the whole result, no larger than the viewport, in sRGB. For one thread.
class Previewer {
public:
    explicit Previewer(render::Renderer& renderer) : renderer_(renderer) {}

    struct Preview {
        QImage image;
        Size full_size;
        Warnings warnings;
    };

    Preview render(const io::Picture& source, const filters::Recipe& recipe, Size viewport,
                   const std::stop_token& stop);

private:
    render::Renderer& renderer_;
    /// The source at the last scale, kept so that a slider does not reduce it again.
    Image reduced_;
    Image reduced_from_;
};

} // namespace lorikeet::ui
