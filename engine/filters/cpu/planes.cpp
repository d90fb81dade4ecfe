#include "engine/filters/cpu/planes.hpp"

#include "engine/core/threads/host.hpp"

namespace lorikeet::filters {
namespace {

Allocator& scratch_pool(std::size_t size) {
    // Small blocks stay with their thread, and so in its core's cache.
    thread_local const std::shared_ptr<Allocator> own = make_pool(heap(), 16 * mebibyte);
    const Host* const host = Host::current();
    return size <= 4 * mebibyte || host == nullptr ? *own : *host->scratch();
}

/// An odd number of cache lines, so that the rows of a column do not all fall into one cache set.
int padded_width(int width) {
    constexpr int line = 16;
    return (divide_up(width, line) | 1) * line;
}

} // namespace

Planes::Planes(const Rect& rect, int channels)
    : rect_(rect), channels_(channels), channel_stride_(padded_width(rect.width)) {
    const std::size_t size = sizeof(float) * std::size_t(stride()) * std::size_t(rect.height);
    block_ = scratch_pool(size).allocate(size);
    first_ = reinterpret_cast<float*>(block_->bytes().data());
}

Image scratch_image(Size size, Depth depth, int channels) {
    return Image::packed(size, depth, channels, scratch_pool(Image::bytes_needed(size, depth)));
}

} // namespace lorikeet::filters
