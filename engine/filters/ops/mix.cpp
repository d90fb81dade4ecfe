#include "engine/filters/ops/mix.hpp"

#include "engine/filters/ops/shared_function.hpp"

namespace lorikeet::shaders {
#include "filters/mix_with_input.glsl"
}

namespace lorikeet::filters {

void apply_mix(Operations& operations, double amount) {
    if (amount == 1 || operations.empty()) {
        return;
    }
    if (auto* const first = std::get_if<PixelOp>(&operations.front())) {
        first->amount = float(amount);
    } else {
        operations.emplace_back(per_pixel<shaders::mix_with_input>("mix_with_input", StepInput{}, amount));
    }
}

} // namespace lorikeet::filters
