#pragma once

#include "engine/io/photo.hpp"
#include "engine/render/renderer.hpp"

namespace lorikeet::jobs {

struct Exported {
    std::string device;
    Warnings warnings;
};

/// Renders a photo at full size, at the depth that the format stores, and publishes `file`.
Exported export_photo(render::Renderer& renderer, const io::Photo& photo, const filters::Recipe& recipe,
                      const io::SaveOptions& options, PendingFile& file, const std::stop_token& stop = {});

} // namespace lorikeet::jobs
