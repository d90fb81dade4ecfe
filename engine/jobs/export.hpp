#pragma once

#include "engine/io/photo.hpp"
#include "engine/render/renderer.hpp"

namespace lorikeet::jobs {

struct Exported {
    std::string device;
    Warnings warnings;
};

/// Renders a photo at full size, at the depth that the format stores, and publishes `file`. The options' stop
/// token also stops the render.
Exported export_photo(render::Renderer& renderer, const io::Photo& photo, const filters::Recipe& recipe,
                      const io::SaveOptions& options, PendingFile& file, const OnProgress& on_render = {});

} // namespace lorikeet::jobs
