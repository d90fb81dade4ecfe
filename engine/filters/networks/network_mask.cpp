#include "engine/filters/networks/network_mask.hpp"

#include "engine/filters/shared_function.hpp"

#include <algorithm>

namespace lorikeet::shaders {
#include "filters/stretched_mask.glsl"
}

namespace lorikeet::filters {

bool holds_logits(const nn::PictureJob& job, std::span<const float> mask) {
    // A network that makes shares overshoots them by far less.
    const auto [lowest, highest] = std::ranges::minmax(mask);
    return job.has_logits.value_or(lowest < -0.25F || (lowest > 0.01F && highest > 1.5F));
}

PixelOp stretched_mask(const nn::PictureJob& job, const nn::Tensor& mask, Size picture) {
    const std::span<const float> all = mask.floats();
    const bool has_logits = holds_logits(job, all);
    const Size size{int(mask.shape[3]), int(mask.shape[2])};
    // Of two channels, the first is the background. The softmax of two is the sigmoid of their difference.
    std::vector<float> plane(all.end() - size.area(), all.end());
    if (has_logits && mask.shape[1] == 2) {
        std::ranges::transform(plane, all, plane.begin(), std::minus());
    }
    const shaders::vec2 ratio(float(size.width) / float(picture.width), float(size.height) / float(picture.height));
    return per_pixel<shaders::stretched_mask>("stretched_mask", Position{}, ratio, make_table(std::move(plane)),
                                              size.width, size.height, int(has_logits));
}

} // namespace lorikeet::filters
