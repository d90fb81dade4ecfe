#include "engine/render/gpu/tile.hpp"

#include "engine/gpu/error.hpp"
#include "engine/nn/gpu/gpu_executable.hpp"

#include <cstring>
#include <utility>

namespace lorikeet::render {
namespace {

/// As in shaders/lib/pass.glsl.
enum Binding : std::uint8_t { values, tables, first_surface };
enum Role : std::uint8_t { source, base, target, mask };
constexpr std::size_t surface_words = 8;

/// Shaders index with signed 32-bit integers.
constexpr std::size_t largest_surface = std::size_t{1} << 31U;

std::array<std::uint32_t, 2> groups_for(const GpuProgram::Shader& shader, Size size) {
    return {std::uint32_t(divide_up(size.width, shader.group_pixels.width)),
            std::uint32_t(divide_up(size.height, shader.group_pixels.height))};
}

Size made_of(Size window, const nn::PictureJob& job) {
    const int lost = 2 * job.signature().border;
    return {(window.width - lost) * job.scale(), (window.height - lost) * job.scale()};
}

} // namespace

/// A rectangle of pixels in a buffer.
struct GpuTile::Placed {
    const gpu::Buffer* buffer = nullptr;
    std::size_t offset = 0;
    std::size_t stride = 0;
    Rect rect;
    std::size_t pixel_bytes = 0;

    static Placed of(const gpu::Device& device, const Image& image, const Rect& rect) {
        return {device.buffer_of(image.block()), image.offset(), image.stride(), rect, bytes_per_pixel(image.depth())};
    }
    static Placed on_device(const gpu::Buffer* arena, std::size_t offset, const Rect& rect, Depth depth) {
        return {arena, offset, Image::bytes_needed({rect.width, 1}, depth), rect, bytes_per_pixel(depth)};
    }

    [[nodiscard]] std::size_t extent() const {
        return std::size_t(rect.height - 1) * stride + std::size_t(rect.width) * pixel_bytes;
    }
    [[nodiscard]] gpu::BufferRange range() const {
        const std::size_t begin = offset / gpu::binding_alignment * gpu::binding_alignment;
        return {buffer, begin, offset + extent() - begin};
    }
    [[nodiscard]] Placed part(const Rect& inside) const {
        return {buffer, offset + std::size_t(inside.y - rect.y) * stride + std::size_t(inside.x - rect.x) * pixel_bytes,
                stride, inside, pixel_bytes};
    }
    /// The strides must be equal, so that the padding between the rows can go along.
    [[nodiscard]] gpu::Copy copy_to(const Placed& to) const {
        return {{buffer, offset, extent()}, to.buffer, to.offset};
    }
};

GpuTile::GpuTile(const Task& task, const LoadedProgram& program, const Rect& rect, bool in_place)
    : task_(task), program_(program), in_place_(in_place), regions_(task.plan.regions(rect)) {
    const Plan& plan = task.plan;
    const std::size_t leaves = plan.leaves.size();
    std::vector<gpu::Lifetime> lifetimes{{program.constants.size(), -1, int(plan.passes.size())}};
    for (std::size_t i = 0; i < regions_.size(); ++i) {
        if (Rect& read = regions_[i]; i < leaves) {
            // Keeps the leaf's groups of four pixels aligned.
            read = Rect::between(read.x - (read.x - task.leaves[i].rect.x) % Image::row_alignment, read.y, read.right(),
                                 read.bottom());
        }
        const bool is_given = (i < leaves || i + 1 == regions_.size()) && (in_place || is_resident(i));
        lifetimes.push_back({is_given ? 0 : bytes_of(i), i < leaves ? -1 : int(i - leaves), int(plan.last_reader(i))});
    }
    for (const auto& [pass, network] : program.networks) {
        first_port_[pass] = lifetimes.size();
        for (const std::size_t bytes : port_bytes(pass)) {
            lifetimes.push_back({bytes, int(pass), int(pass)});
        }
    }
    arena_ = gpu::lay_out_arena(lifetimes);
}

bool GpuTile::is_resident(std::size_t end) const {
    return !(end < task_.leaves.size() ? task_.leaves[end] : task_.output).pixels.is_on_host();
}

std::size_t GpuTile::bytes_of(std::size_t surface) const {
    return Image::bytes_needed(regions_[surface].size(), task_.depth_of(surface));
}

std::array<std::size_t, 2> GpuTile::port_bytes(std::size_t pass) const {
    const nn::Program& program = program_.networks.at(pass).executable->program();
    return {program.buffers[program.inputs.front().buffer].bytes(),
            program.buffers[program.outputs.front().buffer].bytes()};
}

bool GpuTile::within(const gpu::Limits& limits) const {
    const Plan& plan = task_.plan;
    const std::size_t range = std::min(limits.storage_range, largest_surface);
    std::size_t staged = program_.constants.size() + bytes_of(regions_.size() - 1);
    bool fits = program_.constants.size() <= range;
    for (std::size_t i = 0; i < regions_.size(); ++i) {
        fits = fits && bytes_of(i) <= range;
        if (i < plan.leaves.size()) {
            staged += bytes_of(i);
            continue;
        }
        const auto [columns, rows] = groups_for(program_.shaders[i - plan.leaves.size()], regions_[i].size());
        fits = fits && columns <= limits.groups[0] && rows <= limits.groups[1];
    }
    return fits && staged < limits.allocation / 2;
}

std::int64_t GpuTile::transferred_pixels() const {
    const auto crossing = [&](std::size_t end) { return is_resident(end) ? 0 : regions_[end].area(); };
    return std::max(crossing(0), crossing(regions_.size() - 1));
}

std::vector<GpuTile::Placed> GpuTile::place_surfaces(gpu::Scheduler& scheduler, gpu::Slot& slot, bool send_constants) {
    const gpu::Device& device = scheduler.device();
    const std::size_t last = regions_.size() - 1;
    std::map<std::size_t, Image> ends{{last, task_.output.at(regions_.back())}};
    for (std::size_t i = 0; i < task_.leaves.size(); ++i) {
        ends[i] = task_.leaves[i].at(regions_[i]);
    }
    // Ordinary memory goes by way of the slot's staging block. So do parts of rows: a copy engine takes microseconds
    // over each.
    std::map<std::size_t, std::size_t> staged_at;
    std::size_t staged_bytes = program_.constants.size();
    for (const auto& [surface, image] : ends) {
        const Placed placed = Placed::of(device, image, regions_[surface]);
        const bool whole_rows = image.stride() == Image::bytes_needed({image.width(), 1}, image.depth());
        const bool is_bound = in_place_ || is_resident(surface);
        if (placed.buffer == nullptr ||
            (is_bound ? placed.range().size > device.limits().storage_range : !whole_rows)) {
            if (is_resident(surface)) {
                throw gpu::DeviceError("the picture is out of the GPU's reach");
            }
            staged_at[surface] = round_up(staged_bytes, gpu::binding_alignment);
            staged_bytes = staged_at[surface] + bytes_of(surface);
        }
    }
    const std::shared_ptr<Block>& staging = slot.staging(staged_bytes);
    for (const auto& [surface, offset] : staged_at) {
        const Image given = std::exchange(
            ends[surface], Image::within(staging, offset, regions_[surface].size(), task_.depth_of(surface)));
        if (surface == last) {
            staged_output_ = ends[surface];
        } else {
            copy_pixels(given, ends[surface]);
        }
    }

    memory_ = &slot.arena(arena_.size, scheduler.slot_budget());
    if (send_constants) {
        std::memcpy(staging->bytes().data(), program_.constants.data(), program_.constants.size());
        work_.uploads.push_back({{device.buffer_of(*staging), 0, program_.constants.size()}, memory_});
    }
    if (!program_.networks.empty()) {
        work_.downloads.push_back({{memory_, 0, sizeof(nn::Faults)}, device.buffer_of(*staging)});
        faults_ = reinterpret_cast<const nn::Faults*>(staging->bytes().data());
    }
    std::vector<Placed> surfaces;
    for (std::size_t i = 0; i <= last; ++i) {
        surfaces.push_back(Placed::on_device(memory_, arena_.offsets[i + 1], regions_[i], task_.depth_of(i)));
    }
    for (const auto& [surface, image] : ends) {
        const Placed placed = Placed::of(device, image, regions_[surface]);
        if (in_place_ || is_resident(surface)) {
            surfaces[surface] = placed;
        } else if (surface == last) {
            work_.downloads.push_back(surfaces[surface].copy_to(placed));
        } else {
            work_.uploads.push_back(placed.copy_to(surfaces[surface]));
        }
    }
    work_.one_queue = transferred_pixels() == 0;
    return surfaces;
}

void GpuTile::add_dispatch(const GpuProgram::Shader& shader, std::size_t pass, const std::array<Placed, 4>& surfaces) {
    gpu::Dispatch& dispatch = work_.dispatches.emplace_back(
        gpu::Dispatch{.kernel = shader.kernel, .groups = groups_for(shader, surfaces[target].rect.size())});
    dispatch.bindings[values] = {memory_, shader.values_offset, GpuProgram::values_bytes};
    dispatch.bindings[tables] = {memory_, program_.tables_offset, program_.constants.size() - program_.tables_offset};
    for (std::size_t role = 0; role < surfaces.size(); ++role) {
        const Placed& surface = surfaces.at(role);
        const gpu::BufferRange range = dispatch.bindings.at(first_surface + role) = surface.range();
        const Rect& rect = surface.rect;
        const std::array words{rect.x,
                               rect.y,
                               rect.right() - 1,
                               rect.bottom() - 1,
                               int(surface.stride / surface.pixel_bytes),
                               int((surface.offset - range.offset) / surface.pixel_bytes)};
        std::ranges::copy(words, &dispatch.push_constants.at(role * surface_words));
    }
    labels_.push_back({pass});
}

void GpuTile::add_network(std::size_t pass, std::array<Placed, 4> surfaces, gpu::Slot& slot, PlanTimes& times) {
    const Plan& plan = task_.plan;
    const nn::PictureJob& job = *plan.passes[pass].network();
    const auto& [rule, window, executable] = program_.networks.at(pass);
    const std::size_t input_at = arena_.offsets[first_port_.at(pass)];
    const std::size_t output_at = arena_.offsets[first_port_.at(pass) + 1];
    const auto [input_bytes, output_bytes] = port_bytes(pass);
    const std::vector<gpu::Dispatch> layers = dynamic_cast<const nn::GpuExecutable&>(*executable)
                                                  .dispatches_on({{memory_, input_at, input_bytes},
                                                                  {memory_, output_at, output_bytes},
                                                                  {memory_, 0, sizeof(nn::Faults)}});
    const Placed input = surfaces[source];
    const Placed output = surfaces[target];
    const nn::TileGrid grid(job, rule, plan.format_of(plan.passes[pass].input).size, output.rect, window);
    for (std::size_t i = 0; i < grid.count(); ++i) {
        const nn::PlacedTile tile = grid[i];
        const int border = job.signature().border;
        const Placed seen = Placed::on_device(
            memory_, input_at, Rect::of(window).moved(tile.column.origin - border, tile.row.origin - border),
            task_.depth_of(plan.passes[pass].input));
        add_dispatch(program_.windows.at(pass), pass, {input, input, seen, input});
        for (std::size_t layer = 0; layer < layers.size(); ++layer) {
            make_room(executable->program().layers[layer].flops() / program_.most_flops, slot, times);
            work_.dispatches.push_back(layers[layer]);
            labels_.push_back({pass, layer});
        }
        surfaces[source] = Placed::on_device(
            memory_, output_at,
            Rect::of(made_of(window, job)).moved(tile.column.origin * job.scale(), tile.row.origin * job.scale()),
            network_depth(plan, pass, task_.output.pixels.depth()));
        surfaces[target] = output.part(tile.share(job.scale()).clamped(output.rect));
        add_dispatch(program_.shaders[pass], pass, surfaces);
    }
}

void GpuTile::make_room(double share, gpu::Slot& slot, PlanTimes& times) {
    if (share_gathered_ > 1) {
        slot.stream().submit({std::exchange(work_.uploads, {}), std::exchange(work_.dispatches, {})});
        wait(slot, times);
        throw_if_stopped(task_.stop);
        share_gathered_ = 0;
    }
    share_gathered_ += share;
}

void GpuTile::submit(gpu::Scheduler& scheduler, gpu::Slot& slot, bool send_constants, PlanTimes& times) {
    const Plan& plan = task_.plan;
    const std::vector<Placed> all = place_surfaces(scheduler, slot, send_constants);
    for (std::size_t i = 0; i < plan.passes.size(); ++i) {
        const Pass& pass = plan.passes[i];
        const std::array surfaces{all[pass.input], all[pass.base.value_or(pass.input)], all[plan.target_of(i)],
                                  all[pass.mask.value_or(pass.input)]};
        if (pass.network() != nullptr) {
            add_network(i, surfaces, slot, times);
        } else {
            make_room(pass.cost() * double(surfaces[target].rect.area()) / program_.most_work, slot, times);
            add_dispatch(program_.shaders[i], i, surfaces);
        }
    }
    slot.stream().submit(std::exchange(work_, {}));
}

void GpuTile::wait(gpu::Slot& slot, PlanTimes& times) {
    gpu::WorkTimes taken = slot.stream().wait();
    times.upload_ms += taken.upload_ms;
    times.download_ms += taken.download_ms;
    for (std::size_t i = 0; i < labels_.size(); ++i) {
        const auto& [pass, layer] = labels_[i];
        times.pass_ms[pass] += taken.dispatch_ms[i];
        if (layer && program_.times_layers) {
            times.add_layer(pass, *layer, program_.networks.at(pass).executable->program().layers[*layer].label(),
                            taken.dispatch_ms[i]);
        }
    }
    labels_.clear();
    times.submissions.push_back(std::move(taken));
}

void GpuTile::collect(gpu::Slot& slot, PlanTimes& times) {
    wait(slot, times);
    if (faults_ != nullptr) {
        faults_->check();
    }
    if (!staged_output_.empty()) {
        copy_pixels(staged_output_, task_.output.at(regions_.back()));
    }
}

} // namespace lorikeet::render
