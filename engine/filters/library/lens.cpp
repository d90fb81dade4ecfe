#include "engine/filters/filter.hpp"
#include "engine/filters/geometry/shader_map.hpp"
#include "engine/filters/shared_function.hpp"
#include "engine/filters/warps/lens_profile.hpp"
#include "engine/filters/warps/warp.hpp"

namespace lorikeet::shaders {
#include "filters/radial_gain.glsl"
}

namespace lorikeet::filters::library {
namespace {

LensProfile profile_for(const PlacedSettings& step) {
    io::Optics optics = step.placement.optics ? *step.placement.optics : io::Optics();
    optics.lens = step.text("name").empty() ? optics.lens : step.text("name");
    return step.flag("profile") ? LensProfile(optics, step.placement.original) : LensProfile();
}

Point middle_of(Size size) {
    return {size.width / 2.0, size.height / 2.0};
}

/// From the corrected picture to the one that the lens made, for red (0), green or blue.
Lookup lookup_for(const PlacedSettings& step, const LensProfile& profile, std::size_t color, Size size) {
    const auto unzoomed = [&](std::size_t which) -> Lookup {
        const std::array fringes{step.number("red-fringe"), 0.0, step.number("blue-fringe")};
        return [=, map = step.placement.map, middle = middle_of(step.placement.original),
                bulge = 0.15 * step.number("distortion"), stretch = 1 + 0.003 * fringes.at(which)](Point place) {
            const Point from = profile.seen_at(map.backwards(place), which) - middle;
            // Past the corners, the curve would fold over.
            const double far = std::min(from.length() / middle.length(), 1.2);
            return map.forwards(middle + from * (stretch * (1 - bulge * far * far)));
        };
    };
    const double zoom = step.flag("crop") ? zoom_to_fill(size, unzoomed(1), 1) : 1;
    return [=, own = unzoomed(color), middle = middle_of(size)](Point place) {
        return own(middle + (place - middle) * (1 / zoom));
    };
}

Operations build(const Context& step) {
    const LensProfile profile = profile_for(step);
    const Point middle = middle_of(step.placement.original);
    Operations operations;
    constexpr int points = 257;
    std::vector<float> gains;
    for (int i = 0; i < points; ++i) {
        const double far = double(i) / (points - 1);
        gains.push_back(float(profile.gain_at(middle * (1 - far)) * std::exp2(step.number("vignetting") * far * far)));
    }
    if (!step.is_mask && std::ranges::count(gains, 1.0F) < points) {
        const ShaderMap map(
            PointMap{{middle.length(), 0}, {0, middle.length()}, middle}.then(step.placement.map).inverse());
        operations.emplace_back(per_pixel<shaders::radial_gain>("radial_gain", Position{}, map.to_x, map.to_y,
                                                                make_table(std::move(gains)), points));
    }
    std::vector lookups{lookup_for(step, profile, 1, step.size)};
    if (!step.is_mask && (profile.has_fringes() || step.number("red-fringe") != 0 || step.number("blue-fringe") != 0)) {
        lookups = {lookup_for(step, profile, 0, step.size), lookups.front(), lookup_for(step, profile, 2, step.size)};
    }
    const auto moves = [&](Point place) { return (lookups.front()(place) - place).length() > 1e-3; };
    if (lookups.size() > 1 || moves({}) || moves(middle_of(step.size) * 0.5)) {
        operations.emplace_back(warp(step.size, step.size, lookups, !step.flag("crop")));
    }
    return operations;
}

Param by_hand(std::string name, double most, std::string_view unit, std::string help) {
    return number(std::move(name), {.min = -most, .max = most, .initial = 0, .neutral = 0, .unit = unit},
                  std::move(help));
}

} // namespace

Filter lens() {
    Param profile = boolean("profile", true, "Use lensfun's data for the camera and the lens that the EXIF names.");
    profile.neutral = false;
    return {
        .name = "lens",
        .title = "Lens",
        .category = Category::geometry,
        .help = "Corrects distortion, colour fringes and dark corners, from a database of lenses or by hand.",
        .params =
            {
                profile,
                text("name", "",
                     "The lens, if the EXIF does not name it. Its focal lengths and aperture mostly suffice, as in "
                     "18-55mm f/3.5-5.6."),
                by_hand("distortion", 1, "", "Positive straightens lines that bulge outwards."),
                by_hand("red-fringe", 1, "", "Shrinks the red picture against the green, at 1 by 0.3%."),
                by_hand("blue-fringe", 1, "", "The same for the blue."),
                by_hand("vignetting", 3, "EV", "Brightens the corners."),
                boolean("crop", true, "Enlarge it until no edge is empty. Otherwise what is empty is transparent."),
            },
        .build = build,
        .example = "profile=false,distortion=1,vignetting=1",
        .bend =
            [](const PlacedSettings& step, Size size) {
                const Lookup back = lookup_for(step, profile_for(step), 1, size);
                return Bend{std::bind_front(inverse_at, back), back, hash_of(back({}), back(middle_of(size) * 0.5))};
            },
        .remark =
            [](const PlacedSettings& step) {
                const LensProfile found = profile_for(step);
                return found.problem().empty()
                           ? Remark{found.name()}
                           : Remark{found.problem() + ", so only the settings by hand were used", true};
            },
    };
}

} // namespace lorikeet::filters::library
