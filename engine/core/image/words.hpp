#pragma once

#include <bit>
#include <cstdint>

/// Integer pixels as whole 32-bit words, because shifts and masks vectorise far better than byte shuffles.
namespace lorikeet {

static_assert(std::endian::native == std::endian::little);
using Word = std::uint32_t;

/// The `Bits`-wide channel that starts `shift` bits into a word, where 1 is full.
template <unsigned Bits>
float unit_in(Word word, unsigned shift) {
    constexpr unsigned full = (1U << Bits) - 1;
    return float(int(word >> shift & full)) * (1.0F / full);
}

template <unsigned Bits>
Word level_of(float unit) {
    constexpr int full = (1 << Bits) - 1;
    // From 2^23 on, a float's low bits are the rounded integer; and floats above zero order as their bits do.
    constexpr float bias = 1 << 23;
    constexpr int zero = std::bit_cast<int>(bias);
    const int bits = std::bit_cast<int>(unit * full + bias);
    const int raised = bits > zero ? bits : zero;
    return Word((raised < zero + full ? raised : zero + full) - zero);
}

} // namespace lorikeet
