#include "engine/io/readers/decoder.hpp"

#include "engine/core/system/simd.hpp"

#include <fmt/format.h>

#include <bit>
#include <cstring>

namespace lorikeet::io {
namespace {

template <class Sample, int Channels>
void expand(const Sample* from, Sample* to, int width) {
    if constexpr (Channels == 3 && sizeof(Sample) == 1) {
        // A word for each pixel is quicker than the shuffles that a compiler finds for threes.
        constexpr auto opaque = std::bit_cast<std::uint32_t>(std::array<Sample, 4>{0, 0, 0, 255});
        for (; width > 1; --width, from += 3, to += 4) {
            std::uint32_t word = 0;
            std::memcpy(&word, from, 4);
            word |= opaque;
            std::memcpy(to, &word, 4);
        }
    }
    vectorised([=] {
        constexpr int step = Channels >= 3 ? 1 : 0;
        LORIKEET_INDEPENDENT
        for (int x = 0; x < width; ++x) {
            to[4 * x] = from[Channels * x];
            to[4 * x + 1] = from[Channels * x + step];
            to[4 * x + 2] = from[Channels * x + 2 * step];
            to[4 * x + 3] = Channels % 2 == 0 ? from[Channels * x + Channels - 1] : full_scale<Sample>;
        }
    });
}

} // namespace

std::string Input::read_all() const {
    if (file->size() > 2048 * mebibyte) {
        throw Error("is larger than the limit of 2048 MiB for its format");
    }
    return read(0, file->size());
}

void Header::set_exif(Exif exif) {
    orientation = exif.orientation();
    resolution = resolution ? resolution : exif.resolution();
    metadata.exif = std::move(exif);
}

void Header::set_cicp(unsigned primaries, unsigned transfer) {
    color = ColorTag::from_cicp(primaries, transfer);
    if (!color) {
        warnings.push_back(fmt::format("its colour tag (primaries {}, curve {}) is not known, so sRGB was assumed",
                                       primaries, transfer));
    }
}

void Header::warn_of_further_frames() {
    warn_once(warnings, "only the first of its frames or pages was read");
}

void Header::warn_of_spare_channels(std::size_t count) {
    if (count > 0) {
        warn_once(warnings, fmt::format("channels that are neither colour nor alpha were dropped ({})", count));
    }
}

void expand_row(const void* samples, int channels, const Image& strip, int y) {
    with_sample_type(strip.depth(), [&]<class Sample>(Sample) {
        constexpr std::array expanders{expand<Sample, 1>, expand<Sample, 2>, expand<Sample, 3>, expand<Sample, 4>};
        expanders.at(std::size_t(channels - 1))(static_cast<const Sample*>(samples), strip.row<Sample>(y),
                                                strip.width());
    });
}

void widen_samples(std::span<std::uint16_t> samples, int bits) {
    const float gain = 65535.0F / float((1U << unsigned(bits)) - 1);
    for (std::uint16_t& sample : samples) {
        sample = from_unit<std::uint16_t>(to_unit(sample) * gain);
    }
}

} // namespace lorikeet::io
