#include "engine/filters/filter.hpp"
#include "engine/filters/warps/viewpoint.hpp"
#include "engine/filters/warps/warp.hpp"

namespace lorikeet::filters::library {
namespace {

Bend bend(const PlacedSettings& step, Size size) {
    const Bend turn = Viewpoint{step.number("vertical"), step.number("horizontal"), step.number("degrees")}.bend(size);
    const double zoom = step.flag("crop") ? zoom_to_fill(size, turn.backwards, 1) : 1;
    return turn.then(Bend::of(PointMap::about_middle({zoom, 0}, {0, zoom}, size, size)));
}

Param angle(Role role, std::string name, std::string help) {
    return with_role(
        role,
        number(std::move(name),
               {.min = -Viewpoint::most_tilt, .max = Viewpoint::most_tilt, .initial = 0, .neutral = 0, .unit = "°"},
               std::move(help)));
}

} // namespace

Filter perspective() {
    return {
        .name = "perspective",
        .title = "Perspective",
        .category = Category::geometry,
        .help = "Makes lines parallel that converge because the camera was tilted. The angles are true for a lens of "
                "28 mm.",
        .params =
            {
                angle(Role::tilt_up, "vertical", "How far the camera looked up. Positive widens the top."),
                angle(Role::tilt_across, "horizontal",
                      "How far it looked to the right. Positive enlarges the right side."),
                angle(Role::turn, "degrees", "Turns it clockwise first."),
                boolean("crop", true, "Enlarge it until no edge is empty. Otherwise what is empty is transparent."),
            },
        .build = [](const Context& step) -> Operations {
            return {warp(step.size, step.size, {bend(step, step.size).backwards}, !step.flag("crop"))};
        },
        .example = "vertical=20",
        .bend = bend,
    };
}

} // namespace lorikeet::filters::library
