#include "engine/core/threads/parallel.hpp"
#include "engine/filters/filter.hpp"
#include "engine/filters/geometry/shader_map.hpp"
#include "engine/filters/healing/survey.hpp"
#include "engine/filters/shared_function.hpp"

namespace lorikeet::shaders {
#include "filters/heal.glsl"
}

namespace lorikeet::filters::library {
namespace {

std::vector<Patch> patches_of(const Settings& settings) {
    return PatchLists{settings.list("spots"), settings.list("sources")}.patches();
}

/// Patches keep their shape through a bend, which only moves and scales each. So they are laid out by the rest of the
/// placement, from where they would have to be without it.
std::vector<Patch> unbent(std::vector<Patch> patches, const Placement& placement) {
    const auto moved = [&](Point fraction) {
        return placement.from_fractions().backwards(placement.place_of(placement.in_sides(fraction)));
    };
    for (Patch& patch : placement.bend ? std::span(patches) : std::span<Patch>()) {
        const auto reach = [&](Point step) {
            const Point half = placement.in_fractions(step);
            return placement.in_sides(moved(patch.path.front() + half) - moved(patch.path.front() - half)).length() / 2;
        };
        patch.radius = std::clamp((reach({patch.radius, 0}) + reach({0, patch.radius})) / 2, 1e-6, 1.0);
        std::ranges::transform(patch.path, patch.path.begin(), moved);
        patch.source = patch.source ? std::optional(moved(*patch.source)) : std::nullopt;
    }
    return patches;
}

/// The patches as heal.glsl has them, but with the steps to their sources in sides, which suits any scale.
std::vector<float> measure(const PlacedSettings& settings, const Image& picture) {
    const std::vector<Patch> patches = unbent(patches_of(settings), settings.placement);
    const PatchSurvey survey(picture, settings.placement, patches, settings.number("softness"));
    std::vector<std::vector<double>> entries(patches.size());
    parallel_for(int(patches.size()), [&](int i) {
        const Point step = survey.step_to_source(i);
        const auto rim = settings.text("mode") == "heal" ? survey.rim(i, step) : std::vector<PatchSurvey::RimPoint>();
        std::vector<double>& entry = entries[i];
        entry = {step.x,
                 step.y,
                 patches[i].radius,
                 survey.outer_radius(i),
                 double(patches[i].path.size()),
                 double(rim.size())};
        for (const Point& point : survey.path(i)) {
            entry.insert(entry.end(), {point.x, point.y});
        }
        for (const auto& [place, difference] : rim) {
            entry.insert(entry.end(), {place.x, place.y, difference.r, difference.g, difference.b});
        }
    });
    std::vector<float> table;
    for (const std::vector<double>& entry : entries) {
        table.insert(table.end(), entry.begin(), entry.end());
    }
    return table;
}

/// A patch in the picture that is being rendered.
struct Placed {
    std::size_t start = 0;
    Rect bounds;
    int step_x = 0;
    int step_y = 0;
};

/// Also turns the table's steps into pixels. Patches that are out of the picture are left out.
std::vector<Placed> place_patches(std::vector<float>& table, const Context& step) {
    const Placement& frame = step.placement;
    const PointMap map = frame.from_sides();
    std::vector<Placed> all;
    for (std::size_t start = 0; start < table.size();) {
        const std::span<float> entry = std::span(table).subspan(start);
        const Point pixels = PointMap{map.across, map.down}.forwards({entry[0], entry[1]});
        Placed placed{start, {}, round_to_int(pixels.x), round_to_int(pixels.y)};
        entry[0] = float(placed.step_x);
        entry[1] = float(placed.step_y);
        const auto points = std::size_t(entry[4]);
        for (std::size_t i = 0; i < points; ++i) {
            const Point point = map.forwards({entry[6 + 2 * i], entry[7 + 2 * i]});
            placed.bounds = placed.bounds.united(pixels_around(point, point, frame.reach_of(entry[3])).grown(1, 1));
        }
        placed.bounds = placed.bounds.intersected(Rect::of(step.size));
        if (!placed.bounds.empty()) {
            all.push_back(placed);
        }
        start += 6 + 2 * points + 5 * std::size_t(entry[5]);
    }
    return all;
}

std::vector<float> lists_by_cell(const std::vector<Placed>& patches, int side, Size cells) {
    std::vector<std::vector<float>> lists(cells.area());
    for (const Placed& patch : patches) {
        for (int row = patch.bounds.y / side; row * side < patch.bounds.bottom(); ++row) {
            for (int column = patch.bounds.x / side; column * side < patch.bounds.right(); ++column) {
                lists[row * cells.width + column].push_back(float(patch.start));
            }
        }
    }
    std::vector<float> table(lists.size() + 1, float(lists.size() + 1));
    for (std::size_t cell = 0; cell < lists.size(); ++cell) {
        table.insert(table.end(), lists[cell].begin(), lists[cell].end());
        table[cell + 1] = float(table.size());
    }
    return table;
}

Operations build(const Context& step) {
    std::vector<float> table = *step.statistics;
    const std::vector<Placed> patches = place_patches(table, step);
    if (patches.empty()) {
        return {};
    }
    const auto reads = [patches](const Rect& rect) {
        Rect all = rect;
        for (const Placed& patch : patches) {
            all = all.united(patch.bounds.intersected(rect).moved(patch.step_x, patch.step_y));
        }
        return all;
    };
    const int side = divide_up(std::max(step.size.width, step.size.height), 64);
    const Size cells{divide_up(step.size.width, side), divide_up(step.size.height, side)};
    const ShaderMap map(step.placement.from_sides().inverse());
    AreaOp op = gathering<shaders::heal>("heal", {.size = step.size, .reads = reads, .weighs_alpha = false, .cost = 20},
                                         map.to_x, map.to_y, make_table(std::move(table)),
                                         make_table(lists_by_cell(patches, side, cells)), side, cells.width);
    // Its loops do not vectorise, so the CPU runs it only where there are patches.
    op.cpu = [patches, everywhere = op.cpu](const Planes& in, const Planes& out) {
        const Rect& rect = out.rect();
        for (int i = 0; i < rect.height * out.channels(); ++i) {
            const int y = rect.y + i / out.channels();
            std::copy_n(in.at(i % out.channels(), rect.x, y), rect.width, out.row(i % out.channels(), y));
        }
        std::vector<Rect> parts;
        std::int64_t area = 0;
        for (const Placed& patch : patches) {
            if (const Rect part = patch.bounds.intersected(rect); !part.empty()) {
                area += parts.emplace_back(part).area();
            }
        }
        for (const Rect& part : area > rect.area() ? std::vector{rect} : parts) {
            everywhere(in, out.part(part));
        }
    };
    return {op};
}

} // namespace

Filter heal() {
    return {
        .name = "heal",
        .title = "Heal",
        .category = Category::detail,
        .help =
            "Covers spots and short strokes with texture from nearby, in the light and colour of their surroundings.",
        .params =
            {
                with_role(Role::spots,
                          neutral_list("spots", 0, 1, {},
                                       "x, y and radius of each spot, as fractions of the original's width, height and "
                                       "longer side. A radius of 0 draws the spot before it on to that point.")),
                with_role(Role::spot_sources,
                          list("sources", -1, 2, {},
                               "x and y of where each spot's texture comes from. With -1 -1, or past the end of the "
                               "list, a source is found.")),
                choice("mode", {"heal", "clone"}, "With clone, the source is copied as it is."),
                number("softness", {.min = 0, .max = 1, .initial = 0.2},
                       "How far beyond the radius a patch fades out, as a share of it."),
            },
        .build = build,
        .example = "spots=0.5 0.4 0.08",
        .check = [](const Settings& settings) { patches_of(settings); },
        .measure = measure,
        .measures_every_pixel = true,
    };
}

} // namespace lorikeet::filters::library
