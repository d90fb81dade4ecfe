#pragma once

#include "engine/core/image/image.hpp"

#include <array>
#include <bit>

/// Runs of pixels between an image of any layout and RGBA of the same depth. They are meant to be short, so that the
/// RGBA never leaves the first-level cache.
namespace lorikeet {

constexpr int most_run_pixels = 512;

/// Room for one run.
struct RgbaRun {
    /// A processor takes addresses that are whole pages apart for the same one, so two of these must not be.
    static constexpr std::size_t stagger = 2048;
    alignas(64) std::array<std::byte, most_run_pixels * bytes_per_pixel(Depth::f32) + stagger> bytes;
};

/// What an unchecked float is read as: within the range of its kind, and 0 for NaN. It goes by the bits, since pixel
/// loops are compiled on the promise that floats are finite.
inline float finite_sample(float sample, bool is_alpha) {
    constexpr std::int32_t sign = std::numeric_limits<std::int32_t>::min();
    constexpr std::int32_t infinite = 0x7F800000;
    const auto bits = std::bit_cast<std::int32_t>(sample);
    const auto most = std::bit_cast<std::int32_t>(is_alpha ? 1 : largest_float_sample);
    const std::int32_t size = bits & ~sign;
    const std::int32_t limited = (size < most ? size : most) | (bits & sign);
    return std::bit_cast<float>(limited & -(int(size <= infinite) & ~(int(is_alpha) & int(bits < 0))));
}

/// Returns where the RGBA is: in the image itself, or else in `spare`.
const std::byte* read_rgba(const Image& image, int x, int y, int count, std::byte* spare);

/// `to` drops what it has no channel for.
void write_rgba(const std::byte* rgba, int count, const Image& to, int x, int y);

/// Between images of one size and depth.
void copy_row(const Image& from, const Image& to, int y);

/// Calls `fill` with a place for the run's RGBA, and sees that it gets into the image.
template <class Fill>
void fill_rgba(const Image& image, int x, int y, int count, Fill fill) {
    if (image.channels() == 4) {
        fill(image.pixel(x, y));
        return;
    }
    RgbaRun run;
    fill(run.bytes.data());
    write_rgba(run.bytes.data(), count, image, x, y);
}

} // namespace lorikeet
