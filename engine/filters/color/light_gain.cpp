#include "engine/filters/color/light_gain.hpp"

#include "engine/filters/shared_function.hpp"

namespace lorikeet::shaders {
#include "filters/curved_gain.glsl"
#include "filters/linear_gain.glsl"
} // namespace lorikeet::shaders

namespace lorikeet::filters {

PixelOp light_gain(const io::Profile& profile, const std::array<float, 3>& gain) {
    const shaders::vec3 factors(gain[0], gain[1], gain[2]);
    std::optional<io::ToneCurves> curves = profile.own_curves();
    if (!curves) {
        return per_channel<shaders::linear_gain>("linear_gain", factors);
    }
    return per_channel<shaders::curved_gain>("curved_gain", sqrt(factors), make_table(std::move(curves->decode)),
                                             make_table(std::move(curves->encode)), io::ToneCurves::points);
}

} // namespace lorikeet::filters
