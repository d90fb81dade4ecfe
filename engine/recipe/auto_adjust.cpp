#include "engine/recipe/auto_adjust.hpp"

#include "engine/core/image/srgb.hpp"
#include "engine/recipe/basic.hpp"

#include <numeric>

namespace lorikeet::recipe {
namespace {

/// Of the pixels that can be seen. Each list is sorted, and goes from 0 to 1.
struct Levels {
    std::vector<double> lumas;
    /// Of the largest channel.
    std::vector<double> peaks;
    std::vector<double> chromas;

    explicit Levels(const Image& image) {
        for (int y = 0; y < image.height(); ++y) {
            for (const auto& [r, g, b, a] : std::span(image.row<std::array<std::uint8_t, 4>>(y), image.width())) {
                if (a > 127) {
                    lumas.push_back((0.2126 * r + 0.7152 * g + 0.0722 * b) / 255);
                    peaks.push_back(std::max({r, g, b}) / 255.0);
                    chromas.push_back((std::max({r, g, b}) - std::min({r, g, b})) / 255.0);
                }
            }
        }
        std::ranges::sort(lumas);
        std::ranges::sort(peaks);
        std::ranges::sort(chromas);
    }
};

double quantile(const std::vector<double>& sorted, double share) {
    return sorted[std::size_t(share * double(sorted.size() - 1))];
}

/// Part of the way to a middle grey, since snow and night are meant to be what they are; and not so far that more
/// is pushed past white than the highlights can bring back.
double exposure_for(const Levels& levels) {
    const auto stops_from = [](double level, double wanted) {
        return std::log2(srgb_to_linear(wanted) / srgb_to_linear(std::max(level, 0.02)));
    };
    const double mean = std::reduce(levels.lumas.begin(), levels.lumas.end()) / double(levels.lumas.size());
    // A vivid colour looks brighter than its luma.
    const double to_middle = stops_from(0.6 * mean + 0.4 * quantile(levels.peaks, 0.5), 0.48);
    if (to_middle < 0) {
        // What is blown would only turn grey.
        return quantile(levels.lumas, 0.97) > 0.97 ? 0 : std::max(0.25 * to_middle, -0.7);
    }
    // One without any bright part is too dark, or meant to be dark: its few brightest pixels, such as eyes, decide.
    const double room = stops_from(quantile(levels.peaks, 0.99), 1);
    const double safe = stops_from(quantile(levels.peaks, 0.9995), 0.95);
    return std::min({std::max(std::min(0.55 * to_middle, 1.0), std::min(to_middle, safe)), room + 0.4, 2.0});
}

} // namespace

Recipe before_auto(const Recipe& recipe) {
    Recipe all = recipe;
    const auto first = std::ptrdiff_t(adjustment("Exposure").set_in(all, 0));
    Recipe before(all.begin(), all.begin() + first);
    // What is cropped away does not count.
    std::ranges::copy_if(std::span(all).subspan(first), std::back_inserter(before),
                         [](const Step& step) { return step.filter().category == filters::Category::geometry; });
    return before;
}

Recipe auto_adjusted(Recipe recipe, const Image& seen) {
    const Levels levels(seen);
    if (levels.lumas.empty()) {
        return recipe;
    }
    const auto set = [&](std::string_view title, double value, double least, double most) {
        adjustment(title).set_in(recipe, std::round(100 * std::clamp(value, least, most)) / 100 + 0.0);
    };
    const double stops = exposure_for(levels);
    const auto exposed = [&](double share) {
        return linear_to_srgb(std::exp2(stops) * srgb_to_linear(quantile(levels.lumas, share)));
    };
    set("Exposure", stops, -3, 3);
    set("Highlights", -2.5 * (exposed(0.95) - 0.72), quantile(levels.lumas, 0.9) > 0.97 ? -0.15 : -0.6, 0);
    set("Shadows", 3 * (0.3 - exposed(0.2)), 0, std::clamp(0.6 - 0.35 * stops, 0.1, 0.5));
    set("Whites", 4 * (0.97 - exposed(0.9995)) + 0.15, 0, 0.6);
    set("Blacks", -5.5 * (exposed(0.003) - 0.01) - 0.05, -0.65, 0);
    // A picture without colour is left without.
    const double chroma = quantile(levels.chromas, 0.75);
    set("Vibrance", chroma < 0.02 ? 0 : 0.35 - chroma, 0, 0.25);
    return recipe;
}

} // namespace lorikeet::recipe
