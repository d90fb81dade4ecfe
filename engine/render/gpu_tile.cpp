#include "engine/render/gpu_tile.hpp"

#include <cstring>

namespace lorikeet::render {
namespace {

/// As in shaders/lib/pass.glsl.
enum Binding : std::uint8_t { values, tables, source, base, target };
constexpr std::size_t surface_words = 8;

/// Shaders index with signed 32-bit integers.
constexpr std::size_t largest_surface = std::size_t{1} << 31U;

/// A rectangle of pixels in a buffer.
struct Placed {
    const gpu::Buffer* buffer = nullptr;
    std::size_t offset = 0;
    std::size_t stride = 0;
    Rect rect;
    std::size_t pixel_bytes = 0;

    [[nodiscard]] std::size_t extent() const {
        return std::size_t(rect.height - 1) * stride + std::size_t(rect.width) * pixel_bytes;
    }
    [[nodiscard]] gpu::BufferRange range() const {
        const std::size_t begin = offset / gpu::binding_alignment * gpu::binding_alignment;
        return {buffer, begin, offset + extent() - begin};
    }
};

Placed place_on_host(const gpu::Device& device, const Image& image, const Rect& rect) {
    const auto offset = std::size_t(image.row(0) - image.block().bytes().data());
    return {device.buffer_of(image.block()), offset, image.stride(), rect, bytes_per_pixel(image.depth())};
}

/// The strides must be equal, so that the padding between the rows can go along.
gpu::Copy copy_between(const Placed& from, const Placed& to) {
    return {{from.buffer, from.offset, from.extent()}, to.buffer, to.offset};
}

void bind(gpu::Dispatch& dispatch, Binding binding, const Placed& surface) {
    const gpu::BufferRange range = surface.range();
    dispatch.bindings.at(binding) = range;
    const Rect& rect = surface.rect;
    const std::array words{rect.x,
                           rect.y,
                           rect.right() - 1,
                           rect.bottom() - 1,
                           int(surface.stride / surface.pixel_bytes),
                           int((surface.offset - range.offset) / surface.pixel_bytes)};
    std::ranges::copy(words, &dispatch.push_constants.at(std::size_t(binding - source) * surface_words));
}

} // namespace

GpuTile::GpuTile(const Task& task, const GpuProgram& program, const Rect& rect, bool in_place)
    : task_(task), program_(program), in_place_(in_place), regions_(task.plan.regions(rect)) {
    // Keeps the source's groups of four pixels aligned.
    Rect& read = regions_.front();
    read = Rect::between(read.x - read.x % Image::row_alignment, read.y, read.right(), read.bottom());

    const int end = int(regions_.size());
    std::vector<gpu::Lifetime> lifetimes{{program.constants.size(), -1, end}};
    for (std::size_t i = 0; i < regions_.size(); ++i) {
        const bool on_host = in_place && (i == 0 || i + 1 == regions_.size());
        lifetimes.push_back({on_host ? 0 : bytes_of(i), int(i) - 1, int(task.plan.last_reader(i))});
    }
    arena_ = gpu::lay_out_arena(lifetimes);
}

Depth GpuTile::depth_of(std::size_t surface) const {
    return task_.plan.surface_depth(surface, task_.source.depth(), task_.output.depth());
}

std::size_t GpuTile::bytes_of(std::size_t surface) const {
    return Image::bytes_needed(regions_[surface].size(), depth_of(surface));
}

std::array<std::uint32_t, 2> GpuTile::groups_of(std::size_t pass) const {
    const Size group = program_.shaders[pass].group_pixels;
    const Rect& rect = regions_[pass + 1];
    return {std::uint32_t(divide_up(rect.width, group.width)), std::uint32_t(divide_up(rect.height, group.height))};
}

bool GpuTile::within(const gpu::Limits& limits) const {
    const std::size_t range = std::min(limits.storage_range, largest_surface);
    bool fits = std::max(program_.constants.size(), bytes_of(0)) <= range &&
                program_.constants.size() + bytes_of(0) + bytes_of(regions_.size() - 1) < limits.allocation / 2;
    for (std::size_t pass = 0; pass + 1 < regions_.size(); ++pass) {
        const auto [columns, rows] = groups_of(pass);
        fits = fits && bytes_of(pass + 1) <= range && columns <= limits.groups[0] && rows <= limits.groups[1];
    }
    return fits;
}

std::int64_t GpuTile::transferred_pixels() const {
    return std::max(regions_.front().area(), regions_.back().area());
}

void GpuTile::submit(gpu::Scheduler& scheduler, gpu::Slot& slot,
                     std::span<const std::shared_ptr<const gpu::Kernel>> kernels, bool send_constants) {
    const gpu::Device& device = scheduler.device();
    const std::size_t last = regions_.size() - 1;
    Image input = task_.source.part(regions_.front());
    Image output = task_.output_part(regions_.back());

    // Ordinary memory goes by way of the slot's staging block. So do parts of rows: a copy engine takes microseconds
    // over each.
    const auto needs_staging = [&](const Image& image, const Rect& rect) {
        const Placed placed = place_on_host(device, image, rect);
        const bool whole_rows = image.stride() == Image::bytes_needed({rect.width, 1}, image.depth());
        return placed.buffer == nullptr ||
               (in_place_ ? placed.range().size > device.limits().storage_range : !whole_rows);
    };
    const bool stage_input = needs_staging(input, regions_.front());
    const bool stage_output = needs_staging(output, regions_.back());
    const std::size_t input_offset = round_up(program_.constants.size(), gpu::binding_alignment);
    const std::size_t output_offset = round_up(input_offset + (stage_input ? bytes_of(0) : 0), gpu::binding_alignment);
    const std::shared_ptr<Block>& staging = slot.staging(output_offset + (stage_output ? bytes_of(last) : 0));
    if (stage_input) {
        const Image staged = Image::within(staging, input_offset, input.size(), input.depth());
        copy_pixels(input, staged);
        input = staged;
    }
    if (stage_output) {
        staged_output_ = output = Image::within(staging, output_offset, output.size(), output.depth());
    }

    const gpu::Buffer* const arena = &slot.arena(arena_.size, scheduler.slot_budget());
    std::vector<Placed> surfaces;
    for (std::size_t i = 0; i <= last; ++i) {
        const std::size_t stride = bytes_of(i) / std::size_t(regions_[i].height);
        surfaces.push_back({arena, arena_.offsets[i + 1], stride, regions_[i], bytes_per_pixel(depth_of(i))});
    }

    gpu::Work work;
    if (send_constants) {
        std::memcpy(staging->bytes().data(), program_.constants.data(), program_.constants.size());
        work.uploads.push_back({{device.buffer_of(*staging), 0, program_.constants.size()}, arena});
    }
    const Placed host_input = place_on_host(device, input, regions_.front());
    const Placed host_output = place_on_host(device, output, regions_.back());
    if (in_place_) {
        surfaces.front() = host_input;
        surfaces.back() = host_output;
    } else {
        work.uploads.push_back(copy_between(host_input, surfaces.front()));
        work.downloads.push_back(copy_between(surfaces.back(), host_output));
    }
    for (std::size_t i = 0; i < last; ++i) {
        gpu::Dispatch& dispatch =
            work.dispatches.emplace_back(gpu::Dispatch{.kernel = kernels[i], .groups = groups_of(i)});
        dispatch.bindings[values] = {arena, program_.shaders[i].values_offset, GpuProgram::values_bytes};
        dispatch.bindings[tables] = {arena, program_.tables_offset, program_.constants.size() - program_.tables_offset};
        bind(dispatch, source, surfaces[i]);
        bind(dispatch, base, surfaces[task_.plan.passes[i].base.value_or(i)]);
        bind(dispatch, target, surfaces[i + 1]);
    }
    slot.stream().submit(std::move(work));
}

gpu::WorkTimes GpuTile::collect(gpu::Slot& slot) const {
    gpu::WorkTimes times = slot.stream().wait();
    if (!staged_output_.empty()) {
        copy_pixels(staged_output_, task_.output_part(regions_.back()));
    }
    return times;
}

} // namespace lorikeet::render
