#include "engine/filters/masks/stroke.hpp"

#include "engine/core/error.hpp"
#include "engine/core/image/words.hpp"
#include "engine/core/system/simd.hpp"
#include "engine/core/threads/parallel.hpp"
#include "engine/filters/geometry/shader_map.hpp"

namespace lorikeet::shaders {
#include "lib/places.glsl"
}

namespace lorikeet::filters {
namespace {

using shaders::vec2;

constexpr Word no_paint = 0xFF000000U;
/// A thread takes this many rows through all the strokes.
constexpr int band_rows = 16;

/// The strokes' way over one band of a canvas.
class BandPainter {
public:
    BandPainter(const Placement& placement, const ImagePart& canvas, const Rect& band)
        : placement_(placement), to_pixels_(placement.from_fractions()), to_sides_(placement.from_sides().inverse()),
          canvas_(canvas), band_(band), cover_(band.area()) {}

    void paint(const Stroke& stroke) {
        const std::vector<Dab>& dabs = stroke.dabs();
        const Point reach = placement_.reach_of(stroke.brush().radius);
        Rect touched;
        for (std::size_t i = 0; i < std::max<std::size_t>(dabs.size() - 1, 1); ++i) {
            const Dab& to = dabs[std::min(i + 1, dabs.size() - 1)];
            if (const Rect part = part_near(dabs[i], to, reach); !part.empty()) {
                cover(part, dabs[i], to, stroke.brush());
                touched = touched.united(part);
            }
        }
        lay_down(touched, stroke.brush());
    }

private:
    [[nodiscard]] Rect part_near(const Dab& from, const Dab& to, Point reach) const {
        const Point start = to_pixels_.forwards(from.place);
        const Point segment = to_pixels_.forwards(to.place) - start;
        // Only the stretch that passes this band counts, or a long diagonal would cost its whole box.
        const auto at_height = [&](double y, double if_level) {
            return start +
                   segment * (std::abs(segment.y) < 1 ? if_level : std::clamp((y - start.y) / segment.y, 0.0, 1.0));
        };
        return pixels_around(at_height(band_.y - reach.y, 0), at_height(band_.bottom() + reach.y, 1), reach)
            .intersected(band_);
    }

    float* cover_at(int x, int y) { return &cover_[std::size_t(y - band_.y) * band_.width + (x - band_.x)]; }

    /// Within a stroke the strongest segment counts, so that its paint does not depend on how many points it has.
    void cover(const Rect& part, const Dab& from, const Dab& to, const Brush& brush) {
        const Point start = placement_.in_sides(from.place);
        const Point end = placement_.in_sides(to.place) - start;
        const ShaderMap map(to_sides_.then({.origin = start * -1}));
        const auto inner = float(brush.radius - std::max(brush.softness * brush.radius, placement_.pixel()));
        for (int y = part.y; y < part.bottom(); ++y) {
            vectorised([=, row = cover_at(part.x, y), segment = vec2(float(end.x), float(end.y)),
                        outer = float(brush.radius), first = float(from.pressure), last = float(to.pressure)] {
                LORIKEET_INDEPENDENT
                for (int i = 0; i < part.width; ++i) {
                    const vec2 p = shaders::mapped({part.x + i, y}, map.to_x, map.to_y);
                    const float along = shaders::nearest_along(p, segment);
                    const vec2 apart = p - segment * along;
                    const float paint = shaders::fading(inner, outer, shaders::sqrt(dot(apart, apart)));
                    row[i] = shaders::max(row[i], paint * shaders::mix(first, last, along));
                }
            });
        }
    }

    /// Also clears the cover for the next stroke.
    void lay_down(const Rect& part, const Brush& brush) {
        for (int y = part.y; y < part.bottom(); ++y) {
            vectorised([row = cover_at(part.x, y),
                        words = canvas_.pixels.row<Word>(y - canvas_.rect.y) + (part.x - canvas_.rect.x),
                        count = part.width, flow = float(brush.flow), target = brush.erases ? 0.0F : 1.0F] {
                LORIKEET_INDEPENDENT
                for (int i = 0; i < count; ++i) {
                    words[i] = no_paint | level_of<16>(shaders::mix(unit_in<16>(words[i], 0), target, flow * row[i]));
                    row[i] = 0;
                }
            });
        }
    }

    const Placement& placement_;
    PointMap to_pixels_;
    PointMap to_sides_;
    const ImagePart& canvas_;
    Rect band_;
    std::vector<float> cover_;
};

} // namespace

Stroke::Stroke(const Brush& brush, std::vector<Dab> dabs)
    : brush_(brush), dabs_(std::make_shared<const std::vector<Dab>>(std::move(dabs))),
      hash_(hash_of(brush.radius, brush.softness, brush.flow, brush.erases, bytes_in(*dabs_))),
      least_(dabs_->at(0).place), most_(least_) {
    for (const Dab& dab : *dabs_) {
        least_ = {std::min(least_.x, dab.place.x), std::min(least_.y, dab.place.y)};
        most_ = {std::max(most_.x, dab.place.x), std::max(most_.y, dab.place.y)};
    }
}

std::optional<Stroke> Stroke::of(const Settings& settings) {
    const std::vector<double>& points = settings.list("points");
    const std::vector<double>& pressures = settings.list("pressures");
    if (points.size() % 2 != 0) {
        throw UsageError("points needs x and y for each point");
    }
    if (!pressures.empty() && 2 * pressures.size() != points.size()) {
        throw UsageError("pressures needs one number for each point, or none");
    }
    std::vector<Dab> dabs(points.size() / 2);
    for (std::size_t i = 0; i < dabs.size(); ++i) {
        dabs[i] = {{points[2 * i], points[2 * i + 1]}, pressures.empty() ? 1 : pressures[i]};
    }
    const Brush brush{settings.number("radius"), settings.number("softness"), settings.number("flow"),
                      settings.flag("erase")};
    return dabs.empty() ? std::nullopt : std::make_optional<Stroke>(brush, std::move(dabs));
}

Rect Stroke::bounds(const Placement& placement) const {
    const PointMap map = placement.from_fractions();
    const Point reach = placement.reach_of(brush_.radius);
    return pixels_around(map.forwards(least_), map.forwards(most_), reach)
        .united(pixels_around(map.forwards({least_.x, most_.y}), map.forwards({most_.x, least_.y}), reach));
}

void clear_canvas(const Image& canvas) {
    parallel_rows(canvas.size(), [&](int y) { std::fill_n(canvas.row<Word>(y), canvas.width(), no_paint); });
}

void paint_strokes(std::span<const Stroke> strokes, const Placement& placement, const ImagePart& canvas,
                   const std::stop_token& stop) {
    std::vector<std::pair<const Stroke*, Rect>> seen;
    Rect all;
    for (const Stroke& stroke : strokes) {
        if (const Rect part = stroke.bounds(placement).intersected(canvas.rect); !part.empty()) {
            all = all.united(seen.emplace_back(&stroke, part).second);
        }
    }
    parallel_for(divide_up(all.height, band_rows), [&](int index) {
        const Rect band = Rect{all.x, all.y + index * band_rows, all.width, band_rows}.intersected(all);
        BandPainter painter(placement, canvas, band);
        for (const auto& [stroke, bounds] : seen) {
            if (!bounds.intersected(band).empty()) {
                throw_if_stopped(stop);
                painter.paint(*stroke);
            }
        }
    });
}

} // namespace lorikeet::filters
