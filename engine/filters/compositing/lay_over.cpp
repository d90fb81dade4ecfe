#include "engine/filters/compositing/lay_over.hpp"

#include "engine/filters/cpu/opencv.hpp"
#include "engine/filters/shared_function.hpp"

namespace lorikeet::shaders {
#include "filters/overlay.glsl"
}

namespace lorikeet::filters {
namespace {

/// Premultiplied floats in the photo's colours.
TableData prepare(const io::Picture& picture, const io::Profile& profile, Size size) {
    const bool alike = picture.profile == profile || (picture.profile.is_like_srgb() && profile.is_like_srgb());
    const Image pixels = alike ? picture.pixels : io::convert_pixels(picture.pixels, picture.profile, profile);
    cv::Mat_<cv::Vec4f> floats;
    as_mat(pixels).convertTo(floats, CV_32F, with_sample_type(pixels.depth(), []<class Sample>(Sample) {
                                 return 1.0 / full_scale<Sample>;
                             }));
    for (cv::Vec4f& pixel : floats) {
        pixel = pixel.mul({pixel[3], pixel[3], pixel[3], 1});
    }
    std::vector<float> table(4 * std::size_t(size.area()));
    cv::resize(floats, cv::Mat(size.height, size.width, CV_32FC4, table.data()), {size.width, size.height}, 0, 0,
               cv::INTER_AREA);
    return make_table(std::move(table));
}

} // namespace

Param corner_param() {
    return choice("corner", {"bottom-right", "bottom-left", "top-right", "top-left", "center"}, "Where it goes.");
}

Param margin_param() {
    return number("margin", {.min = 0, .max = 0.5, .initial = 0.02},
                  "The gap to the edges, as a share of the photo's shorter side.");
}

PixelOp lay_over(const Context& step, const io::Picture& picture, double scale) {
    const Size own = picture.pixels.size();
    const Size extent = own.scaled(scale);
    // Shrinking is done once, here; the shader enlarges.
    const Size stored = scale < 1 ? extent : own;

    const std::string& corner = step.text("corner");
    const int margin = round_to_int(step.number("margin") * std::min(step.size.width, step.size.height));
    const auto place = [&](int spare, bool at_start) {
        const int gap = corner == "center" ? divide_up(spare, 2) : std::min(margin, spare);
        return float(at_start ? gap : spare - gap);
    };
    return per_pixel<shaders::overlay>(
        "overlay", Position{},
        shaders::vec2(place(step.size.width - extent.width, corner.ends_with("left")),
                      place(step.size.height - extent.height, corner.starts_with("top"))),
        shaders::vec2(float(extent.width), float(extent.height)), prepare(picture, step.profile, stored),
        shaders::vec2(float(stored.width - 1), float(stored.height - 1)),
        shaders::vec2(float(stored.width) / float(extent.width), float(stored.height) / float(extent.height)),
        step.number("opacity"));
}

} // namespace lorikeet::filters
