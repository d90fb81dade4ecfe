#include "engine/core/threads/parallel.hpp"
#include "engine/filters/filter.hpp"
#include "engine/filters/shared_function.hpp"

#include <numeric>

namespace lorikeet::shaders {
#include "filters/clahe.glsl"
}

namespace lorikeet::filters::library {
namespace {

using Histogram = std::array<double, 256>;

template <class Sample>
Histogram luma_histogram(const Image& part) {
    Histogram histogram{};
    for (int y = 0; y < part.height(); ++y) {
        const Sample* pixel = part.row<Sample>(y);
        for (int x = 0; x < part.width(); ++x, pixel += 4) {
            const float luma = shaders::luma({to_unit(pixel[0]), to_unit(pixel[1]), to_unit(pixel[2])});
            histogram[level_of<8>(luma)] += to_unit(pixel[3]);
        }
    }
    return histogram;
}

void append_map(Histogram histogram, double limit, std::vector<float>& maps) {
    double total = std::reduce(histogram.begin(), histogram.end());
    if (total == 0) { // Nothing but transparency.
        histogram.fill(1);
        total = histogram.size();
    }
    for (double& count : histogram) {
        count = std::min(count / total, limit / double(histogram.size()));
    }
    // What the limit cut off is spread over all levels.
    const double spread = (1 - std::reduce(histogram.begin(), histogram.end())) / double(histogram.size());
    double below = 0;
    for (const double count : histogram) {
        maps.push_back(float(below += count + spread));
    }
}

std::vector<float> measure(const PlacedSettings& settings, const Image& sample) {
    const int tiles = settings.integer("tiles");
    std::vector<Histogram> histograms(std::size_t(tiles) * tiles);
    parallel_for(tiles * tiles, [&](int i) {
        const int row = i / tiles;
        const int column = i % tiles;
        const Rect tile = Rect::between(column * sample.width() / tiles, row * sample.height() / tiles,
                                        divide_up((column + 1) * sample.width(), tiles),
                                        divide_up((row + 1) * sample.height(), tiles));
        histograms[i] = with_sample_type(
            sample.depth(), [&]<class Sample>(Sample) { return luma_histogram<Sample>(sample.part(tile)); });
    });
    std::vector<float> maps;
    for (const Histogram& histogram : histograms) {
        append_map(histogram, settings.number("limit"), maps);
    }
    return maps;
}

} // namespace

Filter clahe() {
    return {
        .name = "clahe",
        .title = "Local Contrast (CLAHE)",
        .category = Category::tone,
        .help = "Equalises the histogram of the luma in each part of the photo, with a limit on the contrast gained.",
        .params =
            {
                integer("tiles", {.min = 1, .max = 32, .initial = 8}, "Parts across and down."),
                number("limit", {.min = 1, .max = 16, .initial = 2},
                       "The clip limit, in multiples of a histogram's mean height. Higher is stronger."),
            },
        .build = [](const Context& step) -> Operations {
            const int tiles = step.integer("tiles");
            return {per_pixel<shaders::clahe>(
                "clahe", Position{}, float(tiles) / shaders::vec2(float(step.size.width), float(step.size.height)),
                step.statistics, tiles)};
        },
        .example = "limit=3",
        .measure = measure,
    };
}

} // namespace lorikeet::filters::library
