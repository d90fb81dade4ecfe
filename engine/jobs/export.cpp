#include "engine/jobs/export.hpp"

#include <fmt/format.h>

namespace lorikeet::jobs {

Exported export_photo(render::Renderer& renderer, const io::Photo& photo, const filters::Recipe& recipe,
                      const io::SaveOptions& options, PendingFile& file, const OnProgress& on_render) {
    if (filters::reads_file(recipe, file.destination())) {
        throw FileError(file.destination(), "is read by one of the steps, and inputs are never replaced");
    }
    const Image& pixels = photo.picture.pixels;
    io::check_fits(options.format, render::output_size(recipe, pixels.size()), file.destination());
    const Depth depth = io::stored_depth(options.format, pixels.depth());
    render::Rendered rendered =
        renderer.render(photo.picture, recipe, {.depth = depth, .stop = options.stop, .on_progress = on_render});
    throw_if_stopped(options.stop);

    Exported result{std::move(rendered.device), std::move(rendered.warnings)};
    if (depth != pixels.depth()) {
        result.warnings.push_back(fmt::format("its depth was reduced to what {} holds", io::info(options.format).name));
    }
    const Warnings lost = io::save_photo(rendered.picture, photo.origin, options, file);
    result.warnings.insert(result.warnings.end(), lost.begin(), lost.end());
    return result;
}

} // namespace lorikeet::jobs
