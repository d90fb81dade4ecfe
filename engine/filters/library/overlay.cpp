#include "engine/filters/compositing/lay_over.hpp"
#include "engine/io/photo.hpp"

namespace lorikeet::filters::library {
namespace {

struct OverlayFile : Attachment {
    io::Picture picture;
};

std::shared_ptr<const Attachment> load(const std::filesystem::path& path) {
    auto loaded = std::make_shared<OverlayFile>();
    loaded->picture = io::load_photo(path).picture;
    return loaded;
}

Operations build(const Context& step) {
    const io::Picture& picture = step.attached<OverlayFile>().picture;
    const Size own = picture.pixels.size();
    const double scale =
        step.number("size") * std::min(double(step.size.width) / own.width, double(step.size.height) / own.height);
    return {lay_over(step, picture, scale)};
}

} // namespace

Filter overlay() {
    return {
        .name = "overlay",
        .title = "Overlay",
        .category = Category::effect,
        .help = "Lays an image, such as a watermark, over the photo.",
        .params =
            {
                file("The image."),
                corner_param(),
                number("size", {.min = 0.01, .max = 1, .initial = 0.2},
                       "It is scaled to fit this share of the photo's width and height."),
                margin_param(),
                number("opacity", {.min = 0, .max = 1, .initial = 1, .neutral = 0}, "1 is as opaque as the file is."),
            },
        .build = build,
        .example = "size=0.4",
        .load = load,
    };
}

} // namespace lorikeet::filters::library
