#include "engine/core/threads/parallel.hpp"
#include "engine/filters/filter.hpp"
#include "engine/filters/shared_function.hpp"

#include <mutex>
#include <numeric>

namespace lorikeet::shaders {
#include "filters/auto_levels.glsl"
}

namespace lorikeet::filters::library {
namespace {

/// Every 8-bit level has a bin of its own.
constexpr int top_bin = 255 * 16;
using Histogram = std::array<double, top_bin + 1>;

/// The black point and the gain.
std::array<float, 2> stretch(const Histogram& histogram, double clip) {
    const double allowed = clip * std::reduce(histogram.begin(), histogram.end());
    const auto clipped_bins = [&](const auto& begin, const auto& end) {
        double sum = 0;
        return int(std::find_if(begin, end, [&](double count) { return (sum += count) > allowed; }) - begin);
    };
    const int black = clipped_bins(histogram.begin(), histogram.end());
    const int white = top_bin - clipped_bins(histogram.rbegin(), histogram.rend());
    // A flat picture has nothing to stretch.
    return white - black < 16 ? std::array{0.0F, 1.0F}
                              : std::array{float(black) / top_bin, top_bin / float(white - black)};
}

/// For opaque 8-bit pixels, which are most photos and are counted several times as fast.
void count_levels(const Image& part, std::span<Histogram> histograms, std::mutex& mutex) {
    std::array<std::array<int, 256>, 3> counts{};
    for (int y = 0; y < part.height(); ++y) {
        const std::uint8_t* pixel = part.row<std::uint8_t>(y);
        for (int x = 0; x < part.width(); ++x, pixel += 4) {
            ++counts[0][pixel[0]], ++counts[1][pixel[1]], ++counts[2][pixel[2]];
        }
    }
    const std::scoped_lock lock(mutex);
    for (std::size_t c = 0; c < 3; ++c) {
        for (std::size_t level = 0; level < 256; ++level) {
            histograms[c % histograms.size()][level * (top_bin / 255)] += counts[c][level];
        }
    }
}

template <class Sample>
void count_bins(const Image& part, std::span<Histogram> histograms, std::mutex& mutex) {
    // Whole numbers add up to the same in any order.
    constexpr float opaque_weight = 65535;
    std::vector<Histogram> counts(3);
    for (int y = 0; y < part.height(); ++y) {
        const Sample* pixel = part.row<Sample>(y);
        for (int x = 0; x < part.width(); ++x, pixel += 4) {
            const int weight = (int(to_unit(pixel[3]) * 2 * opaque_weight) + 1) / 2;
            for (std::size_t c = 0; c < 3; ++c) {
                const int bin = (int(shaders::saturate(to_unit(pixel[c])) * (2 * top_bin)) + 1) / 2;
                counts[c][std::size_t(std::clamp(bin, 0, top_bin))] += weight;
            }
        }
    }
    const std::scoped_lock lock(mutex);
    for (std::size_t c = 0; c < 3; ++c) {
        Histogram& total = histograms[c % histograms.size()];
        std::ranges::transform(total, counts[c], total.begin(), std::plus());
    }
}

std::vector<float> measure(const PlacedSettings& settings, const Image& sample) {
    const bool linked = settings.text("channels") == "linked";
    std::vector<Histogram> histograms(linked ? 1 : 3);
    std::mutex mutex;
    const int band = divide_up(1 << 15, sample.width());
    parallel_for(divide_up(sample.height(), band), [&](int i) {
        const Image part = sample.part(Rect{0, i * band, sample.width(), band}.clamped(Rect::of(sample.size())));
        if (sample.depth() == Depth::u8 && sample.opaque()) {
            count_levels(part, histograms, mutex);
            return;
        }
        with_sample_type(sample.depth(), [&]<class Sample>(Sample) { count_bins<Sample>(part, histograms, mutex); });
    });
    std::vector<float> found;
    for (std::size_t c = 0; c < 3; ++c) {
        std::ranges::copy(stretch(histograms[linked ? 0 : c], settings.number("clip") / 100),
                          std::back_inserter(found));
    }
    return found;
}

} // namespace

Filter auto_levels() {
    return {
        .name = "auto-levels",
        .title = "Auto Levels",
        .category = Category::tone,
        .help = "Stretches the tones so that they reach from black to white.",
        .params =
            {
                number("clip", {.min = 0, .max = 10, .initial = 0.1, .unit = "%"},
                       "The share of values at each end that may be clipped."),
                choice("channels", {"linked", "separate"}, "Separate channels also remove a colour cast."),
            },
        .build = [](const Context& step) -> Operations {
            const std::vector<float>& found = *step.statistics;
            return {per_pixel<shaders::auto_levels>("auto_levels", shaders::vec3(found[0], found[2], found[4]),
                                                    shaders::vec3(found[1], found[3], found[5]))};
        },
        .example = "clip=3,channels=separate",
        .measure = measure,
    };
}

} // namespace lorikeet::filters::library
