#pragma once

#include "engine/core/image/image.hpp"

#include <array>
#include <bit>
#include <cstring>
#include <utility>

/// Between RGB and RGBA, for use inside vectorised(). Compilers vectorise a loop over threes badly, so 12 bytes of RGB
/// are shuffled to or from a lane of 16.
namespace lorikeet {
namespace detail {

using Lane = std::uint8_t __attribute__((vector_size(16)));
using TwoLanes = std::uint8_t __attribute__((vector_size(32)));
constexpr std::size_t lane = sizeof(Lane);
constexpr std::size_t rgb_in_lane = 12;

/// Reads 24 bytes, and writes 32.
template <class Sample, std::size_t... Byte>
void widen_lanes(const Sample* from, Sample* to, std::index_sequence<Byte...> /*each*/) {
    constexpr std::size_t rgb = 3 * sizeof(Sample);
    constexpr std::size_t rgba = 4 * sizeof(Sample);
    constexpr auto full = std::bit_cast<std::array<std::uint8_t, sizeof(Sample)>>(full_scale<Sample>);
    constexpr std::size_t early = lane - rgb_in_lane;
    Lane first;
    Lane second;
    std::memcpy(&first, from, lane);
    std::memcpy(&second, reinterpret_cast<const std::byte*>(from) + rgb_in_lane - early, lane);
    TwoLanes bytes = __builtin_shufflevector(first, second, Byte...);
    bytes = __builtin_shufflevector(bytes, bytes,
                                    (Byte / lane * (lane + early) + Byte % lane / rgba * rgb + Byte % rgba % rgb)...);
    if constexpr (std::is_floating_point_v<Sample>) {
        bytes &= TwoLanes{std::uint8_t(Byte % rgba < rgb ? 0xFF : 0)...};
    }
    bytes |= TwoLanes{(Byte % rgba < rgb ? std::uint8_t{0} : full[Byte % sizeof(Sample)])...};
    std::memcpy(to, &bytes, sizeof(bytes));
}

/// Reads 32 bytes and writes 24, or unless it `IsLast` 4 more, which the next call covers.
template <bool IsLast, class Sample, std::size_t... Byte>
void narrow_lanes(const Sample* from, Sample* to, std::index_sequence<Byte...> /*of a lane*/) {
    constexpr std::size_t rgb = 3 * sizeof(Sample);
    TwoLanes bytes;
    std::memcpy(&bytes, from, sizeof(bytes));
    bytes = __builtin_shufflevector(bytes, bytes, (Byte / rgb * 4 * sizeof(Sample) + Byte % rgb) % lane...,
                                    lane + (Byte / rgb * 4 * sizeof(Sample) + Byte % rgb) % lane...);
    const Lane first = __builtin_shufflevector(bytes, bytes, Byte...);
    const Lane second = __builtin_shufflevector(bytes, bytes, lane + Byte...);
    std::memcpy(to, &first, lane);
    std::memcpy(reinterpret_cast<std::byte*>(to) + rgb_in_lane, &second, IsLast ? rgb_in_lane : lane);
}

} // namespace detail

template <class Sample>
void add_alpha(const Sample* rgb, Sample* rgba, std::size_t count) {
    constexpr std::size_t at_once = 2 * detail::lane / (4 * sizeof(Sample));
    const std::size_t whole = count / at_once * at_once;
#pragma GCC unroll 4
    for (std::size_t x = 0; x < whole; x += at_once) {
        detail::widen_lanes(rgb + 3 * x, rgba + 4 * x, std::make_index_sequence<2 * detail::lane>());
    }
    for (std::size_t x = whole; x < count; ++x) {
        std::memcpy(rgba + 4 * x, rgb + 3 * x, 3 * sizeof(Sample));
        rgba[4 * x + 3] = full_scale<Sample>;
    }
}

template <class Sample>
void drop_alpha(const Sample* rgba, Sample* rgb, std::size_t count) {
    constexpr std::size_t at_once = 2 * detail::lane / (4 * sizeof(Sample));
    constexpr auto each = std::make_index_sequence<detail::lane>();
    const std::size_t whole = count / at_once * at_once;
#pragma GCC unroll 4
    for (std::size_t end = at_once; end < whole; end += at_once) {
        detail::narrow_lanes<false>(rgba + 4 * (end - at_once), rgb + 3 * (end - at_once), each);
    }
    if (whole > 0) {
        detail::narrow_lanes<true>(rgba + 4 * (whole - at_once), rgb + 3 * (whole - at_once), each);
    }
    for (std::size_t x = whole; x < count; ++x) {
        std::memcpy(rgb + 3 * x, rgba + 4 * x, 3 * sizeof(Sample));
    }
}

} // namespace lorikeet
