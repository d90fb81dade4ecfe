#include "engine/render/mask.hpp"

#include "engine/core/parallel.hpp"
#include "engine/render/cpu_rows.hpp"

#include <algorithm>

namespace lorikeet::render {
namespace {

/// Between two neighbours of the mask.
struct Between {
    int first = 0;
    int second = 0;
    float share = 0;

    Between(int pixel, int picture_length, std::int64_t mask_length) {
        const double position =
            std::clamp((pixel + 0.5) * double(mask_length) / picture_length - 0.5, 0.0, double(mask_length - 1));
        first = int(position);
        second = std::min(first + 1, int(mask_length - 1));
        share = float(position - first);
    }

    [[nodiscard]] float of(const float* values) const {
        return values[first] + (values[second] - values[first]) * share;
    }
};

} // namespace

void apply_mask(const nn::PictureJob& job, const nn::Tensor& mask, const Image& source, const Rect& region,
                const Image& output) {
    const std::int64_t mask_width = mask.shape[3];
    std::vector<Between> columns;
    for (int x = region.x; x < region.right(); ++x) {
        columns.emplace_back(x, source.width(), mask_width);
    }
    const std::size_t width = columns.size();
    const auto mix = float(job.mix);
    parallel_rows(region.size(), [&](int y) {
        std::vector<float> values(4 * width);
        const Channels row{values.data(), &values[width], &values[2 * width], &values[3 * width]};
        unpack(source, region.x, region.y + y, region.width, row);
        const Between rows(region.y + y, source.height(), mask.shape[2]);
        const float* const upper = &mask.floats()[rows.first * mask_width];
        const float* const lower = &mask.floats()[rows.second * mask_width];
        for (std::size_t x = 0; x < width; ++x) {
            const float value =
                std::clamp(columns[x].of(upper) * (1 - rows.share) + columns[x].of(lower) * rows.share, 0.0F, 1.0F);
            if (job.meaning == nn::Meaning::mask) {
                row[3][x] *= 1 + (value - 1) * mix;
                continue;
            }
            for (float* const channel : std::span(row).first(3)) {
                channel[x] += (value - channel[x]) * mix;
            }
        }
        pack(row, region.width, output, 0, y);
    });
}

} // namespace lorikeet::render
