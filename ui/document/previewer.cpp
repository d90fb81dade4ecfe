#include "ui/document/previewer.hpp"

namespace lorikeet::ui {

Previewer::Preview Previewer::render(const io::Picture& source, const filters::Recipe& recipe, Size viewport,
                                     const std::stop_token& stop) {
    const Size full_size = render::output_size(recipe, source.pixels.size());
    render::Request request{
        .scale = std::min({1.0, double(viewport.width) / full_size.width, double(viewport.height) / full_size.height}),
        .priority = Priority::preview,
        .stop = stop,
    };
    if (request.scale < 1) {
        if (reduced_from_.empty() || &reduced_from_.block() != &source.pixels.block() ||
            reduced_.size() != source.pixels.size().scaled(request.scale)) {
            reduced_ = renderer_.render(source, {}, request).picture.pixels;
            reduced_from_ = source.pixels;
        }
        request.reduced = reduced_;
    } else {
        reduced_ = reduced_from_ = {};
    }
    request.depth = Depth::u8;
    // Only the result goes in the device's memory: what is kept must outlast a lost device.
    request.allocator = renderer_.choice().backend == render::Backend::gpu ? renderer_.host_pool() : nullptr;
    filters::Recipe for_display = recipe;
    for_display.push_back(filters::Step::parse("convert-profile"));
    const render::Rendered rendered = renderer_.render(source, for_display, request);
    const Image& pixels = rendered.picture.pixels;
    const QImage image = QImage(pixels.row<const uchar>(0), pixels.width(), pixels.height(), qsizetype(pixels.stride()),
                                QImage::Format_RGBA8888)
                             .convertToFormat(pixels.opaque() ? QImage::Format_RGB32 : QImage::Format_ARGB32);
    return {image, full_size, rendered.warnings};
}

} // namespace lorikeet::ui
