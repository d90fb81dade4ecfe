#include "engine/filters/masks/selection.hpp"

#include "engine/core/error.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace lorikeet::filters {
namespace {

constexpr float edge_level = 128;
/// Logits beyond 8 are cut off. They are far from any edge, and the flat areas compress well.
constexpr float levels_a_logit = 16;

char as_byte(float level) {
    return char(from_unit<std::uint8_t>(level / 255));
}

float level_in(char byte) {
    return std::uint8_t(byte);
}

} // namespace

Prompts Prompts::of(const Settings& settings) {
    Prompts prompts;
    if (const std::vector<double>& box = settings.list("box"); box.size() == 4) {
        const auto [left, right] = std::minmax({float(box[0]), float(box[2])});
        const auto [top, bottom] = std::minmax({float(box[1]), float(box[3])});
        prompts = {{left, top, right, bottom}, {2, 3}};
    } else if (!box.empty()) {
        throw UsageError("box needs four numbers: x and y of two opposite corners");
    }
    for (const auto& [name, label] : {std::pair("points", 1.0F), {"exclude", 0.0F}}) {
        const std::vector<double>& points = settings.list(name);
        if (points.size() % 2 != 0) {
            throw UsageError(fmt::format("{} needs x and y for each point", name));
        }
        prompts.points.insert(prompts.points.end(), points.begin(), points.end());
        prompts.labels.insert(prompts.labels.end(), points.size() / 2, label);
    }
    if (prompts.labels.size() > most_points) {
        throw UsageError(fmt::format("an object can have at most {} points", most_points));
    }
    return prompts;
}

std::string Prompts::text() const {
    return fmt::format("{} / {}", fmt::join(points, " "), fmt::join(labels, " "));
}

Selection Selection::of(const Prompts& prompts, std::span<const float> logits, std::span<const float> lumas) {
    Selection selection{.prompts = prompts.text()};
    std::ranges::transform(logits, std::back_inserter(selection.outline),
                           [](float logit) { return as_byte(edge_level + levels_a_logit * logit); });
    std::ranges::transform(lumas, std::back_inserter(selection.likeness), as_byte);
    selection.outline.resize(outline_size.area());
    return selection;
}

std::vector<float> Selection::lumas_of(const Image& reduced) {
    std::vector<float> lumas;
    with_sample_type(reduced.depth(), [&]<class Sample>(Sample) {
        for (int y = 0; y < reduced.height(); ++y) {
            for (const auto& [r, g, b, a] : std::span(reduced.row<std::array<Sample, 4>>(y), reduced.width())) {
                lumas.push_back(
                    255 * std::clamp(0.2126F * to_unit(r) + 0.7152F * to_unit(g) + 0.0722F * to_unit(b), 0.0F, 1.0F));
            }
        }
    });
    return lumas;
}

bool Selection::is_of_photo(std::span<const float> lumas) const {
    constexpr float slack = 2;
    return std::ranges::equal(lumas, likeness,
                              [](float luma, char kept) { return std::abs(luma - level_in(kept)) <= slack; });
}

WeightGrid Selection::weights() const {
    constexpr int width = outline_size.width;
    constexpr int height = outline_size.height;
    const auto logit_at = [this](int x, int y) {
        return level_in(outline[std::clamp(y, 0, height - 1) * width + std::clamp(x, 0, width - 1)]) - edge_level;
    };
    // Over its slope, a logit is the distance to the edge in cells. The edge is then equally soft everywhere, and where
    // the decoder is in doubt no ghost is left.
    std::vector<float> distances;
    distances.reserve(outline.size());
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            const float across = logit_at(x + 1, y) - logit_at(x - 1, y);
            const float down = logit_at(x, y + 1) - logit_at(x, y - 1);
            distances.push_back(
                std::clamp(2 * logit_at(x, y) / std::sqrt(across * across + down * down + 1), -1.5F, 1.5F));
        }
    }
    constexpr double soft_cells = 0.35;
    return {make_table(std::move(distances)), outline_size, -soft_cells, soft_cells};
}

} // namespace lorikeet::filters
