#include "engine/filters/compositing/blend.hpp"

#include "engine/filters/shared_function.hpp"

namespace lorikeet::shaders {
#include "filters/blend.glsl"
#include "filters/transparent.glsl"
} // namespace lorikeet::shaders

namespace lorikeet::filters {

PixelOp blend(double amount, bool has_mask, bool weighs_alpha) {
    if (has_mask) {
        return per_pixel<shaders::blend>("blend", StepInput{}, amount, MaskValue{}, int(weighs_alpha));
    }
    return weighs_alpha ? per_pixel<shaders::blend>("blend", StepInput{}, amount, 1.0, 1)
                        : per_channel<shaders::blend>("blend", StepInput{}, amount, 1.0, 0);
}

PixelOp transparent() {
    PixelOp op = per_pixel<shaders::transparent>("transparent");
    op.adds_transparency = true;
    return op;
}

} // namespace lorikeet::filters
