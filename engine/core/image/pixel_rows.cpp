#include "engine/core/image/pixel_rows.hpp"

#include "engine/core/image/rgb_shuffles.hpp"
#include "engine/core/system/simd.hpp"

#include <utility>

namespace lorikeet {
namespace {

template <class Sample>
void spread_grey(const Sample* from, Sample* to, int count) {
    vectorised([=] {
        LORIKEET_INDEPENDENT
        for (int x = 0; x < count; ++x) {
            if constexpr (sizeof(Sample) == 1) {
                const std::uint32_t word = from[x] * 0x010101U | 0xFF000000U;
                std::memcpy(to + 4 * x, &word, sizeof(word));
            } else {
                to[4 * x] = to[4 * x + 1] = to[4 * x + 2] = from[x];
                to[4 * x + 3] = full_scale<Sample>;
            }
        }
    });
}

/// Returns whether any pixel had a colour, beyond what rounding leaves in a grey.
template <class Sample>
bool keep_grey(const Sample* from, Sample* to, int count) {
    bool has_color = false;
    vectorised([=, &has_color] {
        constexpr Sample rounding = full_scale<Sample> / 512;
        std::uint32_t seen = 0;
        LORIKEET_INDEPENDENT
        for (int x = 0; x < count; ++x) {
            if constexpr (sizeof(Sample) == 1) {
                std::uint32_t word = 0;
                std::memcpy(&word, from + 4 * x, sizeof(word));
                to[x] = Sample(word >> 8U);
                seen |= (word ^ word >> 8U) & 0xFFFFU;
            } else {
                const Sample green = to[x] = from[4 * x + 1];
                seen |= std::uint32_t(std::abs(from[4 * x] - green) > rounding) |
                        std::uint32_t(std::abs(from[4 * x + 2] - green) > rounding);
            }
        }
        has_color = seen != 0;
    });
    return has_color;
}

/// It may work in place.
void make_finite(const float* from, float* to, int count, int channels) {
    vectorised([=] {
        LORIKEET_INDEPENDENT
        for (int i = 0; i < channels * count; ++i) {
            const int is_alpha = int(channels == 4) & int((i & 3) == 3);
            to[i] = finite_sample(from[i], is_alpha != 0);
        }
    });
}

} // namespace

const std::byte* read_rgba(const Image& image, int x, int y, int count, std::byte* spare) {
    const std::byte* rgba = image.pixel(x, y);
    if (image.is_plain()) {
        return rgba;
    }
    if (image.channels() != 4) {
        with_sample_type(image.depth(), [&]<class Sample>(Sample) {
            const auto* const from = reinterpret_cast<const Sample*>(std::exchange(rgba, spare));
            auto* const to = reinterpret_cast<Sample*>(spare);
            image.channels() == 3 ? vectorised([=] { add_alpha(from, to, std::size_t(count)); })
                                  : spread_grey(from, to, count);
        });
    }
    if (image.layout().is_unchecked) {
        make_finite(reinterpret_cast<const float*>(rgba), reinterpret_cast<float*>(spare), count, 4);
    }
    return spare;
}

void write_rgba(const std::byte* rgba, int count, const Image& to, int x, int y) {
    with_sample_type(to.depth(), [&]<class Sample>(Sample) {
        const auto* const from = reinterpret_cast<const Sample*>(rgba);
        auto* const target = reinterpret_cast<Sample*>(to.pixel(x, y));
        if (to.channels() == 4) {
            std::copy_n(from, 4 * count, target);
        } else if (to.channels() == 3) {
            vectorised([=] { drop_alpha(from, target, std::size_t(count)); });
        } else if (keep_grey(from, target, count) && to.layout().lost_color != nullptr && !*to.layout().lost_color) {
            *to.layout().lost_color = true;
        }
    });
}

void copy_row(const Image& from, const Image& to, int y) {
    const int width = from.width();
    if (from.channels() == to.channels() && from.layout().is_unchecked) {
        make_finite(from.row<float>(y), to.row<float>(y), width, from.channels());
    } else if (from.channels() == to.channels()) {
        std::memcpy(to.row(y), from.row(y), std::size_t(width) * from.pixel_bytes());
    } else if (to.channels() == 4) {
        read_rgba(from, 0, y, width, to.row(y));
    } else if (from.is_plain()) {
        write_rgba(from.row(y), width, to, 0, y);
    } else {
        RgbaRun run;
        for (int x = 0; x < width; x += most_run_pixels) {
            const int count = std::min(most_run_pixels, width - x);
            write_rgba(read_rgba(from, x, y, count, run.bytes.data()), count, to, x, y);
        }
    }
}

} // namespace lorikeet
