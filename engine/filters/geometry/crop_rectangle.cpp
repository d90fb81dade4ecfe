#include "engine/filters/geometry/crop_rectangle.hpp"

#include "engine/core/error.hpp"
#include "engine/core/image/image.hpp"

#include <fmt/format.h>

namespace lorikeet::filters {

Rect crop_rectangle(const Settings& settings, Size input) {
    const auto length = [&](std::string_view name) {
        return settings.integer(name) > 0 ? settings.integer(name) : max_side;
    };
    const Rect asked{settings.integer("x"), settings.integer("y"), length("width"), length("height")};
    if (asked.x >= input.width || asked.y >= input.height) {
        throw Error(fmt::format("the corner ({}, {}) is outside the picture, which is {} x {}", asked.x, asked.y,
                                input.width, input.height));
    }
    const Rect rect = asked.clamped(Rect::of(input));
    double aspect = settings.number("aspect");
    if (aspect == 0) {
        return rect;
    }
    if (settings.flag("follow-orientation") && (aspect < 1) != (rect.width < rect.height)) {
        aspect = 1 / aspect;
    }
    const int width = round_to_int(std::clamp<double>(rect.height * aspect, 1, rect.width));
    const int height = round_to_int(std::clamp<double>(rect.width / aspect, 1, rect.height));
    return {rect.x + (rect.width - width) / 2, rect.y + (rect.height - height) / 2, width, height};
}

} // namespace lorikeet::filters
