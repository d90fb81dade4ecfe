#include "engine/core/system/memory.hpp"

#include "engine/core/system/platform.hpp"

#include <list>
#include <mutex>
#include <new>

namespace lorikeet {
namespace {

class HeapBlock final : public Block {
public:
    explicit HeapBlock(std::size_t size)
        : alignment_(std::align_val_t{size >= 2 * huge_page ? huge_page : cache_line}),
          bytes_(static_cast<std::byte*>(::operator new(size, alignment_)), size) {
        if (alignment_ == std::align_val_t{huge_page}) {
            platform::prefer_huge_pages(bytes_);
        }
    }
    ~HeapBlock() override { ::operator delete(bytes_.data(), alignment_); }

    [[nodiscard]] std::span<std::byte> bytes() const override { return bytes_; }

private:
    static constexpr std::size_t cache_line = 64;
    static constexpr std::size_t huge_page = 2 * mebibyte;

    std::align_val_t alignment_;
    std::span<std::byte> bytes_;
};

class Heap final : public Allocator {
public:
    std::shared_ptr<Block> allocate(std::size_t size) override { return std::make_shared<HeapBlock>(size); }
};

class Pool final : public Allocator, public std::enable_shared_from_this<Pool> {
public:
    Pool(std::shared_ptr<Allocator> upstream, std::size_t idle_limit)
        : upstream_(std::move(upstream)), idle_limit_(idle_limit) {}

    std::shared_ptr<Block> allocate(std::size_t size) override {
        std::shared_ptr<Block> block = take_idle(size);
        if (!block) {
            block = upstream_->allocate(size);
        }
        Block* const lent = block.get();
        return {lent, [pool = weak_from_this(), block = std::move(block)](Block*) mutable {
                    if (const auto alive = pool.lock()) {
                        alive->keep(std::move(block));
                    }
                }};
    }

private:
    std::shared_ptr<Block> take_idle(std::size_t size) {
        const std::scoped_lock lock(mutex_);
        // The newest block is the likeliest to be in a cache. One of twice the size would be wasted on this.
        for (auto candidate = idle_.begin(); candidate != idle_.end(); ++candidate) {
            const std::size_t capacity = (*candidate)->size();
            if (capacity >= size && capacity / 2 <= size) {
                std::shared_ptr<Block> block = std::move(*candidate);
                idle_.erase(candidate);
                idle_bytes_ -= capacity;
                return block;
            }
        }
        return nullptr;
    }

    void keep(std::shared_ptr<Block> block) {
        constexpr std::size_t most_blocks = 256;
        const std::scoped_lock lock(mutex_);
        idle_bytes_ += block->size();
        idle_.push_front(std::move(block));
        while (idle_bytes_ > idle_limit_ || idle_.size() > most_blocks) {
            idle_bytes_ -= idle_.back()->size();
            idle_.pop_back();
        }
    }

    std::shared_ptr<Allocator> upstream_;
    std::size_t idle_limit_;
    std::mutex mutex_;
    std::list<std::shared_ptr<Block>> idle_;
    std::size_t idle_bytes_ = 0;
};

} // namespace

const std::shared_ptr<Allocator>& heap() {
    static const std::shared_ptr<Allocator> instance = std::make_shared<Heap>();
    return instance;
}

std::shared_ptr<Allocator> make_pool(std::shared_ptr<Allocator> upstream, std::size_t idle_limit) {
    return std::make_shared<Pool>(std::move(upstream), idle_limit);
}

} // namespace lorikeet
