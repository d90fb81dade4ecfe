#pragma once

#include <algorithm>
#include <cstring>
#include <span>
#include <vector>

namespace lorikeet::mock {

/// The least helpful cache that Vulkan allows in front of memory that is not coherent. It never passes a line on
/// unasked, and invalidating drops what was not flushed.
class HostCache {
public:
    HostCache(std::span<std::byte> memory, std::size_t line)
        : memory_(memory), line_(line), seen_(memory.begin(), memory.end()), clean_(seen_) {}

    void* host_view() { return seen_.data(); }

    void flush(std::size_t offset, std::size_t size) {
        for (std::size_t at = offset; at < offset + size; at += line_) {
            const std::span line = std::span(seen_).subspan(at, line_);
            if (std::memcmp(line.data(), &clean_[at], line_) != 0) {
                std::ranges::copy(line, &clean_[at]);
                std::ranges::copy(line, &memory_[at]);
            }
        }
    }

    void invalidate(std::size_t offset, std::size_t size) {
        std::ranges::copy(memory_.subspan(offset, size), &seen_[offset]);
        std::copy_n(&seen_[offset], size, &clean_[offset]);
    }

private:
    std::span<std::byte> memory_;
    std::size_t line_;
    std::vector<std::byte> seen_;
    std::vector<std::byte> clean_;
};

} // namespace lorikeet::mock
