#include "engine/filters/filter.hpp"
#include "engine/filters/geometry/remap.hpp"
#include "engine/filters/shared_function.hpp"

#include <numbers>

namespace lorikeet::shaders {
#include "filters/rotate.glsl"
}

namespace lorikeet::filters::library {
namespace {

struct Turn {
    double cosine;
    double sine;

    explicit Turn(double degrees)
        : cosine(std::cos(degrees * std::numbers::pi / 180)), sine(std::sin(degrees * std::numbers::pi / 180)) {}

    [[nodiscard]] bool is_sideways() const { return std::abs(sine) > std::abs(cosine); }
};

Size output_size(const Settings& settings, Size input) {
    const double degrees = settings.number("degrees");
    const Turn turn(degrees);
    const Size upright = turn.is_sideways() ? Size{input.height, input.width} : input;
    if (std::fmod(degrees, 90) == 0) {
        return upright;
    }
    const auto bounds = [&](Size size) {
        return std::pair(size.width * std::abs(turn.cosine) + size.height * std::abs(turn.sine),
                         size.width * std::abs(turn.sine) + size.height * std::abs(turn.cosine));
    };
    if (settings.flag("crop")) {
        const auto [width, height] = bounds(upright);
        const double scale = std::min(input.width / width, input.height / height);
        return {std::max(int(upright.width * scale), 1), std::max(int(upright.height * scale), 1)};
    }
    const auto [width, height] = bounds(input);
    check_size(std::ceil(width), std::ceil(height));
    return {int(std::ceil(width)), int(std::ceil(height))};
}

Operations quarter_turns(const Context& step, int quarters) {
    const Size size = step.output_size;
    return {remap(size, quarters == 1 || quarters == 2 ? mirrored(size.width) : shifted(0),
                  quarters >= 2 ? mirrored(size.height) : shifted(0), quarters % 2 == 1)};
}

/// `length` places, `dx` and `dy` apart, around (x, y); see shaders/filters/rotate.glsl.
TableData line_of_places(int length, double x, double y, double dx, double dy) {
    std::vector<float> table;
    for (int i = 0; i < length; ++i) {
        const double u = x + (i - (length - 1) / 2.0) * dx;
        const double v = y + (i - (length - 1) / 2.0) * dy;
        table.insert(table.end(),
                     {float(std::floor(u)), float(std::floor(v)), float(u - std::floor(u)), float(v - std::floor(v))});
    }
    return make_table(std::move(table));
}

Operations build(const Context& step) {
    const double degrees = step.number("degrees");
    if (std::fmod(degrees, 90) == 0) {
        return quarter_turns(step, int(degrees / 90 + 4) % 4);
    }
    const Turn turn(degrees);
    const TableData columns = line_of_places(step.output_size.width, (step.size.width - 1) / 2.0,
                                             (step.size.height - 1) / 2.0, turn.cosine, -turn.sine);
    const TableData rows = line_of_places(step.output_size.height, 0, 0, turn.sine, turn.cosine);
    const auto reads = [=](const Rect& rect) {
        Rect bounds;
        for (const auto y : {std::size_t(rect.y), std::size_t(rect.bottom() - 1)}) {
            for (const auto x : {std::size_t(rect.x), std::size_t(rect.right() - 1)}) {
                // The fractions may carry one more.
                bounds = bounds.united({int((*columns)[4 * x] + (*rows)[4 * y]) - 1,
                                        int((*columns)[4 * x + 1] + (*rows)[4 * y + 1]) - 1, 6, 6});
            }
        }
        return bounds;
    };
    // A cropped result has no edge to fade, though rounding may take a preview's corner a little past it.
    const bool cropped = step.flag("crop");
    return {gathering<shaders::rotate>(
        "rotate", {.size = step.output_size, .reads = reads, .adds_transparency = !cropped, .cost = 250}, columns, rows,
        shaders::vec2(float(step.size.width), float(step.size.height)), int(cropped))};
}

} // namespace

Filter rotate() {
    return {
        .name = "rotate",
        .title = "Rotate",
        .category = Category::geometry,
        .help = "Turns the photo clockwise: exactly at multiples of 90 degrees, otherwise with cubic interpolation.",
        .params =
            {
                with_role(Role::turn,
                          number("degrees", {.min = -360, .max = 360, .initial = 90, .neutral = 0, .unit = "°"},
                                 "Negative turns it the other way.")),
                with_role(
                    Role::trims_corners,
                    boolean("crop", false,
                            "Keep the largest part of the same shape that has no empty corners, as when straightening. "
                            "Otherwise the corners are transparent.")),
            },
        .build = build,
        .example = "degrees=12",
        .output_size = output_size,
        .point_map =
            [](const Settings& settings, Size input, Size output) {
                const Turn turn(settings.number("degrees"));
                return PointMap::about_middle({turn.cosine, turn.sine}, {-turn.sine, turn.cosine}, input, output);
            },
    };
}

} // namespace lorikeet::filters::library
