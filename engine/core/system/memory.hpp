#pragma once

#include <cstddef>
#include <memory>
#include <span>

namespace lorikeet {

/// Uninitialised memory, aligned to a cache line.
class Block {
public:
    Block() = default;
    Block(const Block&) = delete;
    Block& operator=(const Block&) = delete;
    virtual ~Block() = default;

    /// Empty if it is a GPU's own memory.
    [[nodiscard]] virtual std::span<std::byte> bytes() const = 0;
    [[nodiscard]] virtual std::size_t size() const { return bytes().size(); }
};

class Allocator {
public:
    Allocator() = default;
    Allocator(const Allocator&) = delete;
    Allocator& operator=(const Allocator&) = delete;
    virtual ~Allocator() = default;

    /// At least `size` bytes. The block may outlive the allocator. Safe to call from any thread.
    virtual std::shared_ptr<Block> allocate(std::size_t size) = 0;
};

/// Ordinary memory.
const std::shared_ptr<Allocator>& heap();

/// Keeps released blocks, up to `idle_limit` bytes of them, and hands them out again. Fresh memory costs more than a
/// filter does: the system must zero each page, and a GPU driver must pin it as well.
std::shared_ptr<Allocator> make_pool(std::shared_ptr<Allocator> upstream, std::size_t idle_limit);

constexpr std::size_t mebibyte = std::size_t{1} << 20U;

} // namespace lorikeet
