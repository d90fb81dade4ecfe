#include "engine/filters/healing/survey.hpp"

#include <numbers>

namespace lorikeet::filters {
using shaders::vec3;
namespace {

constexpr double full_turn = 2 * std::numbers::pi;

Point towards(double angle) {
    return {std::cos(angle), std::sin(angle)};
}

double length_of(const std::vector<Point>& path) {
    double length = 0;
    for (std::size_t i = 1; i < path.size(); ++i) {
        length += (path[i] - path[i - 1]).length();
    }
    return length;
}

/// Points along a path, none nearer to the last than `spacing`, and its end.
std::vector<Point> resampled(const std::vector<Point>& path, double spacing) {
    std::vector<Point> points{path.front()};
    for (const Point& next : path) {
        while ((next - points.back()).length() > spacing) {
            points.push_back(points.back() + (next - points.back()) * (spacing / (next - points.back()).length()));
        }
    }
    if (points.back() != path.back()) {
        points.push_back(path.back());
    }
    return points;
}

bool lies_in(const std::vector<const Patch*>& patches, Point place, double margin = 0) {
    return std::ranges::any_of(
        patches, [&](const Patch* patch) { return distance_to_path(patch->path, place) < patch->radius + margin; });
}

} // namespace

/// Scores the steps from one patch to a source.
class PatchSurvey::Search {
public:
    Search(const PatchSurvey& survey, std::size_t patch)
        : survey_(survey), radius_(survey.outer_radius(patch)), probe_(radius_ / 5),
          near_(survey.neighbours(patch, 12 * radius_)),
          spine_(resampled(survey.path(patch), std::max(radius_, length_of(survey.path(patch)) / 32))) {
        for (const double distance : {1.1, 1.45}) {
            for (const Point& place : survey.outline(patch, distance * radius_)) {
                ring_.emplace_back(place, survey.color_at(place, probe_, 2));
            }
        }
        // A sunflower's seeds cover a disc evenly.
        const int seeds = std::max(48 / int(spine_.size()), 6);
        for (const Point& middle : spine_) {
            for (int i = 0; i < seeds; ++i) {
                inside_.push_back(middle + towards(2.4 * i) * (radius_ * std::sqrt((i + 0.5) / seeds)));
            }
        }
    }

    [[nodiscard]] Point best_step() const {
        // Lines that cross the patch must meet to the pixel, and many are level or upright. So the axes are tried
        // closely. The best along each, and the best within each quarter, is then moved about.
        constexpr int directions = 24;
        std::vector<Candidate> candidates(8, {.cost = 1e30});
        for (int i = 0; i < directions; ++i) {
            const bool is_axis = i % 6 == 0;
            Candidate& best = candidates[i / 6 * 2 + (is_axis ? 0 : 1)];
            const int tries = is_axis ? 36 : 6;
            for (int k = 0; k < tries; ++k) {
                const double distance = 2.2 * std::pow(4.0, double(k) / (tries - 1));
                best = std::ranges::min(best, candidate(towards(full_turn * i / directions) * (distance * radius_)), {},
                                        &Candidate::cost);
            }
        }
        for (Candidate& best : candidates) {
            for (int halving = 1; halving < 8 && std::ldexp(radius_, -halving) >= 0.6 * survey_.pixel_; ++halving) {
                const Point middle = best.step;
                for (int i = 0; i < 8; ++i) {
                    best = std::ranges::min(
                        best, candidate(middle + towards(full_turn * i / 8) * std::ldexp(radius_, -halving)), {},
                        &Candidate::cost);
                }
            }
        }
        return std::ranges::min(candidates, {}, &Candidate::cost).step;
    }

private:
    struct Candidate {
        Point step;
        double cost = 0;
    };

    [[nodiscard]] Candidate candidate(Point step) const {
        return {survey_.in_whole_pixels(step), cost(survey_.in_whole_pixels(step))};
    }

    [[nodiscard]] double cost(Point step) const {
        const auto squared = [](vec3 v) { return double(dot(v, v)); };
        vec3 source_sum(0);
        vec3 difference_sum(0);
        double source_squares = 0;
        double difference_squares = 0;
        for (const auto& [place, color] : ring_) {
            const vec3 source = survey_.color_at(place + step, probe_, 2);
            source_sum += source;
            source_squares += squared(source);
            difference_sum += color - source;
            difference_squares += squared(color - source);
        }
        const auto count = float(std::max<std::size_t>(ring_.size(), 1));
        // A blemish in the source itself makes its inside rougher than its surroundings.
        double roughness = 0;
        double unusable = 0;
        for (const Point& place : inside_) {
            roughness += squared(survey_.color_at(place + step, probe_, 2) - source_sum / count);
            unusable += survey_.is_inside(place + step) ? 0 : 1;
        }
        for (const Point& place : spine_) {
            unusable += lies_in(near_, place + step, 1.1 * radius_) ? 4 : 0;
        }
        // An even difference is mostly made up for, but a source in like light has like grain.
        const double mismatch = difference_squares / count - 0.92 * squared(difference_sum / count);
        const double blemish =
            roughness / double(inside_.size()) - 0.8 * (source_squares / count - squared(source_sum / count));
        return (mismatch + 0.5 * std::max(blemish, 0.0) + 1e-6) * (1 + 0.02 * step.length() / radius_) + unusable;
    }

    const PatchSurvey& survey_;
    double radius_;
    /// The side of the squares whose colours are compared.
    double probe_;
    std::vector<const Patch*> near_;
    std::vector<Point> spine_;
    std::vector<std::pair<Point, vec3>> ring_;
    std::vector<Point> inside_;
};

PatchSurvey::PatchSurvey(Image picture, const Placement& placement, std::vector<Patch> patches, double softness)
    : picture_(std::move(picture)), to_pixels_(placement.from_sides()), pixel_(placement.pixel()),
      patches_(std::move(patches)), softness_(softness) {
    const auto in_sides = std::bind_front(&Placement::in_sides, placement);
    for (Patch& patch : patches_) {
        std::ranges::transform(patch.path, patch.path.begin(), in_sides);
        patch.source = patch.source ? std::optional(in_sides(*patch.source)) : std::nullopt;
    }
}

double PatchSurvey::outer_radius(std::size_t patch) const {
    return patches_[patch].radius + std::max(softness_ * patches_[patch].radius, pixel_);
}

Point PatchSurvey::step_to_source(std::size_t patch) const {
    const Patch& own = patches_[patch];
    return own.source ? in_whole_pixels(*own.source - own.path.front()) : Search(*this, patch).best_step();
}

std::vector<PatchSurvey::RimPoint> PatchSurvey::rim(std::size_t patch, Point step) const {
    const double band = std::max(outer_radius(patch) / 5, 2 * pixel_);
    const std::vector<const Patch*> near = neighbours(patch, 2 * outer_radius(patch) + step.length());
    const int taps = std::clamp(round_to_int(band / pixel_), 2, 8);
    std::vector<RimPoint> points;
    for (const Point& place : outline(patch, outer_radius(patch) + band / 2)) {
        if (!lies_in(near, place + step, band / 2)) {
            points.push_back({place, color_at(place, band, taps) - color_at(place + step, band, taps)});
        }
    }
    return points;
}

bool PatchSurvey::is_inside(Point place) const {
    const Point p = to_pixels_.forwards(place);
    return p.x >= 0 && p.y >= 0 && p.x < picture_.width() && p.y < picture_.height();
}

vec3 PatchSurvey::color_at(Point place, double side, int taps) const {
    return with_sample_type(picture_.depth(), [&]<class Sample>(Sample) {
        vec3 sum(0);
        for (int i = 0; i < taps * taps; ++i) {
            const int row = i / taps;
            const int column = i % taps;
            const Point p =
                to_pixels_.forwards(place + Point{column - (taps - 1) / 2.0, row - (taps - 1) / 2.0} * (side / taps));
            const Sample* const pixel = picture_.row<Sample>(int(std::clamp(p.y, 0.0, picture_.height() - 1.0))) +
                                        4 * std::ptrdiff_t(std::clamp(p.x, 0.0, picture_.width() - 1.0));
            sum += vec3(to_unit(pixel[0]), to_unit(pixel[1]), to_unit(pixel[2]));
        }
        return sum / float(taps * taps);
    });
}

std::vector<const Patch*> PatchSurvey::neighbours(std::size_t patch, double reach) const {
    std::vector<const Patch*> near;
    for (const Patch& other : patches_) {
        if (distance_to_path(path(patch), other.path.front()) < reach + other.radius + length_of(other.path)) {
            near.push_back(&other);
        }
    }
    return near;
}

std::vector<Point> PatchSurvey::outline(std::size_t patch, double distance) const {
    constexpr int around = 40;
    constexpr int most_along = 100;
    const double spacing = std::max(full_turn * distance / around, length_of(path(patch)) / most_along);
    const std::vector<Point> middles = resampled(path(patch), spacing);
    const std::vector<const Patch*> near = neighbours(patch, distance);
    std::vector<Point> points;
    for (const Point& middle : middles) {
        for (int i = 0; i < around; ++i) {
            const Point place = middle + towards(full_turn * i / around) * distance;
            const auto crowds = [&](Point other) {
                return (other - place).length() < std::min(0.8 * spacing, distance);
            };
            if (is_inside(place) && distance_to_path(middles, place) > 0.98 * distance &&
                std::ranges::none_of(points, crowds) && !lies_in(near, place)) {
                points.push_back(place);
            }
        }
    }
    return points;
}

Point PatchSurvey::in_whole_pixels(Point step) const {
    const PointMap linear{to_pixels_.across, to_pixels_.down};
    return linear.backwards({std::round(linear.forwards(step).x), std::round(linear.forwards(step).y)});
}

} // namespace lorikeet::filters
