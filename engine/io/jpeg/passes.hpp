#pragma once

// Private to engine/io: what the GPU's decoder and encoder need to run their shaders.

#include "engine/core/image/image.hpp"
#include "engine/gpu/shared_device.hpp"

namespace lorikeet::io::jpeg {

/// The bindings that all shaders in shaders/jpeg agree on.
enum SharedBinding : std::uint8_t { frame_binding = 1, planes_binding = 2, sums_binding = 3, pixels_binding = 10 };

/// The bytes that each binding needs.
using Sizes = std::array<std::size_t, gpu::binding_count>;

/// The numbers that prefix_sum.glsl needs for a list of so many.
int room_for_sums(int count);

/// Of these buffers and an 8-bit picture together. Nothing if the device cannot bind them.
std::optional<std::size_t> memory_for(const Sizes& sizes, Size picture, const gpu::SharedDevice& device);

/// Gathers copies and dispatches on one set of buffers, and runs them. Failures are gpu::DeviceError.
class Passes {
public:
    /// `shaders` are names in shaders/jpeg, which are compiled side by side.
    Passes(gpu::SharedDevice& device, std::span<const std::string_view> shaders);

    /// Gives a buffer to each binding whose size is not zero.
    void allocate(const Sizes& sizes);
    /// An 8-bit picture on the device.
    void bind(const Image& pixels);

    /// Host memory for upload() and download(). It stays valid while this lives, or someone shares it.
    std::shared_ptr<Block> stage(std::size_t size);
    void upload(std::size_t binding, const Block& staged, std::size_t size);
    /// By way of a copy.
    void upload(std::size_t binding, std::span<const std::byte> bytes);
    void zero(std::size_t binding);
    void dispatch(std::string_view shader, Size groups, std::span<const std::int32_t> push_constants = {});
    /// Turns numbers of the sums' binding into running totals.
    void sum_up(int start, int count);
    /// All of a binding. It is there after run().
    std::shared_ptr<Block> download(std::size_t binding);

    /// Uploads, then dispatches, then downloads what has been gathered since the last run.
    void run();

private:
    gpu::SharedDevice& device_;
    std::map<std::string_view, std::shared_ptr<const gpu::Kernel>> kernels_;
    std::vector<std::shared_ptr<Block>> memory_;
    std::array<gpu::BufferRange, gpu::binding_count> bindings_;
    gpu::Work work_;
};

template <class Element>
std::span<Element> elements_of(const Block& block, std::size_t count) {
    return {reinterpret_cast<Element*>(block.bytes().data()), count};
}

} // namespace lorikeet::io::jpeg
