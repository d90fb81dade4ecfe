#include "engine/io/jpeg/scan.hpp"

#include "engine/core/system/memory.hpp"
#include "engine/io/bytes.hpp"

#include <cstring>
#include <utility>

namespace lorikeet::io::jpeg {
namespace {

/// Shaders count bits in 32-bit numbers.
constexpr std::uint64_t largest_scan = 256 * mebibyte;

/// Copies the scan to `bytes`, and returns where each restart interval ends there. Empty unless the restart markers
/// come in their order, and then the end marker.
std::vector<std::uint32_t> unstuff(const Baseline& file, std::span<std::byte> bytes, std::size_t most_intervals) {
    constexpr std::size_t chunk_bytes = 256 * 1024;
    std::vector<std::uint32_t> ends;
    std::uint32_t length = 0;
    bool is_after_ff = false;
    for (std::size_t done = 0; done < bytes.size(); done += chunk_bytes) {
        const std::string chunk = file.file->read(file.offset + done, std::min(chunk_bytes, bytes.size() - done));
        for (std::string_view rest = chunk; !rest.empty();) {
            if (!is_after_ff) {
                const std::string_view plain = take(rest, rest.find('\xFF'));
                std::memcpy(&bytes[length], plain.data(), plain.size());
                length += std::uint32_t(plain.size());
                is_after_ff = !take(rest, 1).empty();
                continue;
            }
            const auto marker = std::uint8_t(take(rest, 1).front());
            is_after_ff = marker == 0xFF; // Any number may come before a marker.
            if (marker == 0) {
                bytes[length++] = std::byte{0xFF};
            } else if (marker == JPEG_EOI) {
                ends.push_back(length);
                return ends;
            } else if (marker == JPEG_RST0 + ends.size() % 8 && ends.size() < most_intervals) {
                ends.push_back(length);
            } else if (!is_after_ff) {
                return {};
            }
        }
    }
    return {};
}

/// Equal tables get one number, which keeps the period short. A decoder cannot tell slots with equal tables apart.
std::uint32_t number_tables(const Frame& frame, const std::vector<HuffmanTable>& tables, std::size_t first_index,
                            Lookup& lookup) {
    std::uint32_t numbers = 0;
    for (int slot = 0; slot < frame.mcu_blocks; ++slot) {
        const int component = frame.component_in_slot.at(slot);
        const auto number = std::uint32_t(std::ranges::find(tables, tables.at(component)) - tables.begin());
        if (slot == frame.components.at(number).first_slot) {
            lookup.set(first_index + number, tables[number]);
        }
        numbers |= number << unsigned(2 * slot);
    }
    return numbers;
}

std::uint32_t period_of(const Scan& scan, std::uint32_t slots) {
    for (std::uint32_t period = 1;; ++period) {
        const auto repeats = [&](std::uint32_t numbers) {
            return numbers >> 2 * period == numbers % (1U << 2 * (slots - period));
        };
        if (slots % period == 0 && repeats(scan.dc_tables) && repeats(scan.ac_tables)) {
            return period;
        }
    }
}

/// As walk_from() in shaders/jpeg/decode/synchronise.glsl.
Walk walk_from(const Scan& scan, State entry, std::uint32_t begin, std::uint32_t end) {
    std::uint32_t position = begin + entry.overhang;
    std::uint32_t coefficient = entry.coefficient;
    std::uint32_t slot = entry.slot;
    std::uint32_t blocks = 0;
    while (position < end) {
        const std::uint8_t* const next = &scan.bytes[position / 8];
        const std::uint32_t window = (next[0] * 0x100'0000U + next[1] * 0x1'0000U + next[2] * 0x100U) << position % 8;
        const Meaning meaning =
            scan.lookup.find(coefficient == 0 ? scan.dc_tables >> 2 * slot & 3U
                                              : Lookup::first_ac_table + (scan.ac_tables >> 2 * slot & 3U),
                             window);
        position += meaning.bits_taken;
        coefficient += meaning.coefficients_taken;
        if (coefficient >= block_samples) {
            coefficient = 0;
            slot = (slot + 1) % scan.table_period;
            ++blocks;
        }
    }
    return {entry, {std::uint8_t(position - end), std::uint8_t(coefficient), std::uint16_t(slot)}, blocks};
}

} // namespace

std::size_t Scan::most_bytes(const Baseline& file) {
    // What is appended to a small picture need not be allowed for. A block is at most 64 times 31 bits, all stuffed.
    const std::uint64_t size = file.file->size();
    return std::min({size - std::min(file.offset, size), 8 * std::uint64_t{file.frame.plane_bytes()}, largest_scan}) +
           padding;
}

std::optional<Scan> Scan::read(const Baseline& file, std::span<std::byte> memory) {
    const Frame& frame = file.frame;
    const auto intervals = std::size_t(divide_up(frame.block_count, file.interval_blocks));
    std::vector<std::uint32_t> ends = unstuff(file, memory.first(memory.size() - padding), intervals);
    if (ends.size() == intervals + 1 && ends.back() == ends[intervals - 1]) {
        ends.pop_back(); // Some cameras end the last interval with a marker too.
    }
    // A block takes at least two bits.
    if (ends.size() != intervals || std::cmp_less(ends.back(), frame.block_count / 4)) {
        return std::nullopt;
    }
    std::ranges::fill(memory.subspan(ends.back(), padding), std::byte{});
    Scan scan{.bytes = {reinterpret_cast<const std::uint8_t*>(memory.data()), ends.back() + padding}};
    scan.subsequences.reserve(ends.back() / subsequence_bytes + intervals + 1);
    for (std::size_t interval = 0; interval < intervals; ++interval) {
        const std::uint32_t begin = interval > 0 ? ends[interval - 1] : 0;
        if (begin == ends[interval]) {
            return std::nullopt;
        }
        const auto first = std::int32_t(scan.subsequences.size());
        for (std::uint32_t at = begin; at < ends[interval]; at += subsequence_bytes) {
            scan.subsequences.push_back({8 * at, std::int32_t(interval), first, 8 * ends[interval]});
        }
    }
    scan.subsequences.push_back({8 * ends.back()});
    scan.dc_tables = number_tables(frame, file.dc_tables, 0, scan.lookup);
    scan.ac_tables = number_tables(frame, file.ac_tables, Lookup::first_ac_table, scan.lookup);
    scan.table_period = period_of(scan, std::uint32_t(frame.mcu_blocks));
    return scan;
}

void Scan::bring_into_step(std::span<Walk> walks) const {
    for (int i = 0; i < count(); ++i) {
        const State entry = subsequences[i].first_of_interval == i ? State() : walks[i - 1].exit;
        if (walks[i].entry != entry) {
            walks[i] = walk_from(*this, entry, subsequences[i].begin, subsequences[i + 1].begin);
        }
    }
}

} // namespace lorikeet::io::jpeg
